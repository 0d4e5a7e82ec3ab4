"""How a player who is not to move sees a game written in Python."""

import itertools
import logging
import random
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ._game import Game
from ._native import State
from ._types import Flags

SURVEYED_POSITIONS = 300
# A rearrangement must leave at most this share of the changes that a move makes to the observation as it stands.
CLEARLY_BETTER = 0.75


class Sides:
    """Asks the game's `observation_for`. A game without one has the two sides of its `observation` exchanged."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __call__(self, position: str, shown: Flags, shown_for: int, player: int) -> Flags:
        """The flat observation of `player`. `shown` is the game's `observation`, which is from `shown_for`'s side."""
        own = self.game.observation_for(self.game.parse_position(position), player)
        if own is not None:
            own = np.asarray(own)
            if own.size != shown.size or not np.isin(own, (0, 1)).all():
                raise ValueError(
                    f"{self.game._spec()}: `observation_for` is wrong in the position {position:.400}; "
                    "return zeros and ones in `observation_shape`"
                )
            return own.astype(bool).ravel()
        if player == shown_for:
            return shown
        order, shows_turn = self._exchange
        return np.where(shows_turn, ~shown, shown[order])

    @cached_property
    def _exchange(self) -> tuple[NDArray[np.intp], Flags]:
        """Where each element comes from when the sides are exchanged, and the elements that show whose turn it is.

        A move changes little of a board. So the right order is the one under which the observations before and after a
        move are most alike, though they are from different sides.
        """
        states = _random_games(self.game)
        seen = np.array([state.observation().ravel() for state in states], bool)
        movers = np.array([[state.to_move() == 1] for state in states])
        shows_turn: Flags = np.ptp((seen ^ movers).view(np.uint8), axis=0) == 0
        seen[:, shows_turn] = False

        def changes(order: NDArray[np.intp], plies: int) -> float:
            """The mean number of elements that differ over so many plies, each of which hands over the turn."""
            rows = [at for at in range(plies, len(states)) if _alternate(states[at - plies : at + 1])]
            return float((seen[rows][:, order] != seen[[at - plies for at in rows]]).sum() / max(len(rows), 1))

        same, *others = _orders(states[0].observation().shape)
        best = min(others, key=lambda order: changes(order, 1))
        best = best if changes(best, 1) < CLEARLY_BETTER * changes(same, 1) else same
        if CLEARLY_BETTER * changes(best, 1) > changes(same, 2) > 0:
            logging.getLogger("plyground").warning(
                "%s: cannot tell how a player sees the board off its turn; define `observation_for`", self.game._spec()
            )
        return best, shows_turn


def _random_games(game: Game) -> list[State]:
    """Unfinished positions, in the order of play."""
    dice, states = random.Random(0), [State(game)]
    while len(states) < SURVEYED_POSITIONS:
        child = states[-1].child(dice.choice(states[-1].legal_actions()))
        states.append(State(game, seed=len(states)) if child.to_move() is None else child)
    return states


def _alternate(line: list[State]) -> bool:
    return all(after.history() and before.to_move() != after.to_move() for before, after in itertools.pairwise(line))


def _orders(shape: tuple[int, ...]) -> list[NDArray[np.intp]]:
    """The identity, and the usual ways to hold two sides in one array: each with the board as it is, or turned round."""
    elements = np.arange(np.prod(shape)).reshape(shape)
    orders = [elements]
    for axis, size in enumerate(shape):
        places = np.arange(size)
        first_two, pairs = np.where(places < 2, places ^ 1, places), places ^ 1
        # What is left over after the two halves, such as a plane of empty cells, stays.
        halves = np.concatenate([np.roll(places[: size // 2 * 2], size // 2), places[size // 2 * 2 :]])
        if size > 1:
            swaps = [first_two, halves, np.minimum(pairs, size - 1), places[::-1], np.append(0, places[:0:-1])]
            orders += [elements.take(swap, axis) for swap in swaps]
    return [np.flip(order, axes).ravel() for axes in [(), (1,), (2,), (1, 2)] for order in orders]
