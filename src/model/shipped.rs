//! The models that are built into the binary, which specs call `learned`.

use super::{Model, file};

use crate::{Error, Result};

macro_rules! checkpoints {
    ($($name:literal),* $(,)?) => {
        &[$(include_bytes!(concat!("../../checkpoints/", $name, ".safetensors"))),*]
    };
}

static SHIPPED: &[&[u8]] =
    checkpoints!["othello", "gomoku", "samegame-plain", "samegame-standard", "nim-loses", "nim-wins"];

/// The first shipped model that was trained on a game of this name, and `fits` it. The name matters
/// because a game's own patterns may accept any plan.
pub(super) fn find(game: &str, fits: &dyn Fn(&Model) -> bool) -> Result<Model> {
    for bytes in SHIPPED {
        if name(&file::info(bytes)?.plan.game) == name(game)
            && let Some(model) = Some(Model::from_bytes(bytes)?).filter(fits)
        {
            return Ok(model);
        }
    }
    Err(Error::input(format!(
        "no shipped model plays {game}; make one with `{}`, and give its run folder in place of `learned`",
        train_command(game)
    )))
}

/// Each game's default config has the game's name.
pub(super) fn train_command(game: &str) -> String {
    format!("plyground train {} --set game={game}", name(game))
}

fn name(spec: &str) -> &str {
    spec.split(':').next().unwrap_or(spec)
}
