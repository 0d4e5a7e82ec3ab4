//! Where an evaluation's ProbCut fit comes from.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::guides::{Source, Sources};
use super::profile::Profile;
use crate::Result;
use crate::model::ProbCut;
use crate::search::Budget;

/// The nodes for a fit that is made when a spec is read, and its time if the player need not repeat its games.
const QUICK_NODES: u64 = 400_000;
const QUICK_TIME: Duration = Duration::from_millis(300);

/// The fits of the built-in games' hand-written evaluations, by `GAME/NAME`, from `plyground probcut`.
static BUILT_IN: LazyLock<BTreeMap<String, ProbCut>> =
    LazyLock::new(|| serde_json::from_str(include_str!("probcut.json")).expect("a test reads it"));

/// The stored fit of the value in `sources`. With none, one is made now if it is `asked` for, or if the
/// player is `timed` and has a game's hand-written value, which must not lose to a model for the lack of it.
pub(super) fn find(game: &Profile<'_>, sources: &Sources, asked: bool, timed: bool) -> Result<Option<Arc<ProbCut>>> {
    let stored = match &sources.value {
        Some(Source::Learned(model)) => model.probcut.clone(),
        Some(Source::Heuristic(name)) => {
            let key = format!("{}/{name}", game.name());
            BUILT_IN.get(&key).cloned().map(Arc::new)
        }
        _ => None,
    };
    let fit = match stored {
        None if asked || (timed && matches!(sources.value, Some(Source::Heuristic(_)))) => {
            let budget = Budget { time: timed.then_some(QUICK_TIME), ..Budget::nodes(QUICK_NODES) };
            Some(Arc::new(game.game.fit_probcut(sources, &budget)?))
        }
        stored => stored,
    };
    Ok(fit.filter(|fit| !fit.stages.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::games::{gomoku::Gomoku, othello::Othello};

    #[test]
    fn every_built_in_evaluation_has_a_sound_fit() {
        let (othello, gomoku) = (<Othello>::new(8, 8).unwrap(), <Gomoku>::new(15, 15, 5).unwrap());
        for (game, names) in [("othello", othello.heuristics()), ("gomoku", gomoku.heuristics())] {
            for fit in names.iter().map(|name| &BUILT_IN[&format!("{game}/{name}")]) {
                assert!(fit.is_sound() && fit.at(0.9, 6).is_some(), "{game}");
            }
        }
    }
}
