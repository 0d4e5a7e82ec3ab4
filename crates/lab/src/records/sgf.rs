//! The Smart Game Format, for Gomoku (`GM[4]`) and Othello (`GM[2]`). Only the main line is read.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use sgf_parse::{GameTree, SgfNode, SgfProp};

use super::text::Text;
use super::{Context, Output, Record, VARIATIONS_NOTE, cell_name, game_on, gomoku_rule, set_gomoku_rule, trees};
use crate::game::{Grid, Seat};
use crate::input::excerpt;
use crate::{Error, Result};

/// SGF's coordinates.
pub(super) const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Each property's name and value, with `][` between the items of a list.
type Node = Vec<(String, String)>;

/// A file in the encoding that its `CA` names, as UTF-8, and a note if some of it may be misread. What is UTF-8 already
/// stays: it was pasted, or an editor has saved it and left the `CA`.
pub(super) fn to_utf8(bytes: Vec<u8>) -> (Vec<u8>, Option<String>) {
    let Cow::Owned(text) = String::from_utf8_lossy(&bytes) else { return (bytes, None) };
    let mut labels = text.split("CA[").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let Some(first) = labels.next() else { return (bytes, None) };
    let named = |label: &str| Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
    let garbled = |why: String| format!("{why}, so its names may be garbled; save it as UTF-8.");
    let Some(encoding) = named(first).filter(|&encoding| encoding != UTF_8) else {
        return (bytes, Some(garbled(format!("cannot be read as CA[{}]", excerpt(first)))));
    };
    let note = labels.any(|label| named(label) != Some(encoding)).then(|| garbled("has several encodings".into()));
    (encoding.decode(&bytes).0.into_owned().into_bytes(), note)
}

pub(super) fn read(mut text: Text, context: &Context, out: &mut Output) -> Result<()> {
    while let Some((place, game)) = trees::next(&mut text, true, out)? {
        let (nodes, has_variations) = match sgf_parse::parse(game).as_deref() {
            Ok([GameTree::GoGame(root)]) => main_line(root),
            Ok([GameTree::Unknown(root)]) => main_line(root),
            Ok(_) => return Err(out.error(place, "the game is not valid SGF")),
            Err(error) => return Err(out.error(place, format!("the game is not valid SGF: {error}"))),
        };
        let is_named = nodes.iter().flatten().any(|(name, _)| name == "GM");
        let assumption = format!("has no GM to name its game, and was read as {}", context.game.name());
        let record = parse(&nodes, context).map_err(|error| {
            out.error(place, if is_named { error.to_string() } else { format!("{error}. It {assumption}; see --game") })
        })?;
        if has_variations {
            out.note(place, VARIATIONS_NOTE);
        }
        if !is_named {
            out.note(place, &format!("{assumption}."));
        }
        out.push(place, record)?;
    }
    Ok(())
}

/// The nodes, and whether there are other lines.
fn main_line<P: SgfProp>(root: &SgfNode<P>) -> (Vec<Node>, bool) {
    // The library types the properties by game, and as text they are the same for all.
    let split = |property: &P| {
        let text = property.to_string();
        let (name, value) = text.strip_suffix(']')?.split_once('[')?;
        Some((name.to_owned(), value.to_owned()))
    };
    let nodes = root.main_variation().map(|node| node.properties().filter_map(split).collect()).collect();
    (nodes, root.main_variation().any(|node| node.children().count() > 1))
}

