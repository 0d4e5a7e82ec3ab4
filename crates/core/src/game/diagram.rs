//! What a picture of a position shows.

use super::{Grid, Seat};

/// A position as reports and figures draw it. Cells are in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagram {
    /// The owner of each cell's stone. The first player's are black.
    Stones(Grid, Vec<Option<Seat>>),
    /// The colour of each cell's tile, from 0.
    Tiles(Grid, Vec<Option<u8>>),
    /// The size of each heap.
    Heaps(Vec<u8>),
}

impl Diagram {
    /// From a position that starts with a character for each cell: `X`, `O` or `-` with two players,
    /// and a digit or `-` with one. `/` is skipped.
    pub(super) fn from_cells(grid: Grid, players: usize, position: &str) -> Option<Self> {
        let cells: Vec<char> = position.chars().filter(|&c| c != '/').take(grid.cells()).collect();
        let symbols = if players == 1 { "0123456789" } else { "XO" };
        let known = cells.len() == grid.cells() && cells.iter().all(|&c| c == '-' || symbols.contains(c));
        let pieces = cells.iter().map(|&c| symbols.find(c));
        known.then(|| match players {
            1 => Self::Tiles(grid, pieces.map(|piece| Some(piece? as u8)).collect()),
            _ => Self::Stones(grid, pieces.map(|piece| Some(Seat::BOTH[piece?])).collect()),
        })
    }
}
