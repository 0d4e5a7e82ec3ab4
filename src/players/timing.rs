//! From a spec's budget and the clock to the budget of one move.

use std::time::Duration;

use super::{Clock, Turn};
use crate::game::Game;
use crate::search::{Budget, GRACE};

/// A game that can end at any time is assumed to last at most this many more of the player's moves.
const HORIZON: u32 = 24;
/// Kept on the clock for each move that such a game could still have.
const MOVE_RESERVE: Duration = GRACE.saturating_mul(2);
/// A hard move may take this many times a usual one's time.
const STRETCH: u32 = 3;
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

    /// `radius` is that within which the player looks for moves.
    pub fn for_turn<G: Game>(&self, game: &G, turn: &Turn<'_, G>, radius: usize) -> Budget {
        let Some(clock) = turn.clock else { return self.budget };
        let mut moves = Vec::new();
        game.nearby_moves(turn.state, radius, &mut moves);
        if moves.len() == 1 && !turn.explain && !self.given {
            return self.within(Duration::ZERO);
        }
        let most_moves = game.remaining(turn.state).map(|plies| plies.div_ceil(game.players()) as u32);
        // A game that is won by a count is played to the end. One that is won by a line seldom is.
        let likely = most_moves.filter(|_| game.largest_margin() > 1).unwrap_or(HORIZON);
        let most = most_moves.unwrap_or(game.actions() as u32 + HORIZON);
        let strict = clock.remaining < MOVE_RESERVE.saturating_sub(clock.increment) * most;
        Budget { strict, ..self.within(allowance(clock, likely.min(most), most)) }
    }

    /// As [`for_turn`](Self::for_turn), for a search that can tell a hard move from an easy one.
    pub fn flexible<G: Game>(&self, game: &G, turn: &Turn<'_, G>, radius: usize) -> Budget {
        let budget = self.for_turn(game, turn, radius);
        let is_free = !(self.given || budget.strict || turn.explain);
        let (Some(clock), Some(usual)) = (turn.clock.filter(|_| is_free), budget.time) else { return budget };
        let most = usual.saturating_mul(STRETCH).min(allowance(clock, STRETCH, STRETCH));
        if most <= usual { budget } else { Budget { time: Some(most), usual_time: Some(usual), ..budget } }
    }

    /// The budget when a clock allows `time`.
    pub fn within(&self, time: Duration) -> Budget {
        let budget = if self.given { self.budget } else { Budget::default() };
        Budget { time: Some(budget.time.map_or(time, |own| own.min(time))), ..budget }
    }
}

/// The time to spend on the first of `likely` moves, when there could be as many as `most`.
pub(super) fn allowance(clock: Clock, likely: u32, most: u32) -> Duration {
    let usable = |time: Duration| time - (time / 20 + RESERVE).min(time / 2);
    let remaining = usable(clock.remaining);
    let spare = remaining.saturating_sub(MOVE_RESERVE.saturating_sub(clock.increment) * (most - likely));
    let share = (spare / (likely + 1)).max(remaining / (most + 1)).saturating_add(clock.increment / 4 * 3);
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
                let time =
                    allowance(Clock { remaining, increment, move_limit: Some(limit) }, moves_left.min(24), moves_left);
                assert!(Duration::ZERO < time && time < remaining.min(limit));
            }
        }
    }
}
