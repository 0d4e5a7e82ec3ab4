//! The nnue, as a user trains it and plays with it.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{json, plyground, refused};
use crate::runs::{newest, path, strength, weights};

/// A net that sees only the rules, with no table.
const BARE: &str = "
    model = { kind = 'nnue', width = 64 }
    selfplay = { round = 64, random_plies = 4, epsilon = 0.1 }
    targets = { prior_share = 0.5 }
    learner = { head_step = 0.003, reuse = 2.0, replay = 8 }";

/// A table that suits any board, and quicker rounds.
const SMALL: [&str; 7] = [
    "model.tuples=[]",
    "model.stages=2",
    "selfplay.depth=1",
    "selfplay.round=128",
    "learner.reuse=1",
    "learner.batch=128",
    "targets.prior_share=0.5",
];

fn arguments<'a>(config: &'a str, out: &'a str, settings: &[&'a str]) -> Vec<&'a str> {
    let settings = ["progress.players=[]"].iter().chain(settings).flat_map(|&setting| ["--set", setting]);
    ["train", config, "--no-eval", "--out", out].into_iter().chain(settings).collect()
}

fn train(folder: &TempDir, config: &str, name: &str, settings: &[&str]) -> String {
    let (out, bare) = (path(folder, name), path(folder, "bare.toml"));
    let settings = &[if config == "othello-nnue" { &SMALL[..] } else { &[] }, settings].concat();
    std::fs::write(&bare, BARE).unwrap();
    json(&arguments(if config == "bare" { &bare } else { config }, &out, settings));
    out
}

/// The strength of each player after one game and after `games`.
fn before_and_after(config: &str, game: &str, games: u32, players: &[&str], opponent: &str) -> Vec<[f64; 2]> {
    let (folder, set_game) = (TempDir::new().unwrap(), format!("game={game}"));
    let search = if game.starts_with("samegame") { "selfplay.search=beam" } else { "selfplay.search=alphabeta" };
    let runs = [1, games].map(|games| {
        train(&folder, config, &games.to_string(), &[&set_game, search, &format!("budget.games={games}")])
    });
    players
        .iter()
        .map(|player| runs.each_ref().map(|run| strength(game, &format!("{player}={run}"), opponent)))
        .collect()
}

#[test]
fn othello_grows_stronger_in_value_and_prior_with_a_table_and_without() {
    for config in ["othello-nnue", "bare"] {
        let players = ["alphabeta:depth=2,eval", "policy:model"];
        let found = before_and_after(config, "othello:size=6", 5000, &players, "alphabeta:depth=1,eval=swh");
        assert!(
            found[0][1] > 0.75 && found.iter().all(|[before, after]| *after > before + 0.15),
            "{config}: {found:?}"
        );
    }
}

#[test]
fn gomoku_grows_stronger_from_raw_lines() {
    let [before, after] =
        before_and_after("gomoku-raw", "gomoku:size=9", 1500, &["alphabeta:depth=1,eval"], "mcts:sims=300")[0];
    // The search finds forced wins by itself, so even an untrained net scores well.
    assert!(after > 0.95 && after > before + 0.1, "{before} to {after}");
}

#[test]
fn samegame_grows_stronger_in_value_and_prior() {
    let players = ["beam:width=1,eval", "policy:model"];
    for [before, after] in before_and_after("bare", "samegame:size=6,colours=3", 6000, &players, "random") {
        assert!(after > 1.15 * before, "{before} to {after}");
    }
}

#[test]
fn nim_rises_to_a_winning_move_in_nearly_every_winnable_position() {
    let folder = TempDir::new().unwrap();
    let run = train(&folder, "bare", "run", &["game=nim:heaps=2-3-4-5", "budget.games=20000"]);
    let lines = std::fs::read_to_string(Path::new(&run).join("metrics.jsonl")).unwrap();
    let share = |line: &str| serde_json::from_str::<Value>(line).unwrap()["scores"][0]["value"].as_f64().unwrap();
    assert!(share(lines.lines().next().unwrap()) < 0.6 && share(lines.lines().last().unwrap()) > 0.9, "{lines}");
}

