//! The quantiles that intervals need.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::beta_reg;

/// The share of the truth that a 95% interval may miss on each side.
pub(super) const TAIL: f64 = 0.025;
/// Beyond this, t changes only in its fifth decimal, and the library's Newton steps overflow.
const MOST_FREEDOM: f64 = 1e5;

/// Student's t that leaves the share `tail` above it.
pub(super) fn t_quantile(tail: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.min(MOST_FREEDOM)).map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - tail))
}

/// The point below which the Beta(a, b) distribution has the mass `share`. It bisects, since the
/// library's own inverse overflows after a clean sweep of millions of games.
pub(super) fn beta_quantile(share: f64, a: f64, b: f64) -> f64 {
    let halve = |[low, high]: [f64; 2], _| {
        let middle = low.midpoint(high);
        if beta_reg(a, b, middle) < share { [middle, high] } else { [low, middle] }
    };
    (0..48).fold([0.0, 1.0], halve)[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_quantiles_match_the_tables() {
        for (freedom, t) in [(1.0, 12.706), (2.0, 4.303), (9.0, 2.262), (10.0, 2.228), (30.0, 2.042), (1e9, 1.960)] {
            assert!((t_quantile(TAIL, freedom) - t).abs() < 1e-3, "{freedom}: {}", t_quantile(TAIL, freedom));
        }
        // With one and with two degrees of freedom there are closed forms, which reach into the far tail.
        for tail in [1e-3, 1e-7] {
            let cauchy = 1.0 / (std::f64::consts::PI * tail).tan();
            let two = (1.0 - 2.0 * tail) / (2.0 * tail * (1.0 - tail)).sqrt();
            assert!((t_quantile(tail, 1.0) / cauchy - 1.0).abs() < 1e-3, "{tail}");
            assert!((t_quantile(tail, 2.0) / two - 1.0).abs() < 1e-3, "{tail}");
        }
        assert!((t_quantile(1e-8, f64::INFINITY) - 5.612).abs() < 1e-2);
    }

    #[test]
    fn beta_quantiles_match_known_values() {
        for n in [1.0, 7.0, 5000.0] {
            assert!((beta_quantile(TAIL, n, 1.0) - TAIL.powf(1.0 / n)).abs() < 1e-9);
        }
        // Clopper and Pearson's interval for 20 heads in 100 tosses.
        assert!((beta_quantile(TAIL, 20.0, 81.0) - 0.12666).abs() < 1e-5);
        assert!((beta_quantile(1.0 - TAIL, 21.0, 80.0) - 0.29184).abs() < 1e-5);
        // With this many tosses the normal approximation is as good as exact.
        assert!((beta_quantile(TAIL, 5e5, 95e5) - (0.05 - 1.96 * (0.05 * 0.95 / 1e7_f64).sqrt())).abs() < 1e-6);
        let arcsine = (0.3 * std::f64::consts::FRAC_PI_2).sin().powi(2);
        assert!((beta_quantile(0.3, 0.5, 0.5) - arcsine).abs() < 1e-9);
    }
}
