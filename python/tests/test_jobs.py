import json
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import plyground
import pytest

QUICK = {"progress.players": [], "evaluation.games": 20}
GAMES = {
    "othello": "othello:size=6",
    "gomoku": "gomoku:size=7",
    "samegame": "samegame:size=6,colours=3",
    "nim": "nim",
}


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "plyground", *arguments], capture_output=True, text=True, check=False)


def outcome(evaluation):
    return [(player["wins"], player["draws"], player["mean_margin"]) for player in evaluation["players"]]


def test_training_learns_and_writes_the_run_folder(tmp_path):
    seen = []
    changes = {**QUICK, "game": GAMES["othello"], "budget": {"games": 4000}}
    run = plyground.train("othello", out=tmp_path / "run", threads=1, set=changes, progress=seen.append)
    assert run["games"] == seen[-1]["games"] == 4000 and run["evaluation"]["players"]
    assert {"config.toml", "model.safetensors", "report.html"} <= {path.name for path in Path(run["folder"]).iterdir()}
    result = plyground.evaluate(GAMES["othello"], [f"alphabeta:depth=1,eval={run['model']}", "random"], games=200)
    assert result["players"][0]["score"] > 0.75


@pytest.mark.parametrize("name", GAMES)
def test_a_model_gives_the_same_for_observations_as_for_positions_and_as_the_command(name, tmp_path):
    game, changes = GAMES[name], {**QUICK, "game": GAMES[name], "budget.games": 300}
    model = plyground.load_model(plyground.train(name, out=tmp_path, threads=1, set=changes, evaluate=False)["folder"])
    batch = plyground.VecEnv(game, num_envs=20)
    for _ in range(8):
        observations, _, _, masks = batch.step(batch.sample_actions())
        values, priors = model.predict(observations)
        assert np.allclose(priors.sum(axis=1), 1) and np.array_equal(priors > 0, masks)
        assert all(map(np.array_equal, (values, priors), model.predict(batch.positions())))
    assert len(set(values)) > 1
    asked = ["--game", game, "--player", f"policy:model={tmp_path}", "--position", batch.positions()[0], "--json"]
    best = json.loads(command("analyze", *asked).stdout)["moves"][0]
    assert best["prior"] == pytest.approx(priors[0].max(), abs=1e-4)
    with pytest.raises(ValueError, match="shape"):
        model.predict(observations[0])


def test_a_stopped_run_resumes_to_the_model_of_one_that_went_on(tmp_path):
    def stop(now):
        if now["done"] > 0.3:
            raise KeyboardInterrupt

    changes = {**QUICK, "game": GAMES["othello"], "selfplay.round": 50, "budget.games": 500}
    whole = plyground.train("othello", out=tmp_path / "whole", set=changes, evaluate=False)
    with pytest.raises(KeyboardInterrupt):
        plyground.train("othello", out=tmp_path / "parts", set=changes, evaluate=False, progress=stop)
    assert 0 < plyground.load_model(tmp_path / "parts").info["cost"]["games"] < 500
    parts = plyground.train(tmp_path / "parts", resume=True, evaluate=False)
    changes["budget.games"] = 1
    child = plyground.train("othello", out=tmp_path / "child", set=changes, from_model=parts["model"], evaluate=False)
    positions = plyground.VecEnv(GAMES["othello"], num_envs=50, start="random").positions()
    whole, parts, child = (plyground.load_model(run["model"]).predict(positions)[0] for run in (whole, parts, child))
    assert np.array_equal(parts, whole) and np.corrcoef(child, whole)[0, 1] > 0.9


def test_a_pickled_model_needs_no_file(tmp_path):
    run = plyground.train("nim", out=tmp_path / "run", set={**QUICK, "budget.games": 300}, evaluate=False)
    model, positions = plyground.load_model(run["folder"]), ["1-3-5-3-1", "0-2-2-0-0"]
    pickled = pickle.dumps(model)
    shutil.rmtree(run["folder"])
    assert all(map(np.array_equal, pickle.loads(pickled).predict(positions), model.predict(positions)))


def test_a_function_plays_as_the_built_in_player_that_it_copies():
    def first_legal(observation, mask):
        return mask.argmax()

    ours, built_in = (plyground.evaluate("othello", [p, "random"], games=60) for p in (first_legal, "greedy"))
    assert outcome(ours) == outcome(built_in)
    assert ours["players"][0]["name"] == "first_legal"


def test_a_function_guides_alphabeta_as_the_built_in_evaluation_that_it_copies():
    evaluators = {"mine": lambda observation: observation[0].sum() - observation[1].sum()}
    ours, built_in = (
        plyground.evaluate("othello:size=6", [f"alphabeta:depth=2,eval={e}", "random"], games=20, evaluators=evaluators)
        for e in ("mine", "discs")
    )
    assert outcome(ours) == outcome(built_in)


def test_an_illegal_move_forfeits():
    assert plyground.evaluate("othello", [lambda *_: 27, "random"], games=10)["players"][0]["losses"] == 10


