//! The tags of a game in PGN, and what they say of its rules.

use super::text::is_number;
use super::{Context, game_on, set_gomoku_rule};
use crate::game::Grid;
use crate::input::excerpt;
use crate::{Error, Result, Spec};

/// More than the standard and any program define.
const MOST_TAGS: usize = 256;
/// The tags that change how the moves are read. Two values for one of them leave the game in doubt.
const DECISIVE: [&str; 10] =
    ["fen", "position", "plyground", "size", "boardsize", "rule", "rules", "variant", "gametype", "result"];
/// PlayOK's `GameType` for Gomoku. The board's side follows it, as in `61,15`.
const PLAYOK_GOMOKU: &str = "61";

/// Names are in lower case.
#[derive(Default)]
pub(super) struct Tags(Vec<(String, String)>);

/// The name, the value and the length of the `[Name "value"]` that begins `text`.
pub(super) fn parse_tag(text: &str) -> Option<(String, String, usize)> {
    let (start, mut value) = (text.find(['"', '\n', ']'])?, String::new());
    let mut chars = text[start..].strip_prefix('"')?.chars();
    loop {
        match chars.next().filter(|&c| c != '\n')? {
            '\\' => value.push(chars.next()?),
            // Some writers do not escape a quote in a name, so only one before `]` ends the value.
            '"' if chars.as_str().trim_start_matches(' ').starts_with(']') => {
                let rest = chars.as_str().trim_start_matches(' ');
                return Some((text[1..start].trim().to_lowercase(), value.trim().into(), text.len() - rest.len() + 1));
            }
            c => value.push(c),
        }
    }
}

fn is_unknown(value: &str) -> bool {
    ["", "?", "*"].contains(&value)
}

impl Tags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn begins_with(&self, name: &str) -> bool {
        self.0.first().is_some_and(|(first, _)| first == name)
    }

    /// A tag may come twice, as Edax's `Date` does. The later value then counts, unless it says nothing.
    pub fn add(&mut self, name: String, value: String) -> Result<()> {
        let is_full = self.0.len() == MOST_TAGS;
        match self.0.iter_mut().find(|(earlier, _)| *earlier == name) {
            None if is_full => {
                return Err(Error::input(format!("the game has more than the limit of {MOST_TAGS} tags")));
            }
            None => self.0.push((name, value)),
            Some(_) if is_unknown(&value) => {}
            Some((_, earlier)) if *earlier != value && !is_unknown(earlier) && DECISIVE.contains(&name.as_str()) => {
                let fix = "delete one, or if a game ends between them, write its moves or `*` there";
                return Err(Error::input(format!("the tag `{name}` has two values; {fix}")));
            }
            Some((_, earlier)) => *earlier = value,
        }
        Ok(())
    }

    /// The value of the tag that has one of these names.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let mut known = self.0.iter().filter(|(_, value)| !is_unknown(value));
        known.find(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| value.as_str())
    }

    pub fn position(&self) -> Option<&str> {
        self.get(&["fen", "position"])
    }

    /// The game, if the tags say anything of it, and whether they name it. If not, it is the context's.
    pub fn game(&self, context: &Context) -> Result<Option<(Spec, bool)>> {
        if let Some(spec) = self.get(&["plyground"]) {
            return Ok(Some((Spec::parse("game", spec)?, true)));
        }
        let game_type = self.get(&["gametype"]).unwrap_or("");
        let mut fields = game_type.split(',').map(str::trim);
        let number = fields.next().filter(|number| is_number(number));
        let is_playok = number == Some(PLAYOK_GOMOKU);
        let size = self.get(&["size", "boardsize"]).or(fields.next().filter(|_| is_playok)).map(board).transpose()?;
        let (variant, mut rule) = (self.get(&["variant"]).unwrap_or(""), self.get(&["rule", "rules"]));
        let named = match variant.to_lowercase().as_str() {
            // XOT is Othello from one of a list of openings.
            "othello" | "reversi" | "xot" | "othello xot" | "reversi xot" => Some("othello"),
            "gomoku" => Some("gomoku"),
            "" | "standard" | "normal" | "from position" => is_playok.then_some("gomoku"),
            other if other.contains("gomoku") || other.contains("freestyle") => {
                rule = rule.or(Some(variant));
                Some("gomoku")
            }
            _ => return Err(Error::input(format!("the variant `{}` is not played here", excerpt(variant)))),
        };
        let name = named.unwrap_or(context.game.name());
        // Nearly any list of cells is legal in Gomoku, so the rules would not expose another game.
        if name == "gomoku" && named.is_none() && number.is_some() {
            return Err(Error::input(format!("GameType `{}` is not Gomoku's, which is 61", excerpt(game_type))));
        }
        if named.is_none() && size.is_none() && rule.is_none() {
            return Ok(None);
        }
        let mut game = game_on(name, size);
        if let Some(rule) = rule.filter(|_| name == "gomoku") {
            set_gomoku_rule(&mut game, rule)?;
        }
        Ok(Some((game, named.is_some())))
    }
}

/// `15`, or columns and rows as `15x10`.
fn board(size: &str) -> Result<Grid> {
    let (cols, rows) = size.split_once(['x', 'X']).unwrap_or((size, size));
    let grid = cols.trim().parse().ok().zip(rows.trim().parse().ok()).map(|(cols, rows)| Grid { rows, cols });
    grid.ok_or_else(|| Error::input(format!("`{}` is not the size of a board", excerpt(size))))
}
