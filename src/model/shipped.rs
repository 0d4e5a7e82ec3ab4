//! The models that are built into the binary, which specs call `learned`.

use super::{Model, file};
use crate::game::Plan;
use crate::{Error, Result};

macro_rules! checkpoints {
    ($($name:literal),* $(,)?) => {
        &[$(include_bytes!(concat!("../../checkpoints/", $name, ".safetensors"))),*]
    };
}

static SHIPPED: &[&[u8]] =
    checkpoints!["othello", "gomoku", "samegame-plain", "samegame-standard", "nim-loses", "nim-wins"];

/// The first shipped model whose plan `fits` the game with this spec.
pub(super) fn find(game: &str, fits: &dyn Fn(&Plan) -> bool) -> Result<Model> {
    for bytes in SHIPPED {
        if fits(&file::info(bytes)?.plan) {
            return Model::from_bytes(bytes);
        }
    }
    Err(Error::input(format!(
        "no shipped model plays {game}; make one with `{}`, and give its run folder in place of `learned`",
        train_command(game)
    )))
}

/// Each game's default config has the game's name.
pub(super) fn train_command(game: &str) -> String {
    format!("plyground train {} --set game={game}", game.split(':').next().unwrap_or(game))
}
