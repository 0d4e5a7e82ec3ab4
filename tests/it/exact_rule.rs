//! Gomoku's threats under the exact rule, against a search that knows only the rules.

use std::collections::HashMap;

use plyground::game::{Action, Forcing, Game, Hints, Random};
use plyground::games::gomoku::{Gomoku, Rule, State};

/// What `action` is worth to its maker, by plain negamax.
fn worth(game: &Gomoku, state: &State, action: Action, known: &mut HashMap<State, i32>) -> i32 {
    let (mover, mut next, mut replies) = (game.to_move(state).unwrap(), state.clone(), Vec::new());
    game.play(&mut next, action);
    game.moves(&next, &mut replies);
    if !known.contains_key(&next) {
        let best_reply = replies.into_iter().map(|reply| worth(game, &next, reply, known)).max();
        known.insert(next.clone(), best_reply.map_or(game.score(&next).margin(mover), |value| -value));
    }
    known[&next]
}

#[test]
fn forced_moves_and_answers_include_a_best_move() {
    let (game, mut random) = (<Gomoku>::new(1, 11, 3).unwrap().with_rule(Rule::Exact), Random::new(1));
    let (mut known, mut legal, mut listed, mut checked) = (HashMap::new(), Vec::new(), Vec::new(), 0);
    for _ in 0..300 {
        let mut state = game.start(&mut random);
        while game.to_move(&state).is_some() {
            game.moves(&state, &mut legal);
            if game.forcing(&state, &mut listed) == Forcing::Obligatory || game.answers(&state, &mut listed) {
                let mut best =
                    |moves: &[Action]| moves.iter().map(|&action| worth(&game, &state, action, &mut known)).max();
                assert_eq!(best(&listed), best(&legal), "{}", game.position(&state));
                checked += 1;
            }
            game.play(&mut state, random.pick(&legal));
        }
    }
    assert!(checked > 500, "{checked}");
}
