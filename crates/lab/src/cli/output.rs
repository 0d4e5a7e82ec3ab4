//! Results to stdout, logs to stderr.

use std::io::{ErrorKind, Write};

use serde::Serialize;

use super::Context;
pub(super) use crate::shell::quote;
use crate::{Error, Result};

impl Context {
    /// Prints a result: as JSON under `--json`, and otherwise as `text` words it.
    pub(super) fn show<T: Serialize>(&self, result: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        if self.json {
            print(&serde_json::to_string_pretty(result).map_err(|error| Error::failed(error.to_string()))?)
        } else {
            print(&text(result))
        }
    }
}

/// Prints whole lines to stdout. A reader that has gone, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::failed(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Prints a line to stderr. There is nowhere to report a failure to.
pub(super) fn log(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Lays out rows in columns. Columns whose index is in `left` are flush left, the others right.
pub(super) fn table(rows: &[Vec<String>], left: &[usize]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    rows.iter().map(|row| table_row(row, &widths, left)).collect()
}

/// One line of a [`table`] whose columns have these widths.
pub(super) fn table_row(row: &[String], widths: &[usize], left: &[usize]) -> String {
    let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, &width))| {
        if left.contains(&column) { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
    });
    cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
}

/// A count or rate in three or four digits: `512`, `48.1k`, `20.3M`.
pub(super) fn compact(number: f64) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| number >= unit) {
        Some((unit, suffix)) => format!("{:.1}{suffix}", number / unit),
        None if number < 10.0 && number.fract() != 0.0 => format!("{number:.1}"),
        None => format!("{number:.0}"),
    }
}
