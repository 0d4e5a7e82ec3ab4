//! Positions of the games with black and white stones: `X`, `O` and `-`, then the side to move.

use crate::game::{Grid, Seat};
use crate::input::excerpt;
use crate::{Error, Result};

/// The character for a cell's owner.
pub(super) fn symbol(owner: Option<Seat>) -> char {
    match owner {
        Some(Seat::First) => 'X',
        Some(Seat::Second) => 'O',
        None => '-',
    }
}

fn owner(symbol: char) -> Result<Option<Seat>> {
    match symbol.to_ascii_uppercase() {
        'X' | '*' => Ok(Some(Seat::First)),
        'O' => Ok(Some(Seat::Second)),
        '-' | '.' => Ok(None),
        _ => Err(Error::input(format!(
            "`{}` cannot stand in a position; use X, O and - for the cells, then a space and X or O for the side to move",
            excerpt(&symbol.to_string())
        ))),
    }
}

pub(super) fn write(grid: Grid, owner: impl Fn(usize) -> Option<Seat>, mover: Seat) -> String {
    let row = |row: usize| (0..grid.cols).map(|col| symbol(owner(row * grid.cols + col))).collect::<String>();
    format!("{} {}", (0..grid.rows).map(row).collect::<Vec<_>>().join("/"), symbol(Some(mover)))
}

/// The owner of each cell, and the side to move.
pub(super) fn parse(grid: Grid, text: &str) -> Result<(Vec<Option<Seat>>, Seat)> {
    let text = text.split(';').next().unwrap_or("").trim();
    let symbols = || text.chars().filter(|&c| c != '/' && !c.is_whitespace() && c != ',');
    let mut cells = symbols().take(grid.cells() + 2).map(owner).collect::<Result<Vec<_>>>()?;
    let board = format!("a board of {} rows and {} columns", grid.rows, grid.cols);
    let side_stands_apart = text.chars().rev().nth(1).is_some_and(|c| c.is_whitespace() || c == ',');
    if cells.len() == grid.cells() && !side_stands_apart {
        return Err(Error::input("the position lacks the side to move; end it with a space and X or O"));
    }
    if cells.len() != grid.cells() + 1 {
        return Err(Error::input(format!(
            "the position has {} cells, but {board} has {}; correct it, or set rows= and cols= in the game",
            symbols().count() - usize::from(side_stands_apart && !cells.is_empty()),
            grid.cells()
        )));
    }
    let Some(mover) = cells.pop().flatten() else {
        return Err(Error::input("the side to move must be X or O"));
    };
    // A slash may only end a row: the same cells in rows of another length are another position.
    let mut seen = 0;
    for c in text.chars() {
        if c == '/' && seen % grid.cols != 0 {
            return Err(Error::input(format!(
                "row {} of the position does not fit {board}; correct it, or set rows= and cols= in the game",
                (seen / grid.cols).max(1)
            )));
        }
        seen += usize::from(owner(c).is_ok());
    }
    Ok((cells, mover))
}

/// The board, and a line that says whose turn it is or who won.
pub(super) fn render(grid: Grid, owner: impl Fn(usize) -> Option<Seat>, to_move: Option<Seat>, result: i32) -> String {
    let status = match (to_move, result) {
        (Some(_), _) => format!("{} to move", symbol(to_move)),
        (None, 0) => "a draw".into(),
        (None, 1..) => "X won".into(),
        (None, _) => "O won".into(),
    };
    format!("{}{status}\n", grid.draw(|cell| symbol(owner(cell))))
}
