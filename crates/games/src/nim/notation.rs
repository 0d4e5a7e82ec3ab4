//! Nim's positions as text: the heaps, like `1-3-5-3-1`.

use super::rules::MOST_HEAPS;
use super::{Nim, State};
use crate::game::{Game, Grid, Seat};
use crate::input::excerpt;
use crate::{Error, Result};

pub(super) fn write_heaps(heaps: &[u8]) -> String {
    heaps.iter().map(u8::to_string).collect::<Vec<_>>().join("-")
}

pub(super) fn parse_heaps(text: &str) -> Result<Vec<u8>> {
    let heaps = text.trim().split(['-', ',', '–']).flat_map(|part| {
        let blank = part.trim().is_empty().then_some("");
        blank.into_iter().chain(part.split_whitespace())
    });
    match heaps.take(MOST_HEAPS + 1).map(str::parse).collect::<std::result::Result<Vec<u8>, _>>() {
        Ok(heaps) if heaps.len() <= MOST_HEAPS => Ok(heaps),
        _ => Err(Error::input(format!(
            "`{}` is not a list of heaps; write 1 to {MOST_HEAPS} numbers from 0 to 255, like 1-3-5-3-1",
            excerpt(text)
        ))),
    }
}

/// A semicolon begins a remark, unless it parts single heaps, as in `3;4;5`.
fn position_heaps(text: &str) -> Result<Vec<u8>> {
    let is_heap = |part: &&str| part.trim().bytes().all(|byte| byte.is_ascii_digit());
    let heaps: Vec<&str> = text.split(';').take_while(is_heap).take(MOST_HEAPS + 1).collect();
    match heaps.join("-").trim_end_matches(['-', ' ']) {
        "" => parse_heaps(text.split(';').next().unwrap_or("")),
        heaps => parse_heaps(heaps),
    }
}

/// Starting heaps from which a well-formed position can arise, if it cannot from the game's own.
pub(super) fn heaps_for(game: &Nim, text: &str) -> Option<String> {
    let mut heaps = position_heaps(text).ok().filter(|_| parse(game, text).is_err())?;
    // A game starts with at least one match.
    heaps[0] += u8::from(heaps.iter().all(|&heap| heap == 0));
    Some(write_heaps(&heaps))
}

/// The notation has no side to move, so the first player has the move.
pub(super) fn parse(game: &Nim, text: &str) -> Result<State> {
    let heaps = position_heaps(text)?;
    let start = game.heaps(&game.start);
    if heaps.len() != start.len() || heaps.iter().zip(start).any(|(heap, start)| heap > start) {
        let (heaps, start) = (write_heaps(&heaps), write_heaps(start));
        return Err(Error::input(format!(
            "the position {heaps} cannot arise from the heaps {start}; set heaps={heaps} in the game"
        )));
    }
    Ok(State::new(&heaps))
}

pub(super) fn render(game: &Nim, state: &State) -> String {
    let line = |(heap, &size): (usize, &u8)| {
        format!("{} {size:>3} {}", Grid::column_name(heap), "|".repeat(size.into())).trim_end().to_owned() + "\n"
    };
    let name = |seat: Seat| if seat == Seat::First { "first" } else { "second" };
    let winner = if game.score(state).result(Seat::First) > 0 { Seat::First } else { Seat::Second };
    let status = match game.to_move(state) {
        Some(mover) => format!("the {} player to move\n", name(mover)),
        None => format!("the {} player won\n", name(winner)),
    };
    game.heaps(state).iter().enumerate().map(line).chain([status]).collect()
}
