"""Reading files of games."""

import json
import logging
import os

from . import _native
from ._types import Json


def read_records(
    path: str | os.PathLike[str], game: str | None = None, *, form: str | None = None, seed: int = 0
) -> list[Json]:
    """Replays each game or position of a file, in any form that `plyground replay --records` reads.

    Each record has the keys of `plyground replay --json`, and `start`, `name`, `players` and `recorded_margin`. `game`
    is needed unless the file states its game or is of Othello. `form` chooses where there are two readings. Notes, such
    as a line taken for a title, are logged as warnings. A bad file raises `ValueError`.
    """
    records, notes = _native.read_records(os.fspath(path), game, form, seed)
    for note in notes:
        logging.getLogger("plyground").warning("%s", note)
    return [json.loads(record) for record in records]
