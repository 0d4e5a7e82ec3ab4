//! The `review` command.

use serde_json::{Value, json};

use crate::command::{json, outside_data, plyground, refused, text};
use crate::records::{case, file};

const QUICK: [&str; 4] = ["--player", "alphabeta:depth=1,eval=learned", "--solve", "2000"];

fn moves(review: &Value, game: usize) -> &[Value] {
    review["games"][game]["moves"].as_array().unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn on_solved_endgames_a_loss_is_the_difference_of_the_published_margins() {
    let path = outside_data("othello/fforum-1-19.obf");
    let (mut table, mut losses) = (String::from("position,moves\n"), Vec::new());
    for line in std::fs::read_to_string(path).unwrap().lines().take(3) {
        let (position, solutions) = line.split_once(';').unwrap();
        let margins = solutions.split(';').filter_map(|solution| solution.trim().split_once(':'));
        let margins: Vec<(&str, f64)> = margins.map(|(name, margin)| (name, margin.parse().unwrap())).collect();
        for (name, margin) in &margins {
            table += &format!("{position},{name}\n");
            losses.push([margins[0].1, margins[0].1 - margin]);
        }
    }
    let review = json(&["review", &file(table).1]);
    assert!(losses.len() > 10);
    for (game, [value, loss]) in losses.into_iter().enumerate() {
        let played = &moves(&review, game)[0];
        assert_eq!([&played["value"], &played["loss"], &played["exact"]], [&json!(value), &json!(loss), &json!(true)]);
    }
}

#[test]
fn the_result_changes_hands_where_the_nim_sum_says() {
    // From 3-4-5 only a2 wins. After c1, which leaves 3-4-4, a3 wins, and the second player goes on to win.
    let (_kept, path) = file("a2 b1\nc1 a3 b4 c4\n");
    let review = json(&["review", &path, "--game", "nim:heaps=3-4-5,last=wins"]);
    assert!(moves(&review, 0).iter().all(|played| played["loss"] == 0.0 && played["swing"].is_null()));
    let expected = json!({"move": "c1", "mover": 0, "best": "a2", "value": 1.0, "loss": 2.0, "unit": "result", "exact": true, "swing": ["win", "loss"]});
    assert_eq!(moves(&review, 1)[0], expected);
    assert_eq!(review["games"][1]["graph"], json!([1.0, -1.0, -1.0, -1.0, -1.0]));
    let printed = text(&["review", &path, "--game", "nim:heaps=3-4-5,last=wins"]);
    assert!(printed.contains("The second player wins. The result last changed hands at move 1, c1"), "{printed}");
    assert!(printed.contains("worst move is move 1, c1 by the first player, which loses 2 in expected result"));
}

#[test]
fn exact_losses_add_up_to_the_result() {
    // Over an exact stretch the two players' losses part the first value from the final margin.
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    for (game, players) in [("othello:size=4", 2), ("samegame:size=4,colours=2", 1)] {
        let out = format!("{out}/{players}");
        let flags = ["--player", "random"].repeat(players);
        text(&[&["eval", "--game", game, "--games", "6", "--out", &out], &flags[..]].concat());
        let review = json(&["review", &out]);
        let mut lost = 0.0;
        for game in 0..6 {
            let signed = |played: &Value, key: &str| {
                played[key].as_f64().unwrap() * if played["mover"] == 0 { 1.0 } else { -1.0 }
            };
            let all = moves(&review, game);
            assert!(all.iter().all(|played| played["exact"] == true && played["loss"].as_f64() >= Some(0.0)));
            let losses: f64 = all.iter().map(|played| signed(played, "loss")).sum();
            assert_eq!(Some(signed(&all[0], "value") - losses), review["games"][game]["margin"].as_f64());
            lost += losses.abs();
        }
        assert!(lost > 0.0);
    }
}

#[test]
fn a_missed_block_in_gomoku_is_a_loss_in_expected_result() {
    // Black's four can be blocked at l8, and white plays elsewhere.
    let (_kept, path) = file("h8 g8 i8 a1 j8 a15 k8 o15 l8\n");
    let review = json(&["review", &path, "--game", "gomoku", "--player", "alphabeta:depth=2", "--solve", "0"]);
    let blunder = &moves(&review, 0)[7];
    assert_eq!((&blunder["best"], &blunder["exact"]), (&json!("l8"), &json!(false)));
    let [value, loss] = ["value", "loss"].map(|key| blunder[key].as_f64().unwrap());
    assert!(value.abs() < 1.0 && (value - loss + 1.0).abs() < 1e-6, "{blunder}");
}

#[test]
fn the_report_has_both_opinions_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = std::fs::read_to_string(case("12-game.pgn")).unwrap().replace("Black player", "<script>");
    let (_kept, path) = file(pgn + &"[Event \"short\"]\n1. f5\n".repeat(20));
    let review = json(&[&["review", &path, "--out", folder.path().to_str().unwrap()], &QUICK[..]].concat());
    let page = std::fs::read_to_string(review["report"].as_str().unwrap()).unwrap();
    let first = &moves(&review, 0)[0];
    // The four first moves are mirror images, so none is better.
    assert_eq!((&first["best"], &first["loss"]), (&json!("e6"), &json!(0.0)));
    let [learned, written] = ["learned", "handcrafted"].map(|key| first[key]["best"].as_str().unwrap());
    for part in [
        "&lt;script&gt;",
        "wins by 64",
        &format!("Learned: {learned}"),
        &format!("Hand-written: {written}"),
        "review-2.html",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && folder.path().join("plots/game-21-value.svg").exists());
    assert!(std::fs::read_to_string(folder.path().join("review-2.html")).unwrap().contains("Game 21"));
}

#[test]
fn bad_input_is_refused_before_any_game_is_reviewed() {
    refused(&["review", &file("f5 d6 c3\nf5 a1 b2\n").1], &["line 2", "`a1`"]);
    refused(&["review", &case("01-wrapped-game.pgn")], &["--game"]);
    refused(&["review", &case("12-game.sgf"), "--game", "othello"], &["gomoku"]);
    refused(&["review", &case("12-game.ggf"), "--player", "random", "--solve", "0"], &["no values"]);
    refused(&["review", &case("09-percent-comments.scr")], &["analyze"]);
}

#[test]
fn the_commands_in_the_manual_of_records_run() {
    let folder = tempfile::tempdir().unwrap();
    for command in include_str!("../../docs/records.md").lines().filter_map(|line| line.strip_prefix("plyground ")) {
        let output = plyground(&[]).args(command.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }
    assert!(folder.path().join("review/review.html").exists());
}
