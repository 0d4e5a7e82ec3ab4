import itertools
import pickle
import random
import threading

import numpy as np
import onnxruntime
import plyground
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test
from plyground import State, openspiel

QUICK = {"progress.games": 2, "evaluation.games": 4}


class Takeaway(plyground.Game):
    """Take one to three counters, and whoever takes the last wins. A multiple of four is lost."""

    num_actions = 3
    observation_shape = (14,)

    def start(self, seed):
        return (10 + seed % 4, 0)

    def to_move(self, state):
        return state[1] if state[0] else None

    def legal_actions(self, state):
        return range(min(3, state[0]))

    def child(self, state, action):
        return (state[0] - action - 1, 1 - state[1])

    def score(self, state):
        return 1 if state[1] else -1

    def observation(self, state):
        return np.arange(14) == state[0]


def changed(**members):
    return type("Takeaway", (Takeaway,), members)()


def test_a_game_is_checked_solved_learned_and_exported(tmp_path):
    game = Takeaway()
    plyground.check_game(game)
    run = plyground.train(game=game, out=tmp_path / "run", set={**QUICK, "budget.games": 1500})
    model = pickle.loads(pickle.dumps(plyground.load_model(run["folder"], game)))
    states = [State(game, position=repr((left, 0))) for left in range(1, 12)]
    winning = [left % 4 > 0 for left in range(1, 12)]
    assert [plyground.analyze(state, "perfect")["value"] > 0 for state in states] == winning
    values = model.predict(states)[0]
    assert (values > 0).tolist() == winning
    session = onnxruntime.InferenceSession(model.export(tmp_path / "model.onnx")["path"])
    exported = session.run(None, {"observation": np.stack([state.observation() for state in states])})[0]
    assert exported == pytest.approx(values, abs=1e-4)
    assert model.export(tmp_path / "model.h")["format"] == "c"
    with pytest.raises(ValueError, match="python_takeaway; pass that game"):
        plyground.load_model(run["folder"])


@pytest.mark.parametrize("make", [Takeaway, lambda: openspiel.game("dots_and_boxes")])
def test_the_environments_take_a_game(make):
    check_env(plyground.GymEnv(make(), opponent="mcts:sims=5", colour="random"), skip_render_check=True)
    api_test(plyground.pettingzoo.env(make(), render_mode="rgb_array"), 50)
    envs = plyground.VecEnv(make(), 4, threads=2)
    for _ in range(30):
        observations, _, _, masks = envs.step(envs.sample_actions())
        states = [State(make(), position=position) for position in envs.positions()[:1]]
        assert np.array_equal(states[0].observation(), observations[0]) and np.array_equal(states[0].mask(), masks[0])
        assert states[0].to_move() == envs.to_move()[0]
    assert pickle.loads(pickle.dumps(envs)).positions() == envs.positions()


def marks_late_moves(game, state, action):
    """It changes a list that the parent shares, but not in the first move."""
    if state[0] < 9:
        state[2].append(action)
    return (*Takeaway.child(game, state, action), state[2])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"legal_actions": lambda *_: [3]}, r"`legal_actions` returned \[3\] in the position \(1\d, 0\)"),
        ({"legal_actions": lambda *_: []}, "one or more ids"),
        ({"legal_actions": lambda _, state: (np.arange(3) < state[0]).astype(int)}, "each once; for a mask"),
        ({"legal_actions": lambda *_: [False, True]}, "for a mask"),
        ({"legal_actions": lambda *_: np.array([False, True])}, "for a mask"),
        ({"child": lambda _, state, a: (max(state[0] - random.randint(1, 9), 0), 0)}, "not repeatable"),
        ({"child": lambda _, state, a: (max(state[0] + a - 2, 0), 0)}, "repeats an earlier position"),
        ({"start": lambda *_: (9, 0, []), "child": marks_late_moves}, r"position \(\d, ., \[\]\), `child` changed"),
        ({"start": lambda *_: [9, 0], "legal_actions": lambda _, state: state.append(0) or [0]}, "`legal_actions`, "),
        ({"to_move": lambda *_: 2}, "`to_move` returned 2"),
        ({"score": lambda *_: float("nan")}, r"`score` returned nan in the position \(0, "),
        ({"score": lambda *_: 5}, "largest_margin"),
        ({"observation": lambda *_: np.zeros((2, 7))}, r"observation_shape`, not \[2, 7\]"),
        ({"observation": lambda *_: np.full(14, 2)}, "zeros and ones"),
        ({"start": lambda *_: [9, 0], "child": lambda _, state, a: state.reverse() or state}, "changed the state"),
        ({"start": lambda *_: np.array([9, 0])}, "define `position` and `parse_position`"),
        ({"move_name": lambda *_: "same"}, "parse_move"),
        ({"num_actions": 0}, "num_actions"),
        ({"symmetries": lambda _: [([0], [0])]}, "permutation"),
    ],
)
def test_a_broken_promise_is_named_by_the_check_and_before_a_job(members, message, tmp_path):
    game = changed(**members)
    pytest.raises(ValueError, plyground.check_game, game).match(message)
    if "move_name" not in members:
        pytest.raises(ValueError, plyground.evaluate, game, ["random", "random"]).match(message)
        pytest.raises(ValueError, plyground.train, game=game, out=tmp_path / "run").match(message)
        assert not (tmp_path / "run").exists()


