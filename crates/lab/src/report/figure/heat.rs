//! A number for each cell of a board.

use super::WIDTH;
use super::drawing::{Anchor, At, Drawing, Paint, room_for};
use super::position::coordinates;
use crate::game::Grid;
use crate::numbers::{compact, fixed};
use crate::train::metrics::HeatMap;

const MARGIN: f64 = 26.0;
const LARGEST_CELL: f64 = 64.0;
/// The steps of the colour key.
const SHADES: usize = 21;

/// The values at the two ends of the colour scale. They always differ.
pub(super) fn range(map: &HeatMap) -> [f64; 2] {
    let values = || map.values.iter().flatten().copied();
    let (low, high) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let (low, high) = if map.signed { (low.min(-high), high.max(-low)) } else { (low, high) };
    if high > low { [low, high] } else { [if map.signed { -1.0 } else { 0.0 }, 1.0] }
}

pub(super) fn draw(map: &HeatMap) -> Drawing {
    let grid = Grid { rows: map.rows, cols: map.cols };
    let side = ((WIDTH - 2.0 * MARGIN) / map.rows.max(map.cols) as f64).min(LARGEST_CELL);
    let (left, top) = ((WIDTH - side * map.cols as f64) / 2.0, MARGIN);
    let [low, high] = range(map);
    // Ink over the paper, so that one scale serves the light and the dark page.
    let ink = |value: f64| if map.signed { value / high } else { (value - low) / (high - low) };
    let tile = |drawing: &mut Drawing, at: At, size: At, value: f64, tip: String| {
        let mark = drawing.rectangle(at, size, Paint::Series(usize::from(ink(value) < 0.0)));
        (mark.opacity, mark.tip) = (ink(value).abs(), tip);
    };
    let decimals = (2.0 - high.max(-low).log10().floor()).clamp(0.0, 2.0) as usize;
    let number =
        |value: f64| if (0.05..1e3).contains(&high.max(-low)) { fixed(value, decimals) } else { compact(value) };

    let (right, bottom) = (left + side * map.cols as f64, top + side * map.rows as f64);
    let mut drawing = Drawing { size: [WIDTH, bottom + 34.0], ..Drawing::default() };
    coordinates(&mut drawing, grid, side, [left, top], false);
    let labelled = map.values.iter().flatten().all(|&value| room_for(&number(value)) <= side);
    for (cell, value) in map.values.iter().enumerate() {
        let at @ [x, y] = [left + (cell % map.cols) as f64 * side, top + (cell / map.cols) as f64 * side];
        let Some(value) = *value else {
            drawing.rectangle(at, [side; 2], Paint::Axis).opacity = 0.3;
            continue;
        };
        tile(&mut drawing, at, [side; 2], value, format!("{}: {}", grid.cell_name(cell), compact(value)));
        if labelled {
            let paint = if ink(value).abs() > 0.7 { Paint::Paper } else { Paint::Ink };
            drawing.text([x + side / 2.0, y + side / 2.0 + 4.3], Anchor::Middle, &number(value)).paint = paint;
        }
    }
    for y in (0..=map.rows).map(|row| top + row as f64 * side) {
        drawing.line([left, y], [right, y], 0.6, Paint::Rule);
    }
    for x in (0..=map.cols).map(|col| left + col as f64 * side) {
        drawing.line([x, top], [x, bottom], 0.6, Paint::Rule);
    }

    let (key, y) = (WIDTH / 2.0 - SHADES as f64 * 5.0, bottom + 16.0);
    for shade in 0..SHADES {
        let value = low + (high - low) * shade as f64 / (SHADES - 1) as f64;
        tile(&mut drawing, [key + shade as f64 * 10.0, y], [10.0, 12.0], value, String::new());
    }
    drawing.text([key - 8.0, y + 10.5], Anchor::End, &compact(low));
    drawing.text([WIDTH - key + 8.0, y + 10.5], Anchor::Start, &compact(high));
    drawing
}
