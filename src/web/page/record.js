// A game as text, to copy out and paste in: a comment that names the game, then its moves.

import * as api from "./api.js";
import { dialog } from "./dialogs.js";
import { box, button, el } from "./dom.js";
import { gameOf } from "./games/index.js";
import { PASTED } from "./players.js";
import { freshGame } from "./setup.js";

/** A comment at the top that starts with a game's spec, or has a seed after its first word. */
const HEADING = /^\s*#\s*((?:othello|reversi|gomoku|samegame|nim|matches)(?::\S+)?(?!\S)|\S+(?=\s+seed\s*=))(.*)/im;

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
  const { spec, seed, moves } = session.saved;
  const value = `# ${session.scene?.game ?? spec} seed=${seed}\n${moves.join(" ")}`;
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
  const run = async () => {
    const heading = readHeading(text.value);
    const start = heading ?? { game: spec, seed };
    const scene = await api.position({ ...start, moves: text.value.replace(/#.*/g, "").trim() });
    if (!heading && scene.moves.length === 0) throw new Error("There are no moves to load. Paste a game first.");
    const game = gameOf(scene.game) ?? session.game;
    const lineups = scene.moves.length ? [{ ply: 0, seats: game.sides.map(() => PASTED) }] : [];
    const line = { moves: scene.moves, lineups, cursor: scene.moves.length };
    open(game, { ...freshGame(game), ...line, spec: scene.game, seed: start.seed, paused: true });
  };
  const advice = el(
    "p",
    {},
    "Copy this game, or paste another over it and load it. A bare list of moves is played on this board.",
  );
  dialog("Move list", [advice, text, box("row", copy)], { label: "Load", run });
}
