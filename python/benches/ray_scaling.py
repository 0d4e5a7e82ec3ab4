"""Measure self-play on two one-core Ray workers beside two native threads, and what a worker costs the learner.

    pip install '.[ray]'
    python python/benches/ray_scaling.py

The first rates are by the clock, so keep the machine idle. Starting Ray is not counted, and CPU time is the learner's
and the workers', without Ray's daemons.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import plyground
import plyground.ray

WORKERS = 2
GIGABIT_BYTES = 125e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--depth", type=int, default=5, help="of the self-play search in 8×8 Othello")
    parser.add_argument("--seconds", type=int, default=15, help="by the clock, for each side")
    arguments = parser.parse_args()
    changes = {"selfplay.depth": arguments.depth, "budget.time": f"{arguments.seconds}s", "progress.players": []}

    def run(train: Callable[..., dict[str, Any]], **settings: Any) -> tuple[dict[str, Any], float]:
        """A run, and this process's CPU time from its first round to its last."""
        clock: list[float] = []
        with tempfile.TemporaryDirectory() as folder:
            settings |= {"out": Path(folder), "set": changes, "threads": WORKERS, "evaluate": False}
            result = train("othello", progress=lambda _: clock.append(time.process_time()), **settings)
        return result, clock[-1] - clock[0]

    native, _ = run(plyground.train)
    spread, learner_cpu = run(plyground.ray.train, workers=WORKERS)
    traffic, games = spread["ray"], spread["games"]
    native_rate, ray_rate = native["games"] / native["seconds"], games / spread["seconds"]
    native_yield, ray_yield = native["games"] / native["cpu_seconds"], games / spread["cpu_seconds"]
    game_bytes, worker_cpu = traffic["answer_bytes"] / games, spread["cpu_seconds"] - learner_cpu
    print(f"games a second: {native_rate:.0f} on threads, {ray_rate:.0f} on Ray ({ray_rate / native_rate:.0%})")
    print(f"games a CPU second, Ray's share of the threads': {ray_yield / native_yield:.0%}")
    print(f"to the learner: {game_bytes:.0f} bytes a game")
    print(
        f"to each worker: {traffic['brief_bytes'] / traffic['briefs']:,.0f} bytes of weights, {traffic['briefs']} times"
    )
    print(
        f"CPU for a game: {worker_cpu / games * 1e3:.2f} ms in a worker, {learner_cpu / games * 1e3:.2f} ms in the learner"
    )
    print(f"workers that a gigabit link's trajectories allow: {GIGABIT_BYTES / game_bytes * worker_cpu / games:,.0f}")
    print(f"workers that one core of the learner allows: {worker_cpu / learner_cpu:.1f}")


if __name__ == "__main__":
    main()
