"""An nnue in each format, against `plyground predict`."""

import json
import unittest

import numpy as np
import onnx
import onnxruntime
from programs import documented_function, new_folder, run, trained
from test_header import COMPILERS, compiled, output

COUNT = 200
# Reads a board, a count and that many legal actions. Every other board is followed with its colours swapped.
DRIVER = r"""
#include <stdio.h>

#include "m.h"

static m_position position;

int main(void) {
    unsigned char board[M_CELLS];
    int actions[M_CELLS + 1], count, mover, seen, i;
    float logits[M_CELLS + 1], value;
    for (seen = 0; fread(board, sizeof board, 1, stdin) && fread(&count, sizeof count, 1, stdin); seen++) {
        if (!fread(actions, sizeof(int), (size_t)count, stdin)) return 1;
        mover = 1 + seen % 2;
        if (seen == 0) m_start(&position, board);
        for (i = 0; i < M_CELLS; i++) m_set(&position, i, m_seen_by(mover, board[i]));
        value = m_current_with(&position, mover, actions, count);
#if !M_TAKES_MOVES
        if (value != m_evaluate(board)) return 1;
#endif
        m_logits(&position, mover, actions, count, logits);
        printf("%.9g ", (double)value);
        for (i = 0; i < count; i++) printf("%.9g ", (double)logits[i]);
    }
    return 0;
}
"""


def net(game, inputs, *settings):
    """Large steps give every weight a say."""
    listed = ",".join(f'"{name}"' for name in inputs.split())
    shape = ["model.kind=nnue", f"model.inputs=[{listed}]", "model.width=64", "model.heads=4"]
    return trained(game, *shape, "learner.head_step=0.1", "learner.batch=16", *settings)


def nets():
    return [
        net("othello:size=6", "observation moves", "model.table=true", "model.stages=2"),
        net("othello:rows=9,cols=8", "observation moves", "model.table=true", "model.stages=1"),
        net("gomoku:size=6,connect=4", "tuples", 'model.tuples=[["b1","c1","d1"],["a1","b2"]]', "model.sliding=true"),
        net("gomoku:size=7", "features observation", "model.hidden=32"),
        net("samegame:size=5,colours=3", "observation moves"),
        net("nim:heaps=3-4-5", "observation"),
        net("connect4", "observation moves", "model.table=true"),
    ]


def numbers(predictions):
    return np.concatenate([[found["value"], *found["logits"]] for found in predictions])


def assert_close(found, expected):
    assert len(set(expected)) > 20
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-3)


class Nets(unittest.TestCase):
    def test_the_graph_gives_the_values_and_logits(self):
        for model in nets():
            with self.subTest(model.game):
                path, predictions = model.export("m.onnx"), model.predictions(COUNT)
                onnx.checker.check_model(path, full_check=True)
                session = onnxruntime.InferenceSession(path)
                shapes = {given.name: given.shape[1:] for given in session.get_inputs()}
                observations = np.array([found["observation"] for found in predictions], np.float32)
                inputs = {"observation": observations.reshape(COUNT, *shapes["observation"])}
                if "mask" in shapes:
                    inputs["mask"] = np.float32([np.isin(range(*shapes["mask"]), p["actions"]) for p in predictions])
                rows = zip(*session.run(["value", "logits"], inputs), predictions, strict=True)
                found = np.concatenate([[value, *logits[p["actions"]]] for value, logits, p in rows])
                assert_close(found, numbers(predictions))

    def test_the_header_gives_the_values_and_logits(self):
        for index, model in enumerate(nets()):
            with self.subTest(model.game):
                folder, predictions = model.export("m.h").parent, model.predictions(COUNT)
                planes, cells = {"samegame": (3, 25), "nim": (1, 15), "connect4": (2, 42)}.get(
                    model.game.split(":")[0], (2, len(predictions[0]["observation"]) // 3)
                )
                marks = np.array([found["observation"] for found in predictions]).reshape(COUNT, -1, cells)[:, :planes]
                rows = zip((np.arange(1, planes + 1) @ marks).astype(np.uint8), predictions, strict=True)
                given = b"".join(bytes(row) + bytes(np.int32([len(p["actions"]), *p["actions"]])) for row, p in rows)
                (found,) = output(compiled(folder, DRIVER, COMPILERS[index % 2]), given)
                assert_close(found, numbers(predictions))

    def test_the_shipped_othello_header_has_the_functions_of_a_pattern_models(self):
        folder = new_folder()
        run("export", "learned", "--game", "othello", "--out", folder / "m.h")
        source = r"""
            #include <stdio.h>
            #include "m.h"
            int main(void) {
                static m_position position;
                unsigned char board[M_ROWS * M_COLS] = {0};
                int32_t sums[M_WIDTH];
                board[28] = board[35] = 1;
                board[27] = board[36] = 2;
                m_start(&position, board);
                m_play(&position, 1, 37);
                m_play(&position, 2, 43);
                printf("%f %f", m_current(&position, 1), m_value(sums, m_accumulate(position.board, sums)));
                return 0;
            }
        """
        (expected,) = json.loads(run("predict", "learned", "--game", "othello", "--moves", "f5 d6", "--json").stdout)
        np.testing.assert_allclose(output(compiled(folder, source)), [[expected["value"]] * 2], atol=1e-3)

    def test_the_documented_forward_pass_gives_the_values_from_npz(self):
        model = net("nim:heaps=3-4-5", "observation", "model.heads=1")
        path, predictions, value = (
            model.export("m.npz"),
            model.predictions(COUNT),
            documented_function("net_value", "export.md"),
        )
        assert_close([value(path, np.array(p["observation"])) for p in predictions], [p["value"] for p in predictions])

    def test_features_that_only_the_game_can_find_have_no_header(self):
        model = net("samegame:size=5,colours=3", "features")
        message = run("export", model.path, "--out", new_folder() / "m.h", status=2).stderr
        self.assertIn("choose from safetensors, npz, onnx\n", message)
