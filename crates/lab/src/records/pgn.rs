//! Portable Game Notation with cells for moves. A game in numbered lines is the same without tags.
//!
//! The parsers of PGN that exist read only the moves of chess.

use super::tags::{Tags, parse_tag};
use super::text::{Text, count_moves, is_number, move_number};
use super::{Context, Output, Place, REMARK_NOTE, Record, VARIATIONS_NOTE};
use crate::game::{Grid, split_moves};
use crate::input::excerpt;
use crate::{Error, Result};

/// In Gomoku's swap openings the colours are chosen with at most this many stones on the board.
const SWAP_STONES: usize = 5;

/// The game being read.
#[derive(Default)]
struct Game {
    /// Where it begins, or 0 before it has.
    line: usize,
    tags: Tags,
    moves: String,
    plies: usize,
    /// Turns in which a player chose a colour or waited, and placed no stone.
    idle_turns: usize,
    /// Each move number after the first must be this many turns further on.
    turns_per_number: Option<usize>,
    first_number: Option<usize>,
}

pub(super) fn read(mut text: Text, context: &Context, out: &mut Output) -> Result<()> {
    let (mut game, mut variations, mut has_results) = (Game::default(), 0_usize, false);
    let mut last_tag_line = None;
    while let Some(c) = text.raw.chars().next() {
        let line = text.line;
        let place = Place::GameAtLine(line);
        let cut_off =
            |what: &str, out: &Output| out.error(place, format!("{what} is not closed; the file may be cut off"));
        let length = match c {
            ';' | '%' | '#' => {
                if c == ';' && count_moves(text.first_line()) > 0 {
                    out.note(place, REMARK_NOTE);
                }
                text.first_line().len()
            }
            '{' => comment_length(text.raw).ok_or_else(|| cut_off("a comment", out))?,
            '(' => {
                out.note(place, VARIATIONS_NOTE);
                variations += 1;
                1
            }
            ')' if variations > 0 => {
                variations -= 1;
                1
            }
            '[' if variations > 0 => return Err(cut_off("a variation", out)),
            '[' => {
                let (name, value, length) = parse_tag(text.raw).ok_or_else(|| cut_off("a tag", out))?;
                if game.plies > 0 {
                    game.finish(false, context, out)?;
                } else if game.tags.begins_with(&name) && last_tag_line.is_some_and(|last| line > last + 1) {
                    let problem = "the game has tags, but no moves and no result; add them, or `*` if it has none";
                    return Err(out.error(Place::GameAtLine(game.line), problem));
                }
                game.begin(line).tags.add(name, value).map_err(|error| out.error(place, error))?;
                last_tag_line = Some(line);
                length
            }
            _ if is_blank(c) => c.len_utf8(),
            _ => {
                let ends = |c: char| is_blank(c) || "[{(;#".contains(c) || (c == ')' && variations > 0);
                let word = &text.raw[..text.raw.find(ends).unwrap_or(text.raw.len())];
                if variations == 0 && is_result(word) {
                    has_results = true;
                    game.finish(false, context, out)?;
                } else if variations == 0 && !word.starts_with('$') {
                    let is_first = move_number(word).is_some_and(|(number, _)| number == 1) && !word.contains("..");
                    if is_first && game.plies > 0 {
                        if !game.tags.is_empty() {
                            let problem = "the move numbers begin again; if a game ends here, write its result or `*`";
                            return Err(out.error(place, problem));
                        }
                        game.finish(false, context, out)?;
                    } else if !is_first && game.line == 0 && last_tag_line.is_some() {
                        let problem = "follows the result of a game; begin another with its tags or with `1.`";
                        return Err(out.error(place, format!("`{}` {problem}", excerpt(word))));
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
    let expects_result = has_results && !game.tags.is_empty() || game.tags.get(&["plyground"]).is_some();
    let is_open = game.line > 0 && (game.plies == 0 || expects_result);
    if variations > 0 || is_open {
        return Err(out.error(Place::GameAtLine(game.line), "the game has no end; the file may be cut off"));
    }
    game.finish(true, context, out)
}

/// A comment that has lost its brace would end with a later game's, so one with a line of tags in it has no end.
fn comment_length(text: &str) -> Option<usize> {
    let end = text.find('}')?;
    let is_tag = |line: &str| line.starts_with('[') && parse_tag(line).is_some();
    (!text[..end].lines().any(is_tag)).then_some(end + 1)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || ",\"\u{feff}\u{200b}".contains(c)
}

fn is_result(word: &str) -> bool {
    let is_score = |part: &str| is_number(part) || ["1/2", "½"].contains(&part);
    word == "*" || word.split_once('-').is_some_and(|(black, white)| is_score(black) && is_score(white))
}

impl Game {
    fn begin(&mut self, line: usize) -> &mut Self {
        if self.line == 0 {
            self.line = line;
        }
        self
    }

    fn is_gomoku(&self, context: &Context) -> Result<bool> {
        Ok(self.tags.game(context)?.as_ref().map_or(context.game, |(game, _)| game).name() == "gomoku")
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
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(name));
        let is_idle = is_any(&["black", "white", "swap"])
            || name == "--" && (self.idle_turns > 0 || self.tags.get(&["gametype"]).is_some());
        if is_idle && (1..=SWAP_STONES).contains(&self.plies) && self.is_gomoku(context)? {
            self.idle_turns += 1;
        } else {
            let name = if is_any(&["--", "pa", "ps"]) { "pass" } else { name };
            self.plies += split_moves(name).count();
            self.moves.extend([name, " "]);
        }
        Ok(())
    }

    /// In Gomoku any moves are legal in any order, so only the numbers show that some are lost.
    fn check_number(&mut self, number: usize, context: &Context) -> Result<()> {
        let steps = number.saturating_sub(*self.first_number.get_or_insert(number));
        if !self.is_gomoku(context)? || self.tags.position().is_some() {
            return Ok(());
        }
        let fits = match self.plies + self.idle_turns {
            0 => number <= 1,
            turns => steps.saturating_mul(*self.turns_per_number.get_or_insert(turns / steps.max(1))) == turns,
        };
        if fits {
            return Ok(());
        }
        Err(Error::input(format!(
            "the move number {number} comes after {} moves; one is lost, or too many",
            self.plies
        )))
    }

    /// Hands over the game, if one has begun. `at_end` says that the file ends with no result.
    fn finish(&mut self, at_end: bool, context: &Context, out: &mut Output) -> Result<()> {
        let Self { line, tags, moves, idle_turns, .. } = std::mem::take(self);
        if line == 0 {
            return Ok(());
        }
        let place = Place::GameAtLine(line);
        let (game, is_named) = tags.game(context).map_err(|error| out.error(place, error))?.unzip();
        let cells = game.as_ref().and_then(super::grid_of).or(context.grid()).map_or(0, Grid::cells);
        // Programs disagree on whose win `1-0` is, so only a count of discs is taken for a result.
        let discs = tags.get(&["result"]).and_then(|result| result.split_once('-'));
        let discs = discs.and_then(|(black, white)| black.parse::<u16>().ok().zip(white.parse::<u16>().ok()));
        let discs =
            discs.map(|(black, white)| (i32::from(black), i32::from(white))).filter(|(black, white)| black + white > 2);
        let text = |name: &str| tags.get(&[name]).unwrap_or("").to_owned();
        // The tags name the players as they sat down, and each turn with no stone exchanges their colours.
        let mut players = ["black", "white"].map(text);
        players.rotate_left(idle_turns % 2);
        let record = Record {
            game,
            game_is_assumed: is_named == Some(false),
            position: tags.position().map(Into::into),
            name: text("event"),
            players,
            margin: discs
                .filter(|(black, white)| (black + white) as usize == cells)
                .map(|(black, white)| black - white),
            must_be_over: at_end && discs.is_some(),
            moves,
            ..Record::default()
        };
        out.push(place, record)
    }
}
