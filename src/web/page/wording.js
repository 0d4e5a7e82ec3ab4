// What the page says about a match.

import { isHuman } from "./players.js";

/** @typedef {import("./match.js").Match} Match */

/** Whether this seat is the one person's. @param {Match} match @param {number} seat */
export function isYou({ saved: { seats } }, seat) {
  return isHuman(seats[seat]) && seats.filter(isHuman).length === 1;
}

/** @param {Match} match @param {number} seat */
function name(match, seat) {
  if (isYou(match, seat)) return "You";
  if (match.saved.seats.length === 1 || isYou(match, 1 - seat)) return "The computer";
  return match.game.sides[seat];
}

/** A headline, and a line below it. @param {Match} match @param {Scene} scene @returns {[string, string]} */
export function status(match, scene) {
  if (scene.to_move === null) return verdict(match, scene);
  const { cursor, moves } = match.saved;
  const [mover, you] = [name(match, scene.to_move), isYou(match, scene.to_move)];
  const last = lastMove(match, scene);
  if (cursor < moves.length) return [`Move ${cursor} of ${moves.length}`, last];
  if ((match.halted || match.error) && !match.playable) return ["Paused", last];
  if (match.mustPass) return [`${mover} must pass`, "There is no legal move."];
  if (!match.playable) return [`${mover} is thinking…`, last];
  const hint = match.hint ? `Hint: try ${match.hint}.` : "Looking for a hint…";
  return [you ? "Your move" : `${mover} to move`, match.hint === null ? last : hint];
}

/** @param {Match} match @param {Scene} scene */
function lastMove(match, scene) {
  const move = scene.moves.at(-1);
  if (!move) return match.game.goal?.(scene.game) ?? match.game.tagline;
  const mover = name(match, scene.movers[scene.moves.length - 1]);
  return move === scene.pass ? `${mover} had no move, and passed.` : `${mover} played ${move}.`;
}

/** @param {Match} match @param {Scene} scene @returns {[string, string]} */
function verdict(match, scene) {
  if (scene.returns.length === 1) return [`${name(match, 0)} scored ${scene.returns[0]}`, rivalScore(match, scene)];
  const score = match.game.score(scene).sort((a, b) => b - a);
  const detail = score.length
    ? score.join(" to ")
    : `After ${scene.moves.length} move${scene.moves.length === 1 ? "" : "s"}`;
  const winner = scene.returns.indexOf(1);
  if (winner < 0) return ["It's a draw", detail];
  if (isYou(match, winner)) return ["You win!", detail];
  return [isYou(match, 1 - winner) ? "You lose" : `${name(match, winner)} wins`, detail];
}

/** @param {Match} match @param {Scene} scene */
function rivalScore(match, scene) {
  if (!isYou(match, 0) || scene.moves.length === 0) return "No group is left.";
  if (!match.rival) return "The computer is trying the same board…";
  const { stand_in: standIn, value } = match.rival;
  const player = standIn ? "No model fits this board. The hand-written player" : "The learned model";
  return `${player} scores ${value} on the same board.`;
}

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
