//! Files that have a position or a move list on each line.

use std::path::Path;

use super::{excerpt, read_text};
use crate::{Error, Result};

const LARGEST_FILE: u64 = 64 << 20;
const MOST_TITLE_LINES: usize = 3;

/// What a line holds.
#[derive(Clone, Copy)]
pub(crate) enum Listing<'a> {
    Position(&'a str),
    /// Moves from the game's start.
    Moves(&'a str),
}

/// Hands each line to `accept`, in order, and returns notes on those that were taken for titles.
///
/// # Errors
/// An unreadable or empty file, or what `accept` says of a line, with its number.
pub(crate) fn read_positions(path: &Path, accept: &mut dyn FnMut(Listing<'_>) -> Result<()>) -> Result<Vec<String>> {
    let text = read_text(path, LARGEST_FILE)?;
    let (mut notes, mut accepted) = (Vec::new(), false);
    for (index, line) in text.lines().map(content).enumerate().filter(|(_, line)| !line.is_empty()) {
        let place = || format!("{}, line {}", path.display(), index + 1);
        match accept(classify(line)) {
            Ok(()) => accepted = true,
            Err(_) if !accepted && notes.len() < MOST_TITLE_LINES && is_title(line) => {
                notes.push(format!("{} was taken for a title: `{}`.", place(), excerpt(line)));
            }
            Err(error) => return Err(error.at(place())),
        }
    }
    if !accepted {
        return Err(Error::reading(
            path,
            "it has no openings or positions; write a position or a move list on each line",
        ));
    }
    Ok(notes)
}

/// A line without its comment, and without the quotes and empty cells that a spreadsheet adds.
fn content(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or("");
    line.trim_matches(|c: char| c.is_whitespace() || "\"',;\u{feff}\u{200b}".contains(c))
}

/// A move is letters and then digits, which no position has.
fn classify(line: &str) -> Listing<'_> {
    let before_remark = line.split(';').next().unwrap_or("").as_bytes();
    let has_move = before_remark.windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    if has_move { Listing::Moves(line) } else { Listing::Position(line) }
}

/// Whether a line begins with words, so that it cannot be an opening with a slip in it.
fn is_title(line: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.chars().filter(|c| c.is_alphabetic() && !"xoXO".contains(*c)).count();
        letters >= 3 && !word.contains(|c: char| c.is_ascii_digit()) && !word.eq_ignore_ascii_case("pass")
    };
    let words = || line.split(|c: char| c.is_whitespace() || ",;:=".contains(c)).filter(|word| !word.is_empty());
    let is_data = |word: &str| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let is_move =
            (1..=2).contains(&(word.len() - digits.len())) && digits.starts_with(|c: char| c.is_ascii_digit());
        is_move || word.contains('/') && word.len() > 10 || word.matches('-').count() > 2
    };
    words().take(2).any(is_word) && words().filter(|word| is_data(word)).count() == 0
}
