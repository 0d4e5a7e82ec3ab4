//! The command line, training and evaluation. Settings and results cross as JSON.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use plyground::Error;
use plyground::jobs::{
    self, AccuracySettings, EvalProgress, EvalSettings, SelfPlayData, SelfPlaySettings, TrainProgress, TrainSettings,
    TuneProgress, TuneSettings,
};
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::errors::exception;
use crate::guests::Guests;
use crate::state::State;
use crate::watch::Watch;
use crate::{network, workers};

#[pyfunction]
pub fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| plyground::cli::run(arguments))
}

/// A `plyground._jobs.TrainArguments`.
#[derive(FromPyObject)]
pub struct TrainArguments {
    config: String,
    changes: Vec<String>,
    out: Option<PathBuf>,
    resume: bool,
    evaluate: bool,
    tensorboard: bool,
    guests: Guests,
}

impl TrainArguments {
    pub fn into_settings(self) -> (TrainSettings, Guests) {
        let mut settings = TrainSettings::new(&self.config);
        (settings.set, settings.out, settings.resume) = (self.changes, self.out, self.resume);
        (settings.skip_evaluation, settings.tensorboard) = (!self.evaluate, self.tensorboard);
        (settings, self.guests)
    }
}

pub fn progress_json(now: &TrainProgress) -> serde_json::Value {
    let (folder, cost) = (now.folder.to_string_lossy(), now.cost);
    json!({
        "folder": folder, "done": now.done, "games": cost.games, "seconds": cost.seconds,
        "cpu_seconds": cost.cpu_seconds, "scores": now.scores, "evaluating": now.evaluating, "notes": now.notes,
        "positions": cost.positions, "value_loss": now.value_loss, "prior_loss": now.prior_loss,
        "held_out": now.held_out,
    })
}

#[pyfunction]
pub fn train(
    py: Python<'_>,
    arguments: TrainArguments,
    seeds: Vec<u64>,
    sweeps: Vec<String>,
    progress: Option<Py<PyAny>>,
    pool: Option<Bound<'_, PyAny>>,
) -> PyResult<String> {
    let (mut settings, guests) = arguments.into_settings();
    (settings.seeds, settings.sweeps) = (seeds, sweeps);
    let watch = Watch::default();
    let games = workers::attach(guests.games(py, &watch)?, pool, &watch)?;
    let mut tell = |now: &TrainProgress| report(&watch, progress.as_ref(), &progress_json(now));
    json(&watch.aside(py, || jobs::train(&games, &settings, &mut tell, &watch.stop()))?)
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn evaluate(
    py: Python<'_>,
    settings: &str,
    answers: BTreeMap<String, Vec<f64>>,
    out: Option<PathBuf>,
    resume: bool,
    guests: Guests,
    progress: Option<Py<PyAny>>,
    pool: Option<Bound<'_, PyAny>>,
) -> PyResult<String> {
    let mut settings: EvalSettings =
        serde_json::from_str(settings).map_err(|cause| exception(Error::input(format!("bad setting: {cause}"))))?;
    (settings.out, settings.resume, settings.answers) = (out, resume, answers);
    let watch = Watch::default();
    let games = workers::attach(guests.games(py, &watch)?, pool, &watch)?;
    let mut tell = |now: &EvalProgress| {
        let current = now.current;
        let now = json!({"done": now.done, "games": current.games, "planned": current.planned, "score": current.score});
        report(&watch, progress.as_ref(), &now);
    };
    json(&watch.aside(py, || jobs::evaluate(&games, &settings, &mut tell, &watch.stop()))?)
}

#[pyfunction]
pub fn tune(
    py: Python<'_>,
    settings: &str,
    answers: BTreeMap<String, Vec<f64>>,
    out: Option<PathBuf>,
    resume: bool,
    guests: Guests,
    progress: Option<Py<PyAny>>,
) -> PyResult<String> {
    let mut settings: TuneSettings =
        serde_json::from_str(settings).map_err(|cause| exception(Error::input(format!("bad setting: {cause}"))))?;
    (settings.out, settings.resume, settings.answers) = (out, resume, answers);
    let watch = Watch::default();
    let games = guests.games(py, &watch)?;
    let mut tell = |now: &TuneProgress| report(&watch, progress.as_ref(), &json!(now));
    json(&watch.aside(py, || jobs::tune(&games, &settings, &mut tell, &watch.stop()))?)
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn accuracy(
    py: Python<'_>,
    game: &str,
    player: &str,
    positions: Option<PathBuf>,
    random: usize,
    remaining: usize,
    seed: u64,
    threads: Option<usize>,
    guests: Guests,
) -> PyResult<String> {
    let mut settings = AccuracySettings::new(game, player);
    (settings.positions, settings.random, settings.remaining) = (positions, random, remaining);
    (settings.seed, settings.threads) = (seed, threads);
    let watch = Watch::default();
    let games = guests.games(py, &watch)?;
    json(&watch.aside(py, || jobs::accuracy(&games, &settings, &mut |_| {}, &watch.stop()))?)
}

#[pyfunction]
pub fn analyze(py: Python<'_>, state: &State, player: &str, seed: u64, guests: Guests) -> PyResult<String> {
    let (watch, setups) = (Watch::default(), [state.setup(seed)?]);
    let games = guests.games(py, &watch)?;
    json(&watch.aside(py, || jobs::analyze(&games, &setups, player, &mut |_| {}, &watch.stop()))?[0])
}

/// `guide` is a network, or what names a model.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn selfplay(
    game: &str,
    guide: &Bound<'_, PyAny>,
    out: PathBuf,
    numbers: (u64, u32, usize, f64, u64, usize),
    batch: u64,
    guests: Guests,
    progress: Option<Py<PyAny>>,
) -> PyResult<String> {
    let (count, sims, random_plies, lambda, seed, threads) = numbers;
    let (py, watch, mut settings) = (guide.py(), Watch::default(), SelfPlaySettings::new(out));
    (settings.game, settings.games, settings.sims) = (Some(game.into()), count, sims);
    (settings.random_plies, settings.lambda, settings.seed, settings.threads) = (random_plies, lambda, seed, threads);
    let games = guests.games(py, &watch)?;
    let tell = &mut |now: &SelfPlayData| {
        let now = json!({"done": now.games as f64 / count as f64, "games": now.games, "positions": now.positions});
        report(&watch, progress.as_ref(), &now);
    };
    let data = if let Ok(reference) = guide.extract::<String>() {
        watch.aside(py, || {
            jobs::self_play(&games, &jobs::open_model(&games, &reference, Some(game))?, &settings, tell, &watch.stop())
        })
    } else {
        let network = network::new("model", guide.clone().unbind(), &watch);
        watch.aside(py, || jobs::self_play_with_network(&games, &network, batch, &settings, tell, &watch.stop()))
    };
    json(&data?)
}

#[pyfunction]
pub fn write_report(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    out: Option<PathBuf>,
    legend: Vec<String>,
) -> PyResult<String> {
    let write = || jobs::report_with_legend(&jobs::Games::built_in(), &folders, out.as_deref(), &legend);
    json(&py.detach(write).map_err(exception)?)
}

fn report(watch: &Watch, progress: Option<&Py<PyAny>>, now: &serde_json::Value) {
    if let Some(progress) = progress {
        // The watch keeps an exception, and stops the job.
        watch.call(|py| progress.call1(py, (now.to_string(),)).map(drop)).ok();
    }
}

pub fn json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| exception(Error::failed(format!("cannot encode the result: {cause}"))))
}
