"""The commands of `docs/train-compare-export.md`, run as they stand, and what the page says of their results."""

import json
import shlex
import subprocess
import unittest

from programs import BUILD, documented, new_folder

PAGE = "train-compare-export.md"


class TrainCompareExport(unittest.TestCase):
    def test_each_command_gives_what_the_page_says(self):
        folder, results = new_folder(), []
        (folder / "main.c").write_text(*documented("c", PAGE))
        for command in "".join(documented("sh", PAGE)).replace("\\\n", "").splitlines():
            words = shlex.split(command)
            is_ours = words[0] == "plyground"
            program = [BUILD / words[0], *words[1:], "--json"] if is_ours else words
            done = subprocess.run(program, cwd=folder, capture_output=True, encoding="utf-8", check=False)
            self.assertEqual(done.returncode, 0, (command, done.stderr))
            results.append(json.loads(done.stdout) if is_ours else done.stdout)

        first, resumed, by_depth, by_time, study, *_, printed, (predicted,) = results
        self.assertRegex(first["verdict"], "^learned is weaker than handcrafted")
        self.assertEqual(resumed["runs"][0]["games"], 6000)
        self.assertRegex(by_depth["verdict"], "^learned is stronger than discs")
        self.assertEqual(by_time["games"], 20)
        self.assertEqual([row["runs"] for row in study["study"]], [3, 3])
        self.assertAlmostEqual(float(printed), predicted["value"], delta=1e-3)
        for name in ["runs/mine/report.html", "runs/against-time/report.html", "mine.onnx"]:
            self.assertTrue((folder / name).is_file(), name)
