"""OpenSpiel's games of perfect information, as Plyground games."""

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
from ._types import Floats

__all__ = ["game"]

# How a tensor becomes zeros and ones follows from this many positions of seeded random games. Stored models rely on it.
SURVEYED_POSITIONS = 2000
MOST_LEVELS = 32
# For one player. A pattern model reads at most 255.
MOST_PLANES = 127
# The smallest number above zero.
TINY = float(np.finfo(np.float32).tiny)
# In OpenSpiel 2.0.2 a copy of one of these games' states can go wrong or crash, so a child is played from the start.
UNCOPYABLE = {"morpion_solitaire"}
CHANCE = int(pyspiel.PlayerId.CHANCE)


def game(name: str, *, encoding: int = 2, **parameters: Any) -> Game:
    """The game that `pyspiel.load_game` makes of a name like "connect_four" or "breakthrough(rows=6,columns=6)".

    Raises ValueError with the reason for a game that has hidden information, simultaneous moves, chances that it does
    not list, more than two players, or two whose interests are not opposed.

    `encoding` is the version of the way in which tensors become planes. A model plays only under its own.
    """
    if encoding not in (1, 2):
        raise ValueError(f"bad value {encoding!r} for `encoding`; use 1 or 2")
    try:
        rules = pyspiel.load_game(name, parameters) if parameters else pyspiel.load_game(name)
    except pyspiel.SpielError as error:
        raise ValueError(f"OpenSpiel cannot load {name!r}: {str(error).splitlines()[0]}") from None
    kind, kinds, players = rules.get_type(), pyspiel.GameType, rules.num_players()
    reasons = {
        "chances that it does not list": kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC,
        "hidden information": kind.information == kinds.Information.IMPERFECT_INFORMATION,
        "moves that are not made in turn": kind.dynamics != kinds.Dynamics.SEQUENTIAL,
        f"{players} players": players > 2,
        "payoffs that are not zero-sum": players == 2
        and kind.utility not in (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM),
    }
    if found := [reason for reason, holds in reasons.items() if holds]:
        raise ValueError(
            f"{name} has {' and '.join(found)}; choose a game of perfect information for one player or two opponents"
        )
    return OpenSpielGame(rules, encoding)


class OpenSpielGame(Game):
    """Action ids are OpenSpiel's. A position is the actions from the start, since a rule may depend on the past."""

    # The name holds all that decides the rules.
    rules_checksum = "openspiel"

    def __init__(self, rules: Any, encoding: int = 1) -> None:
        self.rules, self.players, self.num_actions = rules, rules.num_players(), rules.num_distinct_actions()
        self.encoding, kind = encoding, rules.get_type()
        keys = _keys(rules) if encoding == 2 else rules.get_parameters()
        self.forfeit_points = int(min(0, rules.min_utility() - max(0, rules.max_utility())))
        self.has_chance: bool = kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
        self.can_copy = kind.short_name not in UNCOPYABLE
        given: list[int] = rules.observation_tensor_shape() if kind.provides_observation_tensor else [self.num_actions]
        shape = _board(given, keys) if encoding == 2 else given
        *outer, rows, cols = [1, 1, *shape]
        self.flat = (math.prod(outer), rows * cols)
        self.actions_are_cells = len(shape) == 3 and self.num_actions - rows * cols in (0, 1)
        # OpenSpiel's observer writes into one array, which is ten times as fast as a list, and threads take turns with it.
        self.observer, self.lock = (
            make_observation(rules) if kind.provides_observation_tensor else None,
            threading.Lock(),
        )

        states = self._survey()
        seen = np.stack([self._tensor(state, state.current_player()) for state in states])
        self.sources, self.lows, self.highs = _levels(seen, encoding)
        self.is_binary = bool(np.isin(seen, (0, 1)).all())
        # Where both players see one tensor, it may not say whose turn it is. Then each player gets planes of its own.
        alike = sum(np.array_equal(self._tensor(state, 0), self._tensor(state, self.players - 1)) for state in states)
        # Nor need it turn the board: in backgammon it puts the player's own pieces first, but not the way that they go.
        self.views = self.players if 2 * alike > len(states) or self.has_chance else 1
        self.observation_shape = (self.views * len(self.sources), rows, cols)

        keys = {key: f'"{value}"' if "," in str(value) else value for key, value in sorted(keys.items()) if value != ""}
        # Where both encodings give the same planes, a model of either plays, so the name does not say which it is.
        planes = _marks(seen, self.sources, self.lows, self.highs)
        if shape != given or not np.array_equal(planes, _marks(seen, *_levels(seen, 1))):
            keys["encoding"] = encoding
        self.name = game_spec(f"openspiel_{kind.short_name}", keys)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules, self.encoding)

    def _check_quickly(self) -> None:
        """OpenSpiel tests its own games."""

    def _has_chance(self) -> bool:
        return self.has_chance

    def _survey(self) -> list[Any]:
        dice, state = random.Random(0), self.start(0)
        states: list[Any] = []
        while len(states) < SURVEYED_POSITIONS:
            if not state.is_chance_node():
                states.append(state)
            actions = state.legal_actions()
            state = self.child(state, actions[int(dice.random() * len(actions))])
            state = self.start(0) if state.is_terminal() else state
        return states

    def _tensor(self, state: Any, player: int) -> Floats:
        if self.observer is not None:
            with self.lock:
                self.observer.set_from(state, player)
                tensor: Floats = self.observer.tensor.copy()
            return tensor.reshape(self.flat)
        return np.isin(np.arange(self.num_actions), state.history()).astype(np.float32).reshape(self.flat)

    def start(self, seed: int) -> Any:
        return self.rules.new_initial_state()

    def to_move(self, state: Any) -> int | None:
        player: int = state.current_player()
        if player != CHANCE:
            return player if player >= 0 else None
        if self.players == 1:
            return 0
        # OpenSpiel names no player at a chance node, so it is the one who moves after the first outcome.
        return self.to_move(self.child(state, state.legal_actions()[0])) or 0

    def chance_outcomes(self, state: Any) -> Any:
        return state.chance_outcomes() if state.is_chance_node() else []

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
        player = self.to_move(state)
        if player is None:
            player = sum(step.player + 1 for step in state.full_history()[-1:]) % self.players
        return self.observation_for(state, player)

    def observation_for(self, state: Any, player: int) -> NDArray[np.bool_]:
        values, views = self._tensor(state, player), np.zeros((self.views, len(self.sources), self.flat[1]), bool)
        views[player % self.views] = values if self.is_binary else _marks(values, self.sources, self.lows, self.highs)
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


