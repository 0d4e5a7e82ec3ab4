//! What a picture of a position shows.

use super::{Grid, Seat};

/// A position as reports and figures draw it. Cells are in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagram {
    /// The owner of each cell's stone. The first player's are black.
    Stones(Grid, Vec<Option<Seat>>),
    /// The colour of each cell's tile, from 0.
    Tiles(Grid, Vec<Option<u8>>),
    /// The size of each heap.
    Heaps(Vec<u8>),
}
