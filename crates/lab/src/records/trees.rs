//! What SGF and GGF share: each game is `(;…)`, with values in square brackets and coloured moves.

use super::text::Text;
use super::{Output, Place};
use crate::game::Seat;
use crate::{Error, Result};

/// Twice the moves of the longest game. The SGF parser's trees are as deep as this.
const MOST_NODES: usize = 5000;

/// Takes the next game off `text`. With `is_sgf`, a backslash escapes and brackets nest.
pub(super) fn next<'a>(text: &mut Text<'a>, is_sgf: bool, out: &Output) -> Result<Option<(Place, &'a str)>> {
    while let Some(c) = text.raw.chars().next().filter(|&c| c != '(') {
        text.take(match c {
            '#' | '%' => text.first_line().len(),
            _ if c.is_whitespace() || c.is_ascii_digit() || c == '\u{feff}' => c.len_utf8(),
            _ => return Err(out.error(Place::GameAtLine(text.line), "expected a game, which begins with `(;`")),
        });
    }
    let place = Place::GameAtLine(text.line);
    let (mut depth, mut nodes, mut in_value, mut escaped) = (0, 0, false, false);
    for (at, byte) in text.raw.bytes().enumerate() {
        out.check_length(place, at)?;
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = is_sgf,
            b'[' | b']' => in_value = byte == b'[',
            _ if in_value => {}
            b'(' if depth > 0 && !is_sgf => break,
            b'(' => depth += 1,
            b')' if depth == 1 => return Ok(Some((place, text.take(at + 1)))),
            b')' => depth -= 1,
            b';' => nodes += 1,
            _ => {}
        }
        if nodes.max(depth) > MOST_NODES {
            return Err(out.error(place, format!("the game has more than the limit of {MOST_NODES} nodes")));
        }
    }
    if text.raw.is_empty() { Ok(None) } else { Err(out.error(place, "the game has no end; the file may be cut off")) }
}

/// The move list for coloured moves. Where a colour moves twice, the other must have had to pass,
/// which the rules then check.
pub(super) fn move_list(first: Seat, plies: &[(Seat, String)], may_pass: bool) -> Result<String> {
    let (mut list, mut turn) = (String::new(), first);
    for (index, (seat, name)) in plies.iter().enumerate() {
        if *seat != turn && !may_pass {
            let colour = ["black", "white"][seat.index()];
            return Err(Error::input(format!(
                "move {}: {colour} moves out of turn; black begins, and turns alternate",
                index + 1
            )));
        }
        list.extend([if *seat == turn { "" } else { "pass " }, name, " "]);
        turn = seat.other();
    }
    Ok(list)
}
