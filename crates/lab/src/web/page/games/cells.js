// What the boards share: cells that are buttons, their names, and arrow keys.

import { box, el, setVariables } from "../dom.js";

/** On a phone, a wider board has cells too small for figures. */
const MAX_COLS_FOR_FIGURES = 10;

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @type {(col: number) => string} */
export const columnName = (col) =>
  (col < 26 ? "" : columnName(Math.floor(col / 26) - 1)) + (10 + (col % 26)).toString(36);

/** A character for each cell, in reading order. @param {Picture} scene */
export const symbols = (scene) => [...scene.position.split(" ")[0].replaceAll("/", "")];

/**
 * A board of cells with coordinates. Tab stops at one cell, and the arrows move from there.
 * @param {string} kind @param {Picture} scene @param {(cell: number, event: MouseEvent) => void} click
 */
export function cellBoard(kind, { rows, cols }, click) {
  const names = Array.from(
    { length: rows * cols },
    (_, cell) => columnName(cell % cols) + (Math.floor(cell / cols) + 1),
  );
  let current = Math.floor(rows / 2) * cols + Math.floor(cols / 2);
  const cells = names.map((name, index) => {
    const cell = el("button", { className: "cell", tabIndex: index === current ? 0 : -1 });
    cell.dataset.cell = name;
    cell.onclick = (event) => click(index, event);
    cell.onfocus = () => {
      cells[current].tabIndex = -1;
      cells[(current = index)].tabIndex = 0;
    };
    return cell;
  });
  const grid = box("grid", ...cells);
  grid.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    const [row, col] = [Math.floor(current / cols) + step[0], (current % cols) + step[1]];
    if (row >= 0 && row < rows && col >= 0 && col < cols) cells[row * cols + col].focus();
  };
  /** @type {(className: string, count: number, name: (index: number) => string) => HTMLElement} */
  const ruler = (className, count, name) =>
    el("div", { className, ariaHidden: "true" }, ...Array.from({ length: count }, (_, at) => el("span", {}, name(at))));
  const frame = box(
    "frame",
    ruler("files", cols, columnName),
    ruler("ranks", rows, (row) => `${row + 1}`),
    grid,
  );
  const element = setVariables(box(`board ${kind} ${cols > MAX_COLS_FOR_FIGURES ? "dense" : ""}`, frame), {
    rows,
    cols,
  });
  const byName = new Map(names.map((name, index) => [name, cells[index]]));
  return { element, grid, cells, names, anchor: byName.get.bind(byName), focus: () => cells[current].focus() };
}

/** A board of black and white pieces. @param {string} kind @param {Picture} start @param {(move: string) => void} play */
export function stoneBoard(kind, start, play) {
  const board = cellBoard(
    kind,
    start,
    (cell) => board.cells[cell].classList.contains("legal") && play(board.names[cell]),
  );
  for (const cell of board.cells) cell.append(el("span", { className: "piece" }));

  /** @param {Picture} scene @param {boolean} playable */
  function draw(scene, playable) {
    const legal = new Set(playable ? scene.legal : []);
    const last = scene.moves?.findLast((move) => move !== scene.pass);
    board.element.dataset.mover = scene.to_move ? "white" : "black";
    symbols(scene).forEach((symbol, index) => {
      const [cell, name, owner] = [board.cells[index], board.names[index], { X: "black", O: "white" }[symbol] ?? ""];
      if (cell.dataset.owner !== owner) cell.classList.toggle("flipped", Boolean(cell.dataset.owner && owner));
      cell.dataset.owner = owner;
      cell.classList.toggle("legal", legal.has(name));
      cell.classList.toggle("last", name === last);
      cell.ariaLabel = `${name}, ${owner || (legal.has(name) ? "legal" : "empty")}`;
    });
  }
  return { ...board, draw };
}

/** The fields for a board's size. @param {number[]} sizes @param {number} usual @param {[number, number]} range */
export function sizeFields(sizes, usual, range) {
  const when = (/** @type {Choices} */ choices) => choices.size === "own";
  const squares = sizes.map((size) => /** @type {[string, string]} */ ([`${size}`, `${size} × ${size}`]));
  return /** @type {Field[]} */ ([
    { name: "size", label: "Board", value: `${usual}`, options: [...squares, ["own", "Another size…"]] },
    { name: "rows", label: "Rows", value: `${usual}`, range, when },
    { name: "cols", label: "Columns", value: `${usual}`, range, when },
  ]);
}

/** @param {Choices} choices */
export const sizeKeys = ({ size, rows, cols }) =>
  size === "own" ? `rows=${Number(rows)},cols=${Number(cols)}` : `size=${size}`;
