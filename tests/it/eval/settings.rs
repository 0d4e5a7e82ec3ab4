//! Sweeps, configs and bad settings.

use serde_json::Value;

use super::{eval, number, refused, text, timeless};
use crate::command;

fn at_each_point(result: &Value, pointer: &str) -> Vec<Value> {
    let points = result["sweep"]["points"].as_array().unwrap();
    points.iter().map(|point| point["evaluation"].pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_sweep_varies_the_game_or_the_players_that_it_names() {
    let flags = "--game othello:size=6 --player random --player alphabeta:depth=1 --player minimax:depth=1 --games 4";
    for (key, varied) in [("depth", [true, false]), ("3.depth", [false, true]), ("all.depth", [true, true])] {
        let result = eval(flags, &["--sweep", &format!("{key}=1,2")]);
        let has_grown = |player| {
            let depths = at_each_point(&result, &format!("/players/{player}/mean_depth"));
            number(&depths[1]) > number(&depths[0])
        };
        assert_eq!([1, 2].map(has_grown), varied, "{key}");
    }
    let sizes = eval(flags, &["--sweep", "size=4,6"]);
    assert_eq!(at_each_point(&sizes, "/game"), ["othello:rows=4,cols=4", "othello:rows=6,cols=6"]);
    assert_eq!(timeless(&at_each_point(&sizes, "")[1]), timeless(&eval(flags, &[])));
}

#[test]
fn a_config_gives_what_its_flags_give_and_flags_override_it() {
    let folder = tempfile::tempdir().unwrap();
    let (config, openings) = (folder.path().join("match.toml"), folder.path().join("openings.txt"));
    std::fs::write(&openings, "f5\nf5 d6\n").unwrap();
    let keys =
        "game = 'othello'\r\nplayers = ['greedy', 'random']\r\nseed = 7\r\ngames = 2\r\nopenings = 'openings.txt'";
    std::fs::write(&config, format!("\u{feff}{keys}")).unwrap();
    let flags = eval("--game othello --player greedy random --seed 7 --games 8 --openings", &[text(&openings)]);
    assert_eq!(timeless(&eval("--games 8", &[text(&config)])), timeless(&flags));

    std::fs::write(&config, "game = 'nim'\n\nplayer = ['random']").unwrap();
    refused("", &[text(&config)], &["match.toml, line 3", "did you mean `players`?"]);
}

#[test]
fn pruning_visits_fewer_nodes_in_the_built_in_experiment() {
    let result = eval("minimax-vs-alphabeta --games 2 --sweep all.depth=4", &[]);
    let nodes = [0, 1, 2].map(|player| number(&result["players"][player]["nodes_per_move"]));
    assert!(nodes[0] > nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
}

#[test]
fn the_snapshots_of_a_run_play_each_other_in_the_order_of_their_times() {
    let folder = tempfile::tempdir().unwrap();
    let run = folder.path().join("run");
    let quickly = ["--no-eval", "--set", "budget.games=10", "--set", "progress.players=[]"];
    command::json(&[&["train", "nim", "--out", text(&run)], &quickly[..]].concat());
    let snapshots = folder.path().join("snapshots");
    std::fs::create_dir(&snapshots).unwrap();
    for name in ["16s", "2s", "4s"] {
        std::fs::copy(run.join("model.safetensors"), snapshots.join(format!("{name}.safetensors"))).unwrap();
    }
    let player = format!("alphabeta:depth=1,name=run,eval={}@*", text(folder.path()));
    let result = eval("--game nim --games 4 --player", &[&player]);
    assert_eq!([0, 1, 2].map(|player| result["players"][player]["name"].clone()), ["run@2s", "run@4s", "run@16s"]);
    assert_eq!(result["games"], 12);
}

#[test]
fn bad_settings_are_refused_with_their_fix() {
    let cases: [(&str, &[&str]); 13] = [
        ("--games 0", &["`games`", "from 1"]),
        ("--threads 100000", &["`threads`"]),
        ("--clock 60", &["clock", "unit"]),
        ("--sprt 5,0", &["the lower first"]),
        ("--sprt 0,5 --player greedy", &["exactly two players"]),
        ("--openings balance:4", &["did you mean `balanced`?"]),
        ("--openings random:x", &["random:PLIES"]),
        ("--openings no-such-file.txt", &["cannot read no-such-file.txt"]),
        ("--sweep depth", &["depth=1,2,3"]),
        ("--sweep dept=1,2", &["did you mean `depth`?"]),
        ("--sweep size=6,99", &["`99`"]),
        ("--sweep depth=2,2", &["the same match"]),
        ("--player alphabeta:eval=no-such-run@*", &["no-such-run has no snapshots"]),
    ];
    for (flags, words) in cases {
        refused(&format!("--game othello --player alphabeta:depth=1 --player random {flags}"), &[], words);
    }
    refused("--game othello --player random", &[], &["two players"]);
    refused("--player random", &[], &["--game"]);
    refused("search-switchs", &[], &["did you mean `search-switches`?"]);
    refused("--game samegame --player random --openings balanced:2", &[], &["two players"]);
}