def _keys(rules: Any) -> dict[str, Any]:
    """The parameters with their defaults. A game inside another, as in `misere`, gives `game=hex` and `game.swap=…`."""
    keys: dict[str, Any] = {}
    for key, value in rules.get_parameters().items():
        if isinstance(value, dict):
            inner = pyspiel.load_game(value.pop("name"), value)
            keys |= {f"{key}.{name}": setting for name, setting in _keys(inner).items()}
            value = inner.get_type().short_name
        keys[key] = value
    return keys


def _board(shape: list[int], keys: dict[str, Any]) -> list[int]:
    """A tensor's shape with the board's rows and columns last. Gomoku's is flat, and Hex's states its sides reversed."""
    settings = {key.rpartition(".")[2]: value for key, value in keys.items()}
    if "size" in settings and shape[1:] == [settings["size"] ** settings.get("dims", 2)]:
        return [shape[0], shape[1] // settings["size"], settings["size"]]
    if shape[1:] == [settings.get("num_cols"), settings.get("num_rows")]:
        return [shape[0], shape[2], shape[1]]
    return shape


def _levels(seen: Floats, encoding: int) -> tuple[NDArray[np.intp], Floats, Floats]:
    """From tensors `[n, planes, cells]`: for each plane to make, the one that it reads and the range that it marks.

    A plane of zeros and ones stays. Any other becomes a plane for each value that was seen, or for each run of them.
    """
    values = [np.unique(plane) for plane in seen.swapaxes(0, 1)]
    binary = [set(found) <= {0, 1} for found in values]
    most = min(MOST_LEVELS, max(2, (MOST_PLANES - sum(binary)) // max(binary.count(False), 1)))
    levels: list[tuple[int, float, float]] = []
    for plane, found in enumerate(values):
        if binary[plane]:
            lows = [TINY if encoding == 2 else 0.5]
        elif encoding == 1:
            lows = [-np.inf, *(run[0] for run in np.array_split(found, most)[1:] if run.size)]
        else:
            is_clock = found[-1] <= 1 and not np.ptp(seen[:, plane], axis=1).any()
            lows = [-np.inf, *_thresholds(found, most, is_clock)]
        levels += [(plane, low, high) for low, high in zip(lows, [*lows[1:], np.inf], strict=True)]
    table = np.array(levels, np.float32)
    return table[:, 0].astype(np.intp), table[:, 1:2], table[:, 2:3]


def _thresholds(found: Floats, most: int, is_clock: bool) -> list[float]:
    """Where each of about `most` levels begins, after the first.

    Rules turn on small counts, so only large ones share a level. Zero has its own, as has a clock that has run to 1.
    """
    found = np.union1d(found, [0])
    own = len(found) if len(found) <= most else most // 2
    starts = [*found[1:own], *(run[0] for run in np.array_split(found[own:], max(most - own, 1)) if run.size)]
    # The level after zero's also takes any smaller count that the survey missed.
    first = next((start for start in starts if start > 0), None)
    return sorted({TINY if start == first else start for start in starts} | ({1.0} if is_clock else set()))


def _marks(tensors: Floats, sources: NDArray[np.intp], lows: Floats, highs: Floats) -> NDArray[np.bool_]:
    values = tensors.take(sources, -2)
    return (values >= lows) & (values < highs)
