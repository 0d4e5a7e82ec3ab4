//! The report of `tune`: the verdict, and the path of each value.

use std::path::{Path, PathBuf};

use maud::html;

use super::figure::{Chart, Lines, Point, Series};
use super::files::Files;
use super::table::{Cell, Table};
use super::{REPORT_PAGE, Replays, page};
use crate::Result;

/// A tuning's folder has this file, with its settings.
pub(crate) const TUNING_FILE: &str = "tune.toml";
const MOST_POINTS: usize = 500;

pub(crate) struct ValuePath {
    pub key: String,
    /// Both ends of its range, its start, and the value found.
    pub texts: [String; 4],
    /// The games played, and the value after them.
    pub points: Vec<(u64, f64)>,
}

/// Returns the page's path.
pub(crate) fn write_tuning(
    out: &Path,
    game: &str,
    player: &str,
    verdict: &str,
    paths: Vec<ValuePath>,
) -> Result<PathBuf> {
    let mut files = Files::default();
    let rows = paths.iter().map(|path| [&path.key].into_iter().chain(&path.texts).map(Cell::text).collect());
    let values = files.table("Values", "", Table::new(&["setting", "from", "to", "start", "found"], rows));
    let opening = html! { p.verdict { (verdict) } ul.remarks { li { "The player to use is " (player) } } (values) };
    let plot = |ValuePath { key, points, .. }: ValuePath| {
        let shown = points.iter().rev().step_by(points.len().div_ceil(MOST_POINTS));
        let points = shown.map(|&(games, y)| Point { x: games as f64, y, interval: None }).collect();
        let series = vec![Series { name: key.clone(), colour: 0, points }];
        let lines = Lines { x_label: "games".into(), y_label: key.clone(), series, ..Lines::default() };
        files.figure(&format!("path {key}"), &key, "", Chart::Lines(lines))
    };
    let note = "The value found is the mean of the second half. A switch is off at 0 and on at 1.";
    let plots = html! { p.note { (note) } (page::grid(paths.into_iter().map(plot), false)) };
    let page = page::document("Tuning", game, &Replays::default(), &[("Verdict", opening), ("Paths", plots)]);
    files.save(out, REPORT_PAGE, &page, true).map(|()| out.join(REPORT_PAGE))
}
