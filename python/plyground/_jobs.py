"""Training and evaluation."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from . import _native
from ._settings import checked_evaluators, checked_seed, player_spec
from ._types import Evaluator, Json, Player

Path = str | os.PathLike[str]
Progress = Callable[[Json], object]
# Like "depth=1,2", a list of such, or each key with its values.
Sweep = str | Sequence[str] | Mapping[str, Sequence[Any]]


class Ticket(Protocol):
    def poll(self) -> bytes | None:
        """Waits a moment, and returns the task's answer if it has come."""


class Workers(Protocol):
    """Carries a job's games to other processes, as `jobs::Workers` does in Rust."""

    slots: int

    def open(self, players: dict[str, Player], evaluators: dict[str, Evaluator]) -> None: ...
    def wants_weights(self) -> bool: ...
    def brief(self, brief: bytes) -> None: ...
    def submit(self, task: bytes) -> Ticket: ...


def train(
    config: Path,
    *,
    out: Path | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time: str | float | None = None,
    set: Mapping[str, Any] | Sequence[str] = (),
    resume: bool = False,
    from_model: Path | None = None,
    evaluate: bool = True,
    seeds: Sequence[int] = (),
    sweep: Sweep | None = None,
    tensorboard: bool = False,
    progress: Progress | None = None,
    _workers: Workers | None = None,
) -> Json:
    """Learns by self-play as `plyground train` does, and returns the run's JSON: `folder`, `model`, `evaluation`, ...

    `config` is a TOML file or a built-in name. `set` changes its keys, as in `{"budget.games": 5000}`. `time` is like
    "90s", or a number of seconds. `progress` is called after each round of games, from another thread. Ctrl-C, or an
    exception in `progress`, saves a checkpoint and is then raised. `resume` goes on from the checkpoint in `out`, or in
    `config` if that is a run's folder. `from_model` starts a new run from a model's weights.

    With `seeds` or `sweep` it trains every combination, and returns what `train --json` prints: `runs`, `study`, ...
    """
    changes = list(_changes(set)) if isinstance(set, Mapping) else [set] if isinstance(set, str) else list(set)
    span = time if time is None or isinstance(time, str) else f"{time:f}s"
    changes += _changes({"seed": seed, "threads": threads, "budget.time": span})
    if from_model is not None:
        changes.append(f"from={_encode(from_model)}")
    if _workers is not None:
        _workers.open({}, {})
    seeds, sweeps = [checked_seed(seed) for seed in seeds], _sweeps(sweep)
    result = _native.train(
        os.fspath(config), changes, out, resume, evaluate, seeds, sweeps, tensorboard, _decoding(progress), _workers
    )
    training: Json = json.loads(result)
    run: Json = training["runs"][0]
    return training if seeds or sweeps else run


def evaluate(
    game: str,
    players: Sequence[str | Player],
    *,
    games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    openings: Path | None = None,
    positions: Path | None = None,
    gauntlet: bool = False,
    clock: str | None = None,
    sprt: str | tuple[float, float] | None = None,
    sweep: Sweep | None = None,
    out: Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
    _workers: Workers | None = None,
) -> Json:
    """Plays a match or tournament as `plyground eval` does, and returns its JSON.

    A player is a spec, or a function (observation, mask) -> action; an illegal action forfeits its game. `evaluators`
    are functions (observation) -> value that specs can name with `eval=`. An exception in either ends the match and
    is raised. With any such function, `threads` defaults to 1. A function's exact repeat of a game is no new sample,
    unless it has the attribute `deterministic = False`.
    """
    if isinstance(players, str) or callable(players):
        raise TypeError("`players` is a list, like ['alphabeta:depth=2', 'random']")
    guests: dict[str, Player] = {}
    specs, judges = [player_spec(player, guests) for player in players], checked_evaluators(evaluators)
    _check_counts(games=games, seed=seed, threads=threads)
    settings = {
        "game": game,
        "players": specs,
        "games": games,
        "seed": seed,
        "threads": 1 if threads is None and (guests or judges) else threads,
        "openings": openings,
        "positions": positions,
        "gauntlet": gauntlet,
        "clock": clock,
        "sprt": sprt if sprt is None or isinstance(sprt, str) else ",".join(map(str, sprt)),
        "sweeps": _sweeps(sweep),
    }
    if _workers is not None:
        _workers.open(guests, judges)
    result = _native.evaluate(_encode(settings), out, resume, guests, judges, _decoding(progress), _workers)
    evaluation: Json = json.loads(result)
    return evaluation


def accuracy(
    game: str,
    player: str | Player,
    *,
    positions: Path | None = None,
    random: int = 200,
    remaining: int = 12,
    seed: int = 1,
    threads: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
) -> Json:
    """Measures a player against perfect play as `plyground accuracy` does, and returns its JSON."""
    guests: dict[str, Player] = {}
    spec, judges = player_spec(player, guests), checked_evaluators(evaluators)
    _check_counts(random=random, remaining=remaining, seed=seed, threads=threads)
    threads = 1 if threads is None and (guests or judges) else threads
    result: Json = json.loads(_native.accuracy(game, spec, positions, random, remaining, seed, threads, guests, judges))
    return result


def report(*folders: Path, out: Path | None = None) -> Json:
    """Writes the report on runs and matches as `plyground report` does, and returns its JSON."""
    result: Json = json.loads(_native.write_report(list(folders), out))
    return result


def _check_counts(**counts: int | None) -> None:
    for key, number in counts.items():
        if number is not None and not (hasattr(number, "__index__") and 0 <= number < 2**64):
            raise ValueError(f"bad value {number!r} for `{key}`; use a whole number that is not negative")


def _sweeps(sweep: Sweep | None) -> list[str]:
    if not isinstance(sweep, Mapping):
        return [sweep] if isinstance(sweep, str) else list(sweep or ())

    def text(value: object) -> str:
        return value if isinstance(value, str) and "," not in value else _encode(value)

    return [f"{key}={each if isinstance(each, str) else ','.join(map(text, each))}" for key, each in sweep.items()]


def _encode(value: object) -> str:
    """JSON, which for numbers, texts and lists is TOML too. Paths and numpy's values count as their plain kinds."""
    return json.dumps(
        value,
        ensure_ascii=False,
        default=lambda other: other.tolist() if hasattr(other, "tolist") else os.fspath(other),
    )


def _changes(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _changes(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}={value if isinstance(value, str) else _encode(value)}"


def _decoding(progress: Progress | None) -> Callable[[str], object] | None:
    return None if progress is None else lambda text: progress(json.loads(text))