fn parse(nodes: &[Node], context: &Context) -> Result<Record> {
    let get = |wanted: &str| nodes.iter().flatten().find(|(name, _)| name == wanted).map(|(_, value)| value.trim());
    let name = match get("GM") {
        None if ["gomoku", "othello"].contains(&context.game.name()) => context.game.name(),
        None => return Err(Error::input("SGF holds Othello and Gomoku; set --game to one of them")),
        Some("4") => "gomoku",
        Some("2") => "othello",
        // Engines that grew out of programs for Go keep its number, and only their rule tells.
        Some("1") if get("RU").is_some_and(names_gomoku) => "gomoku",
        Some(other) => {
            let game = if other == "1" { "Go".into() } else { format!("the game GM[{}]", excerpt(other)) };
            return Err(Error::input(format!("{game} is not played here; Gomoku is GM[4], and Othello GM[2]")));
        }
    };
    let stated = get("SZ").map(size).transpose()?;
    let usual = if name == "gomoku" { 15 } else { 8 };
    let chosen = context.grid().filter(|_| context.game.name() == name);
    let grid = stated.or(chosen).unwrap_or(Grid { rows: usual, cols: usual });
    let mut game = game_on(name, stated);
    if let Some(rule) = get("RU").filter(|_| name == "gomoku") {
        set_gomoku_rule(&mut game, rule)?;
    }

    let (mut stones, mut plies) = (vec!['-'; grid.cells()], Vec::new());
    let mut resigned = false;
    for (property, value) in nodes.iter().flatten() {
        match property.as_str() {
            "B" | "W" if resigned => return Err(Error::input("moves follow a resignation")),
            // Little Golem writes a resignation as a move.
            "B" | "W" if value == "resign" => resigned = true,
            "B" => plies.push((Seat::First, move_name(value, grid)?)),
            "W" => plies.push((Seat::Second, move_name(value, grid)?)),
            "AB" | "AW" | "AE" if !plies.is_empty() => {
                return Err(Error::input("stones are added or removed after the first move, which is not read"));
            }
            "AB" => set_up(&mut stones, value, 'X', grid)?,
            "AW" => set_up(&mut stones, value, 'O', grid)?,
            "AE" => set_up(&mut stones, value, '-', grid)?,
            _ => {}
        }
    }
    let count = |stone: char| stones.iter().filter(|&&other| other == stone).count();
    let is_set_up = count('-') < grid.cells();
    let first = match (get("PL"), plies.first()) {
        _ if !is_set_up => Seat::First,
        (Some(colour), _) => Seat::BOTH[usize::from(["W", "w", "2"].contains(&colour))],
        (None, Some(&(seat, _))) => seat,
        (None, None) => Seat::BOTH[usize::from(name == "gomoku" && count('X') > count('O'))],
    };
    let text = |name: &str| get(name).unwrap_or("").replace("\\\\", "\0").replace('\\', "").replace('\0', "\\");
    Ok(Record {
        game: Some(game),
        game_is_assumed: get("GM").is_none(),
        position: is_set_up.then(|| format!("{} {}", String::from_iter(&stones), ['X', 'O'][first.index()])),
        moves: trees::move_list(first, &plies, name == "othello")?,
        name: text("EV"),
        players: ["PB", "PW"].map(text),
        margin: get("RE").and_then(|result| margin(result, name == "othello")),
        ..Record::default()
    })
}

fn names_gomoku(rule: &str) -> bool {
    rule.contains(char::is_alphabetic) && gomoku_rule(rule).is_ok() || rule.to_lowercase().contains("renju")
}

/// `15`, or columns and rows as `15:10`.
fn size(text: &str) -> Result<Grid> {
    let (cols, rows) = text.split_once(':').unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LETTERS.len()).contains(side));
    let grid = side(rows).zip(side(cols)).map(|(rows, cols)| Grid { rows, cols });
    grid.ok_or_else(|| Error::input(format!("SZ[{}] is not a size from 1 to {}", excerpt(text), LETTERS.len())))
}

/// The column and the row, from two letters or, as Edax writes it, a cell's name.
fn point(text: &str, grid: Grid) -> Result<(usize, usize)> {
    // Capitals count from 27, so on a smaller board they can only be a change of case.
    let along = |c: char, side: usize| {
        LETTERS.find(if side <= 26 { c.to_ascii_lowercase() } else { c }).filter(|&at| at < side)
    };
    let found = match text.trim().chars().collect::<Vec<_>>()[..] {
        [col, row] if row.is_alphabetic() => along(col, grid.cols).zip(along(row, grid.rows)),
        _ => grid.parse_cell(text.trim()).map(|cell| (cell % grid.cols, cell / grid.cols)),
    };
    found.ok_or_else(|| {
        Error::input(format!(
            "[{}] is not a point on a board of {} rows and {} columns",
            excerpt(text),
            grid.rows,
            grid.cols
        ))
    })
}

fn move_name(value: &str, grid: Grid) -> Result<String> {
    if value.is_empty()
        || value.eq_ignore_ascii_case("pa") && grid.cols < 16
        || value == "tt" && grid.rows.max(grid.cols) < 20
    {
        Ok("pass".into())
    } else {
        point(value, grid).map(|(col, row)| cell_name(col, row))
    }
}

/// Each item is a point, or two corners of a rectangle.
fn set_up(stones: &mut [char], list: &str, stone: char, grid: Grid) -> Result<()> {
    for item in list.split("][").filter(|item| !item.is_empty()) {
        let (from, to) = item.split_once(':').unwrap_or((item, item));
        let ((left, top), (right, bottom)) = (point(from, grid)?, point(to, grid)?);
        (top..=bottom).for_each(|row| (left..=right).for_each(|col| stones[row * grid.cols + col] = stone));
    }
    Ok(())
}

/// From `B+12`, `W+R` or `0`. In Gomoku every win has the margin 1.
fn margin(result: &str, counts_discs: bool) -> Option<i32> {
    let Some((winner, by)) = result.split_once('+') else { return ["0", "Draw"].contains(&result).then_some(0) };
    let sign = [("B", 1), ("W", -1)].into_iter().find(|(colour, _)| *colour == winner)?.1;
    Some(sign * if counts_discs { i32::from(by.parse::<u16>().ok()?) } else { 1 })
}
