//! 95% intervals for scores, Elo differences and means.

use super::distributions::{TAIL, beta_quantile, t_quantile};

/// A floor for the sum of squared deviations, in Bernoulli variances. Without it, a run of equal
/// results would give an interval of no width.
const LEAST_SCATTER: f64 = 2.5;
/// Near a score of 0 or 1, most of the variance comes from the rare pairs that the weaker player wins
/// twice. A short match may have none, so this fraction of one is added.
const UNSEEN_UPSET: f64 = 0.15;
/// The normal approximation is not trusted with fewer effective wins or losses than this, nor
/// where score × (1 − score) is below `LOPSIDED`. The calibration tests hold all four in place.
const FEW: f64 = 4.0;
const LOPSIDED: f64 = 0.06;

/// The interval of the score, from the pairs of games that brought 0, ½, 1, 1½ and 2 points.
pub(crate) fn pair_interval(pentanomial: &[u64; 5]) -> [f64; 2] {
    let sum = |term: &dyn Fn(f64) -> f64| {
        pentanomial.iter().enumerate().map(|(halves, &pairs)| pairs as f64 * term(halves as f64 / 4.0)).sum::<f64>()
    };
    let pairs = sum(&|_| 1.0);
    let score = sum(&|score| score) / pairs;
    score_interval(pairs, score, sum(&|pair| (pair - score).powi(2)))
}

/// The interval for the mean of `count` samples from 0 to 1, whose squared deviations from their
/// mean `score` sum to `scatter`.
///
/// It is Wilson's interval for the number of coin tosses that would have this variance, so it is
/// lopsided near 0 and 1, as the truth is. Where that leaves few heads or tails it is Clopper and
/// Pearson's.
pub(crate) fn score_interval(count: f64, score: f64, scatter: f64) -> [f64; 2] {
    let coin = score * (1.0 - score);
    let scatter = scatter + UNSEEN_UPSET * (1.0 - 4.0 * coin);
    let dispersion = if coin > 0.0 && count > 1.0 { (scatter / coin).max(LEAST_SCATTER) / (count - 1.0) } else { 1.0 };
    let tosses = count / dispersion.min(1.0);
    let (heads, tails) = (tosses * score, tosses * (1.0 - score));
    if heads.min(tails) < FEW || coin < LOPSIDED {
        let lowest = |heads: f64, tails: f64| if heads > 0.0 { beta_quantile(TAIL, heads, tails + 1.0) } else { 0.0 };
        return [lowest(heads, tails), 1.0 - lowest(tails, heads)];
    }
    let spread = t_quantile(TAIL, count - 1.0).powi(2) / tosses;
    let half_width = (spread * coin + spread * spread / 4.0).sqrt();
    [-half_width, half_width].map(|offset| (score + spread / 2.0 + offset) / (1.0 + spread))
}

/// Student's interval for a mean; `scatter` is the sum of squared deviations from it.
pub(crate) fn mean_interval(count: u64, mean: f64, scatter: f64) -> Option<[f64; 2]> {
    (count > 1).then(|| {
        let count = count as f64;
        let half_width = t_quantile(TAIL, count - 1.0) * (scatter.max(0.0) / (count - 1.0) / count).sqrt();
        [mean - half_width, mean + half_width]
    })
}

/// The Elo difference at which a player expects `score`.
pub(super) fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The score that a player expects when it is `elo` ahead.
pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A score and its interval as finite Elo differences: 0 and 1 count as a quarter of a game less
/// extreme, which is still beyond any other score of that many games.
pub(crate) fn elo_estimate(score: f64, interval: [f64; 2], games: u64) -> (f64, [f64; 2]) {
    let least = 0.25 / games as f64;
    let finite = |score: f64| match score {
        ..=0.0 => elo(least),
        1.0.. => -elo(least),
        _ => elo(score),
    };
    (finite(score), interval.map(finite))
}
