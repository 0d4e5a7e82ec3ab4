import random

import numpy as np
import plyground
import pyspiel
import pytest
from plyground import State, openspiel

SPIEL_GAMES = ["connect_four", "breakthrough(rows=5,columns=4)", "mancala", "cliff_walking", "morpion_solitaire"]


@pytest.mark.parametrize("name", SPIEL_GAMES)
def test_an_openspiel_game_keeps_its_rules_and_trains(name, tmp_path):
    game, theirs, random = openspiel.game(name), pyspiel.load_game(name).new_initial_state(), np.random.default_rng(1)
    state = State(game)
    while not theirs.is_terminal():
        assert (state.to_move(), state.legal_actions()) == (theirs.current_player(), theirs.legal_actions())
        action = random.choice(theirs.legal_actions())
        state = state.child(action)
        theirs.apply_action(action)
    assert state.to_move() is None and state.returns() == theirs.returns()
    # Each child of such a game is played from the start, which is slow.
    if name in openspiel.UNCOPYABLE:
        return
    plyground.check_game(game, games=2)
    settings = {"progress.players": [], "budget.games": 4}
    assert plyground.train(game=game, out=tmp_path, set=settings, evaluate=False)["games"] == 4


def test_an_openspiel_observation_is_its_tensor_and_its_playouts_reach_the_end():
    game = openspiel.game("tic_tac_toe")
    theirs = pyspiel.load_game("tic_tac_toe").new_initial_state().child(4)
    assert State(game, moves=[4]).observation()[3:].ravel().tolist() == theirs.observation_tensor()
    # After X takes the centre, it wins 97 and loses 27 of 140 random games.
    found = plyground.analyze(State(game), "montecarlo:playouts=400")
    assert found["best"] == "b2" and found["value"] == pytest.approx(0.5, abs=0.12)


def test_counts_and_the_turn_show_in_an_openspiel_observation():
    game = openspiel.game("mancala")
    states = [State(game, moves=[1]), *(State(game).child(action) for action in State(game).legal_actions()[1:])]
    assert len({state.observation().tobytes() for state in states}) == 6
    halves = [state.observation().reshape(2, -1).sum(axis=1).tolist() for state in states]
    assert halves == [[[16, 0], [0, 16]][state.to_move()] for state in states]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("kuhn_poker", "hidden information"),
        ("phantom_ttt", "hidden information"),
        ("oshi_zumo", "not made in turn"),
        ("chinese_checkers(players=3)", "3 players"),
        ("conect_four", "cannot load"),
    ],
)
def test_other_openspiel_games_are_refused_with_the_reason(name, reason):
    with pytest.raises(ValueError, match=reason):
        openspiel.game(name)


def is_accepted(kind):
    kinds = pyspiel.GameType
    is_perfect = kind.information == kinds.Information.PERFECT_INFORMATION
    is_plain = kind.chance_mode == kinds.ChanceMode.DETERMINISTIC and kind.dynamics == kinds.Dynamics.SEQUENTIAL
    return kind.default_loadable and is_perfect and is_plain and kind.short_name not in openspiel.UNCOPYABLE


EVERY_GAME = [kind.short_name for kind in pyspiel.registered_games() if is_accepted(kind)]


@pytest.mark.parametrize("name", [*EVERY_GAME, "cursor_go(board_size=3,max_cursor_moves=40)", "misere(game=mancala())"])
def test_we_hide_nothing_of_a_tensor_that_decides_the_legal_moves(name):
    game, dice, seen = openspiel.game(name), random.Random(5), {}
    state = game.start(0)
    for _ in range(3000 if game.num_actions < 20 else 200):
        if state.is_terminal():
            state = game.start(0)
        ours, theirs = game.observation(state), game._tensor(state, state.current_player())
        earlier, legal = seen.setdefault(ours.tobytes(), (theirs, state.legal_actions()))
        assert legal == state.legal_actions() or np.array_equal(earlier, theirs)
        state.apply_action(dice.choice(state.legal_actions()))


@pytest.mark.parametrize("name", ["mancala", "oware", "crazyhouse", "shogi", "cursor_go"])
def test_a_count_of_zero_never_looks_like_another_count(name):
    game = openspiel.game(name)
    tensors = [np.full(game.flat, count, np.float32) for count in [0, 1 / 64, 1]]
    zero, small, one = (openspiel._marks(tensor, game.sources, game.lows, game.highs) for tensor in tensors)
    for plane in range(game.flat[0]):
        rows = game.sources == plane
        assert not np.array_equal(zero[rows], small[rows]) and not np.array_equal(zero[rows], one[rows])


def test_an_empty_pit_shows_and_the_first_encoding_is_another_game():
    for encoding, differ, name in [(2, True, "openspiel_mancala:encoding=2"), (1, False, "openspiel_mancala")]:
        game = openspiel.game("mancala", encoding=encoding)
        one, two = (State(game, position=text).observation() for text in ["start/1/8/6", "start/6/8/1"])
        assert (not np.array_equal(one, two), game.name) == (differ, name)
    assert openspiel.game("tic_tac_toe").name == "openspiel_tic_tac_toe"


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        ("gomoku(size=7)", (7, 7)),
        ("hex(num_rows=4,num_cols=6)", (4, 6)),
        ("misere(game=hex(num_rows=3,num_cols=5))", (3, 5)),
        ("mnk(m=4,n=6,k=3)", (6, 4)),
    ],
)
def test_a_stone_is_in_the_row_and_column_that_openspiel_draws(name, sides):
    game = openspiel.game(name)
    start, state = State(game), State(game, moves=[sides[1] + 2])
    assert game.observation_shape[1:] == sides and state.move_name(sides[1] + 2) == "c2"
    rows = [line.replace(" ", "") for line in state.render().splitlines() if "." in line]
    assert rows[1][2] != "." and set(rows[0]) == {"."}
    assert state.observation()[:, 1, 2].argmax() != state.observation()[:, 0, 0].argmax() and start != state


def test_a_game_inside_another_is_named_with_its_settings():
    assert openspiel.game("misere(game=tic_tac_toe())").name == "openspiel_misere:game=tic_tac_toe"
    assert "game.rows=6" in openspiel.game("misere(game=connect_four())").name


@pytest.mark.parametrize("colour", ["black", "white"])
def test_an_episode_ends_with_the_agents_own_view(colour):
    env = plyground.GymEnv(game := openspiel.game("othello"), opponent="random", colour=colour)
    for seed in range(6):
        (_, info), done = env.reset(seed=seed), False
        while not done:
            observation, _, done, _, info = env.step(np.flatnonzero(info["action_mask"])[0])
        assert observation.ravel().tolist() == game.parse_position(env.position()).observation_tensor(env.seat())
