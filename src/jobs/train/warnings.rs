//! What a run's measurements show to have gone wrong.

use crate::train::metrics::{Metrics, Score, ScoreKind};

/// Sentences on the first measure of strength, if it never rose or ended clearly below its best.
pub(super) fn warnings(lines: &[Metrics]) -> Vec<String> {
    let strength = |line: &Metrics| {
        let Score { value, ci, .. } = *line.scores.iter().find(|score| score.kind != ScoreKind::Share)?;
        Some((value, ci?, line.games))
    };
    let curve: Vec<(f64, [f64; 2], u64)> = lines.iter().filter_map(strength).collect();
    let &[(first, ..), .., (last, [_, high], _)] = &curve[..] else { return Vec::new() };
    let best = curve.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(_, [low, _], _)| *low > high);
    let flat = (last <= first).then(|| {
        format!("The progress match went from {first:.2} to {last:.2}, so it shows no learning. Train longer, or change the steps in [learner].")
    });
    let fallen = best.map(|(best, _, games)| {
        format!("The progress match fell from {best:.2} after {games} games to {last:.2} at the end. Try smaller steps in [learner].")
    });
    Vec::from_iter(fallen.or(flat))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[f64]) -> String {
        let line = |&value: &f64| {
            let scores =
                vec![Score { name: "a".into(), kind: ScoreKind::Score, value, ci: Some([value - 0.05, value + 0.05]) }];
            Metrics {
                version: 1,
                games: 1,
                positions: 1,
                seconds: 1.0,
                cpu_seconds: 1.0,
                value_loss: None,
                prior_loss: None,
                scores,
            }
        };
        warnings(&values.iter().map(line).collect::<Vec<_>>()).concat()
    }

    #[test]
    fn only_a_flat_curve_or_a_fall_beyond_the_intervals_is_warned_of() {
        assert_eq!(of(&[0.1, 0.8, 0.75]), "");
        assert!(of(&[0.1, 0.8, 0.6]).contains("fell from 0.80"));
        assert!(of(&[0.1, 0.12, 0.1]).contains("no learning"));
    }
}
