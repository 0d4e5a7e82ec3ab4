"""The event file of `train --tensorboard`, read by TensorBoard itself."""

import json
import unittest

from programs import new_folder, plyground
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


class Events(unittest.TestCase):
    def test_a_running_reader_gets_the_metrics_also_after_a_resume_without_the_flag(self):
        run = new_folder() / "run"
        settings = ["game.size=4", "budget.games=64", "selfplay.round=16", "progress.games=4"]
        plyground("train", "othello", "--out", run, "--no-eval", "--tensorboard", *(f"--set={s}" for s in settings))
        events = EventAccumulator(str(run)).Reload()
        plyground("train", "--resume", "--out", run, "--no-eval", "--set", "budget.games=96")
        lines = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
        events.Reload()
        self.assertEqual(len(list(run.glob("events.out.tfevents.*"))), 2)
        for tag, read in {
            "score/handcrafted": lambda line: line["scores"][0]["value"],
            "loss/value": lambda line: line["value_loss"],
        }.items():
            wanted = {line["games"]: read(line) for line in lines if read(line) is not None}
            found = {event.step: event.value for event in events.Scalars(tag)}
            self.assertEqual((max(found), found.keys()), (96, wanted.keys()))
            for games, value in wanted.items():
                self.assertAlmostEqual(found[games], value, places=3)
