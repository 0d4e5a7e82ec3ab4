//! Configs that come from others: those of games that come with none, and those that are `based_on` a built-in one.

use std::path::Path;

use toml::{Table, Value};

use super::settings::changed;
use crate::input::{ConfigText, from_table, unknown};
use crate::jobs::Games;
use crate::train::Config;
use crate::{Error, Result, configs};

const ONE_PLAYER: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/one-player.toml"));
const TWO_PLAYERS: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/two-players.toml"));
const CHANCE: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/chance.toml"));
const NNUE: &str = include_str!(concat!("../../../", env!("CONFIGS"), "/general/nnue.toml"));
const NNUE_SUFFIX: &str = "-nnue";

/// The config that `reference` names, and what messages call it.
pub(super) fn read_config(games: &Games, reference: &str, changes: &[String]) -> Result<(Config, String)> {
    let source = find_config(games, reference, changes, &configs::built_in(""))?;
    with_its_base(&source).map(|config| (config, source.origin))
}

/// The config, with the keys of the one that it is `based_on` where it has none. Its budget replaces that one's whole.
fn with_its_base(source: &ConfigText) -> Result<Config> {
    let (own, built_in) = (Config::parse(source)?, configs::built_in(""));
    let Some(name) = &own.based_on else { return Ok(own) };
    let Some((_, text)) = built_in.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        let names: Vec<&str> = built_in.iter().map(|&(name, _)| name).collect();
        return Err(unknown("built-in config", name, &names).at(format_args!("{}: `based_on`", source.origin)));
    };
    let base = with_its_base(&ConfigText { origin: name.clone(), text: (*text).into() })?;
    let mut merged = Table::try_from(base).map_err(|error| Error::failed(error.to_string()))?;
    for (key, value) in source.parse::<Table>()? {
        match (merged.get_mut(&key), value) {
            (Some(Value::Table(section)), Value::Table(keys)) if key != "budget" => section.extend(keys),
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    from_table(&merged)
}

/// As [`ConfigText::find`], where a game with no config of its name in `built_in` has a general one.
/// Such a game also has `NAME-nnue`.
///
/// Only the game that `reference` names is opened, by the spec that `changes` give it, since a game
/// may have a key with no default.
fn find_config(games: &Games, reference: &str, changes: &[String], built_in: &[(&str, &str)]) -> Result<ConfigText> {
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
        found.text = format!("game = {}\n{settings}", Value::from(name));
    }
    Ok(found)
}
