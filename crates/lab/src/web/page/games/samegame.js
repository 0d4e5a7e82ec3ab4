import { box, el, fill, setVariables } from "../dom.js";
import { cellBoard, sizeFields, sizeKeys, symbols } from "./cells.js";

/** Each colour has a shape of its own in samegame.css, so none has to be told by its hue. */
const TILES = ["circle", "square", "triangle", "diamond", "dash", "cross", "hexagon", "star", "hourglass"];

/** @type {Game} */
export const samegame = {
  id: "samegame",
  title: "SameGame",
  tagline: "Clear big groups, then see what the model scores.",
  rules: () => [
    "Remove a group of two or more like tiles that touch side by side. A group of n tiles scores (n − 2)² points, " +
      "so save up for large ones. On a touch screen, tap once to see a group and again to take it.",
    "Tiles fall into the gap, and empty columns close to the left. The game ends when no group is left.",
    "Standard scoring adds 1000 for an empty board, or takes off (k − 2)² for each colour that has k tiles left.",
  ],
  sides: ["Solo"],
  fields: [
    ...sizeFields([6, 8, 10, 15, 20], 15, [1, 50]),
    { name: "colours", label: "Colours", value: "5", range: [1, TILES.length] },
    {
      name: "scoring",
      label: "Scoring",
      value: "plain",
      options: [
        ["plain", "Groups only"],
        ["standard", "With end bonus"],
      ],
    },
  ],
  levels: [
    ...[1, 4, 20, 100].map((width) => ({
      note: `a beam of ${width}`,
      opponent: { player: "beam", width, time_ms: 1000 },
    })),
    { note: "plans for two seconds", opponent: { player: "beam", time_ms: 2000 } },
  ],
  cover: { game: "samegame", rows: 6, cols: 6, position: "0-----/01--3-/211-34/221304/420331/400311" },
  spec: (choices) => `samegame:${sizeKeys(choices)},colours=${Number(choices.colours)},scoring=${choices.scoring}`,
  score: (scene) => scene.returns,
  view,
};

/** @param {Picture} start @param {(move: string) => void} play @returns {View} */
function view(start, play) {
  const { rows, cols } = start;
  let [scene, playable, pointed] = [start, false, -1];
  /** The tile on each cell that has one. @type {Map<number, HTMLElement>} */
  let tiles = new Map();
  /** The analysis of each move. @type {Map<string, HTMLElement>} */
  let labels = new Map();
  const board = cellBoard("samegame", start, (cell, event) => {
    const group = groupAt(cell);
    const firstTap = event instanceof PointerEvent && event.pointerType === "touch" && group !== groupAt(pointed);
    if (firstTap) point(cell);
    else if (playable && group !== null) play(board.names[group]);
  });
  const [layer, tip] = [box("tiles"), el("div", { className: "tip", hidden: true })];
  board.grid.append(layer, tip);
  board.cells.forEach((cell, index) => {
    cell.onpointerenter = (event) => event.pointerType !== "touch" && point(index);
    cell.addEventListener("focus", () => cell.matches(":focus-visible") && point(index));
  });
  board.grid.onpointerleave = (event) => event.pointerType !== "touch" && point(-1);

  const groupAt = (/** @type {number} */ cell) => scene.groups?.[cell] ?? null;
  /** @type {(element: HTMLElement, cell: number) => HTMLElement} */
  const place = (element, cell) => setVariables(element, { row: Math.floor(cell / cols), col: cell % cols });
  /** Column by column, from the bottom up. Falling and closing up both keep tiles in this order. */
  const upward = Array.from(
    { length: rows * cols },
    (_, at) => (rows - 1 - (at % rows)) * cols + Math.floor(at / rows),
  );

  /** @param {number} cell */
  function point(cell) {
    pointed = cell;
    const group = playable ? groupAt(cell) : null;
    const members = [...tiles].filter(([at, tile]) =>
      tile.classList.toggle("marked", group !== null && groupAt(at) === group),
    );
    tip.hidden = group === null;
    if (group === null) return;
    const points = (members.length - 2) ** 2;
    // The gain of the last move includes the bonus or penalty at the end.
    const end = (scene.gains?.[scene.actions?.indexOf(group) ?? 0] ?? points) - points;
    fill(
      place(tip, group),
      `${members.length} tiles: ${points} ${points === 1 ? "point" : "points"}`,
      end !== 0 && el("small", {}, end > 0 ? `then +${end} for the empty board` : `then −${-end} for the tiles left`),
      labels.get(board.names[group]),
    );
  }

  /** Pops the last move's group, if `next` is one move on, and returns the tiles that stay. @param {Picture} next */
  function survivors(next) {
    const stepped = next.moves?.length && `${next.moves.slice(0, -1)}` === `${scene.moves}`;
    const taken = board.names.indexOf(next.moves?.at(-1) ?? "");
    return upward.flatMap((cell) => {
      const tile = tiles.get(cell);
      if (!tile || (stepped && groupAt(cell) !== taken)) return tile ?? [];
      if (stepped) tile.classList.add("popped");
      setTimeout(() => tile.remove(), stepped ? 200 : 0);
      return [];
    });
  }

  /** @param {Picture} next */
  function rearrange(next) {
    const [staying, colours] = [survivors(next), symbols(next)];
    const filled = upward.filter((cell) => colours[cell] !== "-");
    const fresh = (/** @type {number} */ cell) => layer.appendChild(box(`tile ${TILES[Number(colours[cell])]}`));
    tiles = new Map(filled.map((cell, index) => [cell, place(staying[index] ?? fresh(cell), cell)]));
    board.cells.forEach((cell, index) => {
      cell.ariaLabel = `${board.names[index]}, ${TILES[Number(colours[index])] ?? "empty"}`;
      cell.classList.toggle("last", !next.over && board.names[index] === next.moves?.at(-1));
    });
    if (!matchMedia("(hover: hover)").matches) pointed = -1;
  }

  return {
    ...board,
    annotate(next) {
      labels = next;
      for (const kind of ["learned", "written"]) {
        const best = [...labels].flatMap(([move, label]) =>
          label.querySelector(`.${kind}.best:not(:empty)`) ? move : [],
        );
        // Where every group ties, none stands out.
        const groups = best.length < labels.size ? best.map((move) => board.names.indexOf(move)) : [];
        tiles.forEach((tile, cell) => tile.classList.toggle(`best-${kind}`, groups.includes(groupAt(cell) ?? -1)));
      }
      point(pointed);
    },
    draw(next, canPlay) {
      if (next.position !== scene.position || tiles.size === 0) rearrange(next);
      [scene, playable] = [next, canPlay];
      board.cells.forEach((cell, index) => cell.classList.toggle("legal", playable && groupAt(index) !== null));
      point(pointed);
    },
  };
}
