//! Openings from a file that has a position or a move list on each line.

use std::collections::HashSet;
use std::path::Path;

use super::{Opening, Start};
use crate::arena::table::{Table, Venue};
use crate::game::{Random, Stream};
use crate::input::{excerpt, read_text};
use crate::{Error, Result};

const LARGEST_FILE: u64 = 64 << 20;
const MOST_TITLE_LINES: usize = 3;

pub(super) struct Listed {
    /// In the file's order, but with the lines that repeat an earlier position last. Never empty.
    pub openings: Vec<Opening>,
    pub distinct: usize,
    pub checksum: u32,
}

impl Listed {
    /// The openings, and notes on what was unusual in the file.
    pub fn read(venue: &dyn Venue, path: &Path, seed: u64, stream: Stream) -> Result<(Self, Vec<String>)> {
        let text = read_text(path, LARGEST_FILE)?;
        let (two_players, mut table) = (venue.profile().players == 2, (venue.enter(&[])?.table)());
        let (mut openings, mut repeats, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut seen, mut checksum) = (HashSet::new(), crc32fast::Hasher::new());
        for (index, line) in text.lines().enumerate() {
            let line = content(line);
            if line.is_empty() {
                continue;
            }
            let place = || format!("{}, line {}", path.display(), index + 1);
            let random = Random::derived(seed, stream, (openings.len() + repeats.len()) as u64);
            let opening = match parse_line(table.as_mut(), line, random) {
                Ok(opening) => opening,
                Err(_) if openings.is_empty() && notes.len() < MOST_TITLE_LINES && is_title(line) => {
                    notes.push(format!("{} was taken for a title: `{}`.", place(), excerpt(line)));
                    continue;
                }
                Err(error) => return Err(error.at(place())),
            };
            if two_players && table.to_move().is_none() {
                return Err(Error::input("the game is already over; remove the line").at(place()));
            }
            checksum.update(table.position().as_bytes());
            if seen.insert(table.key()) { openings.push(opening) } else { repeats.push(opening) }
        }
        if openings.is_empty() {
            return Err(Error::reading(path, "it has no openings; write a position or a move list on each line"));
        }
        if !repeats.is_empty() {
            notes.push(format!("Lines of {} that repeat a position come last: {}.", path.display(), repeats.len()));
        }
        let distinct = openings.len();
        openings.append(&mut repeats);
        Ok((Self { openings, distinct, checksum: checksum.finalize() }, notes))
    }
}

/// A line without its comment, and without the quotes and empty cells that a spreadsheet adds.
fn content(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or("");
    line.trim_matches(|c: char| c.is_whitespace() || "\"',;\u{feff}\u{200b}".contains(c))
}

fn parse_line(table: &mut dyn Table, line: &str, random: Random) -> Result<Opening> {
    // A move is letters and then digits, which no position has.
    let before_remark = line.split(';').next().unwrap_or("").as_bytes();
    let has_move = before_remark.windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    let start = if has_move {
        table.start(&mut random.clone());
        table.play_list(line)?;
        Start::Drawn(random)
    } else {
        table.start_at(line)?;
        Start::Position(line.into())
    };
    Ok(Opening { start, moves: table.history().to_vec() })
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