def test_a_line_of_play_that_goes_round_ends_a_match_though_the_check_missed_it():
    game = changed(child=lambda _, state, a: (max(state[0] - a, 0), 1 - state[1]), _check_quickly=lambda _: None)
    stalling = plyground.player(lambda state: 0)
    with pytest.raises(ValueError, match="repeats an earlier position"):
        plyground.evaluate(game, [stalling, stalling], games=2, openings="none")
    with pytest.raises(ValueError, match="repeats an earlier position"):
        plyground.analyze(State(game), "perfect")
    env = plyground.Env(game)
    assert not any(env.step(0)[2] for _ in range(600))


def test_numpys_numbers_in_a_state_count_as_pythons(tmp_path):
    game = changed(child=lambda _, state, action: (np.int64(state[0]) - action - 1, np.uint8(1 - state[1])))
    assert State(game, moves=[0], position="(9, 0)") == State(game, position="(8, 1)")
    plyground.selfplay(game, lambda _, masks: (masks[:, 0] * 0, masks), out=tmp_path, games=20, sims=2, random_plies=0)
    run = plyground.train(game=game, data=tmp_path, out=tmp_path / "run", set=QUICK, evaluate=False)
    assert run["held_out"]["positions"] > 0


def failing(method, calls):
    """The quick check is left out, so that the fault comes in the job itself."""
    count = itertools.count()
    broken = {method: lambda *given: getattr(Takeaway, method)(*given) if next(count) < calls else 1 / 0}
    return changed(**broken, _check_quickly=lambda _: None)


@pytest.mark.parametrize("method", ["start", "to_move", "legal_actions", "child", "score", "observation", "position"])
def test_an_exception_in_the_rules_ends_the_job_whenever_it_comes(method, capfd):
    def network(observations, masks):
        return np.zeros(len(masks)), masks

    players = ["mcts:sims=9,model=n,batch=3", "alphabeta:depth=3,eval=n", "mcts:sims=9", "perfect"]
    for calls in [0, 1, 2, 3, 5, 8, 13, 21, 34, 55]:
        with pytest.raises(ZeroDivisionError):
            plyground.evaluate(failing(method, calls), players, games=200, threads=2, networks={"n": network})
    assert "panicked" not in capfd.readouterr().err


@pytest.mark.parametrize("method", ["child", "observation"])
def test_a_run_whose_rules_failed_resumes_to_the_model_of_one_that_went_on(method, tmp_path):
    settings = {"set": {"progress.players": [], "budget.games": 300}, "evaluate": False}
    plyground.train(game=Takeaway(), out=tmp_path / "whole", **settings)
    game, broken = Takeaway(), getattr(failing(method, 50), method)
    with pytest.raises(ZeroDivisionError):
        plyground.train(
            game=game,
            out=tmp_path / "parts",
            progress=lambda now: now["games"] and setattr(game, method, broken),
            **settings,
        )
    assert 0 < plyground.load_model(tmp_path / "parts", Takeaway()).info["cost"]["games"] < 300
    plyground.train(tmp_path / "parts", game=Takeaway(), resume=True, evaluate=False)
    positions = [repr((left, 0)) for left in range(1, 14)]
    whole, parts = (
        plyground.load_model(tmp_path / run, Takeaway()).predict(positions)[0] for run in ("whole", "parts")
    )
    assert np.array_equal(whole, parts)


def test_a_thread_keeps_its_python_state_between_calls(tmp_path):
    local, fresh = threading.local(), []

    def child(game, state, action):
        fresh.append(not hasattr(local, "seen"))
        local.seen = True
        return Takeaway.child(game, state, action)

    plyground.train(game=changed(child=child), out=tmp_path, set=QUICK | {"budget.games": 200})
    assert sum(fresh) < len(fresh) / 100


def test_perfect_play_tells_a_designer_whom_the_game_favours():
    def match(game):
        return plyground.evaluate(game, ["perfect", "perfect"], openings="none", games=20)

    assert match(changed(start=lambda self, seed: (12, 0)))["verdict"].endswith("a win for the second player.")
    # The first mover need not be player 0.
    assert match(changed(start=lambda self, seed: (11, 1)))["first_mover"]["score"] == 1
    assert "perfect play" not in match(Takeaway())["verdict"]


def test_a_c_headers_comment_lists_the_codes_of_its_own_game(tmp_path):
    def comment(model):
        model.export(tmp_path / "model.h", force=True)
        return (tmp_path / "model.h").read_text().partition("*/")[0]

    game = changed(observation_shape=(2, 1, 14), observation=lambda _, s: [np.arange(14) == s[0], np.arange(14) < 4])
    run = plyground.train(
        game=game, out=tmp_path / "run", set={"progress.players": [], "budget.games": 1}, evaluate=False
    )
    own = comment(plyground.load_model(run["model"], game))
    assert "1 to 2 where only one does" in own and "3 where just the planes [0, 1] do" in own and "opponent" not in own
    assert "1 for the player to move and 2 for the opponent" in comment(plyground.load_model("learned", "gomoku"))
