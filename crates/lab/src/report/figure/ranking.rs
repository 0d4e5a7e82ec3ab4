//! Named values with their intervals.

use super::axis::Axis;
use super::drawing::{Anchor, Drawing, Geometry, Paint, fitted, room_for};
use super::lines::tip;
use super::{Ranking, WIDTH};

const ACROSS: [f64; 2] = [24.0, WIDTH - 24.0];
const ROW: f64 = 38.0;

impl Ranking {
    pub(super) fn axis(&self) -> Axis {
        Axis::fit(&self.scale, self.rows.iter().flat_map(|(_, point)| point.extent()).collect())
    }
}

pub(super) fn draw(ranking: &Ranking) -> Drawing {
    let (axis, [left, right], bottom) = (ranking.axis(), ACROSS, ranking.rows.len() as f64 * ROW + 6.0);
    let mut drawing = Drawing { size: [WIDTH, bottom + 42.0], ..Drawing::default() };
    for (at, label) in axis.labels_across(ACROSS) {
        drawing.line([at, 1.0], [at, bottom], 1.0, Paint::Rule);
        drawing.text([at, bottom + 16.0], Anchor::Middle, &label);
    }
    for (row, (name, point)) in ranking.rows.iter().enumerate() {
        let [at, low, high] = point.extent().map(|value| axis.place(value, ACROSS));
        let (y, shown) = (row as f64 * ROW + 28.0, fitted(name, right - left));
        drawing.rectangle([left - 2.0, y - 22.0], [room_for(&shown), 15.0], Paint::Paper);
        drawing.text([left, y - 11.0], Anchor::Start, &shown).paint = Paint::Ink;
        drawing.line([left, y], [right, y], 1.0, Paint::Rule);
        drawing.line([low, y], [high, y], 5.0, Paint::Series(0)).opacity = 0.35;
        drawing.add(Geometry::Disc([at, y], 5.0), Paint::Series(0)).tip = tip(name, point);
    }
    drawing.text([WIDTH / 2.0, bottom + 35.0], Anchor::Middle, &axis.caption(&ranking.label));
    drawing
}
