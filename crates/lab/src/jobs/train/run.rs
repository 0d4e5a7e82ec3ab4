//! One run: check its settings, learn, evaluate and report.

use std::path::Path;

use super::active::ActiveRun;
use super::best::Best;
use super::findings::{comparison, trend, warnings};
use super::measure::{Effort, Measurer, model_keys};
use super::{Run, TrainProgress, TrainSettings, open_self_play};
use crate::arena::{Evaluation, model_files};
use crate::jobs::{EvalProgress, EvalSettings, Games, Report, base_folder, evaluate, report_with};
use crate::model::Model;
use crate::train::{Checkpoints, Config, DIVERGED, RunFolder, Trainer, heat_maps};
use crate::{Error, Result, Spec, Stop};

/// A run that has been checked and is ready to start.
pub(super) struct Prepared {
    pub trainer: Trainer,
    pub measurer: Measurer,
    pub best: Best,
    pub data_warnings: Vec<String>,
}

impl Prepared {
    /// `resumed` is the folder of the run to go on with.
    pub fn new(games: &Games, config: &Config, resumed: Option<&Path>, evaluates: bool, stop: &Stop) -> Result<Self> {
        let (mut game, base) = (games.open(&config.game)?, base_folder::recall(resumed));
        if !base.as_os_str().is_empty() {
            game = game.with_models(model_files(&players(config), &base, &[])?);
        }
        let (config, data_warnings) = super::sources::check(games, &*game, config, resumed)?;
        let config = &config;
        let open = |name: &str| game.open_model(&base.join(name).to_string_lossy()).or_else(|_| game.open_model(name));
        let warmup =
            config.warmup.as_ref().map(|warmup| open(&warmup.model).map_err(|error| error.at("`warmup.model`")));
        let mut trainer = Trainer::new(open_self_play(games, &*game, config)?, warmup.transpose()?)?;
        // A checkpoint has all that it needs of the starting model, whose file may be gone.
        let best = match config.from.as_ref().filter(|_| !resumed.is_some_and(|run| Checkpoints::of(run).exist())) {
            None => Best::new(trainer.model()?),
            Some(from) => game
                .open_model(from)
                .and_then(|model| trainer.start_from(&model).map(|()| Best::defending(model)))
                .map_err(|error| error.at(format_args!("cannot start from `{}`", crate::input::excerpt(from))))?,
        };
        let measurer = Measurer::new(game, config, &trainer.model()?, evaluates, stop)?;
        Ok(Self { trainer, measurer, best, data_warnings })
    }

    /// Takes the folder, and the run in it if there is one.
    pub fn start(mut self, games: &Games, path: &Path, settings: &TrainSettings) -> Result<ActiveRun> {
        if let (Some(workers), None) = (&games.workers, &self.trainer.config().data) {
            self.trainer.hand_to(workers.clone())?;
        }
        let run = ActiveRun::open(RunFolder::claim(path, settings.resume)?, self, settings)?;
        let config = run.trainer.config();
        let (warmup, data) = (config.warmup.iter(), config.data.iter());
        let paths = warmup.map(|warmup| &*warmup.model).chain(data.map(|data| &*data.path));
        base_folder::remember(path, &players(config), paths)?;
        Ok(run)
    }
}

