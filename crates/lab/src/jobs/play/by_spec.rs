//! A player that the user names by its spec.

use crate::jobs::{Games, Setup, analyze, replay};
use crate::{Result, Spec, Stop};

/// # Errors
/// If `player` cannot play the game of `setup`.
pub(crate) fn check_player(games: &Games, setup: &Setup, player: &str) -> Result<()> {
    setup.open(games)?.entrant(player, false).map(drop)
}

/// The points that `player` scores in a one-player game, from the start of `setup`.
///
/// # Errors
/// A bad setup or player, or an interruption.
pub(crate) fn solo_score(games: &Games, setup: &Setup, player: &str, stop: &Stop) -> Result<i32> {
    let plans = matches!(Spec::parse("player", player)?.name(), "beam" | "nrpa");
    let mut setup = Setup { moves: String::new(), ..setup.clone() };
    loop {
        let now = replay(games, &setup)?;
        if now.over {
            return Ok(now.returns[0]);
        }
        let analysis = analyze(games, std::slice::from_ref(&setup), player, &mut |_| {}, stop)?.remove(0);
        setup.moves += &format!(" {}", if plans { analysis.pv.join(" ") } else { analysis.best });
    }
}
