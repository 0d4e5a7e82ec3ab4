//! `plyground tune` on players whose best settings are known, and the timers of matches.

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{self, text};
use crate::eval::timeless;
use crate::runs::path;

fn words<'a>(line: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    line.split_whitespace().chain(more.iter().copied()).collect()
}

fn json(line: &str, more: &[&str]) -> Value {
    command::json(&words(line, more))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn random_moves_are_tuned_away_with_one_player_and_with_two() {
    for game in ["nim", "samegame:size=4,colours=3"] {
        let tuning = json(&format!("tune --game {game} --player perfect:epsilon=0.7 --vary epsilon --games 1200"), &[]);
        let epsilon = number(&tuning["values"]["epsilon"]);
        assert!(epsilon < 0.2 && tuning["improved"] == true, "{}: {epsilon}", tuning["verdict"]);
        assert_eq!(tuning["player"], format!("perfect:epsilon={epsilon}"));
        assert!(tuning["verdict"].as_str().unwrap().contains("tuned is stronger than start"));
    }
}

#[test]
fn a_tuning_that_finds_nothing_keeps_the_starting_values() {
    let tuning = json("tune --game nim --player perfect --vary epsilon=0.2..1 --games 100", &[]);
    assert!(number(&tuning["found"]["epsilon"]) >= 0.2);
    assert_eq!((&tuning["player"], number(&tuning["values"]["epsilon"])), (&"perfect".into(), 0.0));
    assert!(tuning["improved"] == false && tuning["verdict"].as_str().unwrap().contains("starting values are kept"));
}

#[test]
fn every_listed_setting_can_be_tuned() {
    for (game, player) in [
        ("othello:size=6", "alphabeta:time=1ms"),
        ("gomoku:size=7", "mcts:sims=5"),
        ("samegame:size=5", "nrpa:sims=20"),
    ] {
        let start = format!("tune --game {game} --player {player}");
        let (listed, tuning) = (json(&start, &["--list"]), json(&start, &["--vary", "all", "--games", "4"]));
        let settings = listed["settings"].as_array().unwrap();
        assert!(!settings.is_empty() && settings.len() == tuning["values"].as_object().unwrap().len());
        let table = text(&words(&start, &["--list"]));
        for setting in settings {
            assert!(table.contains(setting["help"].as_str().unwrap()));
            assert!(!tuning["values"][setting["key"].as_str().unwrap()].is_null());
        }
    }
}

#[test]
fn bad_input_is_refused_by_name_before_any_game() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "tuning");
    for (flags, expected) in [
        ("--vary cc", &["`cc`", "did you mean `c`"][..]),
        ("--vary c=4..1", &["`c=4..1`", "empty"]),
        ("--vary c=1..1", &["`c=1..1`", "empty"]),
        ("--vary c=-1..4", &["`c=-1..4`", "setting's own"]),
        ("--vary c=1,2", &["`c=1,2`", "0.2..4"]),
        ("--vary c=nan..1", &["`c=nan..1`"]),
        ("--vary c=1...5", &["`c=1...5`"]),
        ("--vary c --vary C=1..2", &["twice"]),
        ("--vary sims", &["sims=LOW..HIGH"]),
        ("--vary sims=1.2..1.8", &["`sims=1.2..1.8`", "empty"]),
        ("--vary sims=0..9", &["`sims`", "from 1"]),
        ("--vary radius", &["`radius`"]),
        ("", &["--vary"]),
        ("--vary c --test-games 0", &["`test_games`"]),
        ("--vary c --timer user", &["wall", "cpu"]),
    ] {
        let line = format!("tune --game othello --player mcts --games 1000000 {flags}");
        command::refused(&words(&line, &["--out", &out]), expected);
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_resumed_tuning_ends_as_an_unbroken_one_on_other_threads() {
    const TUNE: &str = "tune --game othello:size=4 --player mcts:sims=10 --vary c=0.1..4 sims=5..20";
    let folder = TempDir::new().unwrap();
    let (out, steps) = (path(&folder, "tuning"), path(&folder, "tuning/path.jsonl"));
    let mut whole = json(TUNE, &["--games", "200", "--threads", "1"]);
    json(TUNE, &["--games", "128", "--threads", "3", "--out", &out]);
    let bytes = std::fs::read(&steps).unwrap();
    std::fs::write(&steps, &bytes[..bytes.len() - 9]).unwrap();

    command::refused(&words(TUNE, &["--out", &out]), &["--resume"]);
    command::refused(&["report", &out], &["report of its own"]);
    for other in ["--vary c=0.1..5 sims=5..20", "--player mcts:sims=11", "--seed 2", "--timer cpu"] {
        command::refused(&words(&format!("tune --resume {other}"), &["--out", &out]), &["same settings"]);
    }
    let resumed = json("tune --resume --games 200", &["--out", &out]);
    whole["report"] = resumed["report"].clone();
    assert_eq!(timeless(&resumed), timeless(&whole));
    let plotted = std::fs::read_to_string(path(&folder, "tuning/plots/path-c.csv")).unwrap();
    assert_eq!(plotted.lines().count(), 1 + 8, "the heading, the start and seven steps");
}

/// An engine for a Nim of one heap, which wins by taking it all. It does so only if its switch is on and its number is 5 or more.
#[cfg(unix)]
#[test]
fn an_outside_engines_options_are_tuned() {
    let folder = TempDir::new().unwrap();
    let script = "while read word rest; do case $word in legal) moves=$rest;; \
                  go) if [ $2 = true ] && [ $1 -ge 5 ]; then echo ${moves##* }; else echo a1; fi;; esac; done";
    std::fs::write(folder.path().join("engine.sh"), script).unwrap();
    let player = |level: &str, clever: &str| {
        format!("external:protocol=line,cmd=sh {} {level} {clever},deterministic=off", path(&folder, "engine.sh"))
    };
    let flags =
        "tune --game nim:heaps=4,last=wins --openings none --vary level=1..9 clever --games 400 --test-games 60";
    let tuning = json(flags, &["--player", &player("{level=4}", "{clever=false}")]);
    let level = tuning["values"]["level"].as_i64().unwrap();
    assert!(level >= 5 && tuning["values"]["clever"] == true, "{}", tuning["found"]);
    assert_eq!(tuning["player"], player(&level.to_string(), "true"));

    let broken = ["--player", "external:protocol=line,cmd=false {level=4} {clever=on}"];
    let output = command::plyground(&words(flags, &broken)).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("before its first move")
    );
}

