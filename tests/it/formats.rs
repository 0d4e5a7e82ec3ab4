//! Files that earlier releases wrote open in this one, and those of later releases are refused by name.
//! Never remake a fixture: add one for each new version.

use std::path::Path;

use tempfile::TempDir;

use crate::command::{json, refused, text};
use crate::runs::{newest, path};

/// A copy of a fixture's folder.
fn copy_of(fixture: &str) -> TempDir {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().flatten() {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() { copy(&from, &to) } else { std::fs::copy(from, to).map(drop).unwrap() }
        }
    }
    let folder = TempDir::new().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture), folder.path());
    folder
}

/// Replaces the first `from` in a file.
fn edit(path: &str, from: &[u8], to: &[u8]) {
    let mut bytes = std::fs::read(path).unwrap();
    let start = bytes.windows(from.len()).position(|window| window == from).unwrap();
    bytes.splice(start..start + from.len(), to.iter().copied());
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn a_model_in_format_1_has_the_opinions_that_it_had() {
    let run = copy_of("run-1");
    let stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path(&run, "analysis.json")).unwrap()).unwrap();
    let player = format!("alphabeta:depth=1,model={}", path(&run, "model.safetensors"));
    let now = json(&["analyze", "--game", "othello:size=4", "--moves", "b1 a3", "--player", &player]);
    let values = |analysis: &serde_json::Value| -> Vec<_> {
        analysis["moves"].as_array().unwrap().iter().map(|one| [one["move"].clone(), one["value"].clone()]).collect()
    };
    assert_eq!((&now["value"], values(&now)), (&stored["value"], values(&stored)));
}

#[test]
fn the_command_that_began_a_run_in_format_1_resumes_it_though_the_built_in_recipe_has_changed() {
    let run = copy_of("run-1");
    let changes = [
        "game=othello:size=4",
        "model.stages=2",
        r#"model.tuples=[["a1","b1","b2"]]"#,
        r#"progress.players=["alphabeta:depth=1,eval=MODEL","random"]"#,
        "progress.games=2",
        "evaluation.players=[]",
        "evaluation.games=100",
        "budget.games=64",
    ];
    let folder = path(&run, "");
    let mut command = vec!["train", "othello", "--resume", "--out", &folder];
    command.extend(changes.iter().flat_map(|change| ["--set", change]));
    refused(&[&command[..], &["--set", "selfplay.depth=3"]].concat(), &["`selfplay.depth` is 1, not 3"]);
    assert_eq!(json(&command)["runs"][0]["games"], 64);
}

#[test]
fn a_run_in_format_1_is_reported_resumed_and_repeated() {
    let run = copy_of("run-1");
    let (folder, metrics) = (path(&run, ""), || std::fs::read_to_string(path(&run, "metrics.jsonl")).unwrap());
    let before = metrics();
    text(&["report", &folder]);
    assert_eq!(json(&["train", &folder, "--resume", "--set", "budget.games=64"])["runs"][0]["games"], 64);
    assert!(metrics().starts_with(&before) && metrics() != before);
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-1/config.toml");
    assert_eq!(json(&["train", config, "--out", &path(&run, "again")])["runs"][0]["games"], 32);
}

#[test]
fn each_later_format_is_refused_by_name() {
    type Edit<'a> = (&'a str, &'a str, &'a [u8], &'a [u8], &'a str);
    let cases: [Edit; 7] = [
        ("run-1", "model.safetensors", b"\"format_version\":\"1\"", b"\"format_version\":\"7\"", "inspect"),
        ("run-1", "config.toml", b"version = 1", b"version = 7\nnew_key = 1", "train --resume"),
        ("run-1", "metrics.jsonl", b"\"version\":1", b"\"version\":7", "report"),
        ("run-1", "state/000001.checkpoint", b"PLYSTATE\x01", b"PLYSTATE\x07", "train --resume"),
        ("match-1", "match.toml", b"format = 1", b"format = 7\nnew_key = 1", "eval --resume --out"),
        ("match-1", "games.jsonl", b"\"format\":1", b"\"format\":7", "eval --resume --out"),
        ("match-1", "eval.json", b"\"format\": 1", b"\"format\": 7", "report"),
    ];
    for (fixture, name, from, to, command) in cases {
        let folder = copy_of(fixture);
        let (file, folder) = (path(&folder, name), path(&folder, ""));
        edit(&file, from, to);
        if name.ends_with(".checkpoint") {
            let bytes = std::fs::read(&file).unwrap();
            let body = &bytes[..bytes.len() - 4];
            std::fs::write(&file, [body, &crc32fast::hash(body).to_le_bytes()].concat()).unwrap();
        }
        refused(&command.split(' ').chain([&folder[..]]).collect::<Vec<_>>(), &[name, "version", " 7", "upgrade"]);
    }
}

