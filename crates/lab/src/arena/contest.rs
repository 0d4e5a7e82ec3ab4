//! A match or tournament from start to end.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::board::Roster;
use super::openings::{Book, Scratch};
use super::records::{GuestMarks, Header, Records};
use super::referee::{self, PlayedGame, TimeControl};
use super::remote::{self, MatchBrief};
use super::schedule::{Round, Schedule};
use super::stats::Sprt;
use super::timing::Timing;
use super::totals::MatchTotals;
use super::workers::{self, Sink, Worker};
use super::{Evaluation, Models, Verdict, models, samples, verdict};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream};
use crate::remote::Workers;
use crate::timer::Timer;
use crate::{Error, Result, Stop};

pub(crate) const MOST_PLAYERS: usize = 64;
/// A match ends after this many rounds in a row that only repeated earlier games.
const MOST_IDLE_ROUNDS: u64 = 8;

/// How a contest is played.
#[derive(Clone, Debug)]
pub struct MatchSettings {
    /// For each pairing, or for each player of a one-player game. Odd numbers round up to a pair.
    pub games: u64,
    pub seed: u64,
    /// The games played at once; 0 for as many as the machine has room for.
    pub threads: usize,
    pub gauntlet: bool,
    pub clock: Option<TimeControl>,
    pub timer: Timer,
    pub sprt: Option<Sprt>,
}

impl MatchSettings {
    /// A round robin with no clock and no test.
    pub fn new(games: u64, seed: u64, threads: usize) -> Self {
        Self { games, seed, threads, gauntlet: false, clock: None, timer: Timer::Wall, sprt: None }
    }
}

/// How far a contest has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchProgress {
    /// The games played.
    pub games: u64,
    /// The games planned. A sequential test, or openings that run out, may end the match sooner.
    pub planned: u64,
    /// The first player's score from 0 to 1, or its mean points in a one-player game.
    pub score: Option<f64>,
    /// The log-likelihood ratio of the sequential test.
    pub llr: Option<f64>,
}

/// Players that have been checked, ready to play.
pub struct Contest {
    game: String,
    roster: Roster,
    schedule: Schedule,
    pub(super) terms: MatchSettings,
    timing: Timing,
    /// The players' model files, if the match has records or workers.
    models: Models,
    pub guests: GuestMarks,
    /// Who plays the games in place of this process, and the players' specs as typed.
    workers: Option<(Arc<dyn Workers>, Vec<String>)>,
}

/// A game of a round, or `None` in place of one that would only repeat an earlier game.
struct Outcome {
    repeat: bool,
    game: Option<PlayedGame>,
}

impl Contest {
    /// # Errors
    /// A bad player, or too few or too many for the game and the terms.
    pub fn new(arena: &dyn DynGame, players: &[String], mut terms: MatchSettings) -> Result<Self> {
        let facts = arena.facts();
        if players.len() > MOST_PLAYERS {
            return Err(Error::input(format!("{} players are more than the limit of {MOST_PLAYERS}", players.len())));
        }
        let roster = Roster::new(arena, players, terms.clock.is_some())?;
        if players.len() < facts.seats {
            let needed = if facts.seats == 2 { "two players" } else { "a player" };
            return Err(Error::input(format!("{} needs {needed} or more; add one, like `random`", facts.spec)));
        }
        if terms.sprt.is_some() && (facts.seats, players.len()) != (2, 2) {
            return Err(Error::input("`sprt` compares exactly two players in a two-player game"));
        }
        let schedule = Schedule::new(&roster.entries, facts.seats == 2, terms.gauntlet, terms.clock.is_some());
        let timing = Timing::new(&roster.entries, terms.clock, terms.timer)?;
        if terms.threads == 0 {
            terms.threads = timing.default_games();
        }
        Ok(Self {
            game: arena.spec(),
            roster,
            schedule,
            terms,
            timing,
            models: Vec::new(),
            guests: GuestMarks::default(),
            workers: None,
        })
    }

    /// Takes the players' model files. Workers get them, and their checksums go in the header, so that
    /// a match does not resume with a model that has changed.
    pub fn set_models(&mut self, models: Models) {
        self.models = models;
    }

    /// The name of the player whose score the progress shows.
    pub fn first_player(&self) -> &str {
        &self.roster.entries[0].name
    }

