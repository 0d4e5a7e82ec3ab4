"""Off its turn and at the end, a player of a game written in Python sees the board from its own side."""

import numpy as np
import plyground
import pytest
from test_games import Takeaway


class Claim(plyground.Game):
    """The players claim cells in turn until ten are taken. `view` lays out a player's cells and the other's."""

    num_actions, observation_shape = 15, (2, 3, 5)

    def __init__(self, view):
        self.view, self.observation_shape = view, self.expected((), 0, view).shape

    @staticmethod
    def expected(state, player, view):
        own, other = (np.isin(np.arange(15), state[side::2]).reshape(3, 5) for side in (player, 1 - player))
        return np.array(view(own, other, player))

    def start(self, seed):
        return ()

    def to_move(self, state):
        return len(state) % 2 if len(state) < 10 else None

    def legal_actions(self, state):
        return set(range(15)) - set(state)

    def child(self, state, action):
        return (*state, action)

    def score(self, state):
        return np.sign(sum(state[::2]) - sum(state[1::2]))

    def observation(self, state):
        return self.expected(state, len(state) % 2, self.view)


VIEWS = {
    "two planes": lambda own, other, player: [own, other],
    "empty cells last": lambda own, other, player: [own, other, ~(own | other)],
    "empty cells first": lambda own, other, player: [~(own | other), own, other],
    "a plane for the turn": lambda own, other, player: [own, other, np.full((3, 5), player, bool)],
    "turned round": lambda own, other, player: np.rot90([own, other], 2 * player, (1, 2)),
    "flat": lambda own, other, player: np.ravel([own, other]),
    "planes last": lambda own, other, player: np.stack([own, other], -1),
    "no sides": lambda own, other, player: [other, own] if player else [own, other],
}


def views_are_right(game):
    env, dice = plyground.pettingzoo.env(game), np.random.default_rng(1)
    env.reset(seed=1)
    for action in dice.permutation(15)[:10]:
        env.step(action)
        state = game.parse_position(env.position())
        for player, agent in enumerate(env.possible_agents):
            if not np.array_equal(
                env.observe(agent)["observation"].ravel(), game.expected(state, player, game.view).ravel()
            ):
                return False
    return True


@pytest.mark.parametrize("name", VIEWS)
def test_the_usual_layouts_need_no_method(name, caplog):
    assert views_are_right(Claim(VIEWS[name])) and not caplog.records


def test_another_layout_is_warned_of_until_the_game_says(caplog):
    game = Claim(lambda own, other, player: np.roll([own, other], 7 * player))
    assert not views_are_right(game) and "define `observation_for`" in caplog.text
    game.observation_for = lambda state, player: game.expected(state, player, game.view)
    assert views_are_right(game)
    game.observation_for = lambda state, player: [2]
    with pytest.raises(ValueError, match="`observation_for` is wrong in the position"):
        views_are_right(game)


def test_a_game_without_owners_looks_the_same_to_both(caplog):
    env = plyground.pettingzoo.env(Takeaway())
    env.reset(seed=1)
    assert np.array_equal(*(env.observe(agent)["observation"] for agent in env.agents)) and not caplog.records


def test_a_batch_ends_with_each_agents_own_view():
    game = Claim(VIEWS["two planes"])
    envs = plyground.GymVectorEnv(game, num_envs=2, opponent="random", colour="white")
    envs.reset(seed=1)
    for _ in range(5):
        observations, _, done, *_ = envs.step(envs.sample_actions())
    expected = [game.expected(game.parse_position(text), 1, game.view) for text in envs.positions()]
    assert done.all() and np.array_equal(observations, expected)
