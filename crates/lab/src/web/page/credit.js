// Who made which moves. A game stores a lineup for its first move, and another whenever the players change.

import { isComputer, isHuman } from "./players.js";

/** @param {Lineup[]} lineups @param {number} ply */
export const seatsAt = (lineups, ply) => lineups.findLast((lineup) => lineup.ply <= ply)?.seats;

/** The lineups once `seats` have made the move at `ply`. @param {Lineup[]} lineups @param {number} ply @param {Seat[]} seats */
export function withMove(lineups, ply, seats) {
  const before = lineups.filter((lineup) => lineup.ply < ply);
  return JSON.stringify(before.at(-1)?.seats) === JSON.stringify(seats) ? before : [...before, { ply, seats }];
}

/** All who chose a move for `side` up to `scene`, in order; if none did, whoever sat there.
 * @param {Lineup[]} lineups Not empty. @param {Scene} scene @param {number} side @returns {Seat[]} */
export function playersOf(lineups, { moves, movers, pass }, side) {
  const plies = [...moves.keys()].filter((ply) => movers[ply] === side && moves[ply] !== pass);
  const seats = (plies.length ? plies : [moves.length]).flatMap((ply) => seatsAt(lineups, ply)?.[side] ?? []);
  return [...new Map(seats.map((seat) => [JSON.stringify(seat), seat])).values()];
}

/** Whether one person played all of this side, and only the computer any other.
 * @param {Seat[][]} players For each side. @param {number} side */
export const isYou = (players, side) => players.every((seats, at) => seats.every(at === side ? isHuman : isComputer));

/** The reverse of `isYou`. @param {Seat[][]} players @param {number} side */
export const isTheComputer = (players, side) =>
  players.every((seats, at) => seats.every(at === side ? isComputer : isHuman));
