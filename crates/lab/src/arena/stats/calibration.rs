//! Simulated matches of known true strength, against which the statistics must keep their word.

use std::collections::HashMap;

use super::intervals::elo;
use super::*;
use crate::arena::Verdict;
use crate::game::Random;

/// Two players, and how the two games from one opening depend on each other.
#[derive(Clone, Copy, Debug)]
struct Truth {
    score: f64,
    /// The share of draws, of the most that the score allows.
    draws: f64,
    /// Above 0, the chance that the second game ends as the first did. Below 0, the share of
    /// openings in which one side wins whoever plays it, of the most that the score allows.
    link: f64,
}

impl Truth {
    /// The half points of one pair.
    fn pair(self, random: &mut Random) -> usize {
        let room = |score: f64| 2.0 * score.min(1.0 - score);
        let decided = (-self.link).max(0.0) * room(self.score);
        if f64::from(random.unit()) < decided {
            return 2;
        }
        let score = (self.score - decided / 2.0) / (1.0 - decided);
        let half_draws = self.draws * room(score) / 2.0;
        let game = |chance: f32| {
            usize::from(chance < (score - half_draws) as f32) + usize::from(chance < (score + half_draws) as f32)
        };
        let first = game(random.unit());
        first + if f64::from(random.unit()) < self.link { first } else { game(random.unit()) }
    }

    fn coverage(self, pairs: u64, matches: usize, random: &mut Random) -> f64 {
        let mut known = HashMap::new();
        let covers = |_: &usize| {
            let mut pentanomial = [0; 5];
            (0..pairs).for_each(|_| pentanomial[self.pair(random)] += 1);
            let [low, high] = *known.entry(pentanomial).or_insert_with(|| pair_interval(&pentanomial));
            (low..=high).contains(&self.score)
        };
        (0..matches).filter(covers).count() as f64 / matches as f64
    }
}

fn truths(scores: &[f64]) -> impl Iterator<Item = Truth> {
    let kinds = [(0.0, 0.0), (0.1, 0.5), (0.5, 0.3), (0.1, -0.5), (0.3, 0.9)];
    scores.iter().flat_map(move |&score| kinds.map(|(draws, link)| Truth { score, draws, link }))
}

#[test]
fn the_score_interval_covers_the_truth_93_to_97_percent_of_the_time() {
    let mut random = Random::new(1);
    for (pairs, matches) in [(50, 20_000), (120, 5000), (500, 2000)] {
        for truth in truths(&[0.1, 0.3, 0.5, 0.75, 0.9]) {
            let coverage = truth.coverage(pairs, matches, &mut random);
            assert!((0.93..=0.97).contains(&coverage), "{pairs} pairs of {truth:?}: {coverage}");
        }
    }
}

#[test]
fn short_or_lopsided_matches_are_covered_at_least_93_percent_of_the_time() {
    let mut random = Random::new(2);
    for pairs in [1, 2, 3, 5, 10, 20, 35, 70, 200] {
        for truth in truths(&[0.002, 0.02, 0.2, 0.5, 0.9, 0.95, 0.99]) {
            let coverage = truth.coverage(pairs, 4000, &mut random);
            assert!(coverage >= 0.93, "{pairs} pairs of {truth:?}: {coverage}");
        }
    }
}

#[test]
fn a_clean_sweep_has_the_exact_binomial_bound_and_finite_elo() {
    for pairs in [1, 50, 500_000_000] {
        let [low, high] = pair_interval(&[0, 0, 0, 0, pairs]);
        assert!((low - 0.025_f64.powf(1.0 / pairs as f64)).abs() < 1e-6 && high == 1.0, "{low} {high}");
        let (estimate, [lowest, highest]) = elo_estimate(1.0, [low, high], 2 * pairs);
        assert!(lowest < estimate && estimate == highest && highest.is_finite());
        assert_eq!(elo_estimate(0.0, [0.0, 1.0 - low], 2 * pairs).0, -estimate);
    }
}

