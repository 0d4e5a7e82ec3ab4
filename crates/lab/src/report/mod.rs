//! The report on runs and matches: one self-contained page, and its figures and tables as files. It reads only
//! what those jobs stored, and asks a game only for its diagrams.

mod board;
mod claim;
mod cross_table;
mod figure;
mod files;
mod folder;
mod html;
mod learning;
mod matches;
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

use crate::arena::Evaluation;
use crate::dynamic::DynState;
use crate::game::Diagram;
use crate::store::OutFile;
use crate::{Error, Result};
pub(crate) use claim::{REPORT_PAGE, check_replaceable};
use files::Files;
pub(crate) use folder::DIVERGED_FILE;
use folder::Folder;
pub(crate) use replay::CONTENT_POLICY;
use replay::Replays;
pub(crate) use review::ReviewPages;
use study::Setting;
pub use study::StudyRow;
pub(crate) use tuning::{TUNING_FILE, ValuePath, write_tuning};

/// The folders whose games, maps and evaluations are shown in full. Each has its own report for that.
const MOST_DETAILED: usize = 6;

/// The board of the game that a spec names, if this program has that game.
pub(crate) type OpenGame<'a> = &'a dyn Fn(&str) -> Option<Box<dyn DynState>>;

/// Reads run and match folders, or folders of them, and writes `report.html`, `plots/` and `tables/`
/// in `out`. Returns the page's path, its verdict and its study. Nothing is written unless every
/// folder can be read.
pub(crate) fn write(folders: &[&Path], out: &Path, open: OpenGame) -> Result<(PathBuf, String, Vec<StudyRow>)> {
    let (given, (folders, unfinished)) = (folders, folder::read_all(folders)?);
    let _claim = claim::for_report(given, out)?;
    let recipes = recipe::group(&folders);
    let settings: Vec<Setting> = recipes.iter().map(Setting::of).collect();
    let (mut files, mut replays) = (Files::default(), Replays::default());
    let verdicts = verdicts(&folders, &settings);
    let mut opening: String = verdicts.iter().map(|verdict| html::paragraph("verdict", verdict)).collect();
    opening += &html::remarks(&[specs(&folders), unfinished].concat());
    if folders.iter().filter(|folder| folder.is_run()).count() > 1 {
        opening += &study::card(&settings, &mut files);
    }
    let sections = [
        ("Verdict", opening),
        ("Summary", learning::summary(&recipes, &mut files)),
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
    let page = html::page(&title, &subtitle, &replays.style(), &sections);
    files.save(out, REPORT_PAGE, &page, true)?;
    Ok((out.join(REPORT_PAGE), verdicts.join("\n"), settings.into_iter().map(|setting| setting.row).collect()))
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
fn verdicts(folders: &[Folder], settings: &[Setting]) -> Vec<String> {
    if let [Folder { evaluation: Some(evaluation), .. }] = folders {
        return vec![evaluation.verdict.clone()];
    }
    let matches = folders.iter().filter(|folder| !folder.is_run());
    let matches =
        matches.filter_map(|folder| Some(format!("{}: {}", folder.name, folder.evaluation.as_ref()?.verdict)));
    (!settings.is_empty()).then(|| study::verdict(settings)).into_iter().chain(matches).collect()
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
    mut part: impl FnMut(&Folder, &mut Files) -> Option<String>,
) -> String {
    if let [only] = folders {
        return part(only, files).unwrap_or_default();
    }
    let mut section = String::new();
    for folder in folders.iter().take(MOST_DETAILED) {
        files.prefix = text::shorten(&folder.name, 40);
        if let Some(part) = part(folder, files).filter(|part| !part.is_empty()) {
            section += &html::folded(&folder.name, &part, section.is_empty());
        }
    }
    files.prefix.clear();
    if folders.len() > MOST_DETAILED && !section.is_empty() {
        section += &html::paragraph("note", "For the other folders, see the report.html in each.");
    }
    section
}

fn results(evaluation: &Evaluation, files: &mut Files) -> String {
    match &evaluation.sweep {
        Some(points) => sweep::section(points, files),
        None => matches::section(evaluation, files),
    }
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
