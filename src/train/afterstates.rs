//! Learning the values of afterstates: the positions just after a move, before the dice.
//!
//! A move then costs one evaluation and not one for each outcome, of which 2048 has up to 30.

use super::config::{Config, Search};
use super::targets::{Labelled, Ply};
use crate::game::{Game, Random, Value, has_chance, play_and_roll};
use crate::model::Kind;

/// The moves of random games that are looked at.
const SURVEYED_MOVES: usize = 300;

/// Only a pattern model can value one position and give the prior of another. It does if the observation shows each
/// move that leads to a chance node; in Pig, it is the same before and after the choice to roll.
pub(super) fn are_learned<G: Game>(game: &G, config: &Config) -> bool {
    if !has_chance(game) || config.selfplay.search != Search::Expectimax || config.model.kind != Kind::Pattern {
        return false;
    }
    let observe = |state: &G::State| {
        let mut observation = vec![0.0; game.observation_shape().iter().product()];
        game.observe(state, &mut observation);
        observation
    };
    let (mut random, mut moves) = (Random::new(0), Vec::new());
    let mut state = game.start(&mut random);
    (0..SURVEYED_MOVES).all(|_| {
        game.moves(&state, &mut moves);
        if moves.is_empty() {
            state = game.start(&mut random);
            return true;
        }
        let (action, mut next) = (random.pick(&moves), state.clone());
        game.play(&mut next, action);
        let is_shown = !game.is_chance(&next) || observe(&next) != observe(&state);
        play_and_roll(game, &mut state, action, &mut random);
        is_shown
    })
}

/// Turns the return of each position into that of the move played in it: its reward, and the next position's return.
pub(super) fn follow_moves<G: Game>(line: &mut [Labelled<G>], plies: &[Ply]) {
    for (index, ply) in plies.iter().enumerate() {
        let next = plies.get(index + 1).map_or(0.0, |next| line[index + 1].value.seen_by(next.mover, ply.mover).0);
        line[index].value = Value(ply.reward + next);
    }
}
