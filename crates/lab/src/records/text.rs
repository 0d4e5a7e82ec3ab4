//! What the text forms share: lines without their comments, and what moves and titles look like.

use crate::game::split_moves;

/// Among other words or cells, a shorter text than this could be a position by chance, as any number is in Nim.
pub(super) const SHORTEST_BOARD: usize = 16;

/// The end of a file, from the start of some line.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub raw: &'a str,
    /// The number of its first line.
    pub line: usize,
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    /// Without its comment, and without the quotes and empty cells that a spreadsheet adds.
    pub content: &'a str,
    /// The file from this line on.
    pub onward: Text<'a>,
}

impl<'a> Text<'a> {
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let lines = self.raw.split_inclusive('\n').scan(self, |rest, line| {
            let onward = std::mem::replace(rest, Text { raw: &rest.raw[line.len()..], line: rest.line + 1 });
            Some(Line { number: onward.line, content: content(line), onward })
        });
        lines.filter(|line| !line.content.is_empty())
    }

    /// The text from its line with content number `count`, from 0.
    pub fn skip(self, count: usize) -> Self {
        self.lines().nth(count).map_or(Self { raw: "", ..self }, |line| line.onward)
    }

    /// Takes off the first `length` bytes, and returns them.
    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.raw) = self.raw.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    pub fn first_line(self) -> &'a str {
        self.raw.split('\n').next().unwrap_or("")
    }
}

fn content(line: &str) -> &str {
    // A cell that a spreadsheet could not compute is a fault, and no comment.
    let is_fault = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"].iter().any(|fault| line.contains(fault));
    let line = if is_fault { line } else { line.split('#').next().unwrap_or("") };
    let line = line.split(" %").next().unwrap_or("").split("\t%").next().unwrap_or("");
    let line = line.trim_matches(|c: char| c.is_whitespace() || "\"',;\u{feff}\u{200b}".contains(c));
    if line.starts_with('%') || line.starts_with("// ") { "" } else { line }
}

/// The number of moves in `text`, if it is all moves like `f5`, `aa10` and `pass`, and otherwise 0.
pub(super) fn count_moves(text: &str) -> usize {
    let is_move = |name: &str| {
        let digits = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let is_cell = (1..=2).contains(&(name.len() - digits.len())) && is_number(digits) && digits.len() <= 3;
        is_cell || name.eq_ignore_ascii_case("pass")
    };
    split_moves(text).try_fold(0, |count, name| is_move(name).then_some(count + 1)).unwrap_or(0)
}

/// A move is letters and then digits, which no position has. Outside games may have longer names
/// than [`count_moves`] knows.
pub(super) fn has_move(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parts `12.f5` or `12)` into the move number and the rest.
pub(super) fn move_number(word: &str) -> Option<(usize, &str)> {
    let (digits, rest) = word.split_at(word.find(['.', ')'])?);
    Some((digits.parse().ok().filter(|_| is_number(digits))?, rest.trim_start_matches(['.', ')'])))
}

/// Whether this only says whose turn it is, like `O` or `White to move`.
pub(super) fn is_side(text: &str) -> bool {
    let lower = text.split(';').next().unwrap_or("").trim().to_lowercase();
    let side = lower.trim_end_matches('.').trim_end_matches(" to move").trim_end_matches(" to play");
    ["x", "o", "*", "b", "w", "black", "white"].contains(&side)
}

/// Whether a line begins with words, so that it cannot be an opening or a board with a slip in it.
pub(super) fn is_title(line: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.chars().filter(|c| c.is_alphabetic() && !"xoXO".contains(*c)).count();
        letters >= 3 && !word.contains(|c: char| c.is_ascii_digit()) && !word.eq_ignore_ascii_case("pass")
    };
    let words = || line.split(|c: char| c.is_whitespace() || ",;:=".contains(c)).filter(|word| !word.is_empty());
    let is_data = |word: &str| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let is_move =
            (1..=2).contains(&(word.len() - digits.len())) && digits.starts_with(|c: char| c.is_ascii_digit());
        let cells = word.matches(|c: char| "-.*xobwXOBW".contains(c)).count();
        let is_row = cells >= 4 && 4 * cells > 3 * word.len();
        is_move || is_row || word.contains('/') && word.len() > 10 || word.matches('-').count() > 2
    };
    let numbers = line.split([',', ';', '\t']).filter(|cell| cell.trim().parse::<i32>().is_ok()).count();
    words().take(2).any(is_word) && !words().any(is_data) && numbers < 3
}
