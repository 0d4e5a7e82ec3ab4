//! The games in a text that a person has pasted.

use serde::Serialize;

use super::scene;
use crate::jobs::records::read_records_on;
use crate::jobs::{GameRecord, Games, RecordFile, Setup, replay};
use crate::records::label;
use crate::{Error, Result, Spec};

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

/// The games of [`pasted_records`], as the page loads them.
///
/// # Errors
/// Those of [`read_records`](crate::jobs::read_records).
pub(crate) fn read_pasted(games: &Games, board: &Setup, text: &str, form: Option<&str>) -> Result<Pasted> {
    let (records, notes) = pasted_records(games, board, text, form)?;
    let describe = |GameRecord { setup, replay: end, name, players, .. }| {
        let start =
            |position| replay(games, &Setup { position, moves: String::new(), game: end.game.clone(), ..setup });
        let position = Some(start(setup.position.clone())?.position);
        let position = if position == Some(start(None)?.position) { None } else { position };
        Ok(PastedGame { game: end.game, position, moves: end.moves, label: label(&name, &players) })
    };
    Ok(Pasted { games: records.into_iter().map(describe).collect::<Result<_>>()?, notes })
}

/// The records in `text`, and notes on how it was read. One that does not state its game is played in that of
/// `board`, and from its seed; or if it fits only the game's usual board, there.
///
/// # Errors
/// Those of [`read_records`](crate::jobs::read_records).
pub(crate) fn pasted_records(
    games: &Games,
    board: &Setup,
    text: &str,
    form: Option<&str>,
) -> Result<(Vec<GameRecord>, Vec<String>)> {
    let read = |game: &str| read_on(games, game, board.seed, text, form);
    read(&board.game).or_else(|error| {
        let name = Spec::parse("game", &games.open(&board.game)?.spec())?.name().to_owned();
        let size = |game: &str| {
            let start = scene(games, &Setup::new(game)).ok().filter(|start| start.rows > 0)?;
            Some(format!("{}×{}", start.rows, start.cols))
        };
        let (Some(own), Some(usual)) = (size(&board.game), size(&name)) else { return Err(error) };
        match read(&name) {
            Ok((records, mut notes)) if own != usual => {
                notes.push(format!("The text does not fit this {own} board, and was read on the usual {usual} one."));
                Ok((records, notes))
            }
            _ => Err(Error::input(format!(
                "{error}. A text that states no size is read on this {own} board; for another, begin with a line \
                 like `# {name}:size=10`"
            ))),
        }
    })
}

fn read_on(
    games: &Games,
    game: &str,
    seed: u64,
    text: &str,
    form: Option<&str>,
) -> Result<(Vec<GameRecord>, Vec<String>)> {
    let read = |form: Option<&str>| -> Result<_> {
        let (file, mut records) = (RecordFile::from_bytes("the text", text.into(), form)?, Vec::new());
        let notes = read_records_on(games, &file, None, Some(game), seed, &mut |record| {
            records.push(record);
            Ok(())
        })?;
        Ok((records, notes))
    };
    let pasted = read(form);
    // People paste one game at a time, so bare lines of moves are one game if they can be.
    let is_bare = |record: &GameRecord| label(&record.name, &record.players).is_empty();
    let is_bare_list = pasted.as_ref().map_or(true, |(records, _)| records.len() > 1 && records.iter().all(is_bare));
    if form.is_none() && !text.contains(['[', ';']) && is_bare_list {
        return read(Some("game")).or(pasted);
    }
    pasted
}
