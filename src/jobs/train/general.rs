//! Configs for games that come with none.

use std::path::Path;

use super::settings::changed;
use crate::Result;
use crate::input::ConfigText;
use crate::jobs::Games;
use crate::train::Config;

const ONE_PLAYER: &str = include_str!("../../../configs/general/one-player.toml");
const TWO_PLAYERS: &str = include_str!("../../../configs/general/two-players.toml");

/// As [`ConfigText::find`], where a game with no config of its name in `built_in` has a general one.
///
/// Only the game that `reference` names is opened, by the spec that `changes` give it, since a game
/// may have a key with no default.
pub(super) fn find_config(
    games: &Games,
    reference: &str,
    changes: &[String],
    built_in: &[(&str, &str)],
) -> Result<ConfigText> {
    let general = games
        .about()
        .iter()
        .map(|game| (game.name, ""))
        .filter(|(game, _)| built_in.iter().all(|(name, _)| name != game));
    let mut found = ConfigText::find(reference, &general.chain(built_in.iter().copied()).collect::<Vec<_>>())?;
    if found.text.is_empty() && !Path::new(reference).is_file() {
        let name = reference.strip_suffix(".toml").unwrap_or(reference).to_lowercase();
        let game = changed(Config { game: name.clone(), ..Config::default() }, changes)?.game;
        let settings = if games.open(&game)?.facts().seats == 1 { ONE_PLAYER } else { TWO_PLAYERS };
        found.text = format!("game = {}\n{settings}", toml::Value::from(name));
    }
    Ok(found)
}
