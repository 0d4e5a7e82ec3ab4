//! One round's share of the budget.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::config::TrainBudget;
use crate::Stop;
use crate::model::Cost;

/// How often a round looks at its clock and at the caller's stop flag.
const POLL: Duration = Duration::from_millis(5);

/// One round's work, and its clock.
pub(super) struct Round<'a> {
    /// The numbers of the games to play. None, once the budget is spent.
    pub games: Range<u64>,
    /// The caller's flag.
    pub stop: &'a Stop,
    /// Raised soon after `stop` is, or after a time budget has run out. Searches watch this one.
    pub halt: Stop,
    budget: &'a TrainBudget,
    before: Cost,
    started: (Instant, ProcessTime),
    /// The CPU time of other processes.
    charged_nanoseconds: AtomicU64,
}

impl<'a> Round<'a> {
    /// A round of `games` games, in a run that has cost `before`. It is halted when `budget` has no time left.
    pub fn begin(games: u64, budget: &'a TrainBudget, before: Cost, stop: &'a Stop) -> Self {
        let (games, started) = (before.games..before.games + games, (Instant::now(), ProcessTime::now()));
        Self { games, stop, halt: Stop::new(), budget, before, started, charged_nanoseconds: 0.into() }
    }

    /// Runs `work` in the pool, while this thread watches for a reason to raise `halt`.
    pub fn watch<T: Send>(&self, pool: &rayon::ThreadPool, work: impl FnOnce() -> T + Send) -> T {
        let (clock, (sender, receiver)) = (TrainBudget { games: None, ..self.budget.clone() }, channel());
        let look = || {
            if self.stop.is_raised() || clock.spent(&self.cost()) >= 1.0 {
                self.halt.raise()
            }
        };
        look();
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Timeout) => look(),
                    other => break other,
                }
            }
        });
        outcome.expect("the scope passes a panic on")
    }

    /// Counts a worker's CPU time.
    pub fn charge(&self, nanoseconds: u64) {
        self.charged_nanoseconds.fetch_add(nanoseconds, Ordering::Relaxed);
    }

    /// The run's cost, with this round's time so far but not its games.
    pub fn cost(&self) -> Cost {
        let charged = self.charged_nanoseconds.load(Ordering::Relaxed) as f64 / 1e9;
        Cost {
            seconds: self.before.seconds + self.started.0.elapsed().as_secs_f64(),
            cpu_seconds: self.before.cpu_seconds + self.started.1.elapsed().as_secs_f64() + charged,
            ..self.before
        }
    }
}
