//! A first look at data, before its positions are read: whose game it is, and what in it is likely a slip.

use std::path::Path;

use super::archive::Archive;
use super::shard::{ARRAYS, LARGEST_DATA, Metadata, files};
use crate::dynamic::DynGame;
use crate::game::{check_same_checksum, check_same_rules};
use crate::input::excerpt;
use crate::jobs::Games;
use crate::{Error, Result};

/// With fewer values than this, it may be chance that none is a loss.
const FEWEST_VALUES: usize = 20;

/// Refuses shards of another game and too much data, and returns warnings.
pub(crate) fn survey(games: &Games, game: &dyn DynGame, path: &Path) -> Result<Vec<String>> {
    let (mut bytes, mut unread, mut unsigned) = (0, None, None);
    for file in files(path)? {
        let mut look = || {
            let mut archive = Archive::open(&file)?;
            bytes += archive.bytes;
            check_game(games, game, &Metadata::read(&mut archive)?)?;
            if let Some(name) = archive.names().find(|name| !ARRAYS.contains(&name.as_str())) {
                let (name, file, known) = (excerpt(&name), file.display(), ARRAYS.join(", "));
                unread
                    .get_or_insert(format!("The array `{name}` in {file} is not read. A shard's arrays are {known}."));
            }
            let values = archive.numbers("values", |value| value as f32)?.map_or(Vec::new(), |array| array.elements);
            let has_no_loss = values.iter().all(|&value| value >= 0.0) && values.iter().any(|&value| value > 0.0);
            if game.facts().seats == 2 && values.len() >= FEWEST_VALUES && has_no_loss {
                unsigned.get_or_insert(format!(
                    "No value in {} is negative. A loss is -1 and a draw 0, so for values from 0 to 1 give 2 * values - 1.",
                    file.display()
                ));
            }
            Ok(())
        };
        look().map_err(|error: Error| error.at(file.display()))?;
        if bytes > LARGEST_DATA {
            let limit = LARGEST_DATA >> 30;
            return Err(Error::reading(path, format!("the data is at most {limit} GiB; leave out some shards")));
        }
    }
    Ok(unsigned.into_iter().chain(unread).collect())
}

fn check_game(games: &Games, game: &dyn DynGame, metadata: &Metadata) -> Result<()> {
    if let Some(typed) = metadata.text("game") {
        // Opening it fills in the defaults.
        let (stored, own) = (games.open(&typed).map_or(typed, |stored| stored.spec()), game.spec());
        check_same_rules(&stored, &own, game.start_keys()).map_err(|why| {
            let stored = excerpt(&stored);
            Error::input(format!(
                "it holds games of {stored}, and the config's game is {own}: {why}; choose that game with --set game=…"
            ))
        })?;
    }
    check_same_checksum(metadata.text("rules_checksum").as_deref(), || game.rules_checksum())
}
