//! A run whose caller takes each step, and may change the samples between playing and learning.

use std::path::PathBuf;

use super::active::ActiveRun;
use super::{CheckedRuns, Games, Run, TrainProgress, TrainSettings, open_self_play};
use crate::model::Model;
use crate::train::samples::{Samples, Selection};
use crate::train::{DIVERGED, within};
use crate::{Error, Result, Stop};

/// The samples of this many games can take gigabytes.
const MOST_GAMES: u64 = 1 << 20;

/// The loop of [`train`](super::train), one step at a time. The budget sets the step sizes, but ends nothing.
pub struct StepwiseRun {
    games: Games,
    settings: TrainSettings,
    run: ActiveRun,
    /// Why the weights are of no more use, if they have diverged.
    failure: Option<Error>,
}

impl StepwiseRun {
    /// Starts or resumes the one run of `settings`.
    pub fn open(games: &Games, settings: &TrainSettings, stop: &Stop) -> Result<Self> {
        let settings = settings.resolved()?;
        let (checked, prepared) = CheckedRuns::new(games, &settings, stop)?;
        let run = prepared.start(games, &checked.folder, &settings)?;
        Ok(Self { games: games.clone(), settings, run, failure: None })
    }

    pub fn progress(&self) -> TrainProgress {
        self.run.progress()
    }

    /// The game's spec, the shape of its observations, and the number of its actions.
    pub fn game(&self) -> (String, [usize; 3], usize) {
        let facts = self.run.measurer.game.facts();
        (facts.spec.clone(), facts.observation_shape, facts.actions)
    }

    /// Plays `count` games, or a round. They may all be against an `opponent`, which is a spec among some games'
    /// players, and start from a file of `positions`.
    pub fn play(
        &mut self,
        count: Option<u64>,
        opponent: Option<(&Games, &str)>,
        positions: Option<PathBuf>,
        stop: &Stop,
    ) -> Result<Samples> {
        let count = count.unwrap_or(self.run.trainer.round_size());
        within("games", count, 1..=MOST_GAMES)?;
        let variant = (opponent.is_some() || positions.is_some()).then(|| {
            let (mut config, mut game) = (self.run.trainer.config().clone(), self.run.measurer.game.clone());
            config.selfplay.positions = positions.or(config.selfplay.positions);
            if let Some((games, spec)) = opponent {
                (config.selfplay.opponents, config.selfplay.opponent_share) = (vec![spec.into()], Some(1.0));
                game = games.open(&config.game)?;
            }
            if config.selfplay.meets_snapshots() && !self.run.trainer.config().selfplay.meets_snapshots() {
                return Err(Error::input("this run keeps no snapshots to play; add them to `selfplay.opponents`"));
            }
            open_self_play(&self.games, &*game, &config)
        });
        let variant = variant.transpose()?;
        self.step(|run| run.keep_up(stop).and_then(|()| run.trainer.play(count, variant.as_deref(), stop)))
    }

    /// Learns from all of `selections` as one round.
    pub fn learn(&mut self, selections: &[Selection<'_>], stop: &Stop) -> Result<()> {
        self.step(|run| run.trainer.learn(selections, stop))
    }

    /// Measures the model now, and adds a line to the metrics.
    pub fn measure(&mut self, stop: &Stop) -> Result<TrainProgress> {
        self.step(|run| run.measure(false, stop).map(|()| run.progress()))
    }

    /// The newest model.
    pub fn model(&mut self) -> Result<Model> {
        self.run.newest()
    }

    /// Ends the run as `train` does, whatever is left of its budget.
    pub fn finish(mut self, stop: &Stop) -> Result<Run> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.run.finish(stop).map_err(|error| self.run.settle(error))?;
        Ok(self.run.conclude(&self.games, &self.settings, &mut |_| {}, stop)?.0)
    }

    /// Leaves the run unfinished, with a checkpoint.
    pub fn suspend(mut self) -> Result<()> {
        if self.failure.is_some() { Ok(()) } else { self.run.checkpoint() }
    }

    fn step<T>(&mut self, work: impl FnOnce(&mut ActiveRun) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if self.run.is_finished() {
            self.run.go_on()?;
        }
        work(&mut self.run).map_err(|error| match &error {
            Error::Failed(why) if why.starts_with(DIVERGED) => self.failure.insert(self.run.settle(error)).clone(),
            _ => error,
        })
    }
}