#[test]
fn a_model_that_claims_terabytes_or_holds_nan_is_refused() {
    let folder = copy_of("run-1");
    let (model, bad) = (std::fs::read(path(&folder, "model.safetensors")).unwrap(), path(&folder, "bad"));
    let start = 8 + u64::from_le_bytes(model[..8].try_into().unwrap()) as usize;
    let mut header: serde_json::Value = serde_json::from_slice(&model[8..start]).unwrap();
    let step = start + header["value.step"]["data_offsets"][0].as_u64().unwrap() as usize;
    header["value.table"]["shape"] = serde_json::json!([2, 1_u64 << 40]);
    header["value.table"]["data_offsets"][1] = (1_u64 << 42).into();
    let header = header.to_string();
    let cases = [
        ([&(1_u64 << 42).to_le_bytes(), &model[8..]].concat(), "damaged"),
        ([&(header.len() as u64).to_le_bytes(), header.as_bytes(), &model[start..]].concat(), "damaged"),
        ([&model[..step], &f32::NAN.to_le_bytes(), &model[step + 4..]].concat(), "NaN"),
    ];
    for (bytes, word) in cases {
        std::fs::write(&bad, bytes).unwrap();
        refused(&["inspect", &bad], &[word]);
    }
}

#[test]
fn each_kind_of_model_has_the_opinions_that_it_had_and_is_resumed() {
    for fixture in ["resnet-1", "nnue-2", "gomoku-2", "samegame-2", "samegame-3", "othello-4"] {
        let run = copy_of(fixture);
        assert_predicts(&run, "prediction.json", 1e-4);
        let resumed = json(&["train", &path(&run, ""), "--resume", "--set", "budget.games=24"]);
        assert_eq!(resumed["runs"][0]["games"], 24);
        // Their priors learn on as in the release that began them. Their heads learn otherwise, but from the same weights.
        if run.path().join("prediction-at-24.json").exists() {
            assert_predicts(&run, "prediction-at-24.json", 0.08);
        }
    }
}

/// A stored model holds a row for each index, so what an index means must never change.
#[test]
fn samegames_tile_features_keep_their_indices() {
    let found = json(&["predict", "learned", "--game", "samegame", "--random", "50", "--seed", "1", "--inputs"]);
    let indices = found.as_array().unwrap().iter().flat_map(|position| position["features"].as_array().unwrap());
    assert_eq!(indices.map(|index| index.as_u64().unwrap().pow(2)).sum::<u64>(), 5_081_176_518_454);
}

fn assert_predicts(run: &TempDir, stored: &str, value_tolerance: f64) {
    let numbers = |predictions: serde_json::Value| -> Vec<(f64, f64)> {
        let one = |found: &serde_json::Value| {
            // Processors without fused multiply-add round differently.
            let logits = found["logits"].as_array().unwrap().iter().map(|logit| (logit.as_f64().unwrap(), 1e-4));
            logits.chain([(found["value"].as_f64().unwrap(), value_tolerance)]).collect::<Vec<_>>()
        };
        predictions.as_array().unwrap().iter().flat_map(one).collect()
    };
    let now = numbers(json(&["predict", &newest(&path(run, "")), "--random", "4", "--seed", "1"]));
    let then = numbers(serde_json::from_slice(&std::fs::read(path(run, stored)).unwrap()).unwrap());
    let is_near =
        |(now, (then, tolerance)): (&(f64, f64), &(f64, f64))| (now.0 - then).abs() < tolerance * then.abs().max(1.0);
    assert!(now.len() == then.len() && now.iter().zip(&then).all(is_near), "{stored}: {now:?} is not {then:?}");
}

#[test]
fn a_shard_in_format_1_is_learned_from_whole() {
    let (data, run) = (copy_of("shard-1"), TempDir::new().unwrap());
    let (data, out) = (path(&data, ""), path(&run, "run"));
    json(&["train", "othello", "--set", "game=othello:size=4", "--data", &data, "--no-eval", "--out", &out]);
    assert!(std::fs::read_to_string(path(&run, "run/config.toml")).unwrap().contains("positions = 48"));
}
