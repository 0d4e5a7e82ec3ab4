import { box, button, el, fill, setVariables } from "../dom.js";

const MAX_TARGET = 200;
/** The pips of each face, as cells of a 3×3 grid. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

const targetOf = (/** @type {string} */ spec) => Number(/target=(\d+)/.exec(spec)?.[1] ?? 100);

/** Both scores, and the turn's total. @param {Picture} scene */
const counts = (scene) => scene.position.split(/[- ]/, 3).map(Number);

/** The face that a move like `roll r4` showed, or 0. @param {string} move */
const faceOf = (move) => Number(/r(\d)$/.exec(move)?.[1] ?? 0);

/** @type {Game} */
export const pig = {
  id: "pig",
  title: "Pig",
  tagline: "Roll again, or keep what you have?",
  goal: (spec) => `The first to keep ${targetOf(spec)} points wins.`,
  rules: (spec) => [
    "Roll the die as often as you dare, and add up what it shows. Hold to keep that total and end your turn. " +
      "A 1 loses the turn's total, and ends the turn too.",
    `The first to keep ${targetOf(spec)} points wins. A game that lasts 1,000 moves is a draw.`,
    "A roll is written with its face: roll r4 showed a 4.",
  ],
  wordsFor: (move, verb) => (verb === "take" ? move : faceOf(move) ? `rolled a ${faceOf(move)}` : "held"),
  sides: ["First", "Second"],
  dice: true,
  fields: [{ name: "target", label: "Points to win", value: "100", range: [1, MAX_TARGET] }],
  levels: [
    ...[60, 30, 10].map((percent) => ({
      note: `${percent}% random`,
      opponent: { player: "expectimax", depth: 1, epsilon: percent / 100 },
    })),
    { note: "no search", opponent: { player: "expectimax", depth: 1 } },
    { note: "perfect play", opponent: { player: "perfect" } },
  ],
  cover: { game: "pig", rows: 0, cols: 0, position: "62-48-17 X", moves: ["roll r5"], to_move: 0 },
  spec: ({ target }) => `pig:target=${Number(target)}`,
  score: (scene) => counts(scene).slice(0, 2),
  view,
};

/** @param {Picture} start @param {(move: string) => void} play @returns {View} */
function view(start, play) {
  /** The moves that a person may make now. @type {string[]} */
  let legal = [];
  const choices = new Map(
    ["roll", "hold"].map((move) => [move, button(move, () => legal.includes(move) && play(move))]),
  );
  const tracks = pig.sides.map((side) => el("div", { className: "track", role: "img", title: side }));
  const [die, total] = [el("div", { className: "die", role: "img" }), el("p", { className: "turn" })];
  return {
    element: box("board pig", box("frame", ...tracks, die, total, box("choices", ...choices.values()))),
    anchor: (move) => choices.get(move),
    focus: () => [...choices.values()].find((choice) => choice !== document.activeElement)?.focus(),
    draw(scene, playable) {
      const [[first, second, turn], face] = [counts(scene), faceOf(scene.moves?.at(-1) ?? "")];
      legal = (playable && scene.legal) || [];
      [first, second].forEach((kept, side) => {
        const risked = side === scene.to_move ? turn : 0;
        setVariables(tracks[side], { kept, risked, target: targetOf(start.game) });
        tracks[side].ariaLabel = `${pig.sides[side]}: ${kept} points`;
      });
      fill(
        die,
        ...[...PIPS[face]].map((cell) => setVariables(box("pip"), { row: Math.floor(+cell / 3), col: +cell % 3 })),
      );
      die.ariaLabel = face ? `The die shows ${face}` : "The die has not been rolled";
      die.classList.toggle("bust", face === 1);
      total.textContent = `${turn} this turn`;
      choices.forEach((choice, move) => choice.classList.toggle("legal", legal.includes(move)));
    },
  };
}
