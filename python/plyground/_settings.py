"""From Python's arguments to the specs and rules of the native module."""

import difflib
import operator
import secrets
from collections.abc import Mapping
from typing import Any, TypeVar

from . import _native
from ._game import Game
from ._guests import AnyPlayer, Guests
from ._render import Frame, frame
from ._types import Evaluator, Json, Network

T = TypeVar("T")

SEATS = {"black": 0, "first": 0, "0": 0, "white": 1, "second": 1, "1": 1, "random": None}
ILLEGAL = {"lose": True, "end": True, "raise": False}
PICKLE_VERSION = 1


def choice(key: str, value: object, choices: Mapping[str, T]) -> T:
    """What `value` stands for, in any letter case."""
    word = str(value).strip().lower()
    if word not in choices:
        raise ValueError(f"bad value {value!r} for `{key}`; use one of {', '.join(choices)}")
    return choices[word]


def game_spec(game: str, keys: Mapping[str, Any]) -> str:
    """`game` with more keys. A sequence, such as Nim's heaps, is joined by dashes."""
    pairs = [
        f"{key}={value if isinstance(value, str) or not hasattr(value, '__iter__') else '-'.join(map(str, value))}"
        for key, value in keys.items()
    ]
    return game + ("," if ":" in game else ":") + ",".join(pairs) if pairs else game


def game_settings(game: str | Game, keys: Mapping[str, Any]) -> Json:
    """The arguments of `_native.Rules` that say which game it is."""
    guests = Guests(game, check=False)
    if guests.rules is not None and keys:
        raise TypeError(f"unknown keyword {next(iter(keys))!r}; a plyground.Game takes its settings when it is made")
    return {"game": game_spec(guests.game, keys), "rules": guests.rules}


def any_seed() -> int:
    return secrets.randbits(64)


def checked_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"the seed {seed} is out of range; use 0 to 2**64 - 1")
    return operator.index(seed)


def agent_settings(
    game: str | Game,
    opponent: AnyPlayer | None,
    colour: str | int,
    illegal: str,
    reward: str,
    evaluators: Mapping[str, Evaluator] | None,
    networks: Mapping[str, Network] | None,
    keys: Mapping[str, Any],
) -> Json:
    """The arguments of `_native.Rules` for a Gymnasium environment."""
    keys, guests = dict(keys), Guests(game, evaluators, networks, check=False)
    seat = choice("colour", keys.pop("color", colour), SEATS)
    return {
        **game_settings(game, keys),
        "reward": reward,
        "opponent": None if opponent is None else guests.spec(opponent),
        "seat": seat,
        "forfeits": choice("illegal", illegal, ILLEGAL),
        "players": guests.players,
        "evaluators": guests.evaluators,
        "networks": guests.networks,
    }


def position_option(options: Mapping[str, Any] | None) -> str | None:
    """The position among a reset's options. Wrappers and checkers pass keys of their own, which are ignored."""
    if options is None:
        return None
    for key in options:
        if key != "position" and difflib.get_close_matches(str(key).lower(), ["position"], cutoff=0.8):
            raise ValueError(f"unknown option {key!r}; did you mean 'position'?")
    position = options.get("position")
    if position is not None and not isinstance(position, str):
        raise TypeError(f"a position is text in the game's notation, not {type(position).__name__}")
    return position


class _Restorable:
    """Copying and pickling. The native parts are rebuilt from their settings and the moves played."""

    _settings: Json
    _rules: _native.Rules

    def _restore(self, state: Json) -> Any:
        version, saved = state.pop("_saved")
        if version > PICKLE_VERSION:
            raise ValueError("this environment was pickled by a later Plyground; upgrade it")
        self.__dict__.update(state)
        self._rules = _native.Rules(**self._settings)
        return saved

    @property
    def game(self) -> str:
        """The game's spec, with its defaults filled in."""
        return self._rules.spec


class HasEnv(_Restorable):
    """Owns one native environment."""

    def _open(self, settings: Json) -> None:
        self._settings, self._rules = settings, _native.Rules(**settings)
        self._env = _native.Env(self._rules)

    def position(self) -> str:
        """The position in the game's notation."""
        return self._env.position()

    def _frame(self, mode: str | None) -> Frame:
        return frame(mode, self._env.text, self._env.picture)

    def __getstate__(self) -> Json:
        state = {key: value for key, value in self.__dict__.items() if key not in ("_rules", "_env")}
        return {**state, "_saved": (PICKLE_VERSION, self._env.save())}

    def __setstate__(self, state: Json) -> None:
        saved = self._restore(state)
        self._env = _native.Env(self._rules, saved)


class HasBatch(_Restorable):
    """Owns a native batch."""

    def _open(self, settings: Json, count: int, restart: str, threads: int) -> None:
        self._settings, self._rules, self._layout = settings, _native.Rules(**settings), (count, restart, threads)
        self._batch = _native.Batch(self._rules, count, restart, threads)

    def positions(self) -> list[str]:
        """Each position in the game's notation."""
        return self._batch.positions()

    def __getstate__(self) -> Json:
        state = {key: value for key, value in self.__dict__.items() if key not in ("_rules", "_batch")}
        return {**state, "_saved": (PICKLE_VERSION, (self._batch.save(), self._batch.sample_seed))}

    def __setstate__(self, state: Json) -> None:
        members, sample_seed = self._restore(state)
        self._batch = _native.Batch(self._rules, *self._layout)
        self._batch.restore(members)
        self._batch.sample_seed = sample_seed
