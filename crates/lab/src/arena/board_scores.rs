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
    /// The same without repeated boards, which tell nothing new of players that use no chance.
    distinct: Covariance,
    by_chance: Vec<bool>,
}

impl BoardScores {
    pub fn new(players: usize, pairings: &[[usize; 2]]) -> Self {
        Self {
            points: vec![Points::default(); players],
            pairings: pairings.iter().map(|&pairing| (pairing, Difference::default())).collect(),
            boards: Covariance::new(players),
            distinct: Covariance::new(players),
            by_chance: vec![false; players],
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
        let scores: Vec<f64> = (0..self.points.len()).map(|player| score(player).into()).collect();
        self.boards.add(&scores);
        if !round.repeat {
            self.distinct.add(&scores);
        }
        self.by_chance.iter_mut().zip(&round.games).for_each(|(by_chance, game)| *by_chance |= game.by_chance);
    }

    fn samples(&self, players: &[usize]) -> &Covariance {
        if players.iter().any(|&player| self.by_chance[player]) { &self.boards } else { &self.distinct }
    }

    pub fn mean(&self, player: usize) -> f64 {
        self.points[player].total_score as f64 / self.boards.count() as f64
    }

    fn mean_over(&self, samples: &Covariance, player: usize) -> f64 {
        if samples.count() == self.boards.count() { self.mean(player) } else { samples.mean(player) }
    }

    /// Fills in the players' points, and returns the pairings. Needs a round.
    pub fn summarise(&self, players: &mut [PlayerResult]) -> Vec<Pairing> {
        let games = self.boards.count();
        for (index, (player, points)) in players.iter_mut().zip(&self.points).enumerate() {
            let samples = self.samples(&[index]);
            let mean_score = self.mean_over(samples, index);
            let mean_score_ci = mean_interval(samples.count(), mean_score, samples.scatter(index, index));
            player.points = Some(Points { mean_score, mean_score_ci, ..points.clone() });
        }
        let pairing = |([a, b], counts): &([usize; 2], Difference)| {
            let (a, b, samples) = (*a, *b, self.samples(&[*a, *b]));
            let mean_difference = self.mean_over(samples, a) - self.mean_over(samples, b);
            let scatter = samples.scatter(a, a) + samples.scatter(b, b) - 2.0 * samples.scatter(a, b);
            let mean_difference_ci = mean_interval(samples.count(), mean_difference, scatter);
            let counted_boards = Some(samples.count()).filter(|&count| count < games);
            let difference = Some(Difference { mean_difference, mean_difference_ci, counted_boards, ..*counts });
            Pairing { player: a, opponent: b, games, difference, ..Pairing::default() }
        };
        self.pairings.iter().map(pairing).collect()
    }
}
