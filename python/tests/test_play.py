import io

import plyground
import pytest
from test_games import Takeaway


@pytest.fixture
def play(monkeypatch, capsys):
    def play(typed, *arguments, **keywords):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(" ", "\n")))
        return plyground.play(*arguments, **keywords), capsys.readouterr().out

    return play


def test_a_person_beats_perfect_play_in_a_game_of_their_own(play):
    state, said = play("move7 hint MOVE0 undo 1 2 1 0", Takeaway(), "perfect", position="(6, 0)")
    assert "'move7' is not a legal move" in said and "Try move1." in said and "The computer plays" in said
    assert state.history()[0] == 1 and said.endswith("You win!\n")


def test_the_computer_can_begin_and_the_input_can_end(play):
    state, said = play("undo", "othello", "policy:model=learned", second=True)
    assert len(state.history()) == 1 and said.count("The computer plays") == 1
    assert play("", Takeaway(), "perfect", second=True, position="(3, 0)")[1].endswith("The computer wins.\n")


def test_two_people_or_one_can_play(play):
    assert play("a1 b1", "nim:heaps=1-1", None)[1].endswith("Player 1 wins.\n")
    assert play("a1", "samegame:size=2,colours=1")[1].endswith("You scored 4.\n")


def test_a_bad_opponent_is_refused_before_the_first_move(play):
    with pytest.raises(ValueError, match="did you mean `mcts`"):
        play("quit", "nim", "mtcs")
    with pytest.raises(ValueError, match="`plyground.play`"):
        plyground.evaluate(Takeaway(), ["human", "random"])
