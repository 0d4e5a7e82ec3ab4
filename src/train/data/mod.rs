//! Learning from shards of data, which take the place of the actors. The loop and the learners are the same.
//!
//! The loop counts its work in games. Here a "game" is the next few of the shuffled positions.

mod dataset;
mod point_of_view;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::config::{Config, DataConfig};
use super::examples::{Examples, Span};
use super::kind::{Inputs, Learner};
use super::metrics::HeldOut;
use super::targets::{Labelled, LabelledGame};
use super::{Lineup, Played, SelfPlay, Target};
use crate::game::{Game, Query, Random, Stream, Unit};
use crate::model::{Info, Model};
use crate::players::Network;
use crate::{Error, Result, Stop};
use dataset::Dataset;

const POSITIONS_PER_GAME: usize = 32;

struct FromData<G: Game> {
    game: G,
    config: Config,
    info: Info,
    inputs: Box<dyn Inputs<G>>,
    data: Dataset<G>,
}

/// Reads and checks all the data. The config as used then has the passes as its budget of games.
pub(super) fn open<G: Game>(
    game: &G,
    mut config: Config,
    info: Info,
    inputs: Box<dyn Inputs<G>>,
) -> Result<Arc<dyn SelfPlay>> {
    let settings = config.data.take().unwrap_or_default();
    let mut data = Dataset::read(game, Path::new(&settings.path), &config, info.unit)?;
    Random::derived(config.seed, Stream::SelfPlay, 0).shuffle(&mut data.training);
    config.budget.games =
        Some((settings.passes * data.training.len() as f64 / POSITIONS_PER_GAME as f64).ceil() as u64);
    let positions = (data.training.len() + data.held_out.len()) as u64;
    config.data = Some(DataConfig { positions, checksum: data.checksum, ..settings });
    let info = Info { config: config.to_toml()?, ..info };
    Ok(Arc::new(FromData { game: game.clone(), config, info, inputs, data }))
}

impl<G: Game> SelfPlay for FromData<G> {
    fn config(&self) -> &Config {
        &self.config
    }

    fn info(&self) -> &Info {
        &self.info
    }

    fn learner(&self) -> Result<Box<dyn Learner>> {
        self.inputs.learner(&self.config)
    }

    fn play(&self, _: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        let (mut inputs, mut examples, rows) = (self.inputs.fork(), Examples::default(), &self.data.training);
        for number in games.take_while(|_| !stop.is_raised()) {
            let mut samples = LabelledGame { line: Vec::new(), detours: Vec::new(), priors: Vec::new() };
            let first = number as usize * POSITIONS_PER_GAME;
            for row in (first..first + POSITIONS_PER_GAME).map(|index| &rows[index % rows.len()]) {
                let prior = Span::new(samples.priors.len(), samples.priors.len() + row.prior.len());
                samples.priors.extend(&row.prior);
                samples.line.push(Labelled::new(row.state.clone(), row.value, prior));
            }
            inputs.encode(&samples, &mut examples);
            examples.games += 1;
        }
        Ok(examples)
    }

    fn held_out(&self, model: &Model) -> Result<Option<HeldOut>> {
        let (mut guide, unit, rows) = (model.guide(&self.game)?, self.info.unit, &self.data.held_out);
        let (mut squares, mut entropy, mut priors, mut logits) = (0.0, 0.0, 0, Vec::new());
        for row in rows {
            let moves: Vec<_> = row.prior.iter().map(|&(action, _)| action).collect();
            let mut query = [Query::new(&row.state, &moves, &mut logits)];
            guide.evaluate(&mut query)?;
            let value = if unit == Unit::Logit { query[0].value.0.tanh() } else { query[0].value.0 };
            squares += f64::from(value - row.value.0).powi(2);
            if moves.len() > 1 {
                entropy += cross_entropy(&row.prior, &logits);
                priors += 1;
            }
        }
        let prior_loss = (priors > 0).then(|| entropy / f64::from(priors));
        Ok(Some(HeldOut { positions: rows.len() as u64, value_loss: squares / rows.len() as f64, prior_loss }))
    }

    fn sample(&self, _: Lineup<'_>, _: Range<u64>, _: &Stop) -> Result<Played> {
        Err(no_games())
    }

    fn encode(&self, _: &Played, _: &[Target]) -> Result<Examples> {
        Err(no_games())
    }

    fn play_with(&self, _: &Network, _: Range<u64>, _: &Stop) -> Result<Examples> {
        Err(no_games())
    }

    fn record(&self, _: Lineup<'_>, _: Range<u64>, _: &Stop) -> Result<Vec<u8>> {
        Err(no_games())
    }

    fn replay(&self, _: &[u8], _: Range<u64>) -> Result<Examples> {
        Err(no_games())
    }
}

fn no_games() -> Error {
    Error::input("a run that learns from data plays no games; use `train`, on one machine")
}

fn cross_entropy(prior: &[(crate::game::Action, f32)], logits: &[f32]) -> f64 {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let log_total = highest + logits.iter().map(|logit| (logit - highest).exp()).sum::<f32>().ln();
    prior.iter().zip(logits).map(|(&(_, probability), logit)| f64::from(probability * (log_total - logit))).sum()
}
