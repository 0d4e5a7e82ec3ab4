//! Many runs from one command: a grid of settings, each with several seeds.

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
