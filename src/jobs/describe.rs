//! What there is to play, and with what.

use serde::Serialize;

use super::Games;
use crate::Result;
use crate::game::Game;
use crate::games::About;
use crate::players::Catalog;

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
    /// The number of action ids.
    pub actions: usize,
    /// `[planes, rows, cols]`.
    pub observation_shape: [usize; 3],
    /// The names of its hand-written evaluations.
    pub heuristics: Vec<String>,
    /// The names of the players that suit it.
    pub players: Vec<String>,
}

/// Lists every game under its default keys.
///
/// # Errors
/// If a game does not open by its name alone.
pub fn list_games(games: &Games) -> Result<Vec<GameListing>> {
    games.about().iter().map(|&about| Ok(GameListing { about, facts: games.open(about.name)?.facts() })).collect()
}

pub(super) fn run<G: Game>(catalog: &Catalog<G>) -> GameFacts {
    let game = catalog.game();
    GameFacts {
        spec: game.spec(),
        seats: game.players(),
        actions: game.actions(),
        observation_shape: game.observation_shape(),
        heuristics: game.heuristics().iter().map(|&name| name.into()).collect(),
        players: catalog.players().iter().map(|about| about.name.into()).collect(),
    }
}
