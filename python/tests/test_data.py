import json
import subprocess
import sys
import zipfile

import numpy as np
import plyground
import pytest
from plyground import State
from test_games import Takeaway

GAME = "othello:size=6"
QUIET = {"progress.players": [], "evaluation.players": []}
SMALL_RESNET = {"model.channels": 16, "model.blocks": 1, "learner.reuse": 0, "learner.batch": 32, "data.passes": 1}


def learn(data, out, config="othello", game=GAME, **settings):
    return plyground.train(config, game=game, data=data, out=out, set=QUIET | settings.pop("set", {}), **settings)


def command(*arguments):
    words = [sys.executable, "-m", "plyground", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=True)


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    teacher = plyground.train(game=GAME, out=folder / "run", set=QUIET | {"budget.games": 4000})["model"]
    return plyground.selfplay(GAME, teacher, out=folder / "data", games=600, sims=16, lambda_=0.5)["shards"][0]


@pytest.fixture
def arrays(shard):
    return {name: array[:400] for name, array in np.load(shard).items() if name != "metadata"}


@pytest.mark.parametrize(("config", "changes"), [("othello", {}), ("othello-resnet", SMALL_RESNET)])
def test_each_kind_learns_to_play_and_reports_the_loss_that_numpy_finds(config, changes, shard, tmp_path):
    run, data = learn(shard, tmp_path, config, set=changes), np.load(shard)
    model, count = plyground.load_model(tmp_path), len(data["values"])
    held = {name: data[name][-(count // 20) :] for name in ["observations", "masks", "policies", "values"]}
    (values, priors), scale = model.predict(held["observations"]), model.info["unit"].get("scale")
    errors = (
        values - scale * np.arctanh(held["values"].clip(-0.95, 0.95)) if scale else np.tanh(values) - held["values"]
    )
    entropies = -(held["policies"] * np.log(priors + 1e-30)).sum(axis=1)[held["masks"].sum(axis=1) > 1]
    expected = {"positions": count // 20, "value_loss": np.mean(errors**2), "prior_loss": entropies.mean()}
    assert run["held_out"] == pytest.approx(expected, rel=1e-3)
    untrained = json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[0])["held_out"]
    assert all(run["held_out"][loss] < untrained[loss] for loss in ["value_loss", "prior_loss"])
    match = plyground.evaluate(GAME, [f"mcts:sims=20,model={model}", "mcts:sims=20"], games=100)
    assert match["players"][0]["score_ci"][0] > 0.5
    assert "data, not self-play" in command("inspect", tmp_path).stdout


def test_the_held_out_rows_teach_nothing_and_the_form_of_the_arrays_makes_no_difference(arrays, tmp_path):
    np.savez(tmp_path / "plain.npz", **arrays)
    arrays["values"][-20:] *= -1
    observations = np.asfortranarray(arrays["observations"], ">f8")
    other = {"observations": observations, "values": arrays["values"][:, None], "policies": arrays["policies"] * 4}
    np.savez_compressed(tmp_path / "other.npz", **other)
    runs = [learn(tmp_path / f"{name}.npz", tmp_path / name, threads=t) for name, t in [("plain", 1), ("other", 3)]]
    one, two = (np.column_stack(plyground.load_model(run["model"]).predict(observations)) for run in runs)
    assert np.array_equal(one, two) and runs[0]["held_out"] != runs[1]["held_out"]


def test_a_run_goes_on_with_more_passes_but_not_with_other_data(arrays, tmp_path):
    data, out = tmp_path / "data.npz", tmp_path / "run"
    np.savez(data, **arrays)
    assert learn(data, out, set={"data.passes": 8})["positions"] == 8 * 380
    done = command("train", out, "--resume", "--set", "data.passes=16")
    assert "6.1k samples of the data" in done.stdout and "On 20 held-out positions: value loss" in done.stdout
    np.savez(data, **arrays | {"values": -arrays["values"]})
    with pytest.raises(ValueError, match="data.checksum"):
        plyground.train(out, resume=True)


def test_a_relative_path_resumes_from_another_folder(arrays, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez("data.npz", **arrays)
    learn("data.npz", "run", set={"data.passes": 8})
    monkeypatch.chdir("run")
    assert plyground.train(".", resume=True, set={"data.passes": 16})["positions"] == 16 * 380


@pytest.mark.parametrize("kind", ["<f2", ">f2"])
def test_half_precision_is_read_as_numpy_reads_it(kind, arrays, tmp_path):
    halves = {name: array.astype(kind) for name, array in arrays.items()}
    np.savez(tmp_path / "half.npz", **halves)
    np.savez(tmp_path / "full.npz", **{name: array.astype("f4") for name, array in halves.items()})
    half, full = (learn(tmp_path / f"{name}.npz", tmp_path / name)["held_out"] for name in ["half", "full"])
    assert half == full


@pytest.mark.parametrize(("game", "is_shuffled"), [(GAME, False), (GAME, True), ("nim:heaps=3-4-5-6", False)])
def test_values_from_one_side_are_refused_and_the_movers_are_not(game, is_shuffled, tmp_path):
    dice, rows = np.random.default_rng(1), []
    for _ in range(60):
        line = [State(game)]
        while line[-1].to_move() is not None:
            line.append(line[-1].child(dice.choice(line[-1].legal_actions())))
        rows += [(state.observation(), line[-1].returns()[0], state.to_move()) for state in line[:-1]]
    order = dice.permutation(len(rows)) if is_shuffled else slice(None)
    seen, firsts, movers = (np.array(column)[order] for column in zip(*rows, strict=True))
    np.savez(tmp_path / "a.npz", observations=seen, values=firsts)
    with pytest.raises(ValueError, match="a.npz: `values` do not change sign"):
        learn(tmp_path, tmp_path / "run", None, game)
    np.savez(tmp_path / "a.npz", observations=seen, values=firsts * (1 - 2 * movers))
    assert learn(tmp_path, tmp_path / "run", None, game)["held_out"]["positions"] == len(rows) // 20


def test_values_from_0_to_1_and_an_unread_array_are_warned_of_first(arrays, tmp_path):
    arrays["policy"], arrays["values"] = arrays.pop("policies"), (arrays["values"] + 1) / 2
    np.savez(tmp_path / "a.npz", **arrays)
    unsigned, unread, *_ = learn(tmp_path, tmp_path / "run")["warnings"]
    assert "a.npz is negative" in unsigned and "`policy` in" in unread


def test_a_held_out_loss_that_rises_is_warned_of(arrays, tmp_path):
    np.savez(tmp_path / "a.npz", **arrays | {"values": np.where(np.arange(400) < 380, 1, -1)})
    assert "held-out value loss rose" in learn(tmp_path, tmp_path / "run", "othello-strong")["warnings"][0]


@pytest.mark.parametrize("game", ["gomoku", "samegame", "nim"])
def test_our_shards_of_each_game_are_read(game, tmp_path):
    written = plyground.selfplay(game, "learned", out=tmp_path / "data", games=10, sims=4)
    run = learn(tmp_path / "data", tmp_path / "run", game, game)
    assert run["held_out"]["positions"] == written["positions"] // 20


def test_a_game_of_ones_own_learns_from_positions(tmp_path):
    game, states = Takeaway(), [State(Takeaway(), position=repr((left, 0))) for left in range(1, 14)]
    winning = np.arange(1, 14) % 4 > 0
    data = {"observations": [state.observation() for state in states] * 9, "values": np.tile(2 * winning - 1, 9)}
    np.savez(tmp_path / "a.npz", **data)
    with pytest.raises(ValueError, match="add the array `positions`"):
        learn(tmp_path, tmp_path / "run", None, game)
    np.savez(tmp_path / "a.npz", **data, positions=[state.position() for state in states] * 9)
    assert learn(tmp_path, tmp_path / "run", None, game, set={"data.passes": 50})["held_out"]["prior_loss"] is None
    plyground.selfplay(game, tmp_path / "run", out=tmp_path / "ours", games=300, sims=8, random_plies=3)
    learn(tmp_path / "ours", tmp_path / "pupil", None, game, set={"data.passes": 20})
    for run in ["run", "pupil"]:
        assert np.array_equal(plyground.load_model(tmp_path / run, game).predict(states)[0] > 0, winning)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("values", None, "no array `values`"),
        ("values", lambda values: values[1:], r"`observations` has the shape \[400, 3, 6, 6\]; 399 positions"),
        ("values", lambda values: np.where(np.arange(400) == 7, np.nan, values), "row 7: the value is NaN"),
        ("values", lambda values: values * 36, '"unit": "margin"'),
        ("values", lambda values: values.astype(complex), "type '<c16'; save it as float32"),
        ("observations", lambda planes: planes.transpose(0, 2, 3, 1), r"need \[400, 3, 6, 6\]"),
        ("observations", lambda planes: planes * 2, "row 0: `observations` must hold only zeros and ones"),
        ("observations", lambda planes: planes * [[[1]], [[1]], [[0]]], "row 0: the observation is not that of"),
        ("masks", lambda masks: ~masks, "row 0: in the position .*`masks` has others"),
        ("policies", lambda policies: policies + 0.1, "illegal action"),
        ("policies", lambda policies: policies - 1, "not logits"),
        ("metadata", lambda _: '{"game": "gomoku:rows=6,cols=6"}', "games of gomoku"),
        ("metadata", lambda _: '{"format_version": "2"}', "version 2"),
        ("metadata", lambda _: {"unit": "margin"}, "`metadata` has the type"),
    ],
)
def test_a_bad_array_is_named_before_any_work(name, spoil, message, arrays, tmp_path):
    array = arrays.pop(name, None)
    np.savez(tmp_path / "a.npz", **arrays, **{name: spoil(array)} if spoil else {})
    with pytest.raises(ValueError, match=f"a.npz: .*{message}"):
        learn(tmp_path, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_bad_file_is_named(arrays, tmp_path):
    def refused(message):
        with pytest.raises(ValueError, match=message):
            learn(tmp_path, tmp_path / "run")

    refused("holds no .npz file")
    with zipfile.ZipFile(file := tmp_path / "a.npz", "w") as archive:
        archive.writestr("values.npy", "")
        archive.filelist[0].file_size = 2**30 + 1
    refused("at most 1 GiB")
    np.savez(file, **arrays)
    whole = file.read_bytes()
    file.write_bytes(whole[:-100])
    refused("no whole .npz file")
    file.write_bytes(whole.replace(b"(400,)", b"(999,)"))
    refused("`values` is damaged")
