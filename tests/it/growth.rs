//! Tables that gain a net, starts from any model, and configs that build on others.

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
    json(&arguments("othello", &out, &format!("model.stages=2 selfplay.round=128 selfplay.depth=1 {settings}")));
    out
}

fn kind(run: &str) -> String {
    json(&["inspect", &newest(run)])["kind"].as_str().unwrap().into()
}

#[test]
fn the_net_joins_only_while_most_of_the_budget_is_left_and_the_tables_keep_what_they_know() {
    let folder = TempDir::new().unwrap();
    let settings = "game.size=6 model.width=64 growth.games=2048 growth.reuse=0 selfplay.solve=0";
    let run = train(&folder, "run", &format!("{settings} budget.games=4096"));
    assert_eq!(kind(&run), "pattern");
    let tables = path(&folder, "tables.safetensors");
    json(&["export", &run, "--out", &tables]);

    json(&["train", "--resume", "--out", &run, "--set", "budget.games=12288"]);
    assert_eq!(kind(&run), "nnue");
    let player = |model: &str| format!("alphabeta:depth=1,eval={model}");
    assert!(strength(SMALL, &player(&newest(&run)), &player(&tables)) > 0.5);
    assert!(strength(SMALL, &format!("policy:model={}", newest(&run)), "random") > 0.7);

    // A start with a net is taken whole, long before the tables would gain one.
    let frozen = format!("{settings} budget.games=1 learner.step=0 learner.head_step=0 from={}", newest(&run));
    let still = train(&folder, "still", &frozen);
    let value = |run: &str| json(&["predict", &newest(run), "--random", "1"])[0]["value"].as_f64().unwrap();
    assert!(kind(&still) == "nnue" && (value(&still) - value(&run)).abs() < 0.1);
}

#[test]
fn a_model_with_other_features_is_distilled() {
    let folder = TempDir::new().unwrap();
    let settings = "model.features=lines growth.games=0 budget.games=2000";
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
fn a_net_that_could_not_join_is_refused_before_any_work() {
    let folder = TempDir::new().unwrap();
    let out = path(&folder, "run");
    for (settings, word) in [
        ("model.width=100", "multiple of 64"),
        ("model.inputs=['tuples']", "`model.inputs`"),
        ("growth.replay=0", "`growth.replay`"),
        ("learner.batch=65536 model.width=1024 model.heads=64", "1 GB"),
        ("growth.games=0 model.width=64", "no effect"),
    ] {
        refused(&arguments("othello", &out, settings), &[word]);
        assert!(!std::fs::exists(&out).unwrap());
    }
}
