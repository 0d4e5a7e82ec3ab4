//! Curves with interval bands, as SVG.

use super::{Drawing, Lines, Point, Scale, Series, WIDTH};
use crate::report::text::{compact, escape};

const ACROSS: [f64; 2] = [66.0, WIDTH - 16.0];
const UP: [f64; 2] = [232.0, 10.0];
/// Beyond this, points are too close to mark one by one.
const MOST_DOTS: usize = 40;
/// A longer curve is thinned to about this many points. Its CSV keeps them all.
const MOST_POINTS: usize = 600;

pub(super) fn draw(lines: &Lines) -> Drawing {
    let [x, y] = lines.axes();
    let ([left, right], [bottom, top]) = (ACROSS, UP);
    let mut svg = String::new();
    for (value, label) in &y.ticks {
        let at = y.place(*value, UP);
        svg += &format!(
            r#"<path class="rule" d="M{left} {at:.1}H{right}"/><text class="end" x="{}" y="{:.1}">{label}</text>"#,
            left - 7.0,
            at + 4.0
        );
    }
    for (value, label) in &x.ticks {
        let at = x.place(*value, ACROSS);
        svg += &format!(
            r#"<path class="axis" d="M{at:.1} {bottom}v4"/><text class="mid" x="{at:.1}" y="{}">{}</text>"#,
            bottom + 18.0,
            escape(label)
        );
    }
    svg += &format!(
        r#"<path class="axis" d="M{left} {bottom}H{right}"/><text class="mid" x="{}" y="{}">{}</text>"#,
        (left + right) / 2.0,
        bottom + 37.0,
        x.caption(&lines.x_label)
    );
    svg += &format!(
        r#"<text class="mid" transform="translate(11 {})rotate(-90)">{}</text>"#,
        (top + bottom) / 2.0,
        y.caption(&lines.y_label)
    );
    if let Some(level) = lines.level {
        svg += &format!(r#"<path class="level" d="M{left} {:.1}H{right}"/>"#, y.place(level, UP));
    }
    let place = |point: &Point, value: f64| format!("{:.1} {:.1}", x.place(point.x, ACROSS), y.place(value, UP));
    // All bands first, so that none veils a curve.
    let named = matches!(lines.x_scale, Scale::Names(_));
    svg.extend(lines.series.iter().map(|series| intervals(series, named, &place)));
    svg.extend(lines.series.iter().map(|series| curve(series, &place)));
    Drawing { height: bottom + 44.0, svg }
}

type Place<'a> = &'a dyn Fn(&Point, f64) -> String;

fn thinned(series: &Series) -> impl DoubleEndedIterator<Item = &Point> + Clone {
    let (last, stride) = (series.points.len() - 1, series.points.len().div_ceil(MOST_POINTS));
    series.points.iter().enumerate().filter(move |(at, _)| at % stride == 0 || *at == last).map(|(_, point)| point)
}

/// A band, or whiskers where there is nothing between the points.
fn intervals(series: &Series, whiskers: bool, place: Place) -> String {
    let ends = |point: &Point| point.interval.map(|interval| interval.map(|end| place(point, end)));
    let (lows, highs): (Vec<_>, Vec<_>) = thinned(series).filter_map(ends).map(|[low, high]| (low, high)).unzip();
    let class = series.class();
    if whiskers || lows.len() < 2 {
        let whisker = |(low, high)| format!(r#"<path class="whisker {class}" d="M{low}L{high}"/>"#);
        return lows.iter().zip(&highs).map(whisker).collect();
    }
    let outline: Vec<String> = lows.into_iter().chain(highs.into_iter().rev()).collect();
    format!(r#"<path class="band {class}" d="M{}z"/>"#, outline.join("L"))
}

fn curve(series: &Series, place: Place) -> String {
    let (class, name) = (series.class(), escape(&series.name));
    let path: Vec<String> = thinned(series).map(|point| place(point, point.y)).collect();
    let mut svg = format!(r#"<path class="line {class}" d="M{}"><title>{name}</title></path>"#, path.join("L"));
    if series.points.len() <= MOST_DOTS {
        for (point, at) in series.points.iter().zip(&path) {
            svg += &format!(r#"<path class="dot {class}" d="M{at}h0"><title>{name}: {}</title></path>"#, tip(point));
        }
    }
    svg + "\n"
}

/// What hovering over a point shows.
pub(super) fn tip(point: &Point) -> String {
    let interval = point.interval.map(|[low, high]| format!(" ({} to {})", compact(low), compact(high)));
    compact(point.y) + &interval.unwrap_or_default()
}
