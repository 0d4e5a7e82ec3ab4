//! The resnet's rounds: learn from the replay buffer, and then play the next games.
//!
//! Both halves use every thread, and neither depends on how many there are. All state changes in
//! whole steps, so an interruption between any two loses nothing but unfinished games.

mod examples;
mod learner;
mod network;
mod recorder;
mod selfplay;
pub(super) mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use examples::Batch;
pub(crate) use recorder::DataRecorder;
pub(crate) use selfplay::Style;

use super::config::{Budget, Config};
use super::rounds::{Played, Round, Rounds};
use super::state::{Saver, State};
use crate::game::{Game, Random, Seat, Stream};
use crate::model::resnet::Shape;
use crate::model::{Body, Cost, Info, Model};
use crate::remote::Workers;
use crate::{Error, Result};
use learner::Learner;
use selfplay::{Engine, SelfPlay};
use settings::Processor;

pub(super) struct DeepRounds {
    info: Info,
    /// The run's limits of time alone.
    clock: Budget,
    style: Style,
    processor: Processor,
    game: Box<dyn SelfPlay>,
    /// The model that plays the first games, with their number and its simulations.
    warmup: Option<(Model, u64, u32)>,
    learner: Learner,
}

impl DeepRounds {
    pub fn new<G: Game>(game: &G, config: &Config) -> Result<Self> {
        let (channels, blocks) = (config.model.channels, config.model.blocks);
        let shape = Shape::new(game, channels.unwrap_or(settings::CHANNELS), blocks.unwrap_or(settings::BLOCKS));
        shape.check().map_err(|error| error.at("[model]"))?;
        let warmup = config.warmup.as_ref().map(|warmup| {
            let model = Model::open(game, &warmup.model).map_err(|error| error.at("`warmup.model`"))?;
            Ok((model, warmup.games, warmup.sims))
        });
        let points_scale = (game.players() == 1).then(|| points_scale(game, config.seed));
        let learner = Learner::new(shape, game.symmetries(), points_scale, config)?;
        let (plan, unit, play) = (config.plan(game.spec()), learner.net()?.unit(), &config.selfplay);
        Ok(Self {
            info: Info { kind: "resnet".into(), plan, unit, config: config.to_toml()?, cost: Cost::default() },
            clock: Budget { games: None, ..config.budget.clone() },
            style: Style {
                seed: config.seed,
                sims: play.sims,
                radius: play.radius,
                random_plies: play.random_plies,
                epsilon: play.epsilon,
                lambda: config.targets.lambda,
            },
            processor: config.learner.device.unwrap_or_default(),
            game: Box::new(game.clone()),
            warmup: warmup.transpose()?,
            learner,
        })
    }
}

/// A quarter of a random game's points. Below it a net's error counts in points, and above it
/// as a share of the value.
fn points_scale<G: Game>(game: &G, seed: u64) -> f32 {
    const GAMES: usize = 16;
    let mut random = Random::derived(seed, Stream::Learner, 2);
    let points = (0..GAMES).map(|_| {
        let mut state = game.start(&mut random);
        game.playout(&mut state, &mut random, &mut Vec::new());
        game.score(&state).margin(Seat::First).unsigned_abs() as f32
    });
    (points.sum::<f32>() / GAMES as f32 / 4.0).max(1.0)
}

impl Rounds for DeepRounds {
    fn play(&mut self, round: &Round<'_>) -> Result<Played> {
        let clock = &self.clock;
        let proceed = || round.stop.check().map(|()| clock.spent(&round.cost()) < 1.0);
        while self.learner.steps_due > 0 && proceed()? {
            self.learner.step(round.spent)?;
        }
        self.learner.steps_due = 0;

        let net = Arc::new(self.learner.net()?);
        let (own, network) = (Model::from_net(self.info.clone(), net.clone()), self.learner.network());
        let own = if self.processor == Processor::Cpu { Engine::Model(&own) } else { Engine::Burn(&network, &net) };
        let examples = match self.warmup.as_ref().filter(|(_, games, _)| round.games.start < *games) {
            Some((model, games, sims)) => {
                let (style, end) = (Style { sims: *sims, ..self.style }, round.games.end.min(*games));
                self.game.play(Engine::Model(model), &style, round.games.start..end, &proceed)?
            }
            None => self.game.play(own, &self.style, round.games.clone(), &proceed)?,
        };
        let played = Played { games: examples.games, positions: examples.len() as u64 };
        if played.positions > 0 {
            self.learner.add(examples);
        }
        Ok(played)
    }

    fn is_behind(&self) -> bool {
        self.learner.steps_due > 0
    }

    fn model(&mut self, cost: Cost) -> Result<Model> {
        Ok(Model::from_net(Info { cost, ..self.info.clone() }, Arc::new(self.learner.net()?)))
    }

    fn take_losses(&mut self) -> (Option<f64>, Option<f64>) {
        let (value, prior, steps) = std::mem::take(&mut self.learner.losses);
        let mean = |sum: f64| (steps > 0).then(|| sum / steps as f64);
        (mean(value), mean(prior))
    }

    fn hand_to(&mut self, _: Arc<dyn Workers>) -> Result<()> {
        Err(Error::input("a resnet trains on one machine's threads; leave out the workers, or train a pattern model"))
    }

    fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        self.learner.save(state);
        Ok(())
    }

    fn restore(&mut self, state: &State) -> Result<()> {
        self.learner.restore(state)
    }

    fn start_from(&mut self, model: &Model) -> Result<()> {
        match model.body() {
            Body::Resnet(net) => self.learner.start_from(net),
            Body::Pattern(_) => Err(Error::input(
                "a resnet cannot take a pattern model's weights; to learn from its games, give it as `warmup.model`",
            )),
        }
    }
}
