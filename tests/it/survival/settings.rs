//! What `--resume` and `--from` accept.

use super::{Desk, TINY, contents, words};
use crate::command::{json, plyground, refused};

#[test]
fn a_run_keeps_its_budget_until_it_is_given_a_longer_one() {
    let desk = Desk::new(&format!("{TINY}evaluation = {{ players = ['policy:model=MODEL', 'random'], games = 4 }}"));
    let first = desk.train("run", "--set budget.games=300");
    assert_eq!(desk.train("run", "--resume"), first);
    let (lines, run) = (desk.measured("run"), desk.path("run"));

    assert_eq!(desk.train("run", "--resume --set budget.games=400 --threads 2 --no-eval")["games"], 400);
    let [has_results, is_kept] =
        ["run/eval.json", "run/newest.safetensors"].map(|file| std::fs::exists(desk.path(file)).unwrap());
    assert!(desk.measured("run").starts_with(&lines) && has_results == is_kept);
    for named in [&["--out", &run][..], &[&run], &[&desk.path("run/config.toml")]] {
        assert_eq!(json(&[&["train", "--resume"], named].concat())["runs"][0]["games"], 400);
    }
    std::fs::write(
        desk.path("tiny.toml"),
        std::fs::read_to_string(desk.path("tiny.toml")).unwrap().replace("240", "500"),
    )
    .unwrap();
    assert_eq!(desk.train("run", "--resume")["games"], 500);
}

#[test]
fn each_conflicting_setting_is_named_and_nothing_changes() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let before = contents(&desk.path("run"));
    desk.refused(
        "run",
        "--resume --seed 5 --set learner.step=0.5",
        &["`seed` is 1, not 5", "`learner.step` is 0.1, not 0.5"],
    );
    desk.refused("run", "--resume --set game.size=6", &["`game`", "rows=6"]);
    desk.refused("run", "--resume --seeds 1,2", &["single run"]);
    desk.refused("run", "", &["--resume"]);
    desk.refused("", "--resume", &["no run to resume"]);
    refused(&["train", "--resume", "--out", &desk.path("absent")], &["holds no run"]);
    assert!(contents(&desk.path("run")) == before);
}

#[test]
fn a_built_in_name_resumes_a_run_of_its_game_by_the_recipe_that_the_run_stored() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let run = desk.path("run");
    let resume = |name: &'static str, change: &'static str| ["train", name, "--resume", "--out", &run, "--set", change];
    assert_eq!(json(&resume("othello", "budget.games=256"))["runs"][0]["games"], 256);
    refused(&resume("othello", "model.stages=8"), &["`model.stages` is 2, not 8"]);
    refused(&resume("gomoku", "budget.games=512"), &["a run of othello, not of gomoku"]);
}

#[test]
fn a_config_with_no_version_is_of_version_2() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    assert!(std::fs::read_to_string(desk.path("run/config.toml")).unwrap().starts_with("version = 2\n"));
}

#[test]
fn files_of_starts_and_openings_are_found_beside_the_config_and_after_a_resume() {
    let matches = "progress.openings = 'none'\nevaluation = { players = ['policy:model=MODEL', 'random'], games = 4, openings = 'starts.txt' }";
    let config = TINY.replace("random_plies = 2", "positions = 'starts.txt', epsilon = 0.0");
    let desk = Desk::new(&config.replace("progress = {", "# {").replace("learner =", &format!("{matches}\nlearner =")));
    // Black's only move fills the board.
    std::fs::write(desk.path("starts.txt"), "-OXX/XXXX/XXXX/XXXX X\n").unwrap();
    let run = desk.train("run", "");
    assert_eq!((&run["positions"], &run["evaluation"]["openings"]), (&240.into(), &desk.path("starts.txt").into()));
    let run = &json(&["train", "--resume", "--out", &desk.path("run"), "--set", "budget.games=256"])["runs"][0];
    assert_eq!(run["positions"], 256);
    assert_eq!(desk.train("paper", "--set evaluation.openings=none")["evaluation"]["openings"], "none");
    desk.refused("bad", "--set selfplay.positions=absent.txt", &["selfplay.positions", "absent.txt"]);
    desk.refused("bad", "--set progress.openings=randon:4", &["[progress]", "`random`"]);
    desk.refused("bad", "--set selfplay.opponents=randon", &["selfplay.opponents", "`random`"]);
}

#[test]
fn sibling_runs_and_default_folders_resume() {
    let desk = Desk::new(TINY);
    desk.train("family", "--seeds 1,2");
    let (first, second) = (desk.checkpoints("family/seed-1"), desk.weights("family/seed-2"));
    std::fs::remove_dir_all(desk.path("family/seed-2")).unwrap();
    desk.train("family", "--seeds 1,2 --resume");
    assert!(desk.checkpoints("family/seed-1") == first && desk.weights("family/seed-2") == second);

    for flags in [&[][..], &[], &["--resume", "--set", "budget.games=256"]] {
        let mut command = plyground(&[&["train", "tiny.toml"], flags].concat());
        assert!(command.current_dir(desk.path("")).output().unwrap().status.success());
    }
    assert_eq!([desk.measured("runs/tiny").pop(), desk.measured("runs/tiny-2").pop()], [Some(240), Some(256)]);
}

