"""Tries a new value target against the default λ-return, over three seeds: python new_target.py [FOLDER]."""

import sys
from pathlib import Path

import plyground
from plyground import Samples

# A budget of games makes each run repeatable, and gives both targets the same amount of data.
SETTINGS = {"game.size": 6, "budget.games": 20_000, "evaluation.games": 400}


def trust_late_outcomes(samples: Samples) -> None:
    """Early in a game the outcome is mostly luck, so blend from the search's value to it as the board fills."""
    trust = (samples.ply / 32).clip(0, 1)
    samples.values[:] = (1 - trust) * samples.search_values + trust * samples.outcomes


def main(folder: Path) -> None:
    for target in ["default", "blend"]:
        scores = []
        for seed in [1, 2, 3]:
            with plyground.Trainer("othello", out=folder / f"{target}-{seed}", seed=seed, set=SETTINGS) as trainer:
                while not trainer.done:
                    samples = trainer.play()
                    if target == "blend":
                        trust_late_outcomes(samples)
                    trainer.learn(samples)
            scores.append(trainer.close()["evaluation"]["pairings"][0]["score"])
        print(f"{target}: {sum(scores) / 3:.3f} against handcrafted, from {min(scores):.3f} to {max(scores):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "runs/new-target"))
