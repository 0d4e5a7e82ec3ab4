//! Matches, records, reviews, play and training in games with chance.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::command::{json, plyground, refused, text};
use crate::eval::records;
use crate::runs::{newest, path, strength, weights};

fn rolls(game: &Value) -> Vec<&str> {
    game["moves"].as_str().unwrap().split(' ').filter(|name| name.len() == 2).collect()
}

#[test]
fn both_games_of_a_pair_get_the_same_dice_and_every_pair_counts() {
    let folder = tempfile::tempdir().unwrap();
    let out = path(&folder, "match");
    let flags =
        ["eval", "--game", "pig", "--player", "perfect", "--player", "policy", "--out", &out, "--resume", "--games"];
    json(&[&flags[..], &["10"]].concat());
    let found = json(&[&flags[..], &["40"]].concat());
    assert!(found["pairings"][0]["games"] == 40 && found["notes"] == serde_json::json!([]), "{found}");
    let games: Vec<Value> = records(out.as_ref());
    assert_eq!(games.len(), 40);
    for pair in games.chunks(2) {
        assert!(rolls(&pair[0]).len() > 20 && rolls(&pair[0]).iter().zip(rolls(&pair[1])).all(|(a, b)| *a == b));
    }
    assert_ne!(rolls(&games[0])[..20], rolls(&games[2])[..20]);
}

#[test]
fn perfect_against_itself_does_not_solve_a_game_of_luck() {
    let flags = ["eval", "--game", "pig:target=2", "--player", "perfect", "--player", "perfect", "--games", "2"];
    assert!(!text(&flags).contains("a win for"));
    assert_eq!(json(&flags)["first_mover"]["own_start"], false);
}

#[test]
fn records_replay_with_their_rolls_and_a_missing_roll_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["pig:target=30", "2048"] {
        let [out, pgn] = ["", ".pgn"].map(|end| path(&folder, &format!("{}{end}", &game[..3])));
        json(&["eval", "--game", game, "--player", "random", "--player", "greedy", "--games", "4", "--out", &out]);
        let played: Vec<Value> =
            records(out.as_ref()).into_iter().filter_map(|line| line.get("score").cloned()).collect();
        text(&["replay", "--game", game, "--records", &format!("{out}/games.jsonl"), "--out", &pgn]);
        let replayed = json(&["replay", "--game", game, "--records", &pgn, "--seed", "7"]);
        assert_eq!(replayed.as_array().unwrap().iter().map(|game| game["margin"].clone()).collect::<Vec<_>>(), played);
    }
    let file = path(&folder, "lost.pgn");
    for (moves, words) in [("roll r3 roll hold", "r1 r2"), ("roll r3 roll", "last roll")] {
        std::fs::write(&file, format!("[Plyground \"pig\"]\n{moves}\n*\n")).unwrap();
        refused(&["replay", "--game", "pig", "--records", &file], &[words]);
    }
}

#[test]
fn a_typed_list_may_leave_its_rolls_to_the_seed() {
    let replay = |moves: &str, seed: &str| json(&["replay", "--game", "pig", "--moves", moves, "--seed", seed]);
    let first = replay("roll roll roll roll hold roll", "1");
    let whole: Vec<&str> = first["moves"].as_array().unwrap().iter().map(|turn| turn.as_str().unwrap()).collect();
    assert!(whole.len() == 6 && whole[5].starts_with("roll r"), "{first}");
    assert_eq!(replay(&whole.join(" "), "2"), first);
    assert_eq!(replay(&format!("{} roll roll hold roll", whole[..2].join(" ")), "1"), first);
    assert_ne!(replay("roll roll roll roll hold roll", "2"), first);
    assert_eq!(json(&["perft", "--game", "pig", "--depth", "2"])["nodes"], 6 + 2);
}