#[test]
fn the_cpu_timer_does_not_count_a_players_waiting() {
    use plyground::jobs::{EvalSettings, Games, Timer, evaluate};

    let mut guests = plyground::players::Guests::default();
    guests.add_player("sleeper", |view| {
        std::thread::sleep(std::time::Duration::from_millis(150));
        Ok(view.mask.iter().position(|&legal| legal).unwrap() as _)
    });
    let games = Games::built_in().with_guests(guests);
    let mut settings = EvalSettings::new("nim:heaps=2-2", &["sleeper", "random"]);
    (settings.games, settings.clock, settings.openings) = (Some(2), Some("100ms".into()), Some("none".into()));
    for (timer, forfeits) in [(Timer::Wall, 2), (Timer::Cpu, 0)] {
        settings.timer = timer;
        let evaluation = evaluate(&games, &settings, &mut |_| {}, &plyground::Stop::new()).unwrap();
        assert_eq!((evaluation.timer, evaluation.players[0].forfeits), (timer, forfeits));
    }
}

#[test]
fn timed_players_get_a_core_for_each_thread() {
    let hardware = std::thread::available_parallelism().unwrap().get();
    let play = |player: &str, more| json(&format!("eval --game nim --games 2 --player random {player}"), more);
    assert_eq!(play("alphabeta:depth=1,threads=2", &[])["threads"], hardware);
    assert_eq!(play(&format!("alphabeta:time=1ms,threads={hardware}"), &[])["threads"], 1);
    assert_eq!(play(&format!("alphabeta:threads={hardware}"), &["--clock", "1s"])["threads"], 1);
    let warns = |result: serde_json::Value| result["notes"].to_string().contains("less than a core");
    assert!(warns(play(&format!("alphabeta:time=1ms,threads={hardware}"), &["--threads", "2"])));
    assert!(!warns(json("eval --game samegame --games 1 --threads 1024 --player beam:time=1ms", &[])));
    let several = "eval --game nim --timer cpu --player random alphabeta:time=1ms,threads=2";
    command::refused(&words(several, &[]), &["several threads", "`wall`"]);
}
