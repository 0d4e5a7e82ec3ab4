import { box, el, setVariables } from "../dom.js";
import { ARROWS, columnName } from "./cells.js";

const LAYOUTS = ["1-3-5-3-1", "5-3-1-3-5", "5-5-5-5-5"];
const SURPRISE = [1, 3, 4, 2, 5];
/** The columns of the surprise layout that may lose a match. */
const TRIMMED = [0, 2, 4];
/** A taller column is drawn as a stack of matches that lie flat. */
const TALLEST_UPRIGHT = 8;
const [MAX_HEAPS, MAX_HEAP] = [26, 255];

const lastMatch = (/** @type {string} */ spec) => (spec.includes("last=wins") ? "wins" : "loses");

/** @type {Game} */
export const nim = {
  id: "nim",
  title: "Matches",
  tagline: "Take what you like, but not the last one.",
  goal: (spec) => `Whoever takes the last match ${lastMatch(spec)}.`,
  ending: ({ game }, lastMover) => `${lastMover} took the last match, which ${lastMatch(game)}.`,
  wordsFor: (move, verb) => `${verb} ${move.slice(1)} from column ${move[0]} (${move})`,
  rules: (spec) => [
    "Take turns to remove any number of matches from one column. Pointing at a match marks it and all above it, " +
      "and a click takes them.",
    `Whoever takes the last match ${lastMatch(spec)}. New Game can turn this round.`,
    "A move is written as its column and the number taken: c11 takes 11 matches from column c.",
    "The surprise layout is 1-3-4-2-5. When the computer starts, one match is first taken away at random from " +
      "the first, third or fifth column.",
  ],
  sides: ["First", "Second"],
  fields: [
    {
      name: "layout",
      label: "Layout",
      value: LAYOUTS[0],
      options: [
        ...LAYOUTS.map((layout) => /** @type {[string, string]} */ ([layout, layout])),
        ["surprise", "Surprise"],
        ["own", "My own…"],
      ],
    },
    {
      name: "last",
      label: "The last match",
      value: "loses",
      options: [
        ["loses", "Loses"],
        ["wins", "Wins"],
      ],
    },
    { name: "heaps", label: "Matches in each column", value: "1-3-5-7", when: ({ layout }) => layout === "own" },
  ],
  levels: [60, 40, 25, 10, 0].map((percent) => ({
    note: percent ? `${percent}% random` : "perfect play",
    opponent: { player: "perfect", epsilon: percent / 100 },
  })),
  cover: { game: "nim:heaps=1-2-3-2-1", rows: 0, cols: 0, position: "1-2-3-2-1" },
  spec({ layout, heaps, last }, computerStarts) {
    const trimmed = computerStarts ? TRIMMED[Math.floor(Math.random() * TRIMMED.length)] : -1;
    const surprise = SURPRISE.map((size, column) => size - Number(column === trimmed)).join("-");
    return `nim:heaps=${layout === "own" ? readHeaps(heaps) : layout === "surprise" ? surprise : layout},last=${last}`;
  },
  score: () => [],
  view,
};

/** The player's own layout, as a spec writes it. @param {string} text */
function readHeaps(text) {
  const heaps = text
    .replaceAll('"', "")
    .trim()
    .split(/\s*[-–,]\s*|\s+/);
  if (heaps.length > MAX_HEAPS || !heaps.every((heap) => /^\d+$/.test(heap) && Number(heap) <= MAX_HEAP)) {
    throw new Error(`Give up to ${MAX_HEAPS} columns of up to ${MAX_HEAP} matches each, like 1-3-5-7.`);
  }
  if (!heaps.some(Number)) throw new Error("There must be at least one match.");
  return heaps.map(Number).join("-");
}

const sizes = (/** @type {string} */ heaps) => heaps.split("-").map(Number);

/** @param {Picture} start @param {(move: string) => void} play @returns {View} */
function view(start, play) {
  const full = sizes(/heaps=([\d-]+)/.exec(start.game)?.[1] ?? start.position);
  let [heaps, playable] = [full, false];
  /** The column and height of the match that is pointed at. @type {[number, number] | null} */
  let pointed = null;

  const matches = full.map((size, column) =>
    Array.from({ length: size }, (_, height) => {
      const match = el("button", { className: "match" }, el("span", { className: "stick" }));
      match.onclick = () => playable && play(`${columnName(column)}${heaps[column] - height}`);
      match.onpointerenter = (event) => event.pointerType !== "touch" && point([column, height]);
      match.onfocus = () => match.matches(":focus-visible") && point([column, height]);
      match.onpointerleave = match.onblur = () => point(null);
      match.onkeydown = (event) => walk(event, column, height);
      return match;
    }),
  );
  const labels = full.map(() => el("span", { className: "count" }));
  const columns = matches.map((column, index) => box("column", labels[index], ...column));
  const tallest = Math.max(...full);
  const element = box(`board nim ${tallest > TALLEST_UPRIGHT ? "flat" : "upright"}`, box("frame", ...columns));
  setVariables(element, { heaps: full.length, tallest });

  /** @param {[number, number] | null} match */
  function point(match) {
    pointed = match;
    matches.forEach((stack, column) =>
      stack.forEach((each, height) => {
        const marked = playable && column === match?.[0] && height >= match[1] && height < heaps[column];
        each.classList.toggle("marked", marked);
      }),
    );
  }

  /** @param {KeyboardEvent} event @param {number} column @param {number} height */
  function walk(event, column, height) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    do column += step[1];
    while (step[1] && heaps[column] === 0);
    matches[column]?.[Math.min(height - step[0], heaps[column] - 1)]?.focus();
  }

  /** The column of a move, and the number that it takes. @param {string} move */
  const parts = (move) => [parseInt(move[0], 36) - 10, Number(move.slice(1))];

  return {
    element,
    anchor(move) {
      const [column, taken] = parts(move);
      return matches[column]?.[heaps[column] - taken];
    },
    focus: () =>
      matches
        .flat()
        .find((match) => !match.disabled)
        ?.focus(),
    draw(scene, canPlay) {
      [heaps, playable] = [sizes(scene.position), canPlay];
      const [lastColumn, taken] = parts(scene.moves?.at(-1) ?? "a0");
      matches.forEach((stack, column) => {
        const [name, size] = [columnName(column), heaps[column]];
        labels[column].textContent = `${name} · ${size}`;
        stack.forEach((match, height) => {
          match.disabled = height >= size;
          match.dataset.move = match.disabled ? "" : `${name}${size - height}`;
          match.ariaLabel = match.disabled ? "taken" : `Take ${size - height} from column ${name}`;
          match.classList.toggle("legal", playable && !match.disabled);
          match.classList.toggle("last", match.disabled && column === lastColumn && height < size + taken);
        });
      });
      point(pointed);
    },
  };
}
