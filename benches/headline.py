"""Draw an Othello run's strength against CPU time, with outside programs as level lines.

    python benches/headline.py runs/othello-strong docs/images/headline.svg \
        'external:protocol=gtp,cmd="gtp-rhino -b 0 -m 4 -e 8 -w 8",name=Rhino'

Every player meets `handcrafted` at depth 4, from the same openings. It needs gnuplot.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

SEARCH = "alphabeta:depth=4,solve=8"
# Earlier snapshots lose nearly every game, which gives no Elo.
EARLIEST = 16
STYLE = """set terminal svg size 760,380 font "sans-serif,14" background "white"
set logscale x; set xtics nomirror ("30 s" 30, "2 min" 120, "10 min" 600, "30 min" 1800); set ytics nomirror
set yrange [-400:600]; set border 3; set grid ytics lc "#dddddd"; unset key; set rmargin 14
set xlabel "CPU time of self-play, from nothing"; set ylabel "Elo at depth 4, with its 95% interval"
"""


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
    script = STYLE + f"set xrange [{times[0]}:{last}]\n$learned << END\n"
    for seconds, model in [*models, (last, str(arguments.run))]:
        result = measure(f"{SEARCH},eval={model}")
        script += f"{seconds} {result['elo']} {result['elo_ci'][0]} {result['elo_ci'][1]}\n"
    script += "END\n"
    levels = [("hand-written", 0.0)] + [(peer.split("name=")[-1], measure(peer)["elo"]) for peer in arguments.peers]
    plots = ['$learned using 1:3:4 with filledcurves lc "#c6def1"', '$learned with lines lw 3 lc "#0072b2"']
    for name, elo in levels:
        text = "".join(letter for letter in name if letter.isalnum() or letter in " -.")
        script += f"set label '{text}' at graph 1.01, first {elo}\n"
        plots.append(f'{elo} dashtype 2 lw 2 lc "#555555"')
    script += "set label 'Plyground' at graph 0.6, 0.6 textcolor '#0072b2'\nplot " + ", ".join(plots)
    picture = subprocess.run(["gnuplot"], input=script.encode(), check=True, capture_output=True).stdout
    arguments.picture.write_bytes(picture)


if __name__ == "__main__":
    main()
