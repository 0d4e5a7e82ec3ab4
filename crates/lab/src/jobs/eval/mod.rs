//! The evaluation job: a match, a tournament or a sweep, with its folder.

mod folder;
mod settings;
mod snapshots;
mod study;
mod sweep;

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use folder::Folder;
pub use settings::EvalSettings;
pub(super) use settings::thread_count;
use sweep::PointSpecs;

use super::records::open_for;
use super::{Games, base_folder};
use crate::arena::{
    Book, Contest, Evaluation, Header, MatchProgress, Models, OpeningSource, Sweep, SweepPoint, model_files,
};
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
    /// The name of the player whose score `current` has.
    pub player: String,
    /// The match that is being played.
    pub current: MatchProgress,
}

/// Plays the games that `settings` ask for. The calling thread calls `progress` about ten times a
/// second, and the games wait while it does.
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
    let (mut keys, mut specs) = sweep::points(games, settings, players)?;
    let study = study::expand(games, &mut keys, &mut specs, &base)?;
    if study.is_some() && settings.sprt.is_some() {
        return Err(Error::input("a study's results are means, which stopping early would bias; leave out `sprt`"));
    }
    let is_sweep = !keys.is_empty();
    let point = |specs: &PointSpecs| SweepPoint {
        value: specs.values.join(","),
        number: specs.values.first().and_then(|value| sweep::number(value)),
        evaluation: Evaluation::default(),
    };
    let mut sweep = Sweep { key: keys.join(","), points: specs.iter().map(point).collect() };
    let labels: Vec<String> = sweep.points.iter().map(|point| sweep.label(point)).collect();
    let mut setup = MatchSetup::new(games, settings, &specs, &base, stored.as_ref())?;
    // Every point is checked before any is played, but only one at a time keeps its players in memory.
    let mut first = Some(setup.prepare(&specs[0], stop)?);
    let mut headers = Vec::from_iter(first.iter().map(|(contest, book)| contest.header(book)));
    for point in &specs[1..] {
        headers.push(setup.prepare(point, stop).map(|(contest, book)| contest.header(&book))?);
    }
    refuse_twins(&headers, &labels)?;
    let mut folder = Folder::claim(settings, &headers, is_sweep)?;
    let mut evaluation = Evaluation::default();
    for (index, point) in specs.iter().enumerate() {
        let (contest, book) = match first.take().map_or_else(|| setup.prepare(point, stop), Ok) {
            Err(Error::Interrupted) => {
                evaluation.interrupted = true;
                break;
            }
            prepared => prepared?,
        };
        let (records, mut saved) = (folder.as_ref().map(|folder| folder.records(index)), Ok(()));
        let tell = &mut |current: MatchProgress| {
            if let Some(Err(error)) = folder.as_mut().map(Folder::save_settings) {
                saved = Err(error);
            }
            let done = (index as f64 + current.games as f64 / current.planned.max(1) as f64) / specs.len() as f64;
            let (point, player) = (is_sweep.then(|| labels[index].clone()), contest.first_player().into());
            progress(&EvalProgress { done, point, player, current });
        };
        evaluation = contest.run(&book, records.as_deref(), tell, stop)?;
        saved?;
        sweep.points[index].evaluation = evaluation.clone();
        if evaluation.interrupted {
            break;
        }
    }
    sweep.points.retain(|point| point.evaluation.games > 0);
    evaluation.sweep = is_sweep.then_some(sweep);
    evaluation.conclude();
    study.inspect(|study| study.conclude(&mut evaluation));
    evaluation.seconds = began.elapsed().as_secs_f64();
    if let Some(folder) = folder {
        folder.finish(games, &evaluation)?;
    }
    Ok(evaluation)
}

/// What the matches of one evaluation have in common.
struct MatchSetup<'a> {
    games: &'a Games,
    settings: &'a EvalSettings,
    base: &'a Path,
    stored: Option<&'a Header>,
    points: usize,
    /// The model files of the first point. The later ones share them, even if training replaces a file meanwhile.
    models: Models,
    /// The openings of each game and seed.
    books: HashMap<(String, u64), Arc<Book>>,
}

impl<'a> MatchSetup<'a> {
    fn new(
        games: &'a Games,
        settings: &'a EvalSettings,
        specs: &[PointSpecs],
        base: &'a Path,
        stored: Option<&'a Header>,
    ) -> Result<Self> {
        let models = model_files(&specs[0].players, base, &[])?;
        Ok(Self { games, settings, base, stored, points: specs.len(), models, books: HashMap::new() })
    }

    fn prepare(&mut self, point: &PointSpecs, stop: &Stop) -> Result<(Contest, Arc<Book>)> {
        let source = match self.settings.opening_source()? {
            // A stored match that had the game's own openings keeps them.
            OpeningSource::Default if self.stored.is_none_or(|header| header.openings == "none") => {
                OpeningSource::default_for(&point.game)
            }
            source => source,
        };
        let game = open_for(self.games, &point.game, &source)?;
        let book = match self.books.entry((point.game.clone(), point.seed)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(Book::new(game.as_ref(), &source, point.seed, Stream::Openings, stop)?.into()).clone()
            }
        };
        let listed_games = book.listed().map(|openings| openings * game.facts().seats as u64);
        let mut terms = self.settings.terms(listed_games)?;
        (terms.seed, terms.sprt) = (point.seed, terms.sprt.map(|sprt| sprt.among(self.points)));
        let models = model_files(&point.players, self.base, &self.models)?;
        let mut contest = Contest::new(game.with_models(models.clone()).as_ref(), &point.players, terms)?;
        contest.set_models(models);
        if self.settings.out.is_some() {
            (contest.guests.rules_checksum, contest.guests.answers) =
                (game.rules_checksum(), self.settings.answers.clone());
        }
        if let Some(workers) = &self.games.workers {
            contest.hand_to(workers.clone(), &point.players);
        }
        Ok((contest, book))
    }
}

fn refuse_twins(headers: &[Header], labels: &[String]) -> Result<()> {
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
