//! Curves with interval bands.

use super::drawing::{Anchor, At, Drawing, Geometry, Paint, room_for};
use super::{COLOURS, Lines, Point, Scale, Series, WIDTH};
use crate::numbers::compact;

const UP: [f64; 2] = [232.0, 10.0];
/// The room for the y axis's title.
const TITLE_MARGIN: f64 = 28.0;
/// Beyond this, points are too close to mark one by one.
const MOST_DOTS: usize = 40;
/// A longer curve is thinned to about this many points. Its CSV keeps them all.
const MOST_POINTS: usize = 600;

pub(super) fn draw(lines: &Lines) -> Drawing {
    let ([x, y], [bottom, top]) = (lines.axes(), UP);
    let widest = y.ticks.iter().map(|(_, label)| room_for(label)).fold(0.0, f64::max);
    let across @ [left, right] = [TITLE_MARGIN + widest, WIDTH - 20.0];
    let mut drawing = Drawing { size: [WIDTH, bottom + 44.0], ..Drawing::default() };
    for (value, label) in &y.ticks {
        let at = y.place(*value, UP);
        drawing.line([left, at], [right, at], 1.0, Paint::Rule);
        drawing.text([left - 7.0, at + 4.0], Anchor::End, label);
    }
    for (at, label) in x.labels_across(across) {
        drawing.line([at, bottom], [at, bottom + 4.0], 1.0, Paint::Axis);
        drawing.text([at, bottom + 18.0], Anchor::Middle, &label);
    }
    drawing.line([left, bottom], [right, bottom], 1.0, Paint::Axis);
    drawing.text([left.midpoint(right), bottom + 37.0], Anchor::Middle, &x.caption(&lines.x_label));
    drawing.text([11.0, top.midpoint(bottom)], Anchor::Upwards, &y.caption(&lines.y_label));
    if let Some(level) = lines.level {
        let points = across.map(|end| [end, y.place(level, UP)]).into();
        drawing.add(Geometry::Line { points, width: 1.0, dashes: Some([3.0, 4.0]) }, Paint::Muted);
    }
    let place = |point: &Point, value: f64| [x.place(point.x, across), y.place(value, UP)];
    // All bands first, so that none hides a curve.
    let named = matches!(lines.x_scale, Scale::Names(_));
    lines.series.iter().for_each(|series| intervals(&mut drawing, series, named, &place));
    lines.series.iter().for_each(|series| curve(&mut drawing, series, &place));
    drawing
}

type Place<'a> = &'a dyn Fn(&Point, f64) -> At;

fn thinned(series: &Series) -> impl Iterator<Item = &Point> {
    let (last, stride) = (series.points.len() - 1, series.points.len().div_ceil(MOST_POINTS));
    series.points.iter().enumerate().filter(move |(at, _)| at % stride == 0 || *at == last).map(|(_, point)| point)
}

/// A band, or whiskers where there is nothing between the points.
fn intervals(drawing: &mut Drawing, series: &Series, whiskers: bool, place: Place) {
    let ends = |point: &Point| point.interval.map(|interval| interval.map(|end| place(point, end)));
    let (lows, highs): (Vec<_>, Vec<_>) = thinned(series).filter_map(ends).map(|[low, high]| (low, high)).unzip();
    let paint = Paint::Series(series.colour);
    if whiskers || lows.len() < 2 {
        lows.into_iter().zip(highs).for_each(|(low, high)| drawing.line(low, high, 5.0, paint).opacity = 0.35);
    } else {
        drawing.add(Geometry::Area(lows.into_iter().chain(highs.into_iter().rev()).collect()), paint).opacity = 0.16;
    }
}

fn curve(drawing: &mut Drawing, series: &Series, place: Place) {
    let points: Vec<At> = thinned(series).map(|point| place(point, point.y)).collect();
    if series.points.len() <= MOST_DOTS {
        for (point, &at) in series.points.iter().zip(&points) {
            drawing.add(Geometry::Disc(at, 2.5), Paint::Series(series.colour)).tip = tip(&series.name, point);
        }
    }
    stroke(drawing, series, points);
}

/// A line in the look of `series`.
pub(super) fn stroke(drawing: &mut Drawing, series: &Series, points: Vec<At>) {
    let dashes = [None, Some([5.0, 4.0]), Some([0.5, 3.5])][series.colour / COLOURS % 3];
    drawing.add(Geometry::Line { points, width: 1.8, dashes }, Paint::Series(series.colour)).tip = series.name.clone();
}

/// What hovering over a point shows.
pub(super) fn tip(name: &str, point: &Point) -> String {
    let interval = point.interval.map(|[low, high]| format!(" ({} to {})", compact(low), compact(high)));
    format!("{name}: {}{}", compact(point.y), interval.unwrap_or_default())
}
