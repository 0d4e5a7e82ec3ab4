from pathlib import Path

import numpy as np
import plyground
import pytest
import ray
from plyground._ray_local import private_node
from ray.cluster_utils import Cluster

GAME = "othello:size=6"
QUICK = {"progress.players": [], "evaluation.games": 10}


@pytest.fixture(scope="class")
def cluster():
    with private_node():
        cluster = Cluster()
        try:
            cluster.add_node(include_dashboard=False)
            cluster.add_node()
            cluster.wait_for_nodes()
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


def predictions(run):
    batch = plyground.VecEnv(run["game"], num_envs=200)
    for _ in range(5):
        observations = batch.step(batch.sample_actions())[0]
    return np.column_stack(plyground.load_model(run["folder"]).predict(observations))


def outcome(evaluation):
    return [(player["wins"], player["draws"], player["mean_margin"]) for player in evaluation["players"]]


class TestTwoNodes:
    @pytest.mark.parametrize(
        ("config", "changes"),
        [
            ("gomoku", {"game": "gomoku:size=7", "selfplay.search": "gumbel", "selfplay.sims": 8}),
            ("samegame", {"game": "samegame:size=6,colours=3"}),
            ("othello-resnet", {"model.channels": 16, "model.blocks": 1, "selfplay.sims": 4, "learner.reuse": 0}),
        ],
    )
    def test_workers_train_the_model_that_threads_do(self, cluster, tmp_path, config, changes):
        settings = {"set": {**QUICK, **changes, "selfplay.round": 32, "budget.games": 128}, "evaluate": False}
        spread = plyground.ray.train(config, address=cluster.address, refresh=0, out=tmp_path / "ray", **settings)
        native = plyground.train(config, out=tmp_path / "native", **settings)
        assert spread["ray"]["workers"] == 2 and spread["ray"]["answer_bytes"] > 128
        assert np.array_equal(predictions(spread), predictions(native))

    def test_a_match_gives_the_results_that_threads_do(self, cluster):
        players = [lambda observation, mask: mask.argmax(), "alphabeta:depth=2,epsilon=0.2", "mcts:sims=20"]
        spread = plyground.ray.evaluate(GAME, players, games=20, address=cluster.address)
        assert spread["ray"]["tasks"] == 60
        assert outcome(spread) == outcome(plyground.evaluate(GAME, players, games=20))
        with pytest.raises(ZeroDivisionError):
            plyground.ray.evaluate(GAME, [lambda *_: 1 / 0, "random"], address=cluster.address)

    def test_games_are_played_again_after_a_kill_for_memory_or_a_lost_answer(self, cluster, monkeypatch):
        errors = [ray.exceptions.OutOfMemoryError("killed"), ray.exceptions.ObjectLostError("00", None, "")]
        get, game, players = ray.get, plyground.openspiel.game("tic_tac_toe"), ["mcts:sims=20", "random"]

        def unlucky(reference, **settings):
            answer = get(reference, **settings)
            if isinstance(answer, bytes) and errors:
                raise errors.pop()
            return answer

        monkeypatch.setattr(ray, "get", unlucky)
        spread = plyground.ray.evaluate(game, players, games=20, address=cluster.address)
        assert not errors and spread["ray"]["retries"] >= 2
        assert outcome(spread) == outcome(plyground.evaluate(game, players, games=20))

    def test_a_model_learns_and_a_node_killed_mid_run_loses_no_game(self, cluster, tmp_path):
        def kill(now):
            if now["done"] > 0.3 and cluster.worker_nodes:
                cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)

        settings = {"set": {**QUICK, "game": GAME, "budget.games": 4000}}
        ray.init(cluster.address)
        spread = plyground.ray.train("othello", refresh=0, out=tmp_path / "ray", progress=kill, **settings)
        native = plyground.train("othello", out=tmp_path / "native", **settings)
        assert (spread["games"], spread["ray"]["lost_workers"]) == (4000, 1)
        assert 1 <= spread["ray"]["retries"] <= 2
        assert np.array_equal(predictions(spread), predictions(native))
        assert outcome(spread["evaluation"]) == outcome(native["evaluation"])
        files = [{path.name for path in Path(run["folder"]).glob("*.*")} for run in (spread, native)]
        assert files[0] == files[1]
        result = plyground.evaluate(GAME, [f"alphabeta:depth=1,eval={spread['model']}", "random"], games=200)
        assert result["players"][0]["score"] > 0.75


def test_without_an_address_a_ray_starts_on_loopback_and_ends(monkeypatch):
    def player(observation, mask):
        assert ray.util.get_node_ip_address() == "127.0.0.1"
        return mask.argmax()

    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    assert plyground.ray.evaluate("nim", [player, "random"], games=4, workers=1)["ray"]["tasks"] == 4
    assert not ray.is_initialized()
