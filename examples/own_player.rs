//! A player and a hand-written evaluation for Othello, from outside the crate. `docs/extending.md`
//! walks through them.
//!
//!     cargo run --release --example own_player -- eval --game othello --player stingy --player random

use std::process::ExitCode;

use plyground::Result;
use plyground::game::{Action, Evaluator, Game, Random, Unit, Value};
use plyground::games::othello::{Othello, State};
use plyground::jobs::Games;
use plyground::players::{Decision, Guests, Player, Turn};

/// Leaves the opponent as few replies as it can.
struct Stingy {
    game: Othello,
}

impl Player<Othello> for Stingy {
    fn choose(&mut self, turn: &Turn<'_, Othello>, random: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (mut moves, mut replies) = (Vec::new(), Vec::new());
        self.game.moves(turn.state, &mut moves);
        // Chance comes from the caller, so that a seed repeats the match.
        random.shuffle(&mut moves);
        let best = moves.into_iter().min_by_key(|&action| {
            let mut next = *turn.state;
            self.game.play(&mut next, action);
            self.game.moves(&next, &mut replies);
            replies.len()
        });
        Ok(Decision::new(best.expect("an unfinished game has a move")))
    }
}

/// Counts the corners held and the moves at hand.
struct Corners {
    game: Othello,
    /// Bit `row * cols + col` for each corner.
    corners: u64,
    /// Scratch, so that evaluating allocates nothing.
    moves: Vec<Action>,
}

impl Corners {
    /// A corner is worth this many moves.
    const WORTH: f32 = 10.0;

    fn new(game: &Othello) -> Self {
        let [_, rows, cols] = game.observation_shape();
        let ends_of_a_row = 1 | 1 << (cols - 1);
        Self { game: game.clone(), corners: ends_of_a_row | ends_of_a_row << ((rows - 1) * cols), moves: Vec::new() }
    }
}

impl Evaluator<Othello> for Corners {
    /// For the player to move.
    fn value(&mut self, state: &State) -> Value {
        let mover = self.game.to_move(state).expect("searches evaluate only unfinished positions");
        let [own, other] = [mover, mover.other()].map(|seat| (state.discs(seat) & self.corners).count_ones() as f32);
        self.game.moves(state, &mut self.moves);
        Value(Self::WORTH * (own - other) + self.moves.len() as f32)
    }

    /// MCTS takes `tanh(value / scale)` for the expected result.
    fn unit(&self) -> Unit {
        Unit::Margin { scale: 2.0 * Self::WORTH }
    }
}

fn main() -> ExitCode {
    let mut guests = Guests::default();
    guests.add_player_for("stingy", |game: &Othello| Stingy { game: game.clone() });
    guests.add_evaluation_for("corners", Corners::new);
    plyground::cli::main(Games::built_in().with_guests(guests))
}
