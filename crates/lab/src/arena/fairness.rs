//! Whether the game favours the side that moves first, and the sentences that say so.

use std::cmp::Ordering;

use super::schedule::Round;
use super::stats::{Covariance, Estimate, score_interval};
use super::verdict::{by_side, interval};
use super::{Counts, Evaluation, FirstMover, Sweep};
use crate::Spec;
use crate::dynamic::DynGame;
use crate::game::{Random, Seat};
use crate::numbers::{count, fixed};

/// Rules that give the same start this many times are taken to have only one.
const STARTS_TRIED: u64 = 32;

/// The results of the side that moves first, whoever plays it.
pub(super) struct FirstMoverTotals {
    seat: Seat,
    /// The position that the game always starts from, as long as every game has begun there with no opening.
    /// With dice, no one game shows what the start is worth, so there is none.
    own_start: Option<String>,
    counts: Counts,
    /// Of its points and its games in a round. Those games share an opening, and so are one sample.
    rounds: Covariance,
}

impl FirstMoverTotals {
    pub fn new(game: &dyn DynGame) -> Self {
        let mut board = game.start();
        let mut starts = (0..STARTS_TRIED).map(|seed| {
            board.reset_to_first_draw(&mut Random::new(seed));
            board.position()
        });
        let own_start = starts.next().filter(|first| !game.facts().chance && starts.all(|other| other == *first));
        let seat = board.to_move().unwrap_or(Seat::First);
        Self { seat, own_start, counts: Counts::default(), rounds: Covariance::new(2) }
    }

    /// `new` says for each pair of games whether it counts.
    pub fn add(&mut self, round: &Round, new: &[bool]) {
        let (mut points, mut games) = (0.0, 0.0);
        for game in round.games.chunks(2).zip(new).filter(|(_, new)| **new).flat_map(|(pair, _)| pair) {
            let margin = game.score.margin(self.seat);
            self.counts.add(margin);
            self.own_start.take_if(|start| game.opening_plies > 0 || game.start != *start);
            (points, games) = (points + f64::from(margin.signum() + 1) / 2.0, games + 1.0);
        }
        self.rounds.add(&[points, games]);
    }

    /// Needs a round.
    pub fn summarise(&self) -> FirstMover {
        let (Self { counts, rounds, .. }, score) = (self, self.counts.score());
        // Rounds may differ in size, so the score is a ratio of two means, and this is its scatter.
        let scatter = rounds.scatter(0, 0) - 2.0 * score * rounds.scatter(0, 1) + score * score * rounds.scatter(1, 1);
        let score_ci = score_interval(rounds.count() as f64, score, scatter / rounds.mean(1).powi(2));
        FirstMover { counts: *counts, score, score_ci, own_start: self.own_start.is_some() }
    }
}

impl FirstMover {
    fn among(&self, comparisons: usize) -> Estimate {
        Estimate::score(self.score, Some(self.score_ci)).among(comparisons)
    }
}

impl Evaluation {
    /// Whether the players differ in nothing but their names.
    pub(super) fn has_equal_players(&self) -> bool {
        let unnamed = |text: &str| {
            let mut spec = Spec::parse("player", text).ok()?;
            spec.take("name");
            Some(spec.to_string())
        };
        let mut specs = self.players.iter().map(|player| unnamed(&player.spec));
        specs.next().flatten().is_some_and(|first| specs.all(|other| other.as_ref() == Some(&first)))
    }

    /// The game's value, if `perfect` met itself from the game's one start. One game then proves it.
    pub(super) fn solved_result(&self) -> Option<&'static str> {
        let is_perfect = |spec: Spec| spec.name() == "perfect" && spec.text("epsilon").is_none_or(|share| share == "0");
        let is_flawless = self.players.iter().all(|player| Spec::parse("player", &player.spec).is_ok_and(is_perfect));
        let proved = is_flawless && self.forfeits.is_empty();
        match self.first_mover.as_ref().filter(|first| proved && first.own_start)?.counts {
            Counts { draws: 0, losses: 0, .. } => Some("a win for the first player"),
            Counts { wins: 0, draws: 0, .. } => Some("a win for the second player"),
            Counts { wins: 0, losses: 0, .. } => Some("a draw"),
            _ => None,
        }
    }

    /// What the first mover's score says of the game, between players that are about level.
    pub(super) fn fairness(&self, comparisons: usize) -> Option<String> {
        let first = self.first_mover.as_ref()?;
        let (estimate, Counts { wins, draws, losses }) = (first.among(comparisons), first.counts);
        let score = fixed(first.score, 3) + &interval(estimate.interval, 3, comparisons);
        let [wins, draws, losses] = [wins, draws, losses].map(count);
        let meaning = self.openings_caveat().unwrap_or_else(|| match estimate.side(0.5) {
            Ordering::Greater => "Between these players, the game favours the first mover.".into(),
            Ordering::Less => "Between these players, the game favours the second mover.".into(),
            Ordering::Equal => "That does not show an advantage for either side.".into(),
        });
        Some(format!("The first mover scored {score}: it won {wins}, drew {draws} and lost {losses}. {meaning}"))
    }

    fn openings_caveat(&self) -> Option<String> {
        let openings = &self.openings;
        (!["none", "random:0", "balanced:0"].contains(&openings.as_str())).then(|| {
            format!("That is after the openings {openings}, and is not the game's own figure; for that, set openings to none.")
        })
    }
}

impl Sweep {
    /// As [`Evaluation::fairness`], over the points at which the players are equal.
    pub(super) fn fairness(&self) -> Vec<String> {
        let points = || self.points.iter().filter(|point| point.evaluation.has_equal_players());
        let sides = points().filter_map(|point| {
            let (first, solved) = (point.evaluation.first_mover.as_ref()?, point.evaluation.solved_result());
            Some(match solved {
                Some(result) => (format!("{} ({result})", self.label(point)), first.score.total_cmp(&0.5)),
                None => {
                    let side = first.among(self.points.len()).side(0.5);
                    (format!("{} (score {:.2})", self.label(point), first.score), side)
                }
            })
        });
        let words = ["has the advantage at", "is at a disadvantage at", "shows no advantage at"];
        let Some(clauses) = by_side(sides.collect(), words) else { return Vec::new() };
        let caveat = points().find_map(|point| point.evaluation.openings_caveat());
        [format!("The first mover {clauses}.")].into_iter().chain(caveat).collect()
    }
}
