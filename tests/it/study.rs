//! Many runs from one command: a grid of settings, each with several seeds.

use plyground::Stop;
use plyground::jobs::{Games, TrainSettings, train};

use crate::command::{json, refused, text};

const CONFIG: &str = r#"
game = "othello:size=4"
budget.games = 400
selfplay = { round = 16, random_plies = 2 }
learner = { optimiser = "sgd", step = 0.01 }
evaluation = { players = ["alphabeta:depth=1,eval=MODEL", "alphabeta:depth=1"], games = 20 }
"#;

#[test]
fn a_grid_goes_on_past_a_point_that_diverges_and_ends_with_each_settings_mean() {
    let folder = tempfile::tempdir().unwrap();
    let [config, out] = ["study.toml", "out"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&config, CONFIG).unwrap();
    let grid = ["--sweep", "learner.step=100,0.01", "--sweep", "game.size=4,4x5", "--seeds", "1,2"];
    let flags = [&["train", &config, "--out", &out], &grid[..]].concat();
    let result = json(&flags);
    let (runs, study) = (result["runs"].as_array().unwrap(), result["study"].as_array().unwrap());
    assert!(
        runs[..4]
            .iter()
            .all(|run| run["diverged"] == true && run["warnings"][0].as_str().unwrap().contains("diverged"))
    );
    assert!(study.iter().map(|row| ["runs", "diverged"].map(|key| row[key].as_u64().unwrap())).eq([
        [0, 2],
        [0, 2],
        [2, 0],
        [2, 0]
    ]));
    assert_eq!(runs[7]["game"], "othello:rows=4,cols=5");
    let [a, b] = [6, 7].map(|run| runs[run]["evaluation"]["pairings"][0]["score"].as_f64().unwrap());
    assert_eq!((&study[3]["results"][0]["value"], &study[3]["worst"]), (&((a + b) / 2.0).into(), &a.min(b).into()));

    let shown = text(&[&flags[..], &["--resume"]].concat());
    assert!(
        shown.starts_with("Against handcrafted, learned ") && shown.starts_with(result["verdict"].as_str().unwrap()),
        "{shown}"
    );
    let last = shown.lines().last().unwrap();
    assert!(last.contains("learner.step=0.01") && last.contains(&format!("{:.3} [", (a + b) / 2.0)), "{shown}");
    refused(&["train", &config, "--sweep", "seed=1,2", "--seeds", "3"], &["swept twice"]);
}

#[test]
fn a_studys_folder_in_eval_plays_each_run_and_pools_the_seeds_of_each_setting() {
    let folder = tempfile::tempdir().unwrap();
    let [config, study, out] =
        ["study.toml", "study", "out"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&config, CONFIG.replace("size=4", "size=6").replace("400", "100")).unwrap();
    json(&["train", &config, "--out", &study, "--no-eval", "--sweep", "learner.step=100,0,0.01", "--seeds", "1,2,3"]);
    let eval = |model: &str, more: &[&str]| {
        let player = format!("alphabeta:depth=1,eval={model}");
        json(&[&["eval", "--game", "othello:size=6", "--games", "40", "--player", "random", &player], more].concat())
    };
    let result = eval(&study, &["--out", &out]);
    let rows = result["study"].as_array().unwrap();
    let row = |step: &str| rows.iter().find(|row| row["setting"] == format!("learner.step={step}")).unwrap();
    assert_eq!((rows.len(), &row("100.0")["diverged"], &row("0.01")["runs"]), (3, &3.into(), &3.into()));

    // Each run plays the match that it would play alone, with a seed of its own.
    let alone = |seed: &str| eval(&format!("{study}/learner.step-0.01_seed-{seed}"), &["--seed", seed]);
    let scores = ["1", "2", "3"].map(|seed| alone(seed)["players"][1]["score"].as_f64().unwrap());
    let mean = scores.iter().sum::<f64>() / 3.0;
    let half_width = 4.30265 * (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 6.0).sqrt();
    let pooled = &row("0.01")["results"][0];
    assert!((pooled["value"].as_f64().unwrap() - mean).abs() < 1e-9, "{pooled} {scores:?}");
    assert!((pooled["ci"][0].as_f64().unwrap() - (mean - half_width)).abs() < 1e-5, "{pooled} {scores:?}");
    assert!(result["verdict"].as_str().unwrap().starts_with("Against random, learned "), "{}", result["verdict"]);

    assert_eq!(json(&["eval", "--resume", "--out", &out])["study"], result["study"]);
    assert_eq!(std::fs::read_to_string(format!("{out}/tables/study.csv")).unwrap().lines().count(), 1 + 3);
    json(&["report", &out, "--legend", "learner.step=0.01=small"]);
    assert!(std::fs::read_to_string(format!("{out}/plots/settings.csv")).unwrap().contains("\nsmall,"));
    assert_eq!(eval(&study, &["--sweep", "depth=1,2"])["study"].as_array().unwrap().len(), 6);
    let player = format!("alphabeta:eval={study}");
    refused(&["eval", "--game", "othello:size=6", "--player", &player, "random", "--sprt", "0,10"], &["sprt"]);
    refused(&["eval", "--game", "othello", "--player", &player, "random"], &["seed-1"]);
}

