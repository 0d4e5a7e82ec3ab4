//! The `analyze` command.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::command::{json, refused, text};

fn file(contents: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(file.path(), contents).unwrap();
    file
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_value_is_for_the_player_to_move() {
    // The nim-sum of 3-4-5 is 2, and only taking two from the first heap makes it 0.
    let nim = ["analyze", "--game", "nim:last=wins", "--position", "3-4-5", "--player", "perfect"];
    let won = json(&nim);
    assert_eq!([&won["best"], &won["pv"][0], &won["moves"][0]["move"]], ["a2"; 3]);
    assert_eq!((&won["value"], &won["exact"]), (&json!(1.0), &json!(true)));
    assert_eq!(json(&[&nim[..], &["--moves", "a2"]].concat())["value"], -1.0);
    assert!(text(&nim).contains("+1 exact"));
}

#[test]
fn a_tree_search_reports_its_visits_and_repeats_under_a_seed() {
    let search =
        |seed| json(&["analyze", "--game", "othello", "--player", "mcts:sims=200", "--seed", seed])["moves"].clone();
    let visits: u64 = each(&search("1"), "visits").as_array().unwrap().iter().map(|n| n.as_u64().unwrap()).sum();
    assert!((199..=200).contains(&visits), "{visits}");
    assert_eq!(search("1"), search("1"));
    assert_ne!(search("1"), search("2"));
}

#[test]
fn a_player_with_no_opinion_has_a_move_and_no_value() {
    let found = json(&["analyze", "--game", "othello", "--player", "greedy"]);
    assert_eq!((&found["best"], &found["pv"], &found["value"]), (&json!("d3"), &json!(["d3"]), &Value::Null));
}

#[test]
fn a_file_gives_one_analysis_for_each_line_in_its_order() {
    let clean = "1-1\n2-2-1 # a comment\n1-1\nc5\n9-9\n";
    for contents in [clean.into(), format!("\u{feff}Nim puzzles\r\n\r\n{}", clean.replace('\n', "\r\n").to_uppercase())]
    {
        let file = file(&contents);
        let path = file.path().to_str().unwrap();
        let found = json(&["analyze", "--game", "nim:last=wins", "--player", "perfect", "--positions", path]);
        assert_eq!(each(&found, "position"), json!(["1-1", "2-2-1", "1-1", "1-3-0-3-1", "9-9"]));
        assert_eq!(each(&found, "value"), json!([-1.0, 1.0, -1.0, -1.0, -1.0]));
    }
}

#[test]
fn threads_share_the_positions_of_a_file_or_the_search_of_one() {
    let file = file("f5d6\nf5f6\nf5f4\nf5d6c3\nf5d6c5\n");
    let analyze = ["analyze", "--game", "othello", "--player", "mcts:sims=300"];
    let moves = |threads| {
        each(
            &json(&[&analyze[..], &["--positions", file.path().to_str().unwrap(), "--threads", threads]].concat()),
            "moves",
        )
    };
    assert_eq!(moves("3"), moves("1"));
    assert!(json(&[&analyze[..], &["--threads", "2"]].concat())["player"].as_str().unwrap().contains("threads=2"));
}

#[test]
fn a_model_gets_a_probcut_fit_from_training_or_later() {
    let folder = tempfile::tempdir().unwrap();
    let has_fit = |run: &str| {
        let player = format!("alphabeta:time=1ms,eval={run}");
        json(&["analyze", "--game", "othello:size=6", "--player", &player])["player"].to_string().contains("probcut=on")
    };
    let [short, long] = [("short", 300), ("long", 8000)].map(|(name, games)| {
        let (run, games) = (crate::runs::path(&folder, name), format!("budget.games={games}"));
        let settings = ["game.size=6", &games, "selfplay.depth=1", "selfplay.solve=0", "progress.players=[]"];
        text(
            &[&["train", "othello", "--no-eval", "--out", &run], &settings.map(|set| ["--set", set]).concat()[..]]
                .concat(),
        );
        run
    });
    assert!(has_fit(&long) && !has_fit(&short));
    let weights = crate::runs::weights(&short);
    text(&["probcut", &short, "--nodes", "300000"]);
    assert!(has_fit(&short) && crate::runs::weights(&short) == weights);
    refused(&["probcut", "learned", "--game", "othello"], &["--out"]);
    refused(&["probcut", "gather", "--game", "samegame"], &["two players"]);
}

#[test]
fn bad_input_is_refused_before_any_search() {
    // A full solve of the first line would never end.
    let (slip, empty) = (file("f5\n\nf5a1\n"), file("# nothing\n"));
    let solve = ["analyze", "--game", "othello", "--player", "perfect", "--positions"];
    refused(&[&solve[..], &[slip.path().to_str().unwrap()]].concat(), &["line 3", "`a1`"]);
    refused(&[&solve[..], &[empty.path().to_str().unwrap()]].concat(), &["on each line"]);
    refused(&["analyze", "--game", "othello", "--player", "alphabta"], &["did you mean `alphabeta`"]);
    refused(&["analyze", "--game", "nim", "--player", "random", "--position", "0-0"], &["already over"]);
}

#[test]
fn proofs_and_guesses_share_one_scale_that_orders_the_moves() {
    // X has four in a row and wins at e1. Two plies prove no other move.
    let threats = "a1 a5 b1 c5 c1 h9 d1 k12";
    for player in ["alphabeta:depth=1,eval=learned", "alphabeta:depth=2", "minimax:depth=1"] {
        let flags = ["analyze", "--game", "gomoku", "--moves", threats, "--player", player];
        let found = json(&flags);
        let moves = found["moves"].as_array().unwrap();
        let expected: Vec<f64> = moves.iter().map(|found| found["expected"].as_f64().unwrap()).collect();
        assert_eq!(
            (&moves[0]["move"], &moves[0]["exact"], &found["expected"]),
            (&json!("e1"), &json!(true), &json!(1.0))
        );
        assert!(
            expected[0] == 1.0
                && expected.is_sorted_by(|a, b| a >= b)
                && expected.iter().all(|value| value.abs() <= 1.0)
        );
        assert!(moves[1..].iter().all(|found| found["exact"] == false), "{player}");
        assert!(text(&flags).lines().any(|line| line.split_whitespace().eq(["e1", "+1.000", "win"])));
    }
    let solved = json(&["analyze", "--game", "othello:size=4", "--player", "perfect"]);
    assert_eq!(
        (&solved["value"], &solved["expected"], &solved["moves"][3]["exact"]),
        (&json!(-10.0), &json!(-1.0), &json!(true))
    );
}
