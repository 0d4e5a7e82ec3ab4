"""Measure the Python environments beside OpenSpiel and pgx, in one run on one core, and print the ratios.

    pip install . open_spiel pgx
    python python/benches/environments.py

Every step of 8×8 Othello makes an observation and the legal actions, and finished games restart. Rates are steps for
each CPU second: the medians of alternating rounds.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

# JAX counts the cores when it is imported.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["JAX_PLATFORMS"] = "cpu"

import gymnasium
import jax
import pgx
import plyground
import pyspiel

BATCH = 1024
# A little more than one game, so that every stage of it counts.
PLIES = 64

# Does some steps, and returns how many.
Work = Callable[[], int]


def our_single() -> Work:
    env, choice = plyground.Env("othello"), random.Random(0).choice

    def game() -> int:
        env.reset()
        steps, done = 0, False
        while not done:
            _, _, done, _ = env.step(choice(env.legal_actions()))
            steps += 1
        return steps

    return game


def our_gymnasium() -> Work:
    """Through the wrappers that `gymnasium.make` adds, with the legal actions read from the mask."""
    env, choice = gymnasium.make("plyground/Othello-v0", opponent=None), random.Random(0).choice

    def game() -> int:
        (_, info), steps, done = env.reset(), 0, False
        while not done:
            _, _, done, _, info = env.step(choice(info["action_mask"].nonzero()[0].tolist()))
            steps += 1
        return steps

    return game


def openspiel_single() -> Work:
    """Its observation is a list, and it makes no mask: the quickest way that it offers."""
    rules, choice = pyspiel.load_game("othello"), random.Random(0).choice

    def game() -> int:
        state, steps = rules.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(choice(state.legal_actions()))
            steps += 1
        return steps

    return game


def our_batch(sampling: bool) -> Work:
    envs, recorded = plyground.VecEnv("othello", num_envs=BATCH), []
    for _ in range(PLIES):
        recorded.append(envs.sample_actions())
        envs.step(recorded[-1])

    def games() -> int:
        envs.reset()
        for actions in recorded:
            envs.step(envs.sample_actions() if sampling else actions)
        return BATCH * PLIES

    return games


def pgx_batch(sampling: bool) -> Work:
    """Each step is one compiled call. Finished games stay finished, which spares pgx the restarts."""
    env = pgx.make("othello")
    start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), BATCH))
    step = jax.jit(jax.vmap(env.step))

    def sample_and_step(state: Any, key: Any) -> Any:
        legal = state.legal_action_mask.cumsum(axis=1)
        actions = (legal > jax.random.uniform(key, (BATCH, 1)) * legal[:, -1:]).argmax(axis=1)
        return step(state, actions), actions

    both, state, recorded = jax.jit(sample_and_step), start, []
    for key in jax.random.split(jax.random.PRNGKey(1), PLIES):
        state, actions = both(state, key)
        recorded.append((key, actions))

    def games() -> int:
        state = start
        for key, actions in recorded:
            state = both(state, key)[0] if sampling else step(state, actions)
        jax.block_until_ready(state)
        return BATCH * PLIES

    return games


def rate(work: Work, seconds: float) -> float:
    started, steps = time.process_time(), 0
    while (elapsed := time.process_time() - started) < seconds or not steps:
        steps += work()
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=0.3, help="CPU time for one side of a round")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    rows = [
        ("Env, choosing in Python", our_single(), "OpenSpiel", openspiel_single()),
        ("Gymnasium, choosing in Python", our_gymnasium(), "OpenSpiel", openspiel_single()),
        (f"VecEnv of {BATCH}, step alone", our_batch(False), "pgx", pgx_batch(False)),
        (f"VecEnv of {BATCH}, with sampling", our_batch(True), "pgx", pgx_batch(True)),
    ]
    print(f"{'':32}{'Plyground':>12}{'peer':>23}{'ratio':>8}")
    for name, our_work, peer, peer_work in rows:
        # The first call compiles.
        peer_work()
        rounds = [[rate(work, arguments.seconds) for work in (our_work, peer_work)] for _ in range(arguments.rounds)]
        ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"{name:32}{ours:12,.0f}{peer:>12}{theirs:11,.0f}{ours / theirs:8.1f}")


if __name__ == "__main__":
    main()
