//! Portable Game Notation with cells for moves. A game in numbered lines is the same without tags.
//!
//! The parsers of PGN that exist read only the moves of chess.

use super::text::{Text, is_number, move_number};
use super::{Context, Output, Place, Record, game_on, gomoku_rule};
use crate::game::{Grid, split_moves};
use crate::input::excerpt;
use crate::{Error, Result, Spec};

/// More than the standard and any program define.
const MOST_TAGS: usize = 256;

/// The game being read.
#[derive(Default)]
struct Game {
    /// Where it begins, or 0 before it has.
    line: usize,
    /// Names are in lower case.
    tags: Vec<(String, String)>,
    moves: String,
    plies: usize,
    /// Each move number after the first must be this many plies further on.
    plies_per_number: Option<usize>,
    first_number: Option<usize>,
}

pub(super) fn read(mut text: Text, context: &Context, out: &mut Output) -> Result<()> {
    let (mut game, mut variations, mut has_results) = (Game::default(), 0_usize, false);
    while let Some(c) = text.raw.chars().next() {
        let line = text.line;
        let place = Place::GameAtLine(line);
        let cut_off =
            |what: &str, out: &Output| out.error(place, format!("{what} is not closed; the file may be cut off"));
        let length = match c {
            ';' | '%' | '#' => text.first_line().len(),
            '{' => text.raw.find('}').ok_or_else(|| cut_off("a comment", out))? + 1,
            '(' => {
                variations += 1;
                1
            }
            ')' if variations > 0 => {
                variations -= 1;
                1
            }
            '[' if variations > 0 => return Err(cut_off("a variation", out)),
            '[' => {
                let (name, value, length) = tag(text.raw).ok_or_else(|| cut_off("a tag", out))?;
                if game.plies > 0 || game.tag(&[&name]).is_some() || game.tags.len() == MOST_TAGS {
                    game.finish(false, context, out)?;
                }
                game.begin(line).tags.push((name, value));
                length
            }
            _ if is_blank(c) => c.len_utf8(),
            _ => {
                let ends = |c: char| is_blank(c) || "[{(;#".contains(c) || (c == ')' && variations > 0);
                let word = &text.raw[..text.raw.find(ends).unwrap_or(text.raw.len())];
                if variations == 0 && is_result(word) {
                    has_results = true;
                    game.finish(false, context, out)?;
                } else if variations == 0 {
                    if game.plies > 0
                        && move_number(word).is_some_and(|(number, _)| number == 1)
                        && !word.contains("..")
                    {
                        game.finish(false, context, out)?;
                    }
                    out.check_length(place, game.moves.len() + word.len())?;
                    game.begin(line).add(word, context).map_err(|error| out.error(place, error))?;
                }
                word.len()
            }
        };
        text.take(length);
    }
    // Our own files end every game with its result.
    let expects_result = has_results && !game.tags.is_empty() || game.tag(&["plyground"]).is_some();
    let is_open = game.line > 0 && (game.plies == 0 || expects_result);
    if variations > 0 || is_open {
        return Err(out.error(Place::GameAtLine(game.line), "the game has no end; the file may be cut off"));
    }
    game.finish(true, context, out)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || ",\"\u{feff}\u{200b}".contains(c)
}

fn is_result(word: &str) -> bool {
    let is_score = |part: &str| is_number(part) || ["1/2", "½"].contains(&part);
    word == "*" || word.split_once('-').is_some_and(|(black, white)| is_score(black) && is_score(white))
}

/// The name, the value and the length of the `[Name "value"]` that begins `text`.
fn tag(text: &str) -> Option<(String, String, usize)> {
    let (start, mut value) = (text.find(['"', '\n', ']'])?, String::new());
    let mut chars = text[start..].strip_prefix('"')?.chars();
    loop {
        match chars.next().filter(|&c| c != '\n')? {
            '\\' => value.push(chars.next()?),
            // Some writers do not escape a quote in a name, so only one before `]` ends the value.
            '"' if chars.as_str().trim_start_matches(' ').starts_with(']') => {
                let rest = chars.as_str().trim_start_matches(' ');
                return Some((text[1..start].trim().to_lowercase(), value, text.len() - rest.len() + 1));
            }
            c => value.push(c),
        }
    }
}

impl Game {
    fn begin(&mut self, line: usize) -> &mut Self {
        if self.line == 0 {
            self.line = line;
        }
        self
    }

    fn tag(&self, names: &[&str]) -> Option<&str> {
        self.tags.iter().find(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| value.trim())
    }

    fn position(&self) -> Option<&str> {
        self.tag(&["fen", "position"])
    }