/// With steps of zero, a run must give the opinions of the model that it started from.
fn assert_starts_from_a_model(config: &str, game: &str, frozen: &str) {
    let desk = Desk::new(config);
    desk.train("parent", "");
    let flags = format!("--seed 2 --set budget.games=8 {frozen}");
    desk.train("child", &format!("{flags} --from {}", desk.path("parent")));
    desk.train("stranger", &flags);
    let opinions = |run: &str| {
        let player = format!("mcts:sims=2,model={}", crate::runs::newest(&desk.path(run)));
        let analysis = json(&["analyze", "--game", game, "--player", &player]);
        let mut priors: Vec<f64> =
            analysis["moves"].as_array().unwrap().iter().map(|one| one["prior"].as_f64().unwrap()).collect();
        priors.sort_by(f64::total_cmp);
        priors.push(analysis["value"].as_f64().unwrap());
        priors
    };
    let parent = opinions("parent");
    let agrees = |run| opinions(run).iter().zip(&parent).all(|(a, b)| (a - b).abs() <= 1e-3 * b.abs().max(0.1));
    assert!(agrees("child") && !agrees("stranger"));

    std::fs::remove_dir_all(desk.path("parent")).unwrap();
    assert_eq!(desk.train("child", &format!("{flags} --resume --set budget.games=16"))["games"], 16);
}

#[test]
fn a_new_run_starts_from_an_existing_model() {
    let frozen = "--set learner.step=0 --set learner.prior_step=0";
    assert_starts_from_a_model(TINY, "othello:size=4", frozen);
    let game = "samegame:size=5,colours=3";
    let dense = format!("game = '{game}'\nbudget.games = 40\nselfplay = {{ search = 'beam', random_plies = 0 }}");
    assert_starts_from_a_model(&dense, game, &format!("{frozen} --set learner.head_step=0"));
}

#[test]
fn a_model_of_another_board_is_no_start() {
    let desk = Desk::new(TINY);
    desk.train("parent", "");
    let from = format!("--from {}", desk.path("parent"));
    desk.refused("child", &format!("{from} --set game.size=6"), &["cannot start from", "rows=4"]);
    assert!(!std::fs::exists(desk.path("child")).unwrap());
}

#[test]
fn a_match_does_not_resume_with_a_model_that_has_learned_on() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let (player, out) = (format!("policy:model={}", desk.path("run")), desk.path("match"));
    json(&["eval", "--game", "othello:size=4", "--player", &player, "random", "--games", "4", "--out", &out]);
    let more = ["eval", "--resume", "--out", &out, "--games", "8"].map(String::from);
    desk.train("run", "--resume");
    json(&words(&more));
    desk.train("run", "--resume --set budget.games=300");
    // Two games may not show that the newest model is the better one.
    std::fs::rename(desk.path("run/newest.safetensors"), desk.path("run/model.safetensors")).ok();
    refused(&words(&more), &["model has changed"]);
}

#[test]
fn a_budget_that_is_already_spent_leaves_the_config_alone() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let config = || std::fs::read_to_string(desk.path("run/config.toml")).unwrap();
    let before = config();
    let output = plyground(&words(&desk.arguments("run", "--resume --set budget.games=100"))).output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("A budget is the total"));
    assert_eq!(config(), before);
}

#[test]
fn the_refusal_of_an_edited_config_says_to_undo_the_edit() {
    let desk = Desk::new(TINY);
    desk.train("run", "");
    let config = desk.path("run/config.toml");
    std::fs::write(&config, std::fs::read_to_string(&config).unwrap().replace("seed = 1", "seed = 2")).unwrap();
    let output = plyground(&["train", "--resume", "--out", &desk.path("run")]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        message.contains("`seed` is 1, not 2") && message.contains("undo") && !message.contains("--resume"),
        "{message}"
    );
}

#[test]
fn a_run_whose_players_have_relative_models_resumes_from_another_folder() {
    let players = "evaluation = { players = ['policy:model=MODEL', 'policy:model=rival'], games = 2 }";
    let desk = Desk::new(TINY);
    desk.train("rival", "");
    std::fs::write(desk.path("tiny.toml"), TINY.replace("\"random\"", "'policy:model=rival'") + players).unwrap();
    assert!(
        plyground(&["train", "tiny.toml", "--out", "run"])
            .current_dir(desk.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    let run = &json(&["train", "--resume", "--out", &desk.path("run"), "--set", "budget.games=256"])["runs"][0];
    assert_eq!((&run["games"], &run["evaluation"]["games"]), (&256.into(), &2.into()));
}

#[test]
fn the_interval_of_measurements_can_be_set_and_changed() {
    let desk = Desk::new(TINY);
    desk.train("run", "--set progress.every=112");
    // A snapshot, after a CPU-second, may add a measurement.
    assert!(desk.measured("run").len() <= 5 && desk.measured("run").ends_with(&[240]));
    desk.train("run", "--resume --set progress.every=1us --set budget.games=288");
    assert!(desk.measured("run").ends_with(&[240, 256, 272, 288]));
    desk.refused("other", "--set progress.every=0", &["number of games"]);
}
