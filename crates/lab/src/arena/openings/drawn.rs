//! Random and balanced openings, distinct under symmetry.
//!
//! Candidate `n` depends only on the seed and `n`, and the book is the acceptable candidates in
//! order. Threads judge candidates side by side, yet the book is the same for any number of them.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::{Opening, Scratch, Start};
use crate::arena::board::{Board, Roster};
use crate::arena::lock;
use crate::dynamic::DynGame;
use crate::game::{Random, Stream, Symmetry, Unit, mix};
use crate::{Error, Result, Stop};

/// The openings that are kept distinct when no match needs more to be.
const REMEMBERED: u64 = 100_000;
/// The distinct openings have run out after this many repeats in a row, and 20 more for each found.
const MOST_REPEATS: usize = 2000;
/// The balanced openings have run out after this many unbalanced ones in a row.
const MOST_REJECTIONS: u64 = 2000;

pub(super) struct Drawn {
    plies: usize,
    seed: u64,
    stream: Stream,
    symmetries: Vec<Symmetry>,
    /// Its players, if it has any, judge balance.
    roster: Roster,
    balance: Option<Balance>,
    search: Mutex<Search>,
    judged: Condvar,
}

struct Balance {
    unit: Unit,
    band: f32,
}

#[derive(Default)]
struct Search {
    /// The candidates that make up the book so far.
    accepted: Vec<u64>,
    /// The distinct candidates after those, in order.
    pending: VecDeque<(u64, Status)>,
    next: u64,
    seen: HashSet<u64>,
    rejections_in_a_row: u64,
    ran_out: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Waiting,
    Claimed,
    Judged(bool),
}

impl Drawn {
    pub fn new(arena: &dyn DynGame, plies: usize, balanced: bool, seed: u64, stream: Stream) -> Result<Self> {
        let facts = arena.facts();
        let rule = arena.opening_rule();
        let (judges, balance) = match arena.handcrafted().map(|guide| guide.unit()) {
            _ if !balanced => (Vec::new(), None),
            _ if facts.chance => {
                return Err(Error::input(format!(
                    "the dice vary the games of {}; use random openings or none",
                    facts.spec
                )));
            }
            Some(unit) if facts.seats == 2 => (
                // The shallower search turns most candidates away at a hundredth of the cost.
                [rule.depth.saturating_sub(2).max(1), rule.depth]
                    .map(|depth| format!("alphabeta:depth={depth},eval=handcrafted"))
                    .into(),
                Some(Balance { unit, band: rule.band }),
            ),
            _ => {
                return Err(Error::input(format!(
                    "balanced openings need two players and a `handcrafted` evaluation, which {} lacks; use random ones",
                    facts.spec
                )));
            }
        };
        let roster = Roster::new(arena, &judges, false)?;
        let (search, judged) = Default::default();
        Ok(Self { plies, seed, stream, symmetries: arena.symmetries(), roster, balance, search, judged })
    }

    /// As [`Book::get`](super::Book::get); `None` if no opening is acceptable.
    pub fn get(&self, index: u64, strict: bool, scratch: &mut Scratch, stop: &Stop) -> Result<Option<(Opening, bool)>> {
        let board = scratch.0.get_or_insert_with(|| self.roster.board());
        if board.game().facts().chance {
            return Ok(Some((self.set_up(index, board), false)));
        }
        let last = if strict { index } else { index.min(REMEMBERED - 1) };
        self.extend(last, board, stop)?;
        let search = lock(&self.search);
        let found = search.accepted.len() as u64;
        if found == 0 {
            return Ok(None);
        }
        if found <= last || index == last {
            let candidate = search.accepted[(index % found) as usize];
            drop(search);
            return Ok(Some((self.set_up(candidate, board), index >= found)));
        }
        drop(search);
        let mut candidates = Random::new(index);
        loop {
            let opening = self.set_up(candidates.bits(), board);
            if self.is_balanced(board, stop)? {
                return Ok(Some((opening, false)));
            }
        }
    }

