import re
import runpy
from collections import deque
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


EXAMPLES, WALK_THROUGH = examples("python.md") + examples("data.md"), examples("own-game-and-network.md")


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples_run(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})  # noqa: S102


def test_the_walk_through_runs_and_its_network_learns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec("\n".join(WALK_THROUGH), scope)  # noqa: S102
    plyground, game = scope["plyground"], scope["game"]
    for player in ["policy:model=net", "policy:model=patterns"]:
        result = plyground.evaluate(game, [player, "random"], games=200, networks={"net": scope["net"]})
        assert result["players"][0]["score_ci"][0] > 0.6


def test_the_alphazero_example_learns_with_the_walk_throughs_network():
    example, scope = runpy.run_path(ROOT / "python/examples/alphazero.py"), {"np": np}
    exec(next(block for block in WALK_THROUGH if block.startswith("class Net")), scope)  # noqa: S102
    net, replay, random = scope["Net"](108, 37), deque([], 4), np.random.default_rng(1)
    before = example["against_uct"](net, 100, sims=16)
    for _ in range(6):
        example["generation"](net, replay, random)
    assert example["against_uct"](net, 100, sims=16)["score_ci"][0] > before["score_ci"][1]
