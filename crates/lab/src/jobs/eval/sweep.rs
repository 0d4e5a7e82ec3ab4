//! From a sweep to the game and the players at each of its points.

use super::EvalSettings;
use crate::input::{excerpt, parse_duration};
use crate::jobs::Games;
use crate::{Error, Result, Spec};

const MOST_POINTS: usize = 100;

/// The specs at one point.
#[derive(Clone)]
pub(super) struct PointSpecs {
    /// The value of each key.
    pub values: Vec<String>,
    pub game: String,
    pub players: Vec<String>,
    pub seed: u64,
}

/// Whose key a sweep varies.
enum Target {
    Game,
    Players(Vec<usize>),
}

/// The sweeps' keys and every combination of their values, the last key changing fastest. Without
/// a sweep, no key and one point.
pub(super) fn points(
    games: &Games,
    settings: &EvalSettings,
    players: Vec<String>,
) -> Result<(Vec<String>, Vec<PointSpecs>)> {
    if settings.game.trim().is_empty() {
        return Err(Error::input(
            "no game is given; add one, like `--game othello`, or `game = \"othello\"` in a config",
        ));
    }
    let plain = PointSpecs { values: Vec::new(), game: settings.game.clone(), players, seed: settings.seed };
    let (mut keys, mut points) = (Vec::new(), vec![plain.clone()]);
    for sweep in settings.all_sweeps() {
        let bad = |fix: &str| Error::input(format!("bad sweep `{}`; {fix}", excerpt(sweep)));
        let (full_key, values) = sweep.split_once('=').unwrap_or((sweep, ""));
        let full_key = full_key.trim().to_lowercase();
        let values: Vec<&str> = values.split(',').map(str::trim).filter(|value| !value.is_empty()).collect();
        let (owner, key) = full_key.split_once('.').unwrap_or(("", &full_key));
        if key.is_empty() || key.contains(',') || !(1..=MOST_POINTS).contains(&values.len()) {
            return Err(bad(&format!("write a key and 1 to {MOST_POINTS} values, like depth=1,2,3")));
        } else if points.len() * values.len() > MOST_POINTS {
            return Err(bad(&format!("with it the grid has more than {MOST_POINTS} points")));
        } else if keys.contains(&full_key) {
            return Err(bad("that key is swept twice; list its values once"));
        }
        let target = target(games, &plain, owner, key, values[0])
            .map_err(|error| error.at(format_args!("sweep `{}`", excerpt(sweep))))?;
        let grid = points.iter().flat_map(|point| values.iter().map(|value| point.with(&target, key, value)));
        points = grid.collect::<Result<_>>()?;
        keys.push(full_key);
    }
    Ok((keys, points))
}

impl PointSpecs {
    fn with(&self, target: &Target, key: &str, value: &str) -> Result<Self> {
        let mut point = self.clone();
        point.values.push(value.into());
        match target {
            Target::Game => point.game = with_key("game", &self.game, key, value)?,
            Target::Players(indices) => {
                for &index in indices {
                    point.players[index] = with_key("player", &self.players[index], key, value)?;
                }
            }
        }
        Ok(point)
    }
}

fn target(games: &Games, plain: &PointSpecs, owner: &str, key: &str, value: &str) -> Result<Target> {
    // Only games and players know their keys, so each is asked by trying the key on it.
    let lacks_key = |error: &Error| error.to_string().contains(&format!("unknown key `{}`", excerpt(key)));
    let count = plain.players.len();
    match owner.strip_prefix("player").unwrap_or(owner).parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => return Ok(Target::Players(vec![number - 1])),
        _ if owner == "game" => return Ok(Target::Game),
        _ if owner.is_empty() || owner == "all" => {}
        _ => {
            return Err(Error::input(format!(
                "before the dot, write game, all, or a player's number from 1 to {count}"
            )));
        }
    }
    let game = games.open(&plain.game)?;
    if owner.is_empty()
        && !games.open(&with_key("game", &plain.game, key, value)?).is_err_and(|error| lacks_key(&error))
    {
        return Ok(Target::Game);
    }
    let (mut players, mut refusal) = (Vec::new(), None);
    for (index, player) in plain.players.iter().enumerate() {
        match game.entrant(&with_key("player", player, key, value)?, false) {
            Err(error) if lacks_key(&error) => refusal = refusal.or(Some(error)),
            _ if owner.is_empty() => return Ok(Target::Players(vec![index])),
            _ => players.push(index),
        }
    }
    match refusal {
        Some(error) if players.is_empty() => Err(error.at("neither the game nor a player takes that key")),
        _ => Ok(Target::Players(players)),
    }
}

fn with_key(what: &'static str, text: &str, key: &str, value: &str) -> Result<String> {
    let mut spec = Spec::parse(what, text)?;
    spec.set(key, value);
    Ok(spec.to_string())
}

/// A value as a number for an axis; a duration in seconds.
pub(super) fn number(value: &str) -> Option<f64> {
    let number = value.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    number.or_else(|| parse_duration(value).ok().map(|duration| duration.as_secs_f64()))
}
