//! A game's positions as one SVG, in which each piece knows the plies that it is there for.

use std::collections::BTreeMap;

use maud::{Markup, html};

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
pub(super) fn draw(diagrams: &[Diagram], moves: &[String]) -> Option<Markup> {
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
        html! { path class=(class) style={ "--from:" (from) ";--to:" (to) } d=(dots) {} }
    };
    let marked = if let Diagram::Stones(..) = first { moves } else { &[] };
    let pieces = html! {
        @for (&(from, to, piece), dots) in &pieces { (path(&class(piece), from, to, dots)) }
        @for (ply, name) in (1..).zip(marked) {
            @if let Some(cell) = grid.parse_cell(name) { (path("last", ply, ply + 1, &dot(grid, cell))) }
        }
    };
    Some(frame(grid, first, pieces))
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

/// The board and its coordinates, under `pieces`.
fn frame(grid: Grid, diagram: &Diagram, pieces: Markup) -> Markup {
    let (stones, heaps) = (matches!(diagram, Diagram::Stones(..)), matches!(diagram, Diagram::Heaps(_)));
    let (width, height) = (grid.cols * CELL, grid.rows * CELL);
    let margin = (width.max(height) * 6) as f32 / 100.0;
    let view = format!("-{margin} -{margin} {} {}", width as f32 + margin, height as f32 + margin);
    let across = (1..grid.rows).map(|row| format!("M0 {}H{width}", row * CELL));
    let down = (1..grid.cols).map(|col| format!("M{} 0V{height}", col * CELL));
    let every = grid.rows.max(grid.cols).div_ceil(20);
    let (edge, centre) = (-margin / 2.0, |index: usize| index * CELL + CELL / 2);
    html! {
        svg viewBox=(view) font-size=(margin * 0.55) role="img" aria-label="The board" {
            rect.felt[stones].tray[!stones] width=(width) height=(height) rx=(margin / 4.0) {}
            @if stones { path.lines d=(across.chain(down).collect::<String>()) {} }
            @for col in (0..grid.cols).step_by(every).filter(|_| !heaps) {
                text x=(centre(col)) y=(edge) { (Grid::column_name(col)) }
            }
            @for row in (0..grid.rows).step_by(every) {
                text x=(edge) y=(centre(row)) { @if heaps { (Grid::column_name(row)) } @else { (row + 1) } }
            }
            (pieces)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flipped_disc_ends_when_its_successor_begins() {
        let [x, o] = Seat::BOTH.map(Some);
        let diagrams = [[x, o, None], [x, x, x]].map(|row| Diagram::Stones(Grid { rows: 1, cols: 3 }, row.into()));
        let svg = draw(&diagrams, &[]).unwrap().into_string();
        assert!(svg.contains(r#"class="black" style="--from:0;--to:2" d="M5 5h0""#));
        assert!(svg.contains(r#"class="white" style="--from:0;--to:1" d="M15 5h0""#));
        assert!(svg.contains(r#"class="black" style="--from:1;--to:2" d="M15 5h0M25 5h0""#));
    }
}
