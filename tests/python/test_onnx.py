"""ONNX graphs under onnx's checker and onnxruntime, against `plyground predict`."""

import unittest

import numpy as np
import onnx
import onnxruntime
from programs import (
    documented_function,
    large_tiles,
    line_models,
    resnets,
    scrambled,
    threat_models,
    trained,
    tuple_models,
)

TOLERANCE = 1e-4
BATCHES = [slice(0, 1), slice(1, 200), slice(200, 600), slice(600, 1000)]


class Graphs(unittest.TestCase):
    def export(self, model):
        path = model.export("model.onnx")
        onnx.checker.check_model(path, full_check=True)
        return onnxruntime.InferenceSession(path), path

    def compare(self, predictions, values, logits):
        expected, scales = np.array([[found["value"], found.get("scale", 1)] for found in predictions]).T
        self.assertGreater(len(set(expected)), 5)
        np.testing.assert_allclose(values / scales, expected / scales, rtol=0, atol=TOLERANCE)
        expected = np.concatenate([found["logits"] for found in predictions])
        np.testing.assert_allclose(np.concatenate(logits), expected, rtol=0, atol=TOLERANCE)

    def check_from_observations(self, models):
        for model in models:
            with self.subTest(model.game):
                (session, path), predictions = self.export(model), model.predictions()
                (given,) = session.get_inputs()
                observations = np.array([found["observation"] for found in predictions], np.float32)
                observations = observations.reshape(1000, *given.shape[1:])
                results = [session.run(["value", "logits"], {"observation": observations[at]}) for at in BATCHES]
                values, logits = map(np.concatenate, zip(*results, strict=True))
                self.assertTrue(np.isfinite(logits).all())
                legal = [row[found["actions"]] for row, found in zip(logits, predictions, strict=True)]
                self.compare(predictions, values, legal)

                expected = np.zeros((50, logits.shape[1]))
                for row, found in zip(expected, predictions, strict=False):
                    row[found["actions"]] = found["priors"]
                _, priors = documented_function("value_and_prior")(path, observations[:50], expected > 0)
                np.testing.assert_allclose(priors, expected, rtol=0, atol=TOLERANCE)

    def test_tuples_are_looked_up_in_the_graph(self):
        self.check_from_observations([trained("othello"), *tuple_models()])

    def test_gomokus_lines_are_looked_up_in_the_graph(self):
        self.check_from_observations(line_models())

    def test_gomokus_threat_maps_are_computed_in_the_graph(self):
        self.check_from_observations([trained("gomoku:size=9"), *threat_models()[1:]])

    def test_nims_heaps_are_sorted_in_the_graph(self):
        larger = scrambled("nim:heaps=6-2-7-4-5")
        self.check_from_observations([larger, larger.on("nim:heaps=3-5-4"), larger.on("nim:heaps=0-2-0-3-1-0-4")])

    def test_the_games_with_chance_find_their_features_in_the_graph(self):
        self.check_from_observations([scrambled("2048"), scrambled("pig"), scrambled("pig:target=7")])

    def test_large_tiles_get_their_codes_in_the_graph(self):
        model = scrambled("2048")
        session, predictions = self.export(model)[0], model.call("predict", "--positions", large_tiles(), "--inputs")
        observations = np.array([found["observation"] for found in predictions], np.float32).reshape(-1, 15, 4, 4)
        values, logits = session.run(["value", "logits"], {"observation": observations})
        self.compare(predictions, values, [row[p["actions"]] for row, p in zip(logits, predictions, strict=True)])

    def test_a_resnet_of_each_game(self):
        self.check_from_observations([trained("othello:size=4", config="othello-resnet"), *resnets()])

    def test_other_features_are_inputs(self):
        same = "samegame:size=8"
        for model in [trained(same), scrambled(same), scrambled("gomoku:rows=2,cols=10,connect=8")]:
            with self.subTest(model.game):
                (session, _), predictions = self.export(model), model.predictions()
                values, logits = session.run(["value", "logits"], documented_function("feature_inputs")(predictions))
                legal = [row[: len(found["legal"])] for row, found in zip(logits, predictions, strict=True)]
                self.compare(predictions, values, legal)

    def test_the_graph_says_which_game_it_is_for_and_whose_value_it_gives(self):
        session, _ = self.export(scrambled("gomoku:size=9").on("gomoku:size=11"))
        entries = session.get_modelmeta().custom_metadata_map
        self.assertEqual(entries["game"], "gomoku:rows=11,cols=11,connect=5")
        self.assertEqual(entries["point_of_view"], "player to move")
        self.assertEqual([output.shape for output in session.get_outputs()], [["batch"], ["batch", 121]])
