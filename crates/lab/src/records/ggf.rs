//! The Generic Game Format of the Othello servers and NBoard:
//! `(;GM[Othello]TY[8]RE[+2.00]BO[8 CELLS *]B[F5/eval/time]…;)`.

use super::text::Text;
use super::{Output, Record, game_on, grid_of, trees};
use crate::game::{Grid, Seat};
use crate::input::excerpt;
use crate::{Error, Result};

/// The size that stands for the octagonal board of 88 cells.
const OCTAGON: usize = 88;

/// The key and the value of each tag.
pub(crate) fn tags(game: &str) -> impl Iterator<Item = (&str, &str)> {
    let tags = game.split(']').filter_map(|tag| tag.split_once('['));
    tags.map(|(key, value)| (key.trim_start_matches(|c: char| !c.is_ascii_alphabetic()), value))
}

pub(super) fn read(mut text: Text, out: &mut Output) -> Result<()> {
    while let Some((place, game)) = trees::next(&mut text, false, out)? {
        let mut record = parse(game).map_err(|error| out.error(place, error))?;
        if tags(game).any(|(key, komi)| key == "KM" && komi.parse() != Ok(0.0)) {
            out.note(place, "has a komi, which margins here leave out.");
            record.margin = None;
        }
        out.push(place, record)?;
    }
    Ok(())
}

fn parse(game: &str) -> Result<Record> {
    let (mut record, mut plies, mut first) = (Record::default(), Vec::new(), Seat::First);
    let unplayed = |what: &str| Err(Error::input(format!("{} is not played here", excerpt(what))));
    for (key, value) in tags(game) {
        match key.to_ascii_uppercase().as_str() {
            "GM" if !["othello", "reversi"].contains(&value.to_lowercase().as_str()) => return unplayed(value),
            "TY" if value.contains('a') => return unplayed("anti-Othello"),
            "BO" if record.position.is_some() => {
                return Err(Error::input("the game has no end; the file may be cut off"));
            }
            "BO" => {
                let (size, board) = value.trim().split_once(char::is_whitespace).unwrap_or_default();
                match size.parse() {
                    Ok(OCTAGON) => return unplayed("Othello on the octagonal board"),
                    Ok(size) => record.game = Some(game_on("othello", Some(Grid { rows: size, cols: size }))),
                    Err(_) => continue,
                }
                first = if board.ends_with(['O', 'o']) { Seat::Second } else { Seat::First };
                record.position = Some(board.into());
            }
            colour @ ("B" | "W") => {
                let name = value.split('/').next().unwrap_or("").trim();
                let name = if name.eq_ignore_ascii_case("pa") { "pass" } else { name };
                if super::text::count_moves(name) != 1 {
                    return Err(Error::input(format!("move {}: `{}` is not a move", plies.len() + 1, excerpt(name))));
                }
                plies.push((if colour == "B" { Seat::First } else { Seat::Second }, name.into()));
            }
            "PB" => record.players[0] = value.into(),
            "PW" => record.players[1] = value.into(),
            // A game lost by resignation or on time has a letter after its score, and so no margin.
            "RE" => record.margin = value.parse::<f32>().ok().map(|margin| margin as i32),
            _ => {}
        }
    }
    let Some(grid) = record.game.as_ref().and_then(grid_of) else {
        return Err(Error::input("the game needs a board, as BO[8 CELLS SIDE]"));
    };
    // Edax gives an unfinished game the score −127.
    record.margin = record.margin.filter(|margin| margin.unsigned_abs() as usize <= grid.cells());
    Ok(Record { moves: trees::move_list(first, &plies, true)?, ..record })
}
