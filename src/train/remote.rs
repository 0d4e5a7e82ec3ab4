//! Self-play by workers in other processes: the learner's end, and a worker's.

use std::ops::Range;
use std::sync::Arc;

use cpu_time::ProcessTime;

use super::config::Config;
use super::examples::Examples;
use super::round::Round;
use super::selfplay::SelfPlay;
use crate::model::Model;
use crate::remote::{SELF_PLAY, Workers, garbled, take};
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

    /// Sends the config and the weights, if they are wanted. TOML holds no zero byte, so one parts them.
    pub fn begin_round(&mut self, selfplay: &dyn SelfPlay, model: &Model) -> Result<()> {
        if !self.briefed || self.workers.wants_weights() {
            self.workers
                .brief(&[&[SELF_PLAY][..], selfplay.info().config.as_bytes(), &[0], &model.to_bytes()?].concat())?;
            self.briefed = true;
        }
        Ok(())
    }

    pub fn play(&self, selfplay: &dyn SelfPlay, games: Range<u64>, round: &Round<'_>) -> Result<Examples> {
        let answer = self.workers.run(&[games.start.to_le_bytes(), games.end.to_le_bytes()].concat(), round.stop)?;
        let mut trajectory = &answer[..];
        round.charge(u64::from_le_bytes(take(&mut trajectory)?));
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
    /// Reads a brief. `open` sets up a config's self-play, unless `earlier` has the same config.
    pub fn new(
        brief: &[u8],
        earlier: Option<&Self>,
        open: &dyn Fn(&Config) -> Result<Arc<dyn SelfPlay>>,
    ) -> Result<Self> {
        let end = brief.iter().position(|&byte| byte == 0).ok_or_else(|| garbled("it ends early"))?;
        let mut config: Config = toml::from_slice(&brief[..end]).map_err(garbled)?;
        // The learner's GPU is not the worker's.
        config.learner.device = None;
        let model = Model::from_bytes(&brief[end + 1..])?;
        Ok(match earlier.filter(|earlier| *earlier.selfplay.config() == config) {
            Some(earlier) => Self { selfplay: earlier.selfplay.clone(), model, ..*earlier },
            None => Self { selfplay: open(&config)?, model, reported: ProcessTime::now() },
        })
    }

    pub fn run(&mut self, mut task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let games = u64::from_le_bytes(take(&mut task)?)..u64::from_le_bytes(take(&mut task)?);
        let trajectory = self.selfplay.record(&self.model, games, stop)?;
        let spent = std::mem::replace(&mut self.reported, ProcessTime::now()).elapsed().as_nanos() as u64;
        Ok([&spent.to_le_bytes(), &trajectory[..]].concat())
    }
}
