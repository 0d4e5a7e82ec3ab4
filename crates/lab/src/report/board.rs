//! A game's positions as one SVG, in which each piece knows the plies that it is there for.

use std::collections::BTreeMap;

use crate::game::{Diagram, Grid, Seat};

/// The side of a cell, in the drawing's units.
const CELL: usize = 10;
/// More than any built-in game has.
const MOST_CELLS: usize = 8192;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Stone(Seat),
    Tile(u8),
    Match,
}

/// The board that holds a diagram. A heap is a row of matches.
pub(super) fn grid(diagram: &Diagram) -> Grid {
    match diagram {
        Diagram::Stones(grid, _) | Diagram::Tiles(grid, _) => *grid,
        Diagram::Heaps(heaps) => {
            Grid { rows: heaps.len(), cols: heaps.iter().fold(1, |most, &heap| most.max(heap.into())) }
        }
    }
}

pub(super) fn piece(diagram: &Diagram, grid: Grid, cell: usize) -> Option<Piece> {
    match diagram {
        Diagram::Stones(_, owners) => owners.get(cell)?.map(Piece::Stone),
        Diagram::Tiles(_, colours) => colours.get(cell)?.map(Piece::Tile),
        Diagram::Heaps(heaps) => {
            (cell % grid.cols < usize::from(*heaps.get(cell / grid.cols)?)).then_some(Piece::Match)
        }
    }
}

/// The board, unless it is too large. `moves[i]` leads to `diagrams[i + 1]`.
pub(super) fn draw(diagrams: &[Diagram], moves: &[String]) -> Option<String> {
    let first = diagrams.first()?;
    let grid = Some(grid(first)).filter(|grid| grid.cells() <= MOST_CELLS)?;

    // Pieces that come and go together share one path, keyed by first ply, end ply and piece.
    let mut pieces: BTreeMap<(usize, usize, Piece), String> = BTreeMap::new();
    let mut standing = vec![(0, None); grid.cells()];
    for ply in 0..=diagrams.len() {
        for (cell, (since, last)) in standing.iter_mut().enumerate() {
            let next = diagrams.get(ply).and_then(|diagram| piece(diagram, grid, cell));
            if next != *last {
                if let Some(last) = *last {
                    *pieces.entry((*since, ply, last)).or_default() += &dot(grid, cell);
                }
                (*since, *last) = (ply, next);
            }
        }
    }

    let path = |class: &str, from: usize, to: usize, dots: &str| {
        format!(r#"<path class="{class}" style="--from:{from};--to:{to}" d="{dots}"/>"#)
    };
    let mut svg = frame(grid, first);
    svg.extend(pieces.iter().map(|(&(from, to, piece), dots)| path(&class(piece), from, to, dots)));
    if let Diagram::Stones(..) = first {
        for (index, name) in moves.iter().enumerate() {
            svg.extend(grid.parse_cell(name).map(|cell| path("last", index + 1, index + 2, &dot(grid, cell))));
        }
    }
    Some(svg + "</svg>")
}

fn class(piece: Piece) -> String {
    match piece {
        Piece::Stone(Seat::First) => "black".into(),
        Piece::Stone(Seat::Second) => "white".into(),
        Piece::Match => "match".into(),
        Piece::Tile(colour) => format!("tile s{colour}"),
    }
}

/// A line of no length, which its cap turns into a disc or a square.
fn dot(grid: Grid, cell: usize) -> String {
    format!("M{} {}h0", cell % grid.cols * CELL + CELL / 2, cell / grid.cols * CELL + CELL / 2)
}

/// The opening tag, the empty board and its coordinates.
fn frame(grid: Grid, diagram: &Diagram) -> String {
    let (stones, heaps) = (matches!(diagram, Diagram::Stones(..)), matches!(diagram, Diagram::Heaps(_)));
    let (width, height) = (grid.cols * CELL, grid.rows * CELL);
    let margin = width.max(height) as f64 * 0.06;
    let ground = if stones { "felt" } else { "tray" };
    let mut svg = format!(
        r#"<svg viewBox="-{margin:.1} -{margin:.1} {:.1} {:.1}" font-size="{:.1}" role="img" aria-label="The board">"#,
        width as f64 + margin,
        height as f64 + margin,
        margin * 0.55
    );
    svg += &format!(r#"<rect class="{ground}" width="{width}" height="{height}" rx="{:.1}"/>"#, margin / 4.0);
    if stones {
        let across = (1..grid.rows).map(|row| format!("M0 {}H{width}", row * CELL));
        let down = (1..grid.cols).map(|col| format!("M{} 0V{height}", col * CELL));
        svg += &format!(r#"<path class="lines" d="{}"/>"#, across.chain(down).collect::<String>());
    }
    let every = grid.rows.max(grid.cols).div_ceil(20);
    let (edge, centre) = (-margin / 2.0, |index: usize| index * CELL + CELL / 2);
    for index in (0..grid.cols).step_by(every).filter(|_| !heaps) {
        svg += &format!(r#"<text x="{}" y="{edge:.1}">{}</text>"#, centre(index), Grid::column_name(index));
    }
    for index in (0..grid.rows).step_by(every) {
        let name = if heaps { Grid::column_name(index) } else { (index + 1).to_string() };
        svg += &format!(r#"<text x="{edge:.1}" y="{}">{name}</text>"#, centre(index));
    }
    svg
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flipped_disc_ends_when_its_successor_begins() {
        let [x, o] = Seat::BOTH.map(Some);
        let diagrams = [[x, o, None], [x, x, x]].map(|row| Diagram::Stones(Grid { rows: 1, cols: 3 }, row.into()));
        let svg = draw(&diagrams, &[]).unwrap();
        assert!(svg.contains(r#"class="black" style="--from:0;--to:2" d="M5 5h0""#));
        assert!(svg.contains(r#"class="white" style="--from:0;--to:1" d="M15 5h0""#));
        assert!(svg.contains(r#"class="black" style="--from:1;--to:2" d="M15 5h0M25 5h0""#));
    }
}
