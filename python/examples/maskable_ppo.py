"""Train sb3-contrib's MaskablePPO on 6×6 Othello, then measure it in Plyground's arena.

pip install . sb3-contrib
python python/examples/maskable_ppo.py
"""

import argparse
import time
from typing import Any

import gymnasium
import numpy as np
import plyground
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

ENVS = 32


def make_env() -> gymnasium.Env[Any, Any]:
    # The margin says more about a game than its result does.
    env = gymnasium.make("plyground/Othello-v0", size=6, opponent="random", colour="random", reward="margin")
    return gymnasium.wrappers.TransformReward(env, lambda margin: float(margin) / 18)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=200_000, help="the agent's moves to learn from")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    envs = DummyVecEnv([make_env] * ENVS)
    agent = MaskablePPO(
        "MlpPolicy",
        envs,
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        seed=arguments.seed,
        device="cpu",
    )
    started = time.process_time()
    agent.learn(arguments.steps)
    print(f"{agent.num_timesteps:,} steps in {time.process_time() - started:.0f} CPU seconds")

    def ppo(observation: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
        return int(agent.predict(observation, action_masks=mask, deterministic=True)[0])

    # The arena's openings and colours are its own, and it gives a 95% interval.
    standing = plyground.evaluate("othello:size=6", [ppo, "random"], games=1000)["players"][0]
    low, high = standing["score_ci"]
    print(f"score against random in {standing['games']} games: {standing['score']:.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
