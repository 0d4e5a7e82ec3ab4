// The review of a whole game: a graph of its value, and what each move gave away.

import * as api from "./api.js";
import { chart } from "./chart.js";
import { box, button, el, fill, reason } from "./dom.js";

const UNITS = { discs: "discs", points: "points", result: "expected result, from −1 to 1" };

export class ReviewPanel {
  element = el("section", { className: "card analysis review", hidden: true, ariaLabel: "Review" });
  /** The game that is reviewed, as JSON. */
  #game = "";
  #request = new AbortController();
  #session;

  /** @param {import("./session.js").Session} session @param {AbortSignal} left Aborted when the screen goes. */
  constructor(session, left) {
    this.#session = session;
    left.addEventListener("abort", () => this.#close());
  }

  get open() {
    return !this.element.hidden;
  }

  toggle() {
    if (this.open) this.#close();
    else this.#show();
    this.#session.changed();
  }

  /** Stepping through the game keeps the review, and a new move ends it. */
  draw() {
    if (this.#game !== JSON.stringify(this.#session.wholeGame)) this.#close();
  }

  async #show() {
    const [session, { signal }] = [this.#session, (this.#request = new AbortController())];
    const close = button("Close", () => this.toggle(), { ariaLabel: "Close the review" });
    const heading = el("header", {}, el("h2", {}, "Review"), close);
    [this.#game, this.element.hidden] = [JSON.stringify(session.wholeGame), false];
    fill(this.element, heading, el("p", { className: "faint" }, "Going through the game…"));
    try {
      fill(this.element, heading, ...contents(await api.review(session.wholeGame, signal), session));
      this.element.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!signal.aborted) fill(this.element, heading, el("p", { className: "problem" }, reason(error)));
    }
  }

  #close() {
    this.#request.abort();
    this.element.hidden = true;
  }
}

/** @param {Review} review @param {import("./session.js").Session} session */
function contents({ summary, graph, moves }, session) {
  const { sides } = session.game;
  const solo = sides.length === 1;
  const opinions = (/** @type {"learned" | "handcrafted"} */ key) =>
    moves.flatMap(({ [key]: opinion, mover, value }, x) => {
      // One player's values are points to come, and the graph is of totals.
      return opinion ? [{ x, y: solo ? graph[x] - value + opinion.value : opinion.value * (mover ? -1 : 1) }] : [];
    });
  const series = [
    { name: "search", points: graph.map((y, x) => ({ x, y })) },
    { name: "hand-written", points: opinions("handcrafted") },
    { name: "learned", points: opinions("learned") },
  ].filter(({ points }) => points.length);
  // Solved moves can be in discs while the others are not.
  const units = [...new Set(moves.map(({ unit }) => unit))];
  const row = (/** @type {MoveReview} */ { move, best, loss, unit, exact, swing, learned, handcrafted }, ply = 0) =>
    el(
      "tr",
      { className: swing ? "swing" : "" },
      el(
        "th",
        {},
        button(`${ply + 1}. ${move}`, () => session.step(ply)),
      ),
      el("td", {}, best),
      el("td", {}, exact ? `${loss}` : `≈${loss.toFixed(2)}`, units.length > 1 && unit !== "result" && ` ${unit}`),
      el("td", {}, learned?.best),
      el("td", {}, handcrafted?.best),
    );
  const titles = ["Move", "Best", units.length === 1 ? `Loss (${units[0]})` : "Loss", "Learned", "Hand-written"].map(
    (title) => el("th", {}, title),
  );
  const legend =
    `Click a move for the position before it. Losses are in ${units.map((unit) => UNITS[unit]).join(", or in ")}. ` +
    "One without ≈ is exact, and the result changed hands in marked rows. The last columns are each evaluation's " +
    "choice with no search.";
  return [
    el("p", {}, summary),
    chart(solo ? "Expected total" : `Expected result for ${sides[0]}`, series, false, "moves played"),
    box("scroll", el("table", {}, el("thead", {}, el("tr", {}, ...titles)), el("tbody", {}, ...moves.map(row)))),
    el("p", { className: "faint" }, legend),
  ];
}
