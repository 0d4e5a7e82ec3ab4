// The list of games that were replaced or cut short, any of which can be brought back.

import { dialog } from "./dialogs.js";
import { box, button, el } from "./dom.js";
import { moveCount, playerName } from "./status.js";
import { deleteEarlierGames, earlierGames } from "./store.js";

/** @param {Game} game @param {(saved: SavedGame) => void} open @param {() => void} deleted */
export function showEarlierGames(game, open, deleted) {
  const games = earlierGames(game);
  const entries = games.map((saved) => {
    const players = (saved.lineups?.at(-1)?.seats ?? []).map((seat) => playerName(game, seat));
    return el(
      "button",
      { type: "button", onclick: () => open(saved) },
      el("strong", {}, `${moveCount(saved)}: ${saved.moves.length > 6 ? "… " : ""}${saved.moves.slice(-6).join(" ")}`),
      el("small", {}, [saved.spec, [...new Set(players)].join(" against ")].filter(Boolean).join(" · ")),
    );
  });
  const askToDelete = () =>
    dialog("Delete the earlier games?", [el("p", {}, `All ${games.length} go for good. The current game stays.`)], {
      label: "Delete",
      run: async () => {
        deleteEarlierGames(game);
        deleted();
      },
    });
  dialog(`Earlier games of ${game.title}`, [
    el("p", {}, "The latest is first. Open one, and the current game takes its place here."),
    box("earlier", ...entries),
    box("row", button("Delete all…", askToDelete)),
  ]);
}
