//! A game's positions as one SVG, in which each piece knows the plies that it is there for.
//!
//! The notation alone says what to draw: `X` and `O` are stones, digits are coloured tiles, and numbers
//! joined by `-` are heaps.

use std::collections::BTreeMap;

use crate::game::Grid;

/// The side of a cell, in the drawing's units.
const CELL: usize = 10;
/// More than any built-in game has.
const MOST_CELLS: usize = 8192;
const EMPTY: u8 = b'-';
const MATCH: u8 = b'|';

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Stones,
    Tiles,
    Heaps,
}

/// The board, or `None` if the notation is of no known kind. `moves[i]` leads to `positions[i + 1]`.
pub(super) fn draw(positions: &[String], moves: &[String], two_players: bool) -> Option<String> {
    let look = match positions.first()? {
        first if has_stones(first) => Look::Stones,
        _ if two_players => Look::Heaps,
        _ => Look::Tiles,
    };
    let first = rows(&positions[0], look)?;
    let grid = Grid { rows: first.len(), cols: first.iter().map(Vec::len).max()?.max(1) };
    if grid.cells() > MOST_CELLS {
        return None;
    }

    // Pieces that come and go together share one path, keyed by first ply, end ply and symbol.
    let mut pieces: BTreeMap<(usize, usize, u8), String> = BTreeMap::new();
    let mut standing = vec![(0, EMPTY); grid.cells()];
    for ply in 0..=positions.len() {
        let now = positions.get(ply).map_or(Some(Vec::new()), |position| rows(position, look))?;
        for (cell, (since, symbol)) in standing.iter_mut().enumerate() {
            let next = *now.get(cell / grid.cols).and_then(|row| row.get(cell % grid.cols)).unwrap_or(&EMPTY);
            if next != *symbol {
                if *symbol != EMPTY {
                    *pieces.entry((*since, ply, *symbol)).or_default() += &dot(grid, cell);
                }
                (*since, *symbol) = (ply, next);
            }
        }
    }

    let path = |class: &str, from: usize, to: usize, dots: &str| {
        format!(r#"<path class="{class}" style="--from:{from};--to:{to}" d="{dots}"/>"#)
    };
    let mut svg = frame(grid, look);
    svg.extend(pieces.iter().map(|(&(from, to, symbol), dots)| path(&class(symbol), from, to, dots)));
    if look == Look::Stones {
        for (index, name) in moves.iter().enumerate() {
            svg.extend(grid.parse_cell(name).map(|cell| path("last", index + 1, index + 2, &dot(grid, cell))));
        }
    }
    Some(svg + "</svg>")
}

/// Whether this is a position of black and white stones.
pub(super) fn has_stones(position: &str) -> bool {
    position.ends_with(" X") || position.ends_with(" O")
}

/// The symbols of each row. A heap is a row of matches.
fn rows(position: &str, look: Look) -> Option<Vec<Vec<u8>>> {
    if look == Look::Heaps {
        return position.split('-').map(|heap| Some(vec![MATCH; heap.parse::<u8>().ok()?.into()])).collect();
    }
    let known = |symbol: u8| matches!(symbol, b'X' | b'O' | b'0'..=b'9' | EMPTY);
    let row = |row: &str| row.bytes().all(known).then(|| row.as_bytes().to_vec());
    position.split(' ').next()?.split('/').map(row).collect()
}

fn class(symbol: u8) -> String {
    match symbol {
        b'X' => "black".into(),
        b'O' => "white".into(),
        MATCH => "match".into(),
        digit => format!("tile s{}", char::from(digit)),
    }
}

/// A line of no length, which its cap turns into a disc or a square.
fn dot(grid: Grid, cell: usize) -> String {
    format!("M{} {}h0", cell % grid.cols * CELL + CELL / 2, cell / grid.cols * CELL + CELL / 2)
}

/// The opening tag, the empty board and its coordinates.
fn frame(grid: Grid, look: Look) -> String {
    let (width, height) = (grid.cols * CELL, grid.rows * CELL);
    let margin = width.max(height) as f64 * 0.06;
    let ground = if look == Look::Stones { "felt" } else { "tray" };
    let mut svg = format!(
        r#"<svg viewBox="-{margin:.1} -{margin:.1} {:.1} {:.1}" font-size="{:.1}" role="img" aria-label="The board">"#,
        width as f64 + margin,
        height as f64 + margin,
        margin * 0.55
    );
    svg += &format!(r#"<rect class="{ground}" width="{width}" height="{height}" rx="{:.1}"/>"#, margin / 4.0);
    if look == Look::Stones {
        let across = (1..grid.rows).map(|row| format!("M0 {}H{width}", row * CELL));
        let down = (1..grid.cols).map(|col| format!("M{} 0V{height}", col * CELL));
        svg += &format!(r#"<path class="lines" d="{}"/>"#, across.chain(down).collect::<String>());
    }
    let every = grid.rows.max(grid.cols).div_ceil(20);
    let (edge, centre) = (-margin / 2.0, |index: usize| index * CELL + CELL / 2);
    for index in (0..grid.cols).step_by(every).filter(|_| look != Look::Heaps) {
        svg += &format!(r#"<text x="{}" y="{edge:.1}">{}</text>"#, centre(index), Grid::column_name(index));
    }
    for index in (0..grid.rows).step_by(every) {
        let name = if look == Look::Heaps { Grid::column_name(index) } else { (index + 1).to_string() };
        svg += &format!(r#"<text x="{edge:.1}" y="{}">{name}</text>"#, centre(index));
    }
    svg
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(positions: &[&str], two_players: bool) -> Option<String> {
        draw(&positions.iter().map(|&position| position.into()).collect::<Vec<_>>(), &[], two_players)
    }

    #[test]
    fn a_flipped_disc_ends_when_its_successor_begins() {
        let svg = board(&["XO-/--- X", "XXX/--- O"], true).unwrap();
        assert!(svg.contains(r#"class="black" style="--from:0;--to:2" d="M5 5h0""#));
        assert!(svg.contains(r#"class="white" style="--from:0;--to:1" d="M15 5h0""#));
        assert!(svg.contains(r#"class="black" style="--from:1;--to:2" d="M15 5h0M25 5h0""#));
    }

    #[test]
    fn the_same_digits_are_heaps_for_two_players_and_tiles_for_one() {
        assert!(board(&["2"], true).unwrap().contains(r#"class="match" style="--from:0;--to:1" d="M5 5h0M15 5h0""#));
        assert!(board(&["2"], false).unwrap().contains(r#"class="tile s2" style="--from:0;--to:1" d="M5 5h0""#));
        assert_eq!(board(&["rnbqkbnr/8 w"], true), None);
    }
}
