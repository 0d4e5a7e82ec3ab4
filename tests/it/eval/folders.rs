//! `--out` and `--resume`.

use std::path::Path;

use plyground::arena::Evaluation;
use plyground::jobs::{EvalSettings, Games, evaluate};
use plyground::{Error, Stop};

use super::{eval, number, records, refused, text, timeless};
use crate::command::plyground;

const MATCH: &str = "--game othello:size=6 --player greedy --player greedy:by=gain --player random --openings random:2";

#[test]
fn a_match_cut_off_anywhere_resumes_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (text(folder.path()), folder.path().join("games.jsonl"));
    let whole = timeless(&eval(MATCH, &["--games", "20", "--out", out]));
    assert!(folder.path().join("report.html").exists());
    let games = timeless(&records(folder.path()).into());
    let bytes = std::fs::read(&file).unwrap();
    for tenths in [1, 3, 6, 10] {
        std::fs::write(&file, &bytes[..bytes.len() * tenths / 10]).unwrap();
        assert_eq!(timeless(&eval("--resume --out", &[out])), whole);
        assert_eq!(timeless(&records(folder.path()).into()), games);
    }
    assert_eq!(timeless(&eval("--resume --games 30 --out", &[out])), timeless(&eval(MATCH, &["--games", "30"])));
}

#[test]
fn a_stopped_sweep_keeps_its_games_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = EvalSettings::new("othello", &["random", "random"]);
    (settings.games, settings.sweep) = (Some(1_000_000_000), Some("size=4,6".into()));
    settings.out = Some(folder.path().into());
    let stop = Stop::new();
    let stop_early = &mut |now: &plyground::jobs::EvalProgress| {
        if now.current.games > 1 {
            stop.raise();
        }
    };
    assert_eq!(evaluate(&Games::built_in(), &settings, stop_early, &stop), Err(Error::Interrupted));
    let partial = Evaluation::load(&folder.path().join("eval.json")).unwrap();
    assert!(partial.interrupted && partial.games > 0);
    let games = (partial.games + 10).to_string();
    let resumed = eval("--resume --games", &[&games, "--out", text(folder.path())]);
    let direct = eval("--game othello --player random random --sweep size=4,6 --games", &[&games]);
    assert_eq!(timeless(&resumed), timeless(&direct));
}

#[test]
fn a_folder_is_never_overwritten_or_mixed_with_another_match() {
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (text(folder.path()), folder.path().join("games.jsonl"));
    refused("--resume --out", &[out], &["no match to resume"]);
    eval(MATCH, &["--games", "4", "--out", out]);
    let before = std::fs::read_to_string(&file).unwrap();
    refused(MATCH, &["--out", out], &["already holds a match", "--resume"]);
    refused("--resume --seed 5 --out", &[out], &["seed 1, not 5"]);
    refused("--resume --player random greedy --out", &[out], &["players"]);
    refused("--resume --sweep size=4,6 --out", &[out], &["sweep"]);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);

    let forged = before.replacen("\"score\":", "\"score\":100,\"was\":", 1);
    std::fs::write(&file, &forged).unwrap();
    refused("--resume --out", &[out], &["games.jsonl", "line 2", "does not follow"]);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), forged);

    std::fs::remove_file(folder.path().join("match.toml")).unwrap();
    refused(MATCH, &["--out", out], &["not empty"]);
}

#[test]
fn a_match_stored_in_format_1_opens_and_resumes() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/match-1");
    let evaluation = Evaluation::load(&stored.join("eval.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for name in ["match.toml", "games.jsonl"] {
        std::fs::copy(stored.join(name), folder.path().join(name)).unwrap();
    }
    let resumed = eval("--resume --games 6 --out", &[text(folder.path())]);
    assert_eq!((evaluation.games, number(&resumed["games"])), (4, 6.0));
    assert_eq!(records(folder.path())[..4], records(&stored));
    assert!(evaluation.players[0].standing.is_some() && evaluation.players[0].points.is_none());
    assert_eq!(resumed["samples"][0], serde_json::to_value(&evaluation.samples[0]).unwrap());
}

#[test]
fn a_resume_with_nothing_to_play_leaves_the_settings_alone_and_says_that_games_is_the_total() {
    let folder = tempfile::tempdir().unwrap();
    let (out, settings) = (text(folder.path()), || std::fs::read_to_string(folder.path().join("match.toml")).unwrap());
    eval(MATCH, &["--games", "8", "--out", out]);
    let before = settings();
    let output = plyground(&["eval", "--resume", "--games", "4", "--out", out]).output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("is the total"));
    assert_eq!(settings(), before);
    eval("--resume --games 10 --out", &[out]);
    assert!(settings().contains("games = 10"));
}

#[test]
fn relative_models_and_snapshots_resume_from_another_folder_after_the_run_has_grown() {
    let folder = tempfile::tempdir().unwrap();
    let snapshots = folder.path().join("run/snapshots");
    std::fs::create_dir_all(&snapshots).unwrap();
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("checkpoints/nim-loses.safetensors");
    let snapshot = |name: &str| std::fs::copy(&model, snapshots.join(name)).unwrap();
    snapshot("1s.safetensors");
    let flags = "--game nim --player alphabeta:depth=1,eval=run@* random --games 4 --out match";
    assert!(plyground(&super::arguments(flags, &[])).current_dir(folder.path()).output().unwrap().status.success());
    snapshot("2s.safetensors");
    let resumed = eval("--resume --games 6 --out", &[text(&folder.path().join("match"))]);
    assert_eq!((number(&resumed["games"]), resumed["players"].as_array().unwrap().len()), (6.0, 2));
}

#[test]
fn a_stored_match_with_a_named_start_and_openings_on_top_resumes_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (text(folder.path()), folder.path().join("match.toml"));
    eval("--game othello:start=random --player random random --games 2 --openings random:10 --out", &[out]);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("openings = ", "# ")).unwrap();
    assert_eq!(eval("--resume --games 4 --out", &[out])["openings"], "random:10");
}

#[test]
fn a_report_on_a_killed_match_advises_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    eval(MATCH, &["--games", "2", "--out", text(folder.path())]);
    std::fs::remove_file(folder.path().join("eval.json")).unwrap();
    crate::command::refused(&["report", text(folder.path())], &["eval --resume --out"]);
}
