//! The tuning job: find a player's best settings by self-play, and test them in fresh games.

mod folder;
mod parameters;
mod settings;
mod spsa;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use folder::Folder;
use parameters::Parameter;
use serde::Serialize;
use serde_json::Value;
pub use settings::TuneSettings;
use spsa::{DUELS_IN_A_STEP, Step};

use super::records::open_for;
use super::{EvalProgress, EvalSettings, Games, base_folder, evaluate};
use crate::arena::{Book, Contest, Evaluation, Models, OpeningSource, model_files};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream};
use crate::input::Setting;
use crate::players::MODEL_KEYS;
use crate::report::{ValuePath, write_tuning};
use crate::{Error, Result, Spec, Stop};

/// How far a tuning has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TuneProgress {
    /// The share that is done, from 0 to 1, the final match included.
    pub done: f64,
    /// The games that it has tuned by.
    pub games: u64,
    /// The values now, by key.
    pub values: BTreeMap<String, Value>,
    /// Whether the final match has begun.
    pub testing: bool,
}

/// What a tuning found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The spec to use: with the values found if they proved stronger, and else with the starting ones.
    pub player: String,
    /// Its values, by key.
    pub values: BTreeMap<String, Value>,
    /// Whether the values found proved stronger.
    pub improved: bool,
    /// The starting values.
    pub start: BTreeMap<String, Value>,
    /// The values found, whether or not they proved stronger.
    pub found: BTreeMap<String, Value>,
    /// The outcome, in words.
    pub verdict: String,
    /// The games that it tuned by.
    pub games: u64,
    /// The fresh match of the values found, called `tuned`, with the starting ones.
    pub evaluation: Evaluation,
    /// The page with each value's path, if there is a folder.
    pub report: Option<PathBuf>,
}

/// Tunes a player against itself, and then plays the values found against the starting ones. The calling
/// thread calls `progress` after every few games.
///
/// # Errors
/// Bad settings, before any game is played; a player that never moves; a folder that cannot be written; or
/// [`Error::Interrupted`], after which the folder, if there is one, can be resumed.
pub fn tune(
    games: &Games,
    settings: &TuneSettings,
    progress: &mut dyn FnMut(&TuneProgress),
    stop: &Stop,
) -> Result<Tuning> {
    let [tuning_games, test_games] = settings.game_counts()?;
    if settings.resume && settings.out.is_none() {
        return Err(Error::input("--resume needs the tuning's folder; add --out DIR"));
    }
    let tuner = Tuner::new(games, settings, stop)?;
    let mut path = vec![Step::first(&tuner.parameters)];
    let claim = |out| Folder::claim(out, settings, &tuner.start, &tuner.contest.header(&tuner.book), &mut path);
    let folder = settings.out.as_deref().map(claim).transpose()?;

    let all_games = (tuning_games + test_games) as f64;
    while let Some(step) = path.last().filter(|step| step.games < tuning_games) {
        let values = tuner.by_key(&spsa::answer(&tuner.parameters, std::slice::from_ref(step)));
        progress(&TuneProgress { done: step.games as f64 / all_games, games: step.games, values, testing: false });
        let next = tuner.play(step, tuning_games, stop)?;
        folder.iter().try_for_each(|folder| folder.add(&next))?;
        path.push(next);
    }

    let (found, played) = (spsa::answer(&tuner.parameters, &path), path[path.len() - 1].games);
    let tell = &mut |now: &EvalProgress| {
        let done = 1.0 - (1.0 - now.done) * test_games as f64 / all_games;
        progress(&TuneProgress { done, games: played, values: tuner.by_key(&found), testing: true });
    };
    let evaluation = evaluate(games, &tuner.fresh_match(&found, played, test_games)?, tell, stop)?;
    tuner.conclude(&path, &found, evaluation)
}

/// A tuning that has been checked and is ready to play.
struct Tuner<'a> {
    settings: &'a TuneSettings,
    /// The player's spec, with its placeholders at their starts.
    start: String,
    parameters: Vec<Parameter>,
    /// Where relative model paths start from; empty for the working folder.
    base: PathBuf,
    game: Arc<dyn DynGame>,
    /// Between the start and both ends of the ranges. That checks them, and puts them in the header that a
    /// resume must match.
    contest: Contest,
    book: Book,
    seed: u64,
}

impl<'a> Tuner<'a> {
    fn new(games: &Games, settings: &'a TuneSettings, stop: &Stop) -> Result<Self> {
        let start = parameters::spec(&settings.player, &[], &[])?;
        let base = base_folder::recall(settings.out.as_deref().filter(|_| settings.resume));
        let openings = settings.openings.as_deref().map(OpeningSource::parse).transpose()?;
        let openings = openings.unwrap_or_else(|| OpeningSource::default_for(&settings.game));
        let game = open_for(games, &settings.game, &openings)?;
        let models = load_models(&*game, &start, &base)?;
        let game = game.with_models(models.clone());

        let enter = |spec: &str| game.entrant(spec, settings.clock.is_some());
        let parameters = parameters::read(&settings.vary, &settings.player, &enter(&start)?, &enter)?;
        let at_end = |end: usize| {
            let values: Vec<f64> = parameters.iter().map(|parameter| parameter.range[end]).collect();
            parameters::spec(&settings.player, &parameters, &values)
        };
        let terms = settings.as_match(&[]).terms(None)?;
        let seed = terms.seed;
        let mut contest = Contest::new(&*game, &[start.clone(), at_end(0)?, at_end(1)?], terms)?;
        contest.set_models(models);
        if settings.out.is_some() {
            (contest.guests.rules_checksum, contest.guests.answers) = (game.rules_checksum(), settings.answers.clone());
        }
        let book = Book::new(&*game, &openings, seed, Stream::TuningOpenings, stop)?;
        Ok(Self { settings, start, parameters, base, game, contest, book, seed })
    }

