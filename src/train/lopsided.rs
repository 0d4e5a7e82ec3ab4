//! Lopsided games, in which one side follows a random evaluation of its own.
//!
//! Good play never comes near some ends, like the loss of every disc in Othello, so a model would not fear them.
//! Random moves do not get there either, since they cancel out. A side that keeps to one whim, such as taking the most
//! pieces, drives the game to an extreme.

use crate::game::{Action, Game, Random, Seat};

pub(super) struct Whim {
    pub seat: Seat,
    /// What a mark in each plane of the observation is worth.
    weights: Vec<f32>,
    observation: Vec<f32>,
}

impl Whim {
    pub fn new<G: Game>(game: &G, random: &mut Random) -> Self {
        let shape = game.observation_shape();
        let weights = (0..shape[0]).map(|_| random.unit() - 0.5).collect();
        Self { seat: random.pick(&Seat::BOTH), weights, observation: vec![0.0; shape.iter().product()] }
    }

    /// A winning one of `moves`, or else the one that leads to the position that it likes best. Ties are drawn.
    pub fn choose<G: Game>(&mut self, game: &G, state: &G::State, moves: &mut [Action], random: &mut Random) -> Action {
        let mut worth = |&action: &Action| {
            let mut next = state.clone();
            game.play(&mut next, action);
            if game.to_move(&next).is_none() {
                return (f32::MAX * game.score(&next).result(self.seat) as f32, action);
            }
            game.observe(&next, &mut self.observation);
            let planes = self.observation.chunks(self.observation.len() / self.weights.len());
            (planes.zip(&self.weights).map(|(marks, weight)| weight * marks.iter().sum::<f32>()).sum(), action)
        };
        random.shuffle(moves);
        moves.iter().map(&mut worth).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(moves[0], |(_, action)| action)
    }
}
