// The New Game and Level dialogs.

import * as api from "./api.js";
import { dialog } from "./dialogs.js";
import { box, el } from "./dom.js";
import { HUMAN, isHuman, modelOptions, playerOptions, usesModel } from "./players.js";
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
  dialog(`New game of ${game.title}`, forms, { label: "Start", run });
}

/** Changes the players, and keeps the position. @param {import("./session.js").Session} session */
export async function askLevel(session) {
  const choices = lastChoices(session.game);
  const run = async () => session.reseat(seatsOf(session.game, choices), choices);
  dialog("Level", [form(seatFields(session.game, await knownRuns()), choices)], { label: "Apply", run });
}
