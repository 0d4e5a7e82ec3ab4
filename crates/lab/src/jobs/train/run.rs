//! One run: check its settings, learn, evaluate and report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::active::ActiveRun;
use super::measure::{MODEL, Measurer};
use super::warnings::{trend, warnings};
use super::{Run, TrainProgress, TrainSettings};
use crate::arena::{Evaluation, model_files};
use crate::dynamic::DynGame;
use crate::jobs::{EvalSettings, Games, Report, base_folder, evaluate, probcut, report_with};
use crate::players::MODEL_KEYS;
use crate::report::DIVERGED_FILE;
use crate::store::{remove, write_atomically};
use crate::train::{Config, DIVERGED, RunFolder, Trainer};
use crate::{Error, Result, Spec, Stop};

/// A run that has been checked and is ready to start.
pub(super) struct Prepared {
    pub trainer: Trainer,
    game: Arc<dyn DynGame>,
    measurer: Measurer,
    /// Where relative model paths start from; empty for the working folder.
    base: PathBuf,
}

impl Prepared {
    /// `resumed` is the folder of the run to go on with.
    pub(super) fn new(games: &Games, config: &Config, resumed: Option<&Path>, stop: &Stop) -> Result<Self> {
        let (mut game, base) = (games.open(&config.game)?, base_folder::recall(resumed));
        if !base.as_os_str().is_empty() {
            game = game.with_models(model_files(&players(config), &base)?);
        }
        let open = |name: &str| game.open_model(&base.join(name).to_string_lossy()).or_else(|_| game.open_model(name));
        let warmup =
            config.warmup.as_ref().map(|warmup| open(&warmup.model).map_err(|error| error.at("`warmup.model`")));
        let mut trainer = Trainer::new(game.self_play(config)?, warmup.transpose()?)?;
        let (measurer, model) = (Measurer::new(game.clone(), config, stop)?, trainer.model()?);
        for (table, comparison) in [("[progress]", &config.progress), ("[evaluation]", &config.evaluation)] {
            measurer.check(&model, &comparison.players, comparison.games).map_err(|error| error.at(table))?;
        }
        Ok(Self { trainer, game, measurer, base })
    }

    /// Takes the weights of the model that the config starts from, if it names one.
    pub(super) fn load_start(&mut self) -> Result<()> {
        let Some(from) = self.trainer.config().from.clone() else { return Ok(()) };
        let started = self.game.open_model(&from).and_then(|model| self.trainer.start_from(&model));
        started.map_err(|error| error.at(format_args!("cannot start from `{}`", crate::input::excerpt(&from))))
    }

    /// A run that diverges is no error here, but has [`Run::diverged`].
    pub(super) fn run(
        mut self,
        games: &Games,
        path: &Path,
        settings: &TrainSettings,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<(Run, Report)> {
        if let (Some(workers), None) = (&games.workers, &self.trainer.config().data) {
            self.trainer.hand_to(workers.clone())?;
        }
        let folder = RunFolder::claim(path, settings.resume)?;
        let config = self.trainer.config().clone();
        let learned = ActiveRun::open(&folder, &mut self.trainer, &self.measurer, settings).and_then(|active| {
            let warmup = config.warmup.as_ref().map(|warmup| warmup.model.as_str());
            base_folder::remember(path, &players(&config), warmup)?;
            remove(&path.join(DIVERGED_FILE))?;
            active.learn(progress, stop)
        });
        let with_report = |run: Run| {
            report_with(games, &[path], None).map(|report| (Run { report: report.report.clone(), ..run }, report))
        };
        let mut run = Run {
            report: PathBuf::new(),
            model: folder.model_path(),
            folder: path.into(),
            game: config.game.clone(),
            seed: config.seed,
            cost: self.trainer.cost(),
            scores: Vec::new(),
            held_out: None,
            evaluation: None,
            diverged: false,
            trend: None,
            warnings: Vec::new(),
        };
        let (mut now, lines) = match learned {
            Err(Error::Failed(why)) if folder.model_path().exists() => {
                let why = format!("{why}. The last good model and checkpoint are in {}", path.display());
                if !why.starts_with(DIVERGED) {
                    return Err(Error::failed(why));
                }
                write_atomically(&path.join(DIVERGED_FILE), format!("{why}\n").as_bytes())?;
                return with_report(Run { diverged: true, warnings: vec![why], ..run });
            }
            other => other?,
        };
        let model = probcut::after_training(&*self.game, self.trainer.model()?, stop)?;
        model.save(folder.model_path())?;
        folder.save_heat_maps(&crate::train::heat_maps(&*self.game, &model, self.trainer.config().seed)?)?;
        let results = path.join(Evaluation::FILE);
        // A run that had already finished keeps its results.
        run.evaluation = Evaluation::load(&results).ok();
        if run.evaluation.is_none() && !settings.skip_evaluation && !config.evaluation.players.is_empty() {
            let tell = &mut |match_progress: &crate::jobs::EvalProgress| {
                now.evaluating = Some(match_progress.done);
                progress(&now);
            };
            let last = final_match(&config, path, &self.base)?;
            run.evaluation.insert(evaluate(games, &last, tell, stop)?).save(&results)?;
        }
        with_report(Run {
            scores: now.scores,
            held_out: now.held_out,
            trend: trend(&lines),
            warnings: warnings(&lines, model.info().unit),
            ..run
        })
    }
}

fn players(config: &Config) -> Vec<String> {
    [&config.progress.players[..], &config.evaluation.players].concat()
}

/// The config's evaluation, with the run folder for [`MODEL`], so that each spec works in `eval`.
fn final_match(config: &Config, run: &Path, base: &Path) -> Result<EvalSettings> {
    // The run's path is from the working folder, and must not be looked for in `base`.
    let run = &std::path::absolute(run).ok().filter(|_| base.is_absolute()).unwrap_or(run.into());
    let with_model = |player: &String| {
        let mut spec = Spec::parse("player", player)?;
        for key in MODEL_KEYS {
            if spec.text(key).is_some_and(|value| value.eq_ignore_ascii_case(MODEL)) {
                // A bare name could be taken for a built-in evaluation's.
                let bare = run.components().count() == 1 && run.is_relative();
                spec.set(key, if bare { Path::new(".").join(run) } else { run.clone() }.display());
            }
        }
        Ok(spec.to_string())
    };
    let players = config.evaluation.players.iter().map(with_model).collect::<Result<Vec<_>>>()?;
    let mut settings = EvalSettings::new(&config.game, &players);
    (settings.games, settings.threads, settings.gauntlet) = (Some(config.evaluation.games), Some(config.threads), true);
    settings.base = base.into();
    Ok(settings)
}
