//! The list of games that a program knows.

use std::ops::Deref;
use std::sync::Arc;

use plyground_lab::dynamic::DynGame;
use plyground_lab::jobs::Games as Registry;

use super::Workers;
use super::dyn_game::TypedGame;
use crate::game::chance::check_chance;
use crate::game::{Game, Random, has_chance};
use crate::games::{About, GAMES, GameTask, dispatch};
use crate::input::unknown;
use crate::players::{Catalog, Guests};
use crate::{Error, Result, Spec};

type Builder = Arc<dyn Fn(&str, &Guests) -> Result<Arc<dyn DynGame>> + Send + Sync>;

/// The games that jobs can open by their specs.
#[derive(Clone)]
pub struct Games {
    builders: Vec<(About, Builder)>,
    guests: Guests,
    registry: Registry,
}

/// Gives a game its guests, and erases its type.
struct Erase<'a>(&'a Guests);

impl GameTask for Erase<'_> {
    type Output = Arc<dyn DynGame>;

    fn run<G: Game>(self, game: G) -> Self::Output {
        let mut catalog = Catalog::new(game);
        catalog.set_guests(self.0.clone());
        TypedGame::erase(catalog)
    }
}

impl Games {
    /// The built-in games.
    pub fn built_in() -> Self {
        let builder: Builder = Arc::new(|spec, guests| dispatch(spec, Erase(guests)));
        Self::new(GAMES.iter().map(|&about| (about, builder.clone())).collect(), Guests::default(), None)
    }

    /// No games yet; see [`with_game`](Self::with_game).
    pub fn none() -> Self {
        Self::new(Vec::new(), Guests::default(), None)
    }

    /// The same games and one more, which replaces any of its name. `build` makes it from a spec
    /// that names it, and should refuse unknown keys with [`Spec::allow`]. Its [`Game::spec`] must
    /// be such a spec too.
    #[must_use]
    pub fn with_game<G: Game>(
        mut self,
        about: About,
        build: impl Fn(&Spec) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        self.builders.retain(|(other, _)| other.name != about.name);
        let builder = move |spec: &str, guests: &Guests| {
            let game = build(&Spec::parse("game", spec)?)?;
            if has_chance(&game) {
                // One short game may end before any roll.
                for seed in 0..8 {
                    check_chance(&game, &mut Random::new(seed)).map_err(|error| error.at(game.spec()))?;
                }
            }
            Ok(Erase(guests).run(game))
        };
        self.builders.push((about, Arc::new(builder)));
        Self::new(self.builders, self.guests, self.registry.workers)
    }

    /// The same games, in which player specs may also name `guests`.
    #[must_use]
    pub fn with_guests(self, guests: Guests) -> Self {
        Self::new(self.builders, guests, self.registry.workers)
    }

    /// The same games, but `workers` play those of self-play and of evaluations. Learning and the
    /// progress matches stay in this process.
    #[doc(hidden)]
    #[must_use]
    pub fn with_workers(mut self, workers: Arc<dyn Workers>) -> Self {
        self.registry.workers = Some(workers);
        self
    }

    fn new(builders: Vec<(About, Builder)>, guests: Guests, workers: Option<Arc<dyn Workers>>) -> Self {
        let (all, own_guests) = (builders.clone(), guests.clone());
        let opener = Arc::new(move |text: &str| {
            let spec = Spec::parse("game", text)?;
            let is_named = |game: &About| {
                [game.name].iter().chain(game.aliases).any(|name| name.eq_ignore_ascii_case(spec.name()))
            };
            match all.iter().rfind(|(about, _)| is_named(about)) {
                Some((_, build)) => build(text, &own_guests),
                None if all.is_empty() => Err(Error::input("this program has no games")),
                None => Err(unknown("game", spec.name(), &all.iter().map(|(game, _)| game.name).collect::<Vec<_>>())),
            }
        });
        let about = builders.iter().map(|&(about, _)| about).collect();
        Self { builders, guests, registry: Registry { about, opener, workers } }
    }
}

impl Deref for Games {
    type Target = Registry;

    fn deref(&self) -> &Registry {
        &self.registry
    }
}

impl std::fmt::Debug for Games {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.about().iter().map(|about| about.name)).finish()
    }
}
