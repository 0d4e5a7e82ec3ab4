"""C headers under gcc and g++, against the features that `plyground predict` lists."""

import re
import subprocess
import unittest

import numpy as np
from programs import (
    documented,
    large_tiles,
    line_models,
    new_folder,
    plain_othello,
    resnets,
    run,
    scrambled,
    threat_models,
    tuple_models,
)
from safetensors.numpy import load_file

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Wconversion", "-Wshadow"]
COMPILERS = [["gcc", "-std=c99", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover"], ["g++", "-x", "c++"]]
DRIVER = r"""
#include <stdio.h>

#include "my model.h"
#include "my model.h"

int main(void) {
    unsigned char board[MY_MODEL_ROWS * MY_MODEL_COLS];
    int32_t sums[MY_MODEL_WIDTH];
    int i;
    while (fread(board, sizeof board, 1, stdin) == 1) {
        printf("%.9g %d", (double)my_model_evaluate(board), my_model_accumulate(board, sums));
        for (i = 0; i < MY_MODEL_WIDTH; i++) printf(" %ld", (long)sums[i]);
        printf("\n");
    }
    return 0;
}
"""


# Reads a board, a count and that many legal actions. Every other board is followed with its colours swapped.
FOLLOWER = r"""
#include <stdio.h>

#include "m.h"

static m_position position;

int main(void) {
    unsigned char board[M_ROWS * M_COLS];
    int actions[M_ROWS * M_COLS + 1], count, mover, seen, i;
    float logits[M_ROWS * M_COLS + 1];
    for (seen = 0; fread(board, sizeof board, 1, stdin) && fread(&count, sizeof count, 1, stdin); seen++) {
        if (!fread(actions, sizeof(int), (size_t)count, stdin)) return 1;
        mover = 1 + seen % 2;
        for (i = 0; i < M_ROWS * M_COLS; i++) {
            if (mover == 2 && (board[i] == 1 || board[i] == 2)) board[i] ^= 3;
        }
        if (seen % 100 == 0) m_start(&position, board);
        for (i = 0; i < M_ROWS * M_COLS; i++) {
            if (position.board[i] != board[i]) m_set(&position, i, board[i]);
        }
        m_logits(&position, mover, actions, count, logits);
        printf("%.9g ", (double)m_current(&position, mover));
        for (i = 0; i < count; i++) printf("%.9g ", (double)logits[i]);
#ifdef M_CONNECT
        logits[0] = m_after(&position, mover, actions[0]);
        m_set(&position, actions[0], mover);
        if (logits[0] != m_current(&position, 3 - mover)) return 1;
#endif
    }
    return 0;
}
"""


def compiled(folder, source, compiler=("gcc", "-std=c99")):
    (folder / "main.c").write_text(source)
    subprocess.run([*compiler, *STRICT, "main.c", "-o", "main"], cwd=folder, check=True)
    return folder / "main"


def output(program, given=b""):
    # The leak check needs ptrace, which containers often forbid.
    done = subprocess.run(program, input=given, capture_output=True, check=True, env={"ASAN_OPTIONS": "detect_leaks=0"})
    return np.array([line.split() for line in done.stdout.splitlines()], float)


def sums_of(table, found):
    rows = np.atleast_3d(table)[found["stage"] % len(table), found["features"]]
    groups = np.split(rows * np.int64(found["counts"])[:, None], 4 if rows.shape[1] == 16 else 1)
    return np.concatenate([group.sum(axis=0) for group in groups])


class Headers(unittest.TestCase):
    def check(self, models):
        for model in models:
            folder, predictions = model.export("my model.h").parent, model.predictions()
            table = load_file(model.path)["value.table"].astype(np.int64)
            sums = [sums_of(table, found) for found in predictions]
            stages, values, scales = np.array([[p["stage"], p["value"], p["scale"]] for p in predictions]).T
            planes = 3 if model.game.startswith("samegame") else 2
            cells = len(predictions[0]["position"].split()[0].replace("/", ""))
            marks = np.array([found["observation"] for found in predictions]).reshape(1000, -1, cells)[:, :planes]
            boards = (np.arange(1, planes + 1) @ marks).astype(np.uint8).tobytes()
            for compiler in COMPILERS:
                with self.subTest(model.game, compiler=compiler[0]):
                    found = output(compiled(folder, DRIVER, compiler), boards)
                    np.testing.assert_array_equal(found[:, 1:], np.column_stack([stages, sums]))
                    np.testing.assert_allclose(found[:, 0] / scales, values / scales, rtol=0, atol=1e-4)
            with self.subTest(model.game, following=True):
                rows = zip(np.frombuffer(boards, np.uint8).reshape(1000, -1), predictions, strict=True)
                given = b"".join(bytes(row) + bytes(np.int32([len(p["actions"]), *p["actions"]])) for row, p in rows)
                source = FOLLOWER.replace("m.h", "my model.h")
                source = re.sub(r"\b([mM])_", lambda m: {"m": "my_model_", "M": "MY_MODEL_"}[m[1]], source)
                (found,) = output(compiled(folder, source, COMPILERS[0]), given)
                expected = np.concatenate([[p["value"], *p["logits"]] for p in predictions])
                np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-4)

    def test_tuples_give_the_same_integers(self):
        self.check(tuple_models()[1:])

    def test_gomokus_lines_give_the_same_integers(self):
        self.check(line_models())

    def test_gomokus_threat_maps_give_the_same_integers(self):
        self.check(threat_models())

    def test_2048s_tiles_give_the_same_value_and_prior(self):
        model = scrambled("2048")
        predictions = model.call("predict", "--positions", large_tiles(), "--inputs")
        boards = np.arange(1, 16) @ np.reshape([found["observation"] for found in predictions], (-1, 15, 16))
        rows = zip(boards.astype(np.uint8), predictions, strict=True)
        given = b"".join(bytes(row) + bytes(np.int32([len(p["actions"]), *p["actions"]])) for row, p in rows)
        expected = np.concatenate([[p["value"], *p["logits"]] for p in predictions])
        folder = model.export("m.h").parent
        for compiler in COMPILERS:
            (found,) = output(compiled(folder, FOLLOWER.replace("1 + seen % 2", "1"), compiler), given)
            np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-4)

    def test_the_documented_program_values_the_start(self):
        model = scrambled("othello", 'model.tuples=[["d4", "e4", "c3"]]')
        (source,) = documented("c")
        found = output(compiled(model.export("othello.h").parent, source))
        self.assertAlmostEqual(found[0, 0], model.call("predict")[0]["value"], places=5)

    def test_two_headers_share_a_program_and_take_bitboards_and_other_boards(self):
        othello, gomoku = plain_othello(), scrambled("gomoku:size=9")
        folder = othello.export("a.h").parent
        gomoku.export("b.h").rename(folder / "b.h")
        first, second = othello.predictions(9)[-1], gomoku.on("gomoku:rows=50,cols=50").predictions(9)[-1]
        own, other, _ = np.reshape(first["observation"], (3, 45)) @ (1 << np.arange(45))
        board = ", ".join(map(str, [1, 2, 0] @ np.reshape(second["observation"], (3, 2500))))
        source = f"""#include <stdio.h>\n#include "a.h"\n#include "b.h"
            int main(void) {{
                static const unsigned char board[] = {{{board}}};
                printf("%f %f", a_evaluate_bits({own}u, {other}u), b_evaluate_sized(board, 50, 50));
                return 0;
            }}
        """
        np.testing.assert_allclose(output(compiled(folder, source)), [[first["value"], second["value"]]], atol=1e-4)

    def test_a_model_with_no_header_is_told_its_formats(self):
        games = ["samegame:size=8", "nim:heaps=6-2-7-4-5", "gomoku:rows=2,cols=10,connect=8"]
        for model in [resnets()[0], *map(scrambled, games)]:
            folder = new_folder()
            message = run("export", model.path, "--out", folder / "model.h", status=2).stderr
            self.assertIn("choose from safetensors, npz, onnx\n", message)
            self.assertEqual(list(folder.iterdir()), [])
