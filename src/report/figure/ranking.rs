//! Named values with their intervals, as SVG.

use super::axis::Axis;
use super::lines::tip;
use super::{Drawing, Ranking, WIDTH};
use crate::report::text::{escape, shorten};

const ACROSS: [f64; 2] = [22.0, WIDTH - 22.0];
const ROW: f64 = 38.0;

impl Ranking {
    pub(super) fn axis(&self) -> Axis {
        Axis::fit(&self.scale, self.rows.iter().flat_map(|(_, point)| point.extent()).collect())
    }
}

pub(super) fn draw(ranking: &Ranking) -> Drawing {
    let axis = ranking.axis();
    let [left, right] = ACROSS;
    let bottom = ranking.rows.len() as f64 * ROW + 6.0;
    let mut svg = String::new();
    for (value, label) in &axis.ticks {
        let at = axis.place(*value, ACROSS);
        svg += &format!(
            r#"<path class="rule" d="M{at:.1} 0V{bottom}"/><text class="mid" x="{at:.1}" y="{}">{label}</text>"#,
            bottom + 16.0
        );
    }
    for (row, (name, point)) in ranking.rows.iter().enumerate() {
        let [at, low, high] = point.extent().map(|value| axis.place(value, ACROSS));
        let y = row as f64 * ROW + 28.0;
        svg += &format!(
            r#"<g class="s0"><title>{}: {}</title><text class="name" x="{left}" y="{}">{}</text>"#,
            escape(name),
            tip(point),
            y - 11.0,
            escape(&shorten(name, 58))
        );
        svg += &format!(
            r#"<path class="rule" d="M{left} {y}H{right}"/><path class="whisker" d="M{low:.1} {y}H{high:.1}"/>"#
        );
        svg += &format!("<path class=\"dot large\" d=\"M{at:.1} {y}h0\"/></g>\n");
    }
    svg += &format!(
        r#"<text class="mid" x="{}" y="{}">{}</text>"#,
        WIDTH / 2.0,
        bottom + 35.0,
        axis.caption(&ranking.label)
    );
    Drawing { height: bottom + 42.0, svg }
}
