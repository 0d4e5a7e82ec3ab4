//! One run: learn, with measurements and snapshots on the way; then evaluate and report.

use std::path::Path;

use super::gauge::{GameGauge, Gauge, MODEL};
use super::{Run, TrainProgress};
use crate::arena::Evaluation;
use crate::game::Game;
use crate::jobs::{EvalSettings, Games, evaluate};
use crate::model::Model;
use crate::players::{Catalog, MODEL_KEYS};
use crate::train::metrics::{HeatMaps, Metrics, VERSION};
use crate::train::{Config, RunFolder, Trainer, heat_maps};
use crate::{Error, Result, Spec, Stop};

/// The model is measured and saved after every this share of the budget, and at each snapshot.
const INTERVAL: f64 = 0.1;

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

    /// An interruption saves the model as it stands. Any other error leaves the last one saved.
    pub(super) fn run(
        mut self,
        games: &Games,
        path: &Path,
        skip_evaluation: bool,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<Run> {
        if let Some(workers) = &games.workers {
            self.trainer.hand_to(workers.clone())?;
        }
        let folder = RunFolder::create(path, self.trainer.config())?;
        let mut now = TrainProgress { folder: path.into(), ..TrainProgress::default() };
        match self.learn(&folder, &mut now, progress, stop) {
            Err(Error::Interrupted) => {
                return self.trainer.model()?.save(folder.model_path()).and(Err(Error::Interrupted));
            }
            Err(Error::Failed(why)) if folder.model_path().exists() => {
                return Err(Error::failed(format!("{why}. The last good model is {}", folder.model_path().display())));
            }
            other => other?,
        }
        folder.save_heat_maps(&(self.heat_maps)(&self.trainer.model()?)?)?;
        let config = self.trainer.config();
        let mut evaluation = None;
        if !skip_evaluation && !config.evaluation.players.is_empty() {
            let tell = &mut |match_progress: &crate::jobs::EvalProgress| {
                now.evaluating = Some(match_progress.done);
                progress(&now);
            };
            let result = evaluate(games, &final_match(config, path)?, tell, stop)?;
            result.save(&path.join(Evaluation::FILE))?;
            evaluation = Some(result);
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

    fn learn(
        &mut self,
        folder: &RunFolder,
        now: &mut TrainProgress,
        progress: &mut dyn FnMut(&TrainProgress),
        stop: &Stop,
    ) -> Result<()> {
        let (mut next_interval, mut next_snapshot) = (0.0, 1);
        loop {
            (now.done, now.cost) = (self.trainer.spent(), self.trainer.cost());
            let (last, snapshot) = (self.trainer.is_done(), now.cost.cpu_seconds >= next_snapshot as f64);
            if last || snapshot || (next_interval..1.0).contains(&now.done) {
                let model = self.trainer.model()?;
                model.save(folder.model_path())?;
                if snapshot {
                    let seconds = 1 << (now.cost.cpu_seconds as u64).ilog2();
                    folder.save_snapshot(&model, seconds)?;
                    next_snapshot = 2 * seconds;
                }
                next_interval = now.done + INTERVAL;
                now.scores = self.gauge.measure(&model, last, stop)?;
                folder.append(&self.metrics(now))?;
            }
            progress(now);
            if last {
                return Ok(());
            }
            self.trainer.round(stop)?;
        }
    }

    fn metrics(&mut self, now: &TrainProgress) -> Metrics {
        let ((value_loss, prior_loss), cost) = (self.trainer.take_losses(), now.cost);
        Metrics {
            version: VERSION,
            games: cost.games,
            positions: cost.positions,
            seconds: cost.seconds,
            cpu_seconds: cost.cpu_seconds,
            value_loss,
            prior_loss,
            scores: now.scores.clone(),
        }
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
