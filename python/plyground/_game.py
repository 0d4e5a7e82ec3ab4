"""Games written in Python."""

import ast
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _native

MOST_ACTIONS = 2**15 - 1
LARGEST_OBSERVATION = 2**20
QUICK_CHECK_GAMES = 4

# Where each cell of a plane goes, in reading order, and where each action goes.
Symmetry = tuple[Sequence[int], Sequence[int]]


@dataclass
class Description:
    """A game's checked facts, for the native module."""

    spec: str
    players: int
    actions: int
    chance: bool
    shape: list[int]
    actions_are_cells: bool
    largest_margin: int
    forfeit_points: int
    rules_checksum: str | None
    symmetries: list[Symmetry]


class Game(ABC):
    """The rules of a game of perfect information for one or two players.

    A state is any value that no method changes, such as a tuple. Chance may enter only through `start` and
    `chance_outcomes`, and every game must end. Turns need not alternate.
    """

    #: The name in specs, records and models, with any settings: "connect:rows=5". The default comes from the class.
    name: str = ""
    #: 1 or 2.
    players: int = 2
    #: Action ids are below this.
    num_actions: int
    #: `(planes, rows, cols)`, `(rows, cols)` or `(size,)`. Everything else sees it with ones in front, as three sides.
    observation_shape: Sequence[int]
    #: Whether action `row * cols + col` plays in that cell. A pattern model's prior then learns faster.
    actions_are_cells: bool = False
    #: With two players, no final score is larger than this.
    largest_margin: int = 1
    #: With one player, the reward for an illegal action. No way of playing on may earn less.
    forfeit_points: int = 0
    #: Models, runs, matches and data keep this, and refuse a game with another. By default it sums up some random games.
    rules_checksum: str | None = None

    @abstractmethod
    def start(self, seed: int) -> Any:
        """A starting state. The same seed must give the same one."""

    @abstractmethod
    def to_move(self, state: Any) -> int | None:
        """0 or 1, or None when the game is over. At a chance node, the player whose side `observation` is from."""

    @abstractmethod
    def legal_actions(self, state: Any) -> Iterable[SupportsIndex]:
        """The legal ids in an unfinished state, each once. There is at least one, so a pass needs an id."""

    @abstractmethod
    def child(self, state: Any, action: int) -> Any:
        """A new state, after a legal action or an outcome of chance. The same arguments must give the same one."""

    @abstractmethod
    def score(self, state: Any) -> int:
        """With two players, player 0's margin in a finished game, like +1, 0 or -1. With one, the points so far."""

    @abstractmethod
    def observation(self, state: Any) -> ArrayLike:
        """Zeros and ones in `observation_shape`, from the side of the player to move, or who would move next."""

    def chance_outcomes(self, state: Any) -> Iterable[tuple[Any, float]]:
        """At a chance node, each outcome with its probability, and elsewhere none. `child` applies one."""
        return []

    def observation_for(self, state: Any, player: int) -> ArrayLike | None:
        """What an environment shows `player` off its turn and at the end.

        With None, the two sides of `observation` are exchanged in the way that random games show to be right.
        """
        return None

    def move_name(self, action: int) -> str:
        """Letters and then any digits. Names that end in digits can run together in a move list."""
        rows, cols = _sides(self.observation_shape)[1:]
        if self.actions_are_cells and action < rows * cols and cols <= 26:
            return f"{chr(ord('a') + action % cols)}{action // cols + 1}"
        return f"move{action}"

    def position(self, state: Any) -> str:
        """The state on one line. Searches take two states with the same text to be the same."""
        text = repr(state)
        return repr(_without_numpy(state)) if "np." in text else text

    def parse_position(self, text: str) -> Any:
        """Reads what `position` writes. The default reads tuples, lists, numbers, strings and None."""
        return ast.literal_eval(text)

    def render(self, state: Any) -> str:
        """The board as text."""
        return self.position(state)

    def symmetries(self) -> Sequence[Symmetry]:
        """Each relabelling, besides the identity, under which the rules are the same. Learning shares their weights."""
        return ()

    def _spec(self) -> str:
        name, colon, keys = (self.name or f"python_{type(self).__name__}").partition(":")
        return name.strip().lower() + colon + keys

    def _has_chance(self) -> bool:
        return getattr(self.chance_outcomes, "__func__", None) is not Game.chance_outcomes

    def _describe(self) -> Description:
        def number(key: str, value: Any, lowest: int, highest: int) -> int:
            if not (hasattr(value, "__index__") and lowest <= value <= highest):
                raise ValueError(f"{self._spec()}: `{key}` is {value!r}; set it to a number from {lowest} to {highest}")
            return operator.index(value)

        given = getattr(self, "observation_shape", None)
        if not isinstance(given, Sequence) or not 1 <= len(given) <= 3:
            raise ValueError(f"{self._spec()}: `observation_shape` is {given!r}; set it to a tuple of 1 to 3 sizes")
        shape = [number("observation_shape", side, 1, LARGEST_OBSERVATION) for side in _sides(given)]
        number("the size of an observation", math.prod(shape), 1, LARGEST_OBSERVATION)
        cells = shape[1] * shape[2]
        least = cells if self.actions_are_cells else 1
        actions = number("num_actions", getattr(self, "num_actions", None), least, MOST_ACTIONS)
        identity = (list(range(cells)), list(range(actions)))
        others = [(list(map(int, where)), list(map(int, which))) for where, which in self.symmetries()]
        if any((sorted(where), sorted(which)) != identity for where, which in others):
            raise ValueError(
                f"{self._spec()}: a symmetry is a permutation of {cells} cells and one of {actions} actions"
            )
        self._check_start()
        return Description(
            spec=self._spec(),
            players=number("players", self.players, 1, 2),
            actions=actions,
            chance=self._has_chance(),
            shape=shape,
            actions_are_cells=bool(self.actions_are_cells),
            largest_margin=number("largest_margin", self.largest_margin, 1, 30_000),
            forfeit_points=number("forfeit_points", self.forfeit_points, -(2**30), 0),
            rules_checksum=self.rules_checksum,
            symmetries=[identity, *(other for other in others if other != identity)],
        )

    def _check_start(self) -> None:
        """Catches, wherever a game is used, the two slips that would otherwise show far from their cause."""
        start = self.start(0)
        text = self.position(start)
        is_turn = not list(self.chance_outcomes(start) or ()) and self.to_move(start) is not None
        action = next(iter(self.legal_actions(start)), None) if is_turn else None
        if self.position(start) == text and isinstance(action, int | np.integer):
            self.child(start, operator.index(action))
            if self.position(start) != text:
                raise ValueError(f"{self._spec()}: `child` changed the state that it was given; change a copy")
        try:
            self.parse_position(text)
        except (SyntaxError, ValueError) as error:
            raise ValueError(
                f"{self._spec()}: the start {text:.80} cannot be read back; "
                "make states of tuples, numbers and strings, or define `position` and `parse_position`"
            ) from error

    def _check_quickly(self) -> None:
        _native.check_game(self, QUICK_CHECK_GAMES, 1, True)


def _without_numpy(value: Any) -> Any:
    """The same value with Python's numbers for numpy's, which print as `np.int64(3)`."""
    if isinstance(value, np.generic):
        return value.item()
    if type(value) is dict:
        return dict(map(_without_numpy, value.items()))
    return type(value)(map(_without_numpy, value)) if type(value) in (tuple, list, set) else value


def _sides(shape: Sequence[int]) -> list[int]:
    return [1] * (3 - len(shape)) + list(shape)


def check_game(game: Game, games: int = 20, seed: int = 1) -> None:
    """Plays random games, and checks in each position all that searches and learners rely on.

    Raises ValueError with the first broken promise and the position where it broke.
    """
    if not isinstance(game, Game):
        raise TypeError(f"`game` is an instance of plyground.Game, not {game!r}")
    _native.check_game(game, games, seed, False)
