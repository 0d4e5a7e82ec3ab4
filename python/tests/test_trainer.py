import json
import runpy
from pathlib import Path

import numpy as np
import plyground
import pytest
from plyground import State, Trainer
from test_games import QUICK, Takeaway

SMALL = {"game.size": 6, "selfplay.round": 32, "budget.games": 400, "progress.games": 2, "evaluation.games": 2}
RECIPES = {
    "othello": {**SMALL, "selfplay.opponents": ["snapshots", "random"]},
    "othello-nnue": {**SMALL, "model.tuples": [], "model.width": 64, "budget.games": 200},
    "othello-resnet": {**SMALL, "game.size": 4, "selfplay.sims": 4, "selfplay.round": 4, "budget.games": 22},
    "gomoku": {**SMALL, "game.size": 7, "budget.games": 200},
    "samegame": {**SMALL, "game.size": 8, "budget.games": 100},
}


def weights(model):
    contents = Path(model).read_bytes()
    return contents[8 + int.from_bytes(contents[:8], "little") :]


def small(tmp_path, name="run", config="othello", **changes):
    return Trainer(config, out=tmp_path / name, evaluate=False, set={**SMALL, "selfplay.detours": 0, **changes})


@pytest.mark.parametrize("config", RECIPES)
def test_a_loop_that_changes_nothing_gives_the_weights_of_train(config, tmp_path):
    run = plyground.train(config, out=tmp_path / "train", set=RECIPES[config], evaluate=False, threads=1)
    with Trainer(config, out=tmp_path / "loop", set=RECIPES[config], evaluate=False, threads=2) as trainer:
        while not trainer.done:
            samples = trainer.play()
            assert len(samples.policies) == len(samples.observations) == len(samples)
            trainer.learn(samples[::-1])
        assert weights(trainer.model) == weights(run["model"])
    assert weights(trainer.result["model"]) == weights(run["model"])
    assert [trainer.result[key] for key in ("games", "positions")] == [run["games"], run["positions"]]
    assert Path(trainer.result["report"]).is_file()


def test_an_exception_leaves_a_run_that_train_or_a_trainer_resumes_to_the_same_weights(tmp_path):
    whole = plyground.train("othello", out=tmp_path / "whole", set=RECIPES["othello"], evaluate=False)
    for resume in (False, True):
        with (
            pytest.raises(ZeroDivisionError),
            Trainer("othello", out=tmp_path / "run", set=RECIPES["othello"], resume=resume) as trainer,
        ):
            for left in (4, 3, 2, 1, 0):
                trainer.learn(trainer.play())
                assert 1 / left
    run = plyground.train(tmp_path / "run", resume=True, evaluate=False)
    assert weights(run["model"]) == weights(whole["model"]) and run["against_start"]["games"] > 0
    games = [json.loads(line)["games"] for line in (tmp_path / "run/metrics.jsonl").read_text().splitlines()]
    assert games == sorted(set(games)) and (games[0], games[-1]) == (0, 400)


def replayed(samples, game):
    """The true final state of a game that began at the start, by following its observations."""
    state, rows = State("othello:size=6"), samples[samples.game == game]
    for observation, mask, mover in zip(rows.observations[1:], rows.masks[1:], rows.to_move[1:], strict=True):
        children = map(state.child, state.legal_actions())
        state = next(child for child in children if np.array_equal(child.observation(), observation))
        assert np.array_equal(state.mask(), mask) and state.to_move() == mover
    return [state.child(action) for action in state.legal_actions()]


def test_with_lambda_1_and_no_cut_the_targets_of_random_play_are_the_outcomes(tmp_path):
    random_play = {"targets.lambda": 1, "selfplay.epsilon": 1, "selfplay.random_plies": 0}
    with small(tmp_path, "uncut", **random_play, **{"targets.cut": False}) as trainer:
        samples = trainer.play(20)
    assert np.array_equal(samples.values, samples.outcomes)
    for game in range(20):
        rows = samples[samples.game == game]
        margins = set(rows.values * (1 - 2 * rows.to_move))
        assert len(margins) == 1 and margins <= {end.score() for end in replayed(samples, game)}
        assert rows.ply.tolist() == list(range(len(rows)))
    with small(tmp_path, "cut", **random_play) as trainer:
        assert (trainer.play(20).values != samples.outcomes).mean() > 0.5


