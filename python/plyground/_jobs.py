"""Training and evaluation."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from . import _native
from ._answers import answers
from ._game import Game
from ._guests import AnyPlayer, Guests
from ._settings import checked_seed
from ._types import Evaluator, Json, Network

Path = str | os.PathLike[str]
Progress = Callable[[Json], object]
# Like "depth=1,2", a list of such, or each key with its values.
Sweep = str | Sequence[str] | Mapping[str, Sequence[Any]]


# A game in Python is far slower than one in Rust, and playouts cost most. So its general config gets smaller rounds and
# matches, and with two players keeps to plain tables, learns more from each game and measures progress with no search.
SMALLER = {"selfplay.round": 64, "progress.games": 20, "evaluation.games": 60}
TWO_PLAYERS = {
    "model.head": False,
    "targets.prior_share": 1.0,
    "learner.reuse": 2.0,
    "learner.replay": 16,
    # An untrained prior plays the first legal move, as `greedy` does. In some games that alone beats `random`.
    "progress.players": ["policy:model=MODEL", "greedy:name=untrained"],
    "progress.games": 100,
    "evaluation.players": ["mcts:sims=100,model=MODEL", "mcts:sims=100"],
}
# A game with chance is measured with no search in any case, and luck calls for more games.
WITH_CHANCE = {
    "selfplay.round": 16,
    "learner.reuse": 2.0,
    "learner.replay": 16,
    "progress.games": 60,
    "evaluation.games": 200,
}


class Ticket(Protocol):
    def poll(self) -> bytes | None:
        """Waits a moment, and returns the task's answer if it has come."""


class Workers(Protocol):
    """Carries a job's games to other processes, as `jobs::Workers` does in Rust."""

    slots: int

    def open(self, guests: Guests) -> None: ...
    def wants_weights(self) -> bool: ...
    def brief(self, brief: bytes) -> None: ...
    def submit(self, task: bytes) -> Ticket: ...


class TrainArguments:
    """The keywords that `train` and `Trainer` share, as the native module reads them."""

    def __init__(
        self,
        config: Path | None,
        game: str | Game | None,
        out: Path | None,
        seed: int | None,
        threads: int | None,
        time: str | float | None,
        set: Mapping[str, Any] | Sequence[str],
        resume: bool,
        from_model: Path | None,
        evaluate: bool,
        tensorboard: bool,
    ) -> None:
        guests = Guests("" if game is None else game)
        changes = [] if game is None else [f"game={_encode(guests.game)}"]
        if config is None and guests.rules is not None:
            without_chance = SMALLER | (TWO_PLAYERS if guests.rules.players == 2 else {})
            changes += _changes(WITH_CHANCE if guests.rules._has_chance() else without_chance)
        if guests.rules is not None:
            changes.append("threads=1")
        if config is None and game is None and not resume:
            raise TypeError("name a config, like 'othello', or give a `game`")
        self.config = guests.game.partition(":")[0].strip().lower() if config is None else os.fspath(config)
        changes += list(_changes(set)) if isinstance(set, Mapping) else [set] if isinstance(set, str) else list(set)
        span = time if time is None or isinstance(time, str) else f"{time:f}s"
        changes += _changes({"seed": seed, "threads": threads, "budget.time": span})
        if from_model is not None:
            changes.append(f"from={_encode(from_model)}")
        self.guests, self.changes, self.out = guests, changes, out
        self.resume, self.evaluate, self.tensorboard = resume, evaluate, tensorboard


