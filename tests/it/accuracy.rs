//! `plyground accuracy`.

use serde_json::Value;

use crate::command::{json, refused};

fn accuracy(game: &str, player: &str, more: &[&str]) -> Value {
    json(&[&["accuracy", "--game", game, "--player", player], more].concat())
}

#[test]
fn a_search_to_the_end_is_always_right() {
    for (game, player) in [("othello:size=6", "minimax:depth=5"), ("samegame:size=4,colours=3", "perfect")] {
        let found = accuracy(game, player, &["--random", "20", "--remaining", "5"]);
        let figures = ["positions", "right_move", "mean_loss", "mean_error"].map(|key| found[key].as_f64());
        assert_eq!(figures, [20.0, 1.0, 0.0, 0.0].map(Some), "{game}");
        assert_eq!(found["right_sign"].as_f64(), game.starts_with("othello").then_some(1.0));
    }
}

#[test]
fn the_shares_are_those_that_the_nim_sum_gives() {
    // `greedy` takes one from the first heap. That wins 2-1, loses 1-3, and is as good as any move in 2-2.
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "2-1\n1-3\n2-2\n3-1\n").unwrap();
    let found = accuracy("nim:heaps=3-3,last=wins", "greedy", &["--positions", file.path().to_str().unwrap()]);
    assert_eq!(["positions", "right_move", "mean_loss"].map(|key| found[key].as_f64()), [4.0, 0.5, 1.0].map(Some));
    assert!(found["right_sign"].is_null() && found["mean_error"].is_null());
}

#[test]
fn the_error_of_a_value_is_its_distance_from_what_analyze_solves() {
    let (game, moves, player) = ("othello:size=4", "b1 a1", "alphabeta:depth=1,eval=discs");
    let value =
        |player| json(&["analyze", "--game", game, "--moves", moves, "--player", player])["value"].as_f64().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), moves).unwrap();
    let found = accuracy(game, player, &["--positions", file.path().to_str().unwrap()]);
    assert!(value(player) != value("perfect"));
    assert_eq!(found["mean_error"], (value(player) - value("perfect")).abs());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let flags = ["accuracy", "--game", "othello:size=4", "--player", "random"];
    refused(&[&flags[..], &["--random", "0"]].concat(), &["`random`", "from 1"]);
    refused(&[&flags[..], &["--remaining", "0"]].concat(), &["--remaining"]);
}

#[test]
fn a_runs_report_plots_it_where_the_game_has_a_solver() {
    let folder = tempfile::tempdir().unwrap();
    let settings = ["--set", "game.size=4", "--set", "budget.games=10", "--set", "progress.games=10"];
    json(&[&["train", "othello", "--no-eval", "--out", folder.path().to_str().unwrap()], &settings[..]].concat());
    assert!(std::fs::read_to_string(folder.path().join("plots/accuracy.csv")).unwrap().contains("best moves"));
}
