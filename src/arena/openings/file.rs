//! Openings from a file that has a position or a move list on each line.

use std::collections::HashSet;
use std::path::Path;

use super::{Opening, Start};
use crate::arena::table::{Table, Venue};
use crate::game::{Random, Stream};
use crate::input::{Listing, read_positions};
use crate::{Error, Result};

pub(super) struct Listed {
    /// In the file's order, but with the lines that repeat an earlier position last. Never empty.
    pub openings: Vec<Opening>,
    pub distinct: usize,
    pub checksum: u32,
}

impl Listed {
    /// The openings, and notes on what was unusual in the file.
    pub fn read(venue: &dyn Venue, path: &Path, seed: u64, stream: Stream) -> Result<(Self, Vec<String>)> {
        let (two_players, mut table) = (venue.profile().players == 2, (venue.enter(&[], false)?.table)());
        let (mut openings, mut repeats) = (Vec::new(), Vec::new());
        let (mut seen, mut checksum) = (HashSet::new(), crc32fast::Hasher::new());
        let mut notes = read_positions(path, &mut |listing| {
            let random = Random::derived(seed, stream, (openings.len() + repeats.len()) as u64);
            let opening = set_up(table.as_mut(), listing, random)?;
            if two_players && table.to_move().is_none() {
                return Err(Error::input("the game is already over; remove the line"));
            }
            checksum.update(table.position().as_bytes());
            if seen.insert(table.key()) { &mut openings } else { &mut repeats }.push(opening);
            Ok(())
        })?;
        if !repeats.is_empty() {
            notes.push(format!("Lines of {} that repeat a position come last: {}.", path.display(), repeats.len()));
        }
        let distinct = openings.len();
        openings.append(&mut repeats);
        Ok((Self { openings, distinct, checksum: checksum.finalize() }, notes))
    }
}

fn set_up(table: &mut dyn Table, listing: Listing<'_>, random: Random) -> Result<Opening> {
    let start = match listing {
        Listing::Moves(moves) => {
            table.start(&mut random.clone());
            table.play_list(moves)?;
            Start::Drawn(random)
        }
        Listing::Position(position) => {
            table.start_at(position)?;
            Start::Position(position.into())
        }
    };
    Ok(Opening { start, moves: table.history().to_vec() })
}
