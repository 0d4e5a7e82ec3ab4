//! SameGame's positions as text: rows from the top, a digit for a colour and `-` for empty.

use super::board::Board;
use super::{SameGame, State};
use crate::game::{Game, Grid};
use crate::input::excerpt;
use crate::word::Word;
use crate::{Error, Result};

fn symbol<W: Word, const N: usize>(game: &SameGame<W, N>, state: &State<W, N>, cell: usize) -> char {
    let (col, height) = game.place(cell);
    state.board.colour(col, height).map_or('-', |colour| char::from(b'0' + colour as u8))
}

pub(super) fn write<W: Word, const N: usize>(game: &SameGame<W, N>, state: &State<W, N>) -> String {
    let Grid { rows, cols } = game.grid;
    let row = |row: usize| (0..cols).map(|col| symbol(game, state, row * cols + col)).collect::<String>();
    (0..rows).map(row).collect::<Vec<_>>().join("/")
}

pub(super) fn render<W: Word, const N: usize>(game: &SameGame<W, N>, state: &State<W, N>) -> String {
    let end = if game.to_move(state).is_none() { ", no group left" } else { "" };
    format!("{}{} points{end}\n", game.grid.draw(|cell| symbol(game, state, cell)), state.points)
}

pub(super) fn parse<W: Word, const N: usize>(game: &SameGame<W, N>, text: &str) -> Result<State<W, N>> {
    let Grid { rows, cols } = game.grid;
    let text = text.split(';').next().unwrap_or("");
    let lines = || text.split(|c: char| c == '/' || c.is_whitespace()).filter(|line| !line.is_empty());
    let misfit = |what: String| {
        Error::input(format!(
            "{what}, but the board has {rows} rows and {cols} columns; correct it, or set rows= and cols= in the game"
        ))
    };
    if lines().count() != rows {
        return Err(misfit(format!("the position has {} rows parted by /", lines().count())));
    }
    let mut board = Board::<W, N>::EMPTY;
    for (row, line) in lines().enumerate() {
        if line.chars().count() != cols {
            return Err(misfit(format!("row {} of the position has {} cells", row + 1, line.chars().count())));
        }
        for (col, symbol) in line.chars().enumerate() {
            match symbol.to_digit(10) {
                Some(colour) if (colour as usize) < game.colours => board.put(col, rows - 1 - row, colour as usize),
                None if symbol == '-' || symbol == '.' => {}
                _ => {
                    return Err(Error::input(format!(
                        "`{}` at {} is not a colour; use - and the digits 0 to {}, or set colours= in the game",
                        excerpt(&symbol.to_string()),
                        game.grid.cell_name(row * cols + col),
                        game.colours - 1
                    )));
                }
            }
        }
    }
    let filled = board.filled().map(W::wide);
    for col in 0..cols {
        let problem = if filled[col] & (filled[col] + 1) != 0 {
            "has a tile above an empty cell; let it fall"
        } else if col > 0 && filled[col] != 0 && filled[col - 1] == 0 {
            "stands to the right of an empty column; close the gap"
        } else {
            continue;
        };
        return Err(Error::input(format!("the position is impossible: column {} {problem}", Grid::column_name(col))));
    }
    Ok(game.state(board))
}
