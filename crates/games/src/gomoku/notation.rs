//! Gomoku's positions as text.

use super::{Gomoku, State};
use crate::game::Seat;
use crate::stones;
use crate::word::Word;
use crate::{Error, Result};

pub(super) fn parse<W: Word, const LINES: usize, const WORDS: usize>(
    game: &Gomoku<W, LINES, WORDS>,
    text: &str,
) -> Result<State<W, LINES, WORDS>> {
    let impossible = |why: String| Err(Error::input(format!("the position is impossible: {why}")));
    let (owners, mover) = stones::parse(game.grid, text)?;
    let [black, white] = Seat::BOTH.map(|seat| owners.iter().filter(|&&owner| owner == Some(seat)).count());
    let side = stones::symbol(Some(mover));
    if black != white + mover.index() {
        let rule = if mover == Seat::First { "as many as O" } else { "one more than O" };
        return impossible(format!(
            "X has {black} stones and O has {white}, but with {side} to move X must have {rule}"
        ));
    }
    let mut state = game.empty_board();
    for (cell, owner) in owners.into_iter().enumerate() {
        if let Some(seat) = owner {
            game.place(&mut state, cell, seat);
        }
    }
    if game.has_won(&state, mover) {
        return impossible(format!("{side} has already won, yet the opponent moved again; remove that move"));
    }
    let winner = Some(mover.other()).filter(|&seat| game.has_won(&state, seat));
    game.set_turn(&mut state, mover, winner);
    Ok(state)
}
