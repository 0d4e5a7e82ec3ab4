//! The evaluation job: a match, a tournament or a sweep, with its folder.

mod folder;
mod settings;
mod snapshots;
mod sweep;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use folder::Folder;
pub use settings::EvalSettings;
pub(super) use settings::thread_count;
use sweep::PointSpecs;

use super::records::open_for;
use super::{Games, base_folder};
use crate::arena::{Book, Contest, Evaluation, Header, MatchProgress, OpeningSource, Sweep, SweepPoint, model_files};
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
    let base = settings.base.join(base_folder::recall(settings.out.as_deref().filter(|_| settings.resume)));
    let stored = folder::stored_header(settings);
    let players = snapshots::expand(&settings.players, &base, stored.as_ref().map(|header| &header.players[..]))?;
    let (keys, specs) = sweep::points(games, settings, players)?;
    let point = |specs: &PointSpecs| SweepPoint {
        value: specs.values.join(","),
        number: specs.values.first().and_then(|value| sweep::number(value)),
        evaluation: Evaluation::default(),
    };
    let mut sweep = Sweep { key: keys.join(","), points: specs.iter().map(point).collect() };
    let labels: Vec<String> = sweep.points.iter().map(|point| sweep.label(point)).collect();
    let matches = prepare(games, settings, &specs, &base, stored.as_ref(), stop)?;
    refuse_twins(&matches, &labels)?;
    let mut folder = Folder::claim(settings, &matches)?;
    let mut evaluation = Evaluation::default();
    for (index, (contest, book)) in matches.iter().enumerate() {
        let (records, mut saved) = (folder.as_ref().map(|folder| folder.records(index)), Ok(()));
        let tell = &mut |current: MatchProgress| {
            if let Some(Err(error)) = folder.as_mut().map(Folder::save_settings) {
                saved = Err(error);
            }
            let done = (index as f64 + current.games as f64 / current.planned.max(1) as f64) / specs.len() as f64;
            progress(&EvalProgress { done, point: settings.is_sweep().then(|| labels[index].clone()), current });
        };
        evaluation = contest.run(book, records.as_deref(), tell, stop)?;
        saved?;
        sweep.points[index].evaluation = evaluation.clone();
        if evaluation.interrupted {
            break;
        }
    }
    sweep.points.retain(|point| point.evaluation.games > 0);
    evaluation.sweep = settings.is_sweep().then_some(sweep);
    evaluation.verdict = evaluation.judge();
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
    specs: &[PointSpecs],
    base: &Path,
    stored: Option<&Header>,
    stop: &Stop,
) -> Result<Vec<(Contest, Arc<Book>)>> {
    let mut matches: Vec<(Contest, Arc<Book>)> = Vec::new();
    for point in specs {
        let source = match settings.opening_source()? {
            // A stored match that had the game's own openings keeps them.
            OpeningSource::Default if stored.is_none_or(|header| header.openings == "none") => {
                OpeningSource::default_for(&point.game)
            }
            source => source,
        };
        let mut game = open_for(games, &point.game, &source)?;
        let book = match specs.iter().zip(&matches).find(|(earlier, _)| earlier.game == point.game) {
            Some((_, (_, book))) => book.clone(),
            None => Arc::new(Book::new(game.as_ref(), &source, settings.seed, Stream::Openings, stop)?),
        };
        let terms = settings.terms(book.listed().map(|openings| openings * game.facts().seats as u64))?;
        let has_base = !base.as_os_str().is_empty();
        let models = if has_base || settings.out.is_some() || games.workers.is_some() {
            model_files(&point.players, base)?
        } else {
            Vec::new()
        };
        if has_base {
            game = game.with_models(models.clone());
        }
        let mut contest = Contest::new(game.as_ref(), &point.players, terms)?;
        contest.set_models(models);
        if settings.out.is_some() {
            (contest.guests.rules_checksum, contest.guests.answers) = (game.rules_checksum(), settings.answers.clone());
        }
        if let Some(workers) = &games.workers {
            contest.hand_to(workers.clone(), &point.players);
        }
        matches.push((contest, book));
    }
    Ok(matches)
}

fn refuse_twins(matches: &[(Contest, Arc<Book>)], labels: &[String]) -> Result<()> {
    let headers: Vec<Header> = matches.iter().map(|(contest, book)| contest.header(book)).collect();
    for (second, header) in headers.iter().enumerate() {
        if let Some(first) = headers[..second].iter().position(|earlier| earlier == header) {
            let (first, second) = (&labels[first], &labels[second]);
            return Err(Error::input(format!(
                "the sweep plays the same match for {first} and {second}; drop one, or the key that overrides it"
            )));
        }
    }
    Ok(())
}
