//! What a run's measurements show: whether it was still improving, and what went wrong.

use crate::game::Unit;
use crate::train::metrics::{Metrics, Score, ScoreKind};

/// A held-out loss that ends this many times its lowest is taken for overfitting.
const OVERFITTED: f64 = 1.05;

/// Sentences on what went wrong in a run whose value has this unit.
pub(super) fn warnings(lines: &[Metrics], unit: Unit) -> Vec<String> {
    explosion(lines, unit).into_iter().chain(weakness(lines)).chain(overfitting(lines)).collect()
}

/// A sentence if the value's loss was ever worse than that of always saying 0.
fn explosion(lines: &[Metrics], unit: Unit) -> Option<String> {
    let largest_error = match unit {
        // The scale is a quarter of the largest margin, or 1 if there is none.
        Unit::Margin { scale } if scale > 1.0 => 4.0 * f64::from(scale),
        Unit::Logit | Unit::Result => 1.1,
        _ => return None,
    };
    let worst = lines.iter().filter_map(|line| line.value_loss).find(|loss| loss.sqrt() > largest_error)?;
    Some(format!(
        "The value's loss exploded to {worst:.1}, so the model is of little use. Lower `learner.step` or `learner.head_step`."
    ))
}

/// A sentence if the loss on held-out data ended clearly above its lowest.
fn overfitting(lines: &[Metrics]) -> Option<String> {
    let losses = || lines.iter().filter_map(|line| Some((line.held_out?.value_loss, line.games)));
    let ((lowest, when), (last, end)) = (losses().min_by(|a, b| a.0.total_cmp(&b.0))?, losses().next_back()?);
    let share = 100 * when / end.max(1);
    (last > OVERFITTED * lowest).then(|| {
        format!("The held-out value loss rose from {lowest:.3}, at {share}% of the run, to {last:.3}. Lower `data.passes` or the step size, or give more data.")
    })
}

/// A sentence on the first measure of strength, if it never rose or ended clearly below its best.
fn weakness(lines: &[Metrics]) -> Option<String> {
    let strength = |line: &Metrics| {
        let Score { value, ci, .. } = *line.scores.iter().find(|score| score.kind != ScoreKind::Share)?;
        Some((value, ci?, line.games))
    };
    let curve: Vec<(f64, [f64; 2], u64)> = lines.iter().filter_map(strength).collect();
    let &[(first, ..), .., (last, [_, high], _)] = &curve[..] else { return None };
    let best = curve.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(_, [low, _], _)| *low > high);
    let flat = (last <= first).then(|| {
        format!("The progress match went from {first:.2} to {last:.2}, so it shows no learning. Train longer, or change `learner.step` or `learner.head_step`.")
    });
    let fallen = best.map(|(best, _, games)| {
        format!("The progress match fell from {best:.2} after {games} games to {last:.2} at the end. Try a smaller `learner.step` or `learner.head_step`.")
    });
    fallen.or(flat)
}

/// A sentence on whether the run was still improving, from its last model's match with an earlier snapshot.
pub(super) fn trend(lines: &[Metrics]) -> Option<String> {
    let (seconds, gain, [low, high]) = lines.last()?.rating?.against?;
    let verdict = match (low > 0.0, high < 0.0) {
        (true, _) => "It was still improving",
        (_, true) => "It had grown weaker; try a smaller `learner.step` or `learner.head_step`",
        _ => "The games cannot tell whether it was still improving",
    };
    Some(format!("{verdict}: {gain:+.0} Elo [{low:+.0}, {high:+.0}] over its snapshot at {seconds} CPU-seconds."))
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
                rating: None,
                games: 1,
                positions: 1,
                seconds: 1.0,
                cpu_seconds: 1.0,
                value_loss: None,
                prior_loss: None,
                held_out: None,
                scores,
            }
        };
        warnings(&values.iter().map(line).collect::<Vec<_>>(), Unit::Logit).concat()
    }

    #[test]
    fn only_a_flat_curve_or_a_fall_beyond_the_intervals_is_warned_of() {
        assert_eq!(of(&[0.1, 0.8, 0.75]), "");
        assert!(of(&[0.1, 0.8, 0.6]).contains("fell from 0.80"));
        assert!(of(&[0.1, 0.12, 0.1]).contains("no learning"));
    }
}
