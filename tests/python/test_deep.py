"""The resnet in a game from outside, and self-play shards as numpy reads them."""

import json
import unittest

import numpy as np
import programs
from programs import CONNECT_FOUR, documented, new_folder, plyground, resnets, trained


def shards(model, *arguments):
    written = model.call("selfplay", "--out", new_folder(), "--sims", 8, *arguments)
    files = [dict(np.load(path)) for path in written["shards"]]
    arrays = {name: np.concatenate([file[name] for file in files]) for name in files[0] if name != "metadata"}
    return written, json.loads(files[0]["metadata"].item()), arrays


class Shards(unittest.TestCase):
    def test_either_kind_of_model_gives_targets_on_legal_actions(self):
        for model in [trained("othello"), trained("samegame:size=8"), trained("connect4"), *resnets()]:
            with self.subTest(model.game):
                written, metadata, data = shards(model, "--games", 10)
                self.assertEqual({len(array) for array in data.values()}, {written["positions"]})
                self.assertEqual(data.pop("positions", None) is not None, "connect4" in model.game)
                self.assertEqual([array.dtype for array in data.values()], ["uint8", "bool", "float32", "float32"])
                self.assertEqual((written["games"], metadata["game"]), (10, written["game"]))
                np.testing.assert_allclose(data["policies"].sum(axis=1), 1, atol=1e-5)
                self.assertFalse(data["policies"][~data["masks"]].any())

    def test_a_value_is_the_result_for_the_player_to_move(self):
        # In Gomoku only the last mover can win, and turns alternate.
        _, _, data = shards(trained("gomoku:size=9"), "--games", 20, "--random-plies", 0)
        self.assertTrue(np.array_equal(data["masks"], data["observations"][:, 2].reshape(-1, 81)))
        games = np.split(data["values"], np.flatnonzero(data["masks"].all(axis=1))[1:])
        self.assertEqual(len(games), 20)
        for values in games:
            won = (-1.0) ** np.arange(len(values))[::-1]
            np.testing.assert_allclose(values, won if len(values) < 81 else won * round(values[-1]), atol=1e-5)

    def test_a_seed_gives_the_same_on_any_threads_however_many_shards(self):
        model = trained("gomoku:size=9").on("gomoku:size=50")
        (written, _, one), (_, _, three) = (shards(model, "--games", 60, "--threads", count) for count in (1, 3))
        self.assertGreater(len(written["shards"]), 1)
        self.assertEqual(len(one["values"]), written["positions"])
        self.assertTrue(all(np.array_equal(one[name], three[name]) for name in one))

    def test_a_folder_in_use_is_refused(self):
        run = trained("othello").path.parent
        self.assertIn("in use", programs.run("selfplay", run, "--out", run, status=2).stderr)

    def test_the_manuals_reader_runs(self):
        out, scope = new_folder(), {}
        written = trained("othello").call("selfplay", "--out", out, "--games", 3)
        exec(documented("python", "deep.md")[0], scope)  # noqa: S102
        self.assertEqual(scope["read_shards"](out)["observations"].shape, (written["positions"], 3, 8, 8))


class OutsideGame(unittest.TestCase):
    def test_a_resnet_learns_connect_four(self):
        out = new_folder() / "run"
        settings = ["game=connect4", "budget.games=1500", "model.channels=16", "model.blocks=1", "selfplay.sims=12"]
        settings += ["selfplay.round=16", "learner.batch=32", "progress.players=[]", "evaluation.players=[]"]
        flags = [word for setting in settings for word in ("--set", setting)]
        plyground("train", "othello-resnet", "--out", out, *flags, program=CONNECT_FOUR)
        players = ["--player", f"policy:model={out}", "--player", "random"]
        match = plyground("eval", "--game", "connect4", *players, "--games", 200, program=CONNECT_FOUR)
        self.assertGreater(match["players"][0]["score"], 0.85)
