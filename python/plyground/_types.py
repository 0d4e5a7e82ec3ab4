"""Names for the types that the package passes around."""

from collections.abc import Callable, Sequence
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
Json = dict[str, Any]

# From an observation and a mask to a legal action.
Player = Callable[[Floats, Flags], SupportsIndex]
# From an observation to the mover's expected result, or in SameGame to the points still to come.
Evaluator = Callable[[Floats], SupportsFloat]
# From observations `[n, planes, rows, cols]` and masks `[n, actions]` to values `[n]` and logits `[n, actions]`.
Network = Callable[[Floats, Flags], Sequence[ArrayLike]]
