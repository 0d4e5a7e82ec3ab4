// A game as text, to copy out and paste in: a comment that names the game, then its moves.
// The server reads other forms too, such as PGN and SGF.

import * as api from "./api.js";
import { dialog } from "./dialogs.js";
import { box, button, el, fill, reason } from "./dom.js";
import { gameOf } from "./games/index.js";
import { PASTED } from "./players.js";
import { freshGame } from "./setup.js";

/** A comment at the top that starts with a game's spec, or has a seed after its first word. */
const HEADING = /^\s*#\s*((?:othello|reversi|gomoku|samegame|nim|matches)(?::\S+)?(?!\S)|\S+(?=\s+seed\s*=))(.*)/im;

/** The choices for a text that can be read in two ways. The server's messages use their names. */
const FORMS = [
  ["", "whatever it looks like"],
  ["game", "game: one game over many lines"],
  ["lines", "lines: a game on each line"],
  ["offsets", "offsets: X,Y from the centre"],
  ["points", "points: X,Y from the corner"],
];

/** The game and seed that a heading names. With no seed it is 0, as in `plyground replay`. @param {string} text */
function readHeading(text) {
  const [, game, rest] = HEADING.exec(text) ?? [];
  if (!game) return null;
  const seed = /\bseed\s*=\s*(\S*)/i.exec(rest)?.[1] ?? "0";
  if (/^\d+$/.test(seed) && Number.isSafeInteger(Number(seed))) return { game, seed: Number(seed) };
  throw new Error(`The seed in the first line must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}.`);
}

/** @param {import("./session.js").Session} session @param {(game: Game, saved: SavedGame) => void} open */
export function showRecord(session, open) {
  const { spec, seed, position, moves } = session.saved;
  const list = position ? `[FEN "${position}"]\n${moves.join(" ")} *` : moves.join(" ");
  const value = `# ${session.scene?.game ?? spec} seed=${seed}\n${list}`;
  const text = el("textarea", {
    value,
    rows: 7,
    spellcheck: false,
    ariaLabel: "Move list",
    onfocus: () => text.select(),
  });
  const copy = button("Copy", async () => {
    text.select();
    try {
      await navigator.clipboard.writeText(text.value);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl-C to copy";
    }
  });
  const form = el("select", { name: "form" }, ...FORMS.map(([value, label]) => el("option", { value }, label)));
  const found = box("earlier");
  const showNotes = (/** @type {string[]} */ notes) => notes.map((note) => el("p", { className: "note" }, note));
  /** The text as the server takes it: the board that it is played on, and nothing if it is all comments. */
  const source = () => {
    const [heading, content] = [readHeading(text.value), text.value.replace(/#.*/g, "").trim() && text.value];
    if (!heading && !content) throw new Error("There are no moves to load. Paste a game first.");
    return { board: heading ?? { game: spec, seed }, content };
  };
  const convert = async (/** @type {string} */ format) => {
    const [{ board, content }, before, chosen] = [source(), text.value, form.value];
    const written = await api.transcript(board, content, chosen || undefined, format);
    if (text.value !== before) return;
    [text.value, form.value] = [written.text, ""];
    // PGN and SGF are written without comments and variations.
    const restore = button("Back to the text as it was", () => {
      [text.value, form.value] = [before, chosen];
      fill(found);
    });
    fill(found, ...showNotes(written.notes), restore);
  };
  const rewrite = (/** @type {string} */ format) =>
    button(`As ${format.toUpperCase()}`, () =>
      convert(format).catch((error) => fill(found, el("p", { className: "problem" }, reason(error)))),
    );
  /** @type {(pasted: PastedGame, seed: number) => void} */
  const load = ({ game: spec, position, moves }, seed) => {
    const game = gameOf(spec) ?? session.game;
    const lineups = moves.length ? [{ ply: 0, seats: game.sides.map(() => PASTED) }] : [];
    const line = { position: position ?? undefined, moves, lineups, cursor: moves.length };
    open(game, { ...freshGame(game), ...line, spec, seed, paused: true });
  };
  const run = async () => {
    fill(found);
    const { board, content } = source();
    if (!content) {
      const scene = await api.position({ ...board, moves: "" });
      return load({ game: scene.game, position: null, moves: [], label: "" }, board.seed);
    }
    const { games, notes } = await api.records(board, content, form.value || undefined);
    if (games.length === 1 && notes.length === 0) return load(games[0], board.seed);
    const choice = (/** @type {PastedGame} */ game, index = 0) =>
      button(`${index + 1}. ${game.label || game.position || game.moves.slice(0, 12).join(" ")}`, () =>
        load(game, board.seed),
      );
    fill(found, ...showNotes(notes), ...games.map(choice));
    throw new Error("Choose the game to load.");
  };
  const advice = el(
    "p",
    {},
    "Copy this game, or paste another over it and load it: PGN, SGF, GGF, psq, CSV or a position. " +
      "A bare list of moves is played on this board.",
  );
  const controls = [box("row", copy, rewrite("pgn"), rewrite("sgf")), el("label", {}, "Read as", form)];
  dialog("Move list", [advice, text, ...controls, found], { label: "Load", run });
}
