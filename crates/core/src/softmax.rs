//! From logits to probabilities.

use crate::game::Random;

/// Replaces logits with their softmax. The largest always gets a share, so the rest may underflow;
/// a logit that is not a number counts as the lowest.
pub fn softmax(logits: &mut [f32]) {
    let share = 1.0 / exponentiate(logits);
    logits.iter_mut().for_each(|weight| *weight *= share);
}

/// What to take off finite logits to make them the logarithms of their softmax, within a percent or so.
pub fn log_total(logits: &[f32]) -> f32 {
    const NEGLIGIBLE: f32 = -7.0;
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let gaps = logits.iter().map(|logit| logit - largest).filter(|&gap| gap > NEGLIGIBLE);
    largest + gaps.map(f32::exp).sum::<f32>().ln()
}

/// Draws an index by the softmax of `logits`, which it overwrites.
pub fn sample(logits: &mut [f32], random: &mut Random) -> usize {
    let mut left = exponentiate(logits) * random.unit();
    let drawn = logits.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    // Rounding can leave a little over.
    drawn.or_else(|| logits.iter().position(|&weight| weight == 1.0)).unwrap_or(0)
}

/// Makes the logits weights, of which the largest is 1, and returns their sum.
fn exponentiate(logits: &mut [f32]) -> f32 {
    let finite = |logit: f32| if logit.is_nan() { f32::MIN } else { logit.clamp(f32::MIN, f32::MAX) };
    let largest = logits.iter().fold(f32::MIN, |largest, &logit| largest.max(finite(logit)));
    logits.iter_mut().for_each(|logit| *logit = (finite(*logit) - largest).exp());
    logits.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_logits_still_give_a_distribution() {
        let cases = [
            ([-1e30, -1e30], [0.5, 0.5]),
            ([-5000.0, -4000.0], [0.0, 1.0]),
            ([f32::INFINITY, 3.0], [1.0, 0.0]),
            ([f32::NEG_INFINITY, f32::NEG_INFINITY], [0.5, 0.5]),
            ([f32::NAN, -9.0], [0.0, 1.0]),
        ];
        for (mut logits, expected) in cases {
            softmax(&mut logits);
            assert_eq!(logits, expected);
        }
    }

    #[test]
    fn samples_follow_the_softmax() {
        let mut random = Random::new(1);
        let ones: usize = (0..10_000).map(|_| sample(&mut [0.0, 3f32.ln()], &mut random)).sum();
        assert!((7300..7700).contains(&ones), "{ones}");
    }
}
