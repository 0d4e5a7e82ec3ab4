"""Draw an Othello run's strength against CPU time, with outside programs as level lines.

    python benches/headline.py runs/othello docs/images/headline.svg \
        'external:protocol=gtp,cmd="gtp-rhino -b 0 -m 4 -e 8 -w 8",name=Rhino'

Every player meets `handcrafted` at depth 4, from the same openings.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SEARCH = "alphabeta:depth=4,solve=8"
# Earlier snapshots lose nearly every game.
EARLIEST = 4


def write_curve(folder: Path, points: list[tuple[float, Any]]) -> None:
    """Stores (CPU seconds, result) pairs as a run's metrics, which `plyground report` plots."""
    folder.mkdir()
    with (folder / "metrics.jsonl").open("w") as file:
        for seconds, result in points:
            score = {"name": "handcrafted at depth 4", "kind": "score", "value": result["score"]}
            costs = {"games": 0, "positions": 0, "seconds": seconds, "cpu_seconds": seconds}
            print(json.dumps({"version": 1, **costs, "scores": [{**score, "ci": result["score_ci"]}]}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("peers", nargs="*", help="player specs, each ending in name=")
    parser.add_argument("--games", default="400")
    parser.add_argument("--binary", default="target/release/plyground")
    arguments = parser.parse_args()

    def measure(player: str) -> Any:
        match = ["--game", "othello", "--openings", "balanced:10", "--games", arguments.games, "--json"]
        command = [arguments.binary, "eval", *match, "--player", player, "--player", SEARCH]
        result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["players"][0]
        print(player, *(f"{result[key]}" for key in ["score", "score_ci", "elo", "elo_ci"]))
        return result

    times = sorted(float(path.stem.removesuffix("s")) for path in (arguments.run / "snapshots").iterdir())
    times = [seconds for seconds in times if seconds >= EARLIEST]
    models = [(seconds, f"{arguments.run}@{seconds:.0f}s") for seconds in times]
    last = json.loads((arguments.run / "metrics.jsonl").read_text().splitlines()[-1])["cpu_seconds"]
    curve = [(seconds, measure(f"{SEARCH},eval={model}")) for seconds, model in [*models, (last, str(arguments.run))]]
    with tempfile.TemporaryDirectory() as folder:
        write_curve(Path(folder, "Plyground"), curve)
        for peer in arguments.peers:
            result = measure(peer)
            write_curve(Path(folder, peer.split("name=")[-1]), [(curve[0][0], result), (last, result)])
        subprocess.run([arguments.binary, "report", folder], check=True, capture_output=True)
        shutil.copy(Path(folder, "plots", "strength.svg"), arguments.picture)


if __name__ == "__main__":
    main()
