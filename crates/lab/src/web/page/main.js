// Shows the screen that the address names: the start, a game, or the runs.

import { byId, fill } from "./dom.js";
import { gameOf } from "./games/index.js";
import { homeScreen } from "./home.js";
import { runsScreen } from "./runs.js";
import { saveGame, savedGame } from "./store.js";
import { freshGame } from "./setup.js";
import { isMuted, toggleMute } from "./sound.js";
import { gameScreen } from "./game-screen.js";

let screen = new AbortController();

function route() {
  screen.abort();
  screen = new AbortController();
  const [place, query] = location.hash.slice(1).split("?");
  const game = gameOf(place);
  const { title, element, menu } = game
    ? gameScreen(game, currentGame(game), open, screen.signal)
    : place === "runs"
      ? runsScreen(new URLSearchParams(query).get("run"), open, screen.signal)
      : homeScreen(open);
  document.title = title ? `${title} · Plyground` : "Plyground";
  fill(byId("screen"), element);
  fill(byId("menu"), ...menu);
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
}

/** The stored game, or else a new one. @param {Game} game */
function currentGame(game) {
  const saved = savedGame(game);
  if (saved) return saved;
  const fresh = freshGame(game);
  saveGame(game, fresh);
  return fresh;
}

/** @param {Game} game @param {SavedGame} saved */
function open(game, saved) {
  screen.abort();
  saveGame(game, saved);
  if (location.hash !== `#${game.id}`) history.pushState(null, "", `#${game.id}`);
  route();
}

const mute = byId("sound");
mute.ariaPressed = `${isMuted()}`;
mute.onclick = () => {
  toggleMute();
  mute.ariaPressed = `${isMuted()}`;
};
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (key.toLowerCase() === "m" && !(ctrlKey || metaKey || altKey || document.querySelector("dialog"))) mute.click();
});
addEventListener("hashchange", route);
// A page that comes back from the browser's cache has missed what other tabs did meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && route());
route();
