//! The training job: learn by self-play, compare with the hand-written players, and report.

mod active;
mod best;
mod findings;
mod general;
mod measure;
mod resume;
mod run;
mod settings;
mod sources;
mod starts;
mod stepwise;
mod tensorboard;
mod unused_keys;

use std::path::{Path, PathBuf};

use serde::Serialize;

use run::Prepared;
use settings::Sibling;
pub use settings::TrainSettings;
pub(crate) use starts::open_self_play;
pub use stepwise::StepwiseRun;

use super::{Games, StudyRow};
use crate::arena::Evaluation;
use crate::model::Cost;
use crate::report::{REPORT_PAGE, check_replaceable};
use crate::store::Claim;
pub use crate::train::metrics::{HeldOut, Score, ScoreKind};
use crate::train::{RunFolder, Trainer};
use crate::{Error, Result, Stop};

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrainProgress {
    /// The run's folder.
    pub folder: PathBuf,
    /// The share of the budget that is spent, from 0 to 1.
    pub done: f64,
    /// The work so far.
    pub cost: Cost,
    /// The latest measurement of strength.
    pub scores: Vec<Score>,
    /// The value's mean squared error between the last two measurements.
    pub value_loss: Option<f64>,
    /// The prior's cross-entropy over the same samples.
    pub prior_loss: Option<f64>,
    /// The latest losses on the held-out part, in a run that learns from data.
    pub held_out: Option<HeldOut>,
    /// Once learning is over, the share of the final evaluation that is done.
    pub evaluating: Option<f64>,
    /// How the run was resumed, in sentences for the user.
    pub notes: Vec<String>,
}

/// A finished run.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The run folder.
    pub folder: PathBuf,
    /// The model file in it.
    pub model: PathBuf,
    /// The report in it.
    pub report: PathBuf,
    /// The game's spec.
    pub game: String,
    /// The seed of the weights and of self-play.
    pub seed: u64,
    /// What the learning took.
    #[serde(flatten)]
    pub cost: Cost,
    /// Its CPU time, with that of the models that it started from.
    pub total_cpu_seconds: f64,
    /// The last progress measurement.
    pub scores: Vec<Score>,
    /// The losses on the held-out part, if it learned from data.
    pub held_out: Option<HeldOut>,
    /// The final comparison, unless it was left out.
    pub evaluation: Option<Evaluation>,
    /// The new model's match with the one that `from` or `resume` began with.
    pub against_start: Option<Evaluation>,
    /// How the model compares with the game's built-in one, in a sentence.
    pub against_built_in: Option<String>,
    /// The file with the newest weights, if `model` is an earlier and better one.
    pub newest: Option<PathBuf>,
    /// Whether training diverged, which leaves the last good model. Among siblings the others go on.
    pub diverged: bool,
    /// Whether it was still improving at the end, and what a longer run would gain; `None` if it could not be measured.
    pub trend: Option<String>,
    /// What went wrong, in sentences.
    pub warnings: Vec<String>,
}

/// What a training job made.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Training {
    /// The run folder, or the folder of the sibling runs.
    pub folder: PathBuf,
    /// The run's report, or one that lays the siblings over each other.
    pub report: PathBuf,
    /// The one run, or each sibling.
    pub runs: Vec<Run>,
    /// Whether the learned player is the stronger, in words, over all the runs.
    pub verdict: String,
    /// The results of each setting, across its seeds.
    pub study: Vec<StudyRow>,
}

