//! Configs that come from others: the general ones, which suit any game of a kind, and those `based_on` another.

use std::path::Path;

use toml::{Table, Value};

use super::settings::{changed, make_way};
use crate::dynamic::DynGame;
use crate::game::Random;
use crate::input::{ConfigText, from_table, unknown};
use crate::jobs::Games;
use crate::train::Config;
use crate::{Error, Result, configs};

const NNUE_SUFFIX: &str = "-nnue";

/// The config, with the keys of those that it is `based_on` where it has none. Its budget replaces theirs whole.
/// A general config is first fitted to the game that `changes` leave.
pub(super) fn with_its_base(games: &Games, source: &ConfigText, changes: &[String]) -> Result<Config> {
    let general = configs::built_in("general");
    let bases = [configs::built_in(""), general.clone()].concat();
    let (mut config, mut layers, mut is_general) = (Config::parse(source)?, Vec::new(), false);
    let mut text = source.clone();
    while let Some(name) = config.based_on {
        let Some(base @ &(name, keys)) = bases.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)) else {
            let names: Vec<&str> = bases.iter().map(|&(name, _)| name).collect();
            return Err(unknown("built-in config", &name, &names).at(format_args!("{}: `based_on`", source.origin)));
        };
        layers.push(text.parse::<Table>()?);
        (text, is_general) = (ConfigText { origin: name.into(), text: keys.into() }, general.contains(base));
        config = Config::parse(&text)?;
    }
    // A game that does not open is refused later, with the rest of the config's faults.
    if is_general && let Ok(game) = games.open(&changed(overlaid(config.clone(), &layers)?, changes)?.game) {
        fit_to(&*game, &mut config);
    }
    overlaid(config, &layers)
}

/// A general config's temperature is a share of a typical value, and its openings may be longer than a short game.
fn fit_to(game: &dyn DynGame, general: &mut Config) {
    general.targets.temperature *= game.facts().typical_value as f64;
    let (mut state, plies) = (game.start(), &mut general.selfplay.random_plies);
    state.play_opening(*plies, &mut Random::new(0));
    *plies = state.history().len().min(*plies);
}

/// `base` with the keys of each of the `layers`, of which the first has the last word.
fn overlaid(base: Config, layers: &[Table]) -> Result<Config> {
    layers.iter().rev().try_fold(base, |mut base, layer| {
        let root = Value::from(layer.clone());
        make_way(&mut base, |key| key.split('.').try_fold(&root, |table, part| table.get(part)).is_some());
        let mut merged = Table::try_from(base).map_err(|error| Error::failed(error.to_string()))?;
        for (key, value) in layer.clone() {
            match (merged.get_mut(&key), value) {
                (Some(Value::Table(section)), Value::Table(keys)) => section.extend(keys),
                (_, value) => drop(merged.insert(key, value)),
            }
        }
        from_table(&merged)
    })
}

/// As [`ConfigText::find`], where a game with no built-in config of its name has a general one.
/// Such a game also has `NAME-nnue`.
///
/// Only the game that `reference` names is opened, by the spec that `changes` give it, since a game
/// may have a key with no default.
pub(super) fn find_config(games: &Games, reference: &str, changes: &[String]) -> Result<ConfigText> {
    let built_in = configs::built_in("");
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
        let base = match (game.facts().seats, game.facts().chance, is_game) {
            (_, true, true) => "chance",
            (1, _, true) => "one-player",
            (_, _, true) => "two-players",
            (1, ..) | (_, true, _) => {
                return Err(Error::input(format!(
                    "`{name}{NNUE_SUFFIX}` is for games of two players with no chance; use `{name}` with --set model.kind=nnue"
                )));
            }
            _ => "nnue",
        };
        found.text = format!("game = {}\nbased_on = '{base}'", Value::from(name));
    }
    Ok(found)
}
