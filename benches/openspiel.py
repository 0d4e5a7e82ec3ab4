"""Measure Plyground beside OpenSpiel's C++ code, in one run on one core, and print the ratios.

    pip install open_spiel
    cargo build --release
    python benches/openspiel.py

Both sides are timed in CPU seconds, in alternating rounds, and the table shows medians.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pyspiel

# Our spec, and OpenSpiel's for the same rules.
GAMES = {
    "othello": "othello",
    "gomoku": "gomoku(size=15)",
    "nim:heaps=1-3-5-7": "nim(pile_sizes=1;3;5;7,is_misere=True)",
}
# The plain search that `plyground bench` runs from the start: UCT, one full random playout a leaf.
SIMULATIONS = 1000
OUR_MCTS = f"mcts:sims={SIMULATIONS}"
ROLLOUTS_PER_CALL = 200


@dataclass
class Row:
    """One measurement's rates, one for each round."""

    ours: list[float] = field(default_factory=list)
    theirs: list[float] = field(default_factory=list)


def rate(work: Callable[[], float], seconds: float) -> float:
    """Repeat `work`, which returns what it counted, and return the count for each CPU second."""
    started, count = time.process_time(), 0.0
    while (elapsed := time.process_time() - started) < seconds or not count:
        count += work()
    return count / elapsed


def mcts_bot(game: pyspiel.Game, simulations: int, rollouts: int) -> pyspiel.MCTSBot:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    return pyspiel.MCTSBot(
        game, evaluator, uct_c=2.0, max_simulations=simulations, max_memory_mb=1000, solve=True, seed=1, verbose=False
    )


def their_steps(game: pyspiel.Game, seconds: float) -> float:
    """Random play, by the faster of the two loops that OpenSpiel runs wholly in C++."""
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in range(game.num_players())]
    lengths: list[int] = []

    def play_bots() -> float:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, 1)
        lengths.append(state.move_number())
        return lengths[-1]

    by_bots = rate(play_bots, seconds)

    # A search of one simulation only rolls out from its root. It does not report the steps, so they
    # are taken from the mean length of the random games above.
    roller, start = mcts_bot(game, 1, ROLLOUTS_PER_CALL), game.new_initial_state()
    steps_per_call = ROLLOUTS_PER_CALL * statistics.fmean(lengths)

    def roll_out() -> float:
        roller.mcts_search(start)
        return steps_per_call

    return max(by_bots, rate(roll_out, seconds))


def their_simulations(game: pyspiel.Game, seconds: float) -> float:
    bot, start = mcts_bot(game, SIMULATIONS, 1), game.new_initial_state()
    return rate(lambda: bot.mcts_search(start).explore_count, seconds)


def our_rates(binary: Path, spec: str, seconds: float) -> dict[str, float]:
    flags = ["--game", spec, "--only", "env_steps,mcts_sims", "--time", f"{seconds:f}s", "--json"]
    done = subprocess.run([binary, "bench", *flags], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{binary} bench failed:\n{done.stderr}")
    results = json.loads(done.stdout)["results"]
    return {result["name"]: result["per_second"] for result in results if result["player"] in (None, OUR_MCTS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, default=Path(__file__).parent.parent / "target/release/plyground")
    parser.add_argument("--seconds", type=float, default=1.0, help="CPU seconds for each measurement")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not args.binary.is_file():
        parser.error(f"{args.binary} does not exist; run `cargo build --release`, or give --binary")
    if args.rounds < 1 or not 0.001 <= args.seconds <= 3600:
        parser.error("use at least 1 for --rounds, and 0.001 to 3600 for --seconds")

    print(f"{'game':<18} {'measurement':<12} {'Plyground/s':>12} {'OpenSpiel/s':>12} {'ratio':>7}")
    peers = {"env_steps": their_steps, "mcts_sims": their_simulations}
    for spec, their_spec in GAMES.items():
        game = pyspiel.load_game(their_spec)
        rows = {name: Row() for name in peers}
        for _ in range(args.rounds):
            rates = our_rates(args.binary.resolve(), spec, args.seconds)
            for name, row in rows.items():
                row.ours.append(rates[name])
                row.theirs.append(peers[name](game, args.seconds))
        for name, row in rows.items():
            ours, theirs = statistics.median(row.ours), statistics.median(row.theirs)
            print(f"{spec:<18} {name:<12} {ours:>12,.0f} {theirs:>12,.0f} {ours / theirs:>6.1f}x", flush=True)


if __name__ == "__main__":
    main()
