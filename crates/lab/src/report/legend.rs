//! The user's own names for the curves of a report.

use std::collections::BTreeSet;

use crate::input::excerpt;
use crate::{Error, Result};

/// Renamings, each `OLD=NEW`. Either side may have a `=` of its own, like `learner.step=2.0=λ=1`,
/// so a renaming is matched against the names that the report has.
#[derive(Default)]
pub(super) struct Legend {
    /// Each with whether it has matched.
    renamings: Vec<(String, bool)>,
    names: BTreeSet<String>,
    /// The new names of settings, which are not renamed again where they name a curve.
    settled: BTreeSet<String>,
}

impl Legend {
    pub fn new(renamings: &[String]) -> Self {
        Self { renamings: renamings.iter().map(|text| (text.clone(), false)).collect(), ..Self::default() }
    }

    /// What to call a curve or a row.
    pub fn name(&mut self, old: &str) -> String {
        if self.settled.contains(old) { None } else { self.renamed(&[old]) }.unwrap_or_else(|| old.into())
    }

    /// The new name of a setting that is known by any of `names`, if it has one.
    pub fn setting(&mut self, names: &[&str]) -> Option<String> {
        self.renamed(names).inspect(|new| self.settled.extend([new.clone()]))
    }

    fn renamed(&mut self, names: &[&str]) -> Option<String> {
        self.names.extend(names.first().map(|&name| name.into()));
        let mut found = None;
        for (renaming, matched) in &mut self.renamings {
            let new_name = |old: &&str| Some(renaming.strip_prefix(*old)?.trim_start().strip_prefix('=')?.trim());
            if let Some(new) = names.iter().filter_map(new_name).find(|new| !new.is_empty()) {
                (found, *matched) = (Some(new.into()), true);
            }
        }
        found
    }

    /// Refuses a renaming that matched nothing.
    pub fn check(&self) -> Result<()> {
        let Some((unused, _)) = self.renamings.iter().find(|(_, matched)| !matched) else { return Ok(()) };
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        Err(Error::input(format!(
            "the legend `{}` renames nothing; write OLD=NEW, where OLD is one of: {}",
            excerpt(unused),
            super::text::one_line(&names.join("; "))
        )))
    }
}
