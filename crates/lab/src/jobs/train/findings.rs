//! What a run's measurements show, in sentences: how strong it is, whether it was still improving, and what went wrong.

use std::cmp::Ordering;

use super::measure::{SOLVED_PLIES, WINNING_MOVES};
use crate::arena::Evaluation;
use crate::game::Unit;
use crate::train::metrics::{Metrics, Score, ScoreKind};

/// A held-out loss that ends this many times its lowest is taken for overfitting.
const OVERFITTED: f64 = 1.05;
/// A score has collapsed if it lies below an earlier one by this many times the sum of their margins of error.
/// That is about four standard deviations, so that chance does not choose a run's model.
const COLLAPSE: f64 = 1.5;
/// The next fourfold of CPU time is guessed to gain this share of what the last did; see `docs/benchmarks.md`.
const NEXT_GAIN: f64 = 0.3;

/// Whether the last measurement shows that learning has gone wrong.
pub(super) fn has_collapsed(lines: &[Metrics], unit: Unit) -> bool {
    let Some((last, earlier)) = lines.split_last() else { return false };
    let has_fallen = strength(last).is_some_and(|(value, [_, high], _)| {
        let mut earlier = earlier.iter().filter_map(strength);
        earlier.any(|(best, [low, _], _)| best - value > COLLAPSE * (best - low + high - value))
    });
    has_fallen || explosion(std::slice::from_ref(last), unit).is_some()
}

/// A line's first measure of strength, with its interval and the games so far.
fn strength(line: &Metrics) -> Option<(f64, [f64; 2], u64)> {
    let Score { value, ci, .. } = *line.scores.iter().find(|score| score.kind != ScoreKind::Share)?;
    Some((value, ci?, line.games))
}

/// A sentence on how `model`, the first player of a match, compares with `other`, the second.
pub(super) fn comparison(model: &str, other: &str, found: &Evaluation) -> Option<String> {
    let lead = found.lead(0, 1)?;
    let (decimals, value, games) = (lead.decimals(), lead.estimate.value, lead.games());
    let interval =
        lead.estimate.interval.map(|[low, high]| format!(" [{low:.decimals$}, {high:.decimals$}]")).unwrap_or_default();
    let figures = match lead.is_score() {
        true => format!("a score of {value:.decimals$}{interval} in {games} games"),
        false => format!("{value:+.decimals$}{interval} points a board on {games} boards"),
    };
    let relation = match lead.side() {
        Ordering::Greater => "is stronger than",
        Ordering::Less => "is weaker than",
        Ordering::Equal => "cannot be told from",
    };
    Some(format!("{model} {relation} {other}: {figures}."))
}

impl Score {
    /// What it says of a run's model, in a sentence.
    pub(crate) fn sentence(&self) -> String {
        // Rounded down, so that 100% means all.
        let (Self { name, value, .. }, percent) = (self, (self.value * 1e4).floor() / 100.0);
        match self.kind {
            ScoreKind::Score => format!("In the last progress match it scored {value:.2} against {name}."),
            ScoreKind::Points => format!("In the last progress match {name} made {value:.0} points a board."),
            ScoreKind::Share if name == WINNING_MOVES => {
                format!("Looking one move ahead, it finds a winning move in {percent}% of the positions that have one.")
            }
            ScoreKind::Share => format!(
                "Looking one move ahead, it picks a perfect move in {percent}% of solved positions {SOLVED_PLIES} moves from the end."
            ),
        }
    }
}

/// Sentences on what went wrong in a run whose value has this unit. Only one that began `untrained` must rise.
pub(super) fn warnings(lines: &[Metrics], unit: Unit, untrained: bool) -> Vec<String> {
    explosion(lines, unit).into_iter().chain(weakness(lines, untrained)).chain(overfitting(lines)).collect()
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
    Some(format!("The value's loss exploded to {worst:.1}. Lower `learner.step` or `learner.head_step`."))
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
fn weakness(lines: &[Metrics], must_rise: bool) -> Option<String> {
    let curve: Vec<(f64, [f64; 2], u64)> = lines.iter().filter_map(strength).collect();
    let &[(first, ..), .., (last, [_, high], _)] = &curve[..] else { return None };
    let best = curve.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(_, [low, _], _)| *low > high);
    let flat = (must_rise && last <= first).then(|| {
        format!("The progress match went from {first:.2} to {last:.2}, so it shows no learning. Train longer, or change `learner.step` or `learner.head_step`.")
    });
    let fallen = best.map(|(best, _, games)| {
        format!("The progress match fell from {best:.2} after {games} games to {last:.2} at the end. Try a smaller `learner.step` or `learner.head_step`.")
    });
    fallen.or(flat)
}

/// A sentence on whether the run was still improving, from its last model's match with an earlier snapshot.
pub(super) fn trend(lines: &[Metrics]) -> Option<String> {
    let last = lines.last()?;
    let (seconds, gain, [low, high]) = last.rating?.against?;
    let figures = format!("{gain:+.0} Elo [{low:+.0}, {high:+.0}] over its snapshot at {seconds} CPU-seconds");
    let next = NEXT_GAIN * gain / (last.cpu_seconds / seconds as f64).log(4.0);
    Some(match (low > 0.0, high < 0.0) {
        (true, _) => format!(
            "It was still improving: {figures}. Four times the budget would probably gain about {:.0} Elo more.",
            (next / 10.0).round().max(1.0) * 10.0
        ),
        (_, true) => format!("It had grown weaker: {figures}. Try a smaller `learner.step` or `learner.head_step`."),
        _ => format!(
            "The games cannot tell whether it was still improving: {figures}. Four times the budget would probably gain little."
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(values: &[f64]) -> Vec<Metrics> {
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
        values.iter().map(line).collect()
    }

    #[test]
    fn only_a_fall_far_beyond_the_intervals_is_a_collapse() {
        let collapsed = |values: &[f64]| has_collapsed(&lines(values), Unit::Logit);
        assert!(collapsed(&[0.1, 0.8, 0.7, 0.6]) && !collapsed(&[0.1, 0.8, 0.68]) && !collapsed(&[0.8, 0.1, 0.8]));
    }

    #[test]
    fn only_a_flat_curve_or_a_fall_beyond_the_intervals_is_warned_of() {
        let of = |values: &[f64]| warnings(&lines(values), Unit::Logit, true).concat();
        assert_eq!(of(&[0.1, 0.8, 0.75]), "");
        assert!(of(&[0.1, 0.8, 0.6]).contains("fell from 0.80"));
        assert!(of(&[0.1, 0.12, 0.1]).contains("no learning"));
    }
}
