//! What SGF and GGF share: each game is `(;…)`, with values in square brackets and coloured moves.

use super::text::Text;
use super::{Output, Place};
use crate::game::Seat;
use crate::input::excerpt;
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
    // The text since the last bracket or semicolon, and whether that was the end of a value.
    let (mut key_start, mut after_value) = (0, false);
    for (at, byte) in text.raw.bytes().enumerate() {
        out.check_length(place, at)?;
        let is_mark =
            !escaped && if in_value { byte == b']' || byte == b'[' && !is_sgf } else { b"[];()".contains(&byte) };
        escaped = is_sgf && in_value && byte == b'\\' && !escaped;
        if !is_mark {
            continue;
        }
        // Properties that we do not know are skipped, so a damaged one would take its moves with it.
        let key = text.raw[key_start..at].trim();
        let fits = match byte {
            b']' => in_value,
            b'[' => !in_value && (is_key(key, is_sgf) || key.is_empty() && after_value && is_sgf),
            _ => key.is_empty(),
        };
        if !fits {
            let place = Place::GameAtLine(text.line + text.raw[..at].matches('\n').count());
            let found = excerpt(text.raw[key_start..=at].trim());
            return Err(
                out.error(place, format!("`{found}` is no property, like B[…]; the game is damaged or cut off"))
            );
        }
        (key_start, in_value, after_value) = (at + 1, byte == b'[', byte == b']');
        match byte {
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

/// Old SGF has keys like `AddBlack`, of which only the capitals count.
fn is_key(text: &str, is_sgf: bool) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric())
        && text.contains(|c: char| if is_sgf { c.is_ascii_uppercase() } else { c.is_ascii_alphabetic() })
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
