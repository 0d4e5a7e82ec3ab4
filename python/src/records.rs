//! Reading a file of games.

use std::path::PathBuf;

use plyground::jobs::{self, GameRecord, Games, RecordFile};
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::exception;

/// The records, and the notes on how they were read.
#[pyfunction]
pub fn read_records(
    py: Python<'_>,
    path: PathBuf,
    game: Option<String>,
    form: Option<String>,
    seed: u64,
) -> PyResult<(Vec<String>, Vec<String>)> {
    let read = || -> plyground::Result<(Vec<String>, Vec<String>)> {
        let (games, file, mut records) = (Games::built_in(), RecordFile::open(&path, form.as_deref())?, Vec::new());
        let notes = jobs::read_records(&games, &file, game.as_deref(), seed, &mut |record| {
            let GameRecord { mut setup, replay, name, players, recorded_margin, .. } = record;
            setup.moves.clear();
            let mut record = json!(replay);
            record["start"] = json!(jobs::replay(&games, &setup)?.position);
            record["name"] = json!(name);
            record["players"] = json!(players);
            record["recorded_margin"] = json!(recorded_margin);
            records.push(record.to_string());
            Ok(())
        })?;
        Ok((records, notes))
    };
    py.detach(read).map_err(exception)
}