@pytest.mark.parametrize(
    ("player", "evaluator", "error"),
    [
        (lambda *_: {}["missing"], None, KeyError),
        (lambda *_: "d3", None, TypeError),
        ("alphabeta:depth=9,eval=mine", lambda _: 1 / 0, ZeroDivisionError),
        ("alphabeta:depth=9,eval=mine", lambda _: float("nan"), ValueError),
        ("alphabeta:depth=9,eval=mine", lambda _: np.zeros(2), ValueError),
        ("alphabeta:dept=4", None, ValueError),
    ],
)
def test_errors_arrive_as_exceptions(player, evaluator, error):
    with pytest.raises(error):
        plyground.evaluate("othello", [player, "random"], threads=2, evaluators=evaluator and {"mine": evaluator})


def test_bad_files_and_settings_are_value_errors(tmp_path):
    with pytest.raises(ValueError, match="nowhere"):
        plyground.load_model(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="depth"):
        plyground.train("othello", out=tmp_path / "run", set={"selfplay.dept": 2})
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "call",
    [
        "train('othello', time='1h', threads=1, out='run', progress=tell)",
        "evaluate('othello', ['alphabeta:depth=40', 'random'], threads=1, progress=tell)",
        "train(game=plyground.openspiel.game('othello'), time='1h', out='run', progress=tell)",
        "selfplay('othello', lambda o, m: (m[:, 0], m), games=10**9, sims=2, batch=2, out='run', progress=tell)",
        "GymEnv('othello', opponent='perfect', colour='white').reset(options=tell(0))",
    ],
)
def test_ctrl_c_ends_a_job(call, tmp_path):
    script = f"""
import plyground, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
tell = lambda now: print(flush=True)
try:
    plyground.{call}
except KeyboardInterrupt:
    sys.exit(7)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            # So that the signal finds it in the search, and not still in Python.
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 7
        finally:
            process.kill()
    if "train('" in call:
        assert plyground.load_model(tmp_path / "run").game.startswith("othello")


def test_a_resnet_trains_and_loads_like_any_model(tmp_path):
    changes = {**QUICK, "budget.games": 4}
    model = plyground.load_model(plyground.train("othello-resnet", out=tmp_path, set=changes, evaluate=False)["folder"])
    observations, masks = plyground.VecEnv("othello:size=6", num_envs=2).reset()
    values, priors = model.predict(observations)
    assert model.info["kind"] == "resnet" and np.array_equal(priors > 0, masks)
    asked = ["--game", "othello:size=6", "--player", f"policy:model={tmp_path}", "--json"]
    assert json.loads(command("analyze", *asked).stdout)["moves"][0]["prior"] == pytest.approx(priors[0].max())
    assert values[0] == values[1] != 0


def test_a_functions_repeated_games_are_one_sample_unless_it_says_that_it_uses_chance():
    def first(observation, mask):
        return mask.argmax()

    def counted():
        return plyground.evaluate("othello:size=4", [first, "greedy:by=gain"], openings="none", games=40)["games"]

    assert counted() == 2
    first.deterministic = False
    assert counted() == 40


def test_a_study_is_trained_and_reported_and_its_progress_has_the_losses(tmp_path):
    seen = []
    settings = {"budget.games": 200, "selfplay.round": 50, "evaluation.games": 4}
    grid = {"learner.step": [0.5, 0.8], "game.last": ["wins"]}
    study = plyground.train("nim", out=tmp_path, set=settings, seeds=[1, 2], sweep=grid, progress=seen.append)
    assert [(row["setting"], row["runs"]) for row in study["study"]] == [
        ("learner.step=0.5", 2),
        ("learner.step=0.8", 2),
    ]
    assert plyground.report(tmp_path)["verdict"] == study["verdict"]
    assert plyground.report(tmp_path, legend={"learner.step=0.5": "slow"})["study"][0]["setting"] == "slow"
    assert seen[-1]["value_loss"] > 0 and seen[-1]["prior_loss"] > 0


def test_a_functions_accuracy_is_that_of_the_player_that_it_copies():
    settings = {"game": "othello:size=4", "random": 20, "remaining": 6}
    ours = plyground.accuracy(player=lambda _, mask: mask.argmax(), **settings)
    assert ours["right_move"] == plyground.accuracy(player="greedy", **settings)["right_move"] < 1


def test_tune_takes_ranges_as_pairs_and_gives_a_player_to_use():
    seen = []
    tuning = plyground.tune("nim", "perfect:epsilon=0.7", vary={"epsilon": (0, 1)}, games=1200, progress=seen.append)
    assert tuning["values"]["epsilon"] < 0.2 and tuning["player"] == f"perfect:epsilon={tuning['values']['epsilon']:g}"
    assert seen[0]["values"] == {"epsilon": 0.7} and seen[-1]["testing"]
    assert plyground.tune("nim", "mcts:sims=2", vary={"c": None}, games=2, timer="cpu")["evaluation"]["timer"] == "cpu"
    with pytest.raises(ValueError, match="`c=4..1`.*empty"):
        plyground.tune("nim", "mcts", vary={"c": (4, 1)})


def test_a_tuning_does_not_resume_with_another_evaluator(tmp_path):
    def tune(value):
        evaluators = {"mine": lambda observation: value}
        player = "mcts:sims=2,value=mine"
        plyground.tune("nim", player, vary="c", games=2, evaluators=evaluators, out=tmp_path, resume=True)

    tune(0.25)
    tune(0.25)
    with pytest.raises(ValueError, match="mine.*path.jsonl|path.jsonl.*mine"):
        tune(-0.5)
