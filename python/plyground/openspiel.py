"""OpenSpiel's deterministic games of perfect information, as Plyground games."""

import math
import random
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import pyspiel
    from open_spiel.python.observation import make_observation
except ModuleNotFoundError as error:
    message = "plyground.openspiel needs OpenSpiel; install it with `pip install 'plyground[openspiel]'`"
    raise ModuleNotFoundError(message) from error

from ._game import Game
from ._settings import game_spec

__all__ = ["game"]

# How a tensor becomes zeros and ones follows from this many positions of seeded random games. Stored models rely on it.
SURVEYED_POSITIONS = 2000
MOST_LEVELS = 32
# For one player. A pattern model reads at most 255.
MOST_PLANES = 127
# In OpenSpiel 2.0.2 a copy of one of these games' states can go wrong or crash, so a child is played from the start.
UNCOPYABLE = {"morpion_solitaire"}


def game(name: str, **parameters: Any) -> Game:
    """The game that `pyspiel.load_game` makes of a name like "connect_four" or "breakthrough(rows=6,columns=6)".

    Raises ValueError with the reason for a game that has chance, hidden information, simultaneous moves, more than two
    players, or two whose interests are not opposed.
    """
    try:
        rules = pyspiel.load_game(name, parameters) if parameters else pyspiel.load_game(name)
    except pyspiel.SpielError as error:
        raise ValueError(f"OpenSpiel cannot load {name!r}: {str(error).splitlines()[0]}") from None
    kind, kinds, players = rules.get_type(), pyspiel.GameType, rules.num_players()
    reasons = {
        "chance moves": kind.chance_mode != kinds.ChanceMode.DETERMINISTIC,
        "hidden information": kind.information == kinds.Information.IMPERFECT_INFORMATION,
        "moves that are not made in turn": kind.dynamics != kinds.Dynamics.SEQUENTIAL,
        f"{players} players": players > 2,
        "payoffs that are not zero-sum": players == 2
        and kind.utility not in (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM),
    }
    if found := [reason for reason, holds in reasons.items() if holds]:
        raise ValueError(
            f"{name} has {' and '.join(found)}; "
            "choose a deterministic game of perfect information for one player or two opponents"
        )
    return OpenSpielGame(rules)


class OpenSpielGame(Game):
    """Action ids are OpenSpiel's. A position is the actions from the start, since a rule may depend on the past."""

    def __init__(self, rules: Any) -> None:
        self.rules, self.players, self.num_actions = rules, rules.num_players(), rules.num_distinct_actions()
        keys = {key: f'"{value}"' if "," in str(value) else value for key, value in rules.get_parameters().items()}
        keys = {key: value for key, value in sorted(keys.items()) if value != ""}
        self.name = game_spec(f"openspiel_{rules.get_type().short_name}", keys)
        self.forfeit_points = int(min(0, rules.min_utility() - max(0, rules.max_utility())))
        self.can_copy = rules.get_type().short_name not in UNCOPYABLE
        has_tensor = rules.get_type().provides_observation_tensor
        given: list[int] = rules.observation_tensor_shape() if has_tensor else [self.num_actions]
        *outer, rows, cols = [1, 1, *given]
        planes = math.prod(outer)
        self.actions_are_cells = len(given) == 3 and self.num_actions - rows * cols in (0, 1)
        # OpenSpiel's observer writes into one array, which is ten times as fast as a list, and threads take turns with it.
        self.observer, self.lock = make_observation(rules) if has_tensor else None, threading.Lock()
        self.flat = (planes, rows * cols)

        states = self._survey()
        seen = np.stack([self._tensor(state, state.current_player()) for state in states])
        self.sources, self.lows, self.highs = _levels(seen)
        self.is_binary = bool((self.lows == 0.5).all())
        # Where both players see one tensor, it may not say whose turn it is. Then each player gets planes of its own.
        alike = sum(np.array_equal(self._tensor(state, 0), self._tensor(state, self.players - 1)) for state in states)
        self.views = self.players if 2 * alike > len(states) else 1
        self.observation_shape = (self.views * len(self.sources), rows, cols)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules,)

    def _survey(self) -> list[Any]:
        dice, states = random.Random(0), [self.start(0)]
        while len(states) < SURVEYED_POSITIONS:
            actions = states[-1].legal_actions()
            child = self.child(states[-1], actions[int(dice.random() * len(actions))])
            states.append(self.start(0) if child.is_terminal() else child)
        return states

    def _tensor(self, state: Any, player: int) -> NDArray[np.float32]:
        if self.observer is not None:
            with self.lock:
                self.observer.set_from(state, player)
                tensor: NDArray[np.float32] = self.observer.tensor.copy()
            return tensor.reshape(self.flat)
        return np.isin(np.arange(self.num_actions), state.history()).astype(np.float32).reshape(self.flat)

    def start(self, seed: int) -> Any:
        return self.rules.new_initial_state()

    def to_move(self, state: Any) -> int | None:
        player: int = state.current_player()
        return player if player >= 0 else None

    def legal_actions(self, state: Any) -> Any:
        return state.legal_actions()

    def child(self, state: Any, action: int) -> Any:
        child = self._copy(state)
        child.apply_action(action)
        return child

    def _copy(self, state: Any) -> Any:
        if self.can_copy:
            return state.clone()
        copy = self.start(0)
        for action in state.history():
            copy.apply_action(action)
        return copy

    def score(self, state: Any) -> int:
        returns: list[float] = state.returns()
        return round(returns[0]) if self.players == 1 else (returns[0] > returns[1]) - (returns[0] < returns[1])

    def observation(self, state: Any) -> NDArray[np.bool_]:
        player = max(state.current_player(), 0)
        values, views = self._tensor(state, player), np.zeros((self.views, len(self.sources), self.flat[1]), bool)
        if self.is_binary:
            views[player % self.views] = values
        else:
            values = values.take(self.sources, 0)
            np.logical_and(values >= self.lows, values < self.highs, out=views[player % self.views])
        return views.ravel()

    def position(self, state: Any) -> str:
        return "/".join(["start", *map(str, state.history())])

    def parse_position(self, text: str) -> Any:
        first, *actions = text.split("/")
        if first.lower() != "start":
            raise ValueError("write `start` and then the action ids, like start/3/4")
        state = self.start(0)
        for action in map(int, actions):
            if action not in state.legal_actions():
                raise ValueError(f"action {action} is not legal after {self.position(state)}")
            state.apply_action(action)
        return state

    def render(self, state: Any) -> str:
        return str(state)


def _levels(seen: NDArray[np.float32]) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.float32]]:
    """From tensors `[n, planes, cells]`: for each plane to make, the one that it reads and the range that it marks.

    A plane of zeros and ones stays. Any other becomes a plane for each value that was seen, or for each run of them.
    """
    values = [np.unique(plane) for plane in seen.swapaxes(0, 1)]
    binary = [set(found) <= {0, 1} for found in values]
    most = min(MOST_LEVELS, max(2, (MOST_PLANES - sum(binary)) // max(binary.count(False), 1)))
    levels: list[tuple[int, float, float]] = []
    for plane, found in enumerate(values):
        lows = [0.5] if binary[plane] else [-np.inf, *(run[0] for run in np.array_split(found, most)[1:] if run.size)]
        levels += [(plane, low, high) for low, high in zip(lows, [*lows[1:], np.inf], strict=True)]
    table = np.array(levels, np.float32)
    return table[:, 0].astype(np.intp), table[:, 1:2], table[:, 2:3]
