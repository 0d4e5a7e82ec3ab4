//! Finding the model that a user names.

use std::sync::Arc;

use super::Games;
use crate::dynamic::DynGame;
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

/// Opens `game`, or else the game that `model` was trained on.
pub(super) fn game_for(games: &Games, model: &Model, game: Option<&str>) -> Result<Arc<dyn DynGame>> {
    match game {
        Some(game) => games.open(game),
        None => games.open(&model.info().plan.game).map_err(|error| {
            Error::input(format!("this program cannot open the model's game ({error}); use the one that trained it"))
        }),
    }
}
