//! Playing a game out, uniformly or by a prior.

use super::softmax::sample;
use super::{Deadline, Guidance};
use crate::game::chance::roll_dice;
use crate::game::{Action, Game, Random, Seat, play_and_roll};

/// A playout looks at the clock each time that it has listed this many moves.
pub(super) const MOVES_PER_LOOK: usize = 128;

/// The scratch for playouts.
pub(crate) struct Playouts {
    /// Within which playouts by the prior move.
    radius: usize,
    moves: Vec<Action>,
    logits: Vec<f32>,
    /// The last playout's moves, in a one-player game.
    pub line: Vec<Action>,
    /// On the largest boards, one playout can outlast a move's time.
    pub deadline: Deadline,
}

impl Playouts {
    pub fn new(radius: usize) -> Self {
        Self { radius, moves: Vec::new(), logits: Vec::new(), line: Vec::new(), deadline: Deadline::default() }
    }

    /// Plays to the end or the deadline, by the prior if there is one, and returns the number of plies.
    #[inline]
    pub fn run<G: Game>(
        &mut self,
        game: &G,
        guidance: &mut Guidance<G>,
        state: &mut G::State,
        random: &mut Random,
    ) -> u64 {
        if !guidance.has_prior && game.players() == 2 {
            return game.playout(state, random, &mut self.moves).into();
        }
        self.line.clear();
        let mut listed = 0;
        roll_dice(game, state, random, drop);
        while game.to_move(state).is_some() {
            if listed >= MOVES_PER_LOOK && self.deadline.has_passed() {
                break;
            }
            game.nearby_moves(state, self.radius, &mut self.moves);
            listed = listed % MOVES_PER_LOOK + self.moves.len();
            let action = if guidance.has_prior && self.moves.len() > 1 {
                guidance.logits(state, &self.moves, &mut self.logits);
                self.moves[sample(&mut self.logits, random)]
            } else {
                random.pick(&self.moves)
            };
            play_and_roll(game, state, action, random);
            self.line.push(action);
        }
        self.line.len() as u64
    }
}

/// How a finished game went for `seat`: +1, 0 or −1, or all the points of a one-player game.
/// A playout that was cut short counts as a draw, or with its points so far.
#[inline]
pub(crate) fn outcome<G: Game>(game: &G, state: &G::State, seat: Seat) -> f32 {
    let score = game.score(state);
    (if game.players() == 1 {
        score.margin(seat)
    } else if game.to_move(state).is_none() {
        score.result(seat)
    } else {
        0
    }) as f32
}

/// The points so far in a one-player game, and else 0: an outcome less this is the mover's value.
#[inline]
pub(crate) fn points_so_far<G: Game>(game: &G, state: &G::State) -> f32 {
    if game.players() == 1 { game.score(state).margin(Seat::First) as f32 } else { 0.0 }
}
