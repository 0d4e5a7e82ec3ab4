//! The position that a job starts from.

use std::sync::Arc;

use super::{AnyGame, Games};
use crate::env::playable_start;
use crate::game::{Action, Game, Random, parse_moves};
use crate::{Result, Spec};

/// A game, and a position in it: a start, and the moves played from there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The game's spec.
    pub game: String,
    /// The start, in the game's notation; `None` for the one that `Env::reset(seed)` gives.
    pub position: Option<String>,
    /// A move list, which may be empty.
    pub moves: String,
    /// The seed of the start, and of a player's chance.
    pub seed: u64,
}

/// A start, the moves played from it, and where they lead.
pub(super) struct Line<G: Game> {
    pub start: G::State,
    pub history: Vec<Action>,
    pub state: G::State,
}

impl Setup {
    /// The start of `game` under seed 0.
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), position: None, moves: String::new(), seed: 0 }
    }

    /// Opens the game. A key that the spec leaves out follows the position, where the game allows.
    pub(super) fn open(&self, games: &Games) -> Result<Arc<dyn AnyGame>> {
        let game = games.open(&self.game)?;
        let mut spec = Spec::parse("game", &self.game)?;
        match self.position.as_deref().and_then(|position| game.setting_for(position)) {
            Some((key, value)) if spec.text(key).is_none() => {
                spec.set(key, value);
                games.open(&spec.to_string())
            }
            _ => Ok(game),
        }
    }

    pub(super) fn line<G: Game>(&self, game: &G) -> Result<Line<G>> {
        let start = match &self.position {
            Some(position) => game.parse_position(position)?,
            None => playable_start(game, &mut Random::new(self.seed)),
        };
        let mut state = start.clone();
        let history = parse_moves(game, &mut state, &self.moves)?;
        Ok(Line { start, history, state })
    }
}

pub(super) fn move_names<G: Game>(game: &G, moves: &[Action]) -> Vec<String> {
    moves.iter().map(|&action| game.move_name(action)).collect()
}
