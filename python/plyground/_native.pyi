"""The compiled module. It is private: its errors are ValueError for bad input and RuntimeError for failures."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

from ._game import Game
from ._guests import Guests
from ._jobs import Workers
from ._types import Evaluator, Flags, Floats, Integers, Network, Player

__all__ = [
    "Batch",
    "Env",
    "Model",
    "Rules",
    "State",
    "Worker",
    "__version__",
    "accuracy",
    "analyze",
    "check_game",
    "command",
    "evaluate",
    "read_records",
    "selfplay",
    "train",
    "write_report",
]
__version__: str

# An episode's seed, start, moves and steps, and whether it has ended.
_Saved: TypeAlias = tuple[int, str | None, list[int], int, bool]
_Path: TypeAlias = str | PathLike[str]

@final
class Rules:
    spec: str
    players: int
    actions: int
    shape: list[int]
    def __new__(
        cls,
        game: str,
        reward: str,
        *,
        opponent: str | None = None,
        seat: int | None = None,
        forfeits: bool = False,
        step_limit: int | None = None,
        players: dict[str, Player] = ...,
        evaluators: dict[str, Evaluator] = ...,
        networks: dict[str, Network] = ...,
        rules: Game | None = None,
    ) -> Self: ...

@final
class Env:
    def __new__(cls, rules: Rules, saved: _Saved | None = None) -> Self: ...
    def save(self) -> _Saved: ...
    def reset(self, seed: int | None, position: str | None) -> None: ...
    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, Flags, bool]:
        """Returns the observation, reward, terminated, truncated, mask, and whether the action was illegal."""
    def observe(self, seat: int | None = None) -> Floats: ...
    def mask(self) -> Flags: ...
    def legal_actions(self) -> list[int]: ...
    def seat(self) -> int:
        """The agent's seat against an opponent, and else the side that observations are from."""
    def position(self) -> str: ...
    def text(self) -> str: ...

@final
class Batch:
    sample_seed: int
    def __new__(cls, rules: Rules, count: int, restart: str, threads: int) -> Self:
        """`restart` is the value of a `gymnasium.vector.AutoresetMode`."""
    def save(self) -> list[tuple[_Saved, list[float]]]: ...
    def restore(self, saved: list[tuple[_Saved, list[float]]]) -> None: ...
    def reset(self, chosen: list[bool], seeds: list[int | None], position: str | None) -> tuple[Floats, Flags]: ...
    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Flags, Flags]:
        """As `Env.step`, with an array for each."""
    def look(self) -> tuple[Floats, Flags]: ...
    def final_observations(self) -> Floats: ...
    def sample(self) -> Integers: ...
    def seats(self) -> Integers: ...
    def positions(self) -> list[str]: ...
    def texts(self) -> list[str]: ...

@final
class Model:
    game: str
    shape: list[int]
    def __new__(cls, reference: str, game: str | Game | None) -> Self: ...
    @staticmethod
    def from_bytes(bytes: bytes, game: str | Game) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def info(self) -> str: ...
    def save(self, path: _Path) -> None: ...
    def export(self, path: _Path, format: str | None, force: bool) -> str: ...
    def observed(self, marks: Flags) -> list[str] | None: ...
    def predict(self, positions: list[str]) -> tuple[Floats, Floats]: ...

@final
class State:
    def __new__(
        cls,
        game: str | Game,
        moves: str | Iterable[SupportsIndex | str] | None = None,
        position: str | None = None,
        seed: int = 0,
    ) -> Self: ...
    @property
    def game(self) -> str | Game: ...
    def to_move(self) -> int | None: ...
    def legal_actions(self) -> list[int]: ...
    def move_name(self, action: SupportsIndex) -> str: ...
    def child(self, action: SupportsIndex | str) -> State: ...
    def returns(self) -> list[float]: ...
    def score(self) -> int: ...
    def observation(self) -> Floats: ...
    def mask(self) -> Flags: ...
    def history(self) -> list[int]: ...
    def position(self) -> str: ...
    def render(self) -> str: ...
    def picture(self) -> NDArray[np.uint8]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Worker:
    def __new__(cls, guests: Guests) -> Self: ...
    def brief(self, brief: bytes) -> None: ...
    def run(self, task: bytes) -> bytes: ...

def command(arguments: list[str]) -> int: ...
def read_records(path: _Path, game: str | None, form: str | None, seed: int) -> tuple[list[str], list[str]]: ...
def train(
    config: str,
    set: list[str],
    out: _Path | None,
    resume: bool,
    evaluate: bool,
    seeds: list[int],
    sweeps: list[str],
    tensorboard: bool,
    guests: Guests,
    progress: Callable[[str], object] | None,
    pool: Workers | None,
) -> str: ...
def accuracy(
    game: str,
    player: str,
    positions: _Path | None,
    random: int,
    remaining: int,
    seed: int,
    threads: int | None,
    guests: Guests,
) -> str: ...
def analyze(state: State, player: str, seed: int, guests: Guests) -> str: ...
def selfplay(
    game: str,
    guide: str | Network,
    out: _Path,
    numbers: tuple[int, int, int, float, int, int],
    batch: int,
    guests: Guests,
    progress: Callable[[str], object] | None,
) -> str:
    """`numbers` are the games, sims, random plies, lambda, seed and threads."""

def check_game(game: Game, games: int, seed: int) -> None: ...
def write_report(folders: list[_Path], out: _Path | None) -> str: ...
def evaluate(
    settings: str,
    out: _Path | None,
    resume: bool,
    guests: Guests,
    progress: Callable[[str], object] | None,
    pool: Workers | None,
) -> str: ...
