//! Estimates that are judged several at a time, or pooled across seeds.

use std::cmp::Ordering;

use super::distributions::{TAIL, t_quantile};
use super::intervals::mean_interval;

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    /// The degrees of freedom of Student's interval; `None` for the score interval of a match.
    pub freedom: Option<f64>,
}

impl Estimate {
    /// The score of a match.
    pub fn score(value: f64, interval: Option<[f64; 2]>) -> Self {
        Self { value, interval, freedom: None }
    }

    /// The mean of so many samples.
    pub fn mean(value: f64, interval: Option<[f64; 2]>, samples: u64) -> Self {
        Self { value, interval, freedom: Some(samples.max(2) as f64 - 1.0) }
    }

    /// One seed keeps its own interval. Several give their mean, and Student's interval across them.
    pub fn across(seeds: &[Self]) -> Option<Self> {
        let first = *seeds.first()?;
        // Equal results, like a clean sweep by every seed, would give an interval of no width.
        if seeds.iter().all(|seed| seed.value == first.value) {
            let interval = seeds.iter().filter_map(|seed| seed.interval).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
            return Some(Self { interval, ..first });
        }
        let count = seeds.len() as u64;
        let mean = seeds.iter().map(|seed| seed.value).sum::<f64>() / count as f64;
        let scatter = seeds.iter().map(|seed| (seed.value - mean).powi(2)).sum();
        Some(Self::mean(mean, mean_interval(count, mean, scatter), count))
    }

    /// With an interval so wide that all of `comparisons` such intervals hold at once, 95% of the time.
    /// This is Bonferroni's correction, which also covers a comparison that is picked after the fact.
    pub fn among(self, comparisons: usize) -> Self {
        if comparisons < 2 {
            return self;
        }
        let (value, freedom) = (self.value, self.freedom.unwrap_or(f64::INFINITY));
        let ratio = t_quantile(TAIL / comparisons as f64, freedom) / t_quantile(TAIL, freedom);
        let widen = |end: f64| match self.freedom {
            Some(_) => value + ratio * (end - value),
            None if end <= 0.0 || end >= 1.0 => end,
            // An end of Wilson's interval solves (value − end)² = spread × end × (1 − end), and the
            // spread grows with the square of the quantile.
            None => {
                let spread = (ratio * (end - value)).powi(2) / (end * (1.0 - end));
                let half_width = (spread * value * (1.0 - value) + spread * spread / 4.0).sqrt();
                (value + spread / 2.0 + half_width.copysign(end - value)) / (1.0 + spread)
            }
        };
        Self { interval: self.interval.map(|ends| ends.map(widen)), ..self }
    }

    /// How far this is above an independent estimate, with Welch's interval.
    pub fn less(self, other: Self) -> Self {
        let variance = |estimate: Self| {
            let ([low, high], freedom) = (estimate.interval?, estimate.freedom.unwrap_or(f64::INFINITY));
            Some((((high - low) / 2.0 / t_quantile(TAIL, freedom)).powi(2), freedom))
        };
        let value = self.value - other.value;
        let Some(((a, of_a), (b, of_b))) = variance(self).zip(variance(other)) else { return Self::score(value, None) };
        // Rounding down keeps the error rate with two or three seeds, whatever the variances.
        let freedom = ((a + b).powi(2) / (a * a / of_a + b * b / of_b)).floor().max(1.0);
        let half_width = t_quantile(TAIL, freedom) * (a + b).sqrt();
        Self { value, interval: Some([value - half_width, value + half_width]), freedom: Some(freedom) }
    }

    /// `Greater` or `Less` if the interval leaves out `level`, and `Equal` if it cannot tell.
    pub fn side(self, level: f64) -> Ordering {
        match self.interval {
            Some([low, _]) if low > level => Ordering::Greater,
            Some([_, high]) if high < level => Ordering::Less,
            _ => Ordering::Equal,
        }
    }
}