#[test]
fn a_review_blames_bad_moves_and_not_bad_luck() {
    let folder = tempfile::tempdir().unwrap();
    let file = path(&folder, "game.pgn");
    std::fs::write(&file, "[Plyground \"pig\"]\nroll r6 roll r1 roll r2 hold\n*\n").unwrap();
    let moves = &json(&["review", &file, "--player", "perfect"])["games"][0]["moves"];
    assert!((0..3).all(|ply| moves[ply]["loss"] == 0.0), "{moves}");
    assert!(moves[3]["loss"].as_f64().unwrap() > 0.03 && moves[3]["best"] == "roll" && moves[3]["exact"] == false);
    text(&["review", &file, "--out", &path(&folder, "review")]);
}

#[test]
fn a_person_plays_in_the_terminal_and_cannot_choose_the_dice() {
    let flags = ["play", "--game", "pig:target=12", "--seed", "1", "--player", "perfect", "--json"];
    let mut child =
        plyground(&flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("roll r6\n{}", "roll\nhold\n".repeat(200)).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (end, said) =
        (serde_json::from_slice::<Value>(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(end["over"] == true && said.contains("one move at a time") && said.contains("Played: roll r"), "{said}");
}

fn train(config: &str, out: &str, keys: &[&str]) {
    let sets = ["progress.players=[]"].iter().chain(keys).flat_map(|key| ["--set", key]);
    json(&["train", config, "--out", out, "--no-eval", "--resume"].into_iter().chain(sets).collect::<Vec<_>>());
}

#[test]
fn pig_is_learned_to_near_perfect_play_by_each_search_and_kind() {
    const GAME: &str = "pig:target=20";
    let folder = tempfile::tempdir().unwrap();
    let gumbel = ["selfplay.search=gumbel", "selfplay.sims=16", "budget.games=3000"];
    let nnue = ["model.kind=nnue", "model.width=64", "selfplay.round=32", "budget.games=3000"];
    for (name, keys, least) in [("a", &["budget.games=8000"][..], 0.48), ("b", &gumbel, 0.42), ("c", &nnue, 0.42)] {
        let out = path(&folder, name);
        train("pig", &out, &[keys, &[&format!("game={GAME}")]].concat());
        let player = format!("expectimax:depth=1,eval={out}");
        let found = json(&["eval", "--game", GAME, "--player", &player, "--player", "perfect", "--games", "4000"]);
        assert!(found["players"][0]["score"].as_f64().unwrap() > least, "{keys:?}: {}", found["players"][0]);
    }
}

#[test]
fn a_model_of_2048_learns_afterstates_alike_on_any_threads_and_guides_every_search() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two, stale] = ["one", "two", "stale"].map(|name| path(&folder, name));
    train("2048", &one, &["budget.games=800", "threads=1", "game=2048"]);
    train("2048", &two, &["budget.games=800", "threads=2"]);
    train("2048", &stale, &["budget.games=800", "targets.refresh=false"]);
    assert!(weights(&newest(&one)) == weights(&newest(&two)));
    assert_eq!(json(&["inspect", &one])["plan"]["afterstates"], true);
    let points = |player: String| strength("2048", &player, "random");
    let [fresh, stale] = [&one, &stale].map(|run| points(format!("expectimax:depth=1,eval={run}")));
    assert!(fresh > 8000.0 && fresh > 1.1 * stale, "{fresh} {stale}");
    // Random moves score about 1,100.
    assert!(points(format!("policy:model={one}")) > 2000.0 && points(format!("mcts:sims=4,model={one}")) > 3000.0);
}

#[test]
fn the_shipped_models_beat_the_hand_written_players() {
    assert!(strength("2048", "expectimax:depth=1,eval=learned", "random") > 100_000.0);
    let players = ["--player", "expectimax:depth=1,eval=learned", "--player", "expectimax:depth=1"];
    let found = json(&[&["eval", "--game", "pig", "--games", "4000"], &players[..]].concat());
    assert!(found["players"][0]["score_ci"][0].as_f64().unwrap() > 0.5);
}
