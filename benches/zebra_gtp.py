"""A GTP front for the Othello engine Zebra, which speaks no protocol.

    plyground eval --game othello --player alphabeta:depth=4,eval=learned,solve=8 \
        --player 'external:protocol=gtp,cmd="python3 benches/zebra_gtp.py PATH/zebra 4 8"'

The arguments are Zebra's program (with `coeffs2.bin` beside it), its depth, and the empty cells from
which it solves. It plays on one thread, with no book and no randomness, and only from the regular start.
"""

import os
import re
import subprocess
import sys
import tempfile
import tty
from pathlib import Path

# A row of the score sheet that Zebra draws beside each board; `-` is a pass.
SHEET_ROW = re.compile(r"(\d+)\. ([a-h][1-8]|- ) *([a-h][1-8])?")
PROMPT = re.compile(r"(Black|White) move: $")
# Zebra waits for Enter at each pass of its opponent's, and skips blank lines otherwise.
ENTERS = b"\n" * 32


class Zebra:
    """One game of Zebra's against a human at its terminal, whose part this class takes."""

    def __init__(self, program: Path, level: list[str], colour: str, opening: list[str], folder: str) -> None:
        levels = [*level, "0"] if colour.startswith("b") else ["0", *level]
        start = ["-seq", "".join(opening)] if opening else []
        command = [str(program), "-b", "0", "-r", "0", "-n", "1", "-h", "18", "-p", "0", "-l", *levels, *start]
        # Only on a terminal does it flush its prompt.
        self.screen, terminal = os.openpty()
        tty.setraw(terminal)
        self.process = subprocess.Popen(command, cwd=folder, stdin=terminal, stdout=terminal)
        os.close(terminal)
        self.sheet: dict[int, list[str]] = {}
        self.moves: list[str] = []
        self.send("")

    def send(self, move: str) -> None:
        """Types a move, and reads on until Zebra wants the next one or the game is over."""
        os.write(self.screen, move.encode() + ENTERS)
        text = ""
        while not PROMPT.search(text[-20:]):
            try:
                chunk = os.read(self.screen, 1 << 16)
            except OSError:
                break
            if not chunk:
                break
            text += chunk.decode()
        for number, *pair in SHEET_ROW.findall(text):
            self.sheet[int(number)] = [cell for cell in pair if cell[:1].isalpha()]
        self.moves = [cell for number in sorted(self.sheet) for cell in self.sheet[number]]

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.screen)


class Engine:
    """The GTP commands that a match needs."""

    def __init__(self, program: Path, level: list[str], folder: str) -> None:
        self.program, self.level, self.folder = program, level, folder
        self.played: list[str] = []
        self.zebra: Zebra | None = None

    def clear(self) -> None:
        if self.zebra:
            self.zebra.close()
        self.played, self.zebra = [], None

    def answer(self, words: list[str]) -> str:
        match words:
            case ["boardsize", "8"] | ["play", _, "pass"]:
                return "="
            case ["clear_board"] | ["quit"]:
                self.clear()
                return "="
            case ["play", _, move]:
                self.played.append(move)
                if self.zebra:
                    self.zebra.send(move)
                return "="
            case ["genmove", colour]:
                self.zebra = self.zebra or Zebra(self.program, self.level, colour, self.played, self.folder)
                known = len(self.played)
                if self.zebra.moves[:known] != self.played or len(self.zebra.moves) == known:
                    return "? Zebra has lost track of the game"
                self.played.append(self.zebra.moves[known])
                return f"= {self.played[-1]}"
        return "? unknown command"


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    program, depth, solve = Path(sys.argv[1]).absolute(), sys.argv[2], sys.argv[3]
    # Zebra reads its weights from the current folder, and writes logs there.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "coeffs2.bin").symlink_to(program.with_name("coeffs2.bin"))
        engine = Engine(program, [depth, solve, solve], folder)
        try:
            for line in sys.stdin:
                words = line.lower().split()
                if words:
                    print(engine.answer(words), end="\n\n", flush=True)
                if words == ["quit"]:
                    break
        finally:
            engine.clear()


if __name__ == "__main__":
    main()
