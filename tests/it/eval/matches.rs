//! Who plays whom, and what the results say.

use serde_json::json;

use super::{eval, number, records, text, timeless};
use crate::command;

#[test]
fn the_counts_agree_with_the_recorded_games_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let game = "othello:size=4,start=random,plies=1";
    let result = eval(
        "--player random --player greedy --games 40 --openings random:2",
        &["--game", game, "--out", text(folder.path())],
    );
    let games = records(folder.path());
    assert_eq!(games.len(), 40);
    let (mut counts, mut pentanomial) = ([[0; 3]; 2], [0; 5]);
    for pair in games.chunks(2) {
        let mut halves = 0;
        for (seat, record) in pair.iter().enumerate() {
            assert_eq!(record["players"][seat], 0);
            let [start, moves] = ["start", "moves"].map(|key| record[key].as_str().unwrap());
            let end = command::json(&["replay", "--game", game, "--position", start, "--moves", moves]);
            assert_eq!(end["over"], true);
            let points = (number(&end["returns"][seat]) + 1.0) as usize;
            counts[seat][points] += 1;
            halves += points;
        }
        pentanomial[halves] += 1;
        let opening = |at: usize| (&pair[at]["start"], &pair[at]["moves"].as_str().unwrap()[..5]);
        assert_eq!(opening(0), opening(1));
    }
    let [first, second] = counts.map(|[losses, draws, wins]| json!({"wins": wins, "draws": draws, "losses": losses}));
    let player = &result["players"][0];
    assert_eq!((&player["as_first"], &player["as_second"]), (&first, &second));
    assert_eq!(result["pairings"][0]["pentanomial"], json!(pentanomial));
    let score = (number(&player["wins"]) + number(&player["draws"]) / 2.0) / 40.0;
    assert_eq!(player["score"], score);
    assert!((1.0 / (1.0 + 10_f64.powf(-number(&player["elo"]) / 400.0)) - score).abs() < 1e-9);
    assert!((number(&player["score_ci"][0]) + number(&result["players"][1]["score_ci"][1]) - 1.0).abs() < 1e-9);
}

#[test]
fn results_are_the_same_on_any_number_of_threads() {
    for flags in [
        "--game othello --player alphabeta:depth=2 --player alphabeta:nodes=200 --player random --games 30",
        "--game gomoku:size=7 --player alphabeta:depth=1,epsilon=0.1 --player random --games 16",
        "--game samegame:size=6 --player random --player greedy --games 50",
        "--game othello:size=6 --player greedy --player random --sprt -30,30",
    ] {
        let on = |threads| timeless(&eval(flags, &["--threads", threads]));
        assert_eq!(on("1"), on("5"), "{flags}");
        assert_ne!(on("1")["samples"], eval(flags, &["--seed", "2"])["samples"], "{flags}");
    }
}

#[test]
fn a_tournament_rates_deeper_searches_higher() {
    let flags =
        "--game othello:size=6 --player alphabeta:depth=3 --player alphabeta:depth=1 --player random --games 100";
    let result = eval(flags, &[]);
    let ratings = [0, 1, 2].map(|player| number(&result["players"][player]["rating"]));
    assert!(ratings[0] > ratings[1] && ratings[1] > ratings[2] && ratings.iter().sum::<f64>().abs() < 1e-6);
    assert_eq!(result["games"], 300);
    let gauntlet = eval(flags, &["--gauntlet"]);
    assert_eq!([0, 1, 2].map(|player| number(&gauntlet["players"][player]["games"])), [200.0, 100.0, 100.0]);
    assert_eq!(gauntlet["pairings"][0], result["pairings"][0]);
}

#[test]
fn a_clean_sweep_prints_a_finite_bound() {
    let flags = "--game gomoku:size=9 --player alphabeta:depth=2 --player random --games 20 --openings random:2";
    let winner = &eval(flags, &[])["players"][0];
    assert_eq!(winner["wins"], 20);
    assert!(number(&winner["elo_ci"][0]) > 0.0 && number(&winner["elo"]) <= number(&winner["elo_ci"][1]));
    assert!(command::text(&super::arguments(flags, &[])).contains("above +"));
}

