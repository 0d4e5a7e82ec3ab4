//! From a spec's budget and the clock to the budget of one move.

use std::time::Duration;

use super::{Clock, Turn};
use crate::game::Game;
use crate::search::Budget;

/// A game is assumed to last at most this many more of the player's moves.
const HORIZON: usize = 24;
/// Kept on the clock for delays outside the search.
const RESERVE: Duration = Duration::from_millis(30);

/// A player's budget for each move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub budget: Budget,
    /// Whether the spec states it. A clock caps a stated budget, and replaces a default one.
    pub given: bool,
}

impl Pace {
    /// Whether time is what ends the player's searches.
    pub fn is_timed(&self, clocked: bool) -> bool {
        self.budget.time.is_some() || (clocked && !self.given)
    }

    /// Whether the same search always gives the same move, given no clock.
    pub fn repeats(&self) -> bool {
        self.budget.time.is_none()
    }

    pub fn for_turn<G: Game>(&self, game: &G, turn: &Turn<'_, G>) -> Budget {
        let Some(clock) = turn.clock else { return self.budget };
        let moves_left = game.remaining(turn.state).map_or(HORIZON, |plies| plies.div_ceil(game.players()));
        self.within(allowance(clock, moves_left))
    }

    /// The budget when a clock allows `time`.
    pub fn within(&self, time: Duration) -> Budget {
        let budget = if self.given { self.budget } else { Budget::default() };
        Budget { time: Some(budget.time.map_or(time, |own| own.min(time))), ..budget }
    }
}

/// The time to spend on the first of `moves_left` moves.
pub(super) fn allowance(clock: Clock, moves_left: usize) -> Duration {
    let usable = |time: Duration| time - (time / 20 + RESERVE).min(time / 2);
    let remaining = usable(clock.remaining);
    let share = (remaining / (moves_left.min(HORIZON) as u32 + 1)).saturating_add(clock.increment / 4 * 3);
    share.min(remaining / 2).min(clock.move_limit.map_or(Duration::MAX, usable))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_gets_less_than_the_clock_and_the_move_limit() {
        let times = [1, 40, 1000, 3_600_000].map(Duration::from_millis);
        for remaining in times.into_iter().chain([Duration::MAX]) {
            for (increment, limit, moves_left) in
                times.into_iter().zip(times).zip([1, 9, 0, 500]).map(|((a, b), c)| (a, b, c))
            {
                let time = allowance(Clock { remaining, increment, move_limit: Some(limit) }, moves_left);
                assert!(Duration::ZERO < time && time < remaining.min(limit));
            }
        }
    }
}
