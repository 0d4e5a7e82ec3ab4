//! Self-play by workers in other processes: the learner's end, and a worker's.

use std::ops::Range;
use std::sync::Arc;

use cpu_time::ProcessTime;

use super::actors::{Lineup, SelfPlay};
use super::config::Config;
use super::examples::Examples;
use super::round::Round;
use crate::jobs::{Games, open_self_play};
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
    pub fn begin_round(&mut self, selfplay: &dyn SelfPlay, lineup: Lineup<'_>) -> Result<()> {
        if !self.briefed || self.workers.wants_weights() {
            let bytes = |model: &Model| model.to_bytes().map(Into::into);
            let (model, snapshots) = (bytes(lineup.model)?, lineup.snapshots.iter().map(bytes).collect::<Result<_>>()?);
            let brief = Brief::SelfPlay { config: selfplay.info().config.clone(), model, snapshots };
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
    snapshots: Vec<Model>,
    /// When CPU time was last reported. The whole process counts, since all of it serves the run.
    reported: ProcessTime,
}

impl RemoteActor {
    /// Keeps the self-play of `earlier`, if that has the same config.
    pub fn new(
        games: &Games,
        config: &str,
        model: Model,
        snapshots: Vec<Model>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let mut config: Config = toml::from_str(config).map_err(garbled)?;
        // The learner's GPU is not the worker's.
        config.learner.device = None;
        Ok(match earlier.filter(|earlier| *earlier.selfplay.config() == config) {
            Some(earlier) => Self { selfplay: earlier.selfplay.clone(), model, snapshots, ..*earlier },
            None => {
                let selfplay = open_self_play(games, &*games.open(&config.game)?, &config)?;
                Self { selfplay, model, snapshots, reported: ProcessTime::now() }
            }
        })
    }

    pub fn run(&mut self, mut task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let lineup = Lineup { model: &self.model, snapshots: &self.snapshots };
        let trajectory = self.selfplay.record(lineup, decode(&mut task)?, stop)?;
        let spent = std::mem::replace(&mut self.reported, ProcessTime::now()).elapsed().as_nanos() as u64;
        Ok([encode(&spent), trajectory].concat())
    }
}
