//! Gomoku's search for forced wins, against the general solver.

use super::best_solver;
use crate::game::{Forcing, Game, Hints, Random};
use crate::games::gomoku::{Gomoku, Rule};

/// Positions that take the solver too long are left out.
#[test]
fn every_forced_win_is_a_win_under_perfect_play() {
    for rule in [Rule::Freestyle, Rule::Exact] {
        let game = <Gomoku>::new(5, 6, 4).unwrap().with_rule(rule);
        let (mut solver, mut random, mut moves) = (best_solver(&game), Random::new(1), Vec::new());
        // By fours, and only with threes.
        let mut wins = [0; 2];
        for _ in 0..50 {
            let mut state = game.start(&mut random.clone());
            while game.to_move(&state).is_some() {
                if game.forcing(&state, &mut moves) == Forcing::Optional {
                    let kind =
                        [0, 2].iter().position(|&quiet| game.hints().forced_win(&state, quiet, &mut 200).is_some());
                    let mut left = 1000u64;
                    if let Some(kind) = kind
                        && let Some(truth) = solver.solve(&state, &mut |nodes| {
                            left = left.saturating_sub(nodes);
                            left > 0
                        })
                    {
                        assert_eq!(truth.margin, 1, "{}", game.position(&state));
                        wins[kind] += 1;
                    }
                    game.moves(&state, &mut moves);
                }
                game.play(&mut state, random.pick(&moves));
            }
        }
        assert!(wins[0] > 40 && wins[1] > 0, "{wins:?}");
    }
}
