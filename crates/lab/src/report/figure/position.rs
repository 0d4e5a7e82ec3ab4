//! One position, drawn so that it also prints in black and white.

use super::drawing::{Anchor, At, Drawing, Geometry, Paint, room_for};
use crate::game::{Diagram, Grid, Seat};
use crate::report::board::{Piece, grid, piece};

const CELL: f64 = 26.0;
const MARGIN: f64 = 28.0;

/// `last_move` is marked if it names a stone.
pub(in crate::report) fn draw(diagram: &Diagram, last_move: Option<&str>) -> Drawing {
    let (grid, heaps) = (grid(diagram), matches!(diagram, Diagram::Heaps(_)));
    let [width, height] = [grid.cols, grid.rows].map(|cells| cells as f64 * CELL);
    let size = [width, height].map(|side| side + MARGIN + 4.0);
    let mut drawing = Drawing { corner: [-MARGIN; 2], size, ..Drawing::default() };
    coordinates(&mut drawing, grid, CELL, [0.0; 2], heaps);
    if let Diagram::Stones(..) = diagram {
        for y in (0..=grid.rows).map(|row| row as f64 * CELL) {
            drawing.line([0.0, y], [width, y], 0.8, Paint::Axis);
        }
        for x in (0..=grid.cols).map(|col| col as f64 * CELL) {
            drawing.line([x, 0.0], [x, height], 0.8, Paint::Axis);
        }
    }
    for cell in 0..grid.cells() {
        let centre @ [x, y] = [cell % grid.cols, cell / grid.cols].map(|index| (index as f64 + 0.5) * CELL);
        match piece(diagram, grid, cell) {
            Some(Piece::Stone(seat)) => {
                drawing.add(Geometry::Disc(centre, 11.0), Paint::Ink);
                if seat == Seat::Second {
                    drawing.add(Geometry::Disc(centre, 9.8), Paint::Paper);
                }
                if last_move.and_then(|name| grid.parse_cell(name)) == Some(cell) {
                    drawing.add(Geometry::Disc(centre, 3.5), Paint::Series(1));
                }
            }
            Some(Piece::Tile(colour)) => {
                drawing.rectangle([x - 12.0, y - 12.0], [24.0; 2], Paint::Series(colour.into()));
                drawing.text([x, y + 4.3], Anchor::Middle, &colour.to_string()).paint = Paint::Paper;
            }
            Some(Piece::Match) => drop(drawing.line([x, y - 8.0], [x, y + 8.0], 4.0, Paint::Ink)),
            None => {}
        }
    }
    drawing
}

/// Letters above a board and numbers to its left, as many as fit. Heaps have only letters, to the left.
pub(super) fn coordinates(drawing: &mut Drawing, grid: Grid, side: f64, [left, top]: At, heaps: bool) {
    let every = (room_for("am") / side).ceil() as usize;
    for col in (0..grid.cols).step_by(every).filter(|_| !heaps) {
        drawing.text([left + (col as f64 + 0.5) * side, top - 8.0], Anchor::Middle, &Grid::column_name(col));
    }
    for row in (0..grid.rows).step_by(every) {
        let name = if heaps { Grid::column_name(row) } else { (row + 1).to_string() };
        drawing.text([left - 7.0, top + (row as f64 + 0.5) * side + 4.3], Anchor::End, &name);
    }
}
