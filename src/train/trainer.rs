//! Rounds of self-play and learning, until the budget is spent.

use std::sync::Arc;

use super::config::{Config, Kind};
use super::deep::DeepRounds;
use super::pattern_rounds::PatternRounds;
use super::rounds::{Round, Rounds};
use super::state::{Saver, State};
use crate::game::Game;
use crate::model::{Cost, Model};
use crate::remote::Workers;
use crate::{Error, Result, Stop};

pub(crate) struct Trainer {
    config: Config,
    cost: Cost,
    pool: rayon::ThreadPool,
    rounds: Box<dyn Rounds>,
}

fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::failed(format!("cannot start the threads: {error}; use fewer")))
}

impl Trainer {
    /// A trainer with untrained weights. `config` must have passed its own check.
    pub fn new<G: Game>(game: &G, config: &Config) -> Result<Self> {
        let config = Config { game: game.spec(), ..config.clone() };
        let rounds: Box<dyn Rounds> = match config.model.kind {
            Kind::Pattern => Box::new(PatternRounds::new(game, &config)?),
            Kind::Resnet => Box::new(DeepRounds::new(game, &config)?),
        };
        Ok(Self { pool: pool(config.threads)?, config, cost: Cost::default(), rounds })
    }

    /// Takes the weights of a model that can play the game.
    pub fn start_from(&mut self, model: &Model) -> Result<()> {
        self.pool.install(|| self.rounds.start_from(model))
    }

    /// Lets `workers` play the games. Each task in flight has a thread that waits for it.
    pub fn hand_to(&mut self, workers: Arc<dyn Workers>) -> Result<()> {
        self.pool = pool(self.pool.current_num_threads() + workers.slots())?;
        self.rounds.hand_to(workers)
    }

    /// The settings as used.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The share of the budget that is spent.
    pub fn spent(&self) -> f64 {
        self.config.budget.spent(&self.cost).min(1.0)
    }

    /// Whether the budget is spent and every game is learned from.
    pub fn is_done(&self) -> bool {
        self.spent() >= 1.0 && !self.rounds.is_behind()
    }

    /// After [`Error::Interrupted`] the model and the state are still good; after any other error
    /// they are not.
    pub fn round(&mut self, stop: &Stop) -> Result<()> {
        let round = Round::begin(self.config.selfplay.round, &self.config.budget, self.cost, stop);
        let played = self.pool.install(|| self.rounds.play(&round));
        self.cost = round.cost();
        let played = played?;
        self.cost.games += played.games;
        self.cost.positions += played.positions;
        Ok(())
    }

    /// The model as it stands.
    pub fn model(&mut self) -> Result<Model> {
        self.pool.install(|| self.rounds.model(self.cost))
    }

    /// The mean value loss and prior loss since the last call, where there were samples.
    pub fn take_losses(&mut self) -> (Option<f64>, Option<f64>) {
        self.rounds.take_losses()
    }

    /// All that later rounds depend on.
    pub fn save(&self, state: &mut Saver<'_>) -> Result<()> {
        state.put_value("run.cost", &self.cost);
        self.rounds.save(state)
    }

    /// Goes on from what a trainer with the same settings saved. Its budget may have been another.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.cost = state.value("run.cost")?;
        self.pool.install(|| self.rounds.restore(state))
    }
}