    fn spec(&self, values: &[f64]) -> Result<String> {
        parameters::spec(&self.settings.player, &self.parameters, values)
    }

    fn by_key(&self, values: &[f64]) -> BTreeMap<String, Value> {
        let entry = |(parameter, &value): (&Parameter, &f64)| (parameter.key.clone(), parameter.json(value));
        self.parameters.iter().zip(values).map(entry).collect()
    }

    /// Plays the duels after `step`, up to `most_games` in all, and returns the next step.
    fn play(&self, step: &Step, most_games: u64, stop: &Stop) -> Result<Step> {
        let first = step.games / 2;
        let duel = |number| step.duel(&self.parameters, &mut Random::derived(self.seed, Stream::Perturbations, number));
        let duels: Vec<_> = (first..most_games.div_ceil(2).min(first + DUELS_IN_A_STEP)).map(duel).collect();
        let players = duels.iter().map(|[a, b]| Ok([self.spec(a)?, self.spec(b)?])).collect::<Result<Vec<_>>>()?;
        let leads = self.contest.duels(&*self.game, &self.book, first, &players, stop)?;
        Ok(step.next(&self.parameters, &duels, &leads))
    }

    /// The values `found` after `played` games against the starting ones.
    fn fresh_match(&self, found: &[f64], played: u64, games: u64) -> Result<EvalSettings> {
        let mut test = self.settings.as_match(&[named(&self.spec(found)?, "tuned")?, named(&self.start, "start")?]);
        test.out = self.settings.out.as_ref().map(|out| out.join(format!("test-{played}")));
        (test.games, test.base, test.resume) = (Some(games), self.base.clone(), test.out.is_some());
        if self.settings.openings_file().is_some() {
            (test.game, test.openings) = (self.game.spec(), None);
        }
        Ok(test)
    }

    fn conclude(&self, path: &[Step], found: &[f64], evaluation: Evaluation) -> Result<Tuning> {
        let starts: Vec<f64> = self.parameters.iter().map(|parameter| parameter.start).collect();
        let improved = found != starts && evaluation.lead(0, 1).is_some_and(|lead| lead.side() == Ordering::Greater);
        let (player, values, outcome) = match improved {
            true => (self.spec(found)?, found, "stronger values"),
            false => (self.start.clone(), &*starts, "nothing that proved stronger, so the starting values are kept"),
        };
        let verdict = format!("The tuning found {outcome}. In fresh games: {}", evaluation.verdict);
        let paths = value_paths(&self.parameters, path, found);
        let report =
            self.settings.out.as_ref().map(|out| write_tuning(out, &evaluation.game, &player, &verdict, paths));
        Ok(Tuning {
            player,
            values: self.by_key(values),
            improved,
            start: self.by_key(&starts),
            found: self.by_key(found),
            verdict,
            games: path[path.len() - 1].games,
            evaluation,
            report: report.transpose()?,
        })
    }
}

/// The player's models, the shipped one included, since the new players of each duel should not load them again.
fn load_models(game: &dyn DynGame, player: &str, base: &Path) -> Result<Models> {
    let (spec, mut models) = (Spec::parse("player", player)?, model_files(&[player.into()], base, &[])?);
    let mut names = MODEL_KEYS.iter().filter_map(|key| spec.text(key));
    if let Some(name) = names.find(|name| name.eq_ignore_ascii_case("learned")) {
        models.push((name.into(), game.open_model(name)?));
    }
    Ok(models)
}

/// The settings of a player that `--vary` takes by name alone.
pub(crate) fn tunable_settings(games: &Games, settings: &TuneSettings) -> Result<Vec<Setting>> {
    let start = parameters::spec(&settings.player, &[], &[])?;
    Ok(games.open(&settings.game)?.entrant(&start, settings.clock.is_some())?.settings)
}

fn named(player: &str, name: &str) -> Result<String> {
    let mut spec = Spec::parse("player", player)?;
    spec.set("name", name);
    Ok(spec.to_string())
}

fn value_paths(parameters: &[Parameter], path: &[Step], found: &[f64]) -> Vec<ValuePath> {
    let value_path = |(parameter, &found): (&Parameter, &f64)| ValuePath {
        key: parameter.key.clone(),
        texts: [parameter.range[0], parameter.range[1], parameter.start, found].map(|value| parameter.text(value)),
        points: path.iter().map(|step| (step.games, step.values[&parameter.key])).collect(),
    };
    parameters.iter().zip(found).map(value_path).collect()
}
