//! One run: check its settings, learn, evaluate and report.

use std::path::Path;

use super::gauge::{GameGauge, Gauge, MODEL};
use super::sitting::Sitting;
use super::{Run, TrainProgress, TrainSettings};
use crate::arena::Evaluation;
use crate::game::Game;
use crate::jobs::{EvalSettings, Games, evaluate};
use crate::model::Model;
use crate::players::{Catalog, MODEL_KEYS};
use crate::train::metrics::HeatMaps;
use crate::train::{Config, RunFolder, Trainer, heat_maps};
use crate::{Error, Result, Spec, Stop};

type DrawMaps = dyn Fn(&Model) -> Result<HeatMaps>;

/// A run that has been checked and is ready to start.
pub(crate) struct Prepared {
    trainer: Trainer,
    gauge: Box<dyn Gauge>,
    heat_maps: Box<DrawMaps>,
}

pub(in crate::jobs) fn prepare<G: Game>(catalog: &Catalog<G>, config: &Config, stop: &Stop) -> Result<Prepared> {
    let (game, seed) = (catalog.game().clone(), config.seed);
    Prepared {
        trainer: Trainer::new(&game, config)?,
        gauge: Box::new(GameGauge::new(catalog, config, stop)?),
        heat_maps: Box::new(move |model| heat_maps(&game, model, seed)),
    }
    .checked()
}

impl Prepared {
    fn checked(mut self) -> Result<Self> {
        let model = self.trainer.model()?;
        let config = self.trainer.config();
        for (table, comparison) in [("[progress]", &config.progress), ("[evaluation]", &config.evaluation)] {
            self.gauge.check(&model, &comparison.players, comparison.games).map_err(|error| error.at(table))?;
        }
        Ok(self)
    }

    pub(in crate::jobs) fn into_trainer(self) -> Trainer {
        self.trainer
    }

    /// Takes the weights of the model that the config starts from, if it names one.
    pub(super) fn load_start(&mut self, games: &Games) -> Result<()> {
        let Config { from: Some(from), game, .. } = self.trainer.config().clone() else { return Ok(()) };
        let started = games.open(&game)?.open_model(&from).and_then(|model| self.trainer.start_from(&model));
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
        let sitting = Sitting::open(&folder, &mut self.trainer, &*self.gauge, settings.resume);
        let mut now = sitting.and_then(|sitting| sitting.learn(progress, stop)).map_err(|error| match error {
            Error::Failed(why) if folder.model_path().exists() => {
                Error::failed(format!("{why}. The last good model and checkpoint are in {}", path.display()))
            }
            other => other,
        })?;
        folder.save_heat_maps(&(self.heat_maps)(&self.trainer.model()?)?)?;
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
            report: crate::report::write(&[path], path)?,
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
