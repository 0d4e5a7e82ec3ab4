import copy
import pickle

import gymnasium
import numpy as np
import plyground
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

SMALL = {
    "Othello": {"size": 4, "colour": "random", "opponent": "alphabeta:depth=2,epsilon=0.3", "reward": "margin"},
    "Gomoku": {"size": 4, "connect": 3, "colour": "white"},
    "SameGame": {"size": 4, "colors": 3},
    "Nim": {"heaps": [2, 3, 4], "opponent": None},
}


def make(name, **settings):
    return gymnasium.make(f"plyground/{name}-v0", **settings)


def first_legal(observation, mask):
    return mask.argmax()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("name", SMALL)
def test_gymnasiums_checker_passes(name, small):
    check_env(make(name, **(SMALL[name] if small else {})).unwrapped)


@pytest.mark.parametrize("colour", ["black", "white"])
def test_the_reward_and_the_last_observation_are_the_agents(colour):
    env = make("Othello", size=4, colour=colour, reward="margin")
    env.action_space.seed(0)
    for seed in range(50):
        (observation, info), done = env.reset(seed=seed), False
        assert observation[2].sum() == (12 if colour == "black" else 11)
        while not done:
            observation, reward, done, _, info = env.step(env.action_space.sample(info["action_mask"]))
        board = env.unwrapped.position().split()[0]
        own, other = (board.count(disc) for disc in ("XO" if colour == "black" else "OX"))
        assert observation[:2].sum(axis=(1, 2)).tolist() == [own, other]
        assert reward == own - other + np.sign(own - other) * board.count("-")


def test_a_perfect_opponent_wins_a_won_position_with_its_reply():
    env = make("Nim", heaps="2-2", last="wins", opponent="perfect")
    env.reset(seed=0)
    assert env.step(2)[1:3] == (-1.0, True)


@pytest.mark.parametrize(
    ("name", "settings", "reward"), [("Othello", {}, -1), ("Othello", {"reward": "margin"}, -64), ("SameGame", {}, 0)]
)
def test_an_illegal_action_ends_the_episode_or_raises(name, settings, reward):
    env = make(name, **settings)
    illegal = env.reset(seed=1)[1]["action_mask"].argmin()
    _, got, terminated, _, info = env.step(illegal)
    assert (got, terminated, info["illegal"]) == (reward, True, True)
    with pytest.raises(ValueError, match="environment 0.*reset"):
        env.step(illegal)

    env = make(name, illegal="raise", **settings).unwrapped
    env.reset(seed=1)
    before = env.position()
    for action, error in [(illegal, ValueError), (10**6, ValueError), (1.0, TypeError), (np.array([1, 2]), TypeError)]:
        with pytest.raises(error, match="environment 0"):
            env.step(action)
    assert env.position() == before


def test_an_episode_starts_from_a_position():
    env = make("Gomoku", size=3, connect=3).unwrapped
    env.reset(options={"position": "XX-/OO-/--- X"})
    for bad in ["XXX/OO-/--- O", "nonsense"]:
        with pytest.raises(ValueError):
            env.reset(options={"position": bad})
    with pytest.raises(ValueError, match="did you mean 'position'"):
        env.reset(options={"postion": "---/---/--- X"})
    assert env.step(2)[1:3] == (1.0, True)


@pytest.mark.parametrize("name", SMALL)
def test_copies_and_pickles_go_on_alike(name):
    env = make(name, **SMALL[name])
    env.reset(seed=5)
    env.step(env.unwrapped.action_masks().argmax())

    def future(env):
        seen = []
        for _ in range(40):
            seen.append(env.step(env.unwrapped.action_masks().argmax()))
            if seen[-1][2]:
                seen.append(env.reset())
        return tuple(seen)

    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = future(env)
    assert all(data_equivalence(future(twin), expected, exact=True) for twin in twins)


@pytest.mark.parametrize("name", SMALL)
def test_rendering_shows_a_move(name):
    for mode in ["ansi", "rgb_array"]:
        env = make(name, render_mode=mode)
        _, info = env.reset(seed=0)
        before = env.render()
        env.step(info["action_mask"].argmax())
        assert np.shape(before) == np.shape(env.render()) and not np.array_equal(before, env.render())


def test_a_function_can_be_the_opponent():
    finals = []
    for opponent in [first_legal, "greedy"]:
        env = make("Othello", opponent=opponent).unwrapped
        env.reset(seed=0)
        while not env.step(env.action_masks().argmax())[2]:
            pass
        finals.append(env.position())
    assert finals[0] == finals[1]


