//! Learning in a run's folder, with measurements and checkpoints, from its last checkpoint on.
//!
//! The checkpoint is the truth. It holds the metrics too, and each resumption begins by putting the
//! other files back to what it says, so it does not matter between which two writes the last died.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::measure::Measurer;
use super::tensorboard::EventFile;
use super::{TrainProgress, TrainSettings, resume};
use crate::model::{Model, snapshot_path};
use crate::store::remove;
use crate::train::metrics::{Metrics, Rating, VERSION};
use crate::train::{Checkpoints, Config, Interval, RunFolder, Trainer};
use crate::{Error, Result, Stop};

/// The model is measured at each snapshot, and by default after every this share of the budget.
const INTERVAL: f64 = 0.1;

/// What a checkpoint holds beside the trainer's state. A stored format.
#[derive(Serialize, Deserialize)]
struct Journal {
    config: String,
    lines: Vec<Metrics>,
    /// In CPU-seconds.
    next_snapshot: u64,
    /// Whether the last line is the final measurement.
    finished: bool,
}

const JOURNAL: &str = "run.journal";

pub(super) struct ActiveRun<'a> {
    folder: &'a RunFolder,
    checkpoints: Checkpoints,
    trainer: &'a mut Trainer,
    measurer: &'a Measurer,
    journal: Journal,
    /// What the user should know about how the run was taken up.
    notes: Vec<String>,
    events: Option<EventFile>,
}

impl<'a> ActiveRun<'a> {
    /// Takes up the folder's run with a new `trainer`, or starts one. Nothing is changed until all
    /// is checked.
    pub fn open(
        folder: &'a RunFolder,
        trainer: &'a mut Trainer,
        measurer: &'a Measurer,
        settings: &TrainSettings,
    ) -> Result<Self> {
        let (checkpoints, shown) = (Checkpoints::of(folder.path()), folder.path().display());
        let config = trainer.config().to_toml()?;
        let mut journal = Journal { config: config.clone(), lines: Vec::new(), next_snapshot: 1, finished: false };
        let (mut notes, found) = (Vec::new(), checkpoints.newest()?);
        if let Some(found) = &found {
            let at = |error: Error| error.at(found.path.display());
            journal = found.state.value(JOURNAL).map_err(at)?;
            let stored: Config = toml::from_str(&journal.config).map_err(|error| at(Error::input(error.message())))?;
            resume::check_same(folder.path(), &stored, trainer.config())?;
            trainer.restore(&found.state).map_err(at)?;
            for damaged in &found.damaged {
                remove(damaged)?;
                notes.push(format!("{} is damaged, so an earlier checkpoint is used.", damaged.display()));
            }
            notes.push(match trainer.is_done() {
                true => {
                    format!("{shown} has spent its budget. A budget is the total, so to learn more, give a longer one.")
                }
                false => format!("Resuming {shown} after {} games.", trainer.cost().games),
            });
        } else if checkpoints.exist() || folder.model_path().exists() {
            return Err(Error::input(format!(
                "cannot resume {shown}: its checkpoints in `state` are missing or damaged; \
                 start a new run from its model with --from {shown}"
            )));
        } else if settings.resume {
            notes.push(format!("{shown} has nothing to resume yet, so the run starts from the beginning."));
        }
        // A budget that is already spent trains nothing, so the stored config still repeats the run.
        if found.is_none() || !trainer.is_done() {
            folder.save_config(trainer.config())?;
            (journal.config, journal.finished) = (config, false);
        }
        let events = EventFile::open(folder.path(), settings.tensorboard, &journal.lines)?;
        let mut run = Self { folder, checkpoints, trainer, measurer, journal, notes, events };
        run.write_files(found.is_none())?;
        Ok(run)
    }

    fn write_files(&mut self, is_new: bool) -> Result<()> {
        if !self.journal.finished {
            self.folder.reopen(self.journal.next_snapshot)?;
        }
        self.folder.save_metrics(&self.journal.lines)?;
        if is_new { self.checkpoint() } else { self.trainer.model()?.save(self.folder.model_path()) }
    }

