//! `plyground train`, as a user runs it.

use std::path::Path;

use plyground::model::Model;
use serde_json::Value;
use tempfile::TempDir;

use crate::command::{json, plyground, refused};
use crate::runs::{path, strength, weights};

fn arguments<'a>(config: &'a str, out: &'a str, settings: &[&'a str]) -> Vec<&'a str> {
    let settings = settings.iter().flat_map(|&setting| ["--set", setting]);
    ["train", config, "--out", out].into_iter().chain(settings).collect()
}

fn train(config: &str, out: &str, settings: &[&str]) -> Value {
    json(&[&arguments(config, out, settings)[..], &["--no-eval", "--set", "progress.players=[]"]].concat())
}

/// The strengths of `player`, with `RUN` for the run, after one game and after `settings`' budget.
fn before_and_after(config: &str, game: &str, settings: &[&str], player: &[&str], opponent: &str) -> Vec<[f64; 2]> {
    let (folder, set_game) = (TempDir::new().unwrap(), format!("game={game}"));
    let runs = [path(&folder, "before"), path(&folder, "after")];
    train(config, &runs[0], &[&set_game, "budget.games=1"]);
    train(config, &runs[1], &[&[&set_game[..]], settings].concat());
    player
        .iter()
        .map(|player| runs.each_ref().map(|run| strength(game, &player.replace("RUN", run), opponent)))
        .collect()
}

const VALUE_AND_PRIOR: [&str; 2] = ["alphabeta:depth=2,eval=RUN", "policy:model=RUN"];

#[test]
fn othello_grows_stronger_in_value_and_prior() {
    let settings = ["budget.games=12000", "targets.prior_share=0.2"];
    for [before, after] in
        before_and_after("othello", "othello:size=6", &settings, &VALUE_AND_PRIOR, "alphabeta:depth=1,eval=swh")
    {
        assert!(after > 0.65 && after > before + 0.2, "{before} to {after}");
    }
}

#[test]
fn gomoku_grows_stronger_in_value_and_prior() {
    for [before, after] in
        before_and_after("gomoku", "gomoku:size=9", &["budget.games=3000"], &VALUE_AND_PRIOR, "mcts:sims=300")
    {
        assert!(after > 0.8 && after > before + 0.2, "{before} to {after}");
    }
}

#[test]
fn samegame_grows_stronger_in_value_and_prior() {
    let players = ["beam:width=1,eval=RUN", "policy:model=RUN"];
    for [before, after] in before_and_after("samegame", "samegame:size=10", &["budget.games=480"], &players, "greedy") {
        assert!(after > 1.5 * before, "{before} to {after}");
    }
}

#[test]
fn gumbel_search_teaches_too() {
    let settings = [
        "budget.games=5000",
        "selfplay.search=gumbel",
        "selfplay.sims=16",
        "selfplay.round=64",
        "targets.prior_share=1",
    ];
    for [before, after] in
        before_and_after("othello", "othello:size=6", &settings, &VALUE_AND_PRIOR, "alphabeta:depth=1,eval=swh")
    {
        assert!(after > before + 0.15, "{before} to {after}");
    }
}

#[test]
fn nim_rises_to_a_winning_move_in_every_winnable_position() {
    for game in ["game=nim:heaps=5-5-5-5-5,last=loses", "game=nim:heaps=1-3-4-2-5,last=wins"] {
        let folder = TempDir::new().unwrap();
        train("nim", &path(&folder, "run"), &[game, "budget.games=40000", "selfplay.round=512"]);
        let lines = std::fs::read_to_string(path(&folder, "run/metrics.jsonl")).unwrap();
        let share = |line: &str| serde_json::from_str::<Value>(line).unwrap()["scores"][0]["value"].as_f64().unwrap();
        assert!(share(lines.lines().next().unwrap()) < 0.5);
        assert_eq!(share(lines.lines().last().unwrap()), 1.0);
    }
}

#[test]
fn a_game_that_is_always_drawn_is_learned_as_a_draw() {
    let (folder, game) = (TempDir::new().unwrap(), "gomoku:rows=1,cols=9");
    let (set_game, biased) = (format!("game={game}"), path(&folder, "biased.safetensors"));
    // An untrained model says about 0 anyway, so this one starts out sure that the mover wins.
    train("gomoku", &path(&folder, "blank"), &[&set_game, "budget.games=1"]);
    let mut bytes = std::fs::read(path(&folder, "blank/model.safetensors")).unwrap();
    let start = 8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let header: Value = serde_json::from_slice(&bytes[8..start]).unwrap();
    let bias = start + header["value.output_bias"]["data_offsets"][0].as_u64().unwrap() as usize;
    bytes[bias..bias + 4].copy_from_slice(&1f32.to_le_bytes());
    std::fs::write(&biased, bytes).unwrap();
    let settings =
        [&set_game[..], &format!("from={biased}"), "budget.games=3000", "selfplay.detours=0", "selfplay.epsilon=0"];
    train("gomoku", &path(&folder, "run"), &settings);
    let [before, after] = [biased, path(&folder, "run")]
        .map(|model| json(&["predict", &model, "--moves", "e1 d1"])[0]["value"].as_f64().unwrap());
    assert!(before > 0.7 && after.abs() < 0.15, "{before} to {after}");
}

