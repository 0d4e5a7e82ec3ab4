//! Tuples below a head, starts from any model, and configs that build on others.

use tempfile::TempDir;

use crate::command::{json, refused};
use crate::runs::{newest, path, strength, weights};

const SMALL: &str = "othello:size=6";

fn arguments<'a>(config: &'a str, out: &'a str, settings: &'a str) -> Vec<&'a str> {
    let settings = ["progress.players=[]"].into_iter().chain(settings.split(' ')).flat_map(|one| ["--set", one]);
    ["train", config, "--no-eval", "--out", out].into_iter().chain(settings).collect()
}

fn train(folder: &TempDir, name: &str, settings: &str) -> String {
    let out = path(folder, name);
    json(&arguments("othello", &out, &format!("selfplay.round=128 {settings}")));
    out
}

#[test]
fn a_head_makes_the_same_tuples_stronger_in_the_same_games() {
    let folder = TempDir::new().unwrap();
    let settings = "game.size=6 budget.games=20000 selfplay.solve=0 model.stages=8";
    let plain = train(&folder, "plain", &format!("{settings} model.head=false learner.step=2"));
    let [with_head, plain] =
        [train(&folder, "head", settings), plain].map(|run| format!("alphabeta:depth=1,eval={run}"));
    let score = strength(SMALL, &with_head, &plain);
    assert!(score > 0.55, "{score}");
}

#[test]
fn a_start_with_a_head_is_taken_whole() {
    let folder = TempDir::new().unwrap();
    let still = train(&folder, "still", "budget.games=1 learner.step=0 learner.head_step=0 from=learned");
    let values = |model: &str| {
        let all = json(&["predict", model, "--game", "othello", "--random", "50"]);
        all.as_array().unwrap().iter().map(|one| one["value"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert!(values(&newest(&still)).iter().zip(values("learned")).all(|(ours, theirs)| (ours - theirs).abs() < 0.01));
}

#[test]
fn a_model_with_other_features_is_distilled() {
    let folder = TempDir::new().unwrap();
    let settings = "model.features=lines budget.games=2000";
    let alone = train(&folder, "alone", settings);
    let taught = train(&folder, "taught", &format!("{settings} from=learned"));
    let [taught, alone] = [newest(&taught), alone].map(|model| format!("alphabeta:depth=1,eval={model}"));
    let score = strength("othello", &taught, &alone);
    assert!(score > 0.6, "{score}");
}

#[test]
fn a_config_takes_what_it_leaves_out_from_the_one_that_it_is_based_on() {
    let folder = TempDir::new().unwrap();
    let (config, [short, long]) = (path(&folder, "short.toml"), ["short", "long"].map(|name| path(&folder, name)));
    std::fs::write(&config, "based_on = 'nim-strong'\ngame = 'nim'\nbudget.games = 300\nlearner.step = 0.5").unwrap();
    json(&arguments(&config, &short, "seed=1"));
    json(&arguments("nim", &long, "game=nim budget.games=300 learner.step=0.5"));
    let stored = |run: &str| std::fs::read_to_string(format!("{run}/config.toml")).unwrap();
    assert!(stored(&short) == stored(&long) && weights(&short) == weights(&long));

    std::fs::write(&config, "based_on = 'othelo'").unwrap();
    refused(&["train", &config], &["short.toml", "`based_on`", "`othello`"]);
}

#[test]
fn a_general_temperature_is_converted_to_the_unit_of_the_game_that_is_trained() {
    let folder = TempDir::new().unwrap();
    let config = path(&folder, "short.toml");
    // A typical margin is a quarter of the cells, and a typical logit 1. A stated temperature stays as it is.
    let cases = [("game=othello", "2.0"), ("game=othello:size=4", "0.5"), ("game=nim", "0.125")];
    let stated = ("game=othello:size=6 targets.temperature=3", "3.0");
    std::fs::write(&config, "based_on = 'two-players'\ngame = 'othello:size=6'\nbudget.games = 1").unwrap();
    for (number, (settings, temperature)) in cases.into_iter().chain([stated]).enumerate() {
        let run = path(&folder, &number.to_string());
        json(&arguments(&config, &run, settings));
        let stored = std::fs::read_to_string(format!("{run}/config.toml")).unwrap();
        assert!(stored.contains(&format!("temperature = {temperature}\n")), "{settings}: {stored}");
    }
}

#[test]
fn a_deep_lambda_starts_with_the_deeper_search_and_gives_way_to_a_stated_lambda() {
    let folder = TempDir::new().unwrap();
    let run = |config: &str, name: &str, settings: &str| {
        let out = path(&folder, name);
        json(&arguments(config, &out, &format!("game.size=7 budget.games=32 selfplay.round=16 {settings}")));
        weights(&out)
    };
    let steady = run("gomoku", "steady", "selfplay.deepen=16 targets.deep_lambda=0.6");
    assert!(run("gomoku", "rising", "selfplay.deepen=16") != steady);
    assert!(
        run("gomoku", "shallow", "selfplay.deepen=32")
            == run("gomoku", "shallow-steady", "selfplay.deepen=32 targets.deep_lambda=0.6")
    );

    assert!(run("gomoku", "set", "selfplay.deepen=16 targets.lambda=0.6") == steady);
    let config = path(&folder, "own.toml");
    std::fs::write(&config, "based_on = 'gomoku'\ntargets.lambda = 0.6").unwrap();
    assert!(run(&config, "file", "selfplay.deepen=16") == steady);
}

#[test]
fn a_head_that_nothing_would_feed_is_refused() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "run");
    for (config, setting) in
        [("nim", "model.head=true"), ("othello-nnue", "model.head=true"), ("othello", "learner.smoothing=1")]
    {
        refused(&arguments(config, &out, setting), &["no effect"]);
    }
}

/// The reply a1 would take every disc.
#[test]
fn the_shipped_othello_model_sees_a_wipe_out_coming_with_no_search() {
    let moves = "d3 c3 c4 e3 f4 c5 e2 e1 b4 a3 d6 g4 f3 f2 d2 c1 b6 c6 f5 e6 d1 a6 f1 g1 b3 c2 g3 h3";
    assert_eq!(json(&["replay", "--game", "othello", "--moves", &format!("{moves} b2 a1")])["over"], true);
    let found = json(&["analyze", "--game", "othello", "--moves", moves, "--player", "alphabeta:depth=1,eval=learned"]);
    assert_ne!(found["best"], "b2");
}
