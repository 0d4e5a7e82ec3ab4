// The New Game and Level dialogs.

import * as api from "./api.js";
import { dialog } from "./dialogs.js";
import { box, el, fill } from "./dom.js";
import { HUMAN, isHuman, modelOf, modelOptions, playerOptions, usesModel } from "./players.js";
import { standInNote } from "./status.js";
import { newGame, savedGame } from "./store.js";

/** @type {(choices: Choices, suffix: string) => Seat} */
const computer = (choices, suffix) => ({ player: choices[`player${suffix}`], model: choices[`model${suffix}`] });

/** @param {Game} game @param {Run[]} runs @returns {Field[]} */
function seatFields(game, runs) {
  const solo = game.sides.length === 1;
  /** @type {[string, string][]} */
  const modes = solo
    ? [
        ["alone", "I play"],
        ["watch", "Watch the computer"],
      ]
    : [
        ["first", "Me first, against the computer"],
        ["second", "The computer first, against me"],
        ["people", "Two people"],
        ["watch", "Watch two programs"],
      ];
  /** @type {(suffix: string, label: string, seated: (choices: Choices) => boolean) => Field[]} */
  const side = (suffix, label, seated) => [
    { name: `player${suffix}`, label, value: "easy", options: playerOptions(game), when: seated },
    {
      name: `model${suffix}`,
      label: "Guided by",
      value: "learned",
      options: modelOptions(game, runs),
      when: (choices) => seated(choices) && usesModel(game, computer(choices, suffix)),
    },
  ];
  return [
    { name: "mode", label: "Who plays", value: modes[0][0], options: modes },
    ...side("", "Computer", ({ mode }) => mode !== "people" && mode !== "alone"),
    ...side("2", "Second computer", ({ mode }) => mode === "watch" && !solo),
  ];
}

/** @param {Game} game @param {Choices} choices @returns {Seat[]} */
function seatsOf(game, choices) {
  const [one, two] = [computer(choices, ""), computer(choices, "2")];
  const seats = { first: [HUMAN, one], second: [one, HUMAN], watch: [one, two] }[choices.mode] ?? [HUMAN, HUMAN];
  return seats.slice(0, game.sides.length);
}

/** The last choices made for this game, and the defaults for the rest. @param {Game} game @returns {Choices} */
function lastChoices(game) {
  const defaults = [...game.fields, ...seatFields(game, [])].map((field) => [field.name, field.value]);
  return { ...Object.fromEntries(defaults), ...savedGame(game)?.choices };
}

/** A new game, by default like the last. @param {Game} game @param {Choices} [choices] */
export function freshGame(game, choices = lastChoices(game)) {
  const seats = seatsOf(game, choices);
  return newGame(choices, game.spec(choices, !isHuman(seats[0])), seats);
}

/** Controls that keep `choices` up to date. @param {Field[]} fields @param {Choices} choices */
function form(fields, choices) {
  const controls = fields.map(({ name, value, options, range }) => {
    const limits = range && { type: "number", min: `${range[0]}`, max: `${range[1]}` };
    const control = options
      ? el("select", { name }, ...options.map(([option, label]) => el("option", { value: option }, label)))
      : el("input", { name, required: true, ...limits });
    control.value = choices[name];
    // A run that was chosen last time may have gone since.
    control.value ||= value;
    return control;
  });
  const labels = fields.map(({ name, label }, index) =>
    el("label", { className: `field-${name}` }, label, controls[index]),
  );
  const refresh = () => {
    controls.forEach((control) => (choices[control.name] = control.value));
    fields.forEach(({ when }, index) => (labels[index].hidden = controls[index].disabled = when?.(choices) === false));
  };
  refresh();
  return Object.assign(box("fields", ...labels), { oninput: refresh });
}

/** The forms, and below them a note for each chosen model that cannot play the chosen board.
 * @param {Game} game @param {Choices} choices @param {() => string} spec @param {HTMLElement[]} forms */
function withModelCheck(game, choices, spec, forms) {
  const note = el("p", { className: "note", role: "status" });
  let latest = new AbortController();
  async function check() {
    latest.abort();
    const { signal } = (latest = new AbortController());
    const models = new Set(seatsOf(game, choices).flatMap((seat) => modelOf(game, seat) ?? []));
    // A board that is still being typed has no note. Start says what is wrong with it.
    const ask = async (/** @type {string} */ model) => api.standIn(spec(), model, signal);
    const reasons = await Promise.all([...models].map(ask)).catch(() => []);
    if (!signal.aborted) fill(note, reasons.flatMap((why) => (why ? standInNote(why) : [])).join(" "));
  }
  forms.forEach((form) => form.addEventListener("input", check));
  check();
  return [...forms, note];
}

/** The dialogs are still of use without the list of runs. */
const knownRuns = () => api.runs().catch(() => []);

/** @param {Game} game @param {(saved: SavedGame) => void} start @param {Choices} [preset] */
export async function askNewGame(game, start, preset) {
  const choices = { ...lastChoices(game), ...preset };
  const run = async () => {
    const saved = freshGame(game, choices);
    const scene = await api.position({ game: saved.spec, seed: saved.seed, moves: "" });
    start({ ...saved, spec: scene.game });
  };
  const forms = [form(game.fields, choices), form(seatFields(game, await knownRuns()), choices)];
  const content = withModelCheck(game, choices, () => game.spec(choices, false), forms);
  dialog(`New game of ${game.title}`, content, { label: "Start", run });
}

/** Changes the players, and keeps the position. @param {import("./session.js").Session} session */
export async function askLevel(session) {
  const { game } = session;
  const choices = lastChoices(game);
  const run = async () => session.reseat(seatsOf(game, choices), choices);
  const content = withModelCheck(game, choices, () => session.saved.spec, [
    form(seatFields(game, await knownRuns()), choices),
  ]);
  const scope = el(
    "p",
    { className: "faint" },
    "This is for the moves to come. Those already made keep their players.",
  );
  dialog("Level", [...content, scope], { label: "Apply", run });
}
