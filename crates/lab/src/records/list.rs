//! Lists of positions and of move lists, which may have names and remarks.

use std::collections::HashSet;

use super::text::{Line, SHORTEST_BOARD, Text, count_moves, has_move, is_number, is_side, move_number};
use super::{Context, Output, Place, REMARK_NOTE, Record};
use crate::Result;
use crate::game::{Grid, split_moves};

pub(super) fn read(text: Text, context: &Context, out: &mut Output) -> Result<()> {
    let text = without_count(text, out)?;
    let names_first = text.lines().all(|line| !has_move(line.content) || leading_name(line.content).is_some());
    let rows = text.lines().next().map_or(1, |first| lines_of_a_board(first.content, context));
    let is_spaced = text.lines().zip(text.lines().skip(1)).all(|(line, next)| next.number > line.number + 1);
    let mut lines = text.lines().peekable();
    while let Some(Line { number, content, .. }) = lines.next() {
        let place = Place::Line(number);
        out.check_length(place, content.len())?;
        let (before, mut remark) = split_remark(content);
        let mut record = Record::default();
        let board;
        if let Some((position, moves)) = position_and_moves(before, context) {
            (record.position, (record.name, record.moves)) = (Some(position.into()), trailing_name(moves));
        } else if has_move(before) && !(before.contains('/') && (context.is_position)(before)) {
            let named = if names_first { leading_name(before) } else { None };
            (record.name, record.moves) = named.unwrap_or_else(|| trailing_name(before));
        } else {
            let mut cells = if rows == 1 { content.to_owned() } else { row(content, context) };
            for later in 1..rows {
                // A blank line ends a board early, so that a lost row is reported where it is lost.
                let Some(next) =
                    lines.next_if(|next| !is_side(next.content) && (is_spaced || next.number == number + later))
                else {
                    break;
                };
                cells = format!("{cells}/{}", row(next.content, context));
            }
            if let Some(side) = lines.next_if(|next| is_side(next.content) && !(context.is_position)(&cells)) {
                cells = format!("{cells} {}", side.content);
            }
            board = cells;
            let (position, rest) = board.split_once(';').unwrap_or((&board, ""));
            if continues_a_board(rest) {
                let moves;
                (moves, remark) = split_remark(rest);
                (record.position, (record.name, record.moves)) = (Some(position.into()), trailing_name(moves));
            } else {
                (record.position, remark) = (Some(board.clone()), rest);
            }
        }
        if count_moves(remark) > 0 || moves_among_words(remark) > 1 || moves_among_words(&record.name) > 1 {
            out.note(place, REMARK_NOTE);
        }
        out.push(place, record)?;
    }
    Ok(())
}

/// The two parts of a line like `BOARD X d8 c8`.
fn position_and_moves<'a>(line: &'a str, context: &Context) -> Option<(&'a str, &'a str)> {
    let (position, moves) = split_at_first_move(line)?;
    let position = position.trim_matches([' ', '\t', ',', '"', ':']);
    (position.len() >= SHORTEST_BOARD && (context.is_position)(position)).then_some((position, moves))
}

/// Whether what follows a board's semicolon is a game, as in Edax's `BOARD O;D8C8H7`. A remark, like the solutions
/// `G8:+18; H1:+12` of an `.obf` file, begins with a space or has more than moves.
fn continues_a_board(rest: &str) -> bool {
    let begins_with_two =
        split_moves(rest.split([' ', '\t', ';']).next().unwrap_or("")).take(2).map(count_moves).eq([1, 1]);
    !rest.starts_with(char::is_whitespace) && (begins_with_two || count_moves(rest) > 0)
}

/// The moves in those words that are nothing else.
fn moves_among_words(text: &str) -> usize {
    text.split_whitespace().map(count_moves).sum()
}

fn split_at_first_move(line: &str) -> Option<(&str, &str)> {
    let before = line.split([' ', '\t', ',']).take_while(|word| count_moves(word) == 0);
    line.split_at_checked(before.map(|word| word.len() + 1).sum())
}

/// 1, unless the file's first line is a single row of a board.
fn lines_of_a_board(first: &str, context: &Context) -> usize {
    let is_row = |grid: &Grid| !has_move(first) && !first.contains('/') && row(first, context).len() <= grid.cols;
    context.grid().filter(|grid| is_row(grid) && !(context.is_position)(first)).map_or(1, |grid| grid.rows)
}

/// A row without what parts its cells. SameGame's spaced boards write an empty cell as −1.
fn row(line: &str, context: &Context) -> String {
    let cells = line.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    let spaced = cells.clone().count() > 1 && context.game.name() == "samegame";
    cells.map(|cell| if spaced && cell == "-1" { "-" } else { cell }).collect()
}