def test_changed_values_policies_and_weights_are_what_is_learned(tmp_path):
    # Plain tables settle within these few steps, and a head does not.
    with small(tmp_path, config="othello-strong", **{"progress.players": []}) as trainer:
        untrained, samples = weights(trainer.model), trainer.play(64)
        samples.weights[:] = 0
        trainer.learn(samples)
        trainer.learn(samples[samples.ply < 0])
        assert weights(trainer.model) == untrained
        fives, ones = samples[:], samples[:]
        fives.values[:], fives.weights[:], ones.values[:], ones.weights[:] = 5, 1.5, 1, 0.5
        corners = np.isin(np.arange(37), [0, 5, 30, 35])
        fives.policies = ones.policies = samples.masks * corners
        for _ in range(8):
            trainer.learn(fives, ones)
        values, priors = trainer.model.predict(samples.observations)
    assert values.mean() == pytest.approx(4, abs=0.3)
    assert priors[fives.policies.any(axis=1)][:, corners].sum(axis=1).mean() > 0.9


def test_bad_samples_are_refused_before_any_weight_changes(tmp_path):
    with small(tmp_path, "other", **{"game.size": 4}) as other, small(tmp_path) as trainer:
        good = trainer.play(4)
        before, count = weights(trainer.model), len(good)
        for name, array, words in [
            ("values", np.zeros(count + 1), "shape"),
            ("values", np.full(count, np.nan), r"values\[0\]` is NaN"),
            ("weights", np.full(count, -1), "from 0 up"),
            ("weights", np.full(count, 1e30), "limit"),
            ("policies", np.zeros((count, 3)), "shape"),
            ("policies", np.full((count, 37), np.nan), "NaN"),
            ("policies", np.ones((count, 37)), "illegal"),
        ]:
            bad = good[:]
            setattr(bad, name, array)
            with pytest.raises(ValueError, match=words):
                trainer.learn(good, bad)
        with pytest.raises(ValueError, match="rows=4"):
            trainer.learn(other.play(4))
        with pytest.raises(AttributeError, match="`value` cannot be set"):
            good.value = good.outcomes
        with pytest.raises(ValueError, match="read-only"):
            good.observations[:] = 0
        assert weights(trainer.model) == before
    with pytest.raises(ValueError, match="closed"):
        trainer.learn(good)


def test_an_opponent_has_one_side_of_games_from_given_positions(tmp_path):
    starts = [State("othello:size=6", moves=moves) for moves in ("c2", "c2 b2")]
    (tmp_path / "starts.txt").write_text("".join(f"{start.position()}\n" for start in starts))
    seen = []

    def first_legal(observation, mask):
        seen.append(observation.tobytes())
        return mask.argmax()

    with small(tmp_path) as trainer:
        samples = trainer.play(16, opponent=first_legal, positions=tmp_path / "starts.txt")
        with pytest.raises(ValueError, match="did you mean `random`"):
            trainer.play(opponent="randon")
    first = {observation.tobytes() for observation in samples[samples.ply == 0].observations}
    assert first == {start.observation().tobytes() for start in starts}
    assert set(seen) < {observation.tobytes() for observation in samples.observations}
    assert 0.4 < len(seen) / len(samples) < 0.6


def test_a_game_in_python_is_learned_past_its_budget(tmp_path):
    game = Takeaway()
    with Trainer(game, out=tmp_path / "run", set={**QUICK, "budget.games": 1000}) as trainer:
        for _ in range(15):
            trainer.learn(trainer.play(100))
        assert trainer.measure()["games"] == 1500
    values, _ = trainer.model.predict([State(game, position=repr((left, 0))) for left in range(1, 12)])
    assert [value < 0 for value in values] == [left % 4 == 0 for left in range(1, 12)]


def test_a_loop_that_diverges_keeps_its_last_good_model(tmp_path):
    with pytest.raises(RuntimeError, match="diverged"), small(tmp_path, **{"learner.optimiser": "sgd"}) as trainer:
        untrained = weights(trainer.model)
        samples = trainer.play()
        samples.values[:] = 1e30
        for _ in range(3):
            trainer.learn(samples)
    assert weights(plyground.load_model(tmp_path / "run")) == untrained


def test_the_example_compares_two_targets(tmp_path, capsys):
    example = runpy.run_path(Path(__file__).parents[1] / "examples/new_target.py")
    example["SETTINGS"].update(SMALL, **{"evaluation.games": 20})
    example["main"](tmp_path)
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["default", "blend"]
    assert weights(tmp_path / "default-1/model.safetensors") != weights(tmp_path / "blend-1/model.safetensors")
