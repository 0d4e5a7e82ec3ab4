//! A tuning's folder: its settings, and its path as a header line and then a line of JSON for each step.

use std::path::{Path, PathBuf};

use super::TuneSettings;
use super::spsa::Step;
use crate::arena::Header;
use crate::input::read_text;
use crate::jobs::base_folder;
use crate::report::TUNING_FILE;
use crate::store::{Claim, append, write_atomically};
use crate::{Error, Result};

const PATH_FILE: &str = "path.jsonl";
const LARGEST_FILE: u64 = 2 << 30;

pub(super) struct Folder {
    path_file: PathBuf,
    _claim: Claim,
}

impl Folder {
    /// Takes an empty folder, or that of the tuning to resume, whose steps are added to `path`. `start` is the
    /// player's spec.
    pub fn claim(
        out: &Path,
        settings: &TuneSettings,
        start: &str,
        header: &Header,
        path: &mut Vec<Step>,
    ) -> Result<Self> {
        let refuse = |problem| Err(Error::input(format!("{} {problem}", out.display())));
        let _claim = Claim::folder(out, || match (out.join(TUNING_FILE).exists(), settings.resume) {
            (true, true) => Ok(()),
            (true, false) => refuse("already holds a tuning; add --resume, or use another folder"),
            (false, _) => refuse("is not empty, and holds no tuning; use another folder"),
        })?;
        let path_file = out.join(PATH_FILE);
        header.check(&path_file)?;
        let stored = if path_file.exists() { read_text(&path_file, LARGEST_FILE)? } else { String::new() };
        let mut whole = line(header);
        // A crash may have cut the last line short, or left zeros where lines never reached the disk.
        let lines =
            stored.split_inclusive('\n').skip(1).take_while(|line| line.ends_with('\n') && !line.contains('\0'));
        for (number, text) in (2..).zip(lines) {
            let fits = |step: &Step| step.values.keys().eq(path[0].values.keys());
            let step = serde_json::from_str(text).ok().filter(fits).ok_or_else(|| {
                Error::reading(
                    &path_file,
                    format!("line {number} is damaged; delete it and all after it to resume there"),
                )
            })?;
            whole += text;
            path.push(step);
        }
        write_atomically(&out.join(TUNING_FILE), settings.to_toml()?.as_bytes())?;
        base_folder::remember(out, &[start.into()], None)?;
        write_atomically(&path_file, whole.as_bytes())?;
        Ok(Self { path_file, _claim })
    }

    pub fn add(&self, step: &Step) -> Result<()> {
        append(&self.path_file, line(step).as_bytes())
    }
}

fn line(value: &impl serde::Serialize) -> String {
    format!("{}\n", serde_json::json!(value))
}
