import json
import pickle
import subprocess
import sys

import numpy as np
import plyground
import pytest
from plyground import State


def perft(state, depth):
    return sum(perft(state.child(action), depth - 1) for action in state.legal_actions()) if depth else 1


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "plyground", *arguments, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


def test_children_give_othellos_published_counts():
    assert [perft(State("othello"), depth) for depth in range(1, 6)] == [4, 12, 56, 244, 1396]


@pytest.mark.parametrize("game", ["othello:size=4", "gomoku:size=4,connect=3", "samegame:size=5,colours=2", "nim"])
def test_a_state_shows_what_an_environment_and_the_command_do(game):
    env, state, random = plyground.Env(game, seed=3), State(game, seed=3), np.random.default_rng(1)
    (observation, mask), names = env.reset(), []
    while True:
        assert np.array_equal(state.observation(), observation) and np.array_equal(state.mask(), mask)
        assert (state.to_move(), state.position(), state.render()) == (env.to_move(), env.position(), env.render())
        twin = pickle.loads(pickle.dumps(state))
        assert twin == state and hash(twin) == hash(state) and twin.history() == state.history()
        if state.to_move() is None:
            break
        action = random.choice(state.legal_actions())
        names.append(state.move_name(action))
        assert state.child(names[-1].upper()) == state.child(action) != state
        state, (observation, _, _, mask) = state.child(action), env.step(action)
    replay = command("replay", "--game", game, "--seed", "3", "--moves", " ".join(names))
    assert (state.returns(), state.score()) == (replay["returns"], replay["margin"])
    assert state == State(game, moves=" ".join(names), seed=3) and state.picture().ndim == 3


def test_transpositions_are_one_state_and_a_position_sets_the_size():
    assert len({State("gomoku", moves="a1 b1 c1"), State("gomoku", moves="c1 b1 a1")}) == 1
    assert State("nim", position="9-9") == State("nim:heaps=9-9") != "text"


def test_bad_moves_name_the_position():
    state = State("nim:heaps=1-2")
    with pytest.raises(ValueError, match="position 1-2.*not a legal move"):
        state.child("a2")
    with pytest.raises(ValueError, match="over"):
        state.child("a1").child("b2").child(0)
    with pytest.raises(TypeError, match="instance of plyground.Game"):
        State(None)


def test_analyze_returns_what_the_command_prints():
    player = "mcts:sims=200,model=learned,batch=4"
    ours = plyground.analyze(State("othello", moves="f5 d6"), player)
    assert ours | {"seconds": 0} == command("analyze", "--game", "othello", "--moves", "f5 d6", "--player", player) | {
        "seconds": 0
    }


def test_a_player_of_states_plays_as_the_built_in_one_that_it_copies():
    def perfect(state):
        return plyground.analyze(state, "perfect")["best"]

    ours, built_in = (
        plyground.evaluate("nim", [player, "random"], games=20)["players"][0]
        for player in (plyground.player(perfect, deterministic=True), "perfect")
    )
    assert ours["wins"] == built_in["wins"] > 10 and ours["name"] == "perfect"
    with pytest.raises(ValueError, match="player `mine` in the position .*not a legal move"):
        plyground.evaluate("othello", [plyground.player(lambda state: 27, name="mine"), "random"])


def test_a_loaded_model_stands_for_its_path_even_after_the_file_has_changed(tmp_path):
    state, path = State("othello", moves="f5"), tmp_path / "model.safetensors"
    plyground.load_model("learned", "othello").save(path)
    with pytest.raises(ValueError, match="force=True"):
        plyground.load_model("learned", "nim").save(path)
    model = plyground.load_model(path)
    assert f"{model}" == str(path)
    path.write_text("no model any more")
    found = plyground.analyze(state, f"policy:model={model}")
    assert found["moves"] == plyground.analyze(state, "policy:model=learned")["moves"]
    assert plyground.load_model(model).predict([state])[1].max() == pytest.approx(found["moves"][0]["prior"])


@pytest.mark.parametrize(
    ("name", "kind"), [("m.onnx", "an ONNX graph"), ("m.npz", "NumPy archive"), ("m.h", "C header")]
)
def test_an_export_given_as_a_model_is_named_for_what_it_is(name, kind, tmp_path):
    plyground.load_model("learned", "gomoku").export(tmp_path / name)
    with pytest.raises(ValueError, match=f"{name}: this is .*{kind}, not a model"):
        plyground.load_model(tmp_path / name)
