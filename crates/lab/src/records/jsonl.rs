//! The `games.jsonl` of our own matches: a header, and then a line of JSON for each game.

use serde::Deserialize;

use super::text::Text;
use super::{Output, Place, Record};
use crate::input::excerpt;
use crate::store::check_version;
use crate::{Result, Spec};

/// The latest format of a match's games.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: u64,
    game: String,
    players: Vec<String>,
}

#[derive(Deserialize)]
struct Game {
    players: Vec<usize>,
    start: String,
    moves: String,
    score: i32,
}

pub(super) fn read(text: Text, out: &mut Output) -> Result<()> {
    let mut lines = (text.line..).zip(text.raw.lines()).filter(|(_, line)| !line.trim().is_empty());
    let damaged =
        |cause: serde_json::Error| format!("the line is damaged or cut off ({})", excerpt(&cause.to_string()));
    let Some((number, line)) = lines.next() else { return Ok(()) };
    let header: Header = serde_json::from_str(line).map_err(|cause| out.error(Place::Line(number), damaged(cause)))?;
    check_version(out.origin, header.format, FORMAT)?;
    let spec = Spec::parse("game", &header.game).map_err(|error| out.error(Place::Line(number), error))?;
    for (number, line) in lines {
        let place = Place::GameAtLine(number);
        let Game { players, start, moves, score } =
            serde_json::from_str(line).map_err(|cause| out.error(place, damaged(cause)))?;
        let name = |seat: usize| players.get(seat).and_then(|&player| header.players.get(player)).cloned();
        let players = [0, 1].map(|seat| name(seat).unwrap_or_default());
        let (game, position, margin) = (Some(spec.clone()), Some(start), Some(score));
        out.push(place, Record { game, position, moves, players, margin, ..Record::default() })?;
    }
    Ok(())
}
