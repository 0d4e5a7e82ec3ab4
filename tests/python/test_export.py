"""Exports as Python reads them. Run after `cargo build`; PLYGROUND names another binary."""

import json
import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("PLYGROUND", ROOT / "target/debug/plyground")
OTHELLOS = ["othello", "othello:rows=5,cols=7"]
GAMES = [*OTHELLOS, "gomoku:size=7", "samegame:size=6", "nim"]
# Searches round values to this.
RESOLUTION = 1 / 4096


def plyground(*arguments):
    done = subprocess.run([BINARY, *arguments, "--json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def metadata(path):
    with safe_open(path, "numpy") as file:
        return file.metadata()


def documented_othello_value():
    scope = {}
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.DOTALL)[1]
    exec(script, scope)  # noqa: S102 (the manual's own script is what is tested)
    return scope["othello_value"]


class Exports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.files = {}
        for index, game in enumerate(GAMES):
            run = Path(folder.name, f"run{index}")
            settings = ["--set", f"game={game}", "--set", "budget.games=100", "--threads", "1", "--no-eval"]
            plyground("train", game.split(":")[0], "--out", run, *settings)
            cls.files[game] = run.with_suffix(".safetensors")
            for kind in ["safetensors", "npz"]:
                plyground("export", run, "--format", kind, "--out", run.with_suffix(f".{kind}"))

    def test_both_formats_hold_the_same_tensors_and_metadata(self):
        for game, path in self.files.items():
            with self.subTest(game), np.load(path.with_suffix(".npz"), allow_pickle=False) as archive:
                tensors = load_file(path)
                listed = {tensor["name"]: tuple(tensor["shape"]) for tensor in plyground("inspect", path)["tensors"]}
                self.assertEqual({name: tensor.shape for name, tensor in tensors.items()}, listed)
                self.assertEqual(set(archive.files), {*tensors, "metadata"})
                for name, tensor in tensors.items():
                    np.testing.assert_array_equal(archive[name], tensor, strict=True)
                self.assertTrue(tensors["value.table"].any())
                self.assertEqual(json.loads(str(archive["metadata"])), metadata(path))

    def test_the_documented_script_gives_the_value_of_weights_written_by_numpy(self):
        othello_value = documented_othello_value()
        for game in OTHELLOS:
            # Random weights have no symmetry that would hide an image read in the wrong order.
            tensors, path = load_file(self.files[game]), self.files[game].with_name("random.safetensors")
            table = np.random.default_rng(1).integers(-1000, 1000, tensors["value.table"].shape, dtype=np.int16)
            step = np.linspace(0.001, 0.002, len(table), dtype=np.float32)
            save_file({**tensors, "value.table": table, "value.step": step}, path, metadata(self.files[game]))

            chance, compared = random.Random(1), 0
            now = plyground("replay", "--game", game)
            while not now["over"]:
                start = ["--game", game, "--position", now["position"]]
                found = plyground("analyze", *start, "--player", f"alphabeta:depth=1,eval={path}")
                after = plyground("replay", *start, "--moves", found["best"])
                # A pass uses no depth, so the search would look past it.
                if not after["over"] and "pass" not in now["legal"] + after["legal"]:
                    self.assertAlmostEqual(found["value"], -othello_value(path, after["position"]), delta=RESOLUTION)
                    compared += 1
                now = plyground("replay", *start, "--moves", chance.choice(now["legal"]))
            self.assertGreater(compared, 20)