/// The truth is in the weights: a config file may have any key, so a refused value can be trained from one.
#[test]
fn a_key_is_refused_exactly_where_it_would_not_change_the_weights() {
    const OTHELLO: &str = "game = 'othello:size=6'";
    const GUMBEL: &str = "game = 'othello:size=6'\nselfplay.search = 'gumbel'";
    const GOMOKU: &str = "game = 'gomoku:size=7'";
    const SAMEGAME: &str = "game = 'samegame:size=5'\nselfplay.search = 'beam'";
    const NNUE: &str = "game = 'othello:size=6'\nmodel.kind = 'nnue'";
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    json(&["selfplay", "learned", "--game", "othello", "--games", "2", "--sims", "2", "--out", &path("data")]);
    let data = format!("game = 'othello'\nmodel.stages = 1\ndata.path = '{}'", path("data"));
    let cases = [
        (
            OTHELLO,
            "selfplay.depth=1,2 selfplay.sims=2,8 selfplay.width=1,4 selfplay.radius=1,2 targets.temperature=0,1",
        ),
        (OTHELLO, "learner.head_step=0.1,0.2 learner.batch=8,16 learner.replay=1,4 learner.recent=0.1,1"),
        (
            GUMBEL,
            "selfplay.depth=1,2 selfplay.solve=0,4 selfplay.deepen=4,99 selfplay.sims=2,8 targets.temperature=0,1",
        ),
        (GOMOKU, "selfplay.radius=1,2 learner.head_step=0.001,0.002"),
        (SAMEGAME, "selfplay.width=1,4 selfplay.depth=1,2 selfplay.levelling=0,1"),
        (NNUE, "learner.step=0.1,0.2 learner.memory=2,99 learner.replay=1,4 learner.batch=32,64"),
        (&data, "selfplay.depth=1,4 selfplay.epsilon=0,1 targets.lambda=0,1 learner.step=0.1,0.2"),
    ];
    let cases = cases.iter().flat_map(|(recipe, sweeps)| sweeps.split(' ').map(move |sweep| (recipe, sweep)));
    for (case, (recipe, sweep)) in cases.enumerate() {
        let (config, (key, values)) = (path("config.toml"), sweep.split_once('=').unwrap());
        let write = |line: &str| {
            std::fs::write(&config, format!("{recipe}\nthreads = 1\nbudget.games = 12\nselfplay.round = 4\n{line}"))
                .unwrap();
        };
        let weights = |run: &str| {
            let file = std::fs::read(format!("{}/model.safetensors", path(run))).unwrap();
            // A safetensors file has the length of its header, the header, and the weights.
            file[8 + u64::from_le_bytes(file[..8].try_into().unwrap()) as usize..].to_vec()
        };
        write("");
        let mut settings = TrainSettings::new(&config);
        (settings.sweep, settings.out) = (Some(sweep.into()), Some(path(&case.to_string()).into()));
        let refusal = train(&Games::built_in(), &settings, &mut |_| {}, &Stop::new()).err();
        let [a, b] = <[&str; 2]>::from(values.split_once(',').unwrap()).map(|value| {
            let run = format!("{case}/{key}-{value}");
            if let Some(refusal) = &refusal {
                assert!(refusal.to_string().contains(&format!("`{key}` has no effect")), "{refusal}");
                write(&format!("{key} = {value}"));
                json(&["train", &config, "--out", &path(&run)]);
            }
            weights(&run)
        });
        assert_eq!(a == b, refusal.is_some(), "{sweep} in {recipe}");
        // Together the runs would take a gigabyte.
        std::fs::remove_dir_all(path(&case.to_string())).unwrap();
    }
    // A key that some of the runs read is a fair part of a grid.
    std::fs::write(path("config.toml"), format!("{OTHELLO}\nbudget.games = 4")).unwrap();
    let flags = ["train", &path("config.toml"), "--set", "selfplay.sims=2", "--out", &path("grid")];
    refused(&flags, &["selfplay.sims", "gumbel"]);
    json(&[&flags[..], &["--sweep", "selfplay.search=alphabeta,gumbel"]].concat());
}
