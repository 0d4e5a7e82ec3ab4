//! The running totals of a contest, in constant memory.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::duels::Duels;
use super::referee::{Effort, Played};
use super::schedule::{Round, Schedule};
use super::solos::Solos;
use super::table::Entry;
use super::{Evaluation, Forfeit, PlayerResult};

const MOST_DISTINCT: usize = 100_000;
const MOST_FORFEITS: usize = 100;
const SAMPLE_GAMES: usize = 6;

pub(super) struct Tally {
    pub rounds: u64,
    pub games: u64,
    pub first_games: Vec<Played>,
    results: Results,
    accounts: Vec<Account>,
    /// Hashes of the games, up to one more than are counted.
    distinct: HashSet<u64>,
    forfeits: Vec<Forfeit>,
}

enum Results {
    Duels(Duels),
    Solos(Solos),
}

#[derive(Clone, Default)]
struct Account {
    games: u64,
    forfeits: u64,
    effort: Effort,
}

impl Tally {
    pub fn new(players: usize, schedule: &Schedule) -> Self {
        let results = if schedule.two_players {
            Results::Duels(Duels::new(players, &schedule.pairings))
        } else {
            Results::Solos(Solos::new(players, &schedule.pairings))
        };
        let (first_games, distinct, forfeits) = Default::default();
        let accounts = vec![Account::default(); players];
        Self { rounds: 0, games: 0, first_games, results, accounts, distinct, forfeits }
    }

    pub fn add(&mut self, round: &Round) {
        match &mut self.results {
            Results::Duels(duels) => duels.add(round),
            Results::Solos(solos) => solos.add(round),
        }
        round.games.iter().for_each(|game| self.add_game(game));
        self.rounds += 1;
    }

    fn add_game(&mut self, game: &Played) {
        for (&player, effort) in game.players.iter().zip(&game.efforts) {
            self.accounts[player].games += 1;
            self.accounts[player].effort.add(effort);
        }
        if let Some((seat, reason)) = &game.forfeit {
            let player = game.players[seat.index()];
            self.accounts[player].forfeits += 1;
            if self.forfeits.len() < MOST_FORFEITS {
                self.forfeits.push(Forfeit { game: self.games, player, reason: reason.clone() });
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
            Results::Duels(duels) => duels.score(0),
            Results::Solos(solos) => solos.mean(0),
        })
    }

    /// The pairs of games between the first two players, by their points.
    pub fn first_pentanomial(&self) -> [u64; 5] {
        match &self.results {
            Results::Duels(duels) => duels.first_pentanomial(),
            Results::Solos(_) => [0; 5],
        }
    }

    /// The part of an evaluation that follows from the games.
    pub fn evaluation(&self, entries: &[Entry]) -> Evaluation {
        let mut players: Vec<PlayerResult> = (0..entries.len()).map(|player| self.cost(player, entries)).collect();
        let pairings = match &self.results {
            _ if self.rounds == 0 => Vec::new(),
            Results::Duels(duels) => duels.sum_up(&mut players),
            Results::Solos(solos) => solos.sum_up(&mut players),
        };
        Evaluation {
            games: self.games,
            distinct_games: self.distinct.len().min(MOST_DISTINCT) as u64,
            distinct_games_exact: self.distinct.len() <= MOST_DISTINCT,
            players,
            pairings,
            forfeits: self.forfeits.clone(),
            ..Evaluation::default()
        }
    }

    fn cost(&self, player: usize, entries: &[Entry]) -> PlayerResult {
        let Account { games, forfeits, effort } = self.accounts[player];
        let Entry { spec, name, .. } = &entries[player];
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
