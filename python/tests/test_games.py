import itertools
import pickle

import numpy as np
import onnxruntime
import plyground
import pyspiel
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


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"legal_actions": lambda *_: [3]}, r"`legal_actions` returned \[3\] in the position \(1\d, 0\)"),
        ({"legal_actions": lambda *_: []}, "one or more ids"),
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
def test_a_broken_promise_is_named(members, message):
    with pytest.raises(ValueError, match=message):
        plyground.check_game(changed(**members))


def failing(method, calls):
    count = itertools.count()
    return changed(**{method: lambda *given: getattr(Takeaway, method)(*given) if next(count) < calls else 1 / 0})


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


SPIEL_GAMES = ["connect_four", "breakthrough(rows=5,columns=4)", "mancala", "cliff_walking", "morpion_solitaire"]


@pytest.mark.parametrize("name", SPIEL_GAMES)
def test_an_openspiel_game_keeps_its_rules_and_trains(name, tmp_path):
    game, theirs, random = openspiel.game(name), pyspiel.load_game(name).new_initial_state(), np.random.default_rng(1)
    state = State(game)
    while not theirs.is_terminal():
        assert (state.to_move(), state.legal_actions()) == (theirs.current_player(), theirs.legal_actions())
        action = random.choice(theirs.legal_actions())
        state = state.child(action)
        theirs.apply_action(action)
    assert state.to_move() is None and state.returns() == theirs.returns()
    # Each child of such a game is played from the start, which is slow.
    if name in openspiel.UNCOPYABLE:
        return
    plyground.check_game(game, games=2)
    settings = {"progress.players": [], "budget.games": 4}
    assert plyground.train(game=game, out=tmp_path, set=settings, evaluate=False)["games"] == 4


def test_an_openspiel_observation_is_its_tensor_and_its_playouts_reach_the_end():
    game = openspiel.game("tic_tac_toe")
    theirs = pyspiel.load_game("tic_tac_toe").new_initial_state().child(4)
    assert State(game, moves=[4]).observation()[3:].ravel().tolist() == theirs.observation_tensor()
    # After X takes the centre, it wins 97 and loses 27 of 140 random games.
    found = plyground.analyze(State(game), "montecarlo:playouts=400")
    assert found["best"] == "b2" and found["value"] == pytest.approx(0.5, abs=0.12)


def test_counts_and_the_turn_show_in_an_openspiel_observation():
    game = openspiel.game("mancala")
    states = [State(game, moves=[1]), *(State(game).child(action) for action in State(game).legal_actions()[1:])]
    assert len({state.observation().tobytes() for state in states}) == 6
    halves = [state.observation().reshape(2, -1).sum(axis=1).tolist() for state in states]
    assert halves == [[[16, 0], [0, 16]][state.to_move()] for state in states]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("backgammon", "chance moves"),
        ("phantom_ttt", "hidden information"),
        ("oshi_zumo", "not made in turn"),
        ("chinese_checkers(players=3)", "3 players"),
        ("conect_four", "cannot load"),
    ],
)
def test_other_openspiel_games_are_refused_with_the_reason(name, reason):
    with pytest.raises(ValueError, match=reason):
        openspiel.game(name)
