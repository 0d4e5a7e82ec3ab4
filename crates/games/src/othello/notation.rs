//! Othello's positions as text.

use super::bitboard::Bitboard;
use super::{Othello, State};
use crate::game::{Game, Seat};
use crate::stones;
use crate::{Error, Result};

pub(super) fn write<B: Bitboard>(game: &Othello<B>, state: &State<B>) -> String {
    stones::write(game.geometry.grid, |cell| state.owner(cell), state.mover)
}

/// Any arrangement of discs is accepted, reachable or not, so that puzzles can be composed.
pub(super) fn parse<B: Bitboard>(game: &Othello<B>, text: &str) -> Result<State<B>> {
    let (owners, mover) = stones::parse(game.geometry.grid, text)?;
    if owners.iter().all(Option::is_none) {
        return Err(Error::input("the position is impossible: an Othello board is never empty; add its discs"));
    }
    let discs = |seat: Seat| {
        let cells = owners.iter().enumerate().filter(|&(_, &owner)| owner == Some(seat));
        cells.fold(B::NONE, |set, (cell, _)| set | B::cell(cell))
    };
    Ok(game.state(discs(mover), discs(mover.other()), mover))
}

pub(super) fn render<B: Bitboard>(game: &Othello<B>, state: &State<B>) -> String {
    let result = game.score(state).result(Seat::First);
    let board = stones::render(game.geometry.grid, |cell| state.owner(cell), game.to_move(state), result);
    let [black, white] = Seat::BOTH.map(|seat| state.discs(seat).count());
    format!("{} (X {black}, O {white})\n", board.trim_end())
}
