"""Safetensors and npz files, read and written with numpy as `docs/export.md` describes them."""

import json
import unittest

import numpy as np
from programs import (
    documented_function,
    metadata,
    new_folder,
    plain_othello,
    plyground,
    resnets,
    scrambled,
    threat_models,
    trained,
    tuple_models,
)
from safetensors.numpy import load_file


def listed(features, counts):
    return sorted(np.repeat(features, counts).tolist())


def tuple_features(model, codes):
    digits, cells = model["tuples.digits"], model["tuples.cells"]
    powers = len(digits) ** np.arange(cells.shape[1])
    return model["tuples.starts"] + np.where(cells < 0, 0, digits[codes][cells]) @ powers


def combinations(model, own, other):
    """`[rows, cols]` for the player of `own`, with connect=5."""
    digits, (rows, cols) = np.pad(own + 2 * other, 4, constant_values=2), own.shape
    packed = 0
    for line, (down, across) in enumerate([(1, 1), (0, 1), (1, -1), (1, 0)]):
        corners = [(4 + down * (at - 4), 4 + across * (at - 4)) for at in range(9)]
        window = sum(3**at * digits[top : top + rows, left : left + cols] for at, (top, left) in enumerate(corners))
        packed += 13**line * model["lines.shapes"][window]
    return model["lines.combinations"][packed]


