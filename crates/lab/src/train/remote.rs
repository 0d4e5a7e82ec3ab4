//! Self-play by workers in other processes: the learner's end, and a worker's.

use std::ops::Range;
use std::sync::Arc;

use cpu_time::ProcessTime;

use super::actors::SelfPlay;
use super::config::Config;
use super::examples::Examples;
use super::round::Round;
use crate::jobs::Games;
use crate::model::Model;
use crate::remote::{Brief, Workers, decode, encode, garbled};
use crate::{Result, Stop};

/// The learner's end.
pub(super) struct RemoteActors {
    workers: Arc<dyn Workers>,
    briefed: bool,
}

impl RemoteActors {
    pub fn new(workers: Arc<dyn Workers>) -> Self {
        Self { workers, briefed: false }
    }

    pub fn slots(&self) -> usize {
        self.workers.slots()
    }

    /// Sends the config and the weights, if they are wanted.
    pub fn begin_round(&mut self, selfplay: &dyn SelfPlay, model: &Model) -> Result<()> {
        if !self.briefed || self.workers.wants_weights() {
            let brief = Brief::SelfPlay { config: selfplay.info().config.clone(), model: model.to_bytes()?.into() };
            self.workers.brief(&encode(&brief))?;
            self.briefed = true;
        }
        Ok(())
    }

    pub fn play(&self, selfplay: &dyn SelfPlay, games: Range<u64>, round: &Round<'_>) -> Result<Examples> {
        let answer = self.workers.run(&encode(&games), round.stop)?;
        let mut trajectory = &answer[..];
        round.charge(decode(&mut trajectory)?);
        selfplay.replay(trajectory, games)
    }
}

/// A worker's end.
pub(crate) struct RemoteActor {
    selfplay: Arc<dyn SelfPlay>,
    model: Model,
    /// When CPU time was last reported. The whole process counts, since all of it serves the run.
    reported: ProcessTime,
}

impl RemoteActor {
    /// Keeps the self-play of `earlier`, if that has the same config.
    pub fn new(games: &Games, config: &str, model: Model, earlier: Option<&Self>) -> Result<Self> {
        let mut config: Config = toml::from_str(config).map_err(garbled)?;
        // The learner's GPU is not the worker's.
        config.learner.device = None;
        Ok(match earlier.filter(|earlier| *earlier.selfplay.config() == config) {
            Some(earlier) => Self { selfplay: earlier.selfplay.clone(), model, ..*earlier },
            None => {
                Self { selfplay: games.open(&config.game)?.self_play(&config)?, model, reported: ProcessTime::now() }
            }
        })
    }

    pub fn run(&mut self, mut task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let trajectory = self.selfplay.record(&self.model, decode(&mut task)?, stop)?;
        let spent = std::mem::replace(&mut self.reported, ProcessTime::now()).elapsed().as_nanos() as u64;
        Ok([encode(&spent), trajectory].concat())
    }
}
