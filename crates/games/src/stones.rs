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

/// The position whose observation starts with the mover's stones and then the opponent's. Colour makes no
/// difference to the play, but where stones are never taken White has fewer on its turn.
pub(super) fn observed(grid: Grid, observation: &[bool]) -> String {
    let planes = [&observation[..grid.cells()], &observation[grid.cells()..][..grid.cells()]];
    let [own, other] = planes.map(|plane| plane.iter().filter(|&&marked| marked).count());
    let mover = if own < other { Seat::Second } else { Seat::First };
    let owner = |cell: usize| planes[0][cell].then_some(mover).or(planes[1][cell].then_some(mover.other()));
    write(grid, owner, mover)
}

/// The ways to write the stones of black and of white. A board keeps to one.
const ALPHABETS: [[&str; 2]; 3] = [["Xx*", "Oo"], ["Bb", "Ww"], ["0", "1"]];
const DIGITS: usize = 2;

/// The alphabet of a stone, and whose it is.
fn stone(symbol: char) -> Option<(usize, Seat)> {
    let seat = |stones: &[&str; 2]| Seat::BOTH.into_iter().find(|seat| stones[seat.index()].contains(symbol));
    ALPHABETS.iter().enumerate().find_map(|(alphabet, stones)| Some((alphabet, seat(stones)?)))
}

fn owner(symbol: char) -> Result<Option<Seat>> {
    match stone(symbol) {
        None if !"-.".contains(symbol) => Err(Error::input(format!(
            "`{}` cannot stand in a position; use X, O and - for the cells, then a space and X or O for the side to move",
            excerpt(&symbol.to_string())
        ))),
        stone => Ok(stone.map(|(_, seat)| seat)),
    }
}

/// The position with a letter for a side that is given in words, like `White to move`.
fn with_short_side(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let side = [" to move", " to play"].iter().find_map(|end| lower.trim_end_matches('.').strip_suffix(end));
    let side = side.unwrap_or(&lower);
    let word =
        [("black", 'X'), ("white", 'O')].into_iter().find_map(|(word, short)| Some((side.strip_suffix(word)?, short)));
    word.map_or_else(|| text[..side.len()].into(), |(board, short)| format!("{} {short}", &text[..board.len()]))
}

/// The position in our notation, if it is in Edax's FEN: the last row first, `p` for black and `P` for white, numbers
/// for runs of empty cells, and then `b` or `w` and chess's other fields.
fn from_fen(text: &str) -> Option<String> {
    let mut fields = text.split_whitespace();
    let board = fields.next().filter(|board| board.contains(['p', 'P']))?;
    let row = |row: &str| {
        let run = |run: &str| {
            let digits = run.trim_end_matches(['p', 'P']);
            let empty = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()? };
            Some("-".repeat(empty.into()) + &run[digits.len()..].replace('p', "X").replace('P', "O"))
        };
        row.split_inclusive(['p', 'P']).map(run).collect::<Option<String>>()
    };
    let rows = board.rsplit('/').map(row).collect::<Option<Vec<_>>>()?;
    let side = fields.next().unwrap_or("");
    fields.all(|field| field == "-" || field.parse::<u32>().is_ok()).then(|| format!("{} {side}", rows.join("/")))
}

pub(super) fn write(grid: Grid, owner: impl Fn(usize) -> Option<Seat>, mover: Seat) -> String {
    let row = |row: usize| (0..grid.cols).map(|col| symbol(owner(row * grid.cols + col))).collect::<String>();
    format!("{} {}", (0..grid.rows).map(row).collect::<Vec<_>>().join("/"), symbol(Some(mover)))
}

/// The owner of each cell, and the side to move.
pub(super) fn parse(grid: Grid, text: &str) -> Result<(Vec<Option<Seat>>, Seat)> {
    let text = text.split(';').next().unwrap_or("").trim();
    let text = from_fen(text).unwrap_or_else(|| with_short_side(text));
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
    // Some programs write 0 for white beside X, so digits count only where all the stones are digits.
    let side = symbols().next_back().and_then(stone).filter(|&(alphabet, _)| alphabet == DIGITS);
    let mut alphabets = symbols().take(grid.cells()).filter_map(stone).chain(side).map(|(alphabet, _)| alphabet);
    if alphabets.next().is_some_and(|first| alphabets.any(|other| other != first)) {
        return Err(Error::input(
            "the position mixes two ways of writing stones; use X and O, B and W, or 0 and 1 (black first)",
        ));
    }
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
