"""Models, states, runs, matches and data are used only under the rules that they were made under."""

import functools
import json
import random

import numpy as np
import plyground
import pytest
from plyground import State
from test_games import Takeaway

QUIET = {"progress.players": [], "evaluation.players": []}
OTHER_RULES = 'other rules.*`name`.*`rules_checksum` to "[0-9a-f]{8}"'


class Variant(Takeaway):
    def __init__(self, last, name=""):
        self.last, self.name = last, name

    def score(self, state):
        return self.last * super().score(state)


@pytest.mark.parametrize(
    ("game", "state", "message"),
    [
        ("nim", State("nim:last=wins", position="1-0-0-0-0"), "its `last` is wins, not loses"),
        ("othello", State("gomoku:size=8"), "another game"),
        ("gomoku", State("gomoku:rule=exact"), "its `rule` is exact, not the default"),
        ("gomoku:rule=exact", State("gomoku"), "its `rule` is the default, not exact"),
        ("samegame", State("samegame:scoring=standard"), "`scoring`"),
    ],
)
def test_a_model_values_only_states_of_its_game(game, state, message):
    with pytest.raises(ValueError, match=f"position 1: .*{message}"):
        plyground.load_model("learned", game).predict([State(game), state])


def test_where_a_game_starts_makes_no_difference():
    state = State("othello:start=random")
    model = plyground.load_model("learned", "othello")
    assert model.predict([state])[0] == model.predict([state.position()])[0]


def test_a_cached_minimax_names_nims_winner():
    @functools.cache
    def winner(state):
        if state.to_move() is None:
            return state.returns().index(1)
        winners = [winner(state.child(action)) for action in state.legal_actions()]
        return state.to_move() if state.to_move() in winners else 1 - state.to_move()

    assert State("nim", moves="b2") != State("nim", moves="b1 b1")
    for first, second, third in np.ndindex(3, 3, 3):
        heaps = [first + 1, second + 2, third + 1]
        assert winner(State(f"nim:heaps={'-'.join(map(str, heaps))},last=wins")) == (
            heaps[0] ^ heaps[1] ^ heaps[2] == 0
        )


@pytest.mark.parametrize(("made", "used"), [("", ",rule=exact"), (",rule=exact", "")])
def test_gomokus_two_rules_share_no_data_and_no_net(made, used, tmp_path):
    made, used = f"gomoku:size=7{made}", f"gomoku:size=7{used}"
    plyground.selfplay(made, "learned", out=tmp_path / "data", games=4, sims=2)
    with pytest.raises(ValueError, match="shard-00000.npz: it holds games of .*its `rule` is"):
        plyground.train(game=used, data=tmp_path / "data", out=tmp_path / "run")
    small = {"model.channels": 16, "model.blocks": 1, "budget.games": 1, "selfplay.sims": 2}
    run = plyground.train("othello-resnet", game=made, out=tmp_path / "net", set=QUIET | small)
    with pytest.raises(ValueError, match="its `rule` is"):
        plyground.load_model(run["model"], used)


@pytest.mark.parametrize(("typed", "fits"), [("Othello:size=6", True), ("othello", False), ("othello:size=4", False)])
def test_a_shards_game_is_read_with_its_defaults(typed, fits, tmp_path):
    seen = [State("othello:size=6").observation()] * 20
    np.savez(tmp_path / "a.npz", observations=seen, values=np.zeros(20), metadata=json.dumps({"game": typed}))
    learn = functools.partial(plyground.train, game="othello:size=6", data=tmp_path, out=tmp_path / "run", set=QUIET)
    if fits:
        assert learn()["held_out"]["positions"] == 1
    else:
        pytest.raises(ValueError, learn).match("its `rows` is")


@pytest.mark.parametrize("name", ["", "take"])
def test_nothing_goes_on_under_changed_rules(name, tmp_path):
    wins, loses, run = Variant(1, name), Variant(-1, name), tmp_path / "run"
    plyground.train(game=wins, out=run, set=QUIET | {"budget.games": 50})
    plyground.selfplay(wins, run, out=tmp_path / "data", games=20, sims=2, random_plies=0)
    plyground.evaluate(wins, ["mcts:sims=10", "random"], games=4, out=tmp_path / "match")
    uses = [
        lambda game: plyground.train(run, game=game, resume=True, set={"budget.games": 100}),
        lambda game: plyground.evaluate(game, ["mcts:sims=10", "random"], games=8, out=tmp_path / "match", resume=True),
        lambda game: plyground.train(game=game, data=tmp_path / "data", out=tmp_path / "pupil", set=QUIET),
        lambda game: plyground.analyze(State(game), f"policy:model={run}"),
        lambda game: plyground.load_model(run, wins).predict([State(game)]),
    ]
    for use in uses:
        pytest.raises(ValueError, use, loses).match(OTHER_RULES)
        use(Variant(1, name))
    assert State(wins) == State(Variant(1, name)) != State(loses)
    loses.rules_checksum = plyground.load_model(run, wins).info["plan"]["rules_checksum"]
    plyground.load_model(run, loses)


def test_the_checksum_of_the_rules_never_changes(tmp_path):
    run = plyground.train(game=Takeaway(), out=tmp_path, set=QUIET | {"budget.games": 1})
    assert plyground.load_model(run["model"], Takeaway()).info["plan"]["rules_checksum"] == "77e4b451"


def network(scale):
    return lambda observations, masks: (np.tanh(scale * observations.sum(axis=(1, 2, 3))), np.zeros(masks.shape))


GUESTS = {
    "network `n`": lambda k: {"players": ["mcts:sims=4,model=n", "random"], "networks": {"n": network(k / 100)}},
    "evaluator `e`": lambda k: {
        "players": ["alphabeta:depth=1,eval=e", "random"],
        "evaluators": {"e": lambda _: k / 10},
    },
    "player `python1`": lambda k: {
        "players": [plyground.player(lambda state: state.legal_actions()[1 - k], deterministic=True), "random"]
    },
}


@pytest.mark.parametrize("name", GUESTS)
def test_a_match_does_not_resume_with_another_function_under_the_same_name(name, tmp_path):
    plyground.evaluate("nim", games=2, out=tmp_path, **GUESTS[name](1))
    with pytest.raises(ValueError, match=f"the {name} has changed"):
        plyground.evaluate("nim", games=4, out=tmp_path, resume=True, **GUESTS[name](2))
    assert plyground.evaluate("nim", games=4, out=tmp_path, resume=True, **GUESTS[name](1))["games"] == 4


def test_a_match_resumes_with_a_function_that_uses_chance(tmp_path):
    settings = {
        "players": ["alphabeta:depth=1,eval=e", "random"],
        "evaluators": {"e": lambda _: random.random()},
        "out": tmp_path,
    }
    plyground.evaluate("nim", games=2, **settings)
    assert plyground.evaluate("nim", games=4, resume=True, **settings)["games"] == 4
