//! Elo ratings fitted to all games of a tournament at once (Bradley and Terry's model).

use super::distributions::{TAIL, t_quantile};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A prior of drawn games for each player, shared among its opponents. They keep ratings finite.
const PRIOR_GAMES: f64 = 1.0;

/// The games between two players.
pub(crate) struct PairScore {
    pub players: [usize; 2],
    pub games: f64,
    /// The first one's, from 0 to 1.
    pub score: f64,
}

type Matrix = Vec<Vec<f64>>;

/// Each player's rating and its interval; the ratings average zero. The pairs must link all
/// players. `scatter(a, b)` is the co-moment of two players' points over the `rounds`: intervals
/// rest on it, and so allow for draws and for all that games from one opening have in common.
pub(crate) fn joint_ratings(
    players: usize,
    pairs: &[PairScore],
    rounds: u64,
    scatter: &dyn Fn(usize, usize) -> f64,
) -> Vec<(f64, [f64; 2])> {
    let prior = PRIOR_GAMES * players as f64 / (2 * pairs.len()) as f64;
    let mut logits = vec![0.0; players];
    for _ in 0..200 {
        let (surplus, information) = slope_and_curvature(&logits, pairs, prior);
        let steps: Vec<f64> = invert(information).iter().map(|row| dot(row, &surplus)).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        // Newton's method overshoots where the curve is flat, so no step is longer than 1.
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let inverse = invert(slope_and_curvature(&logits, pairs, prior).1);
    let rounds = rounds as f64;
    let rating = |(player, row): (usize, &Vec<f64>)| {
        let observed: f64 =
            (0..players).map(|a| (0..players).map(|b| row[a] * scatter(a, b) * row[b]).sum::<f64>()).sum();
        // The prior's games count as coin tosses, so that a clean sweep is still uncertain.
        let from_prior: f64 = pairs.iter().map(|&PairScore { players: [a, b], .. }| (row[a] - row[b]).powi(2)).sum();
        let variance = observed.max(0.0) * rounds / (rounds - 1.0).max(1.0) + from_prior * prior / 4.0;
        let half_width = t_quantile(TAIL, (rounds - 1.0).max(1.0)) * variance.sqrt() * ELO_PER_LOGIT;
        let rating = logits[player] * ELO_PER_LOGIT;
        (rating, [rating - half_width, rating + half_width])
    };
    inverse.iter().enumerate().map(rating).collect()
}

/// The log-likelihood's gradient (each player's points beyond those expected), and the Fisher information.
fn slope_and_curvature(logits: &[f64], pairs: &[PairScore], prior: f64) -> (Vec<f64>, Matrix) {
    // Ratings are known only up to a common shift. Adding 1 everywhere makes the matrix
    // invertible, and holds their sum at zero.
    let (mut surplus, mut information) = (vec![0.0; logits.len()], vec![vec![1.0; logits.len()]; logits.len()]);
    for &PairScore { players: [a, b], games, score } in pairs {
        let expected = 1.0 / (1.0 + (logits[b] - logits[a]).exp());
        let extra = games * (score - expected) + prior * (0.5 - expected);
        let weight = (games + prior) * expected * (1.0 - expected);
        for (own, other, extra) in [(a, b, extra), (b, a, -extra)] {
            surplus[own] += extra;
            information[own][own] += weight;
            information[own][other] -= weight;
        }
    }
    (surplus, information)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gauss–Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}