#[test]
fn a_seed_and_a_game_budget_give_the_same_weights_on_any_threads() {
    for (config, games) in
        [("othello", "budget.games=2000"), ("gomoku", "budget.games=300"), ("samegame", "budget.games=15")]
    {
        let folder = TempDir::new().unwrap();
        let run = |name: &str, settings: &[&str]| {
            train(config, &path(&folder, name), &[&[games], settings].concat());
            weights(&path(&folder, name))
        };
        let first = run("first", &["threads=1"]);
        assert!(first == run("again", &["threads=1"]) && first == run("threads", &["threads=3"]), "{config}");
        assert!(first != run("other", &["seed=2"]), "{config}");
        train(&path(&folder, "first/config.toml"), &path(&folder, "repeat"), &[]);
        assert!(first == weights(&path(&folder, "repeat")), "{config}");
    }
}

#[test]
fn a_run_ends_with_an_evaluation_a_report_and_commands_that_work() {
    let folder = TempDir::new().unwrap();
    let settings =
        ["train", "othello", "--set", "budget.games=600", "--set", "game.size=4", "--set", "evaluation.games=20"];
    let output = plyground(&settings).current_dir(&folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("eval=handcrafted"), "{text}");
    assert!(
        ["learned", "handcrafted", "at depth 4"].iter().all(|words| text.lines().next().unwrap().contains(words)),
        "{text}"
    );
    for file in ["config.toml", "model.safetensors", "metrics.jsonl", "eval.json", "report.html", "plots"] {
        assert!(folder.path().join("runs/othello").join(file).exists(), "{file}");
    }
    let commands: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("  plyground ")).collect();
    assert!(commands.len() >= 3);
    for command in commands {
        let words: Vec<&str> = command.split(' ').map(|word| word.trim_matches('\'')).collect();
        assert!(plyground(&words).current_dir(&folder).output().unwrap().status.success(), "{command}");
    }
    assert!(plyground(&settings).current_dir(&folder).output().unwrap().status.success());
    assert!(folder.path().join("runs/othello-2/model.safetensors").exists());
}

#[test]
fn seeds_and_a_sweep_write_sibling_runs_with_one_report() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "family");
    let base = arguments("nim", &out, &["budget.games=200"]);
    let result = json(&[&base[..], &["--no-eval", "--seeds", "1,2", "--sweep", "learner.step=0.5,1"]].concat());
    assert_eq!(result["runs"].as_array().unwrap().len(), 4);
    let config = std::fs::read_to_string(path(&folder, "family/learner.step-0.5_seed-2/config.toml")).unwrap();
    assert!(config.contains("seed = 2") && config.contains("step = 0.5"));
    assert!(folder.path().join("family/report.html").exists());
}

#[test]
fn divergence_ends_training_and_the_last_good_model_stays() {
    let folder = TempDir::new().unwrap();
    let run = path(&folder, "run");
    let settings = ["budget.games=5000", "learner.optimiser=sgd", "learner.step=10", "game.size=6"];
    let output = plyground(&arguments("othello", &run, &settings)).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("diverged"));
    Model::load(&run).unwrap();
}

#[test]
fn bad_settings_are_refused_before_any_work() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "run");
    let cases: [(&str, &str, &[&str]); 10] = [
        ("othelo", "seed=1", &["did you mean `othello`"]),
        ("othello", "selfplay.dept=2", &["`dept`", "`depth`"]),
        ("othello", "selfplay.epsilon=2", &["selfplay.epsilon", "0 to 1"]),
        ("othello", "budget.time=10", &["budget.time", "90s"]),
        ("othello", "game=othello:size=40", &["size", "4 to 26"]),
        ("othello", "selfplay.search=beam", &["one player"]),
        ("othello", "evaluation.players=[\"alphabeta:evl=MODEL\", \"random\"]", &["[evaluation]", "`eval`"]),
        ("othello", "model.tuples=[[\"a1\", \"z9\"]]", &["z9"]),
        ("nim", "game=nim:heaps=99-99-99-99-99-99", &["smaller"]),
        ("nim", "seed", &["key=value"]),
    ];
    for (config, setting, words) in cases {
        refused(&arguments(config, &out, &[setting]), words);
        assert!(!Path::new(&out).exists());
    }
    std::fs::write(path(&folder, "broken.toml"), "game = \"nim\"\n[budget]\ngames = many\n").unwrap();
    refused(&["train", &path(&folder, "broken.toml")], &["broken.toml", "line 3"]);
    refused(&["train", "nim", "--out", &path(&folder, "")], &["never overwrites"]);
}

#[test]
fn a_model_for_another_game_or_board_or_cut_off_is_refused() {
    let folder = TempDir::new().unwrap();
    let (run, cut) = (path(&folder, "run"), path(&folder, "cut.safetensors"));
    train("othello", &run, &["game.size=4", "budget.games=10"]);
    let bytes = std::fs::read(path(&folder, "run/model.safetensors")).unwrap();
    std::fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    let analyze = |game: &str, model: &str, words: &[&str]| {
        refused(&["analyze", "--game", game, "--player", &format!("alphabeta:depth=1,eval={model}")], words);
    };
    analyze("othello", &run, &["rows=4", "plyground train othello"]);
    analyze("gomoku", &run, &["trained on othello", "cannot play gomoku"]);
    analyze("othello:size=4", &cut, &["cut off"]);
    analyze("othello:size=4", &format!("{run}@1h"), &["snapshot"]);
    analyze("othello:size=6", "learned", &["plyground train othello --set game=othello:rows=6,cols=6"]);
}
