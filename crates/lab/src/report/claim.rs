//! Which folders a report may go into.

use std::path::Path;

use super::folder::has_results;
use super::page::brand;
use crate::input::read_text;
use crate::store::Claim;
use crate::{Error, Result};

pub(crate) const REPORT_PAGE: &str = "report.html";
const LARGEST_PAGE: u64 = 256 << 20;

/// Claims `out` for the report on `folders`. A run, match or study needs no claim for its own report, which
/// is the same whoever writes it.
pub(super) fn for_report(folders: &[&Path], out: &Path) -> Result<Option<Claim>> {
    let is_within = |folder: &&Path| match (folder.canonicalize(), out.canonicalize()) {
        (Ok(folder), Ok(out)) => folder.starts_with(out),
        _ => false,
    };
    // A tuning's report is made from more than the matches within it.
    let is_own = is_job(out) && folders.iter().all(is_within) && !out.join(super::TUNING_FILE).exists();
    (!is_own).then(|| for_page(out, REPORT_PAGE)).transpose()
}

/// Claims `page`, `plots` and `tables` in a folder that is no job's.
pub(super) fn for_page(out: &Path, page: &str) -> Result<Claim> {
    Claim::name(&out.join("plots"), || match is_job(out) {
        true => Err(Error::input(format!("{} has a report of its own; choose another --out", out.display()))),
        false => check_replaceable(out, page),
    })
}

/// Refuses a folder with a `page`, `plots` or `tables`, unless we wrote that page.
pub(crate) fn check_replaceable(out: &Path, page: &str) -> Result<()> {
    if out.is_file() {
        return Err(Error::input(format!("{} is a file; give --out a folder", out.display())));
    }
    let is_ours = || read_text(&out.join(page), LARGEST_PAGE).is_ok_and(|text| text.contains(&brand().0));
    let mut paths = [page, "plots", "tables"].into_iter().map(|name| out.join(name));
    match paths.find(|path| !Claim::is_vacant(path)) {
        Some(path) if !is_ours() => Err(Error::input(format!(
            "{} exists, and is not from an earlier {page} of Plyground; move it, or choose another --out",
            path.display()
        ))),
        _ => Ok(()),
    }
}

fn is_job(folder: &Path) -> bool {
    Claim::was_taken(folder) || has_results(folder)
}