    fn add(&mut self, word: &str, context: &Context) -> Result<()> {
        let numbered = move_number(word);
        if let Some((number, _)) = numbered.filter(|_| !word.contains("..")) {
            self.check_number(number, context)?;
        }
        let name = numbered.map_or(word, |(_, rest)| rest).trim_end_matches(['!', '?']);
        let is_chess = name.starts_with("O-O")
            || matches!(name.as_bytes(), [b'N' | b'B' | b'R' | b'Q' | b'K', b'a'..=b'h' | b'x', _, ..]);
        if is_chess {
            return Err(Error::input(format!("`{}` is a move of chess, which is not played here", excerpt(name))));
        }
        if !name.starts_with('$') {
            let name =
                if ["--", "pa", "ps"].iter().any(|pass| pass.eq_ignore_ascii_case(name)) { "pass" } else { name };
            self.plies += split_moves(name).count();
            self.moves.extend([name, " "]);
        }
        Ok(())
    }

    /// In Gomoku any moves are legal in any order, so only the numbers show that some are lost.
    fn check_number(&mut self, number: usize, context: &Context) -> Result<()> {
        let steps = number.saturating_sub(*self.first_number.get_or_insert(number));
        let is_gomoku = self.game(context)?.as_ref().unwrap_or(context.game).name() == "gomoku";
        if !is_gomoku || self.position().is_some() {
            return Ok(());
        }
        let fits = match self.plies {
            0 => number <= 1,
            plies => steps.saturating_mul(*self.plies_per_number.get_or_insert(plies / steps.max(1))) == plies,
        };
        if fits {
            return Ok(());
        }
        Err(Error::input(format!(
            "the move number {number} comes after {} moves; one is lost, or too many",
            self.plies
        )))
    }

    /// The game, if the tags say anything of it.
    fn game(&self, context: &Context) -> Result<Option<Spec>> {
        if let Some(spec) = self.tag(&["plyground"]) {
            return Spec::parse("game", spec).map(Some);
        }
        let size = self.tag(&["size", "boardsize"]).map(|size| {
            let (cols, rows) = size.split_once(['x', 'X']).unwrap_or((size, size));
            let grid = cols.trim().parse().ok().zip(rows.trim().parse().ok()).map(|(cols, rows)| Grid { rows, cols });
            grid.ok_or_else(|| Error::input(format!("`{}` is not the size of a board", excerpt(size))))
        });
        let (size, mut rule) = (size.transpose()?, self.tag(&["rule", "rules"]));
        let variant = self.tag(&["variant"]).unwrap_or("");
        let name = match variant.to_lowercase().as_str() {
            "othello" | "reversi" => "othello",
            "gomoku" => "gomoku",
            "" | "standard" if size.is_none() && rule.is_none() => return Ok(None),
            "" | "standard" => context.game.name(),
            other if other.contains("gomoku") || other.contains("freestyle") => {
                rule = rule.or(Some(variant));
                "gomoku"
            }
            _ => return Err(Error::input(format!("the variant `{}` is not played here", excerpt(variant)))),
        };
        let mut game = game_on(name, size);
        if let Some(rule) = rule.filter(|_| name == "gomoku") {
            game.set("rule", gomoku_rule(rule)?);
        }
        Ok(Some(game))
    }

    /// Hands over the game, if one has begun. `at_end` says that the file ends with no result.
    fn finish(&mut self, at_end: bool, context: &Context, out: &mut Output) -> Result<()> {
        let (game, place) = (std::mem::take(self), Place::GameAtLine);
        if game.line == 0 {
            return Ok(());
        }
        let stated = game.game(context).map_err(|error| out.error(place(game.line), error))?;
        let cells = stated.as_ref().and_then(super::grid_of).or(context.grid()).map_or(0, Grid::cells);
        // Programs disagree on whose win `1-0` is, so only a count of discs is taken for a result.
        let discs = game.tag(&["result"]).and_then(|result| result.split_once('-'));
        let discs = discs.and_then(|(black, white)| black.parse::<u16>().ok().zip(white.parse::<u16>().ok()));
        let discs =
            discs.map(|(black, white)| (i32::from(black), i32::from(white))).filter(|(black, white)| black + white > 2);
        let text = |name: &str| game.tag(&[name]).filter(|value| *value != "?").unwrap_or("").to_owned();
        let record = Record {
            game: stated,
            position: game.position().map(Into::into),
            name: text("event"),
            players: ["black", "white"].map(text),
            margin: discs
                .filter(|(black, white)| (black + white) as usize == cells)
                .map(|(black, white)| black - white),
            must_be_over: at_end && discs.is_some(),
            moves: game.moves,
            ..Record::default()
        };
        out.push(place(game.line), record)
    }
}
