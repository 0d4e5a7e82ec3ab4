//! Each player of a round robin against each other.

use maud::Markup;

use super::files::Files;
use super::matches::{has_points, record};
use super::table::{Cell, Table};
use crate::arena::{Evaluation, Lead};

pub(super) fn card(evaluation: &Evaluation, files: &mut Files) -> Markup {
    let labels = evaluation.labels();
    let numbers = (1..=labels.len()).map(|number| format!("against {number}"));
    let cell = |lead: Lead| Cell::lead(lead, evaluation.comparisons()).with_detail(&record(lead.counts));
    let rows = labels.iter().enumerate().map(|(row, label)| {
        let cells = (0..labels.len()).map(|col| evaluation.lead(row, col).map_or(Cell::text("–"), cell));
        [Cell::text(format!("{}. {label}", row + 1))].into_iter().chain(cells).collect()
    });
    let what = if has_points(evaluation) {
        "points less the column's, on the same boards"
    } else {
        "score against the column"
    };
    let note =
        format!("The row's {what}. A cell is tinted where the difference is clear even among all these pairings.");
    let headings = ["Player".into()].into_iter().chain(numbers).collect();
    files.table("Cross table", &note, Table { headings, rows: rows.collect() })
}
