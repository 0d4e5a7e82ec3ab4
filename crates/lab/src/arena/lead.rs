//! How one player did against one other. Comparisons rest on this, never on a score pooled over
//! different opponents.

use std::cmp::Ordering;

use super::stats::Estimate;
use super::{Evaluation, Pairing};

/// A score in a two-player game, or a mean lead in points on the same boards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub estimate: Estimate,
    /// The value of an even result.
    pub level: f64,
    /// Games or boards won, drawn and lost.
    pub counts: [u64; 3],
}

impl Lead {
    pub fn of(pairing: &Pairing) -> Option<Self> {
        let (estimate, level, counts) = match (&pairing.standing, &pairing.difference) {
            (Some(s), _) => (Estimate::score(s.score, Some(s.score_ci)), 0.5, [s.wins, s.draws, s.losses]),
            (_, Some(d)) => {
                let boards = d.counted_boards.unwrap_or(pairing.games);
                (Estimate::mean(d.mean_difference, d.mean_difference_ci, boards), 0.0, [d.better, d.equal, d.worse])
            }
            _ => return None,
        };
        Some(Self { estimate, level, counts })
    }

    pub fn is_score(&self) -> bool {
        self.level > 0.0
    }

    pub fn decimals(&self) -> usize {
        if self.is_score() { 3 } else { 1 }
    }

    pub fn games(&self) -> u64 {
        self.counts.into_iter().fold(0, u64::saturating_add)
    }

    /// As [`Estimate::among`].
    pub fn among(self, comparisons: usize) -> Self {
        Self { estimate: self.estimate.among(comparisons), ..self }
    }

    /// `Greater` or `Less` if the interval leaves out an even result, and `Equal` if it cannot tell.
    pub fn side(&self) -> Ordering {
        self.estimate.side(self.level)
    }

    /// The same from the opponent's side.
    pub fn reversed(self) -> Self {
        let mirror = |value: f64| 2.0 * self.level - value;
        let interval = self.estimate.interval.map(|[low, high]| [mirror(high), mirror(low)]);
        let [wins, draws, losses] = self.counts;
        let estimate = Estimate { value: mirror(self.estimate.value), interval, ..self.estimate };
        Self { estimate, counts: [losses, draws, wins], ..self }
    }
}

impl Evaluation {
    /// How `player` did against `opponent`, if they met.
    pub(crate) fn lead(&self, player: usize, opponent: usize) -> Option<Lead> {
        self.pairings.iter().find_map(|pairing| match (pairing.player, pairing.opponent) {
            pair if pair == (player, opponent) => Lead::of(pairing),
            pair if pair == (opponent, player) => Lead::of(pairing).map(Lead::reversed),
            _ => None,
        })
    }

    /// All that a verdict could pick from: every pairing, at every point of a sweep.
    pub(crate) fn comparisons(&self) -> usize {
        let of_sweep = |sweep: &super::Sweep| sweep.points.iter().map(|point| point.evaluation.pairings.len()).sum();
        self.sweep.as_ref().map_or(self.pairings.len(), of_sweep)
    }
}
