"""Boards as text and as pictures."""

import numpy as np
from numpy.typing import NDArray

from . import _native

Frame = str | NDArray[np.uint8] | None

RENDER_MODES = ["ansi", "rgb_array"]
CELL = 32
BOARDS = {"othello": (32, 120, 72), "gomoku": (220, 179, 108), "samegame": (36, 38, 44), "nim": (60, 70, 90)}
STONES = {"X": (20, 20, 20), "O": (244, 244, 244), "|": (240, 200, 120)}
TILES = [
    (230, 159, 0),
    (86, 180, 233),
    (0, 158, 115),
    (240, 228, 66),
    (0, 114, 178),
    (213, 94, 0),
    (204, 121, 167),
    (235, 235, 235),
    (130, 130, 130),
]


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"bad value {mode!r} for `render_mode`; use one of {', '.join(RENDER_MODES)}")
    return mode


def frame(mode: str | None, rules: _native.Rules, position: str, text: str) -> Frame:
    if mode != "rgb_array":
        return text if mode == "ansi" else None
    game, (_, rows, cols) = rules.spec.partition(":")[0], rules.shape
    lines = ["|" * int(heap) for heap in position.split("-")] if game == "nim" else position.split()[0].split("/")
    empty = np.full((CELL, CELL, 3), BOARDS[game], np.uint8)
    empty[[0, -1]] = empty[:, [0, -1]] = np.multiply(BOARDS[game], 0.75)
    picture = np.tile(empty, (rows, cols, 1))
    y, x = np.abs(np.indices((CELL, CELL)) - (CELL - 1) / 2) / CELL
    disc, match, tile = np.hypot(x, y) < 0.42, (x < 0.1) & (y < 0.4), (x < 0.47) & (y < 0.47)
    for row, line in enumerate(lines):
        for col, symbol in enumerate(line):
            cell = picture[row * CELL : (row + 1) * CELL, col * CELL : (col + 1) * CELL]
            if symbol.isdigit():
                cell[tile] = TILES[int(symbol)]
            elif symbol in STONES:
                cell[match if symbol == "|" else disc] = STONES[symbol]
    return picture