    /// Learns until the budget is spent, and returns the last progress and all measurements. An interruption saves a
    /// checkpoint. Any other error leaves the last one.
    pub fn learn(
        mut self,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<(TrainProgress, Vec<Metrics>)> {
        match self.rounds(progress, stop) {
            Err(Error::Interrupted) => self.checkpoint().and(Err(Error::Interrupted)),
            other => Ok((other?, self.journal.lines)),
        }
    }

    fn rounds(&mut self, progress: &mut dyn FnMut(&TrainProgress), stop: &Stop) -> Result<TrainProgress> {
        let (every, mut saved) = (self.trainer.config().checkpoint.every.0, Instant::now());
        progress(&self.progress());
        while !self.journal.finished {
            stop.check()?;
            if self.is_measurement_due() {
                self.measure(stop)?;
            }
            if self.journal.finished || saved.elapsed() >= every {
                self.checkpoint()?;
                saved = Instant::now();
            }
            if !self.journal.finished {
                self.trainer.round(stop)?;
            }
            progress(&self.progress());
        }
        Ok(self.progress())
    }

    fn progress(&self) -> TrainProgress {
        TrainProgress {
            folder: self.folder.path().into(),
            done: self.trainer.spent(),
            cost: self.trainer.cost(),
            scores: self.journal.lines.last().map(|line| line.scores.clone()).unwrap_or_default(),
            value_loss: self.journal.lines.last().and_then(|line| line.value_loss),
            prior_loss: self.journal.lines.last().and_then(|line| line.prior_loss),
            held_out: self.journal.lines.last().and_then(|line| line.held_out),
            evaluating: None,
            notes: self.notes.clone(),
        }
    }

    fn is_snapshot_due(&self) -> bool {
        self.trainer.cost().cpu_seconds >= self.journal.next_snapshot as f64
    }

    fn is_measurement_due(&self) -> bool {
        let Some(line) = self.journal.lines.last() else { return true };
        let (spent, before) = (self.trainer.spent(), self.trainer.config().budget.spent(&line.cost()));
        let is_time = match (self.trainer.config().progress.every, self.trainer.cost()) {
            (None, _) => spent >= before + INTERVAL,
            (Some(Interval::Games(games)), cost) => cost.games >= line.games + u64::from(games.get()),
            (Some(Interval::Cpu(span)), cost) => cost.cpu_seconds >= line.cpu_seconds + span.0.as_secs_f64(),
        };
        self.trainer.is_done() || spent < 1.0 && (self.is_snapshot_due() || is_time)
    }

    fn measure(&mut self, stop: &Stop) -> Result<()> {
        let (model, cost, last) = (self.trainer.model()?, self.trainer.cost(), self.trainer.is_done());
        let scores = self.measurer.measure(&model, last, stop)?;
        let rating = self.rate(&model, last, stop)?;
        self.save_models(&model)?;
        let (value_loss, prior_loss) = self.trainer.take_losses();
        // No two lines have the same games: the later one takes the earlier's place.
        let earlier = self.journal.lines.pop_if(|line| line.games == cost.games);
        let line = self.journal.lines.push_mut(Metrics {
            version: VERSION,
            games: cost.games,
            positions: cost.positions,
            seconds: cost.seconds,
            cpu_seconds: cost.cpu_seconds,
            value_loss: value_loss.or_else(|| earlier.as_ref()?.value_loss),
            prior_loss: prior_loss.or_else(|| earlier.as_ref()?.prior_loss),
            held_out: self.trainer.held_out(&model)?,
            scores,
            rating: rating.or_else(|| earlier.as_ref()?.rating),
        });
        self.events.iter().try_for_each(|events| events.add(line))?;
        self.journal.finished = last;
        self.folder.save_metrics(&self.journal.lines)
    }

    /// The CPU seconds that name the snapshot, if one is due.
    fn snapshot_due(&self) -> Option<u64> {
        self.is_snapshot_due().then(|| 1 << (self.trainer.cost().cpu_seconds as u64).max(1).ilog2())
    }

    /// A snapshot meets the one before it. The last model meets that of about a quarter of its CPU
    /// time, where a gain is large enough to show.
    fn rate(&self, model: &Model, last: bool, stop: &Stop) -> Result<Option<Rating>> {
        let snapshot = self.snapshot_due();
        let latest = if last { self.trainer.cost().cpu_seconds / 8f64.sqrt() } else { f64::MAX };
        let path = |seconds: u64| snapshot_path(self.folder.path(), seconds);
        let mut rated = self.journal.lines.iter().rev().filter_map(|line| Some((line.rating?.snapshot?, line.rating?)));
        let Some((seconds, base)) = rated.find(|&(seconds, _)| seconds as f64 <= latest && path(seconds).exists())
        else {
            let is_first = snapshot.is_some() && self.journal.lines.iter().all(|line| line.rating.is_none());
            return Ok(is_first.then_some(Rating { elo: 0.0, margin: 0.0, snapshot, against: None }));
        };
        if snapshot.is_none() && !last {
            return Ok(None);
        }
        let link = self.measurer.compare(model, &Model::load(path(seconds))?, stop)?;
        Ok(link.map(|(gain, ci @ [low, high])| Rating {
            elo: base.elo + gain,
            margin: base.margin.hypot((high - low) / 2.0),
            snapshot,
            against: Some((seconds, gain, ci)),
        }))
    }

    fn save_models(&mut self, model: &Model) -> Result<()> {
        if let Some(seconds) = self.snapshot_due() {
            self.folder.save_snapshot(model, seconds)?;
            self.journal.next_snapshot = seconds.saturating_mul(2);
        }
        model.save(self.folder.model_path())
    }

    fn checkpoint(&mut self) -> Result<()> {
        // The model comes first, since making it notices weights that have diverged.
        let model = self.trainer.model()?;
        self.checkpoints.save(self.trainer.config().checkpoint.keep, |state| {
            state.put_value(JOURNAL, &self.journal);
            self.trainer.save(state)
        })?;
        model.save(self.folder.model_path())
    }
}
