//! The players that handle chance, against values that are worked out by hand or by value iteration.

use serde_json::Value;

use crate::command::{json, refused};

fn analysis(game: &str, position: &str, player: &str) -> Value {
    json(&["analyze", "--game", game, "--position", position, "--player", player])
}

fn expected(found: &Value) -> f64 {
    found["expected"].as_f64().unwrap()
}

#[test]
fn a_player_that_cannot_handle_chance_is_refused_by_name_and_points_to_one_that_can() {
    for (game, player) in
        [("pig", "alphabeta"), ("pig", "minimax"), ("2048", "beam"), ("2048", "nrpa"), ("2048", "perfect")]
    {
        refused(&["analyze", "--game", game, "--player", player], &[&format!("`{player}`"), "chance", "`expectimax`"]);
    }
    refused(&["train", "pig", "--set", "selfplay.search=alphabeta"], &["chance", "expectimax"]);
    refused(&["accuracy", "--game", "pig", "--player", "perfect"], &["chance"]);
    refused(&["probcut", "handcrafted", "--game", "pig"], &["chance"]);
    refused(
        &["eval", "--game", "pig", "--player", "random", "--player", "mcts", "--openings", "balanced:2"],
        &["dice"],
    );
}

#[test]
fn a_deep_expectimax_finds_the_values_of_value_iteration() {
    for position in ["0-0-0 X", "2-9-6 X", "7-3-2 O"] {
        let [searched, exact] =
            ["expectimax:depth=30", "perfect"].map(|player| analysis("pig:target=10", position, player));
        for at in 0..2 {
            assert_eq!(searched["moves"][at]["move"], exact["moves"][at]["move"]);
            assert!((expected(&searched["moves"][at]) - expected(&exact["moves"][at])).abs() < 1e-4, "{searched}");
        }
    }
}

#[test]
fn with_no_chance_expectimax_is_minimax() {
    let game = ["analyze", "--game", "othello", "--moves", "f5 d6 c3 d3", "--player"];
    let [a, b] = ["expectimax:depth=3", "minimax:depth=3"].map(|player| json(&[&game[..], &[player]].concat()));
    assert!(a["best"] == b["best"] && (expected(&a) - expected(&b)).abs() < 1e-3, "{a} {b}");
}

/// To 2, any roll but a 1 wins. So the first player wins 5/6 + 1/36 of that again, or 6 games in 7.
#[test]
fn tree_search_averages_over_the_die_and_proves_nothing_through_it() {
    for keys in ["", ",value=handcrafted", ",value=handcrafted,batch=8", ",threads=2", ",priors=handcrafted,tree=40"] {
        let found = analysis("pig:target=2", "0-0-0 X", &format!("mcts:sims=20000{keys}"));
        assert!((expected(&found) - 5.0 / 7.0).abs() < 0.04, "{keys}: {found}");
        assert!(found["exact"] == false && found["pv"] == serde_json::json!(["roll"]), "{keys}: {found}");
    }
    assert_eq!(analysis("pig", "90-99-10 X", "mcts")["exact"], true);
}

/// Sliding left or right scores 8, and leaves a 4 beside the new tile in one case and a 2 in the other.
#[test]
fn the_points_to_come_are_a_mean_over_the_new_tiles() {
    let position = "128-4-4-2/16-32-64-256/512-1024-2048-4096/16-32-64-128";
    for player in ["expectimax:depth=9", "mcts:sims=20000,c=3", "montecarlo:playouts=20000"] {
        let found = analysis("2048", position, player);
        // After left, a 2 merges once more for 4 points. A 4 then merges again for 8, and that 8 for 16.
        let exact = 8.0 + 0.9 * (4.0 + 0.1 * (8.0 + 16.0));
        assert_eq!(found["best"], "left", "{player}");
        assert!((expected(&found) - exact).abs() < if player.starts_with('e') { 0.5 } else { 1.5 }, "{found}");
    }
}

#[test]
fn no_player_is_stronger_than_optimal() {
    let players = ["perfect", "mcts:sims=200", "montecarlo:playouts=50", "expectimax:depth=4", "greedy:by=gain"];
    let flags = players.iter().flat_map(|player| ["--player", player]);
    let found = json(
        &["eval", "--game", "pig:target=20", "--games", "1000", "--gauntlet"]
            .into_iter()
            .chain(flags)
            .collect::<Vec<_>>(),
    );
    for pairing in found["pairings"].as_array().unwrap() {
        assert!(pairing["score_ci"][1].as_f64().unwrap() > 0.5, "{pairing}");
    }
}
