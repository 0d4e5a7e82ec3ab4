//! Sorting runs into recipes. Runs whose configs differ only in seed are samples of one recipe.

use std::collections::BTreeSet;

use super::folder::{Folder, Settings};
use super::legend::Legend;

/// The keys that do not change what is being tried.
const INCIDENTAL: [&str; 2] = ["seed", "out"];
/// With more differing keys than this, the folders' names make better labels.
const MOST_KEYS_IN_A_LABEL: usize = 2;

pub(super) struct Recipe<'a> {
    pub label: String,
    /// Its values for the keys in which the recipes differ.
    pub differences: String,
    /// At least one, each with another seed. Runs that diverged are here only if all did.
    pub runs: Vec<&'a Folder>,
    pub diverged: usize,
}

impl Recipe<'_> {
    pub fn game(&self) -> &str {
        self.runs[0].game()
    }

    /// What a study calls it.
    pub fn setting(&self) -> &str {
        if self.differences.is_empty() { &self.label } else { &self.differences }
    }

    pub fn has_final_match(&self) -> bool {
        self.runs.iter().any(|run| !run.diverged && run.final_match().is_some())
    }

    /// The user may name it by its setting, its label or any of its folders.
    pub fn rename(&mut self, legend: &mut Legend) {
        let folders = self.runs.iter().map(|run| run.name.as_str());
        if let Some(name) =
            legend.setting(&[self.setting(), &self.label].into_iter().chain(folders).collect::<Vec<_>>())
        {
            (self.label, self.differences) = (name, String::new());
        }
    }
}

fn essential(settings: &Settings) -> impl Iterator<Item = (&String, &String)> {
    settings.iter().filter(|(key, _)| !INCIDENTAL.contains(&key.as_str()))
}

/// A repeat of a seed is no independent sample, and would narrow the interval falsely.
fn another_sample(a: &Folder, b: &Folder) -> bool {
    let seeds = a.settings.get("seed").zip(b.settings.get("seed"));
    seeds.is_some_and(|(a, b)| a != b) && essential(&a.settings).eq(essential(&b.settings))
}

pub(super) fn group(folders: &[Folder]) -> Vec<Recipe<'_>> {
    let mut groups: Vec<Vec<&Folder>> = Vec::new();
    for run in folders.iter().filter(|folder| folder.is_run()) {
        match groups.iter_mut().find(|runs| runs.iter().all(|other| another_sample(run, other))) {
            Some(runs) => runs.push(run),
            None => groups.push(vec![run]),
        }
    }
    let set_aside = |runs: &mut Vec<&Folder>| {
        let diverged = runs.iter().filter(|run| run.diverged).count();
        if diverged < runs.len() {
            runs.retain(|run| !run.diverged);
        }
        diverged
    };
    let diverged: Vec<usize> = groups.iter_mut().map(set_aside).collect();
    let mut varying: BTreeSet<&String> = groups.iter().flat_map(|runs| runs[0].settings.keys()).collect();
    varying.retain(|&key| groups.iter().any(|runs| runs[0].settings.get(key) != groups[0][0].settings.get(key)));
    let recipe = |runs: &Vec<&'_ Folder>| {
        let differing = essential(&runs[0].settings).filter(|(key, _)| varying.contains(key));
        let differences: Vec<String> = differing.map(|(key, value)| format!("{key}={value}")).collect();
        let label = match runs.len() {
            1 => runs[0].name.clone(),
            seeds if groups.len() == 1 => format!("mean of {seeds} seeds"),
            seeds if (1..=MOST_KEYS_IN_A_LABEL).contains(&differences.len()) => {
                format!("{} ({seeds} seeds)", differences.join(" "))
            }
            seeds => format!("{} … ({seeds} seeds)", runs[0].name),
        };
        (label, differences.join(" "))
    };
    let labels: Vec<_> = groups.iter().map(recipe).collect();
    let recipes = labels.into_iter().zip(groups).zip(diverged);
    recipes.map(|(((label, differences), runs), diverged)| Recipe { label, differences, runs, diverged }).collect()
}
