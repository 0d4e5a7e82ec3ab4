// The start screen.

import { showAbout } from "./dialogs.js";
import { box, button, el } from "./dom.js";
import { GAMES } from "./games/index.js";
import { earlierGames, savedGame } from "./store.js";
import { askNewGame } from "./setup.js";

/** @param {(game: Game, saved: SavedGame) => void} open */
export function homeScreen(open) {
  const cards = GAMES.map((game) => {
    const view = game.view(game.cover, () => {});
    view.draw(game.cover, false);
    const start = () => askNewGame(game, (saved) => open(game, saved));
    return box(
      "card game",
      el("div", { className: "cover", onclick: start }, el("div", { inert: true }, view.element)),
      el("h2", {}, game.title),
      el("p", {}, game.tagline),
      box(
        "row",
        button("Play", start, { className: "primary", ariaLabel: `Play ${game.title}` }),
        Boolean(savedGame(game)?.moves.length || earlierGames(game).length) &&
          el("a", { className: "button", href: `#${game.id}`, ariaLabel: `Resume ${game.title}` }, "Resume"),
      ),
    );
  });
  const element = box(
    "home",
    el("h1", {}, "Play against what it taught itself"),
    el("p", { className: "lead" }, "Six games, each learned from nothing by self-play. Pick one."),
    box("games", ...cards),
  );
  return { title: "", element, menu: [el("a", { href: "#runs" }, "Runs"), button("About", showAbout)] };
}
