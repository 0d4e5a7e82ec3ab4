//! 2048's positions as text: the tiles row by row, like `2-0-0-4/0-0-0-0/0-8-0-0/0-0-0-0`. The word `roll` after
//! them says that chance adds a tile next.

use super::State;
use super::board::{Board, CELLS, SIDE, TOP_RANK};
use crate::input::excerpt;
use crate::{Error, Result};

const CHANCE: &str = "roll";

pub(super) fn write(state: &State) -> String {
    let rows: Vec<String> = state.tiles().map(|tile| tile.to_string()).chunks(SIDE).map(|row| row.join("-")).collect();
    if state.is_chance { format!("{} {CHANCE}", rows.join("/")) } else { rows.join("/") }
}

pub(super) fn parse(text: &str) -> Result<State> {
    let refuse = |problem: &str| Error::input(format!("`{}` is no position of 2048; {problem}", excerpt(text)));
    let lower = text.split(';').next().unwrap_or("").trim().to_lowercase();
    let (tiles, is_chance) = lower.strip_suffix(CHANCE).map_or((&*lower, false), |tiles| (tiles, true));
    let words = tiles.split(|c: char| c.is_whitespace() || "-–,/[]".contains(c)).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.take(CELLS + 1).collect();
    if words.len() != CELLS {
        return Err(refuse("write 16 tiles with 0 for none, like 2-0-0-4/0-0-0-0/0-8-0-0/0-0-0-0"));
    }
    let mut board = Board(0);
    for (cell, word) in words.into_iter().enumerate().filter(|(_, word)| !["0", "."].contains(word)) {
        let rank = (1..=TOP_RANK).find(|rank| word.parse() == Ok(1 << rank));
        board =
            board.with(cell, rank.ok_or_else(|| refuse("a tile is a power of two from 2 to 32768, or 0 for none"))?);
    }
    if is_chance && board.empty_cells() == 0 {
        return Err(refuse("a new tile needs an empty cell"));
    }
    Ok(State::new(board, 0, is_chance))
}

pub(super) fn render(state: &State, is_over: bool) -> String {
    let cells = state.tiles().map(|tile| format!("{:>6}", if tile == 0 { ".".into() } else { tile.to_string() }));
    let rows: String = cells.chunks(SIDE).map(|row| row.concat() + "\n").collect();
    let status = match (is_over, state.is_chance) {
        (true, _) => "no tile can move",
        (_, true) => "chance adds a tile",
        _ => "the player to move",
    };
    format!("{rows}{} points\n{status}\n", state.points)
}
