// What the page says about a game.

import { isTheComputer, isYou, seatsAt } from "./credit.js";
import { describe, isComputer, isHuman } from "./players.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Game} game @param {Seat[][]} players @param {number} side */
function name(game, players, side) {
  if (isYou(players, side)) return "You";
  if (isTheComputer(players, side)) return "The computer";
  return players.length === 1 ? "The player" : game.sides[side];
}

/** @param {Game} game @param {Seat} seat */
export const playerName = (game, seat) =>
  isHuman(seat) ? "a person" : isComputer(seat) ? describe(game, seat).join(", ") : "pasted moves";

/** The two lines of a side's card. @param {Session} session @param {number} side @returns {string[]} */
export function seatLines({ game, players }, side) {
  const [seats, title] = [players[side], game.sides[side]];
  if (isYou(players, side)) return ["You", title.toLowerCase()];
  if (seats.length === 1 && isComputer(seats[0])) return describe(game, seats[0]);
  return [title, seats.map((seat) => playerName(game, seat)).join("; then ")];
}

/** A headline, and a line below it. @param {Session} session @param {Scene} scene @returns {[string, string]} */
export function status(session, scene) {
  if (scene.to_move === null) return scene.returns.length === 1 ? soloResult(session, scene) : result(session, scene);
  const { game, players, saved } = session;
  const [mover, last] = [name(game, players, scene.to_move), lastMove(session, scene)];
  const hint = session.hint ? `Hint: ${game.wordsFor?.(session.hint, "take") ?? `try ${session.hint}`}.` : "";
  const line = session.hint === null ? last : hint || "Looking for a hint…";
  if (session.reviewing) return [`Move ${saved.cursor} of ${saved.moves.length}`, line];
  if (session.playable) return [isYou(players, scene.to_move) ? "Your move" : `${mover} to move`, line];
  if (session.following && !saved.paused) return ["Playing in another tab", last];
  if (session.halted || session.error) return ["Paused", last];
  return session.mustPass ? [`${mover} must pass`, "There is no legal move."] : [`${mover} is thinking…`, last];
}

/** @param {Session} session @param {Scene} scene */
function lastMove({ game, lineups }, scene) {
  const ply = scene.moves.length - 1;
  if (ply < 0) return game.goal?.(scene.game) ?? game.tagline;
  const players = (seatsAt(lineups, ply) ?? []).map((seat) => [seat]);
  const [move, mover] = [scene.moves[ply], name(game, players, scene.movers[ply])];
  if (move === scene.pass) return `${mover} had no move, and passed.`;
  return `${mover} ${game.wordsFor?.(move, "took") ?? `played ${move}`}.`;
}

/** @param {Session} session @param {Scene} scene @returns {[string, string]} */
function result({ game, players }, scene) {
  const score = game.score(scene).sort((a, b) => b - a);
  const lastMover = name(game, players, scene.movers.at(-1) ?? 0);
  const detail = game.ending?.(scene, lastMover) ?? (score.join(" to ") || `After ${moveCount(scene)}`);
  const winner = scene.returns.indexOf(1);
  if (winner < 0) return ["It's a draw", detail];
  if (isYou(players, winner)) return ["You win!", detail];
  return [isYou(players, 1 - winner) ? "You lose" : `${name(game, players, winner)} wins`, detail];
}

/** @param {Session} session @param {Scene} scene @returns {[string, string]} */
function soloResult({ game, players, saved, comparable, error }, scene) {
  const [points, { computerGame }] = [scene.returns[0], saved];
  const onePlayer = isYou(players, 0) || isTheComputer(players, 0);
  const headline = onePlayer ? `${name(game, players, 0)} scored ${points}` : `Final score: ${points}`;
  if (!comparable || (error && !computerGame)) return [headline, game.ending?.(scene, "") ?? "No group is left."];
  if (!computerGame) return [headline, "The computer is trying the same board…"];
  const player = computerGame.stand_in ? "The hand-written player" : "The learned model";
  return [headline, `${player} scores ${computerGame.value} on the same board.`];
}

/** What the player should know besides. @param {Session} session @returns {string[]} */
export function standInNotes({ standIns, comparable, saved }) {
  const reasons = new Set([...standIns, comparable && saved.computerGame?.stand_in]);
  return [...reasons].flatMap((why) => (why ? standInNote(why) : []));
}

/** @param {string} why The server's reason. */
export const standInNote = (why) => `The model cannot play, so the hand-written player stands in: ${why}.`;

/** @param {{moves: string[]}} game */
export const moveCount = ({ moves }) => `${moves.length} move${moves.length === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
