//! Checking that what a run goes on from, and the data that it learns from, are of its game.

use std::path::Path;

use crate::Result;
use crate::dynamic::DynGame;
use crate::game::check_same_checksum;
use crate::jobs::{Games, base_folder};
use crate::model::Model;
use crate::train::{Config, data};

/// Returns the config with the path of its data as seen from here, and warnings about that data.
/// `resumed` is the folder of the run to go on with.
pub(super) fn check(
    games: &Games,
    game: &dyn DynGame,
    config: &Config,
    resumed: Option<&Path>,
) -> Result<(Config, Vec<String>)> {
    if let (Some(folder), Some(checksum)) = (resumed, game.rules_checksum())
        && let Ok(model) = Model::load(folder)
        // Another spec is refused later, with the keys that differ.
        && model.info().plan.game == game.spec()
    {
        check_same_checksum(model.info().plan.rules_checksum.as_deref(), || Some(checksum))
            .map_err(|error| error.at(format_args!("cannot resume {}", folder.display())))?;
    }
    let mut config = config.clone();
    let Some(settings) = &mut config.data else { return Ok((config, Vec::new())) };
    let from_base = base_folder::recall(resumed).join(&settings.path);
    if from_base.exists() {
        settings.path = from_base.display().to_string();
    }
    data::survey(games, game, Path::new(&settings.path)).map(|warnings| (config, warnings))
}
