//! Tables: plain data, written out for the page, as CSV and as LaTeX.

mod latex;

use std::cmp::Ordering;

use super::figure::{Point, csv};
use super::html;
use crate::Result;
use crate::numbers::{compact, count, duration, fixed};

/// The first cell of each row names it.
pub(super) struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    text: String,
    /// The number behind `text`, for CSV.
    point: Option<Point>,
    /// The decimals of an estimate.
    decimals: Option<usize>,
    in_seconds: bool,
    /// The side of an even result on which its whole interval lies.
    side: Option<Ordering>,
    detail: String,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(text: String, value: f64) -> Self {
        Self { text, point: Some(Point::estimate(value, None)), ..Self::default() }
    }

    pub fn count(number: u64) -> Self {
        Self::number(count(number), number as f64)
    }

    /// A measurement, for which zero means that there was none.
    pub fn measured(value: f64) -> Self {
        if value > 0.0 { Self::number(compact(value), value) } else { Self::text("–") }
    }

    pub fn seconds(seconds: f64) -> Self {
        Self { in_seconds: true, ..Self::number(duration(seconds), seconds) }
    }

    /// A value with its interval. `level` is the value of an even result, if there is one.
    pub fn estimate(point: Point, decimals: usize, level: Option<f64>) -> Self {
        let side = level.map(|level| point.side(level));
        Self { text: fixed(point.y, decimals), point: Some(point), decimals: Some(decimals), side, ..Self::default() }
    }

    /// With a line of small print, which LaTeX leaves out.
    pub fn with_detail(self, detail: &str) -> Self {
        Self { detail: if detail == self.text { "" } else { detail }.into(), ..self }
    }

    fn interval(&self) -> Option<[String; 2]> {
        let decimals = self.decimals?;
        Some(self.point?.interval?.map(|end| fixed(end, decimals)))
    }

    /// What stands inside its element on the page.
    pub fn html(&self) -> String {
        let text = html::breakable(&self.text);
        let interval = self.interval().map(|[low, high]| format!("{low} to {high}")).unwrap_or_default();
        let text = if self.decimals.is_some() { format!("<b>{text}</b>") } else { text };
        text + &html::small(&interval) + &html::small(&self.detail)
    }
}

impl Table {
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { headings: headings.iter().map(|&heading| heading.into()).collect(), rows: rows.into_iter().collect() }
    }

    pub fn html(&self) -> String {
        let heading = |text: &String| format!("<th scope=\"col\">{}</th>", html::breakable(text));
        let cell = |(column, cell): (usize, &Cell)| match (column, cell.side) {
            (0, _) => format!("<th scope=\"row\">{}</th>", cell.html()),
            (_, Some(Ordering::Greater)) => format!("<td class=\"ahead\">{}</td>", cell.html()),
            (_, Some(Ordering::Less)) => format!("<td class=\"behind\">{}</td>", cell.html()),
            _ if cell.point.is_none() => format!("<td class=\"words\">{}</td>", cell.html()),
            _ => format!("<td>{}</td>", cell.html()),
        };
        let row = |row: &Vec<Cell>| format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>());
        let (head, body): (String, String) =
            (self.headings.iter().map(heading).collect(), self.rows.iter().map(row).collect());
        format!("<div class=\"scroll\"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>\n")
    }

    /// Numbers in full, with columns of their own for the ends of intervals and for details.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut rows = vec![Vec::new(); self.rows.len() + 1];
        for (column, heading) in self.headings.iter().enumerate() {
            let any = |has: fn(&Cell) -> bool| self.rows.iter().any(|row| has(&row[column]));
            let mut add = |suffix: &str, field: &dyn Fn(&Cell) -> String| {
                rows[0].push(csv::text(&format!("{heading}{suffix}")));
                rows[1..].iter_mut().zip(&self.rows).for_each(|(fields, row)| fields.push(field(&row[column])));
            };
            match any(|cell| cell.point.is_some()) {
                true => add(if any(|cell| cell.in_seconds) { " in seconds" } else { "" }, &|cell| {
                    csv::number(cell.point.map(|point| point.y))
                }),
                false => add("", &|cell| csv::text(&cell.text)),
            }
            if any(|cell| cell.point.is_some_and(|point| point.interval.is_some())) {
                for (end, suffix) in [" low", " high"].into_iter().enumerate() {
                    add(suffix, &|cell| csv::number(cell.point.and_then(|point| Some(point.interval?[end]))));
                }
            }
            if any(|cell| !cell.detail.is_empty()) {
                add(" detail", &|cell| csv::text(&cell.detail));
            }
        }
        csv::write(rows)
    }
}
