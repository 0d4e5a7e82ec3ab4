"""Board-game environments, self-play training and evaluation. Importing this registers the Gymnasium ids."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._envs import Env, VecEnv
from ._game import Game, check_game
from ._guests import player
from ._gymnasium import GymEnv, register
from ._gymnasium_vector import GymVectorEnv
from ._jobs import accuracy, analyze, evaluate, report, selfplay, train, tune
from ._model import Model, load_model
from ._native import State, __version__
from ._play import play
from ._records import read_records
from ._trainer import Samples, Trainer

__all__ = [
    "Env",
    "Game",
    "GymEnv",
    "GymVectorEnv",
    "Model",
    "Samples",
    "State",
    "Trainer",
    "VecEnv",
    "__version__",
    "accuracy",
    "analyze",
    "check_game",
    "evaluate",
    "load_model",
    "play",
    "player",
    "read_records",
    "report",
    "selfplay",
    "train",
    "tune",
]

register()
del register

if TYPE_CHECKING:
    from . import openspiel as openspiel
    from . import pettingzoo as pettingzoo
    from . import ray as ray


def __getattr__(name: str) -> ModuleType:
    # These load on first use, since OpenSpiel and Ray are optional and slow to import.
    if name in ("openspiel", "pettingzoo", "ray"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
