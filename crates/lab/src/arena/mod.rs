//! Matches between players, and what their results prove.
//!
//! A contest is played in rounds. A round takes one opening, and each pairing plays it from both
//! sides; in a one-player game, each player plays it once. Rounds are the samples of all statistics.
//! To run one, see [`jobs::evaluate`](crate::jobs::evaluate).

mod accuracy;
mod board;
mod board_scores;
mod contest;
mod duels;
mod fairness;
mod head_to_head;
mod labels;
mod lead;
mod models;
mod openings;
mod records;
mod referee;
mod remote;
mod repeats;
mod results;
mod samples;
mod schedule;
mod score;
mod stats;
mod study;
mod timing;
mod totals;
mod verdict;
pub(crate) mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use accuracy::Accuracy;
pub(crate) use accuracy::TestPositions;
pub use contest::MatchProgress;
pub(crate) use labels::{LEARNED, shared_labels};
pub(crate) use lead::Lead;
pub(crate) use models::{Models, model_files};
pub(crate) use records::Header;
pub(crate) use remote::{MatchBrief, MatchWorker};
pub use results::{
    Counts, Difference, Evaluation, FirstMover, Forfeit, Pairing, PlayerResult, Points, SampleGame, SprtResult,
    Standing, Sweep, SweepPoint, Verdict,
};
// The fuzz targets need these. They may change in any release.
pub use score::{Score, ScoreKind};
pub(crate) use stats::Estimate;
pub use study::StudyRow;
pub(crate) use study::{RunResults, SeedGroup, pool};
#[doc(hidden)]
pub use {
    contest::{Contest, MatchSettings},
    openings::{Book, OpeningSource},
    referee::TimeControl,
    stats::Sprt,
};

use crate::dynamic::DynGame;
use crate::{Result, Stop};

/// Plays a match with no records and no progress. `book` must be for the same game, and may serve any number of matches.
///
/// # Errors
/// A bad player, or [`Error::Interrupted`](crate::Error::Interrupted).
pub(crate) fn quick_match(
    arena: &dyn DynGame,
    players: &[String],
    book: &Book,
    terms: MatchSettings,
    stop: &Stop,
) -> Result<Evaluation> {
    let evaluation = Contest::new(arena, players, terms)?.run(book, None, &mut |_| {}, stop)?;
    stop.check().map(|()| evaluation)
}

/// Ignores poisoning: a panic in one thread ends the whole match anyway.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
