//! Each player against each other.

use super::figure::Point;
use super::html;
use super::matches::{has_points, record};
use crate::arena::{Evaluation, Pairing};

/// Two players in a match need no table: it would repeat their scores.
pub(super) fn card(evaluation: &Evaluation) -> String {
    let players = &evaluation.players;
    if evaluation.pairings.is_empty() || (players.len() < 3 && !has_points(evaluation)) {
        return String::new();
    }
    let numbers: Vec<String> = (1..=players.len()).map(|number| format!("against {number}")).collect();
    let headings: Vec<&str> = ["Player"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let cell = |row: usize, col: usize| {
        let met = |pairing: &&Pairing| [(row, col), (col, row)].contains(&(pairing.player, pairing.opponent));
        let outcome = evaluation.pairings.iter().find(met).and_then(Outcome::of);
        outcome.map_or(html::cell("·"), |outcome| if row < col { outcome } else { outcome.reversed() }.cell())
    };
    let rows = players.iter().enumerate().map(|(row, player)| {
        let cells: String = (0..players.len()).map(|col| cell(row, col)).collect();
        html::name_cell(&format!("{}. {}", row + 1, player.name), "") + &cells
    });
    let what = if has_points(evaluation) {
        "points less the column's, on the same boards"
    } else {
        "score against the column"
    };
    let note = format!("The row's {what}. A cell is tinted where its interval shows a difference.");
    html::card("Cross table", &note, &html::table(&headings, rows))
}

/// How one player did against another: its score, or its lead in points.
pub(super) struct Outcome {
    pub point: Point,
    /// The value of an even result.
    pub level: f64,
    /// Games or boards won, drawn and lost.
    counts: [u64; 3],
}

impl Outcome {
    pub fn of(pairing: &Pairing) -> Option<Self> {
        let (y, interval, level, counts) = match (&pairing.standing, &pairing.difference) {
            (Some(s), _) => (s.score, Some(s.score_ci), 0.5, [s.wins, s.draws, s.losses]),
            (_, Some(d)) => (d.mean_difference, d.mean_difference_ci, 0.0, [d.better, d.equal, d.worse]),
            _ => return None,
        };
        Some(Self { point: Point::estimate(y, interval), level, counts })
    }

    pub fn is_score(&self) -> bool {
        self.level > 0.0
    }

    pub fn decimals(&self) -> usize {
        if self.is_score() { 3 } else { 1 }
    }

    fn reversed(self) -> Self {
        let mirror = |value: f64| 2.0 * self.level - value;
        let interval = self.point.interval.map(|[low, high]| [mirror(high), mirror(low)]);
        let [wins, draws, losses] = self.counts;
        Self { point: Point::estimate(mirror(self.point.y), interval), counts: [losses, draws, wins], ..self }
    }

    fn cell(&self) -> String {
        let [wins, draws, losses] = self.counts;
        html::estimate_cell(&self.point, self.decimals(), Some(self.level), &record(wins, draws, losses))
    }
}
