//! Figures: plain data, and one file for each way of drawing or saving it.

mod axis;
mod csv;
mod gnuplot;
mod heat;
mod lines;
mod ranking;

use std::path::Path;

use super::html;
use super::text::{escape, shorten};
use crate::Result;
use crate::store::write_atomically;
use crate::train::metrics::HeatMap;

/// The colours and strokes of every drawing, light and dark.
pub(super) const PLOT_STYLE: &str = include_str!("plot.css");
/// The width of every drawing, in its own units.
const WIDTH: f64 = 440.0;
/// How many series colours `plot.css` has. Further series repeat them, dashed.
const COLOURS: usize = 8;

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

    /// For a score or a share, whose bounds a t interval does not know.
    pub fn within_unit(self) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|end| end.clamp(0.0, 1.0))), ..self }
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

struct Figure {
    /// The name of its files. It is ours, never the user's.
    stem: String,
    title: String,
    chart: Chart,
}

/// SVG elements that fill [`WIDTH`] by `height`.
struct Drawing {
    height: f64,
    svg: String,
}

/// The figures of a report, collected while its page is put together.
#[derive(Default)]
pub(super) struct Figures {
    figures: Vec<Figure>,
}

impl Figures {
    /// Keeps a figure for [`save`](Self::save) and returns its card, or nothing if it has no data.
    pub fn add(&mut self, stem: &'static str, title: &str, note: &str, mut chart: Chart) -> String {
        if !chart.keep_drawable() {
            return String::new();
        }
        let taken = |name: &String| self.figures.iter().any(|figure| figure.stem == *name);
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        let figure = Figure { stem: names.find(|name| !taken(name)).unwrap_or_default(), title: title.into(), chart };
        let card = html::card(title, note, &figure.inline());
        self.figures.push(figure);
        card
    }

    /// Writes each figure as SVG, CSV and gnuplot data, and the one script that plots them all.
    pub fn save(&self, folder: &Path) -> Result<()> {
        for figure in &self.figures {
            let path = |extension: &str| folder.join(format!("{}.{extension}", figure.stem));
            write_atomically(&path("svg"), figure.standalone().as_bytes())?;
            write_atomically(&path("csv"), &csv::csv(&figure.chart)?)?;
            write_atomically(&path("dat"), gnuplot::data(figure).as_bytes())?;
        }
        write_atomically(&folder.join("plot.gpi"), gnuplot::script(&self.figures).as_bytes())
    }
}

impl Chart {
    /// Drops what cannot be drawn, and says whether anything is left.
    fn keep_drawable(&mut self) -> bool {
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

impl Series {
    fn class(&self) -> String {
        format!("s{} d{}", self.colour % COLOURS, self.colour / COLOURS % 3)
    }
}

impl Figure {
    /// For the page, where the legend is text that wraps.
    fn inline(&self) -> String {
        let Drawing { height, svg } = self.chart.draw();
        let entry = |series: &Series| format!("<li class=\"{}\">{}</li>", series.class(), escape(&series.name));
        let legend: String = self.chart.legend().iter().map(entry).collect();
        format!(
            "<svg class=\"plot\" viewBox=\"0 0 {WIDTH} {height:.0}\" role=\"img\" aria-label=\"{}\">{svg}</svg>\n\
             <ul class=\"legend\">{legend}</ul><p class=\"file\">plots/{}.svg</p>",
            escape(&self.title),
            self.stem
        )
    }

    /// A file of its own, with title, legend and style.
    fn standalone(&self) -> String {
        let Drawing { mut height, mut svg } = self.chart.draw();
        for series in self.chart.legend() {
            height += 17.0;
            svg += &format!(
                "<path class=\"line {}\" d=\"M52 {:.0}h20\"/><text x=\"80\" y=\"{height:.0}\">{}</text>",
                series.class(),
                height - 4.0,
                escape(&shorten(&series.name, 54))
            );
        }
        let (width, height) = (WIDTH + 24.0, height + 48.0);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" viewBox=\"-12 -36 {width} {height:.0}\" \
             width=\"{:.0}\" height=\"{:.0}\">\n<title>{}</title>\n<style>\n{PLOT_STYLE}</style>\n\
             <rect class=\"paper\" x=\"-12\" y=\"-36\" width=\"{width}\" height=\"{height:.0}\"/>\
             <text class=\"title\" y=\"-14\">{}</text>\n{svg}\n</svg>\n",
            width * 1.5,
            height * 1.5,
            escape(&self.title),
            escape(&shorten(&self.title, 54))
        )
    }
}
