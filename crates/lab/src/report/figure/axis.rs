//! An axis: its range, its ticks, and where a value falls on it.

use super::drawing::{fitted, room_for};
use super::{Lines, Point, Scale};
use crate::numbers::{compact, duration, fixed};
use crate::report::text::shorten;

/// The ratio of largest to smallest value from which a [`Scale::Wide`] axis is logarithmic.
const WIDE_RATIO: f64 = 30.0;
/// The room that the names on an axis share, the least that one gets, and the gap between labels.
const NAMES_WIDTH: f64 = 340.0;
const LEAST_NAME_WIDTH: f64 = 50.0;
const GAP: f64 = 6.0;

pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
    pub logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
    /// Whether each tick carries its own unit of time.
    timed: bool,
}

impl Axis {
    /// An axis that holds all of `values`, of which there is at least one.
    pub fn fit(scale: &Scale, mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let (low, middle, high) = (values[0], values[(values.len() - 1) / 2], values[values.len() - 1]);
        match scale {
            Scale::Unit => Self::linear(0.0, 1.0),
            Scale::Seconds => {
                let axis = Some(Self::fit(&Scale::Wide, values)).filter(|axis| axis.logarithmic);
                let axis = axis.unwrap_or_else(|| Self::linear(0.0, high));
                Self {
                    ticks: axis.ticks.iter().map(|&(value, _)| (value, duration(value))).collect(),
                    timed: true,
                    ..axis
                }
            }
            Scale::Names(names) => {
                let room = (NAMES_WIDTH / names.len() as f64).max(LEAST_NAME_WIDTH);
                let ticks = names.iter().enumerate().map(|(at, name)| (at as f64, fitted(name, room - GAP))).collect();
                Self { low: -0.5, high: names.len() as f64 - 0.5, logarithmic: false, ticks, timed: false }
            }
            // Evenly spread values, like a line of metrics each second, read better on a linear axis.
            Scale::Wide if low > 1e-100 && high >= low * WIDE_RATIO && middle < high / 3.0 => {
                Self::logarithmic(low, high)
            }
            Scale::Wide | Scale::Linear => Self::linear(low, high),
        }
    }

    fn linear(low: f64, high: f64) -> Self {
        let flat = high - low <= (high.abs() * 1e-9).max(1e-100);
        let margin = if flat { if high.abs() < 1e-90 { 1.0 } else { high.abs() / 2.0 } } else { 0.0 };
        let (low, high) = (low - margin, high + margin);
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().map(|m| m * power).find(|&step| step >= rough).unwrap_or(10.0 * power);
        // A run that overshoots its budget slightly should not add an empty interval to the axis.
        let (first, last) = ((low / step + 0.05).floor(), (high / step - 0.05).ceil());
        let values: Vec<f64> = (first as i64..=last as i64).map(|index| index as f64 * step).collect();
        let short = step >= low.abs().max(high.abs()) / 100.0 && !(1e-4..1.0).contains(&step);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let label = |value: f64| if short { compact(value) } else { fixed(value, decimals) };
        Self {
            low: low.min(first * step),
            high: high.max(last * step),
            logarithmic: false,
            timed: false,
            ticks: values.into_iter().map(|value| (value, label(value))).collect(),
        }
    }

    fn logarithmic(low: f64, high: f64) -> Self {
        let decades = (high / low).log10();
        let multiples: &[f64] = if decades < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let (low, high) = (low / 10f64.powf(decades * 0.04), high * 10f64.powf(decades * 0.04));
        let powers = (low.log10().floor() as i32..=high.log10() as i32).step_by((decades / 7.0).ceil() as usize);
        let values = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)));
        let ticks = values.filter(|value| (low..=high).contains(value)).map(|value| (value, compact(value))).collect();
        Self { low, high, logarithmic: true, ticks, timed: false }
    }

    /// The axis's title, given what its data is called, with a word on the scale.
    pub fn caption(&self, label: &str) -> String {
        shorten(if self.timed { "time" } else { label }, 36) + if self.logarithmic { " (log scale)" } else { "" }
    }

    /// The place and the label of each tick on a level axis, thinned until no two labels touch.
    pub fn labels_across(&self, ends: [f64; 2]) -> Vec<(f64, String)> {
        let all: Vec<(f64, String)> =
            self.ticks.iter().map(|(value, label)| (self.place(*value, ends), label.clone())).collect();
        let apart = |pair: &[(f64, String)]| {
            pair[1].0 - pair[0].0 >= room_for(&pair[0].1).midpoint(room_for(&pair[1].1)) + GAP - 1e-6
        };
        let mut thinned = (1..=all.len()).map(|every| all.iter().step_by(every).cloned().collect::<Vec<_>>());
        thinned.find(|labels| labels.windows(2).all(apart)).unwrap_or_default()
    }

    /// Where `value` falls when the axis runs from `start` to `end`.
    pub fn place(&self, value: f64, [start, end]: [f64; 2]) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.ln() } else { value };
        let share = (warp(value.clamp(self.low, self.high)) - warp(self.low)) / (warp(self.high) - warp(self.low));
        start + share * (end - start)
    }
}

impl Lines {
    /// The x and y axes.
    pub(super) fn axes(&self) -> [Axis; 2] {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let mut x = Axis::fit(&self.x_scale, points().map(|point| point.x).collect());
        // Whole-number keys, such as depth, get only whole-number ticks.
        if !x.logarithmic && points().all(|point| point.x.fract() == 0.0) {
            x.ticks.retain(|(value, _)| (value - value.round()).abs() < 1e-9);
            x.ticks.iter_mut().for_each(|(_, label)| *label = label.trim_end_matches(".0").into());
        }
        [x, Axis::fit(&self.y_scale, points().flat_map(Point::extent).chain(self.level).collect())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, values: &[f64]) -> Vec<String> {
        Axis::fit(&scale, values.to_vec()).ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(Scale::Linear, &[3.0, 120.4]), ["0", "20", "40", "60", "80", "100", "120"]);
        assert_eq!(labels(Scale::Unit, &[0.7]), ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]);
        assert_eq!(labels(Scale::Seconds, &[1.1e-3, 1.4e-3]), ["0 s", "500 µs", "1 ms", "1.5 ms"]);
        assert_eq!(labels(Scale::Wide, &[9.0, 300.0, 2e4]), ["10", "100", "1k", "10k"]);
    }

    #[test]
    fn long_labels_are_thinned_and_times_name_no_second_unit() {
        let crowded = Axis::fit(&Scale::Linear, vec![100_000.0, 100_000.006]);
        let shown = crowded.labels_across([0.0, 350.0]);
        assert!((2..crowded.ticks.len()).contains(&shown.len()), "{shown:?}");
        assert_eq!(Axis::fit(&Scale::Seconds, vec![1e-5, 2e-5]).caption("seconds"), "time");
    }

    #[test]
    fn any_range_holds_its_values_under_distinct_labels() {
        let numbers = [-1e99, -3.5, 0.0, 1e-300, 1e-7, 0.3, 1000.0, 1000.001, 4e12];
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            for scale in [Scale::Linear, Scale::Wide] {
                let axis = Axis::fit(&scale, vec![a, b]);
                assert!(axis.low <= a.min(b) && a.max(b) <= axis.high && axis.low < axis.high, "{a} {b}");
                assert!((0.0..=1.0).contains(&axis.place(a, [0.0, 1.0])), "{a} {b}");
                assert!((2..=10).contains(&axis.ticks.len()), "{a} {b}");
                assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{a} {b}: {:?}", axis.ticks);
            }
        }
    }
}
