// The overlay and the table that set a model's value for each move beside the hand-written one.

import { box, el, fill, setVariables } from "./dom.js";

/** @typedef {"learned" | "handcrafted"} Evaluation */

/** The board shows this many of each evaluation's best moves. The table has every move. */
const LABELLED = 12;
/** A sentence names this many moves that tie. */
const NAMED = 3;

export class AnalysisPanel {
  element = el("section", { className: "card analysis", hidden: true, ariaLabel: "Analysis" });
  /** @type {AnalysisReply | null | undefined} */
  #drawn;
  /** @type {HTMLElement[]} */
  #labels = [];

  /** @param {import("./session.js").Session} session @param {View} view */
  draw({ game, scene, model, analysing, analysis }, view) {
    this.element.hidden = !analysing || Boolean(scene?.over);
    const reply = analysing ? analysis : null;
    if (reply && reply === this.#drawn) return;
    this.#drawn = reply;
    this.#labels.splice(0).forEach((label) => label.remove());
    view.annotate?.(new Map());
    const source = model === "learned" ? "the shipped model" : model;
    const heading = el("h2", {}, reply?.stand_in ? "Hand-written values" : `Learned values from ${source}`);
    if (!reply) return fill(this.element, heading, box("scroll"));

    const solo = game.sides.length === 1;
    const moves = reply.moves.map((move) => rounded(move, solo ? 1 : 100));
    const [learned, written] = [ranked(moves, "learned"), ranked(moves, "handcrafted")];
    /** @type {(tag: "td" | "span", move: MoveValues) => HTMLElement[]} */
    const cells = (tag, move) => {
      /** @type {(kind: string, value: number | null, best: number | null) => HTMLElement} */
      const cell = (kind, value, best) =>
        el(tag, { className: `${kind} ${value === best ? "best" : ""}` }, figure(value, !solo));
      return [
        cell("learned", move.learned, learned[0]?.learned),
        el(tag, { className: "prior" }, move.prior === null ? "" : `${(100 * move.prior).toFixed(0)}%`),
        cell("written", move.handcrafted, written[0]?.handcrafted),
      ];
    };
    const label = (/** @type {MoveValues} */ move) =>
      setVariables(el("span", { className: "opinion" }, ...cells("span", move)), { prior: move.prior ?? 0 });

    if (view.annotate) view.annotate(new Map(moves.map((move) => [move.move, label(move)])));
    else {
      for (const move of new Set([...worthALabel(learned, "learned"), ...worthALabel(written, "handcrafted")])) {
        this.#labels.push(label(move));
        view.anchor(move.move)?.append(this.#labels[this.#labels.length - 1]);
      }
    }
    const titles = ["Move", "Learned", "Prior", "Hand-written"].map((title) => el("th", {}, title));
    const rows = [...new Set([...learned, ...written])].map((move) =>
      el("tr", {}, el("th", {}, move.move), ...cells("td", move)),
    );
    const unit = solo
      ? `Values estimate the points to come.${view.annotate ? " Rings mark the best groups; point at any for its values." : ""}`
      : "Values run from −100, a sure loss, to +100, a sure win.";
    const summary = reply.stand_in
      ? `There are no values from ${source}: ${reply.stand_in}.`
      : comparison(best(learned, "learned"), best(written, "handcrafted"), moves.length);
    fill(
      this.element,
      heading,
      box("scroll", el("table", {}, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...rows))),
      el("p", { className: "faint" }, `${summary} ${unit}`),
    );
  }
}

/** Moves are compared by the figures that are shown, so equal figures always tie.
 * @param {MoveValues} move @param {number} scale @returns {MoveValues} */
function rounded(move, scale) {
  const round = (/** @type {number | null} */ value) => value && Math.round(scale * value);
  return { ...move, learned: round(move.learned), handcrafted: round(move.handcrafted) };
}

/** Best first. @param {MoveValues[]} moves @param {Evaluation} key */
const ranked = (moves, key) =>
  moves.filter((move) => move[key] !== null).sort((a, b) => Number(b[key]) - Number(a[key]));

/** The names of the moves that tie for first. @param {MoveValues[]} ranking @param {Evaluation} key */
const best = (ranking, key) => ranking.filter((move) => move[key] === ranking[0][key]).map(({ move }) => move);

/** Among very many moves, those that tie for last would be an arbitrary few.
 * @param {MoveValues[]} ranking @param {Evaluation} key */
function worthALabel(ranking, key) {
  const worst = ranking.length > 2 * LABELLED ? ranking.at(-1)?.[key] : null;
  return ranking.slice(0, LABELLED).filter((move, place) => place === 0 || move[key] !== worst);
}

/** @param {string[]} learned @param {string[]} written Each evaluation's best moves. @param {number} count All moves. */
function comparison(learned, written, count) {
  if (!learned.length || !written.length) return "";
  if (count === 1) return "There is only one move.";
  const view = (/** @type {string[]} */ moves) => {
    if (moves.length === 1) return `prefers ${moves[0]}`;
    if (moves.length === count) return "rates all moves the same";
    return `has ${moves.length > NAMED ? `${moves.length} moves` : moves.join(", ")} tied for best`;
  };
  const shared = learned.some((move) => written.includes(move));
  if (shared && learned.length === 1 && written.length === 1) return `Both prefer ${learned[0]}.`;
  return `${shared ? "The" : "They disagree: the"} model ${view(learned)}; the hand-written evaluation ${view(written)}.`;
}

/** @param {number | null} value @param {boolean} signed */
const figure = (value, signed) => (value === null ? "" : `${signed && value > 0 ? "+" : ""}${value}`.replace("-", "−"));
