"""Board-game environments, self-play training and evaluation. Importing this registers the Gymnasium ids."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._envs import Env, VecEnv
from ._gymnasium import GymEnv, register
from ._gymnasium_vector import GymVectorEnv
from ._jobs import accuracy, evaluate, report, train
from ._model import Model, load_model
from ._native import __version__
from ._records import read_records

__all__ = [
    "Env",
    "GymEnv",
    "GymVectorEnv",
    "Model",
    "VecEnv",
    "__version__",
    "accuracy",
    "evaluate",
    "load_model",
    "read_records",
    "report",
    "train",
]

register()
del register

if TYPE_CHECKING:
    from . import pettingzoo as pettingzoo
    from . import ray as ray


def __getattr__(name: str) -> ModuleType:
    # These load on first use, since Ray is optional and slow to import.
    if name in ("pettingzoo", "ray"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
