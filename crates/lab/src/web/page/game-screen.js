// The screen of a game: the board, and the panel beside it.

import { AnalysisPanel } from "./analysis.js";
import { showAbout, showHelp } from "./dialogs.js";
import { box, button, el, fill } from "./dom.js";
import { showEarlierGames } from "./earlier.js";
import { ARROWS } from "./games/cells.js";
import { STRONGEST, isHuman } from "./players.js";
import { showRecord } from "./record.js";
import { ReviewPanel } from "./review.js";
import { Session } from "./session.js";
import { askLevel, askNewGame, freshGame } from "./setup.js";
import { clock, moveCount, seatLines, standInNotes, status } from "./status.js";
import { earlierGames, justReplaced, storageFailed } from "./store.js";

const NOT_STORED =
  "The browser's storage is full or switched off, so a reload would lose moves. Copy the game, or delete earlier ones.";

/**
 * @param {Game} game @param {SavedGame} start
 * @param {(game: Game, saved: SavedGame) => void} open Replaces this screen with another game's.
 * @param {AbortSignal} left Aborted when the screen goes.
 */
export function gameScreen(game, start, open, left) {
  const session = new Session(game, start, draw, left);
  const analysis = new AnalysisPanel();
  const review = new ReviewPanel(session, left);
  /** @type {View | undefined} */
  let view;
  /** The board that `view` was made for. Another tab can start a game on another. */
  let board = "";
  let byKeyboard = false;

  const newGame = () => askNewGame(game, (next) => open(game, next));
  const undo = button("Undo", () => session.undo());
  const hint = button("Hint", () => session.askHint());
  const analyse = button("Analysis", () => session.toggleAnalysis());
  const reviewGame = button("Review", () => review.toggle());
  const pause = button("Pause", () => (session.halted ? session.resume() : session.pause()));
  const retry = button("Try again", () => session.refresh());
  const earlier = button("", () => showEarlierGames(game, (saved) => open(game, saved), draw));
  const replaced = box("replaced");
  const [first, back, forward, last] = [
    button("«", () => session.step(0), { ariaLabel: "First position" }),
    button("‹", () => session.step(session.saved.cursor - 1), { ariaLabel: "Step back" }),
    button("›", () => session.step(session.saved.cursor + 1), { ariaLabel: "Step forward" }),
    button("»", () => session.step(Infinity), { ariaLabel: "Latest position" }),
  ];
  const [stage, seats, moves] = [box("stage"), box("seats"), box("moves")];
  const [headline, detail, timer] = [el("h1"), el("p"), el("span", { className: "timer", role: "timer" })];
  const [note, problem] = [el("p", { className: "note" }), el("p", { className: "problem", role: "alert" })];
  const again = button("Play again", () => open(game, freshGame(game)), { className: "primary" });
  const watch = button("Watch its game", () => open(game, computersGame(session.saved)));
  const endings = box("row", again, watch);
  const statusCard = box(
    "card status",
    el("div", { role: "status" }, headline, detail),
    timer,
    endings,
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
    earlier,
  );
  // What comes and goes is below the buttons, so that a second click on Undo still finds it.
  const panel = box(
    "panel",
    statusCard,
    box("row actions", undo, hint, analyse, pause, reviewGame),
    replaced,
    note,
    review.element,
    analysis.element,
    record,
  );
  const element = box("game-screen", seats, stage, panel);

  function draw() {
    const { scene, error } = session;
    problem.textContent = error;
    retry.hidden = !error;
    endings.hidden = !scene?.over;
    watch.hidden = !(session.comparable && session.saved.computerGame);
    drawStored();
    if (!scene) return;
    const { spec, seed, position } = session.saved;
    if (!session.loading && board !== `${spec} ${seed} ${position}`) {
      [board, view] = [`${spec} ${seed} ${position}`, game.view(scene, (move) => session.play(move))];
      fill(stage, view.element);
    }
    if (!view) return;
    view.draw(scene, session.playable);
    stage.querySelector(".hint")?.classList.remove("hint");
    if (session.hint) view.anchor(session.hint)?.classList.add("hint");
    // A match that is taken can no longer hold the focus.
    if (byKeyboard && document.activeElement?.matches("body, :disabled")) view.focus();
    element.dataset.state = session.loading ? "loading" : scene.over ? "over" : session.playable ? "yours" : "waiting";
    review.draw();
    if (!session.loading) drawPanel(scene);
    analysis.draw(session, view);
  }

  function drawStored() {
    const [count, last] = [earlierGames(game).length, justReplaced.get(game.id)];
    earlier.hidden = count === 0;
    earlier.textContent = `Earlier games (${count})`;
    const elsewhere = session.replacedElsewhere ? "Another tab has replaced this game. " : "";
    replaced.hidden = !last && !elsewhere;
    if (!last) return fill(replaced, el("small", {}, elsewhere));
    const bringBack = () => {
      justReplaced.delete(game.id);
      open(game, last);
    };
    fill(
      replaced,
      el("small", {}, `${elsewhere}The game as it was, with ${moveCount(last)}, is kept.`),
      button("Bring back", bringBack),
    );
  }

  /** @param {Scene} scene */
  function drawPanel(scene) {
    const { saved } = session;
    const [title, line] = status(session, scene);
    // A screen reader speaks again whenever the text is set.
    if (headline.textContent !== title) headline.textContent = title;
    if (detail.textContent !== line) detail.textContent = line;
    note.textContent = [...standInNotes(session), ...(storageFailed() ? [NOT_STORED] : [])].join(" ");
    undo.disabled = session.undoPly < 0;
    hint.disabled = !session.playable;
    undo.hidden = hint.hidden = !saved.seats.some(isHuman);
    analyse.ariaPressed = `${session.analysing}`;
    const needless = session.halted ? session.playable && !session.reviewing : saved.seats.some(isHuman);
    pause.hidden = scene.over || needless;
    pause.textContent = session.halted ? "Play on" : "Pause";
    // A pasted game is paused, and one that has ended may be shown at an earlier position.
    reviewGame.hidden = !review.open && (saved.moves.length === 0 || !(scene.over || session.halted));
    reviewGame.ariaPressed = `${review.open}`;
    first.disabled = back.disabled = saved.cursor === 0;
    forward.disabled = last.disabled = saved.cursor === saved.moves.length;
    fill(seats, ...saved.seats.map((_, seat) => seatCard(session, scene, seat)));
    drawMoves();
  }

  function drawMoves() {
    const { saved } = session;
    const show = (/** @type {number} */ ply) => {
      session.step(ply);
      // On a phone the list is below the board.
      stage.scrollIntoView({ block: "nearest" });
    };
    const chip = (/** @type {string} */ move, /** @type {number} */ ply) =>
      button(move, () => show(ply + 1), {
        tabIndex: -1,
        title: game.wordsFor?.(move, "took") ?? "",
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
      if (view?.arrow) view.arrow(event.key);
      else if (!event.defaultPrevented) view?.focus();
      event.preventDefault();
    }
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const key = event.key.toLowerCase();
    if (key === "n") newGame();
    else ({ u: undo, h: hint, a: analyse, ",": back, ".": forward })[key]?.click();
  }

  /** The second click of a double click would land on a board that has changed. @param {MouseEvent} event */
  function onBoardClick(event) {
    const tap = event instanceof PointerEvent && event.pointerType === "touch";
    if (event.detail > 1 && !tap) event.stopPropagation();
  }

  timer.textContent = clock(start.seconds);
  const ticking = setInterval(() => {
    session.tick();
    timer.textContent = clock(session.saved.seconds);
  }, 1000);
  stage.addEventListener("click", onBoardClick, { capture: true });
  addEventListener("keydown", onKey, { signal: left });
  addEventListener("pointerdown", () => (byKeyboard = false), { signal: left });
  left.addEventListener("abort", () => clearInterval(ticking));
  session.refresh();

  const menu = [
    button("New Game", newGame),
    button("Level", () => askLevel(session)),
    button("Help", () => showHelp(game, session.scene?.game ?? session.saved.spec)),
    button("About", showAbout),
    el("a", { href: "#" }, "Exit"),
  ];
  return { title: game.title, element, menu };
}

/** The start of the game that the computer found on the same board. @param {SavedGame} saved @returns {SavedGame} */
function computersGame(saved) {
  const { plan, stand_in: standIn } = saved.computerGame ?? {};
  const seats = [standIn ? { ...STRONGEST, model: "handcrafted" } : STRONGEST];
  return { ...saved, seats, plan, lineups: [], moves: [], cursor: 0, paused: false, seconds: 0 };
}

/** @param {Session} session @param {Scene} scene @param {number} index */
function seatCard(session, scene, index) {
  const { game } = session;
  const [side, [name, about]] = [game.sides[index], seatLines(session, index)];
  const active = scene.to_move === index || (scene.over && scene.returns[index] > 0);
  return box(
    `card seat ${active ? "active" : ""}`,
    el("span", { className: `token ${side.toLowerCase()}`, role: "img", ariaLabel: side }),
    box("who", el("strong", {}, name), el("small", {}, about)),
    el("span", { className: "score" }, `${game.score(scene)[index] ?? ""}`),
  );
}
