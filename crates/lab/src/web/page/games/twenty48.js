import { box, button, el, setVariables } from "../dom.js";

const SIDE = 4;
/** Each move with its arrow. */
const DIRECTIONS = { left: "←", up: "↑", down: "↓", right: "→" };
/** A finger must travel this far for a swipe. */
const SWIPE_PIXELS = 24;

/** @type {Game} */
export const twenty48 = {
  id: "2048",
  title: "2048",
  tagline: "Slide, merge, and keep the board from filling up.",
  rules: () => [
    "Slide all tiles one way with the arrow keys, the buttons or a swipe. Two equal tiles that meet merge, and " +
      "score their sum.",
    "After each slide, chance puts a 2 on an empty cell, or one time in ten a 4. The game ends when no tile can move.",
    "A move is written with the tile that followed it: left c3=2 put a 2 in column c of the third row.",
  ],
  wordsFor: (move, verb) => `${verb === "take" ? "slide" : "slid"} ${move.split(" ")[0]}`,
  ending: () => "No tile can move.",
  sides: ["Solo"],
  dice: true,
  pauseMs: 120,
  fields: [],
  levels: [
    ...[10, 2].map((percent) => ({
      note: `${percent}% random`,
      opponent: { player: "expectimax", depth: 1, epsilon: percent / 100 },
    })),
    { note: "no search", opponent: { player: "expectimax", depth: 1 } },
    { note: "looks 2 moves ahead", opponent: { player: "expectimax", depth: 2 } },
    { note: "thinks for a tenth of a second", opponent: { player: "expectimax", time_ms: 100 } },
  ],
  cover: { game: "2048", rows: 0, cols: 0, position: "0-0-2-0/2-4-0-0/32-16-8-4/2048-512-128-64" },
  spec: () => "2048",
  score: (scene) => scene.returns,
  view,
};

/** @param {Picture} _ @param {(move: string) => void} play @returns {View} */
function view(_, play) {
  /** The moves that a person may make now. @type {string[]} */
  let legal = [];
  const slide = (/** @type {string} */ move) => legal.includes(move) && play(move);
  const tiles = Array.from({ length: SIDE * SIDE }, () => el("span", { className: "number" }));
  const arrows = new Map(
    Object.entries(DIRECTIONS).map(([move, arrow]) => [move, button(arrow, () => slide(move), { ariaLabel: move })]),
  );
  const grid = box("numbers", ...tiles);
  grid.onpointerdown = (start) => {
    grid.setPointerCapture(start.pointerId);
    grid.onpointerup = (end) => {
      const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
      if (Math.hypot(across, down) < SWIPE_PIXELS) return;
      slide(Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up");
    };
  };
  return {
    element: box("board twenty48", box("frame", grid, box("choices", ...arrows.values()))),
    anchor: (move) => arrows.get(move),
    arrow: (key) => slide(key.replace("Arrow", "").toLowerCase()),
    focus() {},
    draw(scene, playable) {
      legal = (playable && scene.legal) || [];
      const [, column, row] = / ([a-d])(\d)=/.exec(scene.moves?.at(-1) ?? "") ?? [];
      const newest = (Number(row) - 1) * SIDE + "abcd".indexOf(column);
      scene.position.split(/[-/ ]/, tiles.length).forEach((number, cell) => {
        tiles[cell].textContent = number === "0" ? "" : number;
        tiles[cell].classList.toggle("last", cell === newest);
        setVariables(tiles[cell], { rank: Math.log2(Number(number) || 1), digits: Math.max(number.length, 2) });
      });
      arrows.forEach((arrow, move) => arrow.classList.toggle("legal", legal.includes(move)));
    },
  };
}
