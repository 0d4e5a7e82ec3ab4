//! The `bench` command's output. No test depends on how fast anything is.

use crate::command::{json, refused};

#[test]
fn every_measurement_counts_something_and_a_missing_model_is_said_to_be_skipped() {
    let bench = json(&["bench", "--game", "othello:size=6", "--time", "1ms"]);
    let results = bench["results"].as_array().unwrap();
    let mut names: Vec<_> = results.iter().map(|rate| rate["name"].as_str().unwrap()).collect();
    names.dedup();
    assert_eq!(names, ["env_steps", "vec_env_steps", "playouts", "alphabeta_nodes", "mcts_sims", "selfplay_games"]);
    for rate in results {
        // On a busy machine, training may spend its wall-clock time before its first game.
        assert!(rate["per_second"].as_f64().unwrap() > 0.0 || rate["name"] == "selfplay_games", "{rate}");
    }
    assert!(bench["skipped"][0].as_str().unwrap().contains("no shipped model"));
}

#[test]
fn without_a_game_it_measures_each() {
    let bench = json(&["bench", "--only", "env_steps", "--time", "1ms"]);
    let games: Vec<_> = bench["results"].as_array().unwrap().iter().map(|rate| &rate["game"]).collect();
    assert_eq!(games, ["othello", "gomoku", "samegame", "nim", "2048", "pig"]);
}

#[test]
fn the_fingerprint_repeats_and_follows_the_rules() {
    let marks = |game| {
        let marks = json(&["bench", "--fingerprint", "--game", game]);
        marks.as_array().unwrap().iter().map(|mark| mark["value"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    let (first, other) = (marks("nim:heaps=3-4-5"), marks("nim:heaps=3-4-6"));
    assert_eq!(first, marks("nim:heaps=3-4-5"));
    assert!(first.len() > 3 && first.iter().zip(&other).all(|(a, b)| a != b), "{first:?} {other:?}");
}

#[test]
fn bad_settings_are_refused() {
    refused(&["bench", "--only", "env_step"], &["did you mean `env_steps`"]);
    refused(&["bench", "--time", "0s"], &["above zero"]);
    refused(&["bench", "--time", "5"], &["--time", "unit"]);
    refused(&["bench", "--game", "samegame:size=1", "--only", "env_steps"], &["already over"]);
}
