//! The one place where a game's type is erased. Each job has a method here, below which all code
//! is compiled for the particular game.

use std::sync::Arc;
use std::time::Duration;

use super::engine::Seated;
use super::play::{MoveValues, Scene};

use super::probcut::Fitted;
use super::review::reviewer::Reviewer;
use super::workloads::{Tally, Workload};
use super::{Analysis, AnyEnv, GameFacts, PerftBranch, PredictSettings, Prediction, Replay, Setup};
use crate::arena::ArenaGame;
use crate::env::Reward;
use crate::export::Subject;
use crate::game::Game;
use crate::games::{About, GAMES, GameTask, dispatch};
use crate::input::unknown;
use crate::model::{Model, ProbCut};
use crate::players::{Catalog, Guests};
use crate::remote::Workers;
use crate::train::metrics::HeatMaps;
use crate::train::{Config, SelfPlay};
use crate::{Error, Result, Spec, Stop};

/// The jobs that a game can run. Each method only calls the generic function in that job's file.
pub(crate) trait AnyGame: Send + Sync {
    fn spec(&self) -> String;
    fn setting_for(&self, position: &str) -> Option<(&'static str, String)>;
    fn facts(&self) -> GameFacts;
    fn env(&self, reward: Reward) -> Box<dyn AnyEnv>;
    fn with_guests(&self, guests: Guests) -> Arc<dyn AnyGame>;
    fn with_models(&self, models: Vec<(String, Model)>) -> Arc<dyn AnyGame>;
    fn self_play(&self, config: &Config) -> Result<Arc<dyn SelfPlay>>;
    fn check_model(&self, model: &Model) -> Result<()>;
    fn open_model(&self, reference: &str) -> Result<Model>;
    fn subject(&self, model: &Model) -> Result<Subject>;
    fn predict(&self, model: &Model, settings: &PredictSettings, stop: &Stop) -> Result<Vec<Prediction>>;
    fn arena_game(&self) -> &dyn ArenaGame;
    fn seat(&self, player: &str) -> Result<Box<dyn Seated>>;
    fn reviewer(&self, player: &str) -> Result<Box<dyn Reviewer>>;
    fn analyze(
        &self,
        setups: &[Setup],
        question: super::Question,
        progress: &mut dyn FnMut(&Analysis),
        stop: &Stop,
    ) -> Result<Vec<Analysis>>;
    fn measure(&self, workload: &Workload, time: Duration, stop: &Stop) -> Result<Tally>;
    fn heat_maps(&self, model: &Model, seed: u64) -> Result<HeatMaps>;
    fn fit_probcut(&self, evaluation: Fitted, nodes: u64, stop: &Stop) -> Result<Option<ProbCut>>;
    fn winning_share(&self, player: &str, most: usize, seed: u64, stop: &Stop) -> Result<Option<f64>>;
    fn replay(&self, setup: &Setup) -> Result<Replay>;
    fn scene(&self, setup: &Setup) -> Result<Scene>;
    fn move_values(&self, setup: &Setup, model: Option<&Model>, stop: &Stop) -> Result<Vec<MoveValues>>;
    fn perft(&self, setup: &Setup, depth: usize, stop: &Stop) -> Result<Vec<PerftBranch>>;
}

impl<G: Game> AnyGame for Catalog<G> {
    fn spec(&self) -> String {
        self.game().spec()
    }

    fn setting_for(&self, position: &str) -> Option<(&'static str, String)> {
        self.game().setting_for(position)
    }

    fn facts(&self) -> GameFacts {
        super::describe::run(self)
    }

    fn seat(&self, player: &str) -> Result<Box<dyn Seated>> {
        super::engine::seat(self, player)
    }

    fn reviewer(&self, player: &str) -> Result<Box<dyn Reviewer>> {
        super::review::reviewer::new(self, player)
    }

    fn env(&self, reward: Reward) -> Box<dyn AnyEnv> {
        super::any_env::new(self, reward)
    }

    fn with_guests(&self, guests: Guests) -> Arc<dyn AnyGame> {
        let mut catalog = self.clone();
        catalog.set_guests(guests);
        Arc::new(catalog)
    }

    fn with_models(&self, models: Vec<(String, Model)>) -> Arc<dyn AnyGame> {
        let mut catalog = self.clone();
        models.into_iter().for_each(|(name, model)| catalog.add_model(&name, model));
        Arc::new(catalog)
    }

    fn self_play(&self, config: &Config) -> Result<Arc<dyn SelfPlay>> {
        crate::train::self_play(self.game(), config)
    }

    fn subject(&self, model: &Model) -> Result<Subject> {
        Subject::new(self.game(), model)
    }

    fn predict(&self, model: &Model, settings: &PredictSettings, stop: &Stop) -> Result<Vec<Prediction>> {
        super::predict::run(self.game(), model, settings, stop)
    }

    fn check_model(&self, model: &Model) -> Result<()> {
        model.check(self.game())
    }

    fn arena_game(&self) -> &dyn ArenaGame {
        self
    }

