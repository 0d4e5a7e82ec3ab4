//! A number for each cell of a board, as SVG.

use super::{Drawing, WIDTH};
use crate::game::Grid;
use crate::report::text::{compact, fixed};
use crate::train::metrics::HeatMap;

const MARGIN: f64 = 26.0;
const LARGEST_CELL: f64 = 64.0;
/// The smallest cell that has room for its number.
const LABELLED_CELL: f64 = 36.0;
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
    let tile =
        |ink: f64| format!(r#"class="{}" fill-opacity="{:.2}""#, if ink < 0.0 { "cold" } else { "hot" }, ink.abs());
    let decimals = (2.0 - high.max(-low).log10().floor()).clamp(0.0, 2.0) as usize;
    let number =
        |value: f64| if (0.05..1e3).contains(&high.max(-low)) { fixed(value, decimals) } else { compact(value) };

    let mut svg = String::from("<g class=\"heat\">");
    let every = (20.0 / side).ceil() as usize;
    for col in (0..map.cols).step_by(every) {
        let x = left + (col as f64 + 0.5) * side;
        svg += &format!(r#"<text class="mid" x="{x:.1}" y="{}">{}</text>"#, top - 8.0, Grid::column_name(col));
    }
    for row in (0..map.rows).step_by(every) {
        let y = top + (row as f64 + 0.5) * side + 5.0;
        svg += &format!(r#"<text class="end" x="{:.1}" y="{y:.1}">{}</text>"#, left - 7.0, row + 1);
    }
    for (cell, value) in map.values.iter().enumerate() {
        let (x, y) = (left + (cell % map.cols) as f64 * side, top + (cell / map.cols) as f64 * side);
        let square = format!(r#"x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}""#);
        let Some(value) = *value else {
            svg += &format!(r#"<rect class="blank" {square}/>"#);
            continue;
        };
        let name = grid.cell_name(cell);
        svg += &format!("<rect {} {square}><title>{name}: {}</title></rect>", tile(ink(value)), compact(value));
        if side >= LABELLED_CELL && number(value).chars().count() as f64 * 7.0 <= side {
            let class = if ink(value).abs() > 0.7 { "value inverse" } else { "value" };
            let (x, y) = (x + side / 2.0, y + side / 2.0 + 4.5);
            svg += &format!(r#"<text class="mid {class}" x="{x:.1}" y="{y:.1}">{}</text>"#, number(value));
        }
    }

    let (key, y) = (WIDTH / 2.0 - SHADES as f64 * 5.0, top + side * map.rows as f64 + 16.0);
    for shade in 0..SHADES {
        let value = low + (high - low) * shade as f64 / (SHADES - 1) as f64;
        let x = key + shade as f64 * 10.0;
        svg += &format!(r#"<rect {} x="{x}" y="{y:.0}" width="10" height="12"/>"#, tile(ink(value)));
    }
    svg += &format!(r#"<text class="end" x="{}" y="{:.0}">{}</text>"#, key - 8.0, y + 11.0, compact(low));
    svg += &format!(r#"<text x="{}" y="{:.0}">{}</text></g>"#, WIDTH - key + 8.0, y + 11.0, compact(high));
    Drawing { height: y + 18.0, svg }
}