/// Trains each run that `settings` ask for, one after another. The calling thread calls
/// `progress` after each round of games.
///
/// # Errors
/// Bad settings, before any work starts; a folder that cannot be written; training that diverges in
/// every run, which leaves the last good model; or [`Error::Interrupted`], which saves a checkpoint to resume.
pub fn train(
    games: &Games,
    settings: &TrainSettings,
    progress: &mut dyn FnMut(&TrainProgress),
    stop: &Stop,
) -> Result<Training> {
    let settings = &settings.resolved()?;
    let (checked, first) = CheckedRuns::new(games, settings, stop)?;
    let (mut first, mut runs, mut own_report) = (Some(first), Vec::new(), None);
    let CheckedRuns { siblings, folder, .. } = &checked;
    let _claim = settings
        .is_study()
        .then(|| Claim::folder(folder, || check_folder(folder, siblings, settings.resume)))
        .transpose()?;
    for sibling in siblings {
        let prepared = first.take().map_or_else(|| sibling.prepare(games, settings, Some(folder), stop), Ok)?;
        let (run, report) =
            prepared.start(games, &sibling.path(folder), settings)?.run(games, settings, progress, stop)?;
        runs.push(run);
        own_report = Some(report).filter(|_| sibling.name.is_empty());
    }
    let folders: Vec<&PathBuf> = runs.iter().map(|run| &run.folder).collect();
    let super::Report { report, verdict, study, .. } =
        own_report.map_or_else(|| super::report_with(games, &folders, Some(folder)), Ok)?;
    if runs.iter().all(|run| run.diverged) {
        return Err(Error::failed(runs[0].warnings.concat()));
    }
    Ok(Training { folder: folder.clone(), report, runs, verdict, study })
}

/// A job's runs, all checked, and their folder.
struct CheckedRuns {
    siblings: Vec<Sibling>,
    folder: PathBuf,
}

impl CheckedRuns {
    /// Also returns the first run, ready to start. Only one at a time is kept in memory.
    fn new(games: &Games, settings: &TrainSettings, stop: &Stop) -> Result<(Self, Prepared)> {
        let siblings = settings.siblings(games)?;
        let name = settings.name(&siblings[0].config);
        let given = settings.out.clone().or_else(|| RunFolder::latest(&name).filter(|_| settings.resume));
        if let Some(folder) = &given {
            check_folder(folder, &siblings, settings.resume)?;
        }
        // The command that began a run must always resume it.
        if given.as_ref().is_none_or(|folder| RunFolder::config_in(&siblings[0].path(folder)).is_none()) {
            unused_keys::check(games, settings, &siblings.iter().map(|sibling| &sibling.config).collect::<Vec<_>>())?;
        }
        for sibling in &siblings[1..] {
            sibling.prepare(games, settings, given.as_deref(), stop)?;
        }
        let first = siblings[0].prepare(games, settings, given.as_deref(), stop)?;
        Ok((Self { siblings, folder: given.map_or_else(|| RunFolder::reserve(&name), Ok)? }, first))
    }
}

impl Sibling {
    /// Checks the run, which may be one to resume in the job's `folder`.
    fn prepare(&self, games: &Games, settings: &TrainSettings, folder: Option<&Path>, stop: &Stop) -> Result<Prepared> {
        let earlier = folder.filter(|_| settings.resume).map(|folder| self.path(folder));
        let mut config = earlier.as_ref().map_or_else(|| Ok(self.config.clone()), |path| self.resuming(path))?;
        config.anchor_files(Path::new(&settings.config).parent().unwrap_or(Path::new("")));
        Prepared::new(games, &config, earlier.as_deref(), !settings.skip_evaluation, stop)
    }
}

fn check_folder(folder: &Path, siblings: &[Sibling], resume: bool) -> Result<()> {
    if !resume || siblings[0].name.is_empty() || Claim::is_vacant(folder) {
        return RunFolder::check(folder, resume);
    }
    if RunFolder::config_in(folder).is_some() {
        let folder = folder.display();
        return Err(Error::input(format!("{folder} holds a single run; resume it without --seeds and --sweep")));
    }
    if !siblings.iter().any(|sibling| sibling.path(folder).is_dir()) {
        let folder = folder.display();
        return Err(Error::input(format!(
            "{folder} holds no run of this study; repeat its --seeds and --sweep, or choose another --out"
        )));
    }
    check_replaceable(folder, REPORT_PAGE)?;
    siblings.iter().try_for_each(|sibling| RunFolder::check(&sibling.path(folder), true))
}

/// Learns by the first run's settings with no folder and no measurements, for a benchmark.
pub(super) fn learn_only(games: &Games, config: &str, mut set: Vec<String>, stop: &Stop) -> Result<Trainer> {
    set.extend(["progress.players=[]", "evaluation.players=[]"].map(String::from));
    let settings = TrainSettings { set, ..TrainSettings::new(config) };
    let mut trainer = Prepared::new(games, &settings.siblings(games)?[0].config, None, false, stop)?.trainer;
    while trainer.spent() < 1.0 {
        trainer.round(stop)?;
    }
    Ok(trainer)
}
