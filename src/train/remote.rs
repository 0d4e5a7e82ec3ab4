//! Self-play by workers in other processes: the learner's end, and a worker's.

use std::ops::Range;
use std::sync::Arc;

use cpu_time::ProcessTime;

use super::config::Config;
use super::learner::Mirrors;
use super::rounds::Round;
use super::samples::Samples;
use super::selfplay::{SelfPlay, Setup};
use crate::game::Game;
use crate::model::pattern::Weights;
use crate::model::{Info, Model};
use crate::remote::{SELF_PLAY, Workers, garbled, take};
use crate::{Result, Stop};

/// The learner's end.
pub(super) struct Crew {
    workers: Arc<dyn Workers>,
    briefed: bool,
}

impl Crew {
    pub fn new(workers: Arc<dyn Workers>) -> Self {
        Self { workers, briefed: false }
    }

    pub fn slots(&self) -> usize {
        self.workers.slots()
    }

    /// Sends the weights, if they are wanted.
    pub fn begin_round(&mut self, info: &Info, weights: &Arc<Weights>) -> Result<()> {
        if !self.briefed || self.workers.wants_weights() {
            let model = Model::new(info.clone(), weights.clone()).to_bytes()?;
            self.workers.brief(&[&[SELF_PLAY], &model[..]].concat())?;
            self.briefed = true;
        }
        Ok(())
    }

    pub fn play(&self, selfplay: &dyn SelfPlay, games: Range<u64>, round: &Round<'_>) -> Result<Samples> {
        let answer = self.workers.run(&[games.start.to_le_bytes(), games.end.to_le_bytes()].concat(), round.stop)?;
        let mut tape = &answer[..];
        round.charge(u64::from_le_bytes(take(&mut tape)?));
        selfplay.replay(tape, games, round.stop)
    }
}

/// A worker's end.
pub(crate) struct Recorder {
    selfplay: Box<dyn SelfPlay>,
    config: String,
    weights: Arc<Weights>,
    /// When CPU time was last reported. The whole process counts, since all of it serves the run.
    reported: ProcessTime,
}

impl Recorder {
    /// Plays as the config and the weights in `model` say.
    pub fn new<G: Game>(game: &G, model: &Model) -> Result<Self> {
        let config: Config = toml::from_str(&model.info().config).map_err(garbled)?;
        let patterns = game.patterns(&model.info().plan)?;
        let mirrors = Arc::new(Mirrors::new(&*patterns));
        let selfplay = Box::new(Setup { game: game.clone(), config, patterns, mirrors });
        let (config, weights) = (model.info().config.clone(), model.pattern_weights()?);
        Ok(Self { selfplay, config, weights, reported: ProcessTime::now() })
    }

    /// Takes `model`'s weights if it is from the same run, and says whether it was.
    pub fn update(&mut self, model: &Model) -> Result<bool> {
        let same = model.info().config == self.config;
        if same {
            self.weights = model.pattern_weights()?;
        }
        Ok(same)
    }

    pub fn run(&mut self, mut task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let games = u64::from_le_bytes(take(&mut task)?)..u64::from_le_bytes(take(&mut task)?);
        let tape = self.selfplay.record(&self.weights, games, stop)?;
        let spent = std::mem::replace(&mut self.reported, ProcessTime::now()).elapsed().as_nanos() as u64;
        Ok([&spent.to_le_bytes(), &tape[..]].concat())
    }
}
