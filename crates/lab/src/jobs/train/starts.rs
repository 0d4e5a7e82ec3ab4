//! Opening a config's self-play, with the positions that its games start from.

use std::path::Path;
use std::sync::Arc;

use crate::dynamic::DynGame;
use crate::jobs::{Games, RecordFile, Setup, read_records};
use crate::train::{Config, SelfPlay};
use crate::{Error, Result};

/// The most positions that `selfplay.positions` may give.
const MOST_STARTS: usize = 1_000_000;

/// A config's self-play in `game`, which is one of `games`.
pub(crate) fn open_self_play(games: &Games, game: &dyn DynGame, config: &Config) -> Result<Arc<dyn SelfPlay>> {
    let starts = config.selfplay.positions.as_deref().map(|file| read_starts(games, config, file));
    game.self_play(config, &starts.transpose().map_err(|error| error.at("`selfplay.positions`"))?.unwrap_or_default())
}

/// Each position of a file, where each unfinished game ends, and every position along each finished one.
fn read_starts(games: &Games, config: &Config, file: &Path) -> Result<Vec<String>> {
    let (mut starts, mut state) = (Vec::new(), games.open(&config.game)?.start());
    read_records(games, &RecordFile::open(file, None)?, Some(&config.game), config.seed, &mut |record| {
        if record.replay.over {
            let first = crate::jobs::replay(games, &Setup { moves: String::new(), ..record.setup })?;
            state.reset_to(&first.position)?;
            for name in &record.replay.moves {
                starts.push(state.position());
                state.play_list(name, None)?;
            }
        } else {
            starts.push(record.replay.position);
        }
        match starts.len() {
            ..=MOST_STARTS => Ok(()),
            _ => Err(Error::input(format!("there are more positions than the limit of {MOST_STARTS}; give fewer"))),
        }
    })?;
    if starts.is_empty() {
        Err(Error::input("it has no position with a move to make; add one").at(file.display()))
    } else {
        Ok(starts)
    }
}