    /// Lets `workers` play the games. `players` are those that the contest was made with.
    pub fn hand_to(&mut self, workers: Arc<dyn Workers>, players: &[String]) {
        self.terms.threads = workers.slots();
        self.workers = Some((workers, players.to_vec()));
    }

    /// All that decides which games are played, but for their number.
    pub fn header(&self, book: &Book) -> Header {
        Header {
            format: Header::FORMAT,
            game: self.game.clone(),
            players: self.roster.entries.iter().map(|entry| entry.spec.clone()).collect(),
            seed: self.terms.seed,
            openings: book.identity(),
            clock: self.terms.clock.map(|clock| clock.to_string()),
            timer: self.terms.timer,
            gauntlet: self.terms.gauntlet,
            models: self.models.iter().map(|(_, model)| models::checksum(model)).collect(),
            guests: self.guests.clone(),
        }
    }

    /// Plays the games. With `records`, keeps them in that file, going on from those that it has.
    /// After `stop`, returns what there is so far, marked as interrupted.
    pub fn run(
        &self,
        book: &Book,
        records: Option<&Path>,
        progress: &mut dyn FnMut(MatchProgress),
        stop: &Stop,
    ) -> Result<Evaluation> {
        let began = Instant::now();
        if let Some((workers, players)) = &self.workers {
            workers.brief(&MatchBrief::encode(
                &self.game,
                players,
                &self.models,
                self.terms.seed,
                (self.terms.clock, self.terms.timer),
            )?)?;
        }
        let totals = MatchTotals::new(self.roster.entries.len(), &self.schedule, self.roster.start.game());
        let mut collector =
            RoundCollector { contest: self, totals, records: None, round: Vec::new(), ran_out_at: None };
        if let Some(path) = records {
            let count = &mut |round: Round| collector.count(&round);
            collector.records = Some(Records::open(path, &self.header(book), &self.schedule, &self.roster, count)?);
        }
        let slots = self.schedule.slots.len() as u64;
        let rounds = self.terms.games.div_ceil(if self.schedule.two_players { 2 } else { 1 });
        let tasks = collector.totals.rounds * slots..if collector.is_over() { 0 } else { rounds * slots };
        let threads = self.terms.threads.min(tasks.end.saturating_sub(tasks.start).try_into().unwrap_or(usize::MAX));
        let tick = &mut |collector: &mut RoundCollector| {
            progress(collector.progress(rounds));
            collector.records.as_mut().map_or(Ok(()), Records::flush)
        };
        let ended = workers::run(tasks, threads, &|| self.worker(book), &mut collector, tick, stop);
        collector.records.take().map_or(Ok(()), Records::close)?;
        let interrupted = ended == Err(Error::Interrupted);
        if !interrupted {
            ended?;
        }
        let mut evaluation = self.summarise(book, &collector, rounds * slots)?;
        evaluation.notes.extend(verdict::radius_note(&evaluation));
        evaluation.notes.extend(verdict::unused_time_notes(&evaluation));
        evaluation.conclude();
        Ok(Evaluation { seconds: began.elapsed().as_secs_f64(), interrupted, ..evaluation })
    }

    fn worker<'a>(&'a self, book: &'a Book) -> Worker<'a, Outcome> {
        let (mut board, mut scratch) = (self.roster.board(), Scratch::new());
        let slots = &self.schedule.slots;
        let strict = slots.iter().any(|slot| slot.deterministic);
        Box::new(move |task, stop| {
            let slot = &slots[(task % slots.len() as u64) as usize];
            let (opening, repeat) = book.get(task / slots.len() as u64, strict, &mut scratch, stop)?;
            if repeat && slot.deterministic {
                return Ok(Outcome { repeat, game: None });
            }
            let mut random = Random::derived(self.terms.seed, Stream::Players, task);
            let mut game = match &self.workers {
                None => referee::play(&mut board, &opening, &slot.players, &self.timing, &mut random, stop)?,
                Some((workers, _)) => remote::play(&**workers, &mut board, &opening, &slot.players, task, stop)?,
            };
            game.by_chance |= slot.players.iter().any(|&player| self.roster.entries[player].own_chance);
            Ok(Outcome { repeat, game: Some(game) })
        })
    }

