//! A study's runs, sorted by setting, and its table.

use std::path::{Path, PathBuf};

use maud::Markup;

use super::distinct;
use super::figure::{Chart, Point, Ranking, Scale};
use super::files::Files;
use super::folder::{self, Folder};
use super::recipe::{self, Recipe};
use super::table::{Cell, Table};
use crate::Result;
use crate::arena::{RunResults, SeedGroup, StudyRow};
use crate::numbers::fixed;

/// The runs of one setting in a study's folder.
pub(crate) struct StoredSetting {
    pub name: String,
    /// The folders of those that did not diverge.
    pub runs: Vec<PathBuf>,
    pub diverged: usize,
}

/// The runs below `study`, in the groups that its report has.
pub(crate) fn stored_settings(study: &Path) -> Result<Vec<StoredSetting>> {
    let mut found = Vec::new();
    folder::search(study, 0, &mut found);
    found.retain(|run| run != study && run.join("metrics.jsonl").is_file());
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let (folders, _) = folder::read_all(&found.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let stored = |recipe: &Recipe| {
        let runs = recipe.runs.iter().filter(|run| !run.diverged).map(|run| run.path.clone()).collect();
        StoredSetting { name: recipe.setting().into(), runs, diverged: recipe.diverged }
    };
    Ok(recipe::group(&folders).iter().map(stored).collect())
}

/// A final match and a progress match have different budgets, so they are never averaged.
pub(super) fn seed_group<'a>(recipe: &Recipe<'a>) -> SeedGroup<'a> {
    let results = |run: &&'a Folder| {
        let last = run.lines().last();
        let mut results = match run.final_match() {
            Some((evaluation, player)) => RunResults::of_match(evaluation, player, &evaluation.labels()),
            None if recipe.has_final_match() => return None,
            None => {
                let games = run.settings.get("progress.games").and_then(|games| games.parse().ok());
                RunResults::of_progress(last.map_or(&[], |line| &line.scores), games.unwrap_or(0))
            }
        };
        results.cpu_seconds = last.map(|line| line.cpu_seconds);
        Some(results)
    };
    let runs = recipe.runs.iter().filter(|run| !run.diverged).filter_map(results).collect();
    SeedGroup { setting: recipe.setting().into(), runs, diverged: recipe.diverged }
}

pub(super) fn card(rows: &[StudyRow], files: &mut Files) -> Markup {
    let columns = distinct(rows.iter().flat_map(|row| &row.results).map(|result| result.name.as_str()));
    let cells = |row: &StudyRow| {
        let result = |name: &&str| {
            let (place, result) = row.results.iter().enumerate().find(|(_, result)| result.name == *name)?;
            let side = row.stronger.filter(|_| place == 0).map(|stronger| stronger.cmp(&!stronger));
            Some(Cell::estimate(Point::estimate(result.value, result.ci), result.kind.decimals(), side))
        };
        let worst = row.worst.zip(row.results.first());
        let worst = worst.map(|(worst, main)| Cell::number(fixed(worst, main.kind.decimals()), worst));
        let results = columns.iter().map(result).chain([worst]).map(|cell| cell.unwrap_or(Cell::text("–")));
        let first = [
            Cell::text(files.legend.name(&row.setting)),
            Cell::count(row.runs as u64),
            Cell::count(row.diverged as u64),
        ];
        first.into_iter().chain(results).collect()
    };
    let headings = [&["Setting", "Runs", "Diverged"], &columns[..], &["Worst seed"]].concat();
    let note = "Means across seeds, from the final match where there is one. With several runs, the interval is across \
                their seeds. The tint and the worst seed are for a row's main opponent.";
    let table = Table::new(&headings, rows.iter().map(cells));
    files.table("Study", note, table)
}

/// The main result of each setting.
pub(super) fn plot(rows: &[StudyRow], files: &mut Files) -> Markup {
    let Some(main) = rows.iter().find_map(|row| row.results.first()) else { return Markup::default() };
    let point =
        |row: &StudyRow| Some((row.setting.clone(), Point::estimate(row.results.first()?.value, row.results[0].ci)));
    let ranking =
        Ranking { label: main.name.clone(), scale: Scale::Linear, rows: rows.iter().filter_map(point).collect() };
    files.figure("settings", "Each setting across its seeds", "", Chart::Ranking(ranking))
}
