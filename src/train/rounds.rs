//! What the trainer asks of one kind of model.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use cpu_time::ProcessTime;

use super::config::Budget;
use super::state::{Saver, State};
use crate::model::{Cost, Model};
use crate::remote::Workers;
use crate::{Result, Stop};

/// Self-play and learning for one kind of model. `play` and `model` run in the trainer's thread pool.
pub(super) trait Rounds: Send {
    /// Plays the round's games, and learns from them now or in the next round.
    ///
    /// After [`Error::Interrupted`](crate::Error::Interrupted) the trainer saves, and later asks
    /// for the same games again: the run must then go on exactly as if it had never stopped.
    fn play(&mut self, round: &Round<'_>) -> Result<Played>;

    /// Whether games wait to be learned from, which takes one more round even if that has no games.
    fn is_behind(&self) -> bool;

    /// The model as it stands. Asking must not change what is learned later.
    fn model(&mut self, cost: Cost) -> Result<Model>;

    /// The mean value loss and prior loss since the last call, where there were samples.
    fn take_losses(&mut self) -> (Option<f64>, Option<f64>);

    /// Lets `workers` play the games, or refuses to.
    fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()>;

    /// Writes all that later rounds depend on. Names that begin with `run.` are taken.
    fn save(&self, state: &mut Saver<'_>) -> Result<()>;

    /// Reads what `save` wrote, into one that is new and has the same settings but for the budget.
    fn restore(&mut self, state: &State) -> Result<()>;

    /// Takes a model's weights in place of untrained ones, or says why they do not fit the
    /// settings. The model is known to play the game.
    fn start_from(&mut self, model: &Model) -> Result<()>;
}

/// What a round added to the run.
#[derive(Clone, Copy, Default)]
pub(super) struct Played {
    pub games: u64,
    /// Positions that gave a value target.
    pub positions: u64,
}

/// One round's work, and its clock.
pub(super) struct Round<'a> {
    /// The numbers of the games to play. None, once the budget is spent.
    pub games: Range<u64>,
    /// The share of the budget that was spent before the round, from 0 to 1.
    pub spent: f64,
    pub stop: &'a Stop,
    budget: &'a Budget,
    before: Cost,
    started: (Instant, ProcessTime),
    /// The CPU time of other processes.
    charged_nanoseconds: AtomicU64,
}

impl<'a> Round<'a> {
    /// A round of at most `games` games, in a run that has cost `before`.
    pub fn begin(games: u64, budget: &'a Budget, before: Cost, stop: &'a Stop) -> Self {
        let spent = budget.spent(&before).min(1.0);
        let end = (before.games + if spent < 1.0 { games } else { 0 }).min(budget.games.unwrap_or(u64::MAX));
        let (games, started) = (before.games..end.max(before.games), (Instant::now(), ProcessTime::now()));
        Self { games, spent, stop, budget, before, started, charged_nanoseconds: 0.into() }
    }

    /// Whether a time budget has run out. On a large board a round is long, so it may end early.
    pub fn is_late(&self) -> bool {
        self.budget.spent(&self.cost()) >= 1.0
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

impl Budget {
    /// The share spent, by the limit that is nearest.
    pub fn spent(&self, cost: &Cost) -> f64 {
        let shares = [
            self.time.map(|time| cost.seconds / time.0.as_secs_f64()),
            self.cpu.map(|cpu| cost.cpu_seconds / cpu.0.as_secs_f64()),
            self.games.map(|games| cost.games as f64 / games as f64),
        ];
        shares.into_iter().flatten().fold(0.0, f64::max)
    }
}
