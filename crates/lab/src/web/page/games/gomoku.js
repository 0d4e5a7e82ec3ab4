import { searchLevels } from "../players.js";
import { sizeFields, sizeKeys, stoneBoard, symbols } from "./cells.js";

const connect = (/** @type {string} */ spec) => /connect=(\d+)/.exec(spec)?.[1] ?? "5";
const isExact = (/** @type {string} */ spec) => spec.includes("rule=exact");
const winningLength = (/** @type {string} */ spec) =>
  isExact(spec) ? `exactly ${connect(spec)}` : `${connect(spec)} or more`;

/** @type {Game} */
export const gomoku = {
  id: "gomoku",
  title: "Gomoku",
  tagline: "Five in a row, before they get theirs.",
  goal: (spec) => `The first to make a line of ${isExact(spec) ? "exactly " : ""}${connect(spec)} wins.`,
  rules: (spec) => [
    "Black moves first. Take turns to place a stone on any empty point.",
    `The first to make an unbroken line of ${winningLength(spec)}, across, down or diagonally, wins. ` +
      "A full board is a draw.",
  ],
  sides: ["Black", "White"],
  fields: [
    ...sizeFields([9, 11, 13, 15, 19], 15, [1, 50]),
    { name: "connect", label: "Stones in a line", value: "5", range: [1, 50], when: ({ size }) => size === "own" },
    {
      name: "rule",
      label: "A longer line",
      value: "freestyle",
      options: [
        ["freestyle", "Wins too (freestyle)"],
        ["exact", "Does not win (exact)"],
      ],
    },
  ],
  levels: searchLevels([0.3, 0.1]),
  cover: { game: "gomoku", rows: 7, cols: 7, position: "-------/-X--O--/--XOX--/-OOXO--/--XOX--/--O-X--/------- X" },
  spec: (choices) =>
    `gomoku:${sizeKeys(choices)},connect=${choices.size === "own" ? Number(choices.connect) : 5}` +
    (choices.rule === "exact" ? ",rule=exact" : ""),
  score: () => [],
  view(start, play) {
    const board = stoneBoard("gomoku", start, play);
    return {
      ...board,
      draw(scene, playable) {
        board.draw(scene, playable);
        const won = scene.returns?.some(Boolean);
        const line = won ? winningLine(scene, board.names.indexOf(scene.moves?.at(-1) ?? "")) : [];
        board.cells.forEach((cell, index) => cell.classList.toggle("winning", line.includes(index)));
      },
    };
  },
};

/** The stones to light up, once the server has said that the one at `last` won. @param {Picture} scene @param {number} last */
function winningLine(scene, last) {
  const [stones, { cols }] = [symbols(scene), scene];
  const ray = (/** @type {number} */ down, /** @type {number} */ across) => {
    const cells = [];
    let [row, col] = [Math.floor(last / cols) + down, (last % cols) + across];
    for (; col >= 0 && col < cols && stones[row * cols + col] === stones[last]; row += down, col += across) {
      cells.push(row * cols + col);
    }
    return cells;
  };
  const lines = [
    [0, 1],
    [1, 0],
    [1, 1],
    [1, -1],
  ].map(([down, across]) => [last, ...ray(down, across), ...ray(-down, -across)]);
  if (isExact(scene.game)) return lines.find((line) => `${line.length}` === connect(scene.game)) ?? [];
  return lines.reduce((longest, line) => (line.length > longest.length ? line : longest));
}
