//! A position as an RGB image.

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use plyground::dynamic::DynState;
use plyground::game::{About, Diagram};
use plyground::games::GAMES;
use pyo3::prelude::*;

type Colour = [u8; 3];
/// Whether a piece covers the point that lies so far across and down from its cell's centre, in cells.
type Outline = fn(f32, f32) -> bool;

/// The side of a cell, in pixels.
const CELL: usize = 32;
const STONES: [Colour; 2] = [[20, 20, 20], [244, 244, 244]];
const MATCH: Colour = [240, 200, 120];
const TILES: [Colour; 9] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [240, 228, 66],
    [0, 114, 178],
    [213, 94, 0],
    [204, 121, 167],
    [235, 235, 235],
    [130, 130, 130],
];

/// `[height, width, 3]`. A game with no diagram is drawn as its observation, with a colour for each plane.
pub fn draw<'py>(py: Python<'py>, state: &dyn DynState) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let facts = state.game().facts();
    let [planes, rows, cols] = facts.observation_shape;
    let (cells, tile) = (0..rows * cols, |number: usize| TILES[number % TILES.len()]);
    let square: Outline = |x, y| x < 0.47 && y < 0.47;
    let (outline, pieces): (Outline, Vec<Option<Colour>>) = match state.diagram() {
        Some(Diagram::Stones(_, owners)) => {
            (|x, y| x.hypot(y) < 0.42, owners.iter().map(|owner| owner.map(|seat| STONES[seat.index()])).collect())
        }
        Some(Diagram::Tiles(_, tiles)) => (square, tiles.iter().map(|found| found.map(|n| tile(n.into()))).collect()),
        Some(Diagram::Heaps(heaps)) => {
            let is_match = |cell: usize| cell % cols < heaps[cell / cols].into();
            (|x, y| x < 0.1 && y < 0.4, cells.map(|cell| is_match(cell).then_some(MATCH)).collect())
        }
        _ => {
            let seen = state.observation();
            let plane = |cell: usize| (0..planes).find(|plane| seen[plane * rows * cols + cell] > 0.0);
            (square, cells.map(|cell| plane(cell).map(tile)).collect())
        }
    };
    let about = GAMES.iter().find(|about| facts.spec.split(':').next() == Some(about.name));
    let board = about.unwrap_or(&About::new("", "")).board_colour;
    let pixel = |at: usize| {
        let (y, x) = (at / (cols * CELL), at % (cols * CELL));
        let from_centre = |side: usize| ((side % CELL) as f32 - (CELL - 1) as f32 / 2.0).abs() / CELL as f32;
        let is_edge = [x, y].iter().any(|side| [0, CELL - 1].contains(&(side % CELL)));
        let piece = pieces[y / CELL * cols + x / CELL].filter(|_| outline(from_centre(x), from_centre(y)));
        piece.unwrap_or(if is_edge { board.map(|channel| (f32::from(channel) * 0.75) as u8) } else { board })
    };
    let pixels = (0..rows * cols * CELL * CELL).flat_map(pixel);
    PyArray1::from_iter(py, pixels).reshape([rows * CELL, cols * CELL, 3])
}
