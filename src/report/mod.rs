//! The report on runs and matches: one self-contained page, and its figures as files. It reads only
//! what those jobs stored, and asks a game only for its diagrams.

mod board;
mod cross_table;
mod figure;
mod finals;
mod folder;
mod html;
mod learning;
mod matches;
mod recipe;
mod replay;
mod samples;
mod seeds;
mod sweep;
mod text;

use std::path::{Path, PathBuf};

use crate::Result;
use crate::arena::{Evaluation, Table};
use crate::store::write_atomically;
use figure::Figures;
use folder::Folder;
use replay::Replays;

/// The board of the game that a spec names, if this program has that game.
pub(crate) type OpenGame<'a> = &'a dyn Fn(&str) -> Option<Box<dyn Table>>;

/// Reads run and match folders, or folders of them, writes `out/report.html` and `out/plots/`, and
/// returns the page's path. Nothing is written unless every folder can be read.
pub(crate) fn write(folders: &[&Path], out: &Path, open: OpenGame) -> Result<PathBuf> {
    let folders = folder::read_all(folders)?;
    let recipes = recipe::group(&folders);
    let (mut figures, mut replays) = (Figures::default(), Replays::default());
    let sections = [
        ("Summary", learning::summary(&recipes) + &finals::card(&recipes)),
        ("Learning", learning::curves(&recipes, &mut figures)),
        ("Evaluation", per_evaluation(&folders, |evaluation| results(evaluation, &mut figures))),
        ("What it learned", per_folder(&folders, |folder| learning::heat_maps(folder, &mut figures))),
        ("Sample games", per_evaluation(&folders, |evaluation| samples::section(evaluation, open, &mut replays))),
    ];
    let (title, subtitle) = heading(&folders);
    let page = html::page(&title, &subtitle, &replays.style(), &sections);
    figures.save(&out.join("plots"))?;
    let path = out.join("report.html");
    write_atomically(&path, page.as_bytes())?;
    Ok(path)
}

/// Each folder's part of a section. Where there are several, each is folded under its name.
fn per_folder(folders: &[Folder], mut part: impl FnMut(&Folder) -> String) -> String {
    let parts: Vec<_> = folders.iter().map(|folder| (folder, part(folder))).filter(|part| !part.1.is_empty()).collect();
    let fold = |(index, (folder, part)): (usize, (&Folder, String))| {
        if folders.len() == 1 { part } else { html::folded(&folder.name, &part, index == 0) }
    };
    parts.into_iter().enumerate().map(fold).collect()
}

fn per_evaluation(folders: &[Folder], mut part: impl FnMut(&Evaluation) -> String) -> String {
    per_folder(folders, |folder| folder.evaluation.as_ref().map(&mut part).unwrap_or_default())
}

fn results(evaluation: &Evaluation, figures: &mut Figures) -> String {
    match &evaluation.sweep {
        Some(points) => sweep::section(points, figures),
        None => matches::section(evaluation, figures),
    }
}

fn heading(folders: &[Folder]) -> (String, String) {
    let game = |folder: &Folder| match folder.evaluation.as_ref().and_then(|evaluation| evaluation.sweep.as_ref()) {
        Some(sweep) => format!("{}, with {} varied", folder.game(), sweep.key),
        None => folder.game().into(),
    };
    let games = distinct(folders.iter().map(game)).join(" · ");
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
