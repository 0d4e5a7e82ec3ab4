import pickle

import numpy as np
import plyground
import pytest
from pettingzoo.test import api_test, seed_test

GAMES = ["othello", "othello:size=5,start=random", "gomoku:size=10", "nim", "samegame:size=6,colours=3"]


# The checks advise against observations that are dictionaries or all zero, outside PettingZoo's own board games.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_checks_pass(game):
    api_test(plyground.pettingzoo.env(game), num_cycles=300)
    seed_test(lambda: plyground.pettingzoo.env(game))


def test_each_agent_sees_its_own_side_and_gets_its_own_reward():
    env = plyground.pettingzoo.env("gomoku:size=3,connect=3")
    env.reset(options={"position": "XX-/OO-/--- X"})
    black, white = env.observe("player_0"), env.observe("player_1")
    assert black["observation"][0].flatten().nonzero()[0].tolist() == [0, 1]
    assert np.array_equal(white["observation"], black["observation"][[1, 0, 2]])
    assert (black["action_mask"].sum(), white["action_mask"].sum()) == (5, 0)
    env = pickle.loads(pickle.dumps(env))
    env.step(np.int32(2))
    rewards = {}
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}
    with pytest.raises(ValueError, match="reset"):
        env.step(0)


def test_in_matches_the_last_mover_loses():
    env = plyground.pettingzoo.env("nim", heaps=[1])
    env.reset()
    env.step(0)
    assert env.rewards == {"player_0": -1, "player_1": 1}
