//! How one player did against one other. Comparisons rest on this, never on a score pooled over
//! different opponents.

use std::cmp::Ordering;

use super::{Evaluation, Pairing};

/// A score in a two-player game, or a mean lead in points on the same boards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    /// The value of an even result.
    pub level: f64,
    /// Games or boards won, drawn and lost.
    pub counts: [u64; 3],
}

impl Lead {
    pub fn of(pairing: &Pairing) -> Option<Self> {
        let (value, interval, level, counts) = match (&pairing.standing, &pairing.difference) {
            (Some(s), _) => (s.score, Some(s.score_ci), 0.5, [s.wins, s.draws, s.losses]),
            (_, Some(d)) => (d.mean_difference, d.mean_difference_ci, 0.0, [d.better, d.equal, d.worse]),
            _ => return None,
        };
        Some(Self { value, interval, level, counts })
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

    /// `Greater` or `Less` if the interval leaves out an even result, and `Equal` if it cannot tell.
    pub fn side(&self) -> Ordering {
        match self.interval {
            Some([low, _]) if low > self.level => Ordering::Greater,
            Some([_, high]) if high < self.level => Ordering::Less,
            _ => Ordering::Equal,
        }
    }

    /// The same from the opponent's side.
    pub fn reversed(self) -> Self {
        let mirror = |value: f64| 2.0 * self.level - value;
        let interval = self.interval.map(|[low, high]| [mirror(high), mirror(low)]);
        let [wins, draws, losses] = self.counts;
        Self { value: mirror(self.value), interval, counts: [losses, draws, wins], ..self }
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
}
