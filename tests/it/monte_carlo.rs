//! The searches that sample: flat Monte-Carlo, MCTS and NRPA.

use plyground::game::{Game, Random, Seat};
use plyground::games::gomoku::Gomoku;
use plyground::games::othello::Othello;
use plyground::games::samegame::{SameGame, Scoring};

use crate::turns::{ask, brute_force, brute_force_move, decide, moves, play_out, player, random_game, value};
use crate::twice::Twice;

const TREES: [&str; 3] = ["mcts:sims=5000", "mcts:sims=5000,value=handcrafted", "mcts:sims=5000,priors=handcrafted"];

/// So much exploration that the tree is searched in breadth, and enough simulations to exhaust it.
const EXHAUSTIVE: &str = "mcts:sims=100000,c=1000";

/// Returns the number of drawn positions.
fn assert_proves_results<G: Game>(game: &G, plies: usize, games: u64) -> usize {
    let mut draws = 0;
    for spec in TREES.into_iter().chain([EXHAUSTIVE]) {
        let (mut searcher, sims) = (player(game, spec), if spec == EXHAUSTIVE { 100_000 } else { 5000 });
        for states in (0..games).map(|seed| random_game(game, seed)) {
            for state in states.iter().rev().take(plies).rev() {
                let (truth, found) = (brute_force(game, state).signum(), ask(searcher.as_mut(), state, false));
                let place = format!("{spec} in {}", game.position(state));
                assert_eq!(brute_force_move(game, state, found.action).signum(), truth, "{place}");
                // Only a proof ends the search early. A draw's needs every worse move refuted, and UCT
                // gives those only a logarithmic share of the visits.
                if found.playouts < sims {
                    assert_eq!(value(&found), truth as f32, "{place}");
                } else {
                    assert!(truth == 0 && spec != EXHAUSTIVE, "{place}");
                }
                draws += usize::from(truth == 0);
            }
        }
    }
    draws
}

#[test]
fn mcts_proves_wins_draws_and_losses_through_passes_and_second_moves() {
    assert!(assert_proves_results(&Twice, 8, 40) > 0);
    assert!(assert_proves_results(&Othello::<u64>::new(4, 4).unwrap(), 8, 20) > 0);
}

#[test]
fn a_draw_is_worth_nothing_and_more_than_a_loss() {
    let game = <Gomoku>::new(3, 3, 3).unwrap();
    // Only c3 stops X's diagonal, and then no line is left.
    let state = game.parse_position("XOX/OXX/O-- O").unwrap();
    for spec in ["montecarlo", "mcts", "alphabeta", "minimax", "perfect"] {
        let found = decide(&game, spec, &state);
        assert_eq!((game.move_name(found.action).as_str(), value(&found)), ("c3", 0.0), "{spec}");
    }
}

#[test]
fn priors_that_all_underflow_still_sum_to_one() {
    let state = Twice.start(&mut Random::new(1));
    for spec in ["mcts:sims=20,priors=handcrafted", "montecarlo:priors=handcrafted", "policy"] {
        let found = ask(player(&Twice, spec).as_mut(), &state, true);
        let first = found.moves.iter().find(|report| report.action == 0).unwrap().prior.unwrap();
        assert!((first - 1.0 / (1.0 + (-1f32).exp())).abs() < 1e-5, "{spec}: {first}");
        assert!(found.moves.iter().all(|report| report.value.is_none_or(|value| value.0.is_finite())));
    }
}

#[test]
fn rewards_in_the_thousands_do_not_drown_exploration() {
    let game = <SameGame>::new(15, 15, 2, Scoring::Plain).unwrap();
    let state = game.start(&mut Random::new(1));
    let found = ask(player(&game, "mcts:sims=1000,c=1").as_mut(), &state, true);
    assert!(value(&found) > 3000.0);
    assert!(found.moves.iter().all(|report| report.visits.unwrap() > 3), "{:?}", found.moves);
}

#[test]
fn a_one_player_tree_never_loses_its_best_line() {
    let game = <SameGame>::new(8, 8, 4, Scoring::Standard).unwrap();
    for seed in 0..10 {
        let start = game.start(&mut Random::new(seed));
        let (end, decisions) = play_out(&game, &mut [player(&game, "mcts:sims=50")], start, seed);
        assert!(game.score(&end).margin(Seat::First) as f32 >= value(&decisions[0]));
    }
}

#[test]
fn flat_monte_carlo_spends_what_it_is_given() {
    let game = Othello::<u64>::new(8, 8).unwrap();
    let state = random_game(&game, 1)[12];
    assert_eq!(decide(&game, "montecarlo:playouts=7", &state).playouts, 7 * moves(&game, &state).len() as u64);
    assert_eq!(decide(&game, "montecarlo:sims=101", &state).playouts, 101);
    assert_eq!(decide(&game, "montecarlo:sims=1", &state).playouts, 1);
}

#[test]
fn sampling_beats_random_play_from_either_seat() {
    let game = Othello::<u64>::new(6, 6).unwrap();
    for spec in ["montecarlo:playouts=40", "mcts:sims=200", "mcts:sims=200,tree=20", "mcts:sims=100,value=handcrafted"]
    {
        let wins = (0..20).filter(|&seed| {
            let seat = Seat::BOTH[seed as usize % 2];
            let mut players = Seat::BOTH.map(|other| player(&game, if other == seat { spec } else { "random" }));
            game.score(&play_out(&game, &mut players, game.start(&mut Random::new(0)), seed).0).result(seat) > 0
        });
        assert!(wins.count() >= 17, "{spec}");
    }
}

#[test]
fn nrpa_learns_more_than_as_many_blind_playouts_find() {
    let game = <SameGame>::new(10, 10, 4, Scoring::Plain).unwrap();
    let total = |spec: &str| -> f32 {
        let plans = (0..8).map(|seed| decide(&game, spec, &game.start(&mut Random::new(seed))));
        plans.inspect(|plan| assert_eq!(plan.playouts, 1600)).map(|plan| value(&plan)).sum()
    };
    // With one iteration, every playout starts from fresh weights.
    assert!(total("nrpa:sims=1600") > 1.1 * total("nrpa:sims=1600,level=1,iterations=1"));
}
