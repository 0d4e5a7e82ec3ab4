//! The quantiles that intervals need.

/// The share of the truth that a 95% interval may miss on each side.
pub(super) const TAIL: f64 = 0.025;
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// The point in `[low, high]` at which `is_below` turns false.
fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        if is_below(middle) { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}

/// Student's t that leaves [`TAIL`] above it.
pub(super) fn t_quantile(freedom: f64) -> f64 {
    if freedom >= 10.0 {
        // Fisher's expansion about the normal quantile.
        let z = NORMAL_QUANTILE;
        let terms = [
            z,
            (z.powi(3) + z) / 4.0,
            (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0,
            (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0,
        ];
        return terms.iter().rev().fold(0.0, |sum, term| sum / freedom + term);
    }
    (freedom * (1.0 / beta_quantile(2.0 * TAIL, freedom / 2.0, 0.5) - 1.0)).sqrt()
}

/// The point below which the Beta(a, b) distribution has the mass `share`.
pub(super) fn beta_quantile(share: f64, a: f64, b: f64) -> f64 {
    let log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b);
    bisect(0.0, 1.0, |x| beta_cdf(x, a, b, log_beta) < share)
}

/// By its continued fraction, from whichever end that converges quickly.
fn beta_cdf(x: f64, a: f64, b: f64, log_beta: f64) -> f64 {
    let tail = |x: f64, a: f64, b: f64| (a * x.ln() + b * (-x).ln_1p() - log_beta).exp() / a / beta_fraction(x, a, b);
    if x < (a + 1.0) / (a + b + 2.0) { tail(x, a, b) } else { 1.0 - tail(1.0 - x, b, a) }
}

/// `1 + t₁ / (1 + t₂ / (1 + …))`, evaluated from the front by Lentz's method.
fn beta_fraction(x: f64, a: f64, b: f64) -> f64 {
    let (mut value, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for index in 1..100_000 {
        let (m, n) = (f64::from(index / 2), f64::from(index));
        let factors = if index % 2 == 0 { m * (b - m) } else { -(a + m) * (a + b + m) };
        let term = x * factors / ((a + n - 1.0) * (a + n));
        (upper, lower) = (1.0 + term / upper, 1.0 / (1.0 + term * lower));
        value *= upper * lower;
        if (upper * lower - 1.0).abs() < 1e-13 {
            break;
        }
    }
    value
}

/// Stirling's series, after shifting the argument to where it is accurate.
fn log_gamma(x: f64) -> f64 {
    if x < 12.0 {
        return log_gamma(x + 1.0) - x.ln();
    }
    let correction = 1.0 / (12.0 * x) - 1.0 / (360.0 * x.powi(3)) + 1.0 / (1260.0 * x.powi(5));
    (x - 0.5) * x.ln() - x + std::f64::consts::TAU.ln() / 2.0 + correction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_quantiles_match_the_tables() {
        for (freedom, t) in [(1.0, 12.706), (2.0, 4.303), (9.0, 2.262), (10.0, 2.228), (30.0, 2.042), (1e9, 1.960)] {
            assert!((t_quantile(freedom) - t).abs() < 1e-3, "{freedom}: {}", t_quantile(freedom));
        }
    }

    #[test]
    fn beta_quantiles_match_known_values() {
        for n in [1.0, 7.0, 5000.0] {
            assert!((beta_quantile(TAIL, n, 1.0) - TAIL.powf(1.0 / n)).abs() < 1e-9);
        }
        // Clopper and Pearson's interval for 20 heads in 100 tosses.
        assert!((beta_quantile(TAIL, 20.0, 81.0) - 0.12666).abs() < 1e-5);
        assert!((beta_quantile(1.0 - TAIL, 21.0, 80.0) - 0.29184).abs() < 1e-5);
        let arcsine = (0.3 * std::f64::consts::FRAC_PI_2).sin().powi(2);
        assert!((beta_quantile(0.3, 0.5, 0.5) - arcsine).abs() < 1e-9);
    }
}
