// A game as text, to copy out and paste in: a comment that names the game, then its moves.

import * as api from "./api.js";
import { dialog } from "./dialogs.js";
import { box, button, el } from "./dom.js";
import { gameOf } from "./games/index.js";
import { freshGame } from "./setup.js";

const HEADING = /^\s*#\s*(\S+)\s+seed\s*=\s*(\d+)/im;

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
    const heading = HEADING.exec(text.value);
    const start = heading ? { game: heading[1], seed: Number(heading[2]) } : { game: spec, seed };
    const scene = await api.position({ ...start, moves: text.value.replace(/#.*/g, "").trim() });
    const game = gameOf(scene.game) ?? session.game;
    const line = { moves: scene.moves, cursor: scene.moves.length };
    open(game, { ...freshGame(game), ...line, spec: scene.game, seed: start.seed, paused: true });
  };
  const advice = el(
    "p",
    {},
    "Copy this game, or paste another over it and load it. A bare list of moves is played on this board.",
  );
  dialog("Move list", [advice, text, box("row", copy)], { label: "Load", run });
}
