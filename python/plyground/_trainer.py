"""The training loop, one step at a time."""

import json
import operator
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._game import Game
from ._guests import AnyPlayer, Guests
from ._jobs import Path, TrainArguments
from ._model import Model
from ._native import Samples as NativeSamples
from ._types import Floats, Json

if TYPE_CHECKING:
    from typing_extensions import Self

T = TypeVar("T", bound=np.generic)


class Samples:
    """The positions of some games, a row for each. `Trainer.play` makes them, and `samples[mask]` copies some.

    Learning reads `values`, `policies` and `weights`, which may be changed. Values are for the player to move, in the
    unit of the model: a margin, points to come, or a result from -1 to 1.
    """

    #: The value's targets.
    values: Floats
    #: How often each row is learned from, on average.
    weights: Floats
    #: What the search made of each position, and how its game ended. A detour has the search's value in both.
    search_values: Floats
    outcomes: Floats
    #: The number of each row's game in the run, the moves made in it so far, and the player to move.
    game: NDArray[np.int64]
    ply: NDArray[np.int64]
    to_move: NDArray[np.int8]
    #: Whether a row lies off the line of play. A game's detours follow its other rows.
    detour: NDArray[np.bool_]

    def __init__(self, native: _native.Samples, rows: NDArray[np.uintp], columns: Mapping[str, NDArray[Any]]) -> None:
        self.__dict__.update(columns, _played=native, _rows=rows)

    _played: _native.Samples
    _rows: NDArray[np.uintp]

    # These three are large, so they are made only when asked for.
    @cached_property
    def observations(self) -> Floats:
        """`[n, planes, rows, cols]`. They cannot be changed, since the model reads the positions themselves."""
        return _read_only(self._played.observations(self._rows).reshape(len(self), *self._played.game[1]))

    @cached_property
    def masks(self) -> NDArray[np.bool_]:
        """`[n, actions]`: the legal actions."""
        return _read_only(self._played.masks(self._rows).reshape(len(self), self._played.game[2]))

    @cached_property
    def policies(self) -> Floats:
        """`[n, actions]`: the prior's targets. A row of zeros trains no prior."""
        return self._played.policies(self._rows).reshape(len(self), self._played.game[2])

    def __setattr__(self, name: str, value: ArrayLike) -> None:
        if name not in ("values", "policies", "weights"):
            raise AttributeError(f"learning reads only `values`, `policies` and `weights`; `{name}` cannot be set")
        self.__dict__[name] = np.array(value, dtype=np.float32)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: ArrayLike | slice) -> "Samples":
        try:
            chosen = np.atleast_1d(np.arange(len(self))[index if isinstance(index, slice) else np.asarray(index)])
        except IndexError as error:
            raise IndexError(f"choose samples by a mask of {len(self)} booleans, indices or a slice: {error}") from None
        columns = {name: column for name, column in vars(self).items() if not name.startswith("_")}
        columns = {name: column[chosen] for name, column in columns.items() if name not in ("observations", "masks")}
        return Samples(self._played, self._rows[chosen], columns)

    def __repr__(self) -> str:
        return f"<plyground.Samples: {len(self)} positions of {self._played.game[0]}>"

    def _lesson(self) -> tuple[NativeSamples, NDArray[np.uintp], Floats, Floats, Floats | None]:
        def checked(name: str, *shape: int) -> Floats:
            array: Floats = getattr(self, name)
            if array.shape != shape:
                raise ValueError(f"`{name}` has the shape {array.shape}, and these samples need {shape}")
            return array.ravel()

        policies = checked("policies", len(self), self._played.game[2]) if "policies" in vars(self) else None
        return self._played, self._rows, checked("values", len(self)), checked("weights", len(self)), policies


class Trainer:
    """The loop of `train`, for you to drive: `play` games, change their samples, and `learn` from them.

    It takes the keywords of `train`, and writes the same run folder. Use it in a `with` block. Leaving the block ends
    the run as `train` does, and sets `result`; an exception saves a checkpoint, from which `resume=True` goes on.
    The budget sets how fast the steps shrink, and `done` says when it is spent, but only you end the loop.
    """

    def __init__(
        self,
        config: Path | Game | None = None,
        *,
        game: str | Game | None = None,
        out: Path | None = None,
        seed: int | None = None,
        threads: int | None = None,
        time: str | float | None = None,
        set: Mapping[str, Any] | Sequence[str] = (),
        resume: bool = False,
        from_model: Path | None = None,
        evaluate: bool = True,
        tensorboard: bool = False,
    ) -> None:
        if isinstance(config, Game):
            config, game = None, config
        self._run = _native.Trainer(
            TrainArguments(config, game, out, seed, threads, time, set, resume, from_model, evaluate, tensorboard)
        )
        self._game = game if isinstance(game, Game) else self._run.game[0]
        #: The run folder.
        self.folder: str = self.progress["folder"]
        #: What `train` returns, once the run has ended.
        self.result: Json | None = None

    def play(
        self, games: int | None = None, *, opponent: AnyPlayer | None = None, positions: Path | None = None
    ) -> Samples:
        """Plays `games`, by default a round, and returns their samples.

        With an `opponent`, which is any player of `evaluate`, it has one side in every game. `positions` is a file of
        positions or records to start from. As in `train`, the games just after a `learn` still have the weights from
        before it.
        """
        if games is not None and not 0 < operator.index(games) < 2**64:
            raise ValueError(f"bad value {games!r} for `games`; use a whole number above zero")
        rival = None
        if opponent is not None:
            guests = Guests(self._game, check=False)
            rival = (guests, guests.spec(opponent))
        native = self._run.play(games, rival, positions)
        columns = native.columns()
        count = len(columns["values"])
        return Samples(native, np.arange(count, dtype=np.uintp), {**columns, "weights": np.ones(count, np.float32)})

    def learn(self, *samples: Samples) -> None:
        """Learns from these samples as one round. Bad ones raise ValueError before any weight changes."""
        if not samples or not all(isinstance(some, Samples) for some in samples):
            raise TypeError("learn takes the Samples that `play` returns, or a part of them like samples[mask]")
        self._run.learn([some._lesson() for some in samples])

    def measure(self) -> Json:
        """Plays the progress match now, adds a line to the run's curve, and returns `progress`."""
        now: Json = json.loads(self._run.measure())
        return now

    @property
    def progress(self) -> Json:
        """What `train` tells its `progress`: `games`, `cpu_seconds`, and the latest `scores` and losses."""
        now: Json = json.loads(self._run.progress())
        return now

    @property
    def done(self) -> bool:
        """Whether the budget is spent, or the run has ended."""
        return self.result is not None or bool(self.progress["done"] >= 1)

    @property
    def model(self) -> Model:
        """The model as it stands, or after the end the run's model."""
        if self.result is not None:
            return Model(self.result["model"], self._game)
        model = Model.__new__(Model)
        model.__setstate__((self._run.model(), self._game))
        return model

    def close(self) -> Json:
        """Ends the run with its final measurement, evaluation and report, and returns `result`."""
        if self.result is None:
            self.result = json.loads(self._run.finish())
        return self.result

    def __enter__(self) -> "Self":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if kind is None:
            self.close()
        else:
            self._run.suspend()


def _read_only(array: NDArray[T]) -> NDArray[T]:
    array.flags.writeable = False
    return array
