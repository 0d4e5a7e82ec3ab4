//! The folder that a run or match was started from, so that its players' relative model paths still
//! lead to the same files when it is resumed from another.

use std::path::{Path, PathBuf};

use crate::input::read_text;
use crate::players::MODEL_KEYS;
use crate::store::write_atomically;
use crate::{Result, Spec};

const FILE: &str = "started-in.txt";
const LONGEST_PATH: u64 = 1 << 16;

/// Notes the working folder in `folder`, if any of `players` has a relative path.
pub(super) fn remember(folder: &Path, players: &[String]) -> Result<()> {
    let is_relative = |name: &str| {
        let run = name.rsplit_once('@').map_or(name, |(run, _)| run);
        Path::new(name).is_relative() && (Path::new(name).exists() || Path::new(run).is_dir())
    };
    let mut specs = players.iter().filter_map(|player| Spec::parse("player", player).ok());
    let needed = specs.any(|spec| MODEL_KEYS.iter().filter_map(|key| spec.text(key)).any(is_relative));
    match std::env::current_dir() {
        Ok(here) if needed => write_atomically(&folder.join(FILE), format!("{}\n", here.display()).as_bytes()),
        _ => Ok(()),
    }
}

/// What [`remember`] noted; an empty path, which stands for the working folder, if nothing.
pub(super) fn recall(folder: Option<&Path>) -> PathBuf {
    let text = folder.and_then(|folder| read_text(&folder.join(FILE), LONGEST_PATH).ok());
    text.unwrap_or_default().trim_end_matches(['\r', '\n']).into()
}
