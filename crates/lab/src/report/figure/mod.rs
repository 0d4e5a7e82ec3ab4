//! Figures: plain data, and one file for each way of drawing or saving it.

mod axis;
pub(super) mod csv;
mod drawing;
pub(super) mod gnuplot;
mod heat;
mod lines;
pub(super) mod pdf;
pub(super) mod position;
mod ranking;
pub(super) mod svg;

use maud::{Markup, html};

use crate::Result;
use crate::arena::Lead;
use crate::train::metrics::HeatMap;
use drawing::{Anchor, Drawing, PALETTE, Paint, fitted};

/// The width of every drawing, in its own units.
const WIDTH: f64 = 440.0;
/// How many series colours there are. Further series repeat them, dashed.
const COLOURS: usize = PALETTE.len();
/// No two of this many series look alike.
pub(super) const MOST_SERIES: usize = 3 * COLOURS;

/// A value, with its 95% interval if it has one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
}

impl Point {
    /// A value that stands alone, in a table or a ranking.
    pub fn estimate(y: f64, interval: Option<[f64; 2]>) -> Self {
        Self { x: 0.0, y, interval }
    }

    pub fn of(lead: Lead) -> Self {
        Self::estimate(lead.estimate.value, lead.estimate.interval)
    }

    /// For a score, a share or a loss, whose bounds a t interval does not know.
    pub fn within(self, low: f64, high: f64) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|end| end.clamp(low, high))), ..self }
    }

    /// The value and both ends of its interval.
    fn extent(&self) -> [f64; 3] {
        let [low, high] = self.interval.unwrap_or([self.y; 2]);
        [self.y, low, high]
    }
}

pub(super) struct Series {
    pub name: String,
    /// Series with one index have one look in all figures.
    pub colour: usize,
    pub points: Vec<Point>,
}

/// How an axis spaces its values.
#[derive(Clone, Default)]
pub(super) enum Scale {
    #[default]
    Linear,
    /// Logarithmic where the values are positive and spread widely, and otherwise linear.
    Wide,
    /// Times: logarithmic like `Wide`, or else from zero, with a unit on each tick.
    Seconds,
    /// From 0 to 1.
    Unit,
    /// A name at each of 0, 1, 2…
    Names(Vec<String>),
}

#[derive(Default)]
pub(super) struct Lines {
    pub x_label: String,
    pub y_label: String,
    pub x_scale: Scale,
    pub y_scale: Scale,
    /// The value that means "no better, no worse", drawn as a dashed line.
    pub level: Option<f64>,
    pub series: Vec<Series>,
}

/// Named values, one under another.
pub(super) struct Ranking {
    pub label: String,
    pub scale: Scale,
    pub rows: Vec<(String, Point)>,
}

pub(super) enum Chart {
    Lines(Lines),
    Ranking(Ranking),
    Heat(HeatMap),
}

pub(super) struct Figure {
    /// The name of its files.
    pub stem: String,
    pub title: String,
    pub chart: Chart,
}

impl Chart {
    /// Drops what cannot be drawn, and says whether anything is left.
    pub fn keep_drawable(&mut self) -> bool {
        // Far inside the range of `f64`, so that spans and ticks cannot overflow.
        let fits = |number: &f64| number.abs() < 1e100;
        let drawable = |point: &Point| fits(&point.x) && point.extent().iter().all(fits);
        match self {
            Self::Lines(lines) => {
                for series in &mut lines.series {
                    series.points.retain(drawable);
                    series.points.sort_by(|a, b| a.x.total_cmp(&b.x));
                }
                lines.series.retain(|series| !series.points.is_empty());
                !lines.series.is_empty()
            }
            Self::Ranking(ranking) => {
                ranking.rows.retain(|(_, point)| drawable(point));
                !ranking.rows.is_empty()
            }
            Self::Heat(map) => {
                map.values.iter_mut().for_each(|value| *value = value.filter(fits));
                map.values.iter().any(Option::is_some)
            }
        }
    }

    /// The names of its curves or rows.
    pub fn names(&mut self) -> Vec<&mut String> {
        match self {
            Self::Lines(lines) => lines.series.iter_mut().map(|series| &mut series.name).collect(),
            Self::Ranking(ranking) => ranking.rows.iter_mut().map(|(name, _)| name).collect(),
            Self::Heat(_) => Vec::new(),
        }
    }

    fn draw(&self) -> Drawing {
        match self {
            Self::Lines(lines) => lines::draw(lines),
            Self::Ranking(ranking) => ranking::draw(ranking),
            Self::Heat(map) => heat::draw(map),
        }
    }

    fn legend(&self) -> &[Series] {
        if let Self::Lines(lines) = self { &lines.series } else { &[] }
    }
}

impl Figure {
    /// For the page, where the legend is text that wraps.
    pub fn inline(&self) -> Markup {
        html! {
            (svg::inline(&self.chart.draw(), &self.title))
            ul.legend {
                @for Series { name, colour, .. } in self.chart.legend() {
                    li class={ "s" (colour % COLOURS) " d" (colour / COLOURS % 3) } { (name) }
                }
            }
            p.file { "plots/" (self.stem) ".svg" }
        }
    }

    /// The extension and the contents of each of its files. The pictures have its title and legend.
    pub fn files(&self) -> Result<[(&'static str, Vec<u8>); 4]> {
        let mut drawing = self.chart.draw();
        let mut height = drawing.size[1];
        for series in self.chart.legend() {
            height += 17.0;
            lines::stroke(&mut drawing, series, vec![[24.0, height - 4.0], [44.0, height - 4.0]]);
            drawing.text([52.0, height], Anchor::Start, &fitted(&series.name, WIDTH - 52.0));
        }
        drawing.text([0.0, -14.0], Anchor::Start, &fitted(&self.title, WIDTH)).paint = Paint::Ink;
        (drawing.corner, drawing.size) = ([-12.0, -36.0], [WIDTH + 24.0, height + 48.0]);
        Ok([
            ("svg", svg::file(&drawing, &self.title).into()),
            ("pdf", pdf::file(&drawing)),
            ("csv", csv::write(csv::rows(&self.chart))?),
            ("dat", gnuplot::data(self).into()),
        ])
    }
}