def test_an_opponents_exception_arrives_and_a_reset_recovers():
    answers = iter([lambda mask: 1 / 0, np.argmax])
    env = make("Othello", opponent=lambda _, mask: next(answers)(mask))
    env.reset()
    with pytest.raises(ZeroDivisionError):
        env.step(19)
    env.reset()
    assert env.step(19)[0][2].sum() == 58


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", SMALL)
def test_the_native_vector_agrees_with_gymnasiums_own_loop(name, mode):
    settings = {"id": f"plyground/{name}-v0", "num_envs": 6, "max_episode_steps": 4, **SMALL[name]}
    native = gymnasium.make_vec(**settings, autoreset_mode=mode, threads=2)
    loop = gymnasium.make_vec(**settings, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(native, plyground.GymVectorEnv) and native.metadata["autoreset_mode"] == mode
    assert native.observation_space == loop.observation_space and native.action_space == loop.action_space
    assert data_equivalence(native.reset(seed=7), loop.reset(seed=7), exact=True)
    chance, ended = np.random.default_rng(0), 0
    for _ in range(60):
        actions = np.where(chance.random(6) < 0.05, 0, native.sample_actions())
        step = native.step(actions)
        assert data_equivalence(step, loop.step(actions), exact=True)
        done = step[2] | step[3]
        ended += done.sum()
        if mode == AutoresetMode.DISABLED and done.any():
            with pytest.raises(ValueError, match=f"environment {done.argmax()}: the episode has ended"):
                native.step(native.sample_actions())
            ours, theirs = (envs.reset(options={"reset_mask": done})[0] for envs in (native, loop))
            assert np.array_equal(ours, theirs)
    assert ended > 30


def test_an_illegal_action_in_samegame_pays_no_better_than_the_only_legal_one():
    env = make("SameGame", rows=1, cols=9, colours=3, scoring="standard")
    rewards = []
    for action in (0, 8):
        env.reset(options={"position": "001212121"})
        rewards.append(env.step(action)[1])
    assert rewards == [-5, -5]


def vectors(mode, **settings):
    """Ours, and Gymnasium's own loop over single environments."""
    settings = {"id": "plyground/Othello-v0", "num_envs": 3, "size": 4, **settings}
    loop = gymnasium.make_vec(**settings, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    return gymnasium.make_vec(**settings, autoreset_mode=mode), loop


@pytest.mark.parametrize("mode", AutoresetMode)
def test_lists_of_frames_and_calls_agree_with_gymnasiums_own_loop(mode):
    both = vectors(mode, render_mode="rgb_array_list")
    for envs in both:
        envs.reset(seed=1)
    for step in range(20):
        actions = both[0].sample_actions()[:, None]
        for envs in both:
            done = envs.step(actions)[2]
            if mode == AutoresetMode.DISABLED and done.any():
                envs.reset(options={"reset_mask": done})
        for name in ["action_masks", "seat", "position", "game", "action_space", "render"][: 6 if step % 3 else 5]:
            assert data_equivalence(both[0].call(name), both[1].get_attr(name), exact=True), name
    with pytest.raises(AttributeError, match="action_masks"):
        both[0].get_attr("step")


def test_the_human_mode_prints_each_position(capsys):
    env, (ours, loop) = make("Nim", render_mode="human"), vectors(AutoresetMode.SAME_STEP, render_mode="human")
    env.reset()
    assert capsys.readouterr().out == plyground.State("nim").render() + "\n" and env.render() is None
    capsys.readouterr()
    printed = []
    for envs in (ours, loop):
        envs.step(envs.reset(seed=1)[1]["action_mask"].argmax(axis=1))
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] and printed[0].count("a b c d") == 6


def test_episode_statistics_are_true_when_only_some_environments_reset():
    native = vectors(AutoresetMode.DISABLED)[0]
    envs, lengths, ended = gymnasium.wrappers.vector.RecordEpisodeStatistics(native), np.zeros(3), 0
    envs.reset(seed=1)
    for _ in range(60):
        _, _, done, _, info = envs.step(native.sample_actions())
        lengths += 1
        if done.any():
            assert np.array_equal(info["episode"]["l"], lengths * done)
            envs.reset(options={"reset_mask": done})
            lengths[done], ended = 0, ended + (not done.all())
    assert ended > 5


def test_episode_statistics_agree_with_gymnasiums_own_loop_once_it_leaves_the_mask_for_the_wrapper():
    class Kept(dict):
        pop = dict.get

    native, loop = vectors(AutoresetMode.DISABLED)
    both = [gymnasium.wrappers.vector.RecordEpisodeStatistics(envs) for envs in (native, loop)]
    for envs in both:
        envs.reset(seed=1)
    for _ in range(60):
        actions = native.sample_actions()
        for envs in both:
            if (done := envs.step(actions)[2]).any():
                envs.reset(options=Kept(reset_mask=done))
    assert both[0].length_queue == both[1].length_queue and both[0].return_queue == both[1].return_queue
    assert len(both[0].length_queue) > 10
