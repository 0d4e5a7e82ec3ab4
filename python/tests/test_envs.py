import copy
import pickle
import random

import numpy as np
import plyground
import pyspiel
import pytest

GAMES = ["othello:size=6", "gomoku:size=5,connect=4", "samegame:size=5,colours=3", "nim"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("othello", "othello"),
        ("gomoku", "gomoku"),
        ("nim:heaps=1-3-5-7", "nim(pile_sizes=1;3;5;7,is_misere=True)"),
        ("nim:heaps=4-2-6,last=wins", "nim(pile_sizes=4;2;6,is_misere=False)"),
    ],
)
def test_a_thousand_random_games_agree_with_openspiel(ours, theirs):
    env, game, chance = plyground.Env(ours), pyspiel.load_game(theirs), random.Random(1)
    for _ in range(1000):
        (_, mask), state, done = env.reset(), game.new_initial_state(), False
        while not state.is_terminal():
            mover, legal = state.current_player(), state.legal_actions()
            assert (done, env.to_move(), mask.nonzero()[0].tolist()) == (False, mover, legal)
            action = chance.choice(legal)
            state.apply_action(action)
            _, reward, done, mask = env.step(action)
        assert done and env.to_move() is None
        assert (state.returns()[mover], state.returns()[1 - mover]) == (reward, -reward)


@pytest.mark.parametrize("game", ["othello:size=4", "gomoku:size=4,connect=3", "nim"])
def test_a_batch_plays_as_single_environments_do(game):
    batch, singles = plyground.VecEnv(game, num_envs=5), [plyground.Env(game) for _ in range(5)]
    finished = 0
    for _ in range(100):
        actions = batch.sample_actions()
        observations, rewards, dones, masks = batch.step(actions)
        ends = batch.final_observations()
        for index, env in enumerate(singles):
            observation, reward, done, mask = env.step(actions[index])
            assert (reward, done) == (rewards[index], dones[index])
            assert np.array_equal(ends[index], observation * done)
            if done:
                finished += 1
                observation, mask = env.reset()
            assert np.array_equal(observation, observations[index]) and np.array_equal(mask, masks[index])
            assert env.to_move() == batch.to_move()[index]
    assert finished > 20


@pytest.mark.parametrize("game", GAMES)
def test_threads_copies_and_pickles_change_nothing(game):
    batches = [plyground.VecEnv(game, num_envs=600, seed=3, threads=threads) for threads in (1, 2)]
    for step in range(40):
        if step == 20:
            batches += [copy.deepcopy(batches[0]), pickle.loads(pickle.dumps(batches[1]))]
        first, *others = [batch.step(batch.sample_actions()) for batch in batches]
        assert all(np.array_equal(a, b) for other in others for a, b in zip(first, other, strict=True))


def test_starts_depend_on_the_seed_and_the_index_alone():
    small, large, other = (plyground.VecEnv("samegame", n, seed).positions() for n, seed in [(2, 1), (9, 1), (9, 2)])
    assert small == large[:2]
    assert len(set(large + other)) == 18


def test_without_a_seed_each_environment_draws_its_own():
    assert plyground.Env("samegame", seed=None).position() != plyground.Env("samegame", seed=None).position()
    assert plyground.VecEnv("samegame", seed=None).positions() != plyground.VecEnv("samegame", seed=None).positions()


def test_arrays_are_never_changed_by_later_steps():
    batch = plyground.VecEnv("othello", num_envs=8)
    handed = [*batch.reset(), *batch.step(batch.sample_actions()), batch.to_move()]
    kept = copy.deepcopy(handed)
    for _ in range(70):
        batch.step(batch.sample_actions())
    assert all(np.array_equal(a, b) for a, b in zip(handed, kept, strict=True))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([19, 19], ValueError, r"environments 0 to 2.*shape \(2,\)"),
        ([[19, 19]] * 3, ValueError, r"shape \(3, 2\)"),
        ([19, [19], 19], ValueError, "environments 0 to 2: the actions are no array"),
        ([19.0, 19.0, 19.0], TypeError, "float64"),
        ([True, True, True], TypeError, "bool"),
        ([19, 19, 65], ValueError, "environment 2: action 65 is out of range"),
        ([19, 19 + 2**16, 19], ValueError, "environment 1.*out of range"),
        ([19, -1, 19], ValueError, "environment 1: action -1"),
        ([19, 19, 0], ValueError, "environment 2.*`a1` is not a legal move"),
    ],
)
def test_bad_actions_are_named_and_move_nothing(actions, error, message):
    batch = plyground.VecEnv("othello", num_envs=3)
    before = batch.positions()
    with pytest.raises(error, match=message):
        batch.step(actions)
    assert batch.positions() == before


@pytest.mark.parametrize("actions", [[19, 26], [[19], [26]], np.array([19, 26], np.uint8), np.array([19, 0, 26])[::2]])
def test_any_kind_of_integers_will_do(actions):
    batch = plyground.VecEnv("othello", num_envs=2)
    own_next = batch.step(actions)[0][:, 1].reshape(2, 64)
    assert own_next[0, 19] == own_next[1, 26] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": "othelo"}, "othello"),
        ({"game": "othello", "sise": 6}, "size"),
        ({"game": "othello", "num_envs": 0}, "num_envs"),
        ({"game": "othello", "num_envs": 10**12}, "num_envs"),
        ({"game": "othello", "seed": -1}, "seed"),
        ({"game": "samegame:size=1"}, "already over"),
    ],
)
def test_bad_settings_are_value_errors(settings, message):
    with pytest.raises(ValueError, match=message):
        plyground.VecEnv(**settings)
