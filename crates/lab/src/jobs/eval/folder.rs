//! A match's folder: its settings, its games, its results and its report.

use std::path::{Path, PathBuf};

use super::EvalSettings;
use crate::arena::{Evaluation, Header};
use crate::jobs::{Games, base_folder, report_with};
use crate::store::{Claim, write_atomically};
use crate::{Error, Result};

pub(super) const SETTINGS: &str = "match.toml";

pub(super) struct Folder {
    path: PathBuf,
    sweep: bool,
    /// The settings, until they are stored.
    unsaved: Option<String>,
    _claim: Claim,
}

impl Folder {
    /// Takes the folder of `settings`, if they name one: an empty one, or that of the match to resume.
    pub fn claim(settings: &EvalSettings, headers: &[Header], sweep: bool) -> Result<Option<Self>> {
        let Some(path) = &settings.out else {
            return if settings.resume {
                Err(Error::input("--resume needs the match's folder; add --out DIR"))
            } else {
                Ok(None)
            };
        };
        let config = settings.to_toml()?;
        let _claim = Claim::folder(path, || check_own(path, settings, sweep))?;
        let mut folder = Self { path: path.clone(), sweep, unsaved: Some(config), _claim };
        for (index, header) in headers.iter().enumerate() {
            header.check(&folder.records(index))?;
        }
        if !path.join(SETTINGS).exists() {
            folder.save_settings()?;
            base_folder::remember(path, &settings.players, None)?;
        }
        Ok(Some(folder))
    }

    /// A resume calls this only once it has games to play, so that `match.toml` still repeats the
    /// match after one that had none.
    pub fn save_settings(&mut self) -> Result<()> {
        self.unsaved.take().map_or(Ok(()), |config| write_atomically(&self.path.join(SETTINGS), config.as_bytes()))
    }

    /// The file of the games at one point of the sweep, or of the only match.
    pub fn records(&self, point: usize) -> PathBuf {
        records(&self.path, self.sweep, point)
    }

    pub fn finish(self, games: &Games, evaluation: &Evaluation) -> Result<()> {
        evaluation.save(&self.path.join(Evaluation::FILE))?;
        report_with(games, &[&self.path], None).map(drop)
    }
}

fn records(folder: &Path, sweep: bool, point: usize) -> PathBuf {
    folder.join(if sweep { format!("games-{}.jsonl", point + 1) } else { "games.jsonl".into() })
}

/// The header of the first games of the match that `settings` resume.
pub(super) fn stored_header(settings: &EvalSettings) -> Option<Header> {
    let folder = settings.out.as_ref().filter(|_| settings.resume)?;
    [false, true].into_iter().find_map(|sweep| Header::read(&records(folder, sweep, 0)))
}

/// Refuses a folder that holds anything but a match that `settings` may resume.
fn check_own(path: &Path, settings: &EvalSettings, sweep: bool) -> Result<()> {
    let problem = match path.join(SETTINGS).exists() {
        false => "is not empty, and holds no match; use another folder",
        true if !settings.resume => "already holds a match; add --resume, or use another folder",
        true if !records(path, !sweep, 0).exists() => return Ok(()),
        true => "holds a match that differs in `sweep`, or in naming a study; resume with the same settings",
    };
    Err(Error::input(format!("{} {problem}", path.display())))
}
