//! The sequential probability ratio test, on pairs of games.

use super::intervals::expected_score;
use crate::arena::{SprtResult, Verdict};
use crate::input::excerpt;
use crate::{Error, Result};

/// The bound on each kind of error.
const ERROR_RATE: f64 = 0.05;
const MOST_ELO: f64 = 1000.0;

/// A test between two Elo differences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    error_rate: f64,
}

impl Sprt {
    /// Reads `ELO0,ELO1`.
    pub fn parse(text: &str) -> Result<Self> {
        let numbers = text.trim().trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok());
        match numbers.collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[elo0, elo1]) if -MOST_ELO <= elo0 && elo0 < elo1 && elo1 <= MOST_ELO => {
                Ok(Self { elo0, elo1, error_rate: ERROR_RATE })
            }
            _ => Err(Error::input(format!(
                "bad sprt `{}`; write two Elo differences within ±{MOST_ELO}, the lower first, like 0,10",
                excerpt(text)
            ))),
        }
    }

    /// One of so many tests, which share the error rate.
    pub fn among(self, tests: usize) -> Self {
        Self { error_rate: self.error_rate / tests as f64, ..self }
    }

    /// The test's state after the pairs that brought 0, ½, 1, 1½ and 2 points.
    pub fn result(self, pentanomial: &[u64; 5]) -> SprtResult {
        let Self { elo0, elo1, error_rate } = self;
        let llr = log_likelihood(pentanomial, expected_score(elo1)) - log_likelihood(pentanomial, expected_score(elo0));
        // Wald's usual bound, ln((1 − β) / α), lets an error rate pass α a little. This one does not.
        let bound = -error_rate.ln();
        let verdict = match llr {
            _ if llr >= bound => Verdict::H1,
            _ if llr <= -bound => Verdict::H0,
            _ => Verdict::Undecided,
        };
        SprtResult { elo0, elo1, alpha: error_rate, beta: error_rate, llr, bounds: [-bound, bound], verdict }
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution of pairs with the mean
/// `score`. That distribution divides each observed share by `1 + tilt × (pair − score)`. It may
/// also give weight to results not seen yet, so a few equal pairs prove little.
fn log_likelihood(pentanomial: &[u64; 5], score: f64) -> f64 {
    let seen = || {
        let seen = pentanomial.iter().enumerate().filter(|(_, pairs)| **pairs > 0);
        seen.map(|(halves, &pairs)| (pairs as f64, halves as f64 / 4.0 - score))
    };
    // The best tilt is where this concave sum peaks: Newton's method, kept within what is possible.
    let (mut low, mut high, mut tilt) = (-1.0 / (1.0 - score), 1.0 / score, 0.0);
    for _ in 0..60 {
        let (slope, curvature) = seen().fold((0.0, 0.0), |(slope, curvature), (pairs, gap)| {
            let pull = gap / (1.0 + tilt * gap);
            (slope + pairs * pull, curvature + pairs * pull * pull)
        });
        if slope * slope <= 1e-12 * curvature || high - low < 1e-10 {
            break;
        }
        if slope > 0.0 {
            low = tilt
        } else {
            high = tilt
        }
        let next = tilt + slope / curvature;
        tilt = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    -seen().map(|(pairs, gap)| pairs * (tilt * gap).ln_1p()).sum::<f64>()
}
