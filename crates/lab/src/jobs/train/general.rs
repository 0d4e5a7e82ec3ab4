//! Configs for games that come with none.

use std::path::Path;

use super::settings::changed;
use crate::input::ConfigText;
use crate::jobs::Games;
use crate::train::Config;
use crate::{Error, Result};

const ONE_PLAYER: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/one-player.toml"));
const TWO_PLAYERS: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/two-players.toml"));
const CHANCE: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/chance.toml"));
const NNUE: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/nnue.toml"));
const NNUE_SUFFIX: &str = "-nnue";

/// As [`ConfigText::find`], where a game with no config of its name in `built_in` has a general one.
/// Such a game also has `NAME-nnue`.
///
/// Only the game that `reference` names is opened, by the spec that `changes` give it, since a game
/// may have a key with no default.
pub(super) fn find_config(
    games: &Games,
    reference: &str,
    changes: &[String],
    built_in: &[(&str, &str)],
) -> Result<ConfigText> {
    let general =
        games.about().iter().map(|game| game.name).filter(|game| built_in.iter().all(|(name, _)| name != game));
    let names: Vec<String> = general.flat_map(|game| [game.into(), format!("{game}{NNUE_SUFFIX}")]).collect();
    let all: Vec<_> = names.iter().map(|name| (&name[..], "")).chain(built_in.iter().copied()).collect();
    let mut found = ConfigText::find(reference, &all)?;
    if found.text.is_empty() && !Path::new(reference).is_file() {
        let name = reference.strip_suffix(".toml").unwrap_or(reference).to_lowercase();
        let is_game = games.about().iter().any(|game| game.name.eq_ignore_ascii_case(&name));
        let name = if is_game { &name } else { name.trim_end_matches(NNUE_SUFFIX) };
        let game = changed(Config { game: name.into(), ..Config::default() }, changes)?.game;
        let game = games.open(&game)?;
        let settings = match (game.facts().seats, game.facts().chance, is_game) {
            (_, true, true) => CHANCE,
            (1, _, true) => ONE_PLAYER,
            (_, _, true) => TWO_PLAYERS,
            (1, ..) | (_, true, _) => {
                return Err(Error::input(format!(
                    "`{name}{NNUE_SUFFIX}` is for games of two players with no chance; use `{name}` with --set model.kind=nnue"
                )));
            }
            _ => NNUE,
        };
        found.text = format!("game = {}\n{settings}", toml::Value::from(name));
    }
    Ok(found)
}
