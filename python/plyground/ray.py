"""Self-play and matches on a Ray cluster. The learner, the statistics and the files stay in this process."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

try:
    import ray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("plyground.ray needs Ray; install it with `pip install 'plyground[ray]'`") from error

from . import _jobs
from ._game import Game
from ._guests import AnyPlayer
from ._ray_local import private_node
from ._ray_pool import Pool, cluster_cores
from ._types import Json

__all__ = ["evaluate", "train"]

MOST_WORKERS = 512


def train(
    config: _jobs.Path | None = None,
    *,
    address: str | None = None,
    workers: int | None = None,
    refresh: float | None = None,
    **settings: Any,
) -> Json:
    """`plyground.train`, with self-play and the final evaluation on `workers` one-core actors.

    New weights are sent after a round of games once `refresh` seconds have passed. The default keeps them to a tenth
    of a gigabit link. With 0 and a budget in games, the model is the one that `plyground.train` gives.
    """
    with _pool(address, workers, refresh) as pool:
        return {**_jobs.train(config, _workers=pool, **settings), "ray": pool.traffic()}


def evaluate(
    game: str | Game,
    players: Sequence[AnyPlayer],
    *,
    address: str | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Json:
    """`plyground.evaluate`, with the games on `workers` one-core actors. Models and functions are sent to them."""
    with _pool(address, workers, None) as pool:
        return {**_jobs.evaluate(game, players, _workers=pool, **settings), "ray": pool.traffic()}


@contextmanager
def _pool(address: str | None, workers: int | None, refresh: float | None) -> Iterator[Pool]:
    """Uses the Ray that this process is connected to, or joins `address`, or starts one on this machine."""
    if workers is not None and not (hasattr(workers, "__index__") and 1 <= workers <= MOST_WORKERS):
        raise ValueError(f"`workers` is {workers!r}; use a number from 1 to {MOST_WORKERS}")
    if refresh is not None and not refresh >= 0:
        raise ValueError(f"`refresh` is {refresh!r}; use a number of seconds that is not negative")
    connected = ray.is_initialized()
    if connected and address not in (None, "auto", ray.get_runtime_context().gcs_address):
        raise ValueError("this process is already connected to Ray; leave out `address`, or call ray.shutdown() first")
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    try:
        if not connected and address != "local":
            ray.init(address)
        elif not connected:
            with private_node():
                ray.init("local", num_cpus=workers, include_dashboard=False)
        pool = Pool(workers or min(cluster_cores(), MOST_WORKERS), refresh)
        try:
            yield pool
        finally:
            pool.close()
    finally:
        if not connected:
            ray.shutdown()
