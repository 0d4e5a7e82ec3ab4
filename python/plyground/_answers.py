"""What a job's functions answer in a few fixed positions, by which a resumed match knows them again."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ._guests import Guests, StatePlayer
from ._native import State

POSITIONS = 12
PLIES_APART = 3


def answers(guests: Guests, specs: str) -> dict[str, list[float]]:
    """By name, for each network and evaluator that `specs` name, and each player that says that it is deterministic.

    One that answers the same question in two ways uses chance, and is left out.
    """
    asks: dict[str, Callable[[State], list[float]]] = {
        **{
            f"network `{name}`": partial(_ask_network, network)
            for name, network in guests.networks.items()
            if name in specs
        },
        **{
            f"evaluator `{name}`": partial(_ask_evaluator, function)
            for name, function in guests.evaluators.items()
            if name in specs
        },
        **{
            f"player `{kind}`": partial(_ask_player, player)
            for kind, player in guests.players.items()
            if getattr(player, "deterministic", None)
        },
    }
    found = {}
    for name, ask in asks.items():
        try:
            first, second = ([number for state in _states(guests) for number in ask(state)] for _ in range(2))
        except (TypeError, ValueError, LookupError):
            # The match itself reports a bad answer, in more detail.
            continue
        if first == second and np.isfinite(first).all():
            found[name] = first
    return found


def _states(guests: Guests) -> Iterator[State]:
    # Only `random()` is promised to give the same numbers in every version of Python.
    dice, state = random.Random(0), State(guests.rules or guests.game)
    for ply in range(POSITIONS * PLIES_APART):
        state = state if state.to_move() is not None else State(state.game, seed=ply)
        if ply % PLIES_APART == 0:
            yield state
        actions = state.legal_actions()
        state = state.child(actions[int(dice.random() * len(actions))])


def _ask_network(network: Any, state: State) -> list[float]:
    """The value, and the logits of the first and the last legal move."""
    values, logits = (
        np.asarray(part, float).ravel() for part in network(state.observation()[None], state.mask()[None])
    )
    return [float(number) for number in [values[0], *logits[state.mask()][[0, -1]]]]


def _ask_evaluator(evaluator: Any, state: State) -> list[float]:
    return [float(evaluator(state.observation()))]


def _ask_player(player: Any, state: State) -> list[float]:
    if isinstance(player, StatePlayer):
        return [state.child(player(state)).history()[-1]]
    return [float(np.ravel(player(state.observation(), state.mask()))[0])]
