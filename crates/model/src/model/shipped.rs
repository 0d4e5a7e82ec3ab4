//! The models that are built into the binary, which specs call `learned`.

use include_dir::{Dir, File, include_dir};

use super::{Model, file};
use crate::{Error, Result};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$CHECKPOINTS");

/// The first shipped model that was trained on a game of this name, and `fits` it. The name matters
/// because a game's own patterns may accept any plan.
pub(super) fn find(game: &str, fits: &dyn Fn(&Model) -> bool) -> Result<Model> {
    for bytes in
        SHIPPED.files().filter(|file| file.path().extension() == Some("safetensors".as_ref())).map(File::contents)
    {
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
