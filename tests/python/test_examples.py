"""The programs in `examples/`, as `docs/extending.md` runs them."""

import json
import unittest
from functools import partial

import programs
from programs import CONNECT_FOUR, ROOT, documented, new_folder

connect_four = partial(programs.plyground, program=CONNECT_FOUR)
own_player = partial(programs.plyground, program="examples/own_player")


def score(program, game, first, second, games=100):
    return program("eval", "--game", game, "--player", first, "--player", second, "--games", games)["players"][0][
        "score"
    ]


class ConnectFour(unittest.TestCase):
    def test_its_rules_give_the_known_counts(self):
        # Until the seventh disc no game can end, and then only the seven lines that fill a column lack a move.
        self.assertEqual(connect_four("perft", "--game", "connect4", "--depth", 7)["nodes"], 7**7 - 7)
        wins = ["a6 b6 a5 b5 a4 b4 a3", "d6 d5 e6 e5 f6 f5 g6", "a6 b6 b5 c6 c5 d6 c4 d5 d4 a5 d3"]
        wins.append("g6 f6 f5 e6 e5 d6 e4 d5 d4 g5 d3")
        for moves in wins:
            self.assertEqual(connect_four("replay", "--game", "connect4", "--moves", moves)["returns"], [1, -1])
        wrapped = "a6 c6 a5 c5 b6 c4 b5 f6 f5 g6 g5"
        self.assertFalse(connect_four("replay", "--game", "connect4", "--moves", wrapped)["over"])

    def test_it_learns_to_beat_plain_uct_with_no_features_and_no_config(self):
        out = new_folder() / "run"
        settings = ["--set", "budget.games=50000", "--set", "progress.games=2", "--set", "evaluation.games=200"]
        (trained,) = connect_four("train", "connect4", "--out", out, *settings)["runs"]
        # A minute plays many times these games, and scores higher.
        self.assertGreater(trained["evaluation"]["players"][0]["score"], 0.7)
        self.assertGreater(score(connect_four, "connect4", f"policy:model={out}", "random"), 0.9)
        self.assertTrue((out / "report.html").exists())

    def test_a_person_can_play_it_with_no_model(self):
        done = programs.run("play", "--game", "connect4", "--json", program=CONNECT_FOUR, typed="d6\nquit\n")
        self.assertEqual(len(json.loads(done.stdout)["moves"]), 2)

    def test_other_games_and_their_models_are_refused(self):
        refused = partial(programs.run, program=CONNECT_FOUR, status=2)
        self.assertIn("connect4", refused("replay", "--game", "othello").stderr)
        self.assertIn("`rows`", refused("replay", "--game", "connect4:rows=5").stderr)
        self.assertIn(
            "cannot play connect4", refused("predict", programs.trained("othello").path, "--game", "connect4").stderr
        )
        message = programs.run("export", programs.trained("connect4").path, "--out", new_folder() / "a.h", status=2)
        self.assertIn("the one that trained it", message.stderr)


class OwnPlayer(unittest.TestCase):
    def test_the_player_beats_random_moves(self):
        self.assertGreater(score(own_player, "othello", "stingy", "random", 400), 0.55)

    def test_the_evaluation_beats_counting_discs(self):
        self.assertGreater(
            score(own_player, "othello", "alphabeta:depth=2,eval=corners", "alphabeta:depth=2,eval=discs"), 0.7
        )

    def test_other_games_refuse_them(self):
        for game, player in [("gomoku", "stingy"), ("othello:size=10", "alphabeta:eval=corners")]:
            done = programs.run("analyze", "--game", game, "--player", player, program="examples/own_player", status=2)
            self.assertIn("written for another game", done.stderr)


class Manual(unittest.TestCase):
    def test_it_quotes_the_examples_as_they_are(self):
        sources = " ".join(
            word for path in (ROOT / "examples").glob("*.rs") for word in path.read_text("utf-8").split()
        )
        quotations = documented("rust", "extending.md")
        self.assertTrue(quotations)
        for quotation in quotations:
            self.assertIn(" ".join(quotation.split()), sources)

    def test_its_config_of_tuples_learns(self):
        folder = new_folder()
        (config,) = documented("toml", "extending.md")
        (folder / "lines.toml").write_text(config)
        (trained,) = programs.plyground("train", folder / "lines.toml", "--out", folder / "run")["runs"]
        for player in [f"alphabeta:depth=1,eval={folder / 'run'}", f"policy:model={folder / 'run'}"]:
            self.assertGreater(score(programs.plyground, trained["game"], player, "random"), 0.9)
