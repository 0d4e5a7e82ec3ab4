// What the page says about a session.

import { isHuman } from "./players.js";

/** @typedef {import("./session.js").Session} Session */

/** Whether this seat is the one person's. @param {Session} session @param {number} seat */
export function isYou({ saved: { seats } }, seat) {
  return isHuman(seats[seat]) && seats.filter(isHuman).length === 1;
}

/** @param {Session} session @param {number} seat */
function name(session, seat) {
  if (isYou(session, seat)) return "You";
  if (session.saved.seats.length === 1 || isYou(session, 1 - seat)) return "The computer";
  return session.game.sides[seat];
}

/** A headline, and a line below it. @param {Session} session @param {Scene} scene @returns {[string, string]} */
export function status(session, scene) {
  if (scene.to_move === null) return verdict(session, scene);
  const { cursor, moves } = session.saved;
  const [mover, you] = [name(session, scene.to_move), isYou(session, scene.to_move)];
  const last = lastMove(session, scene);
  if (cursor < moves.length) return [`Move ${cursor} of ${moves.length}`, last];
  if ((session.halted || session.error) && !session.playable) return ["Paused", last];
  if (session.mustPass) return [`${mover} must pass`, "There is no legal move."];
  if (!session.playable) return [`${mover} is thinking…`, last];
  const hint = session.hint ? `Hint: try ${session.hint}.` : "Looking for a hint…";
  return [you ? "Your move" : `${mover} to move`, session.hint === null ? last : hint];
}

/** @param {Session} session @param {Scene} scene */
function lastMove(session, scene) {
  const move = scene.moves.at(-1);
  if (!move) return session.game.goal?.(scene.game) ?? session.game.tagline;
  const mover = name(session, scene.movers[scene.moves.length - 1]);
  return move === scene.pass ? `${mover} had no move, and passed.` : `${mover} played ${move}.`;
}

/** @param {Session} session @param {Scene} scene @returns {[string, string]} */
function verdict(session, scene) {
  if (scene.returns.length === 1) return [`${name(session, 0)} scored ${scene.returns[0]}`, rivalScore(session, scene)];
  const score = session.game.score(scene).sort((a, b) => b - a);
  const detail = score.length
    ? score.join(" to ")
    : `After ${scene.moves.length} move${scene.moves.length === 1 ? "" : "s"}`;
  const winner = scene.returns.indexOf(1);
  if (winner < 0) return ["It's a draw", detail];
  if (isYou(session, winner)) return ["You win!", detail];
  return [isYou(session, 1 - winner) ? "You lose" : `${name(session, winner)} wins`, detail];
}

/** @param {Session} session @param {Scene} scene */
function rivalScore(session, scene) {
  if (!isYou(session, 0) || scene.moves.length === 0) return "No group is left.";
  if (!session.rival) return "The computer is trying the same board…";
  const { stand_in: standIn, value } = session.rival;
  const player = standIn ? "No model fits this board. The hand-written player" : "The learned model";
  return `${player} scores ${value} on the same board.`;
}

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