#[test]
fn deterministic_players_stop_when_the_openings_run_out() {
    // After two plies Othello has three openings: diagonal, perpendicular and parallel.
    let flags = "--game othello --player greedy --player greedy:by=gain --openings random:2 --games 100";
    let result = eval(flags, &[]);
    assert_eq!(result["games"], 6);
    assert!(result["notes"][0].as_str().unwrap().contains("ran out after 3"));
    let mixed = eval(flags, &["--player", "random"]);
    assert_eq!([0, 1, 2].map(|pairing| number(&mixed["pairings"][pairing]["games"])), [6.0, 100.0, 100.0]);
}

#[test]
fn repeated_games_of_players_with_chance_are_all_samples() {
    // Three matches in one heap can be taken as 3, 2+1, 1+2 or 1+1+1.
    let result = eval("--game nim:heaps=3 --player random --player random --openings random:0 --games 500", &[]);
    assert_eq!((&result["games"], &result["distinct_games"]), (&json!(500), &json!(4)));
    assert_ne!(result["players"][0]["name"], result["players"][1]["name"]);
}

#[test]
fn the_count_of_distinct_games_says_when_it_is_only_a_bound() {
    let result = eval("--game othello:size=6 --player random --player random --games 210000", &[]);
    assert_eq!((&result["games"], &result["distinct_games"]), (&json!(210_000), &json!(100_000)));
    assert_eq!(result["distinct_games_exact"], false);
}

#[test]
fn one_player_games_are_compared_board_by_board() {
    let folder = tempfile::tempdir().unwrap();
    let result =
        eval("--game samegame:size=8 --player greedy --player random --games 10 --out", &[text(folder.path())]);
    assert!(records(folder.path()).chunks(2).all(|pair| pair[0]["start"] == pair[1]["start"]));
    let score = |player: usize, board: usize| number(&result["players"][player]["scores"][board]);
    assert_eq!(number(&result["players"][1]["total_score"]), (0..10).map(|board| score(1, board)).sum::<f64>());
    let leads: Vec<f64> = (0..10).map(|board| score(0, board) - score(1, board)).collect();
    let mean = leads.iter().sum::<f64>() / 10.0;
    let error = (leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>() / 9.0 / 10.0).sqrt();
    let pairing = &result["pairings"][0];
    assert!((number(&pairing["mean_difference_ci"][1]) - (mean + 2.262_157 * error)).abs() < 1e-3);
    assert_eq!(pairing["better"], leads.iter().filter(|&&lead| lead > 0.0).count());
}

#[test]
fn a_sequential_test_stops_once_it_knows() {
    for (players, verdict) in [(["alphabeta:depth=2", "random"], "H1"), (["random", "alphabeta:depth=2"], "H0")] {
        let result = eval("--game othello:size=6 --sprt 0,50 --player", &players);
        assert_eq!(result["sprt"]["verdict"], verdict);
        assert!(number(&result["games"]) < 200.0);
    }
    assert_eq!(
        eval("--game othello --player random random --sprt 0,1 --games 10", &[])["sprt"]["verdict"],
        "undecided"
    );
}

#[test]
fn a_player_that_outlasts_its_clock_forfeits() {
    let result =
        eval("--game othello --player alphabeta:depth=9 --player alphabeta:depth=9 --clock 1us --games 4", &[]);
    assert_eq!(result["forfeits"].as_array().unwrap().len(), 4);
    assert!(result["forfeits"][0]["reason"].as_str().unwrap().contains("out of time"));
    let ample = eval("--game othello:size=6 --player alphabeta:depth=2 --player random --clock 10m+1s --games 4", &[]);
    assert_eq!((&ample["forfeits"], &ample["clock"]), (&json!([]), &json!("10m+1s")));
}
