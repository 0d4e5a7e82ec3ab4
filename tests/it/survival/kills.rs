//! SIGKILL at seeded moments. `PLYGROUND_KILLS=200` asks for more kills than the usual few.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use plyground::game::Random;

use super::{Desk, TINY, TINY_RESNET, has_litter, words};
use crate::command::{json, plyground};
use crate::eval::{records, timeless};
use crate::runs::{newest, weights};

/// Runs a command, and says whether it was still there to be killed after `delay`.
fn killed_after(arguments: &[String], delay: Duration) -> bool {
    let mut child = plyground(&words(arguments)).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    let killed = output.status.signal() == Some(9);
    assert!(killed || output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    killed
}

/// Kills the job in one new folder after another, and again while it resumes. `after_kill` and
/// `after_end` are given the folder's name.
fn kill_and_resume(arguments: &dyn Fn(&str) -> Vec<String>, after_kill: &dyn Fn(&str), after_end: &dyn Fn(&str)) {
    let wanted = std::env::var("PLYGROUND_KILLS").map_or(6, |kills| kills.parse().unwrap());
    let began = Instant::now();
    json(&words(&arguments("whole")));
    let (mut length, mut random, mut kills, mut folders) = (began.elapsed(), Random::new(9), 0, 0);
    while kills < wanted {
        folders += 1;
        let name = format!("killed-{folders}");
        for share in [1.0, 0.5] {
            if !killed_after(&arguments(&name), length.mul_f32(share * random.unit())) {
                // The machine may be less busy than it was.
                length = length.mul_f32(0.98);
                break;
            }
            kills += 1;
            after_kill(&name);
        }
        json(&words(&arguments(&name)));
        after_end(&name);
    }
    println!("{kills} kills in {folders} folders");
}

fn assert_kills_change_nothing(config: &str) {
    let desk = Desk::new(config);
    let after_kill = |run: &str| {
        desk.measured(run);
        let model = desk.path(&format!("{run}/model.safetensors"));
        assert!(!std::fs::exists(&model).unwrap() || plyground::model::Model::load(&model).is_ok());
    };
    kill_and_resume(&|run| desk.arguments(run, "--resume"), &after_kill, &|run| {
        // A resumed run offers the model that it had, if that is the stronger. What it learned must be the same.
        assert!(weights(&newest(&desk.path(run))) == desk.weights("whole"), "{run}");
        // On a slow machine there are also lines for snapshots, which go by CPU time.
        assert_eq!(desk.measured(run).last(), desk.measured("whole").last());
        assert!(desk.measured(run).len() >= 5);
        assert!(!has_litter(&desk.path(run)) && desk.checkpoints(run).len() <= 3);
    });
}

#[test]
fn a_killed_run_resumes_to_the_same_weights_and_whole_metrics() {
    assert_kills_change_nothing(TINY);
}

#[test]
fn a_killed_resnet_run_does_too() {
    assert_kills_change_nothing(TINY_RESNET);
}

#[test]
fn a_killed_match_resumes_to_the_same_games_and_results() {
    let desk = Desk::new("game = 'othello:size=4'\nplayers = ['random', 'greedy', 'mcts:sims=4']\ngames = 100");
    let arguments = |out: &str| {
        ["eval", &desk.path("tiny.toml"), "--threads", "2", "--resume", "--out", &desk.path(out)]
            .map(String::from)
            .into()
    };
    let outcome = |out: &str| {
        let results = std::fs::read_to_string(desk.path(&format!("{out}/eval.json"))).unwrap();
        (timeless(&records(desk.path(out).as_ref()).into()), timeless(&serde_json::from_str(&results).unwrap()))
    };
    kill_and_resume(&arguments, &|_| {}, &|out| {
        assert!(outcome(out) == outcome("whole") && !has_litter(&desk.path(out)), "{out}");
    });
}
