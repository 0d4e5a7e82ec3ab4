//! What there is to play, and with what.

use serde::Serialize;

use super::Games;
use crate::Result;
use crate::game::tuples::default_unit;
use crate::game::{About, Action, Game, Grid, has_chance};

/// A game, as `plyground games` lists it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameListing {
    /// Its names, rules and keys.
    #[serde(flatten)]
    pub about: About,
    /// What holds under its default keys.
    #[serde(flatten)]
    pub facts: GameFacts,
}

/// What a game with particular keys offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GameFacts {
    /// The spec, with its defaults filled in.
    pub spec: String,
    /// How many take part: 1 or 2.
    pub seats: usize,
    /// Whether it has chance nodes, such as rolls of dice.
    pub chance: bool,
    /// The number of action ids.
    pub actions: usize,
    /// `[planes, rows, cols]`.
    pub observation_shape: [usize; 3],
    /// The names of its hand-written evaluations.
    pub heuristics: Vec<String>,
    /// The names of the players that suit it.
    pub players: Vec<String>,
    #[serde(skip)]
    pub(crate) grid: Option<Grid>,
    #[serde(skip)]
    pub(crate) pass: Option<Action>,
    #[serde(skip)]
    #[doc(hidden)]
    pub largest_margin: i32,
    /// The size of a typical value, in the unit that a model learns by default.
    #[serde(skip)]
    pub(crate) typical_value: usize,
}

/// Lists every game under its default keys.
///
/// # Errors
/// If a game does not open by its name alone.
pub fn list_games(games: &Games) -> Result<Vec<GameListing>> {
    games
        .about()
        .iter()
        .map(|&about| Ok(GameListing { about, facts: games.open(about.name)?.facts().clone() }))
        .collect()
}

impl GameFacts {
    #[doc(hidden)]
    pub fn new(game: &impl Game, players: Vec<String>) -> Self {
        Self {
            spec: game.spec(),
            seats: game.players(),
            chance: has_chance(game),
            actions: game.actions(),
            observation_shape: game.observation_shape(),
            heuristics: game.heuristics().iter().map(|&name| name.into()).collect(),
            players,
            grid: game.grid(),
            pass: game.pass(),
            largest_margin: game.largest_margin(),
            typical_value: default_unit(game).1,
        }
    }
}
