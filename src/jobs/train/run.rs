//! One run: check its settings, learn, evaluate and report.

use std::path::Path;
use std::sync::Arc;

use super::active::ActiveRun;
use super::measure::{MODEL, Measurer};
use super::{Run, TrainProgress, TrainSettings};
use crate::arena::Evaluation;

use crate::jobs::{AnyGame, EvalSettings, Games, evaluate};

use crate::players::MODEL_KEYS;

use crate::train::{Config, RunFolder, Trainer};
use crate::{Error, Result, Spec, Stop};

/// A run that has been checked and is ready to start.
pub(super) struct Prepared {
    pub trainer: Trainer,
    game: Arc<dyn AnyGame>,
    measurer: Measurer,
}

impl Prepared {
    pub(super) fn new(games: &Games, config: &Config, stop: &Stop) -> Result<Self> {
        let game = games.open(&config.game)?;
        let warmup = config
            .warmup
            .as_ref()
            .map(|warmup| game.open_model(&warmup.model).map_err(|error| error.at("`warmup.model`")));
        let mut trainer = Trainer::new(game.self_play(config)?, warmup.transpose()?)?;
        let (measurer, model) = (Measurer::new(game.clone(), config, stop)?, trainer.model()?);
        for (table, comparison) in [("[progress]", &config.progress), ("[evaluation]", &config.evaluation)] {
            measurer.check(&model, &comparison.players, comparison.games).map_err(|error| error.at(table))?;
        }
        Ok(Self { trainer, game, measurer })
    }

    /// Takes the weights of the model that the config starts from, if it names one.
    pub(super) fn load_start(&mut self) -> Result<()> {
        let Some(from) = self.trainer.config().from.clone() else { return Ok(()) };
        let started = self.game.open_model(&from).and_then(|model| self.trainer.start_from(&model));
        started.map_err(|error| error.at(format_args!("cannot start from `{}`", crate::input::excerpt(&from))))
    }

    pub(super) fn run(
        mut self,
        games: &Games,
        path: &Path,
        settings: &TrainSettings,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<Run> {
        if let Some(workers) = &games.workers {
            self.trainer.hand_to(workers.clone())?;
        }
        let folder = RunFolder::claim(path, settings.resume)?;
        let active = ActiveRun::open(&folder, &mut self.trainer, &self.measurer, settings.resume);
        let mut now = active.and_then(|active| active.learn(progress, stop)).map_err(|error| match error {
            Error::Failed(why) if folder.model_path().exists() => {
                Error::failed(format!("{why}. The last good model and checkpoint are in {}", path.display()))
            }
            other => other,
        })?;
        folder.save_heat_maps(&self.game.heat_maps(&self.trainer.model()?, self.trainer.config().seed)?)?;
        let (config, results) = (self.trainer.config(), path.join(Evaluation::FILE));
        // A run that had already finished keeps its results.
        let mut evaluation = Evaluation::load(&results).ok();
        if evaluation.is_none() && !settings.skip_evaluation && !config.evaluation.players.is_empty() {
            let tell = &mut |match_progress: &crate::jobs::EvalProgress| {
                now.evaluating = Some(match_progress.done);
                progress(&now);
            };
            evaluation.insert(evaluate(games, &final_match(config, path)?, tell, stop)?).save(&results)?;
        }
        Ok(Run {
            report: crate::jobs::report_with(games, &[path], None)?.report,
            model: folder.model_path(),
            folder: path.into(),
            game: config.game.clone(),
            seed: config.seed,
            cost: self.trainer.cost(),
            scores: now.scores,
            evaluation,
        })
    }
}

/// The config's evaluation, with the run folder for [`MODEL`], so that each spec works in `eval`.
fn final_match(config: &Config, run: &Path) -> Result<EvalSettings> {
    let with_model = |player: &String| {
        let mut spec = Spec::parse("player", player)?;
        for key in MODEL_KEYS {
            if spec.text(key).is_some_and(|value| value.eq_ignore_ascii_case(MODEL)) {
                // A bare name could be taken for a built-in evaluation's.
                let bare = run.components().count() == 1 && run.is_relative();
                spec.set(key, if bare { Path::new(".").join(run) } else { run.into() }.display());
            }
        }
        Ok(spec.to_string())
    };
    let players = config.evaluation.players.iter().map(with_model).collect::<Result<Vec<_>>>()?;
    let mut settings = EvalSettings::new(&config.game, &players);
    (settings.games, settings.threads, settings.gauntlet) = (Some(config.evaluation.games), Some(config.threads), true);
    Ok(settings)
}
