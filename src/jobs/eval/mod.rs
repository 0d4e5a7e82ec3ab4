//! The evaluation job: a match, a tournament or a sweep, with its folder.

mod folder;
mod settings;
mod snapshots;
mod sweep;

use std::sync::Arc;
use std::time::Instant;

use folder::Folder;
pub use settings::EvalSettings;
use sweep::PointSpecs;

use super::Games;
use crate::arena::{Book, Contest, Evaluation, MatchProgress, Sweep, SweepPoint};
use crate::game::Stream;
use crate::{Error, Result, Stop};

/// How far an evaluation has come.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EvalProgress {
    /// The share that is done, from 0 to 1. The points of a sweep count alike.
    pub done: f64,
    /// The point of a sweep that is being played, like `depth=3`.
    pub point: Option<String>,
    /// The match that is being played.
    pub current: MatchProgress,
}

/// Plays the games that `settings` ask for. The calling thread calls `progress` about ten times a
/// second, and the games wait while it does.
///
/// ```
/// use plyground::{Stop, jobs};
///
/// let mut settings = jobs::EvalSettings::new("othello:size=6", &["random", "random"]);
/// settings.games = Some(20);
/// let evaluation = jobs::evaluate(&jobs::Games::built_in(), &settings, &mut |_| {}, &Stop::new())?;
/// assert_eq!(evaluation.players[0].games, 20);
/// # Ok::<(), plyground::Error>(())
/// ```
///
/// # Errors
/// Bad settings, before any game is played; a folder that cannot be written; or
/// [`Error::Interrupted`], after which the folder, if there is one, can be resumed.
pub fn evaluate(
    games: &Games,
    settings: &EvalSettings,
    progress: &mut dyn FnMut(&EvalProgress),
    stop: &Stop,
) -> Result<Evaluation> {
    let evaluation = evaluate_until_stopped(games, settings, progress, stop)?;
    if evaluation.interrupted { Err(Error::Interrupted) } else { Ok(evaluation) }
}

/// As [`evaluate`], but an interruption among the games returns the results so far.
pub(crate) fn evaluate_until_stopped(
    games: &Games,
    settings: &EvalSettings,
    progress: &mut dyn FnMut(&EvalProgress),
    stop: &Stop,
) -> Result<Evaluation> {
    let began = Instant::now();
    let (key, specs) = sweep::specs(games, settings)?;
    let matches = prepare(games, settings, key.as_deref(), &specs, stop)?;
    let folder = Folder::claim(settings, &matches)?;
    let mut points = Vec::new();
    for (index, (PointSpecs { value, .. }, (contest, book))) in specs.iter().zip(&matches).enumerate() {
        let tell = &mut |current: MatchProgress| {
            let done = (index as f64 + current.games as f64 / current.planned.max(1) as f64) / specs.len() as f64;
            progress(&EvalProgress { done, point: key.as_ref().map(|key| format!("{key}={value}")), current });
        };
        let records = folder.as_ref().map(|folder| folder.records(index));
        let evaluation = contest.run(book, records.as_deref(), tell, stop)?;
        let interrupted = evaluation.interrupted;
        points.push(SweepPoint { value: value.clone(), number: sweep::number(value), evaluation });
        if interrupted {
            break;
        }
    }
    let mut evaluation = points.last().map(|point| point.evaluation.clone()).unwrap_or_default();
    points.retain(|point| point.evaluation.games > 0);
    evaluation.sweep = key.map(|key| Sweep { key, points });
    evaluation.seconds = began.elapsed().as_secs_f64();
    if let Some(folder) = folder {
        folder.finish(games, &evaluation)?;
    }
    Ok(evaluation)
}

/// Checks every point before any is played. Points with the same game share their openings.
fn prepare(
    games: &Games,
    settings: &EvalSettings,
    key: Option<&str>,
    specs: &[PointSpecs],
    stop: &Stop,
) -> Result<Vec<(Contest, Arc<Book>)>> {
    let source = settings.opening_source()?;
    let mut matches: Vec<(Contest, Arc<Book>)> = Vec::new();
    for point in specs {
        let game = games.open(&point.game)?;
        let book = match matches.first() {
            Some((_, book)) if point.game == specs[0].game => book.clone(),
            _ => Arc::new(Book::new(game.venue(), &source, settings.seed, Stream::Openings, stop)?),
        };
        let terms = settings.terms(book.listed().map(|openings| openings * game.venue().profile().players as u64))?;
        let mut contest = Contest::new(game.venue(), &point.players, terms)?;
        if settings.out.is_some() {
            contest.note_models(&point.players)?;
        }
        if let Some(workers) = &games.workers {
            contest.hand_to(workers.clone(), &point.players);
        }
        if let Some(twin) = matches.iter().position(|(other, its_book)| other.header(its_book) == contest.header(&book))
        {
            let (key, first, second) = (key.unwrap_or(""), &specs[twin].value, &point.value);
            return Err(Error::input(format!(
                "the sweep plays the same match for {key}={first} and {key}={second}; drop one, or the key that overrides it"
            )));
        }
        matches.push((contest, book));
    }
    Ok(matches)
}
