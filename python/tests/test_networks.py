import time

import numpy as np
import onnxruntime
import plyground
import pytest
from plyground import State


class Hashed:
    """Arbitrary opinions in whole numbers, so that no rounding depends on the batch."""

    def __init__(self, pause=0):
        self.sizes, self.pause = [], pause

    def __call__(self, observations, masks):
        self.sizes.append(len(masks))
        time.sleep(self.pause)
        flat = observations.reshape(len(masks), -1).astype(np.int64)
        keys = flat @ np.arange(flat.shape[1]) ** 2
        logits = (keys[:, None] * np.arange(masks.shape[1]) % 7) / 4
        return (keys % 11 - 5) / 8, np.where(masks, logits, -np.inf)


def through_onnx(model, path):
    model.export(path)
    session, unit = onnxruntime.InferenceSession(path), model.info["unit"]

    def network(observations, masks):
        values, logits = session.run(None, {"observation": observations})
        return np.tanh(values / unit.get("scale", 1)), logits

    return network


@pytest.mark.parametrize("player", ["mcts:sims=60,batch=1,model={}", "policy:model={}", "montecarlo:sims=4,model={}"])
def test_our_model_through_onnxruntime_picks_the_built_in_ones_moves(player, tmp_path):
    networks = {"onnx": through_onnx(plyground.load_model("learned", "othello"), tmp_path / "model.onnx")}
    state, random = State("othello"), np.random.default_rng(1)
    while state.to_move() is not None:
        if len(state.history()) % 4 == 3:
            theirs, ours = (plyground.analyze(state, player.format(m), networks=networks) for m in ("onnx", "learned"))
            assert theirs["best"] == ours["best"] and theirs["value"] == pytest.approx(ours["value"], abs=1e-3)
        state = state.child(random.choice(state.legal_actions()))


def test_alphabeta_backs_up_a_networks_values_as_a_plain_minimax_does():
    def negamax(state, depth):
        if depth == 0:
            return Hashed()(state.observation()[None], state.mask()[None])[0][0]
        return max(-negamax(state.child(action), depth - 1) for action in state.legal_actions())

    state = State("othello", moves="f5 d6 c3")
    found = plyground.analyze(state, "alphabeta:depth=3,eval=net", networks={"net": Hashed()})
    assert found["value"] == negamax(state, 3)


@pytest.mark.parametrize("game", ["othello", "samegame"])
def test_a_search_gathers_its_leaves(game):
    network = Hashed()
    found = plyground.analyze(State(game), "mcts:sims=400,model=net,batch=16", networks={"net": network})
    assert sum(move["visits"] for move in found["moves"]) == 400
    assert max(network.sizes) == 16 and len(network.sizes) < 60


def test_the_games_of_a_match_share_calls_and_play_the_same():
    alone, shared = Hashed(), Hashed(pause=0.001)
    results = [
        plyground.evaluate("othello:size=6", ["mcts:sims=8,model=n", "random"], games=16, threads=t, networks={"n": n})
        for t, n in [(1, alone), (8, shared)]
    ]
    assert results[0]["players"][0]["mean_margin"] == results[1]["players"][0]["mean_margin"]
    assert sum(alone.sizes) == sum(shared.sizes) and max(alone.sizes) == 1 < max(shared.sizes)


def test_self_play_batches_across_games_and_does_not_depend_on_it(tmp_path):
    networks = {1: Hashed(), 8: Hashed()}
    one, many = (
        np.load(plyground.selfplay("othello:size=4", n, out=tmp_path / str(b), games=16, sims=8, batch=b)["shards"][0])
        for b, n in networks.items()
    )
    assert all(np.array_equal(one[name], many[name]) for name in ["observations", "masks", "policies", "values"])
    assert [max(network.sizes) for network in networks.values()] == [1, 8]
    assert plyground.selfplay("nim", plyground.load_model("learned", "nim"), out=tmp_path / "m", games=3)["games"] == 3


FAULTS = [
    (lambda values, logits: 1 / 0, ZeroDivisionError, "zero"),
    (lambda values, logits: None, ValueError, "returned one NoneType for a batch with the position .*/"),
    (lambda values, logits: (logits, values), ValueError, r"values of shape \(\d+, 37\)"),
    (lambda values, logits: (values, logits[:, 1:]), ValueError, r"logits of shape \(\d+, 36\)"),
    (lambda values, logits: (values * np.nan, logits), ValueError, "the value NaN in the position .*/"),
    (lambda values, logits: (values, logits - np.inf), ValueError, "the logit -inf for the legal action"),
]


@pytest.mark.parametrize(("spoil", "error", "message"), FAULTS)
def test_a_networks_fault_ends_each_job_and_keeps_what_was_done(spoil, error, message, tmp_path):
    def failing_after(calls):
        network = Hashed()
        return lambda *batch: network(*batch) if len(network.sizes) < calls else spoil(*network(*batch))

    for player in ["mcts:model=n,batch=4", "alphabeta:depth=30,eval=n", "montecarlo:model=n", "policy:model=n"]:
        with pytest.raises(error, match=message):
            plyground.evaluate("othello:size=6", [player, "random"], threads=3, networks={"n": failing_after(20)})
    with pytest.raises(error, match=message):
        plyground.selfplay("othello:size=6", failing_after(300), out=tmp_path, sims=2, batch=2)
    assert len(np.load(tmp_path / "shard-00000.npz")["values"]) > 20


def softmax(logits, kind):
    weights = np.exp(logits)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(kind)


@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize("is_masked", [True, False])
def test_probabilities_given_for_logits_are_refused(kind, is_masked):
    def network(observations, masks):
        logits = np.sin(np.arange(65)) + np.where(masks | (not is_masked), 0, -np.inf)
        return np.zeros(len(masks)), softmax(logits, kind)

    with pytest.raises(ValueError, match="network `net` .* look like probabilities; return logits"):
        plyground.analyze(State("othello", moves="f5"), "mcts:sims=20,model=net", networks={"net": network})


@pytest.mark.parametrize("logits", [lambda m: m / m.sum(1, keepdims=True), lambda m: m & (m.cumsum(1) == 1)])
def test_equal_or_whole_logits_are_not_taken_for_probabilities(logits):
    networks = {"net": lambda _, masks: (np.zeros(len(masks)), logits(masks))}
    assert plyground.analyze(State("othello"), "mcts:sims=50,model=net", networks=networks)["playouts"] == 50
