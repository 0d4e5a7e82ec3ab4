"""What an environment's `render` gives."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Frame = str | NDArray[np.uint8] | None

RENDER_MODES = ["human", "ansi", "rgb_array"]


def check_render_mode(mode: str | None, modes: list[str] = RENDER_MODES) -> str | None:
    if mode is not None and mode not in modes:
        raise ValueError(f"bad value {mode!r} for `render_mode`; use one of {', '.join(modes)}")
    return mode


def frame(mode: str | None, text: Callable[[], str], picture: Callable[[], NDArray[np.uint8]]) -> Frame:
    """What `render` returns. "human" prints the board."""
    if mode == "human":
        print(text())
    return picture() if mode == "rgb_array" else text() if mode == "ansi" else None
