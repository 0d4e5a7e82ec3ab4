//! The mean across seeds, with Student's t interval.

use super::figure::Point;
use crate::arena::Estimate;

/// A mean curve has at most this many points, however many its runs have.
const MOST_POINTS: usize = 2000;

/// As [`Estimate::across`], at the first sample's x.
pub(super) fn mean(samples: &[Point]) -> Option<Point> {
    let seeds: Vec<Estimate> = samples.iter().map(|point| Estimate::score(point.y, point.interval)).collect();
    Estimate::across(&seeds).map(|mean| Point { x: samples[0].x, y: mean.value, interval: mean.interval })
}

/// The mean of curves sorted by x, over the span that all of them cover. Runs measure at slightly
/// different times, so each is interpolated at the ends of that span and at the first curve's times.
pub(super) fn mean_curve(mut curves: Vec<Vec<Point>>) -> Vec<Point> {
    curves.retain(|curve| !curve.is_empty());
    if curves.len() < 2 {
        return curves.pop().unwrap_or_default();
    }
    let start = curves.iter().map(|curve| curve[0].x).fold(f64::MIN, f64::max);
    let end = curves.iter().map(|curve| curve[curve.len() - 1].x).fold(f64::MAX, f64::min);
    if start > end {
        // No time in common, as when each run measured once: join their last points, at their mean time.
        let last: Vec<Point> = curves.iter().map(|curve| curve[curve.len() - 1]).collect();
        let x = last.iter().map(|point| point.x).sum::<f64>() / last.len() as f64;
        return mean(&last).map(|point| Point { x, ..point }).into_iter().collect();
    }
    let times = curves[0].iter().step_by(curves[0].len().div_ceil(MOST_POINTS)).map(|point| point.x.clamp(start, end));
    let mut times: Vec<f64> = [start].into_iter().chain(times).chain([end]).collect();
    times.dedup();
    times.into_iter().filter_map(|x| mean(&curves.iter().map(|curve| at(curve, x)).collect::<Vec<_>>())).collect()
}

/// The curve at an `x` within its span.
fn at(curve: &[Point], x: f64) -> Point {
    let next = curve.partition_point(|point| point.x < x);
    let (a, b) = (curve[next.saturating_sub(1)], curve[next]);
    if b.x == x { b } else { Point { x, y: a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x), interval: None } }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(points: &[(f64, f64)]) -> Vec<Point> {
        points.iter().map(|&(x, y)| Point { x, y, interval: None }).collect()
    }

    #[test]
    fn curves_are_averaged_only_where_all_have_data() {
        let mean = mean_curve(vec![curve(&[(0.0, 0.0), (2.0, 2.0), (9.0, 9.0)]), curve(&[(1.0, 3.0), (5.0, 7.0)])]);
        let points: Vec<_> = mean.iter().map(|point| (point.x, point.y)).collect();
        assert_eq!(points, [(1.0, 2.0), (2.0, 3.0), (5.0, 6.0)]);
    }

    #[test]
    fn equal_results_keep_the_uncertainty_of_their_games() {
        let sweeps = [0.98, 0.96].map(|low| Point { x: 0.0, y: 1.0, interval: Some([low, 1.0]) });
        assert_eq!(mean(&sweeps).unwrap().interval, Some([0.96, 1.0]));
    }

    #[test]
    fn runs_that_measured_once_still_give_a_point() {
        let mean = mean_curve(vec![curve(&[(1.0, 2.0)]), curve(&[(2.0, 4.0)])]);
        assert_eq!((mean.len(), mean[0].x, mean[0].y), (1, 1.5, 3.0));
    }
}
