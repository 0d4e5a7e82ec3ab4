// The screen of a game: the board, and the panel beside it.

import { Analysis } from "./analysis.js";
import { showAbout, showHelp } from "./dialogs.js";
import { box, button, el, fill } from "./dom.js";
import { ARROWS } from "./games/cells.js";
import { Session } from "./session.js";
import { describe, isHuman } from "./players.js";
import { showRecord } from "./record.js";
import { askLevel, askNewGame, freshGame } from "./setup.js";
import { clock, isYou, status } from "./status.js";

/**
 * @param {Game} game @param {SavedGame} saved
 * @param {(game: Game, saved: SavedGame) => void} open Replaces this screen with another game's.
 * @param {AbortSignal} left Aborted when the screen goes.
 */
export function gameScreen(game, saved, open, left) {
  const session = new Session(game, saved, draw);
  const analysis = new Analysis();
  /** @type {View | undefined} */
  let view;
  let byKeyboard = false;

  const newGame = () => askNewGame(game, (next) => open(game, next));
  const undo = button("Undo", () => session.undo());
  const hint = button("Hint", () => session.askHint());
  const analyse = button("Analysis", () => {
    analysis.on = !analysis.on;
    draw();
  });
  const pause = button("Pause", () => (session.halted ? session.resume() : session.update({ paused: true })));
  const retry = button("Try again", () => session.update({}));
  const [first, back, forward, last] = [
    button("«", () => session.step(0), { ariaLabel: "First position" }),
    button("‹", () => session.step(saved.cursor - 1), { ariaLabel: "Step back" }),
    button("›", () => session.step(saved.cursor + 1), { ariaLabel: "Step forward" }),
    button("»", () => session.step(Infinity), { ariaLabel: "Latest position" }),
  ];
  const [stage, seats, moves] = [box("stage"), box("seats"), box("moves")];
  const [headline, detail, timer] = [el("h1"), el("p"), el("span", { className: "timer", role: "timer" })];
  const [note, problem] = [el("p", { className: "note" }), el("p", { className: "problem", role: "alert" })];
  const again = button("Play again", () => open(game, freshGame(game)), { className: "primary" });
  const watch = button("Watch its game", () => {
    const rival = { player: "strongest", model: "learned" };
    open(game, {
      ...saved,
      seats: [rival],
      plan: session.rival?.plan,
      moves: [],
      cursor: 0,
      paused: false,
      seconds: 0,
    });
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
      button("Copy / paste", () => showRecord(session, open)),
    ),
    moves,
  );
  const panel = box("panel", statusCard, box("row actions", undo, hint, analyse, pause), analysis.element, record);
  const element = box("game-screen", seats, stage, panel);

  function draw() {
    const { scene, error } = session;
    problem.textContent = error;
    retry.hidden = !error;
    endings.hidden = !scene?.over;
    watch.hidden = !session.rival;
    if (!scene) return;
    if (!view) stage.append((view = game.view(scene, (move) => session.play(move))).element);
    view.draw(scene, session.playable);
    stage.querySelector(".hint")?.classList.remove("hint");
    if (session.hint) view.anchor(session.hint)?.classList.add("hint");
    // A match that is taken can no longer hold the focus.
    if (byKeyboard && document.activeElement?.matches("body, :disabled")) view.focus();
    element.dataset.state = session.loading ? "loading" : scene.over ? "over" : session.playable ? "yours" : "waiting";
    if (!session.loading) drawPanel(scene);
    analysis.draw(session, view);
  }

  /** @param {Scene} scene */
  function drawPanel(scene) {
    const [title, line] = status(session, scene);
    // A screen reader speaks again whenever the text is set.
    if (headline.textContent !== title) headline.textContent = title;
    if (detail.textContent !== line) detail.textContent = line;
    const standIn = session.standIns.find(Boolean);
    note.textContent = standIn ? "No model fits this board, so the hand-written player stands in." : "";
    note.title = standIn ?? "";
    undo.disabled = session.undoPly < 0;
    hint.disabled = !session.playable;
    undo.hidden = hint.hidden = !saved.seats.some(isHuman);
    analyse.ariaPressed = `${analysis.on}`;
    pause.hidden = scene.over || (!session.halted && saved.seats.some(isHuman));
    pause.textContent = session.halted ? "Play on" : "Pause";
    first.disabled = back.disabled = saved.cursor === 0;
    forward.disabled = last.disabled = saved.cursor === saved.moves.length;
    fill(seats, ...saved.seats.map((_, seat) => seatCard(session, scene, seat)));
    drawMoves();
  }

  function drawMoves() {
    const chip = (/** @type {string} */ move, /** @type {number} */ ply) =>
      button(move, () => session.step(ply + 1), {
        tabIndex: -1,
        ariaCurrent: ply + 1 === saved.cursor ? "step" : null,
      });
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
    session.tick();
    timer.textContent = clock(saved.seconds);
  }, 1000);
  addEventListener("keydown", onKey, { signal: left });
  addEventListener("pointerdown", () => (byKeyboard = false), { signal: left });
  left.addEventListener("abort", () => {
    clearInterval(ticking);
    session.close();
  });
  session.update({});

  const menu = [
    button("New Game", newGame),
    button("Level", () => askLevel(session)),
    button("Help", () => showHelp(game)),
    button("About", showAbout),
    el("a", { href: "#" }, "Exit"),
  ];
  return { title: game.title, element, menu };
}

/** @param {Session} session @param {Scene} scene @param {number} index */
function seatCard(session, scene, index) {
  const { game, saved } = session;
  const [seat, side] = [saved.seats[index], game.sides[index]];
  const person = isYou(session, index) ? ["You", side.toLowerCase()] : [side, "person"];
  const [name, about] = isHuman(seat) ? person : describe(game, seat, Boolean(session.standIns[index]));
  const active = scene.to_move === index || (scene.over && scene.returns[index] > 0);
  return box(
    `card seat ${active ? "active" : ""}`,
    el("span", { className: `token ${side.toLowerCase()}`, role: "img", ariaLabel: side }),
    box("who", el("strong", {}, name), el("small", { title: about }, about)),
    el("span", { className: "score" }, `${game.score(scene)[index] ?? ""}`),
  );
}