#[test]
fn the_sequential_test_errs_at_most_5_percent_of_the_time() {
    const MATCHES: usize = 4000;
    let mut random = Random::new(3);
    for (elos, draws, link) in [([0.0, 60.0], 0.1, 0.5), ([-20.0, 20.0], 0.5, -0.5), ([200.0, 400.0], 0.05, 0.0)] {
        let sprt = Sprt::parse(&format!("{},{}", elos[0], elos[1])).unwrap();
        for (true_elo, wrong) in elos.into_iter().zip([Verdict::H1, Verdict::H0]) {
            let truth = Truth { score: expected_score(true_elo), draws, link };
            let errs = |_: &usize| {
                let mut pentanomial = [0; 5];
                loop {
                    pentanomial[truth.pair(&mut random)] += 1;
                    match sprt.result(&pentanomial).verdict {
                        Verdict::Undecided => {}
                        verdict => return verdict == wrong,
                    }
                }
            };
            let rate = (0..MATCHES).filter(errs).count() as f64 / MATCHES as f64;
            // The lower limit shows that the test is not safe merely by being slow.
            assert!((0.01..=0.05).contains(&rate), "{elos:?} at {true_elo}: {rate}");
        }
    }
}

#[test]
fn joint_ratings_cover_the_true_ones_when_openings_suit_some_players() {
    const RATINGS: [f64; 4] = [150.0, 50.0, -30.0, -170.0];
    const ROUNDS: u64 = 60;
    const TOURNAMENTS: usize = 2000;
    let round_robin = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
    let mut random = Random::new(4);
    for pairings in [&round_robin[..], &round_robin[..3]] {
        let mut covered = [0; 4];
        for _ in 0..TOURNAMENTS {
            let mut pairs: Vec<PairScore> =
                pairings.iter().map(|&players| PairScore { players, games: 2.0 * ROUNDS as f64, score: 0.0 }).collect();
            let mut rounds = Covariance::new(4);
            for _ in 0..ROUNDS {
                // The higher rating plus Gumbel noise wins as often as Elo says. One draw of the
                // noise serves all of a player's games on one side of an opening.
                let mut form = |rating: f64| rating - 400.0 * (-f64::from(random.unit()).ln()).log10();
                let forms = RATINGS.map(|rating| [form(rating), form(rating)]);
                let mut points = [0.0; 4];
                for PairScore { players: [a, b], games, score } in &mut pairs {
                    let won = f64::from(u8::from(forms[*a][0] > forms[*b][1]) + u8::from(forms[*a][1] > forms[*b][0]));
                    *score += won / *games;
                    points[*a] += won;
                    points[*b] += 2.0 - won;
                }
                rounds.add(&points);
            }
            let fitted = joint_ratings(4, &pairs, ROUNDS, &|a, b| rounds.scatter(a, b));
            for (player, (_, [low, high])) in fitted.into_iter().enumerate() {
                covered[player] += usize::from((low..=high).contains(&RATINGS[player]));
            }
        }
        let coverage = covered.map(|covered| covered as f64 / TOURNAMENTS as f64);
        assert!(coverage.iter().all(|coverage| (0.93..=0.97).contains(coverage)), "{pairings:?}: {coverage:?}");
    }
}

#[test]
fn a_chain_of_ratings_adds_up_and_stays_finite_after_clean_sweeps() {
    let chain = |score: f64| {
        let pairs = [[0, 1], [1, 2]].map(|players| PairScore { players, games: 1e6, score });
        joint_ratings(3, &pairs, 500_000, &|_, _| 0.0)
    };
    for ((rating, _), expected) in chain(0.75).into_iter().zip([elo(0.75), 0.0, -elo(0.75)]) {
        assert!((rating - expected).abs() < 0.01, "{rating} {expected}");
    }
    let (rating, [low, high]) = chain(1.0)[0];
    assert!(1000.0 < low && low < rating - 100.0 && high.is_finite(), "{low} {rating} {high}");
}

#[test]
fn the_ratio_for_all_or_nothing_pairs_is_that_of_a_coin() {
    let (p0, p1) = (expected_score(10.0), expected_score(80.0));
    for (lost, won) in [(0, 0), (0, 7), (30, 50), (9, 0)] {
        let coin = won as f64 * (p1 / p0).ln() + lost as f64 * ((1.0 - p1) / (1.0 - p0)).ln();
        assert!((Sprt::parse("10,80").unwrap().result(&[lost, 0, 0, 0, won]).llr - coin).abs() < 1e-6);
    }
}
