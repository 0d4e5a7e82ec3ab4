//! The tuning job: find a player's best settings by self-play, and test them in fresh games.

mod folder;
mod parameters;
mod settings;
mod spsa;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use folder::Folder;
use parameters::Parameter;
use serde::Serialize;
use serde_json::Value;
pub use settings::TuneSettings;
use spsa::{DUELS_IN_A_STEP, Step};

use super::records::open_for;
use super::{EvalProgress, Games, base_folder, evaluate};
use crate::arena::{Book, Contest, Evaluation, OpeningSource, model_files};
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
    let (start, base) = (
        parameters::spec(&settings.player, &[], &[])?,
        base_folder::recall(settings.out.as_deref().filter(|_| settings.resume)),
    );
    let source =
        settings.openings.as_deref().map_or(Ok(OpeningSource::default_for(&settings.game)), OpeningSource::parse)?;
    let (game, mut models) =
        (open_for(games, &settings.game, &source)?, model_files(std::slice::from_ref(&start), &base, &[])?);
    // Each duel makes new players, which should not each load the shipped model.
    let typed = Spec::parse("player", &start)?;
    if let Some(name) =
        MODEL_KEYS.iter().filter_map(|key| typed.text(key)).find(|name| name.eq_ignore_ascii_case("learned"))
    {
        models.push((name.into(), game.open_model(name)?));
    }
    let game = game.with_models(models.clone());
    let (arena, terms) = (&*game, settings.as_match(&[]).terms(None)?);
    let enter = |spec: &str| arena.entrant(spec, settings.clock.is_some());
    let parameters = &parameters::read(&settings.vary, &settings.player, &enter(&start)?, &enter)?;
    let spec = |values: &[f64]| parameters::spec(&settings.player, parameters, values);
    let each = |value: fn(&Parameter) -> f64| parameters.iter().map(value).collect::<Vec<_>>();
    let by_key = |values: &[f64]| -> BTreeMap<String, Value> {
        parameters
            .iter()
            .zip(values)
            .map(|(parameter, &value)| (parameter.key.clone(), parameter.json(value)))
            .collect()
    };

    // Entering both ends checks the ranges, and puts them in the header that a resume must match.
    let (seed, ends) = (terms.seed, [start.clone(), spec(&each(|p| p.range[0]))?, spec(&each(|p| p.range[1]))?]);
    let mut contest = Contest::new(arena, &ends, terms)?;
    contest.set_models(models);
    let (book, mut path) =
        (Book::new(arena, &source, seed, Stream::TuningOpenings, stop)?, vec![Step::first(parameters)]);
    let claim = |out| Folder::claim(out, settings, &start, &contest.header(&book), &mut path);
    let folder = settings.out.as_deref().map(claim).transpose()?;

    let all_games = (tuning_games + test_games) as f64;
    while let Some(step) = path.last().filter(|step| step.games < tuning_games) {
        let values: Vec<f64> =
            parameters.iter().map(|parameter| parameter.round(step.values[&parameter.key])).collect();
        progress(&TuneProgress {
            done: step.games as f64 / all_games,
            games: step.games,
            values: by_key(&values),
            testing: false,
        });
        let first = step.games / 2;
        let numbers = first..tuning_games.div_ceil(2).min(first + DUELS_IN_A_STEP);
        let duels: Vec<_> =
            numbers.map(|n| step.duel(parameters, &mut Random::derived(seed, Stream::Perturbations, n))).collect();
        let specs = duels.iter().map(|[a, b]| Ok([spec(a)?, spec(b)?])).collect::<Result<Vec<_>>>()?;
        let next = step.next(parameters, &duels, &contest.duels(arena, &book, first, &specs, stop)?);
        folder.iter().try_for_each(|folder| folder.add(&next))?;
        path.push(next);
    }

    let (found, starts, played) = (spsa::answer(parameters, &path), each(|p| p.start), path[path.len() - 1].games);
    let mut test = settings.as_match(&[named(&spec(&found)?, "tuned")?, named(&start, "start")?]);
    (test.games, test.base, test.resume) = (Some(test_games), base, settings.out.is_some());
    test.out = settings.out.as_ref().map(|out| out.join(format!("test-{played}")));
    if settings.openings_file().is_some() {
        (test.game, test.openings) = (game.spec(), None);
    }
    let tell = &mut |now: &EvalProgress| {
        let done = 1.0 - (1.0 - now.done) * test_games as f64 / all_games;
        progress(&TuneProgress { done, games: played, values: by_key(&found), testing: true });
    };
    let evaluation = evaluate(games, &test, tell, stop)?;
    let improved = found != starts && evaluation.lead(0, 1).is_some_and(|lead| lead.side() == Ordering::Greater);
    let outcome = match improved {
        true => "The tuning found stronger values.",
        false => "The tuning found nothing that proved stronger, so the starting values are kept.",
    };
    let verdict = format!("{outcome} In fresh games: {}", evaluation.verdict);
    let (player, values) = if improved { (spec(&found)?, by_key(&found)) } else { (start.clone(), by_key(&starts)) };
    let report =
        |out: &Path| write_tuning(out, &evaluation.game, &player, &verdict, value_paths(parameters, &path, &found));
    let report = settings.out.as_deref().map(report).transpose()?;
    Ok(Tuning {
        player,
        values,
        improved,
        start: by_key(&starts),
        found: by_key(&found),
        verdict,
        games: played,
        evaluation,
        report,
    })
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
