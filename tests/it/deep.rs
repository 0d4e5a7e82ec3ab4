//! The resnet, as a user trains it and plays with it.

use std::path::Path;

use plyground::model::Model;
use serde_json::Value;
use tempfile::TempDir;

use crate::command::{json, plyground, refused};
use crate::runs::{newest, path, strength, weights};

/// A small net that learns in seconds.
const QUICK: [&str; 7] = [
    "model.channels=16",
    "model.blocks=1",
    "selfplay.sims=12",
    "selfplay.round=16",
    "learner.batch=32",
    "progress.players=[]",
    "evaluation.players=[]",
];

fn arguments<'a>(out: &'a str, settings: &[&'a str]) -> Vec<&'a str> {
    let settings = QUICK.iter().chain(settings).flat_map(|&setting| ["--set", setting]);
    ["train", "othello-resnet", "--out", out].into_iter().chain(settings).collect()
}

fn train(folder: &TempDir, name: &str, settings: &[&str]) -> String {
    let out = path(folder, name);
    json(&arguments(&out, settings));
    out
}

/// The strength of each player, with `RUN` for the run, after one game and after `settings`' budget.
fn before_and_after(game: &str, settings: &[&str], players: [&str; 2], opponent: &str) -> [[f64; 2]; 2] {
    let (folder, set_game) = (TempDir::new().unwrap(), format!("game={game}"));
    let before = train(&folder, "before", &[&set_game, "budget.games=1"]);
    let after = train(&folder, "after", &[&[&set_game[..]], settings].concat());
    players.map(|player| [&before, &after].map(|run| strength(game, &player.replace("RUN", run), opponent)))
}

const VALUE_AND_PRIOR: [&str; 2] = ["alphabeta:depth=1,eval=RUN", "policy:model=RUN"];

#[test]
fn othello_grows_stronger_in_value_and_prior() {
    for [before, after] in before_and_after("othello:size=6", &["budget.games=1200"], VALUE_AND_PRIOR, "random") {
        assert!(after > 0.72 && after > before + 0.1, "{before} to {after}");
    }
}

#[test]
fn gomoku_grows_stronger_in_value_and_prior() {
    let (game, settings) = ("gomoku:size=6,connect=4", ["budget.games=2000", "selfplay.random_plies=4"]);
    for [before, after] in before_and_after(game, &settings, VALUE_AND_PRIOR, "mcts:sims=30") {
        assert!(after > 0.7 && after > before + 0.2, "{before} to {after}");
    }
}

#[test]
fn samegame_grows_stronger_in_value_and_prior() {
    let (settings, players) =
        (["budget.games=4000", "selfplay.random_plies=0"], ["beam:width=1,eval=RUN", "policy:model=RUN"]);
    for [before, after] in before_and_after("samegame:size=6,colours=3", &settings, players, "random") {
        assert!(after > 1.2 * before, "{before} to {after}");
    }
}

#[test]
fn nim_rises_to_a_winning_move_in_nearly_every_winnable_position() {
    let folder = TempDir::new().unwrap();
    train(&folder, "run", &["game=nim:heaps=2-3-4", "budget.games=2500", "selfplay.random_plies=0"]);
    let lines = std::fs::read_to_string(path(&folder, "run/metrics.jsonl")).unwrap();
    let share = |line: &str| serde_json::from_str::<Value>(line).unwrap()["scores"][0]["value"].as_f64().unwrap();
    assert!(share(lines.lines().next().unwrap()) < 0.6 && share(lines.lines().last().unwrap()) > 0.9, "{lines}");
}

/// Gomoku's board must be large enough to win on: on 7×7, players that only block draw 96% of their games.
#[test]
fn a_pattern_models_games_teach_more_than_as_many_of_the_nets_own() {
    for (game, games) in [("othello", "budget.games=100"), ("gomoku:size=9", "budget.games=200")] {
        let (folder, set_game) = (TempDir::new().unwrap(), format!("game={game}"));
        let settings = [&set_game[..], games];
        let taught = train(&folder, "taught", &[&settings[..], &["warmup.model=learned"]].concat());
        let alone = train(&folder, "alone", &settings);
        let score = strength(game, &format!("policy:model={taught}"), &format!("policy:model={alone}"));
        assert!(score > 0.6, "{game}: {score}");
    }
}

#[test]
fn a_seed_and_a_game_budget_give_the_same_weights_on_any_threads() {
    let folder = TempDir::new().unwrap();
    let run =
        |name: &str, setting: &str| weights(&train(&folder, name, &["budget.games=40", "learner.batch=100", setting]));
    let first = run("first", "threads=1");
    assert!(first == run("threads", "threads=3") && first != run("other", "seed=2"));
    json(&["train", &path(&folder, "first/config.toml"), "--out", &path(&folder, "repeat")]);
    assert!(first == weights(&path(&folder, "repeat")));
}

#[test]
fn a_run_is_resumed_started_from_inspected_and_played_by_every_player() {
    let folder = TempDir::new().unwrap();
    let run = train(&folder, "run", &["budget.games=16"]);
    let first = weights(&run);
    assert_eq!(json(&["train", "--resume", "--out", &run, "--set", "budget.games=32"])["runs"][0]["games"], 32);
    assert!(weights(&newest(&run)) != first && folder.path().join("run/report.html").exists());

    let from = format!("from={run}");
    assert!(
        weights(&newest(&train(&folder, "still", &[&from, "budget.games=1", "learner.head_step=0"]))) == weights(&run)
    );
    let wider = train(&folder, "wider", &[&from, "budget.games=2", "model.channels=32"]);
    assert!(weights(&newest(&wider)).len() > first.len());

    let inspection = json(&["inspect", &run]);
    // The stem, two convolutions, the value's two layers, the cells' logits and the pass's.
    assert_eq!(inspection["parameters"], 448 + 2 * 2320 + 2112 + 65 + 17 + 577);
    assert_eq!(inspection["kind"], "resnet");

    let solo = "samegame:size=5,colours=3";
    let solo_run = train(&folder, "solo", &[&format!("game={solo}"), "budget.games=4"]);
    let two = ["minimax:depth=2,eval", "alphabeta:depth=3,model", "mcts:sims=20,model", "montecarlo:sims=8,priors"];
    let one = ["beam:width=3,eval", "nrpa:nodes=200,priors", "mcts:sims=20,model", "policy:model"];
    for (game, run, players) in [("othello:size=6", &run, two), (solo, &solo_run, one)] {
        let legal = json(&["replay", "--game", game, "--seed", "1"])["legal"].clone();
        for player in players {
            let found = json(&["analyze", "--game", game, "--seed", "1", "--player", &format!("{player}={run}")]);
            assert!(legal.as_array().unwrap().contains(&found["best"]), "{player}");
        }
    }
}

#[test]
fn a_time_budget_ends_a_round_that_would_take_minutes() {
    let folder = TempDir::new().unwrap();
    let settings = ["game=gomoku:size=30", "selfplay.sims=5000", "selfplay.round=1000", "budget.time=200ms"];
    assert!(json(&arguments(&path(&folder, "run"), &settings))["runs"][0]["games"].as_u64().unwrap() < 1000);
}

#[test]
fn divergence_ends_training_and_the_last_good_model_stays() {
    let folder = TempDir::new().unwrap();
    let run = path(&folder, "run");
    let settings = ["budget.games=200", "learner.head_step=1000", "learner.weight_decay=10"];
    let output = plyground(&arguments(&run, &settings)).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("diverged"));
    Model::load(&run).unwrap();
}

