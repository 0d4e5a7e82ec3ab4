//! What the training loop asks of self-play.

use std::ops::Range;

use super::config::Config;
use super::examples::Examples;
use super::kind::Learner;
use super::metrics::HeldOut;
use super::samples::{Played, Target};
use crate::model::{Info, Model};
use crate::players::Network;
use crate::{Result, Stop};

/// The models that play a round.
#[derive(Clone, Copy)]
pub struct Lineup<'a> {
    pub model: &'a Model,
    /// Its earlier selves, if they are among its opponents.
    pub snapshots: &'a [Model],
}

impl<'a> From<&'a Model> for Lineup<'a> {
    fn from(model: &'a Model) -> Self {
        Self { model, snapshots: &[] }
    }
}

/// One config's self-play, without the game's type, so that the trainer is compiled once.
pub trait SelfPlay: Send + Sync {
    /// The settings as used.
    fn config(&self) -> &Config;

    /// What the run's models are.
    fn info(&self) -> &Info;

    /// A learner with untrained weights.
    fn learner(&self) -> Result<Box<dyn Learner>>;

    /// Plays the games with these numbers. Each depends only on its number, the config and the models.
    /// Once `stop` is raised, it returns the games that are finished.
    fn play(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Examples>;

    /// The games of [`play`](Self::play), before they are turned into the model's inputs.
    fn sample(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Played>;

    /// The examples of some rows, which are given in order. Those of all rows unchanged are what
    /// [`play`](Self::play) gives.
    fn encode(&self, played: &Played, targets: &[Target]) -> Result<Examples>;

    /// A model's losses on data that it did not learn from, if the samples come from data.
    fn held_out(&self, _: &Model) -> Result<Option<HeldOut>> {
        Ok(None)
    }

    /// Plays all of `games` in step, so that each call of `network` has a leaf from each.
    fn play_with(&self, network: &Network, games: Range<u64>, stop: &Stop) -> Result<Examples>;

    /// Plays the games of [`play`](Self::play), and returns their trajectory.
    fn record(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Vec<u8>>;

    /// The examples of the games that [`record`](Self::record) played, without their search.
    fn replay(&self, trajectory: &[u8], games: Range<u64>) -> Result<Examples>;
}

/// Splits games as evenly as can be among at most `count` tasks.
pub(crate) fn tasks(games: Range<u64>, count: usize) -> Vec<Range<u64>> {
    let first = |task: u64| games.start + (games.end - games.start) * task / count as u64;
    (0..count as u64).map(|task| first(task)..first(task + 1)).filter(|games| !games.is_empty()).collect()
}
