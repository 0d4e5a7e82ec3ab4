//! The Go Text Protocol, version 2, as Othello programs use it: `A1` is the top left cell.

mod client;
mod clock;
mod server;

pub(super) use client::GtpClient;
pub(super) use server::GtpServer;

use super::pass;
use crate::game::{Action, Grid, Seat};

/// GTP has no column I.
pub(super) const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";
/// Quarry, which begins with `set_game`, keeps the I in Othello.
const QUARRY_COLUMNS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXY";

/// The standard has no way to set up a position. This is Rhino's: the cells, then the side to move.
const SET_UP: &str = "grhino-setup_board";

fn colour(seat: Seat) -> &'static str {
    ["black", "white"][seat.index()]
}

fn parse_colour(text: &str) -> Option<Seat> {
    let names = |seat: &Seat| [colour(*seat), &colour(*seat)[..1]].iter().any(|name| name.eq_ignore_ascii_case(text));
    Seat::BOTH.into_iter().find(names)
}

fn vertex(grid: Grid, columns: &[u8], action: Action) -> String {
    let cell = usize::from(action);
    if action == pass(grid) {
        "pass".into()
    } else {
        format!("{}{}", char::from(columns[cell % grid.cols]), cell / grid.cols + 1)
    }
}

fn parse_vertex(grid: Grid, columns: &[u8], text: &str) -> Option<Action> {
    if text.eq_ignore_ascii_case("pass") {
        return Some(pass(grid));
    }
    let letter = text.bytes().next()?.to_ascii_uppercase();
    let col = columns[..grid.cols].iter().position(|&column| column == letter)?;
    let row = text[1..].parse::<usize>().ok().filter(|row| (1..=grid.rows).contains(row))?;
    Some(((row - 1) * grid.cols + col) as Action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ninth_column_is_j() {
        let grid = Grid { rows: 10, cols: 10 };
        assert_eq!([7, 8, 99, 100].map(|action| vertex(grid, COLUMNS, action)), ["H1", "J1", "K10", "pass"]);
        assert_eq!(["j1", "K10", "PASS"].map(|text| parse_vertex(grid, COLUMNS, text)), [8, 99, 100].map(Some));
        for text in ["i1", "l1", "a0", "a11", "é1", "a", ""] {
            assert_eq!(parse_vertex(grid, COLUMNS, text), None, "{text}");
        }
    }
}
