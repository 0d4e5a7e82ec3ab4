//! Finding the model that a user names.

use super::Games;
use crate::model::Model;
use crate::{Error, Result};

/// Opens a model file, a run folder, `RUN@30s`, or `learned`, the shipped model for `game`.
///
/// # Errors
/// A missing or damaged file, `learned` without a game, or a model that cannot play `game`.
pub fn open_model(games: &Games, reference: &str, game: Option<&str>) -> Result<Model> {
    match game {
        Some(game) => games.open(game)?.open_model(reference),
        None if reference.eq_ignore_ascii_case("learned") => {
            Err(Error::input("each game has its own `learned` model; name the game too, like --game othello"))
        }
        None => Model::load(reference),
    }
}
