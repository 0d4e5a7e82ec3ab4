//! Games in the Generic Game Format: `(;GM[Othello]TI[15:00]BO[8 CELLS *]B[F5/eval/time]…;)`.

use std::time::Duration;

use super::move_name;
use crate::game::{Grid, Seat};
use crate::protocol::{NAME, Request, Time, split_position, split_word};
use crate::records::ggf_tags;
use crate::{Error, Result};

/// What an engine needs of a game.
pub(super) struct Ggf<'a> {
    pub grid: Grid,
    /// The first position, in our notation.
    pub start: String,
    /// Each as `MOVE/eval/time`, where the last two are optional.
    pub moves: Vec<(Seat, &'a str)>,
    /// Each side's time before its first move.
    pub clocks: [Time; 2],
}

/// The moves carry no times, so `clock` is what the mover has left.
pub(super) fn write(grid: Grid, request: &Request, clock: Option<Duration>) -> String {
    let (cells, side) = split_position(&request.start);
    let board = format!("{cells} {side}").replace('X', "*");
    let time = clock.map_or_else(String::new, |clock| {
        let seconds = clock.as_secs().max(1);
        format!("TI[{}:{:02}]", seconds / 60, seconds % 60)
    });
    let mut text = format!("(;GM[Othello]PC[{NAME}]PB[black]PW[white]RE[?]{time}TY[{0}]BO[{0} {board}]", grid.cols);
    for &(seat, action) in &request.plies {
        text += &format!("{}[{}]", ["B", "W"][seat.index()], move_name(grid, action));
    }
    text + ";)"
}

pub(super) fn parse(text: &str) -> Result<Ggf<'_>> {
    let (mut board, mut moves, mut clocks) = (None, Vec::new(), [Time::default(); 2]);
    for (key, value) in ggf_tags(text) {
        match key {
            "BO" => board = Some(split_word(value)),
            "B" => moves.push((Seat::First, value)),
            "W" => moves.push((Seat::Second, value)),
            "TI" => clocks = [parse_clock(value); 2],
            "TB" => clocks[0] = parse_clock(value),
            "TW" => clocks[1] = parse_clock(value),
            "TY" if value.contains('a') => return Err(Error::input("anti-Othello is not supported")),
            _ => {}
        }
    }
    let (size, start) = board
        .and_then(|(size, start)| Some((size.parse().ok()?, start.into())))
        .ok_or_else(|| Error::input("the game needs a board, as BO[8 CELLS SIDE]"))?;
    Ok(Ggf { grid: Grid { rows: size, cols: size }, start, moves, clocks })
}

/// `initial/increment/extension`. A player who needs the extension cannot win, so it is ignored.
fn parse_clock(text: &str) -> Time {
    let mut parts = text.split('/').map(|part| part.split(',').next().and_then(parse_time));
    let remaining = parts.next().flatten().filter(|time| !time.is_zero());
    Time { remaining, increment: parts.next().flatten().unwrap_or_default(), move_limit: None }
}

/// Seconds, `m:s` or `h:m:s`.
pub(super) fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.trim().parse::<f64>().ok()?))?;
    (0.0..=f64::from(i32::MAX)).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}
