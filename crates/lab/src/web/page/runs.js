// The runs folder: a list, and the chosen run's curves, which follow its training.

import * as api from "./api.js";
import { chart } from "./chart.js";
import { showAbout } from "./dialogs.js";
import { box, button, el, fill, reason, sleep } from "./dom.js";
import { gameOf } from "./games/index.js";
import { askNewGame } from "./setup.js";

const POLL_MS = 1500;
const SCORE_TITLES = {
  score: "Score against each opponent",
  points: "Mean points",
  share: "Share of solved positions played right",
};

/** @typedef {(game: Game, saved: SavedGame) => void} Open */

/** @param {string | null} chosen @param {Open} open @param {AbortSignal} left Aborted when the screen goes. */
export function runsScreen(chosen, open, left) {
  const [list, heading, charts] = [
    el("nav", { className: "run-list", ariaLabel: "Runs" }),
    box("run-heading"),
    box("charts"),
  ];
  const problem = el("p", { className: "problem", role: "alert" });
  /** @type {Map<Element, string>} */
  const drawn = new Map();

  /** Leaves a part alone while its facts stay the same, so that the focus stays too.
   * @param {Element} part @param {unknown} facts @param {() => (Node | false | null)[]} content */
  function redraw(part, facts, content) {
    if (drawn.get(part) !== JSON.stringify(facts)) fill(part, ...content());
    drawn.set(part, JSON.stringify(facts));
  }

  async function refresh() {
    const runs = (await api.runs(left)).map((run) => ({ ...run, age: null }));
    chosen ??= runs.at(0)?.name ?? null;
    const run = runs.find(({ name }) => name === chosen);
    const metrics = run ? await api.metrics(run.name, left) : [];
    redraw(list, [runs, chosen], () => runs.map((each) => entry(each, each === run)));
    redraw(heading, [run, chosen], () => (run ? title(run, open) : [chosen === null ? noRuns() : unknownRun(chosen)]));
    redraw(charts, [run, metrics], () => (run ? curves(metrics) : []));
  }

  (async () => {
    while (!left.aborted) {
      problem.textContent = await refresh().then(() => "", reason);
      await sleep(POLL_MS);
    }
  })();
  const element = box("runs", el("h1", {}, "Runs"), problem, list, box("run", heading, charts));
  return { title: "Runs", element, menu: [el("a", { href: "#" }, "Games"), button("About", showAbout)] };
}

const noRuns = () =>
  box(
    "card empty",
    el("h2", {}, "No runs yet"),
    el("p", {}, "Start one in another terminal, and watch it learn here:"),
    el("code", {}, "plyground train othello"),
  );

/** @param {string} name */
const unknownRun = (name) =>
  box("card empty", el("h2", {}, "No such run"), el("p", {}, `The runs folder has no run called “${name}”.`));

/** @param {Run} run @param {boolean} current */
function entry(run, current) {
  return el(
    "a",
    {
      className: "card",
      href: `#runs?${new URLSearchParams({ run: run.name })}`,
      ariaCurrent: current ? "page" : null,
    },
    el("strong", {}, run.name),
    run.state && el("span", { className: `state ${run.state === "training" ? "live" : ""}` }, run.state),
    el("small", {}, run.game ?? "results"),
  );
}

/** @param {Run} run @param {Open} open */
function title(run, open) {
  const game = gameOf(run.game ?? "");
  const href = `report?${new URLSearchParams({ run: run.name })}`;
  const play = (/** @type {Game} */ game) => {
    const mode = game.sides.length === 1 ? "watch" : "first";
    const player = game.sides.length === 1 ? "beam" : "alphabeta";
    return askNewGame(game, (saved) => open(game, saved), { ...boardOf(run), mode, player, model: `runs/${run.name}` });
  };
  const links = box(
    "row",
    run.report && el("a", { className: "button", href, target: "_blank" }, "Open the report"),
    run.model && game && button("Play this model", () => play(game), { className: "primary" }),
  );
  const advice = "This run stopped before its end. To go on, run this in the folder where plyground serve started: ";
  return [
    el("h2", {}, run.name),
    links,
    run.resume !== null && el("p", { className: "note" }, advice, el("code", {}, run.resume)),
  ];
}

/** The New Game choices for the board that a run trained on. @param {Run} run @returns {Choices} */
function boardOf(run) {
  const keys = Object.fromEntries(new URLSearchParams(run.game?.split(":")[1]?.replaceAll(",", "&")));
  const sides = keys.size && { rows: keys.size, cols: keys.size };
  return { ...sides, ...keys, ...((keys.size || keys.rows) && { size: "own" }), ...(keys.heaps && { layout: "own" }) };
}

/** @param {Metrics[]} metrics */
function curves(metrics) {
  const last = metrics.at(-1);
  if (!last) return [el("p", { className: "faint totals" }, "This folder has no training curves yet.")];
  const scores = metrics.flatMap((line) =>
    line.scores.map((score) => ({ ...score, x: line.cpu_seconds, y: score.value })),
  );
  const strength = Object.entries(SCORE_TITLES).map(([kind, title]) => {
    const points = scores.filter((score) => score.kind === kind);
    const names = [...new Set(points.map(({ name }) => name))];
    return chart(
      title,
      names.map((name) => ({ name, points: points.filter((point) => point.name === name) })),
      kind === "score",
    );
  });
  /** @type {(title: string, key: "value_loss" | "prior_loss") => HTMLElement | null} */
  const loss = (title, key) =>
    chart(title, [
      { name: "", points: metrics.flatMap(({ cpu_seconds: x, [key]: y }) => (y === null ? [] : { x, y })) },
    ]);
  const totals = `${last.games.toLocaleString("en")} games in ${last.cpu_seconds.toFixed(0)} CPU seconds. Bands are 95% intervals.`;
  return [
    el("p", { className: "faint totals" }, totals),
    ...strength,
    loss("Value loss", "value_loss"),
    loss("Prior loss", "prior_loss"),
  ];
}
