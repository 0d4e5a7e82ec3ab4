import copy
import itertools
import pickle
import random

import gymnasium
import numpy as np
import plyground
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from plyground import State, openspiel

TARGET = 12


class Pig(plyground.Game):
    """A state is both scores, the turn's total, the mover, and whether the die is rolling."""

    num_actions = 2
    observation_shape = (TARGET + 1, 1, 3)

    def start(self, seed):
        return (0, 0, 0, 0, False)

    def to_move(self, state):
        return None if max(state[:2]) >= TARGET else state[3]

    def legal_actions(self, state):
        return [1] if state[state[3]] + state[2] >= TARGET else [0, 1] if state[2] else [0]

    def chance_outcomes(self, state):
        return [(face, 1 / 6) for face in range(1, 7)] if state[4] else []

    def child(self, state, action):
        *scores, total, mover, rolling = state
        if rolling:
            return (*scores, 0, 1 - mover, False) if action == 1 else (*scores, total + action, mover, False)
        scores[mover] += total * action
        return (*scores, 0, 1 - mover, False) if action else (*scores, total, mover, True)

    def score(self, state):
        return 1 if state[0] >= TARGET else -1

    def observation(self, state):
        counts = np.minimum([state[state[3]], state[1 - state[3]], state[2]], TARGET)
        return np.arange(TARGET + 1)[:, None] == counts


class TwoDice(plyground.Game):
    """It begins with a roll, whose outcome is a pair, and names no mover there. Then take the sum, or 7."""

    players, num_actions, observation_shape = 1, 2, (13,)

    def start(self, seed):
        return (None, None)

    def to_move(self, state):
        return 0 if state[0] and state[1] is None else None

    def chance_outcomes(self, state):
        return [] if state[0] else [(pair, 1 / 36) for pair in itertools.product(range(1, 7), repeat=2)]

    def legal_actions(self, state):
        return [0, 1]

    def child(self, state, action):
        return (state[0], [state[0], 7][action]) if state[0] else (sum(action), None)

    def score(self, state):
        return state[1] or 0

    def observation(self, state):
        return np.arange(13) == (state[0] or 0)


def assert_same_play(ours, theirs, dice, check=lambda ours, theirs: None, moves=lambda state: state.legal_actions()):
    while not theirs.is_terminal():
        check(ours, theirs)
        if theirs.is_chance_node():
            assert ours.legal_actions() == []
            found, expected = ours.chance_outcomes(), theirs.chance_outcomes()
            assert [pair[0] for pair in found] == [pair[0] for pair in expected]
            assert max(abs(a[1] - b[1]) for a, b in zip(found, expected, strict=True)) < 1e-12
        else:
            assert (ours.to_move(), ours.legal_actions()) == (theirs.current_player(), moves(theirs))
        action = dice.choice(ours.legal_actions() or theirs.legal_actions())
        ours = ours.child(action)
        theirs.apply_action(action)
    assert ours.to_move() is None and ours.returns() == theirs.returns()


def after_the_first_rolls(rules, dice):
    state = rules.new_initial_state()
    while state.is_chance_node():
        state.apply_action(dice.choice(state.legal_actions()))
    return state


def test_pig_agrees_with_openspiel():
    def check(ours, theirs):
        first, second, total = ours.position().split()[0].split("-")
        assert str(theirs).startswith(f"Scores: {first} {second}, Turn total: {total}\n")

    rules, dice = pyspiel.load_game("pig"), random.Random(1)
    for _ in range(1000):
        assert_same_play(State("pig"), rules.new_initial_state(), dice, check)


def test_2048_agrees_with_openspiel():
    def check(ours, theirs):
        assert ours.position().replace("/", " ").replace("-", " ").split()[:16] == str(theirs).split()
        assert ours.returns() == theirs.returns()

    # OpenSpiel 2.0 plays a move that only merges a tile which the last move made, but leaves it out of its list.
    def slides(theirs):
        found = [action for action in range(4) if theirs.child(action).is_chance_node()]
        assert set(theirs.legal_actions()) <= set(found)
        return found

    rules, dice = pyspiel.load_game("2048"), random.Random(1)
    for _ in range(1000):
        theirs = after_the_first_rolls(rules, dice)
        assert_same_play(State("2048", position=str(theirs)), theirs, dice, check, slides)


@pytest.mark.parametrize("name", ["pig(winscore=20)", "backgammon", "2048", "einstein_wurfelt_nicht"])
def test_an_openspiel_game_with_chance_keeps_its_rules_and_trains(name, tmp_path):
    game, dice = openspiel.game(name), random.Random(1)
    theirs = after_the_first_rolls(pyspiel.load_game(name), dice)
    assert_same_play(State(game, position=game.position(theirs)), theirs, dice)
    plyground.check_game(game, games=1)
    run = plyground.train(game=game, out=tmp_path, set={"progress.players": [], "budget.games": 2}, evaluate=False)
    assert plyground.analyze(State(game), f"mcts:sims=8,model={run['model']}")["playouts"] == 8


