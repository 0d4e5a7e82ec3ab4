//! The folder that a run or match was started from, so that its relative paths of models and data still
//! lead to the same files when it is resumed from another.

use std::path::{Path, PathBuf};

use crate::input::read_text;
use crate::players::MODEL_KEYS;
use crate::store::write_atomically;
use crate::{Result, Spec};

const FILE: &str = "started-in.txt";
const LONGEST_PATH: u64 = 1 << 16;

/// Notes the working folder in `folder`, once, if any of `paths` or of `players` has a relative path.
pub(super) fn remember<'a>(folder: &Path, players: &[String], paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let is_relative = |name: &str| {
        let run = name.rsplit_once('@').map_or(name, |(run, _)| run);
        Path::new(name).is_relative() && (Path::new(name).exists() || Path::new(run).is_dir())
    };
    let mut specs = players.iter().filter_map(|player| Spec::parse("player", player).ok());
    let needed = paths.into_iter().any(is_relative)
        || specs.any(|spec| MODEL_KEYS.iter().filter_map(|key| spec.text(key)).any(is_relative));
    match std::env::current_dir() {
        Ok(here) if needed && !folder.join(FILE).exists() => {
            write_atomically(&folder.join(FILE), format!("{}\n", here.display()).as_bytes())
        }
        _ => Ok(()),
    }
}

/// What [`remember`] noted, or an empty path if that is nothing or the working folder.
pub(super) fn recall(folder: Option<&Path>) -> PathBuf {
    let text = folder.and_then(|folder| read_text(&folder.join(FILE), LONGEST_PATH).ok());
    let base = text.map(|text| PathBuf::from(text.trim_end_matches(['\r', '\n'])));
    base.filter(|base| !std::env::current_dir().is_ok_and(|here| here == *base)).unwrap_or_default()
}
