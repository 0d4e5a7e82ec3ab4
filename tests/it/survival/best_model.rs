//! A run's model is the best that it has, whenever it stops and however it goes on.

use std::path::Path;

use plyground::jobs::{Games, TrainProgress, TrainSettings, train};
use plyground::model::Model;
use plyground::{Error, Stop};

use super::{Desk, words};
use crate::command::{plyground, text};
use crate::runs::strength;

const OTHELLO: &str = r#"
game = "othello:size=6"
threads = 1
budget.games = 4000
selfplay = { round = 64, depth = 1 }
learner = { step = 2.0, final_step = 0.03, memory = 20000 }
progress = { players = ["alphabeta:depth=1,eval=MODEL", "alphabeta:depth=1,eval=swh"], games = 200 }
evaluation = { players = ["alphabeta:depth=1,eval=MODEL", "random"], games = 400 }
"#;

/// Trains until the run has played `games`, and then interrupts it.
fn interrupt(desk: &Desk, run: &str, set: &[&str], games: u64) {
    let (mut settings, stop) = (TrainSettings::new(&desk.path("tiny.toml")), Stop::new());
    (settings.out, settings.resume) = (Some(desk.path(run).into()), true);
    settings.set = set.iter().map(|&change| change.into()).collect();
    let watch = &mut |now: &TrainProgress| {
        if now.cost.games >= games {
            stop.raise();
        }
    };
    assert_eq!(train(&Games::built_in(), &settings, watch, &stop).err(), Some(Error::Interrupted));
}

fn score(player: &str, opponent: &str) -> f64 {
    let [player, opponent] = [player, opponent].map(|model| format!("alphabeta:depth=1,eval={model}"));
    strength("othello:size=6", &player, &opponent)
}

#[test]
fn a_finished_model_stays_with_its_results_until_it_is_beaten_and_is_then_kept_apart() {
    let desk = Desk::new(OTHELLO);
    desk.train("run", "--set budget.games=500");
    let read = |folder: &str| {
        ["model.safetensors", "eval.json"].map(|name| std::fs::read(Path::new(&desk.path(folder)).join(name)).unwrap())
    };
    let (finished, weights) = (read("run"), desk.weights("run"));
    interrupt(&desk, "run", &["budget.games=8000"], 600);
    assert!(read("run") == finished && Path::new(&desk.path("run/report.html")).exists());

    let run = desk.train("run", "--resume --set budget.games=8000");
    assert!(run["against_start"]["pairings"][0]["score_ci"][0].as_f64().unwrap() > 0.5 && run["newest"].is_null());
    assert!(score(&desk.path("run"), &desk.path("run/finished/500-games")) > 0.6);
    assert!(desk.weights("run/finished/500-games") == weights && read("run/finished/500-games")[1] == finished[1]);
    assert!(read("run")[1] != finished[1] && !Path::new(&desk.path("run/newest.safetensors")).exists());
}

#[test]
fn a_run_from_a_model_never_leaves_a_weaker_one_and_counts_its_cost() {
    let desk = Desk::new(OTHELLO);
    let parent = desk.train("parent", "");
    let flags = format!("--from {} --set budget.games=200 --set learner.step=20", desk.path("parent"));
    let shown = text(&words(&desk.arguments("child", &flags)));
    assert!(shown.lines().next().unwrap().contains("is weaker than the one that it started from"), "{shown}");
    assert!(!shown.contains("improving") && desk.weights("child") == desk.weights("parent"));

    let (child, newest) = (desk.train("child", &format!("{flags} --resume")), desk.path("child/newest.safetensors"));
    assert!(child["newest"] == newest && score(&newest, &desk.path("parent")) < 0.4);
    let total = parent["cpu_seconds"].as_f64().unwrap() + child["cpu_seconds"].as_f64().unwrap();
    assert!((child["total_cpu_seconds"].as_f64().unwrap() - total).abs() < 1e-9);
    assert_eq!(Model::load(newest).unwrap().info().cost.games, 4200);
}

/// These steps overshoot, so the weights grow for some rounds, and are measured, before they overflow.
#[test]
fn a_run_that_diverges_slowly_keeps_a_model_from_before_its_loss_exploded() {
    let desk = Desk::new(OTHELLO);
    let flags = "--set learner.optimiser=sgd --set learner.step=0.075 --set selfplay.round=1 --set progress.every=1 \
                 --set progress.games=2 --set learner.final_step=1";
    let output = plyground(&words(&desk.arguments("run", flags))).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8(output.stderr).unwrap().contains("diverged"));
    let lines = std::fs::read_to_string(desk.path("run/metrics.jsonl")).unwrap();
    let lines: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let is_sound = |line: &&serde_json::Value| line["value_loss"].as_f64().is_none_or(|loss| loss <= 36.0 * 36.0);
    let last_sound = lines.iter().rfind(is_sound).unwrap();
    assert!(last_sound != lines.last().unwrap());
    assert_eq!(last_sound["games"], Model::load(desk.path("run")).unwrap().info().cost.games);
}
