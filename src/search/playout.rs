//! Playing a game out, uniformly or by a prior.

use super::softmax::sample;
use crate::game::{Action, Game, Policy, Random, Seat};

/// The prior of a Monte-Carlo search, if it has one, and the scratch for its playouts.
pub(crate) struct Playouts<G: Game> {
    policy: Option<Box<dyn Policy<G>>>,
    /// Within which playouts by the prior move.
    radius: usize,
    moves: Vec<Action>,
    logits: Vec<f32>,
    /// The last playout's moves, in a one-player game.
    pub line: Vec<Action>,
}

impl<G: Game> Playouts<G> {
    pub fn new(policy: Option<Box<dyn Policy<G>>>, radius: usize) -> Self {
        Self { policy, radius, moves: Vec::new(), logits: Vec::new(), line: Vec::new() }
    }

    /// The prior's logits for `moves`; equal ones if there is no prior.
    pub fn logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) {
        match &mut self.policy {
            Some(policy) => policy.logits(state, moves, logits),
            None => {
                logits.clear();
                logits.resize(moves.len(), 0.0);
            }
        }
    }

    /// Plays to the end, and returns the number of plies.
    #[inline]
    pub fn run(&mut self, game: &G, state: &mut G::State, random: &mut Random) -> u64 {
        if self.policy.is_none() && game.players() == 2 {
            return game.playout(state, random, &mut self.moves).into();
        }
        self.line.clear();
        while game.to_move(state).is_some() {
            game.nearby_moves(state, self.radius, &mut self.moves);
            let action = match &mut self.policy {
                Some(policy) if self.moves.len() > 1 => {
                    policy.logits(state, &self.moves, &mut self.logits);
                    self.moves[sample(&mut self.logits, random)]
                }
                _ => random.pick(&self.moves),
            };
            game.play(state, action);
            self.line.push(action);
        }
        self.line.len() as u64
    }
}

/// How a finished game went for `seat`: +1, 0 or −1, or all the points of a one-player game.
#[inline]
pub(crate) fn outcome<G: Game>(game: &G, state: &G::State, seat: Seat) -> f32 {
    let score = game.score(state);
    (if game.players() == 1 { score.margin(seat) } else { score.result(seat) }) as f32
}

/// The points so far in a one-player game, and else 0: an outcome less this is the mover's value.
#[inline]
pub(crate) fn banked<G: Game>(game: &G, state: &G::State) -> f32 {
    if game.players() == 1 { game.score(state).margin(Seat::First) as f32 } else { 0.0 }
}
