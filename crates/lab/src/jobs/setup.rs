//! The position that a job starts from.

use std::sync::Arc;

use super::Games;
use crate::dynamic::DynGame;
use crate::dynamic::DynState;
use crate::game::Random;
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
    /// The seed of the start, of the rolls that `moves` leaves out, and of a player's chance.
    pub seed: u64,
}

impl Setup {
    /// The start of `game` under seed 0.
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), position: None, moves: String::new(), seed: 0 }
    }

    /// Opens the game. A key that the spec leaves out follows the position, where the game allows.
    pub(super) fn open(&self, games: &Games) -> Result<Arc<dyn DynGame>> {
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

    /// Opens the game, and plays the moves.
    #[doc(hidden)]
    pub fn play(&self, games: &Games) -> Result<Box<dyn DynState>> {
        self.play_in(&*self.open(games)?)
    }

    pub(super) fn play_in(&self, game: &dyn DynGame) -> Result<Box<dyn DynState>> {
        let mut state = self.start_in(game)?;
        state.play_list(&self.moves, Some(self.seed)).map(|()| state)
    }

    pub(super) fn start_in(&self, game: &dyn DynGame) -> Result<Box<dyn DynState>> {
        let mut state = game.start();
        match &self.position {
            Some(position) => state.reset_to(position)?,
            None => state.reset_with(&mut Random::new(self.seed)),
        }
        Ok(state)
    }
}