/// Zebra's list of openings begins with their number.
fn without_count<'a>(text: Text<'a>, out: &Output) -> Result<Text<'a>> {
    let rest = text.skip(1);
    let count = text.lines().next().filter(|first| is_number(first.content));
    let are_cells = |line: Line| count_moves(&trailing_name(split_remark(line.content).0).1) > 1;
    let Some(count) = count.filter(|_| !rest.raw.is_empty() && rest.lines().take(1).all(are_cells)) else {
        return Ok(text);
    };
    let found = rest.lines().count();
    if count.content.parse() != Ok(found) {
        let problem = "this is not the number of openings that follow";
        return Err(
            out.error(Place::Line(count.number), format!("{problem}, which is {found}; the file may be cut off"))
        );
    }
    Ok(rest)
}

/// A semicolon begins a remark, unless it parts single moves, as in `f5;d6;c3`.
fn split_remark(line: &str) -> (&str, &str) {
    let mut parts = line.split(';').filter(|part| !part.trim().is_empty()).map(count_moves);
    if (parts.next(), parts.next()) == (Some(1), Some(1)) {
        (line, "")
    } else {
        line.split_once(';').unwrap_or((line, ""))
    }
}

fn is_name(text: &str) -> bool {
    // A run of stones on a board is no word.
    let is_word = |word: &str| word.chars().count() >= 3 && word.contains(|c: char| !"xobwXOBW".contains(c));
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(is_word);
    has_word && !has_move(text) && !text.split_whitespace().any(|word| word.eq_ignore_ascii_case("pass"))
}

/// The name and the moves of `Tiger: f5 d6 c3`.
fn leading_name(line: &str) -> Option<(String, String)> {
    let (name, moves) = line.rsplit_once([':', '=']).or_else(|| split_at_first_move(line))?;
    let name = name.trim_matches([' ', '\t', ',', '"']);
    (is_name(name) && count_moves(moves) > 0).then(|| (name.into(), moves.into()))
}

/// The name and the moves of `f5d6c3 Tiger`. A score may stand for the name.
fn trailing_name(line: &str) -> (String, String) {
    let is_part = |word: &&str| word.is_empty() || count_moves(word) > 0 || move_number(word).is_some();
    let words = || line.split([' ', '\t', ',']).take_while(is_part);
    let (moves, name) = line.split_at_checked(words().map(|word| word.len() + 1).sum()).unwrap_or((line, ""));
    // After moves that run together, the name may mention a cell.
    let is_one_word = words().filter(|word| !word.is_empty()).count() == 1 && count_moves(moves) > 1;
    let is_score = name.contains(['+', '-'])
        && name.split(['+', '-', '.']).all(|part| part.trim().is_empty() || is_number(part.trim()));
    let name = name.trim_matches([' ', '\t', ',', '"']);
    if is_name(name) || is_score || (is_one_word && name.split(' ').next().is_some_and(is_name)) {
        (name.into(), moves.into())
    } else {
        (String::new(), line.into())
    }
}

/// Whether some line goes on counting moves from the one before, and the numbers are not merely
/// those of a list, whose items would have more than a move for each side.
pub(super) fn numbers_run_on(text: Text) -> bool {
    fn numbers(line: &str) -> impl Iterator<Item = usize> {
        split_remark(line).0.split_whitespace().filter_map(move_number).map(|(number, _)| number)
    }
    let is_item = |line: &str| numbers(line).count() == 1 && count_moves(&trailing_name(split_remark(line).0).1) > 2;
    let begins = text.lines().next().and_then(|first| move_number(first.content)).is_some();
    let continues =
        |line: Line| has_move(line.content) && numbers(line.content).next().is_some_and(|number| number > 1);
    let is_list =
        text.lines().all(|line| move_number(line.content).is_some()) && text.lines().any(|line| is_item(line.content));
    begins && text.lines().any(continues) && !is_list
}

/// Whether there are several lines of moves that may follow each other: lines of a move or two, none
/// of which begins as the first does, or any lines in which no move comes twice.
pub(super) fn could_be_one_game(text: Text) -> bool {
    let start = |line: Line| split_moves(line.content).next().map(str::to_lowercase);
    let first = text.lines().next().and_then(start);
    let short = text.lines().all(|line| (1..=2).contains(&count_moves(line.content)));
    let mut seen = HashSet::new();
    let mut is_new = |name: &str| name.eq_ignore_ascii_case("pass") || seen.insert(name.to_lowercase());
    let continues = |line: Line| count_moves(line.content) > 0 && split_moves(line.content).all(&mut is_new);
    text.lines().nth(1).is_some()
        && (short && text.lines().skip(1).all(|line| start(line) != first) || text.lines().all(continues))
}
