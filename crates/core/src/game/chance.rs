//! Chance nodes: rolling their dice, averaging over their outcomes, and checking their probabilities.

use super::{Action, Game, Random};
use crate::{Error, Result};

/// A game that is longer than this, outcomes included, is taken never to end.
pub const MOST_PLIES: usize = 250_000;
/// Probabilities may miss a total of 1 by this much, as those in single precision do.
const TOLERANCE: f64 = 1e-5;
/// An average follows a chain of chance nodes only while it is this likely. It then samples, since a die that
/// may be rolled again makes the chain endless.
const LEAST_PROBABILITY: f64 = 1e-4;

/// Whether the game has chance nodes.
#[inline(always)]
pub fn has_chance<G: Game>(game: &G) -> bool {
    game.outcomes() > 0
}

/// [`Game::chance_outcomes`] in a new list.
pub fn list_outcomes<G: Game>(game: &G, state: &G::State) -> Vec<(Action, f64)> {
    let mut outcomes = Vec::new();
    game.chance_outcomes(state, &mut outcomes);
    outcomes
}

/// As [`Game::moves`], but at a chance node it lists the outcomes.
#[inline]
pub fn moves_or_outcomes<G: Game>(game: &G, state: &G::State, moves: &mut Vec<Action>) {
    if game.is_chance(state) {
        moves.clear();
        moves.extend(list_outcomes(game, state).into_iter().map(|(outcome, _)| outcome));
    } else {
        game.moves(state, moves);
    }
}

/// One of `outcomes`, by their probabilities. There must be one.
pub fn draw_outcome(outcomes: &[(Action, f64)], dice: &mut Random) -> Action {
    let total: f64 = outcomes.iter().map(|(_, probability)| probability).sum();
    let mut left = total * (dice.bits() >> 11) as f64 / (1_u64 << 53) as f64;
    let is_reached = |&&(_, probability): &&(Action, f64)| {
        left -= probability;
        left < 0.0
    };
    outcomes.iter().find(is_reached).unwrap_or(&outcomes[outcomes.len() - 1]).0
}

/// Rolls for as long as chance moves next, and hands each outcome to `note`.
#[inline(always)]
pub fn roll_dice<G: Game>(game: &G, state: &mut G::State, dice: &mut Random, mut note: impl FnMut(Action)) {
    while game.is_chance(state) {
        let outcome = game.roll(state, dice);
        game.play(state, outcome);
        note(outcome);
    }
}

/// Makes a legal move and rolls any dice after it, so that a player is to move or the game is over.
#[inline(always)]
pub fn play_and_roll<G: Game>(game: &G, state: &mut G::State, action: Action, dice: &mut Random) {
    game.play(state, action);
    roll_dice(game, state, dice, drop);
}

/// The mean of `value` over the positions that the dice lead to from `state`. Those are no chance nodes.
pub fn expectation<G: Game>(game: &G, state: &G::State, value: &mut dyn FnMut(&G::State) -> f32) -> f32 {
    fn mean<G: Game>(game: &G, state: &G::State, reach: f64, value: &mut dyn FnMut(&G::State) -> f32) -> f64 {
        if !game.is_chance(state) {
            return value(state).into();
        }
        let mut next = state.clone();
        if reach < LEAST_PROBABILITY {
            roll_dice(game, &mut next, &mut Random::new(game.key(state)), drop);
            return value(&next).into();
        }
        let term = |(outcome, probability): (Action, f64)| {
            next.clone_from(state);
            game.play(&mut next, outcome);
            // A sure outcome counts as an even chance, which bounds the depth.
            probability * mean(game, &next, reach * probability.min(0.5), value)
        };
        list_outcomes(game, state).into_iter().map(term).sum()
    }
    mean(game, state, 1.0, value) as f32
}

/// What is wrong with the probabilities of a chance node, if anything.
pub fn fault_in_chances(outcomes: &[(Action, f64)]) -> Option<String> {
    let probabilities = || outcomes.iter().map(|&(_, probability)| probability);
    let total: f64 = probabilities().sum();
    match probabilities().find(|probability| !(0.0..=1.0 + TOLERANCE).contains(probability)) {
        Some(probability) => Some(format!("one is {probability}")),
        None => ((total - 1.0).abs() > TOLERANCE).then(|| format!("they add up to {total}")),
    }
}

/// The error for a game that is still going on in this position, after [`MOST_PLIES`].
pub fn endless(position: &str) -> Error {
    Error::input(format!(
        "in the position {position:.400}, the game goes on after {MOST_PLIES} plies, and every game must end; count the \
         moves in the state, and call a long game a draw"
    ))
}

/// Plays one random game, and checks its chance nodes and that it ends. A search could not report those faults.
///
/// # Errors
/// The first fault, with its position.
pub fn check_chance<G: Game>(game: &G, random: &mut Random) -> Result<()> {
    let (mut state, mut moves) = (game.start(random), Vec::new());
    for ply in 0.. {
        let outcomes = list_outcomes(game, &state);
        let is_id = |&(outcome, _): &(Action, f64)| {
            (game.actions()..game.actions() + game.outcomes()).contains(&outcome.into())
        };
        let fault = match (game.to_move(&state), outcomes.is_empty()) {
            (_, is_empty) if is_empty == game.is_chance(&state) => {
                Some("`outcomes` must count the ids in `chance_outcomes`, and `is_chance` agree with it".into())
            }
            (None, true) => break,
            (None, false) => Some("`to_move` must name a player at a chance node".into()),
            _ if ply == MOST_PLIES => return Err(endless(&game.position(&state))),
            (_, true) => None,
            _ if ply == 0 => Some("`start` must roll the first dice itself".into()),
            _ if !outcomes.iter().all(is_id) => Some("the ids of the `outcomes` must begin at `actions`".into()),
            _ => fault_in_chances(&outcomes)
                .map(|fault| format!("chances must lie from 0 to 1 and add up to 1, but {fault}")),
        };
        if let Some(fault) = fault {
            return Err(Error::input(format!("in the position {:.400}, {fault}", game.position(&state))));
        }
        let action = if outcomes.is_empty() {
            game.moves(&state, &mut moves);
            // The rest of the conformance check says what is wrong with a list of no moves.
            let Some(&action) = moves.get(random.below(moves.len())) else { break };
            action
        } else {
            draw_outcome(&outcomes, random)
        };
        game.play(&mut state, action);
    }
    Ok(())
}
