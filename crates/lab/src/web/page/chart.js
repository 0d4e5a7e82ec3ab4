// Line charts: of a run's metrics, and of the value through a game.

import { box, el } from "./dom.js";

/** @typedef {{name: string, points: {x: number, y: number, ci?: [number, number] | null}[]}} Series */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [400, 220, 46, 16, 10, 38];
/** runs.css has a colour and a dash pattern for this many series. */
const STYLES = 5;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** Round numbers that span `values`. @param {number[]} values */
function ticks(values) {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

/** @type {(marks: number[], from: number, to: number) => (value: number) => number} */
const scale = (marks, from, to) => (value) =>
  from + ((to - from) * (value - marks[0])) / (marks[marks.length - 1] - marks[0]);

/** A chart, or nothing if there are no points.
 * @param {string} title @param {Series[]} series
 * @param {boolean} [isScore] Whether y is a score against an opponent, which is drawn from 0 to 1 with a line at 0.5. */
export function chart(title, series, isScore = false, xLabel = "CPU seconds") {
  const points = series.flatMap((line) => line.points);
  if (points.length === 0) return null;
  const [xs, ys] = [
    ticks([0, ...points.map(({ x }) => x)]),
    ticks(isScore ? [0, 1] : points.flatMap(({ y, ci }) => ci ?? y)),
  ];
  const [px, py] = [scale(xs, LEFT, WIDTH - RIGHT), scale(ys, HEIGHT - BOTTOM, TOP)];
  const lines = series.map((line, index) => {
    const edge = (/** @type {number} */ side) => line.points.map(({ x, y, ci }) => `${px(x)},${py(ci?.[side] ?? y)}`);
    const end = line.points[line.points.length - 1];
    return svg(
      "g",
      { class: `series series-${index % STYLES}` },
      svg("polygon", { points: [...edge(0), ...edge(1).reverse()].join(" ") }),
      svg("polyline", { points: line.points.map(({ x, y }) => `${px(x)},${py(y)}`).join(" ") }),
      svg("circle", { cx: px(end.x), cy: py(end.y), r: 3 }),
    );
  });
  const even = [
    svg("line", { class: "even", x1: LEFT, x2: WIDTH - RIGHT, y1: py(0.5), y2: py(0.5) }),
    svg("text", { x: WIDTH - RIGHT, y: py(0.5) - 4, "text-anchor": "end" }, "0.5 is even"),
  ];
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ...ys.map((y) => svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: py(y), y2: py(y) })),
    ...ys.map((y) => svg("text", { x: LEFT - 6, y: py(y) + 4, "text-anchor": "end" }, `${y}`)),
    ...xs.map((x) => svg("text", { x: px(x), y: HEIGHT - BOTTOM + 16, "text-anchor": "middle" }, `${x}`)),
    svg("text", { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, xLabel),
    ...(isScore ? even : []),
    ...lines,
  );
  const legend = series.map(({ name }, index) => {
    const sample = svg(
      "svg",
      { class: `series series-${index % STYLES}`, width: 26, height: 8 },
      svg("polyline", { points: "0,4 26,4" }),
    );
    return el("span", {}, sample, name);
  });
  return el(
    "figure",
    { className: "card chart" },
    el("figcaption", {}, title),
    plot,
    series.length > 1 || series[0].name ? box("legend", ...legend) : null,
  );
}
