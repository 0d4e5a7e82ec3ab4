import { searchLevels } from "../players.js";
import { sizeFields, sizeKeys, stoneBoard, symbols } from "./cells.js";

/** @type {(scene: Scene, wanted: string) => number} */
const count = (scene, wanted) => symbols(scene).filter((symbol) => symbol === wanted).length;

/** @type {Game} */
export const othello = {
  id: "othello",
  title: "Othello",
  tagline: "Outflank, flip, and end with the most discs.",
  rules: () => [
    "Black moves first. Place a disc so that it and another of yours enclose a straight line of the opponent's " +
      "discs. All that are enclosed flip to your colour. Dots mark where you can play.",
    "A player with no move passes. When neither can move, the one with more discs wins. Cells that are still " +
      "empty count for the winner.",
  ],
  sides: ["Black", "White"],
  fields: sizeFields([4, 6, 8, 10, 12], 8, [4, 26]),
  levels: searchLevels([0.5, 0.2]),
  cover: { game: "othello", rows: 6, cols: 6, position: "--O---/-XOO--/-XXOX-/-OXXO-/--OXX-/---O-- X" },
  spec: (choices) => `othello:${sizeKeys(choices)}`,
  view: (scene, play) => stoneBoard("othello", scene, play),
  score: (scene) => [count(scene, "X"), count(scene, "O")],
  ending(scene) {
    const [[more, fewer], empty] = [this.score(scene).sort((a, b) => b - a), count(scene, "-")];
    if (more === fewer || empty === 0) return undefined;
    const cells = empty === 1 ? "the empty cell goes" : `the ${empty} empty cells go`;
    return `${more} to ${fewer}, and ${cells} to the winner: a win by ${more - fewer + empty}`;
  },
};
