//! Learning in a run's folder, with measurements and checkpoints, from its last checkpoint on.
//!
//! The checkpoint is the truth. It holds the metrics too, and each resumption begins by putting the
//! other files back to what it says, so it does not matter between which two writes the last died.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::best::{Best, Finding};
use super::findings::has_collapsed;
use super::measure::{Effort, Measurer};
use super::run::Prepared;
use super::tensorboard::EventFile;
use super::{TrainProgress, TrainSettings, resume};
use crate::jobs::probcut;
use crate::model::{Model, snapshot_path};
use crate::report::DIVERGED_FILE;
use crate::store::{remove, write_atomically};
use crate::train::metrics::{Metrics, Rating, VERSION};
use crate::train::{Checkpoints, Config, DIVERGED, Interval, RunFolder, Trainer};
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

pub(super) struct ActiveRun {
    pub folder: RunFolder,
    pub trainer: Trainer,
    pub measurer: Measurer,
    pub best: Best,
    checkpoints: Checkpoints,
    journal: Journal,
    /// What the user should know about how the run was taken up.
    notes: Vec<String>,
    pub data_warnings: Vec<String>,
    wants_events: bool,
    events: Option<EventFile>,
    saved: Instant,
}

impl ActiveRun {
    /// Takes up the folder's run, or starts one. Nothing is changed until all is checked.
    pub fn open(folder: RunFolder, prepared: Prepared, settings: &TrainSettings) -> Result<Self> {
        let Prepared { mut trainer, measurer, mut best, data_warnings } = prepared;
        let (checkpoints, shown) = (Checkpoints::of(folder.path()), folder.path().display());
        let mut journal = Journal { config: String::new(), lines: Vec::new(), next_snapshot: 1, finished: false };
        let (mut notes, found) = (data_warnings.clone(), checkpoints.newest()?);
        if let Some(found) = &found {
            let at = |error: Error| error.at(found.path.display());
            journal = found.state.value(JOURNAL).map_err(at)?;
            let stored: Config = toml::from_str(&journal.config).map_err(|error| at(Error::input(error.message())))?;
            resume::check_same(folder.path(), &stored, trainer.config())?;
            trainer.restore(&found.state).map_err(at)?;
            best = Best::restore(&found.state, trainer.model()?).map_err(at)?;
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
        let (wants_events, saved) = (settings.tensorboard, Instant::now());
        let mut run = Self {
            folder,
            trainer,
            measurer,
            best,
            checkpoints,
            journal,
            notes,
            data_warnings,
            wants_events,
            events: None,
            saved,
        };
        // A budget that is already spent trains nothing, so the stored config still repeats the run.
        if !run.trainer.is_done() {
            run.go_on()?;
        } else {
            run.put_files_back()?;
        }
        Ok(run)
    }

    /// Makes the run ready to learn. A model that was finished, or is given another budget, stays the run's
    /// until a newer one beats it.
    pub fn go_on(&mut self) -> Result<()> {
        let config = self.trainer.config();
        let stored = toml::from_str::<Config>(&self.journal.config).ok();
        let was_finished = self.journal.finished || self.folder.has_results();
        let must_defend = was_finished || stored.as_ref().is_some_and(|stored| stored.budget != config.budget);
        if self.trainer.cost().games > 0 && (was_finished || !self.best.status.is_defending) {
            let start = Model::load(self.folder.model_path()).unwrap_or_else(|_| self.best.good.clone());
            if was_finished {
                self.folder.archive(&start)?;
            }
            self.best =
                if must_defend { Best::defending(start) } else { Best { start: Some(start), ..self.best.clone() } };
        }
        self.folder.save_config(config)?;
        (self.journal.config, self.journal.finished) = (config.to_toml()?, false);
        // A new run's first file after its config is a checkpoint, so that it can always be resumed.
        if must_defend || stored.is_none() {
            self.save_state()?;
        }
        self.put_files_back()
    }

    /// Makes the folder say what the checkpoint does.
    fn put_files_back(&mut self) -> Result<()> {
        remove(&self.folder.path().join(DIVERGED_FILE))?;
        if self.events.is_none() {
            self.events = EventFile::begin(self.folder.path(), self.wants_events, &self.journal.lines)?;
        }
        self.folder.save_metrics(&self.journal.lines)?;
        if self.journal.finished {
            // The stored model may have a better ProbCut fit than the checkpoint's.
            let path = self.folder.model_path();
            return Model::load(&path).map(drop).or_else(|_| self.best.good.save(&path));
        }
        self.folder.remove_snapshots_from(self.journal.next_snapshot)?;
        let newest = self.newest()?;
        self.offer(&newest)
    }

    pub fn is_finished(&self) -> bool {
        self.journal.finished
    }

    pub fn lines(&self) -> &[Metrics] {
        &self.journal.lines
    }

    /// Learns until the budget is spent.
    pub fn learn(&mut self, progress: &mut dyn FnMut(&TrainProgress), stop: &Stop) -> Result<()> {
        progress(&self.progress());
        while !self.trainer.is_done() {
            stop.check()?;
            // Once the budget is spent, the final measurement is only a round away.
            if self.trainer.spent() < 1.0 {
                self.keep_up(stop)?;
            }
            self.trainer.round(stop)?;
            progress(&self.progress());
        }
        self.finish(stop).map(|()| progress(&self.progress()))
    }

    /// Takes the measurement and the checkpoint that are due.
    pub fn keep_up(&mut self, stop: &Stop) -> Result<()> {
        if self.is_measurement_due() {
            self.measure(false, stop)?;
        }
        if self.saved.elapsed() >= self.trainer.config().checkpoint.every.0 { self.checkpoint() } else { Ok(()) }
    }

    /// Takes the final measurement, which settles the run's model.
    pub fn finish(&mut self, stop: &Stop) -> Result<()> {
        if self.journal.finished { Ok(()) } else { self.measure(true, stop).and_then(|()| self.save_state()) }
    }

    /// Leaves the folder as it should be after `error`, and returns the error to report. An interruption saves a
    /// checkpoint. Anything else leaves the last one, and divergence puts the last good model back.
    pub fn settle(&mut self, error: Error) -> Error {
        let Error::Failed(why) = &error else {
            return if error == Error::Interrupted { self.checkpoint().err().unwrap_or(error) } else { error };
        };
        let why = format!("{why}. The last good model and checkpoint are in {}", self.folder.path().display());
        if why.starts_with(DIVERGED)
            && let Err(error) = self
                .save_good_model()
                .and_then(|()| write_atomically(&self.folder.path().join(DIVERGED_FILE), format!("{why}\n").as_bytes()))
        {
            return error;
        }
        Error::failed(why)
    }

    pub fn progress(&self) -> TrainProgress {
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

    /// The learner's model, whether or not the run offers it.
    pub fn newest(&mut self) -> Result<Model> {
        Ok(self.best.with_inherited_fit(self.trainer.model()?))
    }

    fn is_measurement_due(&self) -> bool {
        let Some(line) = self.journal.lines.last() else { return true };
        let (config, cost) = (self.trainer.config(), self.trainer.cost());
        let before = config.budget.spent(&line.cost());
        let is_time = match config.progress.every {
            // A caller's own loop may go far past the budget.
            None => config.budget.spent(&cost) >= before + INTERVAL * before.max(1.0),
            Some(Interval::Games(games)) => cost.games >= line.games + u64::from(games.get()),
            Some(Interval::Cpu(span)) => cost.cpu_seconds >= line.cpu_seconds + span.0.as_secs_f64(),
        };
        is_time || self.snapshot_due().is_some()
    }

    /// Adds a line to the metrics, and decides which model the run offers. An interruption changes nothing.
    pub fn measure(&mut self, is_last: bool, stop: &Stop) -> Result<()> {
        let (newest, cost) = (self.newest()?, self.trainer.cost());
        let ([value_loss, prior_loss], mut lines) = (self.trainer.losses(), self.journal.lines.clone());
        // No two lines have the same games: the later one takes the earlier's place.
        let earlier = lines.pop_if(|line| line.games == cost.games);
        lines.push(Metrics {
            version: VERSION,
            games: cost.games,
            positions: cost.positions,
            seconds: cost.seconds,
            cpu_seconds: cost.cpu_seconds,
            value_loss: value_loss.or_else(|| earlier.as_ref()?.value_loss),
            prior_loss: prior_loss.or_else(|| earlier.as_ref()?.prior_loss),
            held_out: self.trainer.held_out(&newest)?,
            scores: self.measurer.measure(&newest, is_last, stop)?,
            rating: self.rate(&newest, is_last, stop)?.or_else(|| earlier.as_ref()?.rating),
        });
        let finding =
            Finding { has_collapsed: has_collapsed(&lines, newest.info().unit), is_last, positions: cost.positions };
        let effort = if is_last { Effort::Final } else { Effort::Progress };
        let mut best =
            self.best.after(&newest, finding, |model, start| self.measurer.duel(model, start, effort, stop))?;
        if is_last && !best.status.is_defending {
            best.good = best.with_inherited_fit(probcut::after_training(
                &*self.measurer.game,
                best.good.clone(),
                cost.positions,
                stop,
            )?);
        }

        (self.best, self.journal.lines, self.journal.finished) = (best, lines, is_last);
        self.trainer.clear_losses();
        if let Some(seconds) = self.snapshot_due() {
            self.folder.save_snapshot(&newest, seconds)?;
            self.journal.next_snapshot = seconds.saturating_mul(2);
        }
        self.offer(&newest)?;
        self.events.iter().zip(self.journal.lines.last()).try_for_each(|(events, line)| events.add(line))?;
        self.folder.save_metrics(&self.journal.lines)
    }

    /// The CPU seconds that name the snapshot, if one is due.
    fn snapshot_due(&self) -> Option<u64> {
        let seconds = self.trainer.cost().cpu_seconds as u64;
        (seconds >= self.journal.next_snapshot).then(|| 1 << seconds.max(1).ilog2())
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
        let link = self.measurer.elo_gain(model, &Model::load(path(seconds))?, stop)?;
        Ok(link.map(|(gain, ci @ [low, high])| Rating {
            elo: base.elo + gain,
            margin: base.margin.hypot((high - low) / 2.0),
            snapshot,
            against: Some((seconds, gain, ci)),
        }))
    }

    /// Writes the run's model, and `newest` beside it if that is another.
    fn offer(&self, newest: &Model) -> Result<()> {
        self.folder.save_newest(Some(newest).filter(|_| self.best.status.is_behind))?;
        if self.best.status.is_behind || self.journal.finished {
            self.save_good_model()
        } else {
            self.folder.replace_model(newest)
        }
    }

    fn save_good_model(&self) -> Result<()> {
        // The results of a finished model stay for as long as it does.
        let is_in_place =
            self.best.status.is_defending && self.folder.has_results() && self.folder.model_path().exists();
        if is_in_place { Ok(()) } else { self.folder.replace_model(&self.best.good) }
    }

    pub fn checkpoint(&mut self) -> Result<()> {
        if self.journal.finished {
            return Ok(());
        }
        // The model comes first, since making it notices weights that have diverged.
        let newest = self.newest()?;
        self.save_state()?;
        self.offer(&newest)
    }

    fn save_state(&mut self) -> Result<()> {
        self.checkpoints.save(self.trainer.config().checkpoint.keep, |state| {
            state.put_value(JOURNAL, &self.journal);
            self.best.save(state)?;
            self.trainer.save(state)
        })?;
        self.saved = Instant::now();
        Ok(())
    }
}
