// The overlay and the table that set a model's opinion of each move beside the hand-written one.

import * as api from "./api.js";
import { box, el, fill, setVariables } from "./dom.js";

/** @typedef {"td" | "span"} Tag A figure in the table, or on the board. */

/** The board shows this many of each evaluation's favourites. The table has every move. */
const LABELLED = 12;

export class Analysis {
  element = el("section", { className: "card analysis", hidden: true, ariaLabel: "Analysis" });
  on = false;
  /** The scene that has been asked about. @type {Scene | null} */
  #scene = null;
  /** @type {HTMLElement[]} */
  #labels = [];

  /** @param {import("./session.js").Session} session @param {View} view */
  draw(session, view) {
    const scene = this.on && !session.loading ? session.scene : null;
    this.element.hidden = !this.on || Boolean(session.scene?.over);
    if (scene === this.#scene) return;
    this.#scene = scene;
    this.#labels.splice(0).forEach((label) => label.remove());
    if (!scene || scene.over) return;
    session.attempt(async (signal) => {
      const opinions = await api.analysis(session.setup, session.model, signal);
      if (scene === this.#scene) this.#show(opinions, scene.returns.length === 1, view);
    });
  }

  /** @param {AnalysisReply} opinions @param {boolean} solo @param {View} view */
  #show({ moves, stand_in: standIn }, solo, view) {
    /** @type {(key: "learned" | "handcrafted") => MoveValues[]} */
    const ranked = (key) => moves.filter((move) => move[key] !== null).sort((a, b) => Number(b[key]) - Number(a[key]));
    const [learned, written] = [ranked("learned"), ranked("handcrafted")];
    const figure = (/** @type {number | null} */ value) =>
      value === null ? "" : solo ? value.toFixed(0) : signed(100 * value);
    /** Totals of points are too long for a tile, and the two evaluations' are far apart, so tiles show differences.
     * @type {(tag: Tag, kind: string, value: number | null, best: number | null) => HTMLElement} */
    const cell = (tag, kind, value, best) => {
      const text = solo && tag === "span" && value !== null ? signed(value - Number(best)) : figure(value);
      return el(tag, { className: `${kind} ${value === best ? "best" : ""}` }, text);
    };
    /** @type {(tag: Tag, opinion: MoveValues) => HTMLElement[]} */
    const cells = (tag, opinion) => [
      cell(tag, "learned", opinion.learned, learned[0]?.learned),
      el(tag, { className: "prior" }, opinion.prior === null ? "" : `${(100 * opinion.prior).toFixed(0)}%`),
      cell(tag, "written", opinion.handcrafted, written[0]?.handcrafted),
    ];

    this.#labels.splice(0).forEach((label) => label.remove());
    for (const opinion of new Set([...favourites(learned, "learned"), ...favourites(written, "handcrafted")])) {
      const label = setVariables(el("span", { className: "opinion" }, ...cells("span", opinion)), {
        prior: opinion.prior ?? 0,
      });
      view.anchor(opinion.move)?.append(label);
      this.#labels.push(label);
    }
    const titles = ["Move", "Learned", "Prior", "Hand-written"].map((title) => el("th", {}, title));
    const rows = [...new Set([...learned, ...written])].map((move) =>
      el("tr", {}, el("th", {}, move.move), ...cells("td", move)),
    );
    const unit = solo
      ? "Values estimate the points to come; tiles show the gap to the best."
      : "Values run from −100, a sure loss, to +100, a sure win.";
    const opinion = standIn
      ? "No model fits this board, so only the hand-written values show."
      : agreement(learned, written);
    fill(
      this.element,
      box("scroll", el("table", {}, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...rows))),
      el("p", { className: "faint", title: standIn ?? "" }, `${opinion} ${unit}`),
    );
  }
}

/** The moves to label. Among very many, those that tie for last would be an arbitrary few.
 * @param {MoveValues[]} ranked Best first. @param {"learned" | "handcrafted"} key */
function favourites(ranked, key) {
  const worst = ranked.length > 2 * LABELLED ? ranked.at(-1)?.[key] : null;
  return ranked.slice(0, LABELLED).filter((move, place) => place === 0 || move[key] !== worst);
}

/** @param {MoveValues[]} learned @param {MoveValues[]} written Each best first. */
function agreement([ours], [theirs]) {
  if (!ours || !theirs) return "";
  if (ours.handcrafted === theirs.handcrafted) return `Both prefer ${ours.move}.`;
  return `They disagree: the model prefers ${ours.move}, the hand-written evaluation ${theirs.move}.`;
}

/** @param {number} value */
function signed(value) {
  const whole = Math.round(value);
  return whole > 0 ? `+${whole}` : `${whole}`.replace("-", "−");
}
