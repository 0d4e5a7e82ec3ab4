//! Openings from a file of positions or games.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;

use super::{Opening, Start};
use crate::arena::board::{Board, Roster};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream};
use crate::records::{Context, Record, RecordFile};
use crate::{Error, Result, Spec};

pub(super) struct Listed {
    /// In the file's order, but with the lines that repeat an earlier position last. Never empty.
    pub openings: Vec<Opening>,
    pub distinct: usize,
    pub checksum: u32,
}

impl Listed {
    /// The openings, and notes on what was unusual in the file.
    pub fn read(
        arena: &dyn DynGame,
        path: &Path,
        form: Option<&str>,
        seed: u64,
        stream: Stream,
    ) -> Result<(Self, Vec<String>)> {
        let (facts, board) = (arena.facts(), RefCell::new(Roster::new(arena, &[], false)?.board()));
        let (game, is_position) =
            (Spec::parse("game", &facts.spec)?, |text: &str| board.borrow_mut().reset_to(text).is_ok());
        let (mut openings, mut repeats, mut finished) = (Vec::new(), Vec::new(), 0);
        let (mut seen, mut checksum) = (HashSet::new(), crc32fast::Hasher::new());
        let file = RecordFile::open(path, form)?;
        let mut notes = file.read(&Context { game: &game, is_position: &is_position }, &mut |record| {
            record.check_game(&game)?;
            let (mut board, random) =
                (board.borrow_mut(), Random::derived(seed, stream, (openings.len() + repeats.len()) as u64));
            let opening = set_up(&mut board, record, random)?;
            if facts.seats == 2 && board.to_move().is_none() {
                finished += 1;
                return Ok(());
            }
            checksum.update(board.position().as_bytes());
            if seen.insert(board.key()) { &mut openings } else { &mut repeats }.push(opening);
            Ok(())
        })?;
        if openings.is_empty() {
            return Err(Error::reading(
                path,
                "each of its games is already over; give their first moves, or positions",
            ));
        }
        if finished > 0 {
            notes.push(format!("Games in {} that are already over are left out: {finished}.", path.display()));
        }
        if !repeats.is_empty() {
            notes.push(format!("Lines of {} that repeat a position come last: {}.", path.display(), repeats.len()));
        }
        let distinct = openings.len();
        openings.append(&mut repeats);
        Ok((Self { openings, distinct, checksum: checksum.finalize() }, notes))
    }
}

fn set_up(board: &mut Board, record: Record, random: Random) -> Result<Opening> {
    let start = if let Some(position) = record.position {
        board.reset_to(&position)?;
        Start::Position(position)
    } else {
        board.reset_to_first_draw(&mut random.clone());
        Start::Drawn(random)
    };
    board.play_list(&record.moves, None)?;
    Ok(Opening { start, moves: board.history().to_vec(), dice: 0 })
}
