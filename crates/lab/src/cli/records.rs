//! What the commands that read or write files of games share.

use std::path::Path;

use super::Context;
use super::output::log;
use crate::Result;
use crate::jobs::{self, GameRecord, RecordFile, Setup};
use crate::records::Format;
use crate::store::OutFile;

#[derive(clap::Args)]
pub(super) struct FormArgs {
    /// How to read the file, where its contents leave a doubt: lines, game, offsets, points or
    /// csv:column=NAME
    #[arg(long)]
    pub form: Option<String>,
}

impl FormArgs {
    pub fn open(&self, path: &Path) -> Result<RecordFile> {
        RecordFile::open(path, self.form.as_deref())
    }

    /// The positions of a file. Notes on it go to stderr.
    pub fn setups(&self, context: &Context, game: &str, path: &Path, seed: u64) -> Result<Vec<Setup>> {
        let (setups, notes) = jobs::setups_in(&context.games, &self.open(path)?, game, seed)?;
        notes.iter().for_each(|note| log(note));
        Ok(setups)
    }
}

/// What a table shows of a position: its moves if they are from the game's own start, or else the board.
pub(super) fn as_read(context: &Context, setup: &Setup) -> String {
    let Ok(replay) = jobs::replay(&context.games, setup) else { return String::new() };
    let start = |position| jobs::replay(&context.games, &Setup { position, moves: String::new(), ..setup.clone() });
    if replay.moves.is_empty() || setup.position.is_some() && start(setup.position.clone()) != start(None) {
        replay.position
    } else {
        replay.moves.join(" ")
    }
}

/// Writes games as PGN or SGF, as the extension says.
pub(super) fn save(context: &Context, records: &[GameRecord], out: OutFile) -> Result<()> {
    let format = Format::of(out.path())?;
    let text = records.iter().map(|record| record.written(&context.games, format)).collect::<Result<String>>()?;
    out.write(text.as_bytes())
}
