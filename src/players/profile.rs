//! What reading a spec needs to know of a game. It hides the game's type, so that the reading is compiled once.

use super::guest::{self, Typed};
use super::guides::Sources;
use crate::game::{Game, Hints, has_chance, may_have_players};
use crate::model::{Model, ProbCut};
use crate::search::{Budget, Switches, fit_probcut};
use crate::{Result, Stop};

/// What decides which kinds of player can play a game.
#[derive(Clone, Copy)]
pub(super) struct Suitability {
    pub players: usize,
    pub has_chance: bool,
    pub has_exact_values: bool,
}

impl Suitability {
    pub fn of<G: Game>(game: &G) -> Self {
        let has_exact_values = game.hints().exact_values().is_some();
        Self { players: game.players(), has_chance: has_chance(game), has_exact_values }
    }
}

pub(super) struct Profile<'a> {
    pub suitability: Suitability,
    pub spec: String,
    pub players: usize,
    pub has_radius: bool,
    pub has_solver: bool,
    pub has_puzzle: bool,
    pub heuristics: &'static [&'static str],
    pub against_time: Switches,
    /// Without a prior, and with one.
    pub timed_settings: [&'static str; 2],
    pub game: &'a dyn Inquiry,
}

impl<'a> Profile<'a> {
    pub fn new<G: Game>(game: &'a G) -> Self {
        Self {
            suitability: Suitability::of(game),
            spec: game.spec(),
            players: game.players(),
            has_radius: game.has_radius(),
            has_solver: game.solver().is_some(),
            has_puzzle: game.hints().puzzle().is_some(),
            heuristics: game.heuristics(),
            against_time: Switches::against_time(game),
            timed_settings: [false, true].map(|has_prior| game.hints().timed_settings(has_prior)),
            game,
        }
    }

    /// The game's name, without its settings.
    pub fn name(&self) -> &str {
        self.spec.split(':').next().unwrap_or_default()
    }
}

/// The questions that take a game some work, or that need an argument.
pub(super) trait Inquiry {
    fn has_prior(&self) -> bool;
    fn open_model(&self, reference: &str) -> Result<Model>;
    fn check_model(&self, model: &Model) -> Result<()>;
    /// Whether a guest was written for this type of game.
    fn admits(&self, guest: &Typed) -> bool;
    fn fit_probcut(&self, sources: &Sources, budget: &Budget) -> Result<ProbCut>;
}

impl<G: Game> Inquiry for G {
    fn has_prior(&self) -> bool {
        self.handcrafted_prior().is_some()
    }

    fn open_model(&self, reference: &str) -> Result<Model> {
        Model::open(self, reference)
    }

    fn check_model(&self, model: &Model) -> Result<()> {
        model.check(self)
    }

    fn admits(&self, typed: &Typed) -> bool {
        guest::is_for::<G>(typed)
    }

    fn fit_probcut(&self, sources: &Sources, budget: &Budget) -> Result<ProbCut> {
        if const { may_have_players::<G>(2) && !G::ALWAYS_HAS_CHANCE } {
            fit_probcut(self, sources.guidance(self), budget, &Stop::new())
        } else {
            Ok(ProbCut::default())
        }
    }
}
