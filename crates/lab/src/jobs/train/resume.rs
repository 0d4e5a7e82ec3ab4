//! Which settings may change when a run is resumed.

use std::collections::BTreeMap;
use std::path::Path;

use toml::{Table, Value};

use crate::input::{ConfigText, excerpt};
use crate::train::{Config, RunFolder};
use crate::{Error, Result};

/// The keys that do not change what a round learns. `from` matters only before the first.
const FREE: [&str; 5] = ["version", "budget", "threads", "checkpoint", "from"];

/// Refuses to go on with the run in `folder` under other settings, and names each that differs.
pub(super) fn check_same(folder: &Path, stored: &Config, wanted: &Config) -> Result<()> {
    let (stored, wanted) = (fixed_settings(stored)?, fixed_settings(wanted)?);
    let show = |value: Option<&Value>| value.map_or("unset".into(), |value| excerpt(&value.to_string()));
    let keys = stored.keys().chain(wanted.keys().filter(|key| !stored.contains_key(*key)));
    let conflicts: Vec<String> = keys
        .filter(|key| stored.get(*key) != wanted.get(*key))
        .map(|key| format!("`{key}` is {}, not {}", show(stored.get(key)), show(wanted.get(key))))
        .collect();
    if conflicts.is_empty() {
        return Ok(());
    }
    let in_folder = RunFolder::config_in(folder).and_then(|path| Config::parse(&ConfigText::read(&path).ok()?).ok());
    let was_edited = in_folder.is_some_and(|config| fixed_settings(&config).is_ok_and(|settings| settings != stored));
    let folder = folder.display();
    let fix = match was_edited {
        true => "Its config.toml has been edited: undo that".into(),
        false => format!("Go on with `plyground train --resume --out {folder}`"),
    };
    Err(Error::input(format!(
        "cannot resume {folder} with other settings: its {}. Only the budget, `threads`, `checkpoint` and \
         `progress.every` may change. {fix}, or start a new run from its model with --from",
        conflicts.join("; its ")
    )))
}

/// By dotted key.
fn fixed_settings(config: &Config) -> Result<BTreeMap<String, Value>> {
    let root = Table::try_from(config).map_err(|error| Error::failed(error.to_string()))?;
    let mut open: Vec<(String, Value)> = root.into_iter().filter(|(key, _)| !FREE.contains(&key.as_str())).collect();
    let mut settings = BTreeMap::new();
    while let Some((key, value)) = open.pop() {
        match value {
            Value::Table(table) => {
                open.extend(table.into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)))
            }
            value => settings.extend([(key, value)]),
        }
    }
    // `data.checksum` tells whether the data is the same, wherever it is now.
    settings.retain(|key, _| !["progress.every", "data.path", "data.passes"].contains(&key.as_str()));
    Ok(settings)
}
