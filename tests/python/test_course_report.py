"""The commands of `docs/course-report.md`, run as they stand, and what the page says of their results."""

import json
import shlex
import subprocess
import unittest

from programs import BUILD, ROOT, documented, new_folder

PAGE = "course-report.md"


class CourseReport(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        build, alias, *commands = "".join(documented("sh", PAGE)).replace("\\\n", "").splitlines()
        # `cargo test` has built the same example, in another profile.
        assert build == "cargo build --release --example own_player"
        assert alias == "alias mine=target/release/examples/own_player"
        cls.folder, cls.analyses, cls.matches = new_folder(), [], {}
        for command in commands:
            name, *arguments = shlex.split(command)
            assert name == "mine", command
            program = [BUILD / "examples/own_player", *arguments, "--json"]
            done = subprocess.run(program, cwd=cls.folder, capture_output=True, encoding="utf-8", check=False)
            assert done.returncode == 0, (command, done.stderr)
            if arguments[0] == "analyze":
                cls.analyses.append(json.loads(done.stdout))
            else:
                cls.matches[arguments[-1]] = json.loads(done.stdout)

    def test_pruning_keeps_the_value_and_saves_nodes(self):
        minimax, alphabeta = self.analyses
        self.assertEqual(minimax["value"], alphabeta["value"])
        deepest = self.matches["runs/pruning"]["sweep"]["points"][-1]["evaluation"]
        unpruned, plain, ordered = (player["nodes_per_move"] for player in deepest["players"])
        self.assertTrue(unpruned > plain > ordered, (unpruned, plain, ordered))

    def test_corners_beats_discs_and_loses_to_handcrafted(self):
        discs, _, handcrafted = self.matches["runs/evaluation"]["pairings"]
        self.assertGreater(discs["score_ci"][0], 0.5)
        self.assertLess(handcrafted["score_ci"][1], 0.5)

    def test_a_match_repeats_from_its_settings(self):
        def games(folder):
            lines = (self.folder / folder / "games.jsonl").read_text("utf-8").splitlines()[1:]
            return [json.loads(line)["moves"] for line in lines]

        self.assertEqual(len(games("runs/tournament")), 6 * 40)
        self.assertEqual(games("runs/repeated"), games("runs/tournament"))

    def test_each_folder_has_a_report_and_plots(self):
        for folder in self.matches:
            for pattern in ["report.html", "plots/*.svg", "plots/*.csv"]:
                self.assertTrue(list((self.folder / folder).glob(pattern)), (folder, pattern))

    def test_it_quotes_the_example_as_it_is(self):
        (quotation,) = documented("rust", PAGE)
        source = (ROOT / "examples/own_player.rs").read_text("utf-8")
        self.assertIn(" ".join(quotation.split()), " ".join(source.split()))