    fn measure(&self, workload: &Workload, time: Duration, stop: &Stop) -> Result<Tally> {
        super::workloads::run(self, workload, time, stop)
    }

    fn analyze(
        &self,
        setups: &[Setup],
        question: super::Question,
        progress: &mut dyn FnMut(&Analysis),
        stop: &Stop,
    ) -> Result<Vec<Analysis>> {
        super::analyze::run(self, setups, question, progress, stop)
    }

    fn open_model(&self, reference: &str) -> Result<Model> {
        Model::open(self.game(), reference)
    }

    fn heat_maps(&self, model: &Model, seed: u64) -> Result<HeatMaps> {
        crate::train::heat_maps(self.game(), model, seed)
    }

    fn winning_share(&self, player: &str, most: usize, seed: u64, stop: &Stop) -> Result<Option<f64>> {
        super::train::winning_share(self, player, most, seed, stop)
    }

    fn fit_probcut(&self, evaluation: Fitted, nodes: u64, stop: &Stop) -> Result<Option<ProbCut>> {
        super::probcut::run(self.game(), evaluation, nodes, stop)
    }

    fn scene(&self, setup: &Setup) -> Result<Scene> {
        super::play::scene::run(self.game(), setup, self.replay(setup)?)
    }

    fn move_values(&self, setup: &Setup, model: Option<&Model>, stop: &Stop) -> Result<Vec<MoveValues>> {
        super::play::move_values::run(self.game(), setup, model, stop)
    }

    fn replay(&self, setup: &Setup) -> Result<Replay> {
        super::replay::run(self.game(), setup)
    }

    fn perft(&self, setup: &Setup, depth: usize, stop: &Stop) -> Result<Vec<PerftBranch>> {
        super::perft::run(self.game(), setup, depth, stop)
    }
}

type Opener = dyn Fn(&str) -> Result<Arc<dyn AnyGame>> + Send + Sync;

/// The games that jobs can open by their specs.
#[derive(Clone)]
pub struct Games {
    about: Vec<About>,
    open: Arc<Opener>,
    pub(super) workers: Option<Arc<dyn Workers>>,
}

impl std::fmt::Debug for Games {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.about.iter().map(|about| about.name)).finish()
    }
}

impl Games {
    /// The built-in games.
    pub fn built_in() -> Self {
        struct Erase;
        impl GameTask for Erase {
            type Output = Arc<dyn AnyGame>;

            fn run<G: Game>(self, game: G) -> Self::Output {
                Arc::new(Catalog::new(game))
            }
        }
        Self { about: GAMES.to_vec(), open: Arc::new(|spec| dispatch(spec, Erase)), workers: None }
    }

    /// No games yet; see [`with_game`](Self::with_game).
    pub fn none() -> Self {
        Self { about: Vec::new(), open: Arc::new(|_| Err(Error::input("this program has no games"))), workers: None }
    }

    /// The same games and one more, which replaces any of its name. `build` makes it from a spec
    /// that names it, and should refuse unknown keys with [`Spec::allow`]. Its [`Game::spec`] must
    /// be such a spec too. Add guests after games.
    #[must_use]
    pub fn with_game<G: Game>(
        mut self,
        about: About,
        build: impl Fn(&Spec) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.about.retain(|other| other.name != about.name);
        self.about.push(about);
        let (all, others) = (self.about.clone(), self.open);
        self.open = Arc::new(move |text| {
            let spec = Spec::parse("game", text)?;
            let is_named = |game: &About| {
                [game.name].iter().chain(game.aliases).any(|name| name.eq_ignore_ascii_case(spec.name()))
            };
            if is_named(&about) {
                Ok(Arc::new(Catalog::new(build(&spec)?)))
            } else if all.iter().any(is_named) {
                others(text)
            } else {
                Err(unknown("game", spec.name(), &all.iter().map(|game| game.name).collect::<Vec<_>>()))
            }
        });
        self
    }

    /// The same games, in which player specs may also name `guests`.
    #[must_use]
    pub fn with_guests(mut self, guests: Guests) -> Self {
        let open = self.open;
        self.open = Arc::new(move |spec| Ok(open(spec)?.with_guests(guests.clone())));
        self
    }

    /// The same games, but `workers` play those of self-play and of evaluations. Learning and the
    /// progress matches stay in this process.
    #[doc(hidden)]
    #[must_use]
    pub fn with_workers(self, workers: Arc<dyn Workers>) -> Self {
        Self { workers: Some(workers), ..self }
    }

    /// An environment of the game that `spec` names, as after `reset(0)`.
    ///
    /// # Errors
    /// An unknown game or key, or a value out of range.
    #[doc(hidden)]
    pub fn env(&self, spec: &str, reward: Reward) -> Result<Box<dyn AnyEnv>> {
        Ok(self.open(spec)?.env(reward))
    }

    /// What there is to open.
    pub fn about(&self) -> &[About] {
        &self.about
    }

    pub(crate) fn open(&self, spec: &str) -> Result<Arc<dyn AnyGame>> {
        (self.open)(spec)
    }
}
