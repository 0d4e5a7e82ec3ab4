"""The programs under test, and models made with them. Run `cargo test` or `cargo build --bins --examples` first.

PLYGROUND_BUILD names another folder than target/debug.
"""

import atexit
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PLYGROUND_BUILD", ROOT / "target/debug"))
CONNECT_FOUR = "examples/connect_four"
_SCRATCH = tempfile.TemporaryDirectory()
atexit.register(_SCRATCH.cleanup)


def new_folder():
    return Path(tempfile.mkdtemp(dir=_SCRATCH.name))


def run(*arguments, program="plyground", status=0, typed=""):
    command = [BUILD / program, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, (arguments, done.stderr)
    return done


def plyground(*arguments, program="plyground"):
    return json.loads(run(*arguments, "--json", program=program).stdout)


def metadata(path):
    with safe_open(path, "numpy") as file:
        return file.metadata()


def documented(language, page="export.md"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def documented_function(name, page="export.md"):
    """Each script runs by itself, as a reader would paste it."""
    scope = {}
    exec(next(script for script in documented("python", page) if f"def {name}(" in script), scope)  # noqa: S102
    return scope[name]


@dataclass(frozen=True)
class Model:
    path: Path
    #: The game that it is to play, which need not be its own.
    game: str

    def call(self, command, *arguments):
        program = CONNECT_FOUR if self.game == "connect4" else "plyground"
        return plyground(command, self.path, "--game", self.game, *arguments, program=program)

    def export(self, name):
        out = new_folder() / name
        self.call("export", "--out", out)
        return out

    def predictions(self, count=1000):
        return self.call("predict", "--random", count, "--seed", 1, "--inputs")

    def on(self, game):
        return Model(self.path, game)


@cache
def trained(game, *settings, config=None):
    """A model of a few games, by the game's own config unless another is named."""
    out, name = new_folder() / "run", game.split(":")[0]
    settings = [f"game={game}", "budget.games=20", "progress.players=[]", *settings]
    flags = [word for setting in settings for word in ("--set", setting)]
    program = CONNECT_FOUR if name == "connect4" else "plyground"
    plyground("train", config or name, "--out", out, "--threads", 1, "--no-eval", *flags, program=program)
    return Model(out / "model.safetensors", game)


@cache
def scrambled(game, *settings):
    """Random weights have no zeros and no symmetry that would hide a wrong feature."""
    path, random = trained(game, *settings).path, np.random.default_rng(1)
    tensors = load_file(path)
    is_narrow = "value.table" in tensors and tensors["value.table"].shape[2:] == (16,)
    for name, tensor in tensors.items():
        if tensor.dtype == np.int16:
            largest = 1023 if is_narrow and name == "value.table" else 32767
            tensors[name] = random.integers(-largest, largest + 1, tensor.shape, dtype=np.int16)
        elif name.endswith(".step"):
            tensors[name] = random.uniform(1e-6, 2e-6, tensor.shape).astype(np.float32) * (32 if is_narrow else 1)
        else:
            tensors[name] = random.normal(0, 0.1, tensor.shape).astype(np.float32)
    out = new_folder() / "scrambled.safetensors"
    save_file(tensors, out, metadata(path))
    return Model(out, game)


@cache
def resnet(game, observation, actions, cell_actions, blocks=2, channels=16):
    """A net with random weights, written from `docs/deep.md`."""
    cells = observation[1] * observation[2]
    layers = {"stem": (channels, observation[0], 3, 3), "value.hidden": (64, 2 * channels), "value.output": (1, 64)}
    layers |= {
        f"blocks.{at}.{part}": (channels, channels, 3, 3) for at in range(blocks) for part in ("first", "second")
    }
    if cell_actions:
        layers["prior.cells"] = (1, channels, 1, 1)
    if others := actions - cells * cell_actions:
        layers["prior.dense"] = (others, channels * cells)
    random, tensors = np.random.default_rng(2), {}
    for name, shape in layers.items():
        tensors[f"{name}.weight"] = random.normal(0, np.prod(shape[1:]) ** -0.5, shape).astype(np.float32)
        tensors[f"{name}.bias"] = random.normal(0, 0.1, shape[0]).astype(np.float32)
    solo = game.startswith("samegame")
    if solo:
        tensors["value.scale"] = np.array([3], np.float32)
    net = {
        "observation": observation,
        "actions": actions,
        "cell_actions": cell_actions,
        "channels": channels,
        "blocks": blocks,
    }
    spec = plyground("replay", "--game", game)["game"]
    entries = {"plan": {"game": spec, "stages": None, "tuples": []}, "unit": {"name": "points" if solo else "logit"}}
    entries = {key: json.dumps(value) for key, value in {**entries, "net": net}.items()}
    out = new_folder() / "resnet.safetensors"
    save_file(tensors, out, {"format_version": "1", "kind": "resnet", **entries})
    return Model(out, game)


def resnets():
    return [
        resnet("othello:size=6", (3, 6, 6), 37, True),
        resnet("gomoku:rows=7,cols=9", (3, 7, 9), 63, True),
        resnet("samegame:rows=6,cols=5,colours=3", (3, 6, 5), 30, True),
        resnet("nim", (1, 5, 5), 25, False, blocks=0),
    ]


def line_models():
    """Gomoku's shapes, with each size of window and of state."""
    usual = scrambled("gomoku:size=9", "model.features=shapes")
    others = ["gomoku:rows=1,cols=9,connect=2", "gomoku:rows=7,cols=5,connect=4", "gomoku:size=8,connect=6"]
    others.append("gomoku:rows=6,cols=7,connect=3,rule=exact")
    exact = usual.on("gomoku:size=9,rule=exact")
    return [usual.on("gomoku"), exact, usual.on("gomoku:rows=6,cols=18"), *map(scrambled, others)]


def threat_models():
    """Gomoku's threat maps, with each of their kernels."""
    return [
        *map(scrambled("gomoku:size=9").on, ["gomoku", "gomoku:rows=6,cols=18,rule=exact", "gomoku:rows=5,cols=40"])
    ]


def tuple_models():
    """Default tuples, and those of a config."""
    own = ("model.stages=3", 'model.tuples=[["a1","B2","c3","b1"],["c2"],["b3","c3"],["d4","a4","a1"]]')
    # A compiler takes long over the millions of weights below a head, so all but the first have few.
    return [
        scrambled("othello"),
        scrambled("othello:rows=5,cols=9", *own),
        scrambled("othello:size=4", *own),
        plain_othello(),
        scrambled("gomoku:size=6,connect=4", *own),
        scrambled("gomoku:size=6,connect=4", "model.head=true", *own),
        scrambled("samegame:size=5,colours=3", *own),
        scrambled("connect4", "model.head=false"),
    ]


def plain_othello():
    return scrambled("othello:rows=5,cols=9", "model.head=false", "model.stages=2")


def large_tiles():
    """A file of positions of 2048 with tiles of every size, which random play never reaches."""
    ranks, out = np.random.default_rng(1).integers(0, 16, (200, 16)), new_folder() / "boards.txt"
    ranks[:, 5] = 0
    out.write_text("".join("-".join(map(str, (1 << board) & ~1)) + "\n" for board in ranks))
    return out
