//! A figure's numbers as CSV.

use super::{Chart, Point, Scale};
use crate::game::Grid;
use crate::report::text::one_line;
use crate::{Error, Result};

pub(in crate::report) fn write(rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    // Without a byte-order mark, Excel reads UTF-8 as a legacy code page.
    let mark = if rows.iter().flatten().all(|field| field.is_ascii()) { "" } else { "\u{feff}" };
    let mut writer = csv::Writer::from_writer(mark.as_bytes().to_vec());
    for row in rows {
        writer.write_record(row).map_err(|error| Error::failed(error.to_string()))?;
    }
    writer.into_inner().map_err(|error| Error::failed(error.to_string()))
}

pub(super) fn rows(chart: &Chart) -> Vec<Vec<String>> {
    match chart {
        Chart::Lines(lines) => {
            let mut rows = vec![["series", &lines.x_label, &lines.y_label, "low", "high"].map(text).to_vec()];
            for series in &lines.series {
                for point in &series.points {
                    let x = match &lines.x_scale {
                        Scale::Names(names) => text(&names[point.x as usize]),
                        _ => point.x.to_string(),
                    };
                    rows.push([text(&series.name), x].into_iter().chain(numbers(point)).collect());
                }
            }
            rows
        }
        Chart::Ranking(ranking) => {
            let row = |(name, point): &(String, Point)| [text(name)].into_iter().chain(numbers(point)).collect();
            let head = ["player", &ranking.label, "low", "high"].map(text).to_vec();
            [head].into_iter().chain(ranking.rows.iter().map(row)).collect()
        }
        Chart::Heat(map) => {
            let head = ["row".to_owned()].into_iter().chain((0..map.cols).map(Grid::column_name)).collect();
            let row = |(row, values): (usize, &[Option<f64>])| {
                [(row + 1).to_string()].into_iter().chain(values.iter().copied().map(number)).collect()
            };
            [head].into_iter().chain(map.values.chunks(map.cols).enumerate().map(row)).collect()
        }
    }
}

fn numbers(point: &Point) -> [String; 3] {
    [Some(point.y), point.interval.map(|ends| ends[0]), point.interval.map(|ends| ends[1])].map(number)
}

pub(in crate::report) fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A spreadsheet runs a field that starts like a formula, even a quoted one, unless an apostrophe leads it.
pub(in crate::report) fn text(text: &str) -> String {
    let text = one_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
