//! A study's folder in place of a model, which stands for each of its runs.

use std::path::Path;

use super::sweep::PointSpecs;
use crate::arena::{Evaluation, RunResults, SeedGroup, Sweep, pool, shared_labels};
use crate::jobs::Games;
use crate::model::MODEL_FILE;
use crate::players::MODEL_KEYS;
use crate::report::{StoredSetting, stored_settings};
use crate::{Error, Result, Spec};

const MOST_MATCHES: usize = 1000;

/// The settings whose runs each play a match.
pub(super) struct Study {
    /// The first player that names it.
    player: usize,
    /// For each setting at each point of the user's own sweep: its name, its matches and its diverged runs.
    groups: Vec<(String, usize, usize)>,
}

/// If a player names a study, replaces each of the `points` with one for each run, under the key `run`.
/// A relative folder is looked for in `base` first.
pub(super) fn expand(
    games: &Games,
    keys: &mut Vec<String>,
    points: &mut Vec<PointSpecs>,
    base: &Path,
) -> Result<Option<Study>> {
    let enter = |player: &String| games.open(&points[0].game)?.entrant(player, false);
    let Some((player, name, settings)) = find(&points[0].players, base, &|player| enter(player).is_ok())? else {
        return Ok(None);
    };
    let runs: usize = settings.iter().map(|setting| setting.runs.len()).sum();
    if runs == 0 {
        return Err(Error::input(format!("every run in {name} has diverged, so it has no model to play")));
    } else if runs * points.len() > MOST_MATCHES {
        return Err(Error::input(format!(
            "the runs in {name} would play more than the limit of {MOST_MATCHES} matches"
        )));
    }
    let mut groups = Vec::new();
    for point in std::mem::take(points) {
        let swept: String = keys.iter().zip(&point.values).map(|(key, value)| format!(" {key}={value}")).collect();
        for setting in &settings {
            groups.push((format!("{}{swept}", setting.name), setting.runs.len(), setting.diverged));
            for (place, run) in setting.runs.iter().enumerate() {
                let players = point.players.iter().map(|text| with_run(text, &name, run)).collect::<Result<_>>()?;
                let values = [vec![run.display().to_string().replace(',', " ")], point.values.clone()].concat();
                // Seeds that shared their openings would share their luck, which an interval across them cannot see.
                let seed = point.seed.wrapping_add(place as u64);
                points.push(PointSpecs { values, game: point.game.clone(), players, seed });
            }
        }
    }
    keys.insert(0, "run".into());
    Ok(Some(Study { player, groups }))
}

/// The first player that names a study, that name, and its settings with their runs' paths within it.
/// A spec that `plays` as it stands names none, even if a folder is called `learned` or `handcrafted`.
fn find(
    players: &[String],
    base: &Path,
    plays: &dyn Fn(&String) -> bool,
) -> Result<Option<(usize, String, Vec<StoredSetting>)>> {
    let mut found: Option<(usize, String, _)> = None;
    for (player, text) in players.iter().enumerate() {
        let spec = Spec::parse("player", text)?;
        for (name, _) in MODEL_KEYS.iter().filter_map(|key| spec.text(key)).map(without_time) {
            let folder = Some(base.join(name)).filter(|path| path.is_dir()).unwrap_or(name.into());
            let is_known = found.as_ref().is_some_and(|(_, known, _)| known == name);
            if is_known || !folder.is_dir() || folder.join(MODEL_FILE).exists() || plays(text) {
                continue;
            }
            let mut settings = stored_settings(&folder)?;
            for run in settings.iter_mut().flat_map(|setting| &mut setting.runs) {
                *run = run.strip_prefix(&folder).unwrap_or(run).into();
            }
            if settings.is_empty() {
                continue;
            }
            if let Some((_, other, _)) = found.replace((player, name.into(), settings)) {
                return Err(Error::input(format!(
                    "both {other} and {name} are studies; to compare them, name the folder that holds both, against one opponent"
                )));
            }
        }
    }
    Ok(found)
}

/// `STUDY@30s` as the folder and `@30s`.
fn without_time(reference: &str) -> (&str, &str) {
    let at = reference.rfind('@').filter(|_| !Path::new(reference).exists());
    reference.split_at(at.unwrap_or(reference.len()))
}

fn with_run(player: &str, study: &str, run: &Path) -> Result<String> {
    let mut spec = Spec::parse("player", player)?;
    let mut text = player.to_owned();
    for key in MODEL_KEYS {
        if let Some((_, time)) = spec.text(key).map(without_time).filter(|(name, _)| *name == study) {
            spec.set(key, format!("{}{time}", Path::new(study).join(run).display()));
            text = spec.to_string();
        }
    }
    Ok(text)
}

impl Study {
    /// Gives `evaluation` the verdict and the rows, from the matches that were played to their end.
    pub fn conclude(&self, evaluation: &mut Evaluation) {
        let Some(Sweep { points, .. }) = &evaluation.sweep else { return };
        let matches: Vec<&Evaluation> =
            points.iter().map(|point| &point.evaluation).filter(|own| !own.interrupted).collect();
        let (labels, mut left) = (shared_labels(&matches), matches.iter());
        let group = |(setting, runs, diverged): &(String, usize, usize)| {
            let runs = left.by_ref().take(*runs).map(|own| RunResults::of_match(own, self.player, &labels)).collect();
            SeedGroup { setting: setting.clone(), runs, diverged: *diverged }
        };
        let groups: Vec<SeedGroup> = self.groups.iter().map(group).collect();
        (evaluation.verdict, evaluation.study) = pool(labels.get(self.player).map_or("", String::as_str), &groups);
    }
}