#[test]
fn a_run_is_repeated_on_any_threads_started_from_and_played_by_every_player() {
    let folder = TempDir::new().unwrap();
    let run = |name: &str, settings: &[&str]| {
        let small = ["game.size=6", "budget.games=100", "selfplay.round=32", "selfplay.deepen=64"];
        train(&folder, "othello-nnue", name, &[&small[..], settings].concat())
    };
    let first = run("first", &["threads=1"]);
    assert!(weights(&first) == weights(&run("threads", &["threads=3"])));
    assert!(weights(&first) != weights(&run("other", &["seed=2"])));
    assert!(weights(&first) != weights(&run("shallow", &["selfplay.deepen=1000"])));

    let values = |run: &str| -> Vec<f64> {
        let found = json(&["predict", run, "--random", "20", "--seed", "1"]);
        found.as_array().unwrap().iter().map(|one| one["value"].as_f64().unwrap()).collect()
    };
    let from = format!("from={first}");
    let still = run("still", &[&from, "learner.head_step=0", "learner.step=0"]);
    assert!(values(&first).iter().any(|value| value.abs() > 1.0));
    assert!(values(&first).iter().zip(values(&newest(&still))).all(|(first, still)| (first - still).abs() < 0.1));
    assert!(weights(&newest(&run("wider", &[&from, "model.width=256"]))).len() > weights(&first).len());

    let legal = json(&["replay", "--game", "othello:size=6"])["legal"].clone();
    for player in ["minimax:depth=2,eval", "alphabeta:time=5ms,model", "mcts:sims=20,model", "montecarlo:sims=8,priors"]
    {
        let found = json(&["analyze", "--game", "othello:size=6", "--player", &format!("{player}={first}")]);
        assert!(legal.as_array().unwrap().contains(&found["best"]), "{player}");
    }
}

#[test]
fn a_limit_in_megabytes_bounds_the_buffer_and_so_the_checkpoint() {
    let folder = TempDir::new().unwrap();
    let [small, large] = [1, 100].map(|megabytes| {
        let limit = format!("learner.replay_mb={megabytes}");
        let settings = ["game=othello", "budget.games=400", "selfplay.round=16", "learner.replay=25", &limit];
        let state = Path::new(&train(&folder, "bare", &megabytes.to_string(), &settings)).join("state");
        std::fs::read_dir(state).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).max().unwrap()
    });
    // The weights and their optimiser take the rest.
    assert!(small < 1_500_000 && large > 3_000_000, "{small} and {large}");
}

#[test]
fn a_pattern_model_starts_from_the_table_of_a_net() {
    let folder = TempDir::new().unwrap();
    let net = train(&folder, "othello-nnue", "net", &["game.size=6", "budget.games=2000", "learner.head_step=0"]);
    let settings =
        ["game.size=6", "budget.games=1", "model.tuples=[]", "model.stages=2", "learner.step=0", "model.head=false"];
    let from = format!("from={net}");
    let [blank, taken] = [("blank", "seed=1"), ("taken", &from[..])].map(|(name, start)| {
        let run = train(&folder, "othello", name, &[&settings[..], &[start]].concat());
        strength("othello:size=6", &format!("alphabeta:depth=2,eval={}", newest(&run)), "alphabeta:depth=1,eval=swh")
    });
    assert!(taken > 0.7 && taken > blank + 0.15, "{blank} and {taken}");
}

#[test]
fn bad_settings_are_refused_before_any_work() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "run");
    let cases: [(&[&str], &[&str]); 8] = [
        (&["model.width=100"], &["`width`", "multiple of 64"]),
        (&["model.width=64000000000000"], &["`width`", "1024"]),
        (&["model.heads=0"], &["`heads`"]),
        (&["model.inputs=[]"], &["`inputs`"]),
        (&["model.inputs=[\"features\"]", "model.width=1024"], &["parameters", "`width`"]),
        (&["learner.batch=65536", "model.width=1024", "model.heads=64"], &["`learner.batch`"]),
        (&["model.sliding=true"], &["`model.sliding`", "tuples"]),
        (&["model.kind=pattern"], &["nnue"]),
    ];
    for (settings, words) in cases {
        refused(&arguments("othello-nnue", &out, settings), words);
        assert!(!Path::new(&out).exists());
    }
}

#[test]
fn a_file_whose_sums_could_overflow_is_refused() {
    let folder = TempDir::new().unwrap();
    let run = train(&folder, "bare", "run", &["game=othello:size=4", "budget.games=1"]);
    let (bytes, bad) = (std::fs::read(Path::new(&run).join("model.safetensors")).unwrap(), path(&folder, "bad"));
    let start = 8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let header: Value = serde_json::from_slice(&bytes[8..start]).unwrap();
    for tensor in ["accumulator.bits", "dense.weight", "prior.weight"] {
        let (mut bytes, first) = (bytes.clone(), start + header[tensor]["data_offsets"][0].as_u64().unwrap() as usize);
        bytes[first..first + 256].fill(0x7f);
        std::fs::write(&bad, bytes).unwrap();
        refused(&["inspect", &bad], &["overflow"]);
    }
}

#[test]
fn a_run_with_far_too_large_a_step_says_so_and_names_the_key() {
    for (config, key) in
        [("othello", "learner.step"), ("othello-nnue", "learner.step"), ("othello-nnue", "learner.head_step")]
    {
        let (folder, step) = (TempDir::new().unwrap(), format!("{key}=1000"));
        let settings =
            ["--set", "game.size=6", "--set", "model.tuples=[]", "--set", "budget.games=1500", "--set", &step];
        let output = plyground(&[&["train", config, "--no-eval"], &settings[..]].concat())
            .current_dir(&folder)
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(key) && !said.contains("plyground export"), "{config}: {said}");
    }
}