#[test]
fn bad_settings_are_refused_before_any_work() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "run");
    let cases: [(&[&str], &[&str]); 9] = [
        (&["model.kind=resnit"], &["resnit", "resnet"]),
        (&["model.channels=20"], &["`channels`", "multiple of 16"]),
        (&["model.channels=512", "model.blocks=60"], &["parameters", "fewer"]),
        (&["model.blocks=4000000000"], &["`blocks`", "0 to 64"]),
        (&["learner.step=2"], &["`learner.step`", "pattern model"]),
        (&["model.kind=pattern"], &["`model.channels`", "resnet"]),
        (&["selfplay.search=alphabeta"], &["gumbel"]),
        (&["warmup.games=10"], &["`warmup.model` is missing"]),
        (&["warmup.model=learned"], &["`warmup.model`", "no shipped model"]),
    ];
    for (settings, words) in cases {
        refused(&arguments(&out, settings), words);
        assert!(!Path::new(&out).exists());
    }
    #[cfg(not(feature = "gpu"))]
    refused(&arguments(&out, &["learner.device=gpu"]), &["--features gpu"]);
}

#[test]
fn a_net_for_other_rules_or_with_other_tensors_than_it_says_is_refused() {
    let folder = TempDir::new().unwrap();
    let run = train(&folder, "run", &["game=gomoku:size=6,connect=4", "budget.games=1"]);
    let player = format!("policy:model={run}");
    json(&["analyze", "--game", "gomoku:size=6,connect=4,start=random", "--player", &player]);
    for (game, word) in
        [("gomoku:size=6", "`connect`"), ("gomoku:size=7,connect=4", "`rows`"), ("othello:size=6", "another game")]
    {
        refused(&["analyze", "--game", game, "--player", &player], &["cannot play", word]);
    }
    let (bytes, bad) = (std::fs::read(path(&folder, "run/model.safetensors")).unwrap(), path(&folder, "bad"));
    for (from, to, word) in [
        (r#"\"blocks\":1"#, r#"\"blocks\":2"#, "`blocks.1.first.weight`"),
        (r#"\"blocks\":1"#, r#"\"blocks\":0"#, "no part of the net"),
        (r#"\"channels\":16"#, r#"\"channels\":32"#, "[32, 3, 3, 3]"),
        (r#"\"actions\":36"#, r#"\"actions\":11"#, "metadata `net`"),
    ] {
        let (mut bytes, from) = (bytes.clone(), from.as_bytes());
        let start = bytes.windows(from.len()).position(|window| window == from).unwrap();
        bytes[start..start + from.len()].copy_from_slice(to.as_bytes());
        std::fs::write(&bad, bytes).unwrap();
        refused(&["inspect", &bad], &[word]);
    }
}
