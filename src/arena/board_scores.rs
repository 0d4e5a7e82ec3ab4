//! The results of one-player games, in which all players get the same boards.

use super::schedule::Round;
use super::stats::{Covariance, mean_interval};
use super::{Difference, Pairing, PlayerResult, Points};
use crate::game::Seat;

const MOST_SCORES: usize = 100_000;

pub(super) struct BoardScores {
    points: Vec<Points>,
    pairings: Vec<([usize; 2], Difference)>,
    /// The covariance of the players' points on a board.
    boards: Covariance,
}

impl BoardScores {
    pub fn new(players: usize, pairings: &[[usize; 2]]) -> Self {
        Self {
            points: vec![Points::default(); players],
            pairings: pairings.iter().map(|&pairing| (pairing, Difference::default())).collect(),
            boards: Covariance::new(players),
        }
    }

    pub fn add(&mut self, round: &Round) {
        let score = |player: usize| round.games[player].score.margin(Seat::First);
        for (player, points) in self.points.iter_mut().enumerate() {
            points.total_score += i64::from(score(player));
            if points.scores.len() < MOST_SCORES {
                points.scores.push(score(player));
            }
        }
        for ([player, opponent], difference) in &mut self.pairings {
            match score(*player).cmp(&score(*opponent)) {
                std::cmp::Ordering::Greater => difference.better += 1,
                std::cmp::Ordering::Equal => difference.equal += 1,
                std::cmp::Ordering::Less => difference.worse += 1,
            }
        }
        self.boards.add(&(0..self.points.len()).map(|player| score(player).into()).collect::<Vec<f64>>());
    }

    pub fn mean(&self, player: usize) -> f64 {
        self.points[player].total_score as f64 / self.boards.count() as f64
    }

    /// Fills in the players' points, and returns the pairings. Needs a round.
    pub fn summarise(&self, players: &mut [PlayerResult]) -> Vec<Pairing> {
        let (games, scatter) = (self.boards.count(), |a, b| self.boards.scatter(a, b));
        for (index, (player, points)) in players.iter_mut().zip(&self.points).enumerate() {
            let mean_score = self.mean(index);
            let mean_score_ci = mean_interval(games, mean_score, scatter(index, index));
            player.points = Some(Points { mean_score, mean_score_ci, ..points.clone() });
        }
        let pairing = |([a, b], counts): &([usize; 2], Difference)| {
            let (a, b) = (*a, *b);
            let mean_difference = self.mean(a) - self.mean(b);
            let scatter = scatter(a, a) + scatter(b, b) - 2.0 * scatter(a, b);
            let mean_difference_ci = mean_interval(games, mean_difference, scatter);
            let difference = Some(Difference { mean_difference, mean_difference_ci, ..*counts });
            Pairing { player: a, opponent: b, games, difference, ..Pairing::default() }
        };
        self.pairings.iter().map(pairing).collect()
    }
}