    /// Works on the book until it has opening `index`, or never will.
    fn extend(&self, index: u64, board: &mut Board, stop: &Stop) -> Result<()> {
        let mut search = lock(&self.search);
        while search.accepted.len() as u64 <= index && !(search.ran_out && search.pending.is_empty()) {
            stop.check()?;
            if let Some(waiting) = search.pending.iter_mut().find(|(_, status)| *status == Status::Waiting) {
                waiting.1 = Status::Claimed;
                let candidate = waiting.0;
                drop(search);
                self.set_up(candidate, board);
                let balanced = self.is_balanced(board, stop);
                search = lock(&self.search);
                search.settle(candidate, balanced.as_ref().map_or(Status::Waiting, |&keep| Status::Judged(keep)));
                self.judged.notify_all();
                balanced?;
            } else if search.ran_out {
                let wait = self.judged.wait_timeout(search, Duration::from_millis(50));
                search = wait.unwrap_or_else(PoisonError::into_inner).0;
            } else {
                match self.next_distinct(&mut search, board, stop)? {
                    Some(candidate) if self.balance.is_none() => search.accepted.push(candidate),
                    Some(candidate) => search.pending.push_back((candidate, Status::Waiting)),
                    None => search.ran_out = true,
                }
            }
        }
        Ok(())
    }

    fn next_distinct(&self, search: &mut Search, board: &mut Board, stop: &Stop) -> Result<Option<u64>> {
        let first = search.next;
        for candidate in (first..).take(MOST_REPEATS + 20 * search.seen.len()) {
            stop.check()?;
            self.set_up(candidate, board);
            if search.seen.insert(self.symmetric_key(&board.observation())) {
                search.next = candidate + 1;
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn set_up(&self, candidate: u64, board: &mut Board) -> Opening {
        let mut random = Random::derived(self.seed, self.stream, candidate);
        let start = Start::Drawn(random.clone());
        board.reset_to_first_draw(&mut random);
        board.play_opening(self.plies, &mut random);
        Opening { start, moves: board.history().to_vec(), dice: 0 }
    }

    /// A hash that all images of an observation share.
    fn symmetric_key(&self, observation: &[f32]) -> u64 {
        let image_key = |Symmetry { planes, cells, .. }: &Symmetry| {
            let mut key = 0;
            for (values, plane) in observation.chunks_exact(cells.len().max(1)).zip(planes) {
                for (_, cell) in values.iter().zip(cells).filter(|(value, _)| **value != 0.0) {
                    key ^= mix((plane * cells.len() + cell) as u64);
                }
            }
            key
        };
        self.symmetries.iter().map(image_key).min().unwrap_or(0)
    }

    fn is_balanced(&self, board: &mut Board, stop: &Stop) -> Result<bool> {
        let Some(Balance { unit, band }) = self.balance else { return Ok(true) };
        if board.to_move().is_none() {
            return Ok(false);
        }
        for judge in 0..2 {
            board.new_game(judge)?;
            let decision = board.choose(judge, None, &mut Random::new(0), stop)?;
            let value = decision.value.filter(|value| !decision.exact || value.0 == 0.0);
            if !value.is_some_and(|value| unit.expected_result(value).abs() <= band) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Search {
    /// Notes a candidate's status, and moves those that are judged, in order, out of `pending`.
    fn settle(&mut self, candidate: u64, status: Status) {
        if let Some(entry) = self.pending.iter_mut().find(|entry| entry.0 == candidate) {
            entry.1 = status;
        }
        while let Some(&(candidate, Status::Judged(keep))) = self.pending.front() {
            self.pending.pop_front();
            self.accepted.extend(keep.then_some(candidate));
            self.rejections_in_a_row = if keep { 0 } else { self.rejections_in_a_row + 1 };
            if self.rejections_in_a_row == MOST_REJECTIONS {
                self.ran_out = true;
                self.pending.clear();
            }
        }
    }
}
