//! GTP's clock: main time, then periods in each of which a number of moves must be made.

use std::time::Duration;

use crate::protocol::Time;

/// With periods to fall back on, a move takes this fraction of the main time that is left.
const MAIN_TIME_SHARES: u32 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    period: Duration,
    period_moves: u32,
    left: Duration,
    /// The moves to make in `left`, or 0 during main time.
    moves_left: u32,
}

impl Clock {
    /// From the arguments of `time_settings`. `None` stands for no limits.
    pub(super) fn new(main: Duration, period: Duration, period_moves: u32) -> Option<Self> {
        let unlimited = if period.is_zero() { main.is_zero() } else { period_moves == 0 };
        let period_moves = if period.is_zero() { 0 } else { period_moves };
        let mut clock = Self { period, period_moves, left: main, moves_left: 0 };
        clock.spend(Duration::ZERO);
        (!unlimited).then_some(clock)
    }

    /// From the arguments of `time_left`.
    pub(super) fn set(&mut self, left: Duration, moves_left: u32) {
        (self.left, self.moves_left) = (left, moves_left);
    }

    pub(super) fn time(&self) -> Time {
        let move_limit = match (self.moves_left, self.period_moves) {
            (0, 0) => return Time { remaining: Some(self.left), ..Time::default() },
            (0, moves) => self.left / MAIN_TIME_SHARES + self.period / moves,
            (moves, _) => self.left / moves,
        };
        Time { move_limit: Some(move_limit), ..Time::default() }
    }

    /// Counts a move, for controllers that send no `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
        let period_is_over = self.moves_left == 1 || (self.moves_left == 0 && self.left.is_zero());
        if period_is_over && self.period_moves > 0 {
            self.set(self.period, self.period_moves);
        } else if self.moves_left > 1 {
            self.moves_left -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_period_is_shared_among_its_moves_and_then_renewed() {
        let mut clock = Clock::new(Duration::ZERO, 10 * SECOND, 2).unwrap();
        for (limit, spent) in [(5, 3), (7, 6), (5, 0)] {
            assert_eq!(clock.time().move_limit, Some(limit * SECOND));
            clock.spend(spent * SECOND);
        }
    }

    #[test]
    fn absolute_time_runs_down_and_a_period_without_moves_is_no_limit() {
        let mut clock = Clock::new(60 * SECOND, Duration::ZERO, 0).unwrap();
        clock.spend(15 * SECOND);
        assert_eq!(clock.time(), Time { remaining: Some(45 * SECOND), ..Time::default() });
        assert!(Clock::new(60 * SECOND, SECOND, 0).is_none());
    }
}