@pytest.mark.parametrize("name", ["2048", "Pig"])
def test_the_gymnasium_ids_roll_their_own_dice_and_copy_in_mid_game(name):
    env = gymnasium.make(f"plyground/{name}-v0")
    check_env(env.unwrapped)

    def play(env, steps):
        seen = []
        for _ in range(steps):
            seen.append(env.step(np.flatnonzero(env.unwrapped.action_masks())[0])[0].tobytes())
        return seen

    env.reset(seed=1)
    first, twin = play(env, 5), copy.deepcopy(env)
    assert play(twin, 6) == play(env, 6)
    env.reset(seed=1)
    assert play(env, 5) == first
    env.reset(seed=2)
    assert play(env, 5) != first


def test_a_state_stands_at_a_chance_node_and_takes_the_games_own_outcomes():
    rolling = State(Pig()).child(0)
    assert rolling.chance_outcomes() == [(face, 1 / 6) for face in range(1, 7)] and rolling.legal_actions() == []
    state = rolling.child(4)
    assert (state.position(), state.history()) == ("(0, 0, 4, 0, False)", [0, 4])
    with pytest.raises(ValueError, match="outcomes"):
        rolling.child(0)
    with pytest.raises(ValueError, match="chance moves next"):
        plyground.analyze(rolling, "mcts")
    built_in = State("pig", moves="roll r4 roll")
    assert pickle.loads(pickle.dumps(built_in)) == built_in and built_in.move_name(0) == "r1"


def test_pig_in_python_is_searched_and_learned_as_value_iteration_plays_it(tmp_path):
    plyground.check_game(game := Pig())
    run = plyground.train(game=game, out=tmp_path, set={"budget.games": 600})
    exact = plyground.analyze(State(f"pig:target={TARGET}"), "perfect")["expected"]
    found = plyground.analyze(State(game), f"expectimax:depth=20,eval={run['model']}")
    assert found["expected"] == pytest.approx(exact, abs=1e-3) and not found["exact"]
    assert run["evaluation"]["pairings"][-1]["score_ci"][0] > 0.5
    # An evaluation sees only positions in which a player is to move.
    found = plyground.analyze(State(game), "expectimax:depth=1,eval=own", evaluators={"own": lambda seen: 0.6})
    assert found["expected"] == pytest.approx(0.6 * (5 - 1) / 6)


def test_a_start_may_be_a_roll_and_an_outcome_any_value():
    plyground.check_game(TwoDice())
    found = plyground.evaluate(TwoDice(), ["greedy:by=gain"], games=3000)["players"][0]
    assert found["mean_score"] == pytest.approx(7 + 35 / 36, abs=0.1)


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [([(1, 0.5), (2, 0.4)], "add up to 0.9"), ([(1, -0.5), (2, 1.5)], "-0.5"), ([1, 2], "outcome, probability")],
)
def test_bad_chances_are_refused_with_the_position(outcomes, words):
    class Bad(Pig):
        def chance_outcomes(self, state):
            return outcomes if state[4] and state[2] else super().chance_outcomes(state)

    with pytest.raises(ValueError, match=rf"position \(.*True\).*{words}"):
        plyground.evaluate(Bad(), ["random", "mcts"], games=2)


def test_dice_inside_child_or_a_seed_in_the_state_point_to_chance_moves(tmp_path):
    class Inside(Pig):
        chance_outcomes = plyground.Game.chance_outcomes

        def face(self, state):
            return random.randint(1, 6)

        def child(self, state, action):
            after = super().child(state[:5], action)
            return (*(super().child(after, self.face(state)) if after[4] else after), state[5] + 1)

        def start(self, seed):
            return (*super().start(seed), seed)

    class Seeded(Inside):
        def face(self, state):
            return random.Random(state[5]).randint(1, 6)

    for game in [Inside(), Seeded()]:
        with pytest.raises(ValueError, match="not repeatable.*chance_outcomes"):
            plyground.check_game(game)
        with pytest.raises(ValueError, match="not repeatable.*chance_outcomes"):
            plyground.train(game=game, out=tmp_path)


def test_a_game_that_never_ends_is_refused():
    class Endless(Pig):
        def child(self, state, action):
            return (0, 0, *super().child(state, action)[2:])

    with pytest.raises(ValueError, match="must end"):
        plyground.evaluate(Endless(), ["random", "mcts"], games=2)


def test_a_person_plays_with_the_dice_rolled_for_them(monkeypatch, capsys):
    typed = itertools.cycle(["roll", "hold"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    assert plyground.play("pig:target=10", "perfect", seed=1).to_move() is None
    assert "Chance gives r" in capsys.readouterr().out
