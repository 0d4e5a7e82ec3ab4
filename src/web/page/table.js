// The screen of a game: the board, and the panel beside it.

import { Analysis } from "./analysis.js";
import { showAbout, showHelp } from "./dialogs.js";
import { box, button, el, fill } from "./dom.js";
import { ARROWS } from "./games/cells.js";
import { Match } from "./match.js";
import { describe, isHuman } from "./players.js";
import { showRecord } from "./record.js";
import { askLevel, askNewGame, freshGame } from "./setup.js";
import { clock, isYou, status } from "./wording.js";

/**
 * @param {Game} game @param {Saved} saved
 * @param {(game: Game, saved: Saved) => void} open Replaces this screen with another game's.
 * @param {AbortSignal} left Aborted when the screen goes.
 */
export function tableScreen(game, saved, open, left) {
  const match = new Match(game, saved, draw);
  const analysis = new Analysis();
  /** @type {View | undefined} */
  let view;
  let byKeyboard = false;

  const newGame = () => askNewGame(game, (next) => open(game, next));
  const undo = button("Undo", () => match.undo());
  const hint = button("Hint", () => match.askHint());
  const analyse = button("Analysis", () => {
    analysis.on = !analysis.on;
    draw();
  });
  const pause = button("Pause", () => (match.halted ? match.resume() : match.update({ paused: true })));
  const retry = button("Try again", () => match.update({}));
  const [first, back, forward, last] = [
    button("«", () => match.step(0), { ariaLabel: "First position" }),
    button("‹", () => match.step(saved.cursor - 1), { ariaLabel: "Step back" }),
    button("›", () => match.step(saved.cursor + 1), { ariaLabel: "Step forward" }),
    button("»", () => match.step(Infinity), { ariaLabel: "Latest position" }),
  ];
  const [stage, seats, moves] = [box("stage"), box("seats"), box("moves")];
  const [headline, detail, timer] = [el("h1"), el("p"), el("span", { className: "timer", role: "timer" })];
  const [note, problem] = [el("p", { className: "note" }), el("p", { className: "problem", role: "alert" })];
  const again = button("Play again", () => open(game, freshGame(game)), { className: "primary" });
  const watch = button("Watch its game", () => {
    const rival = { player: "strongest", model: "learned" };
    open(game, { ...saved, seats: [rival], plan: match.rival?.plan, moves: [], cursor: 0, paused: false, seconds: 0 });
  });
  const endings = box("row", again, watch);
  const statusCard = box(
    "card status",
    el("div", { role: "status" }, headline, detail),
    timer,
    endings,
    note,
    problem,
    retry,
  );
  const record = box(
    "card record",
    box(
      "row",
      first,
      back,
      forward,
      last,
      button("Copy / paste", () => showRecord(match, open)),
    ),
    moves,
  );
  const panel = box("panel", statusCard, box("row actions", undo, hint, analyse, pause), analysis.element, record);
  const element = box(`table table-${game.id}`, seats, stage, panel);

  function draw() {
    const { scene, error } = match;
    problem.textContent = error;
    retry.hidden = !error;
    endings.hidden = !scene?.over;
    watch.hidden = !match.rival;
    if (!scene) return;
    if (!view) stage.append((view = game.view(scene, (move) => match.play(move))).element);
    view.draw(scene, match.playable);
    stage.querySelector(".hint")?.classList.remove("hint");
    if (match.hint) view.anchor(match.hint)?.classList.add("hint");
    // A match that is taken can no longer hold the focus.
    if (byKeyboard && document.activeElement?.matches("body, :disabled")) view.focus();
    element.dataset.state = match.loading ? "loading" : scene.over ? "over" : match.playable ? "yours" : "waiting";
    if (!match.loading) drawPanel(scene);
    analysis.draw(match, view);
  }

  /** @param {Scene} scene */
  function drawPanel(scene) {
    const [title, line] = status(match, scene);
    // A screen reader speaks again whenever the text is set.
    if (headline.textContent !== title) headline.textContent = title;
    if (detail.textContent !== line) detail.textContent = line;
    const standIn = match.standIns.find(Boolean);
    note.textContent = standIn ? "No model fits this board, so the hand-written player stands in." : "";
    note.title = standIn ?? "";
    undo.disabled = match.undoPly < 0;
    hint.disabled = !match.playable;
    undo.hidden = hint.hidden = !saved.seats.some(isHuman);
    analyse.ariaPressed = `${analysis.on}`;
    pause.hidden = scene.over || (!match.halted && saved.seats.some(isHuman));
    pause.textContent = match.halted ? "Play on" : "Pause";
    first.disabled = back.disabled = saved.cursor === 0;
    forward.disabled = last.disabled = saved.cursor === saved.moves.length;
    fill(seats, ...saved.seats.map((_, seat) => seatCard(match, scene, seat)));
    drawMoves();
  }

  function drawMoves() {
    const chip = (/** @type {string} */ move, /** @type {number} */ ply) =>
      button(move, () => match.step(ply + 1), { tabIndex: -1, ariaCurrent: ply + 1 === saved.cursor ? "step" : null });
    const chips = saved.moves.map(chip);
    fill(moves, ...chips);
    moves.scrollTop = (chips[saved.cursor - 1]?.offsetTop ?? 0) - moves.clientHeight / 2;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (document.querySelector("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[event.key]) {
      byKeyboard = true;
      if (!event.defaultPrevented) view?.focus();
      event.preventDefault();
    }
    const key = event.key.toLowerCase();
    if (key === "n") newGame();
    else ({ u: undo, h: hint, a: analyse, ",": back, ".": forward })[key]?.click();
  }

  timer.textContent = clock(saved.seconds);
  const ticking = setInterval(() => {
    match.tick();
    timer.textContent = clock(saved.seconds);
  }, 1000);
  addEventListener("keydown", onKey, { signal: left });
  addEventListener("pointerdown", () => (byKeyboard = false), { signal: left });
  left.addEventListener("abort", () => {
    clearInterval(ticking);
    match.close();
  });
  match.update({});

  const menu = [
    button("New Game", newGame),
    button("Level", () => askLevel(match)),
    button("Help", () => showHelp(game)),
    button("About", showAbout),
    el("a", { href: "#" }, "Exit"),
  ];
  return { title: game.title, element, menu };
}

/** @param {Match} match @param {Scene} scene @param {number} index */
function seatCard(match, scene, index) {
  const { game, saved } = match;
  const [seat, side] = [saved.seats[index], game.sides[index]];
  const person = isYou(match, index) ? ["You", side.toLowerCase()] : [side, "person"];
  const [name, about] = isHuman(seat) ? person : describe(game, seat, Boolean(match.standIns[index]));
  const active = scene.to_move === index || (scene.over && scene.returns[index] > 0);
  return box(
    `card seat ${active ? "active" : ""}`,
    el("span", { className: `token ${side.toLowerCase()}`, role: "img", ariaLabel: side }),
    box("who", el("strong", {}, name), el("small", { title: about }, about)),
    el("span", { className: "score" }, `${game.score(scene)[index] ?? ""}`),
  );
}
