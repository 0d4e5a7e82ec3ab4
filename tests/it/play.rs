//! `plyground play`, with its input piped.

use std::io::Write;
use std::process::Stdio;

use crate::command::{plyground, refused};

fn play(arguments: &[&str], input: &str) -> String {
    let mut command = plyground(&[&["play"], arguments].concat());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or early in:\n{text}")).1;
    }
}

#[test]
fn a_mistyped_move_gets_a_second_try_and_a_hint_wins() {
    let text = play(&["--game", "nim:heaps=1-4", "--player", "perfect"], "\u{feff}z9\r\n\r\na1 b1\r\nhint\r\n B4 \r\n");
    let parts = ["`z9` is not a legal move", "one move at a time", "Try b4.", "The computer plays a1.", "You win!"];
    assert_in_order(&text, &parts);
}

#[test]
fn the_computer_can_start_and_win() {
    let text = play(&["--game", "nim:heaps=3", "--player", "perfect", "--second"], "undo\na1\n");
    assert_in_order(&text, &["You are Player 2.", "plays a2", "nothing to undo", "The computer wins."]);
}

#[test]
fn undo_takes_back_a_move_and_its_answer() {
    let text = play(&["--game", "othello", "--player", "greedy"], "f5\nundo\nd3\nquit\n");
    assert_in_order(&text, &["plays f4", "X 2, O 2", "plays c3", "moves: d3 c3"]);
}

#[test]
fn a_piped_board_is_plain_with_coordinates_and_marks() {
    let text = play(&["--game", "othello:size=4", "--player", "human"], "b1\n");
    let board = "    a  b  c  d\n 1  * [X] *  .\n 2  .  X  X  .\n 3  *  X  O  .\n 4  .  .  .  .\nX 4, O 1\nO's move:";
    assert!(text.contains(board) && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_pass_is_announced_and_json_has_the_last_position() {
    let arguments = ["--game", "othello", "--player", "human", "--moves", "d3 c3 b3 b2 f5 a3 a1"];
    assert_in_order(&play(&arguments, "c1\n"), &["X has no move, and passes.", "O's move", "c1 pass"]);
    let end: serde_json::Value =
        serde_json::from_str(&play(&[&arguments[..], &["--json"]].concat(), "c1\nundo\n")).unwrap();
    assert_eq!(end["moves"].as_array().unwrap().len(), 7);
}

#[test]
fn samegame_ends_with_the_score_of_the_computer_on_the_same_board() {
    // Taking the middle first joins four tiles, for 4 points. Taking the ends first scores nothing.
    for player in ["beam", "perfect"] {
        let text =
            play(&["--game", "samegame:rows=1,cols=6", "--position", "001100", "--player", player], "a1\na1\na1\n");
        assert_in_order(&text, &["You scored 0.", "scores 4."]);
    }
}

#[test]
fn a_bad_player_is_refused_before_the_game_begins() {
    refused(&["play", "--game", "othello", "--player", "alphabeta:dept=2"], &["depth"]);
    refused(&["play", "--game", "samegame", "--second"], &["one player"]);
}
