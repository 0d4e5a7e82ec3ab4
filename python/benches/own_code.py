"""What a network or a game from Python costs, and what OpenSpiel's games learn. It needs OpenSpiel.

python python/benches/own_code.py search
python python/benches/own_code.py game
python python/benches/own_code.py cost connect_four
python python/benches/own_code.py learn connect_four 60s 1
"""

import functools
import os
import sys
import tempfile
import time
from typing import Any

import numpy as np
import plyground
import pyspiel
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts

SIMS, HIDDEN = 800, 128
DICE = np.random.default_rng(1)
FIRST, SECOND = (DICE.normal(0, 0.1, shape).astype(np.float32) for shape in [(192, HIDDEN), (HIDDEN, 66)])


def network(observations: NDArray[Any], masks: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    outputs = np.maximum(observations.reshape(len(observations), -1) @ FIRST, 0) @ SECOND
    return np.tanh(outputs[:, -1]), outputs[:, :-1]


class SpielEvaluator:
    """The network for `MCTSBot`, which asks for a position's value and its prior apart. One call serves both."""

    @functools.lru_cache(maxsize=2**16)  # noqa: B019
    def outputs(self, tensor: bytes) -> tuple[NDArray[Any], NDArray[Any]]:
        # OpenSpiel has the empty cells in its first plane, and Plyground in its last.
        return network(np.frombuffer(tensor, np.float32).reshape(1, 3, 64)[:, [1, 2, 0]], np.empty(0))

    def evaluate(self, state: Any) -> list[float]:
        value = self.outputs(np.array(state.observation_tensor(), np.float32).tobytes())[0][0]
        return [value, -value] if state.current_player() == 0 else [-value, value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        legal = state.legal_actions()
        weights = np.exp(self.outputs(np.array(state.observation_tensor(), np.float32).tobytes())[1][0, legal])
        return list(zip(legal, (weights / weights.sum()).tolist(), strict=True))


def search() -> None:
    """Simulations a second in the first 40 positions of a random game of Othello."""
    game, states = pyspiel.load_game("othello"), [plyground.State("othello")]
    theirs = [game.new_initial_state()]
    while len(states) < 40:
        action = int(DICE.choice(states[-1].legal_actions()))
        states.append(states[-1].child(action))
        theirs.append(theirs[-1].child(action))
    bot = mcts.MCTSBot(game, 1.5, SIMS, SpielEvaluator(), child_selection_fn=mcts.SearchNode.puct_value)
    began = time.perf_counter()
    baseline = sum(bot.mcts_search(state).explore_count for state in theirs) / (time.perf_counter() - began)
    print(f"OpenSpiel's MCTSBot: {baseline:,.0f} simulations a second")
    for batch in (1, 8, 16, 32, 64):
        player, began = f"mcts:sims={SIMS},model=net,batch={batch}", time.perf_counter()
        sims = sum(plyground.analyze(state, player, networks={"net": network})["playouts"] for state in states)
        rate = sims / (time.perf_counter() - began)
        print(f"batch={batch}: {rate:,.0f} a second, {rate / baseline:.1f} times as many")


def game() -> None:
    """Nodes a second in Othello, with Plyground's own rules and with OpenSpiel's through Python."""
    for player in ("mcts:time=2s", "mcts:time=2s,model=net,batch=32"):
        for rules in ("othello", plyground.openspiel.game("othello")):
            found = plyground.analyze(plyground.State(rules), player, networks={"net": network})
            print(
                f"{player} in {getattr(rules, 'name', rules)}: {found['nodes'] / found['seconds']:,.0f} nodes a second"
            )


def cost(name: str) -> None:
    """The CPU time of 2,000 games of self-play and of learning from them, with no matches."""
    rules, settings = plyground.openspiel.game(name), {"budget.games": 2000, "progress.players": []}
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        plyground.train(game=rules, out=folder, set=settings, evaluate=False)
        user, system = (after - began for after, began in zip(os.times()[:2], before, strict=False))
    print(f"{name}: {(user + system) / 2:.2f} ms a game, {system / (user + system):.0%} of it in the system")


def learn(name: str, budget: str, seed: str) -> None:
    """A run by the general config, and its final match against plain `mcts` at equal simulations."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        run = plyground.train(game=plyground.openspiel.game(name), out=folder, time=budget, seed=int(seed))
    result = run["evaluation"]["players"][0]
    print(
        f"{name}: {run['games']} games, then {result['score']:.3f} {np.round(result['score_ci'], 3)} in "
        f"{result['games']}; {time.perf_counter() - began:.0f} s in all"
    )


if __name__ == "__main__":
    benchmarks: dict[str, Any] = {"search": search, "game": game, "cost": cost, "learn": learn}
    benchmarks[sys.argv[1]](*sys.argv[2:])
