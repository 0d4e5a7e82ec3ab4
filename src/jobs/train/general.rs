//! Configs for games that come with none.

use crate::Result;
use crate::input::ConfigText;
use crate::jobs::Games;

const ONE_PLAYER: &str = include_str!("../../../configs/general/one-player.toml");
const TWO_PLAYERS: &str = include_str!("../../../configs/general/two-players.toml");

/// As [`ConfigText::find`], where a game with no config of its name in `built_in` has a general one.
pub(super) fn find_config(games: &Games, reference: &str, built_in: &[(&str, &str)]) -> Result<ConfigText> {
    let mut general = Vec::new();
    for game in games.about().iter().filter(|game| built_in.iter().all(|&(name, _)| name != game.name)) {
        let settings = if games.open(game.name)?.facts().seats == 1 { ONE_PLAYER } else { TWO_PLAYERS };
        general.push((game.name, format!("game = {}\n{settings}", toml::Value::from(game.name))));
    }
    let general = general.iter().map(|(name, text)| (*name, text.as_str()));
    ConfigText::find(reference, &general.chain(built_in.iter().copied()).collect::<Vec<_>>())
}