    fn summarise(&self, book: &Book, collector: &RoundCollector, all_games: u64) -> Result<Evaluation> {
        let MatchSettings { games, seed, threads, gauntlet, clock, timer, sprt } = self.terms;
        let mut notes = book.notes.clone();
        let games_at_once = threads.min(all_games.try_into().unwrap_or(usize::MAX));
        notes.extend(self.timing.note(if self.workers.is_some() { 0 } else { games_at_once }));
        if self.schedule.two_players && games % 2 == 1 {
            notes.push(format!("Each opening is played from both sides, so {games} games became {}.", games + 1));
        }
        if let Some(distinct) = collector.ran_out_at {
            let what = if self.schedule.two_players { "openings" } else { "boards" };
            let played = |repeat| self.schedule.round(repeat).count();
            let then = match played(true) {
                0 => "The players are deterministic and would only repeat their games, so the match stopped there.",
                some if some < played(false) => "Deterministic players met once on each, and the others went on.",
                _ => "They were used again, so the intervals speak only for these.",
            };
            notes.push(format!("The distinct {what} ran out after {distinct}. {then}"));
        }
        if collector.totals.repeats > 0 {
            notes.push(format!(
                "{} more games repeated earlier ones move for move. They are not counted, since neither player is \
                 known to use chance; give `deterministic=off` to an engine or function that does.",
                collector.totals.repeats
            ));
        }
        Ok(Evaluation {
            format: Evaluation::FORMAT,
            game: self.game.clone(),
            seed,
            threads,
            openings: book.source.clone(),
            clock: clock.map(|clock| clock.to_string()),
            timer,
            gauntlet,
            sprt: sprt.map(|sprt| sprt.result(&collector.totals.first_pentanomial())),
            notes,
            samples: samples::show(&collector.totals.first_games, &mut self.roster.board())?,
            ..collector.totals.evaluation(&self.roster.entries)
        })
    }
}

/// Gathers games into rounds. Only whole rounds are counted and recorded.
struct RoundCollector<'a> {
    contest: &'a Contest,
    totals: MatchTotals,
    records: Option<Records>,
    round: Vec<Option<PlayedGame>>,
    /// The number of distinct openings, once one has come up again.
    ran_out_at: Option<u64>,
}

impl RoundCollector<'_> {
    fn count(&mut self, round: &Round) {
        if round.repeat {
            self.ran_out_at.get_or_insert(self.totals.rounds);
        }
        if !round.games.is_empty() {
            self.totals.add(round);
        }
    }

    fn is_over(&self) -> bool {
        let sprt = self.contest.terms.sprt;
        self.totals.idle_rounds >= MOST_IDLE_ROUNDS
            || sprt.is_some_and(|sprt| sprt.result(&self.totals.first_pentanomial()).verdict != Verdict::Undecided)
    }

    fn progress(&self, rounds: u64) -> MatchProgress {
        let Contest { schedule, terms, .. } = self.contest;
        let per_round = schedule.round(self.ran_out_at.is_some()).count() as u64;
        MatchProgress {
            games: self.totals.games + self.round.iter().flatten().count() as u64,
            planned: self.totals.games + rounds.saturating_sub(self.totals.rounds) * per_round,
            score: self.totals.first_score(),
            llr: terms.sprt.map(|sprt| sprt.result(&self.totals.first_pentanomial()).llr),
        }
    }
}

impl Sink<Outcome> for RoundCollector<'_> {
    fn take(&mut self, outcome: Outcome) -> Result<ControlFlow<()>> {
        self.round.push(outcome.game);
        if self.round.len() < self.contest.schedule.slots.len() {
            return Ok(ControlFlow::Continue(()));
        }
        let round = Round { repeat: outcome.repeat, games: self.round.drain(..).flatten().collect() };
        if let Some((player, reason)) = self.totals.never_moved(&round) {
            let name = &self.contest.roster.entries[player].name;
            let message = format!("{name} never made a move, so there is no result: {reason}");
            return Err(Error::failed(message.replace(char::is_control, " ")));
        }
        if let Some(records) = &mut self.records {
            records.write(self.totals.rounds, &round)?;
        }
        self.count(&round);
        Ok(if round.games.is_empty() || self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
