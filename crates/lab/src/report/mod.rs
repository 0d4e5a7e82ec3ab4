//! The report on runs and matches: one self-contained page, and its figures and tables as files. It reads only
//! what those jobs stored, and asks a game only for its diagrams.

mod board;
mod claim;
mod cross_table;
mod figure;
mod files;
mod folder;
mod learning;
mod legend;
mod matches;
mod page;
mod recipe;
mod replay;
mod review;
mod samples;
mod seeds;
mod study;
mod sweep;
mod table;
mod text;
mod tuning;

use std::path::{Path, PathBuf};

use maud::{Markup, html};

use crate::arena::{Evaluation, LEARNED, StudyRow, pool};
use crate::dynamic::DynState;
use crate::game::Diagram;
use crate::store::OutFile;
use crate::{Error, Result};
pub(crate) use claim::{REPORT_PAGE, check_replaceable};
use files::Files;
pub(crate) use folder::DIVERGED_FILE;
use folder::Folder;
use legend::Legend;
pub(crate) use replay::CONTENT_POLICY;
use replay::Replays;
pub(crate) use review::ReviewPages;
pub(crate) use study::{StoredSetting, stored_settings};
pub(crate) use tuning::{TUNING_FILE, ValuePath, write_tuning};

/// The folders whose games, maps and evaluations are shown in full. Each has its own report for that.
const MOST_DETAILED: usize = 6;

/// The board of the game that a spec names, if this program has that game.
pub(crate) type OpenGame<'a> = &'a dyn Fn(&str) -> Option<Box<dyn DynState>>;

/// Reads run and match folders, or folders of them, and writes `report.html`, `plots/` and `tables/`
/// in `out`. Returns the page's path, its verdict and its study. Nothing is written unless every
/// folder can be read. `legend` renames curves, each by `OLD=NEW`.
pub(crate) fn write(
    folders: &[&Path],
    out: &Path,
    legend: &[String],
    open: OpenGame,
) -> Result<(PathBuf, String, Vec<StudyRow>)> {
    let (given, (folders, unfinished)) = (folders, folder::read_all(folders)?);
    let _claim = claim::for_report(given, out)?;
    let (mut recipes, mut files, mut replays) = (recipe::group(&folders), Files::default(), Replays::default());
    files.legend = Legend::new(legend);
    recipes.iter_mut().for_each(|recipe| recipe.rename(&mut files.legend));
    let (of_runs, rows) = pool(LEARNED, &recipes.iter().map(study::seed_group).collect::<Vec<_>>());
    let verdicts = verdicts(&folders, of_runs);
    let opening = html! {
        @for verdict in &verdicts { p.verdict { (verdict) } }
        (page::remarks(&[specs(&folders), unfinished].concat()))
        @if folders.iter().filter(|folder| folder.is_run()).count() > 1 { (study::card(&rows, &mut files)) }
    };
    let sections = [
        ("Verdict", opening),
        ("Summary", learning::summary(&recipes, &rows, &mut files)),
        ("Learning", learning::curves(&recipes, &mut files)),
        (
            "Evaluation",
            per_folder(&folders, &mut files, |folder, files| Some(results(folder.evaluation.as_ref()?, files))),
        ),
        ("What it learned", per_folder(&folders, &mut files, |folder, files| Some(learning::heat_maps(folder, files)))),
        (
            "Sample games",
            per_folder(&folders, &mut files, |folder, _| {
                Some(samples::section(folder.evaluation.as_ref()?, open, &mut replays))
            }),
        ),
    ];
    let (title, subtitle) = heading(&folders);
    files.legend.check()?;
    files.save(out, REPORT_PAGE, &page::document(&title, &subtitle, &replays, &sections), true)?;
    Ok((out.join(REPORT_PAGE), verdicts.join("\n"), rows))
}

/// Draws a position into an `.svg` or `.pdf` file.
pub(crate) fn write_position(
    diagram: &Diagram,
    title: &str,
    last_move: Option<&str>,
    path: &Path,
    force: bool,
) -> Result<()> {
    let drawing = figure::position::draw(diagram, last_move);
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "svg" => OutFile::claim(path, force)?.write(figure::svg::file(&drawing, title).as_bytes()),
        "pdf" => OutFile::claim(path, force)?.write(&figure::pdf::file(&drawing)),
        _ => Err(Error::input(format!("{} names no format for a figure; end it in .svg or .pdf", path.display()))),
    }
}

/// One for all the runs together, and one for each match.
fn verdicts(folders: &[Folder], of_runs: String) -> Vec<String> {
    if let [Folder { evaluation: Some(evaluation), .. }] = folders {
        return vec![evaluation.verdict.clone()];
    }
    let matches = folders.iter().filter(|folder| !folder.is_run());
    let matches =
        matches.filter_map(|folder| Some(format!("{}: {}", folder.name, folder.evaluation.as_ref()?.verdict)));
    folders.iter().any(Folder::is_run).then_some(of_runs).into_iter().chain(matches).collect()
}

/// What the labels in the verdict on one match stand for.
fn specs(folders: &[Folder]) -> Vec<String> {
    let [Folder { evaluation: Some(evaluation @ Evaluation { sweep: None, .. }), .. }] = folders else {
        return Vec::new();
    };
    let (labels, pair) = (evaluation.labels(), evaluation.main_pair());
    pair.into_iter()
        .flatten()
        .map(|player| format!("{} is {}", labels[player], evaluation.players[player].spec))
        .collect()
}

/// Each folder's part of a section. Where there are several, each is folded under its name.
fn per_folder(
    folders: &[Folder],
    files: &mut Files,
    mut part: impl FnMut(&Folder, &mut Files) -> Option<Markup>,
) -> Markup {
    if let [only] = folders {
        return part(only, files).unwrap_or_default();
    }
    let mut parts = Vec::new();
    for folder in folders.iter().take(MOST_DETAILED) {
        files.prefix = text::shorten(&folder.name, 40);
        parts.extend(part(folder, files).filter(|part| !part.0.is_empty()).map(|part| (&folder.name, part)));
    }
    files.prefix.clear();
    html! {
        @for (index, (name, part)) in parts.iter().enumerate() { details open[index == 0] { summary { (name) } (part) } }
        @if folders.len() > MOST_DETAILED && !parts.is_empty() { p.note { "For the other folders, see the report.html in each." } }
    }
}

fn results(evaluation: &Evaluation, files: &mut Files) -> Markup {
    let Some(sweep) = &evaluation.sweep else { return matches::section(evaluation, files) };
    let summary = match &evaluation.study[..] {
        [] => sweep::plots(sweep, files),
        rows => html! { (study::card(rows, files)) (page::grid([study::plot(rows, files)], false)) },
    };
    html! { (summary) (sweep::tables(sweep, evaluation.comparisons(), files)) }
}

fn heading(folders: &[Folder]) -> (String, String) {
    let game = |folder: &Folder| match folder.evaluation.as_ref().and_then(|evaluation| evaluation.sweep.as_ref()) {
        Some(sweep) => format!("{}, with {} varied", folder.game(), sweep.key),
        None => folder.game().into(),
    };
    let games = text::shorten(&distinct(folders.iter().map(game)).join(" · "), 400);
    match folders {
        [only] => (only.name.clone(), games),
        [a, b] => (format!("{} and {}", a.name, b.name), games),
        _ if folders.iter().all(Folder::is_run) => (format!("{} runs", folders.len()), games),
        _ => (format!("{} results", folders.len()), games),
    }
}

/// Each item once, in the order of first appearance.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
