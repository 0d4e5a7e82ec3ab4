from pathlib import Path

import plyground
import pytest

CASES = Path(__file__).parents[2] / "tests" / "fixtures" / "records"


@pytest.mark.parametrize("name", ["12-game.wtb", "12-game.pgn"])
def test_both_forms_of_an_othello_game_end_with_the_recorded_margin(name):
    (record,) = plyground.read_records(CASES / name)
    assert " ".join(record["moves"]) == "e6 f4 e3 f6 g5 d6 e7 f5 c5"
    assert (record["over"], record["margin"], record["recorded_margin"]) == (True, 64, 64)
    assert record["start"] == "--------/--------/--------/---OX---/---XO---/--------/--------/-------- X"


def test_a_record_sets_its_game_unless_the_spec_disagrees():
    (record,) = plyground.read_records(str(CASES / "08-game.psq"))
    assert (record["game"], record["players"]) == ("gomoku:rows=20,cols=20,connect=5", ["alpha.exe", "beta.exe"])
    with pytest.raises(ValueError, match="rows=20"):
        plyground.read_records(CASES / "08-game.psq", "gomoku:size=15")


def test_form_chooses_between_two_readings(tmp_path, caplog):
    path = tmp_path / "moves.txt"
    path.write_text("h8\ni9\n")
    assert [record["moves"] for record in plyground.read_records(path, "gomoku")] == [["h8"], ["i9"]]
    assert "one game" in caplog.text
    assert [record["moves"] for record in plyground.read_records(path, "gomoku", form="game")] == [["h8", "i9"]]