def line_move_features(model, own, other, cell):
    first, second = model["lines.members"].T[:2]
    size, (rows, cols), (row, col) = 2 * len(first), own.shape, divmod(cell, own.shape[1])
    played = own.copy()
    played[row, col] = 1
    before, after = (np.array([combinations(model, a, other), combinations(model, other, a)]) for a in (own, played))
    cases = [(first[before[side]] == shape).any() for shape in (12, 11) for side in (0, 1)]
    mine, theirs = before[:, row, col]
    edge = min(row, col, rows - 1 - row, cols - 1 - col, 4)
    features = [2 * mine, 2 * theirs + 1, size + 13 * first[mine] + first[theirs], size + 169 + edge]
    if max(first[mine], first[theirs]) >= 7 or second[mine] >= 4:
        for side, *at in np.argwhere(before != after):
            for new, c in enumerate([before[side][tuple(at)], after[side][tuple(at)]]):
                features += [size + 174 + 169 * (2 * side + new) + 13 * first[c] + second[c]] * int(first[c] >= 7)
    return sorted([*cases, True].index(True) * len(model["prior.table"]) // 5 + feature for feature in features)


class Archives(unittest.TestCase):
    def test_both_formats_hold_the_models_tensors_and_the_same_definitions_and_metadata(self):
        games = ["othello", "gomoku:size=9", "samegame:size=8", "nim:heaps=6-2-7-4-5"]
        for model in [*map(trained, games), *resnets()]:
            path = model.export("model.safetensors")
            with self.subTest(model.game), np.load(model.export("model.npz"), allow_pickle=False) as archive:
                tensors = load_file(path)
                self.assertEqual(set(archive.files), {*tensors, "metadata"})
                for name, tensor in [*tensors.items(), *load_file(model.path).items()]:
                    np.testing.assert_array_equal(archive[name], tensor, strict=True)
                self.assertEqual(json.loads(str(archive["metadata"])), metadata(path))
                self.assertEqual(
                    plyground("predict", path, "--random", 5), plyground("predict", model.path, "--random", 5)
                )

    def test_the_documented_script_gives_the_value_of_tuples(self):
        tuple_value = documented_function("tuple_value")
        for model in [trained("othello", config="othello-strong"), *tuple_models()[3:5]]:
            with self.subTest(model.game):
                path = model.export("model.safetensors")
                for found in model.predictions(300):
                    self.assertAlmostEqual(tuple_value(path, found["position"]), found["value"], delta=1e-4)

    def test_the_documented_script_gives_the_value_of_othellos_head(self):
        corner_value = documented_function("corner_value")
        for model in [trained("othello"), *tuple_models()[1:3]]:
            with self.subTest(model.game):
                path = model.export("model.safetensors")
                for found in model.predictions(100):
                    legal_cells = len(set(found["legal"]) - {"pass"})
                    self.assertAlmostEqual(
                        corner_value(path, found["position"], legal_cells), found["value"], delta=1e-4
                    )

    def test_a_configs_tuples_are_exported_with_their_images(self):
        path = tuple_models()[4].export("model.safetensors")
        plan, cells = json.loads(metadata(path)["plan"]), load_file(path)["tuples.cells"]
        self.assertEqual((plan["stages"], plan["tuples"][:2]), (3, [["a1", "b2", "c3", "b1"], ["c2"]]))
        # c2, and its images on a 6×6 board.
        self.assertEqual(sorted(cells[cells[:, 1] < 0, 0]), [8, 9, 13, 16, 19, 22, 26, 27])

    def test_othellos_definitions_give_the_features_of_moves(self):
        model = plain_othello()
        tensors = load_file(model.export("model.safetensors"))
        for found in model.predictions(40):
            after = plyground(
                "replay", "--game", model.game, "--position", found["position"], "--moves", found["legal"][0]
            )
            board, mover = after["position"].replace("/", "").split()
            codes = np.array([0 if cell == "-" else 1 if cell == mover else 2 for cell in board])
            shift = tensors["tuples.after_shifts"][sum(found["observation"][:90])]
            self.assertEqual(sorted(tuple_features(tensors, codes) + shift), sorted(found["move_features"][0]))

    def test_other_tuples_definitions_give_the_features_of_moves(self):
        model = tuple_models()[-1]
        tensors = load_file(model.export("model.safetensors"))
        for found in model.predictions(100):
            features = tuple_features(tensors, [1, 2] @ np.reshape(found["observation"], (2, 42)))
            for action, expected in zip(found["actions"], found["move_features"], strict=True):
                lookups, shifts = tensors["tuples.move_lookups"][action], tensors["tuples.move_shifts"][action]
                self.assertEqual(sorted((features[lookups] + shifts)[lookups >= 0]), sorted(expected))

    def test_the_documented_script_follows_gomokus_threat_maps(self):
        threat_features = documented_function("threat_features")
        for model in threat_models():
            path = model.export("model.safetensors")
            for found in model.predictions(60)[::4]:
                features, counts, moves = threat_features(path, found["position"])
                self.assertEqual(listed(features, counts), listed(found["features"], found["counts"]))
                self.assertEqual(moves[found["actions"]].tolist(), found["move_features"])

    def test_gomokus_definitions_give_its_shapes(self):
        model = scrambled("gomoku:size=9", "model.features=shapes")
        tensors = load_file(model.export("model.safetensors"))
        for found in model.predictions(60):
            own, other, _ = np.reshape(found["observation"], (3, 9, 9))
            sides = [combinations(tensors, own, other), combinations(tensors, other, own)]
            features = np.array([tensors["lines.features"][sides[side], side] for side in (0, 1)])
            self.assertEqual(sorted(features[features >= 0]), listed(found["features"], found["counts"]))
            for at in range(0, len(found["actions"]), 5):
                expected = listed(found["move_features"][at], found["move_counts"][at])
                self.assertEqual(line_move_features(tensors, own, other, found["actions"][at]), expected)

    def test_nims_definition_gives_its_feature(self):
        model = scrambled("nim:heaps=6-2-7-4-5")
        ranks = load_file(model.export("model.safetensors"))["heaps.ranks"]
        for found in model.predictions(100):
            heaps = sorted(map(int, found["position"].split("-")), reverse=True)
            self.assertEqual([ranks[range(5), heaps].sum()], found["features"])

    def test_weights_written_by_numpy_play_in_the_arena_as_the_evaluation_that_they_copy(self):
        path = new_folder() / "discs.safetensors"
        documented_function("write_disc_counter")(path)
        results = []
        for evaluation in [path, "discs"]:
            players = ["--player", f"alphabeta:depth=3,eval={evaluation}", "--player", "random"]
            first = plyground("eval", "--game", "othello", *players, "--games", 100, "--seed", 1)["players"][0]
            results.append([first[key] for key in ("wins", "draws", "losses")])
        self.assertEqual(results[0], results[1])
        self.assertGreater(results[0][0], 60)
