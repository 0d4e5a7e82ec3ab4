"""Trained models."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._types import Floats, Json


class Model:
    """A value and a prior for one game. `load_model` makes one."""

    def __init__(self, path: str | os.PathLike[str], game: str | None = None) -> None:
        self._hold(_native.Model(os.fspath(path), game))

    def _hold(self, model: _native.Model) -> None:
        self._model = model
        #: The spec of the game that `predict` takes positions of.
        self.game: str = self._model.game
        #: `kind`, `plan`, `unit` (what a value means), `config` and `cost`.
        self.info: Json = json.loads(self._model.info())

    def predict(self, positions: Sequence[str] | NDArray[Any]) -> tuple[Floats, Floats]:
        """Values `[n]` for the player to move, and priors `[n, actions]` that are zero on illegal actions.

        `positions` are texts in the game's notation, or observations `[n, planes, rows, cols]`. A finished game has
        the value NaN and no prior.
        """
        if isinstance(positions, str):
            raise TypeError("predict takes a batch; put the position in a list")
        if all(isinstance(position, str) for position in positions):
            return self._model.predict(list(positions))
        observations, shape = np.asarray(positions), tuple(self._model.shape)
        if observations.shape[1:] != shape:
            raise ValueError(f"the observations have shape {observations.shape}; {self.game} needs {('n', *shape)}")
        if not ((observations == 0) | (observations == 1)).all():
            raise ValueError("an observation holds only zeros and ones")
        return self._model.predict(_positions(self.game.partition(":")[0], observations.astype(bool)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as a safetensors file."""
        self._model.save(path)

    # A pickle holds the weights and not their path: it may be opened on another machine, or after more training.
    def __getstate__(self) -> tuple[bytes, str]:
        return self._model.to_bytes(), self.game

    def __setstate__(self, state: tuple[bytes, str]) -> None:
        self._hold(_native.Model.from_bytes(*state))

    def __repr__(self) -> str:
        return f"<plyground.Model {self.info['kind']} for {self.game}>"


def load_model(path: str | os.PathLike[str], game: str | None = None) -> Model:
    """Opens a model file, a run folder, `RUN@30s`, or "learned" with a `game`. The default game is the model's own."""
    return Model(path, game)


def _positions(game: str, planes: NDArray[np.bool_]) -> list[str]:
    """The positions that observations show."""
    if game == "nim":
        return ["-".join(map(str, heaps)) for heaps in planes[:, 0].sum(axis=2).tolist()]
    count, _, rows, cols = planes.shape
    cells = np.full((count, rows, cols + 1), ord("/"), np.uint8)
    if game == "samegame":
        cells[..., :cols] = np.where(planes.any(axis=1), ord("0") + planes.argmax(axis=1), ord("-"))
        return [board.tobytes()[:-1].decode() for board in cells]
    # Colour makes no difference to a model, but Gomoku's stone counts must fit the side to move.
    own, other = planes[:, 0], planes[:, 1]
    white = own.sum(axis=(1, 2)) < other.sum(axis=(1, 2))
    black_cells = np.where(white[:, None, None], other, own)
    cells[..., :cols] = np.where(black_cells, ord("X"), np.where(own | other, ord("O"), ord("-")))
    return [f"{board.tobytes()[:-1].decode()} {'XO'[side]}" for board, side in zip(cells, white.tolist(), strict=True)]
