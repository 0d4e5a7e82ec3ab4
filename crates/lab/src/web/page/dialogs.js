// Modal dialogs, and the two that only have text.

import { box, button, el, reason } from "./dom.js";

const KEYS = [
  ["← ↑ → ↓", "move over the board"],
  ["Enter", "play there"],
  ["U", "undo"],
  ["H", "hint"],
  ["A", "analysis"],
  [", .", "step back and forward"],
  ["N", "new game"],
  ["M", "mute"],
];

/**
 * With `action`, the dialog is a form, which stays open and shows the reason if the action fails.
 * @param {string} title @param {Node[]} content @param {{label: string, run: () => Promise<void>}} [action]
 */
export function dialog(title, content, action) {
  const problem = el("p", { className: "problem", role: "alert" });
  const buttons = box(
    "buttons",
    button(action ? "Cancel" : "Close", () => element.close(), { autofocus: !action }),
    action && el("button", { className: "primary", autofocus: true }, action.label),
  );
  const form = el("form", {}, el("h2", {}, title), ...content, problem, buttons);
  const element = el("dialog", { ariaLabel: title, onclose: () => element.remove() }, form);
  form.onsubmit = (event) => {
    event.preventDefault();
    action?.run().then(
      () => element.close(),
      (error) => (problem.textContent = reason(error)),
    );
  };
  document.querySelector("dialog")?.close();
  document.body.appendChild(element).showModal();
  // Focusing a button at the foot has scrolled a long dialog past its title.
  element.scrollTop = 0;
}

/** @param {string[]} texts */
const paragraphs = (texts) => texts.map((text) => el("p", {}, text));

/** @param {Game} game @param {string} spec */
export function showHelp(game, spec) {
  const keys = KEYS.map(([key, meaning]) => box("key", el("kbd", {}, key), meaning));
  dialog(`How to play ${game.title}`, [...paragraphs(game.rules(spec)), el("h3", {}, "Keys"), box("keys", ...keys)]);
}

export function showAbout() {
  dialog(
    "About Plyground",
    paragraphs([
      "Plyground learns board games by playing against itself on an ordinary CPU, from random weights and with no " +
        "human games. Here you can play what it learned, or the hand-written players that it is measured against.",
      "Train a model of your own with “plyground train othello”. It then shows under Runs, and among the opponents.",
      "The page talks only to the program that served it. Free software, under the MIT or Apache-2.0 licence.",
    ]),
  );
}
