"""Boards as text and as pictures."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._types import Floats

Frame = str | NDArray[np.uint8] | None

RENDER_MODES = ["human", "ansi", "rgb_array"]
CELL = 32
BOARDS = {"othello": (32, 120, 72), "gomoku": (220, 179, 108), "samegame": (36, 38, 44), "nim": (60, 70, 90)}
OTHER_BOARD = (60, 60, 60)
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


def check_render_mode(mode: str | None, modes: list[str] = RENDER_MODES) -> str | None:
    if mode is not None and mode not in modes:
        raise ValueError(f"bad value {mode!r} for `render_mode`; use one of {', '.join(modes)}")
    return mode


def frame(mode: str | None, game: str, position: str, text: str, observe: Callable[[], Floats]) -> Frame:
    """What `render` returns. "human" prints the board."""
    if mode == "human":
        print(text)
    return picture(game, position, observe()) if mode == "rgb_array" else text if mode == "ansi" else None


def picture(spec: str, position: str, observation: Floats) -> NDArray[np.uint8]:
    """A game written in Python is drawn as its observation, with a colour for each plane."""
    game, (_, rows, cols) = spec.partition(":")[0], observation.shape
    if game not in BOARDS:
        symbols = np.where(observation.any(axis=0), (observation.argmax(axis=0) % len(TILES)).astype(str), "-")
        lines = ["".join(row) for row in symbols]
    else:
        lines = ["|" * int(heap) for heap in position.split("-")] if game == "nim" else position.split()[0].split("/")
    background = BOARDS.get(game, OTHER_BOARD)
    empty = np.full((CELL, CELL, 3), background, np.uint8)
    empty[[0, -1]] = empty[:, [0, -1]] = np.multiply(background, 0.75)
    image = np.tile(empty, (rows, cols, 1))
    y, x = np.abs(np.indices((CELL, CELL)) - (CELL - 1) / 2) / CELL
    disc, match, tile = np.hypot(x, y) < 0.42, (x < 0.1) & (y < 0.4), (x < 0.47) & (y < 0.47)
    for row, line in enumerate(lines):
        for col, symbol in enumerate(line):
            cell = image[row * CELL : (row + 1) * CELL, col * CELL : (col + 1) * CELL]
            if symbol.isdigit():
                cell[tile] = TILES[int(symbol)]
            elif symbol in STONES:
                cell[match if symbol == "|" else disc] = STONES[symbol]
    return image
