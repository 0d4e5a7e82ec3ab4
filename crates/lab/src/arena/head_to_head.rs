//! The results of two-player games.

use std::collections::BTreeMap;

use super::schedule::Round;
use super::stats::{Covariance, PairScore, elo_estimate, joint_ratings, pair_interval, score_interval};
use super::{Counts, Pairing, PlayerResult, Standing};
use crate::game::Seat;

pub(super) struct HeadToHead {
    players: Vec<GameCounts>,
    pairings: BTreeMap<[usize; 2], (GameCounts, [u64; 5])>,
    /// The covariance of the players' points in a round, whose games share an opening and so are one
    /// sample. Rounds on repeated openings may have fewer games, and are kept apart.
    rounds: [Covariance; 2],
}

/// Games from one player's side.
#[derive(Clone, Default)]
struct GameCounts {
    by_seat: [Counts; 2],
    margin: i64,
    played_out: u64,
}

impl HeadToHead {
    pub fn new(players: usize, pairings: &[[usize; 2]]) -> Self {
        Self {
            players: vec![GameCounts::default(); players],
            pairings: pairings.iter().map(|&pairing| (pairing, Default::default())).collect(),
            rounds: [Covariance::new(players), Covariance::new(players)],
        }
    }

    /// `new` says for each pair of games whether it counts.
    pub fn add(&mut self, round: &Round, new: &[bool]) {
        let mut points = vec![0.0; self.players.len()];
        for (pair, &new) in round.games.chunks_exact(2).zip(new) {
            let [player, opponent] = [pair[0].players[0], pair[0].players[1]];
            let (counts, pentanomial) = self.pairings.entry([player, opponent]).or_default();
            if !new {
                // The pairing's mean stands in, so that the gap adds nothing to the round's variance.
                points[player] += 2.0 * counts.score();
                points[opponent] += 2.0 - 2.0 * counts.score();
                continue;
            }
            let mut halves = 0;
            for (game, seat) in pair.iter().zip(Seat::BOTH) {
                let (margin, played_out) = (game.score.margin(seat), game.forfeit.is_none());
                counts.add(seat, margin, played_out);
                self.players[player].add(seat, margin, played_out);
                self.players[opponent].add(seat.other(), -margin, played_out);
                halves += margin.signum() + 1;
            }
            pentanomial[halves as usize] += 1;
            points[player] += f64::from(halves) / 2.0;
            points[opponent] += 2.0 - f64::from(halves) / 2.0;
        }
        self.rounds[usize::from(round.repeat)].add(&points);
    }

    pub fn score(&self, player: usize) -> f64 {
        self.players[player].score()
    }

    pub fn first_pentanomial(&self) -> [u64; 5] {
        self.pairings.values().next().map_or([0; 5], |(_, pentanomial)| *pentanomial)
    }

    /// Fills in the players' standings and ratings, and returns the pairings. Needs a round.
    pub fn summarise(&self, players: &mut [PlayerResult]) -> Vec<Pairing> {
        let scatter = |a: usize, b: usize| self.rounds.iter().map(|rounds| rounds.scatter(a, b)).sum::<f64>();
        for (index, (player, counts)) in players.iter_mut().zip(&self.players).enumerate() {
            let mut own = self.pairings.iter().filter(|(pairing, _)| pairing.contains(&index)).map(|(_, own)| own);
            let interval = match (own.next(), own.next()) {
                (Some((_, pentanomial)), None) => {
                    let mut pentanomial = *pentanomial;
                    if index > 0 {
                        pentanomial.reverse();
                    }
                    pair_interval(&pentanomial)
                }
                _ => {
                    let rounds = self.rounds_of(index) as f64;
                    let games_per_round = counts.games() as f64 / rounds;
                    score_interval(rounds, counts.score(), scatter(index, index) / games_per_round.powi(2))
                }
            };
            player.standing = Some(counts.standing(interval));
        }
        if players.len() > 2 {
            let pair = |(&players, (counts, _)): (&[usize; 2], &(GameCounts, _))| PairScore {
                players,
                games: counts.games() as f64,
                score: counts.score(),
            };
            let pairs: Vec<PairScore> = self.pairings.iter().map(pair).collect();
            let rounds = self.rounds.iter().map(Covariance::count).sum();
            let ratings = joint_ratings(players.len(), &pairs, rounds, &scatter);
            for (player, (rating, interval)) in players.iter_mut().zip(ratings) {
                (player.rating, player.rating_ci) = (Some(rating), Some(interval));
            }
        }
        let pairing = |(&[player, opponent], (counts, pentanomial)): (&[usize; 2], &(GameCounts, [u64; 5]))| Pairing {
            player,
            opponent,
            games: counts.games(),
            standing: Some(counts.standing(pair_interval(pentanomial))),
            pentanomial: Some(*pentanomial),
            difference: None,
        };
        self.pairings.iter().map(pairing).collect()
    }

    fn rounds_of(&self, player: usize) -> u64 {
        let own = self.pairings.iter().filter(|(pairing, _)| pairing.contains(&player));
        own.map(|(_, (counts, _))| counts.games() / 2).max().unwrap_or(0)
    }
}

impl GameCounts {
    fn add(&mut self, seat: Seat, margin: i32, played_out: bool) {
        self.by_seat[seat.index()].add(margin);
        if played_out {
            self.margin += i64::from(margin);
            self.played_out += 1;
        }
    }

    fn total(&self) -> Counts {
        let [a, b] = self.by_seat;
        Counts { wins: a.wins + b.wins, draws: a.draws + b.draws, losses: a.losses + b.losses }
    }

    fn games(&self) -> u64 {
        self.total().games()
    }

    fn score(&self) -> f64 {
        self.total().score()
    }

    fn standing(&self, score_ci: [f64; 2]) -> Standing {
        let (Counts { wins, draws, losses }, [as_first, as_second]) = (self.total(), self.by_seat);
        let score = self.score();
        let (elo, elo_ci) = elo_estimate(score, score_ci, self.games());
        let mean_margin = self.margin as f64 / self.played_out.max(1) as f64;
        Standing { wins, draws, losses, as_first, as_second, score, score_ci, elo, elo_ci, mean_margin }
    }
}
