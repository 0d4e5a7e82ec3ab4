//! The games in a text that a person has pasted.

use serde::Serialize;

use crate::Result;
use crate::jobs::records::read_records_on;
use crate::jobs::{GameRecord, Games, RecordFile, Setup, replay};
use crate::records::label;

#[derive(Serialize)]
pub(crate) struct Pasted {
    pub games: Vec<PastedGame>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct PastedGame {
    pub game: String,
    /// The start, unless it is the one that the seed draws.
    pub position: Option<String>,
    pub moves: Vec<String>,
    /// The event or the opening, and who played.
    pub label: String,
}

/// A record that does not state its game is played in that of `board`, and from its seed.
///
/// # Errors
/// Those of [`read_records`](crate::jobs::read_records).
pub(crate) fn read_pasted(games: &Games, board: &Setup, text: &str, form: Option<&str>) -> Result<Pasted> {
    let read = |form: Option<&str>| {
        let (file, mut found) = (RecordFile::from_bytes("the text", text.into(), form)?, Vec::new());
        let notes = read_records_on(games, &file, None, Some(&board.game), board.seed, &mut |record| {
            let GameRecord { setup, replay: end, name, players, .. } = record;
            let start =
                |position| replay(games, &Setup { position, moves: String::new(), game: end.game.clone(), ..setup });
            let position = Some(start(setup.position.clone())?.position);
            let position = if position == Some(start(None)?.position) { None } else { position };
            found.push(PastedGame { game: end.game, position, moves: end.moves, label: label(&name, &players) });
            Ok(())
        })?;
        Ok(Pasted { games: found, notes })
    };
    let pasted = read(form);
    // People paste one game at a time, so bare lines of moves are one game if they can be.
    let is_bare_list =
        |pasted: &Pasted| pasted.games.len() > 1 && pasted.games.iter().all(|game| game.label.is_empty());
    if form.is_none() && !text.contains(['[', ';']) && pasted.as_ref().map_or(true, is_bare_list) {
        return read(Some("game")).or(pasted);
    }
    pasted
}