impl ActiveRun {
    /// Learns until the budget is spent, and concludes. A run that diverges is no error here, but has
    /// [`Run::diverged`].
    pub(super) fn run(
        mut self,
        games: &Games,
        settings: &TrainSettings,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<(Run, Report)> {
        match self.learn(progress, stop).map_err(|error| self.settle(error)) {
            Ok(()) => self.conclude(games, settings, progress, stop),
            Err(Error::Failed(why)) if why.starts_with(DIVERGED) => {
                with_report(games, Run { diverged: true, warnings: vec![why], ..self.bare_result() })
            }
            Err(Error::Interrupted) => {
                // The interruption is the news, whether or not the curve so far can be drawn.
                report_with(games, &[self.folder.path()], None).ok();
                Err(Error::Interrupted)
            }
            Err(error) => Err(error),
        }
    }

    /// Evaluates the model of a run that has finished learning, and writes the report.
    pub(super) fn conclude(
        &self,
        games: &Games,
        settings: &TrainSettings,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<(Run, Report)> {
        let (path, config, mut now) = (self.folder.path(), self.trainer.config(), self.progress());
        let (model, game, status) = (Model::load(self.folder.model_path())?, &*self.measurer.game, &self.best.status);
        self.folder.save_heat_maps(&heat_maps(game, &model, config.seed)?)?;
        let results = path.join(Evaluation::FILE);
        // A model that was already finished keeps its results.
        let mut evaluation = Evaluation::load(&results).ok();
        let evaluates = !settings.skip_evaluation && !config.evaluation.players.is_empty();
        if evaluation.is_none() && evaluates {
            let tell = &mut |match_progress: &EvalProgress| {
                now.evaluating = Some(match_progress.done);
                progress(&now);
            };
            let last = final_match(config, path, &base_folder::recall(Some(path)))?;
            evaluation.insert(evaluate(games, &last, tell, stop)?).save(&results)?;
        }
        let built_in = (evaluates && !settings.is_study()).then(|| game.open_model("learned").ok());
        let built_in = built_in.flatten().filter(|built_in| built_in.info() != model.info());
        let duel =
            built_in.map(|built_in| self.measurer.duel(&model, &built_in, Effort::Progress, stop)).transpose()?;
        let (run, mut report) = with_report(
            games,
            Run {
                scores: now.scores,
                held_out: now.held_out,
                evaluation,
                against_start: status.against_start.clone(),
                against_built_in: duel.and_then(|duel| comparison("The model", "the built-in one, `learned`", &duel)),
                newest: status.is_behind.then(|| path.join(RunFolder::NEWEST_FILE)),
                trend: trend(self.lines()).filter(|_| !status.is_behind),
                warnings: [
                    self.data_warnings.clone(),
                    warnings(self.lines(), model.info().unit, config.from.is_none()),
                ]
                .concat(),
                ..self.bare_result()
            },
        )?;
        let sentences =
            [Some(report.verdict).filter(|verdict| !verdict.is_empty()), self.best.verdict(run.newest.as_deref())];
        report.verdict = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Ok((run, report))
    }

    fn bare_result(&self) -> Run {
        Run {
            folder: self.folder.path().into(),
            model: self.folder.model_path(),
            game: self.trainer.config().game.clone(),
            seed: self.trainer.config().seed,
            cost: self.trainer.cost(),
            total_cpu_seconds: self.trainer.total_cost().cpu_seconds,
            ..Run::default()
        }
    }
}

fn with_report(games: &Games, run: Run) -> Result<(Run, Report)> {
    report_with(games, &[&run.folder], None).map(|report| (Run { report: report.report.clone(), ..run }, report))
}

fn players(config: &Config) -> Vec<String> {
    let matches = config.progress.players.iter().chain(&config.evaluation.players);
    matches.chain(config.selfplay.fixed_opponents()).cloned().collect()
}

/// The config's evaluation, with the run folder for `MODEL`, so that each spec works in `eval`.
fn final_match(config: &Config, run: &Path, base: &Path) -> Result<EvalSettings> {
    // The run's path is from the working folder, and must not be looked for in `base`.
    let run = &std::path::absolute(run).ok().filter(|_| base.is_absolute()).unwrap_or(run.into());
    let with_model = |player: &String| {
        let mut spec = Spec::parse("player", player)?;
        // A bare name could be taken for a built-in evaluation's.
        let bare = run.components().count() == 1 && run.is_relative();
        for key in model_keys(&spec) {
            spec.set(key, if bare { Path::new(".").join(run) } else { run.clone() }.display());
        }
        Ok(spec.to_string())
    };
    let players = config.evaluation.players.iter().map(with_model).collect::<Result<Vec<_>>>()?;
    let mut settings = EvalSettings::new(&config.game, &players);
    (settings.games, settings.threads, settings.gauntlet) = (Some(config.evaluation.games), Some(config.threads), true);
    // Seeds that shared their openings would share their luck, which an interval across them cannot see.
    (settings.seed, settings.base) = (config.seed, base.into());
    settings.openings.clone_from(&config.evaluation.openings);
    Ok(settings)
}
