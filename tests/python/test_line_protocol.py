"""The line protocol's two programs, as `docs/engines.md` runs them."""

import re
import shlex
import subprocess
import sys
import unittest

from programs import ROOT, documented, new_folder, plyground, run


def external(*command, keys=""):
    return f'external:protocol=line,cmd="{shlex.join(map(str, command))}"{keys}'


def script(source):
    path = new_folder() / "player.py"
    path.write_text(source)
    return sys.executable, "-S", path


def match(game, players, *more):
    out = new_folder() / "match"
    flags = [word for player in players for word in ("--player", player)]
    result = plyground("eval", "--game", game, *flags, "--out", out, *more)
    return result["players"][0], (out / "games.jsonl").read_text()


class LineProtocol(unittest.TestCase):
    def test_the_starter_beats_random_and_searches_as_our_minimax_does(self):
        starter, game = new_folder() / "starter", "othello:rows=6,cols=10"
        strict = ["-Wall", "-Wextra", "-Werror"]
        subprocess.run(["g++", "-O1", *strict, "-o", starter, ROOT / "examples/othello_minimax.cpp"], check=True)
        first, _ = match(game, [external(starter, 3), "random"], "--games", 20)
        self.assertEqual(first["forfeits"], 0)
        self.assertGreater(first["score"], 0.6)
        for moves in ["", "e2 d2 c2 f2 g2"]:
            theirs, ours = (
                plyground("analyze", "--game", game, "--moves", moves, "--player", player)
                for player in (external(starter, 4), "minimax:depth=4,eval=discs")
            )
            self.assertEqual((theirs["value"], theirs["nodes"]), (ours["value"], ours["nodes"]))

    def test_the_documented_program_plays_every_game(self):
        (source,) = documented("python", "engines.md")
        player = external(*script(source))
        for game in ["othello:rows=4,cols=7", "gomoku:rows=3,cols=30,connect=3", "nim", "samegame:size=6,colours=3"]:
            players = [player] if game.startswith("samegame") else [player, "random"]
            self.assertEqual(match(game, players, "--games", 2)[0]["forfeits"], 0, game)

    def test_a_program_hears_the_documented_lines_and_may_comment(self):
        heard = new_folder() / "heard"
        source = f"""import sys
for line in sys.stdin:
    print(line, end="", file=open({str(heard)!r}, "a"))
    if line.startswith("go"):
        print("# thinking\\r\\n\\nF5 1.5 7", flush=True)
"""
        player = external(*script(source), keys=",time=100ms")
        found = plyground("analyze", "--game", "othello:rows=6,cols=10", "--player", player)
        self.assertEqual((found["best"], found["value"], found["nodes"]), ("f5", 1.5, 7))
        table = (ROOT / "docs/engines.md").read_text("utf-8")
        lines = re.findall(r"^\| `((?:game|position|legal|time) [^`]*|go|quit)` \|", table, re.MULTILINE)
        self.assertEqual(heard.read_text().splitlines(), lines)

    def test_other_output_is_no_move_and_the_error_quotes_it(self):
        chatty = external(*script("print('hello', flush=True); input(); input(); input(); input()"))
        done = run("eval", "--game", "nim", "--player", chatty, "--player", "random", "--games", 2, status=1)
        self.assertIn("never made a move", done.stderr)
        self.assertIn("illegal move `hello`", done.stderr)
