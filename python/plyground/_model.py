"""Trained models."""

import functools
import json
import os
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._game import Game
from ._types import Floats, Json


class Model:
    """A value and a prior for one game. `load_model` makes one. It can stand wherever a model's path can."""

    # A file with these weights, and its stamp when it had them.
    _file: tuple[Path, object] | None

    def __init__(self, path: str | os.PathLike[str], game: str | Game | None = None) -> None:
        file = Path(path, "model.safetensors") if Path(path).is_dir() else Path(path)
        stamp = _stamp(file)
        self._hold(_native.Model(os.fspath(path), game), game)
        if stamp is not None and not set(str(file.absolute())) & set(',"'):
            self._file = (file.absolute(), stamp)

    def _hold(self, model: _native.Model, game: str | Game | None) -> None:
        self._model, self._rules = model, game if isinstance(game, Game) else None
        self._file = None
        #: The spec of the game that `predict` takes positions of.
        self.game: str = self._model.game
        #: `kind`, `plan`, `unit` (what a value means), `config` and `cost`.
        self.info: Json = json.loads(self._model.info())

    def predict(self, positions: Sequence[str | _native.State] | NDArray[Any]) -> tuple[Floats, Floats]:
        """Values `[n]` for the player to move, and priors `[n, actions]` that are zero on illegal actions.

        `positions` are states, texts in the game's notation, or in a built-in game observations
        `[n, planes, rows, cols]`. A finished game has the value NaN and no prior.
        """
        if isinstance(positions, str | _native.State):
            raise TypeError("predict takes a batch; put the position in a list")
        if all(isinstance(position, str | _native.State) for position in positions):
            return self._model.predict(list(positions))
        observations, shape = np.asarray(positions), tuple(self._model.shape)
        if observations.shape[1:] != shape:
            raise ValueError(f"the observations have shape {observations.shape}; {self.game} needs {('n', *shape)}")
        if not ((observations == 0) | (observations == 1)).all():
            raise ValueError("an observation holds only zeros and ones")
        if (observed := self._model.observed(observations.astype(bool).ravel())) is None:
            raise TypeError("in a game written in Python, predict takes states or their positions")
        return self._model.predict(observed)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the model as a safetensors file. Only with `force` does it replace one."""
        self._model.save(path, force)

    def export(self, path: str | os.PathLike[str], *, format: str | None = None, force: bool = False) -> Json:
        """Writes the model as `plyground export` does, by default in the format that the extension names."""
        written: Json = json.loads(self._model.export(path, format, force))
        return written

    def __fspath__(self) -> str:
        """The file that it came from while that is unchanged, and else a copy that lasts until Python exits."""
        if self._file is None or _stamp(self._file[0]) != self._file[1]:
            contents = self._model.to_bytes()
            file = Path(_copies().name, f"{len(contents)}-{zlib.crc32(contents):08x}.safetensors")
            if not file.exists():
                self.save(file)
            self._file = (file, _stamp(file))
        return str(self._file[0])

    def __format__(self, format_spec: str) -> str:
        """The path, for specs like f"mcts:model={model}"."""
        return format(os.fspath(self), format_spec)

    # A pickle holds the weights and not their path: it may be opened on another machine, or after more training.
    def __getstate__(self) -> tuple[bytes, str | Game]:
        return self._model.to_bytes(), self._rules or self.game

    def __setstate__(self, state: tuple[bytes, str | Game]) -> None:
        self._hold(_native.Model.from_bytes(*state), state[1])

    def __repr__(self) -> str:
        return f"<plyground.Model {self.info['kind']} for {self.game}>"


def load_model(path: str | os.PathLike[str], game: str | Game | None = None) -> Model:
    """Opens a model file, a run folder, `RUN@30s`, or "learned" with a `game`. The default game is the model's own.

    A model of a game written in Python needs that game.
    """
    return Model(path, game)


@functools.cache
def _copies() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="plyground-models-")


def _stamp(file: Path) -> tuple[int, int, int] | None:
    status = file.stat() if file.is_file() else None
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)
