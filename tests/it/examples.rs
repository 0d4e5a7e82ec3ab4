//! The programs in `examples`, which `cargo test` builds before it runs this.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::runs::path;

fn run(example: &str, arguments: &str) -> Output {
    let program = Path::new(env!("CARGO_BIN_EXE_plyground")).with_file_name("examples").join(example);
    Command::new(program).args(arguments.split(' ')).output().expect("`cargo build --examples` has run")
}

fn json(example: &str, arguments: &str) -> Value {
    let output = run(example, &format!("{arguments} --json"));
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_game_a_player_and_an_evaluation_from_outside_play() {
    assert_eq!(json("connect_four", "perft --game connect4 --depth 4")["nodes"], 7 * 7 * 7 * 7);
    let result = json("own_player", "eval --game othello --player alphabeta:depth=2,eval=corners --player stingy");
    assert!(result["players"][0]["score"].as_f64().unwrap() > 0.7);
}

/// The mover loses exactly where the number is a multiple of 4.
#[test]
fn patterns_from_outside_learn_the_known_winning_moves() {
    let folder = TempDir::new().unwrap();
    let (config, run) = (path(&folder, "countdown.toml"), path(&folder, "run"));
    std::fs::write(
        &config,
        "game = 'countdown:from=15'\nbudget.games = 4000\nselfplay.round = 50\ntargets.prior_share = 1",
    )
    .unwrap();
    json("own_patterns", &format!("train {config} --out {run}"));
    let positions = json("own_patterns", &format!("predict {run} --random 60"));
    for found in positions.as_array().unwrap() {
        let left: usize = found["position"].as_str().unwrap().split(' ').next().unwrap().parse().unwrap();
        assert_eq!(found["value"].as_f64().unwrap() > 0.0, !left.is_multiple_of(4), "{found}");
        assert!(left.is_multiple_of(4) || found["priors"][left % 4 - 1].as_f64().unwrap() > 0.5, "{found}");
    }
}

#[test]
fn a_game_with_a_required_key_is_trained_by_its_name_and_stops_no_other() {
    let folder = TempDir::new().unwrap();
    for (name, config) in
        [("a", "nim"), ("b", "countdown --set game.from=9"), ("c", "countdown --set game=countdown:from=9")]
    {
        json("own_patterns", &format!("train {config} --set budget.games=10 --no-eval --out {}", path(&folder, name)));
    }
    let refusal = run("own_patterns", &format!("train countdown --out {}", path(&folder, "d")));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("`from` is missing"));
}

#[test]
fn learned_is_never_another_games_model() {
    let refusal = run("own_patterns", "inspect learned --game countdown:from=9");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("no shipped model plays countdown"));
}
