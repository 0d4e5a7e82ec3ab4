//! Tables: plain data, written out for the page, as CSV and as LaTeX.

mod latex;

use std::cmp::Ordering;

use maud::{Markup, Render, html};

use super::figure::{Point, csv};
use super::page::breakable;
use crate::Result;
use crate::arena::Lead;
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

    /// A value with its interval. `side` tints it, if it is clearly above or below an even result.
    pub fn estimate(point: Point, decimals: usize, side: Option<Ordering>) -> Self {
        Self { text: fixed(point.y, decimals), point: Some(point), decimals: Some(decimals), side, ..Self::default() }
    }

    /// Tinted only if a verdict that follows so many `comparisons` would call it a lead.
    pub fn lead(lead: Lead, comparisons: usize) -> Self {
        Self::estimate(Point::of(lead), lead.decimals(), Some(lead.among(comparisons).side()))
    }

    /// With a line of small print, which LaTeX leaves out.
    pub fn with_detail(self, detail: &str) -> Self {
        Self { detail: if detail == self.text { "" } else { detail }.into(), ..self }
    }

    fn interval(&self) -> Option<[String; 2]> {
        let decimals = self.decimals?;
        Some(self.point?.interval?.map(|end| fixed(end, decimals)))
    }
}

impl Render for Cell {
    fn render(&self) -> Markup {
        html! {
            @if self.decimals.is_some() { b { (self.text) } } @else { (breakable(&self.text)) }
            @if let Some([low, high]) = self.interval() { small { (low) " to " (high) } }
            @if !self.detail.is_empty() { small { (breakable(&self.detail)) } }
        }
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        let class = |cell: &Cell| match cell.side {
            Some(Ordering::Greater) => Some("ahead"),
            Some(Ordering::Less) => Some("behind"),
            _ => cell.point.is_none().then_some("words"),
        };
        html! { .scroll { table {
            thead { tr { @for heading in &self.headings { th scope="col" { (breakable(heading)) } } } }
            tbody { @for row in &self.rows {
                "\n" tr { th scope="row" { (row[0]) } @for cell in &row[1..] { td class=[class(cell)] { (cell) } } }
            } }
        } } }
    }
}

impl Table {
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { headings: headings.iter().map(|&heading| heading.into()).collect(), rows: rows.into_iter().collect() }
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
