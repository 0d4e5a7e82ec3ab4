//! The running totals of a contest, in constant memory.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::board_scores::BoardScores;
use super::fairness::FirstMoverTotals;
use super::head_to_head::HeadToHead;
use super::referee::{PlayedGame, SearchCost};
use super::repeats::Repeats;
use super::schedule::{Round, Schedule};
use super::{Evaluation, Forfeit, PlayerResult};
use crate::dynamic::{DynEntrant, DynGame};

const MOST_DISTINCT: usize = 100_000;
const MOST_FORFEITS: usize = 100;
const SAMPLE_GAMES: usize = 6;

pub(super) struct MatchTotals {
    pub rounds: u64,
    pub games: u64,
    /// The games that were no new sample, and the latest rounds in a row that had no other kind.
    pub repeats: u64,
    pub idle_rounds: u64,
    seen: Repeats,
    pub first_games: Vec<PlayedGame>,
    results: Results,
    first_mover: Option<FirstMoverTotals>,
    players: Vec<PlayerTotals>,
    /// Hashes of the games, up to one more than are counted.
    distinct: HashSet<u64>,
    forfeits: Vec<Forfeit>,
}

enum Results {
    HeadToHead(HeadToHead),
    BoardScores(BoardScores),
}

#[derive(Clone, Default)]
struct PlayerTotals {
    games: u64,
    forfeits: u64,
    effort: SearchCost,
}

impl MatchTotals {
    pub fn new(players: usize, schedule: &Schedule, game: &dyn DynGame) -> Self {
        let results = if schedule.two_players {
            Results::HeadToHead(HeadToHead::new(players, &schedule.pairings))
        } else {
            Results::BoardScores(BoardScores::new(players, &schedule.pairings))
        };
        let (first_games, distinct, forfeits, seen) = Default::default();
        let players = vec![PlayerTotals::default(); players];
        Self {
            rounds: 0,
            games: 0,
            repeats: 0,
            idle_rounds: 0,
            seen,
            first_games,
            results,
            first_mover: schedule.two_players.then(|| FirstMoverTotals::new(game)),
            players,
            distinct,
            forfeits,
        }
    }

    pub fn add(&mut self, round: &Round) {
        let size = if let Results::HeadToHead(_) = self.results { 2 } else { round.games.len() };
        let new: Vec<bool> = round.games.chunks(size).map(|games| self.seen.is_new(games, round.repeat)).collect();
        self.rounds += 1;
        self.idle_rounds = if new.contains(&true) { 0 } else { self.idle_rounds + 1 };
        match &mut self.results {
            _ if self.idle_rounds > 0 => {}
            Results::HeadToHead(head_to_head) => head_to_head.add(round, &new),
            Results::BoardScores(board_scores) => board_scores.add(round),
        }
        if let (Some(first_mover), 0) = (&mut self.first_mover, self.idle_rounds) {
            first_mover.add(round, &new);
        }
        for (index, game) in round.games.iter().enumerate() {
            if new[index / size] { self.add_game(game) } else { self.repeats += 1 }
        }
    }

    /// A player that forfeits in `round` and has not made a move in any game, and its reason.
    pub fn never_moved<'a>(&self, round: &'a Round) -> Option<(usize, &'a str)> {
        let seats = || round.games.iter().flat_map(|game| game.players.iter().zip(&game.efforts));
        let moved = |player: usize| {
            self.players[player].effort.moves > 0 || seats().any(|(&own, cost)| own == player && cost.moves > 0)
        };
        let mut forfeits = round.games.iter().filter_map(|game| {
            game.forfeit.as_ref().map(|(seat, reason)| (game.players[seat.index()], reason.as_str()))
        });
        forfeits.find(|&(player, _)| !moved(player))
    }

    fn add_game(&mut self, game: &PlayedGame) {
        for (&player, effort) in game.players.iter().zip(&game.efforts) {
            self.players[player].games += 1;
            self.players[player].effort.add(effort);
        }
        if let Some((seat, reason)) = &game.forfeit {
            let player = game.players[seat.index()];
            self.players[player].forfeits += 1;
            if self.forfeits.len() < MOST_FORFEITS {
                self.forfeits.push(Forfeit { game: self.games + self.repeats, player, reason: reason.clone() });
            }
        }
        if self.distinct.len() <= MOST_DISTINCT {
            let mut hasher = DefaultHasher::new();
            (&game.start, &game.moves).hash(&mut hasher);
            self.distinct.insert(hasher.finish());
        }
        if self.first_games.len() < SAMPLE_GAMES {
            self.first_games.push(game.clone());
        }
        self.games += 1;
    }

    /// The first player's score or mean points, once it has any.
    pub fn first_score(&self) -> Option<f64> {
        (self.rounds > 0).then(|| match &self.results {
            Results::HeadToHead(head_to_head) => head_to_head.score(0),
            Results::BoardScores(board_scores) => board_scores.mean(0),
        })
    }

    /// The pairs of games between the first two players, by their points.
    pub fn first_pentanomial(&self) -> [u64; 5] {
        match &self.results {
            Results::HeadToHead(head_to_head) => head_to_head.first_pentanomial(),
            Results::BoardScores(_) => [0; 5],
        }
    }

    /// The part of an evaluation that follows from the games.
    pub fn evaluation(&self, entries: &[DynEntrant]) -> Evaluation {
        let mut players: Vec<PlayerResult> = (0..entries.len()).map(|player| self.cost(player, entries)).collect();
        let pairings = match &self.results {
            _ if self.rounds == 0 => Vec::new(),
            Results::HeadToHead(head_to_head) => head_to_head.summarise(&mut players),
            Results::BoardScores(board_scores) => board_scores.summarise(&mut players),
        };
        Evaluation {
            games: self.games,
            repeats: self.repeats,
            distinct_games: self.distinct.len().min(MOST_DISTINCT) as u64,
            distinct_games_exact: self.distinct.len() <= MOST_DISTINCT,
            players,
            pairings,
            first_mover: self.first_mover.as_ref().filter(|_| self.rounds > 0).map(FirstMoverTotals::summarise),
            forfeits: self.forfeits.clone(),
            ..Evaluation::default()
        }
    }

    fn cost(&self, player: usize, entries: &[DynEntrant]) -> PlayerResult {
        let PlayerTotals { games, forfeits, effort } = self.players[player];
        let DynEntrant { spec, name, .. } = &entries[player];
        let shared = entries.iter().filter(|entry| entry.name == *name).count() > 1;
        let ratio = |total: f64, count: f64| if count > 0.0 { total / count } else { 0.0 };
        PlayerResult {
            spec: spec.clone(),
            name: if shared { format!("{name} #{}", player + 1) } else { name.clone() },
            games,
            forfeits,
            moves: effort.moves,
            seconds_per_move: ratio(effort.seconds, effort.moves as f64),
            nodes_per_move: ratio(effort.nodes as f64, effort.moves as f64),
            nodes_per_second: ratio(effort.nodes as f64, effort.seconds),
            mean_depth: ratio(effort.depths as f64, effort.searches as f64),
            ..PlayerResult::default()
        }
    }
}
