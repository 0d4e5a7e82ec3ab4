//! WTHOR, the database of the French Othello federation: a header of 16 bytes, then 68 for each
//! game. Numbers are little-endian.

use super::{Output, Place, Record, cell_name, game_on};
use crate::game::Grid;
use crate::{Error, Result};

const HEADER: usize = 16;
/// The numbers of the event and the two players, two scores, and 60 moves.
const GAME: usize = 68;
/// Black's discs at the end, with the empty cells for the winner.
const SCORE: usize = 6;
const FIRST_MOVE: usize = 8;
/// What fills a short game's 60 moves: 0 in the federation's files, and in Edax's the code of its "no move".
const PADDING: [u8; 2] = [0, 92];

/// A file begins with the date of its making: the century, the year, the month and the day.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, 0..=99, 0..=12, 0..=31, ..])
}

pub(super) fn read(bytes: &[u8], out: &mut Output) -> Result<()> {
    let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(out.error(Place::GameAtByte(bytes.len()), "the WTHOR header is cut off"));
    };
    let count = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
    let unread = match (header[12], header[13]) {
        _ if count == 0 && header[8..10] != [0, 0] => {
            Some("a WTHOR list of players or events; give a .wtb file of games")
        }
        (_, 1) => Some("a WTHOR file of solitaires, which is not read; give a .wtb file of games"),
        (0 | 8, _) => None,
        _ => Some("a WTHOR file for a board other than 8×8, which is not read"),
    };
    if let Some(what) = unread {
        return Err(Error::input(format!("cannot read {}: it is {what}", out.origin)));
    }
    let (games, rest) = body.as_chunks::<GAME>();
    if games.len() != count || !rest.is_empty() {
        let whole = games.len().min(count);
        let problem = if whole < count { "the file is cut off" } else { "the file goes on past its last game" };
        out.count = whole;
        return Err(
            out.error(Place::GameAtByte(HEADER + whole * GAME), format!("{problem}; its header counts {count} games"))
        );
    }
    for (index, game) in games.iter().enumerate() {
        let start = HEADER + index * GAME;
        let length = game.iter().rposition(|code| !PADDING.contains(code)).map_or(0, |last| last + 1);
        let mut moves = String::new();
        for (at, &code) in game.iter().enumerate().take(length).skip(FIRST_MOVE) {
            let (row @ 1..=8, col @ 1..=8) = (usize::from(code / 10), usize::from(code % 10)) else {
                return Err(out.error(
                    Place::GameAtByte(start + at),
                    format!("{code} is not a move, which is 10 × row + column"),
                ));
            };
            moves += &(cell_name(col - 1, row - 1) + " ");
        }
        let margin = (game[SCORE] <= 64).then(|| 2 * i32::from(game[SCORE]) - 64);
        let game = Some(game_on("othello", Some(Grid { rows: 8, cols: 8 })));
        out.push(Place::GameAtByte(start), Record { game, moves, margin, ..Record::default() })?;
    }
    Ok(())
}