def train(
    config: Path | None = None,
    *,
    game: str | Game | None = None,
    out: Path | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time: str | float | None = None,
    set: Mapping[str, Any] | Sequence[str] = (),
    resume: bool = False,
    from_model: Path | None = None,
    data: Path | None = None,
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
    `config` if that is a run's folder. `from_model` starts a new run from a model's weights. `data` is a folder of
    shards to learn from in place of self-play; the run then has `held_out`.

    `game` replaces the config's game, and without `config` its own or the general config is used.

    With `seeds` or `sweep` it trains every combination, and returns what `train --json` prints: `runs`, `study`, ...
    """
    arguments = TrainArguments(config, game, out, seed, threads, time, set, resume, from_model, evaluate, tensorboard)
    if data is not None:
        arguments.changes.append(f"data.path={_encode(data)}")
    if _workers is not None:
        _workers.open(arguments.guests)
    seeds, sweeps = [checked_seed(seed) for seed in seeds], _sweeps(sweep)
    result = _native.train(arguments, seeds, sweeps, _decoding(progress), _workers)
    training: Json = json.loads(result)
    run: Json = training["runs"][0]
    return training if seeds or sweeps else run


def evaluate(
    game: str | Game,
    players: Sequence[AnyPlayer],
    *,
    games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    networks: Mapping[str, Network] | None = None,
    openings: Path | None = None,
    positions: Path | None = None,
    gauntlet: bool = False,
    clock: str | None = None,
    timer: str = "wall",
    sprt: str | tuple[float, float] | None = None,
    sweep: Sweep | None = None,
    out: Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
    _workers: Workers | None = None,
) -> Json:
    """Plays a match or tournament as `plyground eval` does, and returns its JSON.

    A player is a spec, what `player` makes, or a function (observation, mask) -> action, whose illegal action forfeits
    its game. `evaluators` are functions (observation) -> value that specs can name with `eval=`. `networks` are
    functions (observations, masks) -> (values, logits) that they can name with `model=` too. An exception in any ends
    the match and is raised. With any such function, `threads` defaults to 1. A function's exact repeat of a game is no
    new sample, unless it has the attribute `deterministic = False`.
    """
    if isinstance(players, str) or callable(players):
        raise TypeError("`players` is a list, like ['alphabeta:depth=2', 'random']")
    guests = Guests(game, evaluators, networks)
    specs = [guests.spec(player) for player in players]
    _check_counts(games=games, seed=seed, threads=threads)
    settings = {
        "game": guests.game,
        "players": specs,
        "games": games,
        "seed": seed,
        "threads": guests.threads(threads),
        "openings": openings,
        "positions": positions,
        "gauntlet": gauntlet,
        "clock": clock,
        "timer": timer,
        "sprt": sprt if sprt is None or isinstance(sprt, str) else ",".join(map(str, sprt)),
        "sweeps": _sweeps(sweep),
    }
    if _workers is not None:
        _workers.open(guests)
    known = {} if out is None else answers(guests, " ".join([*specs, *_sweeps(sweep)]))
    result = _native.evaluate(_encode(settings), known, out, resume, guests, _decoding(progress), _workers)
    evaluation: Json = json.loads(result)
    return evaluation


def tune(
    game: str | Game,
    player: str,
    *,
    vary: Mapping[str, tuple[float, float] | None] | Sequence[str],
    games: int | None = None,
    test_games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    networks: Mapping[str, Network] | None = None,
    openings: Path | None = None,
    clock: str | None = None,
    timer: str = "wall",
    out: Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Json:
    """Tunes a player's settings as `plyground tune` does, and returns its JSON: `player`, `values`, `verdict`, ...

    `vary` is like `{"c": (0.2, 4)}`, where `None` takes the setting's own range, or like `["c=0.2..4"]` or `"all"`.
    """
    guests = Guests(game, evaluators, networks)
    spec = guests.spec(player)
    _check_counts(games=games, test_games=test_games, seed=seed, threads=threads)
    settings = {
        "game": guests.game,
        "player": spec,
        "vary": [_range(*item) for item in vary.items()] if isinstance(vary, Mapping) else _sweeps(vary),
        "games": games,
        "test_games": test_games,
        "seed": seed,
        "threads": guests.threads(threads),
        "openings": openings,
        "clock": clock,
        "timer": timer,
    }
    known = {} if out is None else answers(guests, spec)
    tuning: Json = json.loads(_native.tune(_encode(settings), known, out, resume, guests, _decoding(progress)))
    return tuning


def _range(key: str, ends: object) -> str:
    if ends is None:
        return key
    return f"{key}={'..'.join(map(str, ends)) if isinstance(ends, tuple | list) else ends}"


def accuracy(
    game: str | Game,
    player: AnyPlayer,
    *,
    positions: Path | None = None,
    random: int = 200,
    remaining: int = 12,
    seed: int = 1,
    threads: int | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    networks: Mapping[str, Network] | None = None,
) -> Json:
    """Measures a player against perfect play as `plyground accuracy` does, and returns its JSON."""
    guests = Guests(game, evaluators, networks)
    spec = guests.spec(player)
    _check_counts(random=random, remaining=remaining, seed=seed, threads=threads)
    threads = guests.threads(threads)
    result: Json = json.loads(_native.accuracy(guests.game, spec, positions, random, remaining, seed, threads, guests))
    return result


def analyze(
    state: _native.State,
    player: AnyPlayer,
    *,
    seed: int = 0,
    evaluators: Mapping[str, Evaluator] | None = None,
    networks: Mapping[str, Network] | None = None,
) -> Json:
    """What a player makes of an unfinished state, as `plyground analyze --json` prints it. It releases the GIL."""
    if not isinstance(state, _native.State):
        raise TypeError(f"`state` is a plyground.State, like plyground.State('othello', moves='f5'), not {state!r}")
    guests = Guests(state.game, evaluators, networks, check=False)
    result: Json = json.loads(_native.analyze(state, guests.spec(player), checked_seed(seed), guests))
    return result


def selfplay(
    game: str | Game,
    model: Path | Network,
    *,
    out: Path,
    games: int = 1000,
    sims: int = 100,
    random_plies: int = 10,
    lambda_: float = 1.0,
    batch: int = 256,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Json:
    """Writes shards of self-play games as `plyground selfplay` does, and returns its JSON: `shards`, `positions`, ...

    `model` may be a network, (observations, masks) -> (values, logits). Each thread then plays `batch` games in step,
    and a call has one leaf from each of them.
    """
    guests = Guests(game, networks={"model": model} if callable(model) else None)
    _check_counts(games=games, sims=sims, random_plies=random_plies, batch=batch, seed=seed, threads=threads)
    numbers = (games, min(sims, 2**32 - 1), random_plies, lambda_, seed, guests.threads(threads) or 0)
    guide = model if callable(model) else os.fspath(model)
    result: Json = json.loads(_native.selfplay(guests.game, guide, out, numbers, batch, guests, _decoding(progress)))
    return result


def report(*folders: Path, out: Path | None = None, legend: Mapping[str, str] | None = None) -> Json:
    """Writes the report on runs and matches as `plyground report` does, and returns its JSON.

    `legend` gives new names to curves, a study's settings or runs' folders, as in `{"targets.lambda=1.0": "Monte-Carlo"}`.
    """
    renamings = [f"{old}={new}" for old, new in (legend or {}).items()]
    result: Json = json.loads(_native.write_report(list(folders), out, renamings))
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
