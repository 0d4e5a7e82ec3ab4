//! From a spec to a player.

use std::sync::Arc;

use super::Player;
use super::epsilon::Epsilon;
use super::guest::Guests;
use super::kind::{AboutPlayer, Recipe};
use super::settings::{Resources, Settings};
use crate::game::Game;
use crate::input::unknown;
use crate::model::Model;
use crate::{Error, Result, Spec};

/// Every kind of player. Each module has an `ABOUT` and a `read`.
fn kinds<G: Game>() -> Vec<(AboutPlayer, Reader<G>)> {
    vec![
        (super::random::ABOUT, super::random::read),
        (super::greedy::ABOUT, super::greedy::read),
        (super::montecarlo::ABOUT, super::montecarlo::read),
        (super::minimax::ABOUT, super::minimax::read),
        (super::alphabeta::ABOUT, super::alphabeta::read),
        (super::mcts::ABOUT, super::mcts::read),
        (super::policy::ABOUT, super::policy::read),
        (super::beam::ABOUT, super::beam::read),
        (super::nrpa::ABOUT, super::nrpa::read),
        (super::perfect::ABOUT, super::perfect::read),
        (super::human::ABOUT, super::human::read),
        (super::external::ABOUT, super::external::read),
    ]
}

/// Checks a spec's keys, filling in their defaults, and loads what they name.
type Reader<G> = fn(&G, &mut Settings<'_>) -> Result<Recipe<G>>;

/// A checked player spec, from which each thread makes a player of its own.
#[derive(Clone)]
pub struct Entrant<G: Game> {
    spec: String,
    name: String,
    deterministic: bool,
    make: Arc<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>,
}

impl<G: Game> Entrant<G> {
    /// The spec with its defaults filled in.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The value of `name=`, or else the spec as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the player always plays the same game from the same opening, given no clock.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// A new player.
    pub fn player(&self) -> Box<dyn Player<G>> {
        (self.make)()
    }
}

/// The players, evaluations and models that specs may name in one game.
#[derive(Clone)]
pub struct Catalog<G: Game> {
    game: G,
    resources: Resources,
}

impl<G: Game> Catalog<G> {
    /// The built-in players.
    pub fn new(game: G) -> Self {
        Self { game, resources: Resources::default() }
    }

    /// The game that the players play.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Lets specs use a model in memory wherever they could give a path.
    pub fn add_model(&mut self, name: &str, model: Model) {
        self.resources.models.retain(|(known, _)| known != name);
        self.resources.models.push((name.into(), model));
    }

    /// Lets specs name `human`. `ask` shows a prompt and returns the line that the person types, or
    /// `None` at the end of the input.
    pub fn set_human_input(&mut self, ask: impl Fn(&str) -> Result<Option<String>> + Send + Sync + 'static) {
        self.resources.ask = Some(Arc::new(ask));
    }

    /// Lets specs name these functions, in place of any guests before them.
    pub fn set_guests(&mut self, guests: Guests) {
        self.resources.guests = guests;
    }

    /// Says that turns will carry a clock. A player whose spec has no budget plays by the clock in
    /// any case; after this call its [`Entrant::spec`] shows the defaults that it then uses.
    pub fn expect_clock(&mut self) {
        self.resources.clocked = true;
    }

    /// The kinds of player that suit the game.
    pub(crate) fn players(&self) -> Vec<AboutPlayer> {
        let all = kinds::<G>().into_iter().map(|(about, _)| about);
        all.filter(|about| about.seats.contains(&self.game.players())).collect()
    }

    /// Checks a player spec and loads what it names.
    ///
    /// # Errors
    /// An unknown player, key or evaluation, a value out of range, or a model that does not fit.
    pub fn entrant(&self, text: &str) -> Result<Entrant<G>> {
        let spec = Spec::parse("player", text)?;
        if let Some(mut recipe) = self.resources.guests.recipe(&self.game, spec.name())? {
            let mut settings = Settings::new(spec, &["deterministic"], &self.resources)?;
            recipe.deterministic = settings.deterministic()?;
            return self.finish(text, settings, recipe);
        }
        let kinds = kinds::<G>();
        let kind = kinds.iter().find(|(about, _)| about.name == spec.name());
        let Some((about, read)) = kind.filter(|(about, _)| about.seats.contains(&self.game.players())) else {
            return Err(unsuited(
                spec.name(),
                kind.is_some(),
                &self.game.spec(),
                &self.players(),
                &self.resources.guests,
            ));
        };
        let mut settings = Settings::new(spec, about.keys, &self.resources)?;
        let recipe = read(&self.game, &mut settings)?;
        self.finish(text, settings, recipe)
    }

    /// Applies the keys that every player takes.
    fn finish(&self, text: &str, settings: Settings<'_>, mut recipe: Recipe<G>) -> Result<Entrant<G>> {
        let (spec, name, epsilon) = settings.finish()?;
        if epsilon > 0.0 {
            let (game, make) = (self.game.clone(), recipe.make);
            recipe = Recipe::new(false, move || Epsilon { game: game.clone(), inner: make(), share: epsilon });
        }
        let name = name.unwrap_or_else(|| text.trim().into());
        Ok(Entrant { spec, name, deterministic: recipe.deterministic, make: recipe.make })
    }
}

fn unsuited(name: &str, exists: bool, game: &str, suited: &[AboutPlayer], guests: &Guests) -> Error {
    let names: Vec<&str> = suited.iter().map(|about| about.name).chain(guests.player_names()).collect();
    if !exists {
        return unknown("player", name, &names);
    }
    let game = game.split(':').next().unwrap_or(game);
    Error::input(format!("the player `{name}` does not play {game}; these do: {}", names.join(", ")))
}
