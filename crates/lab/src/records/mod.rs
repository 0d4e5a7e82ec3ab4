//! The files in which people keep games, openings and positions: the one reader, and two writers.
//!
//! A file's form is decided once, in `form.rs`, and then one parser reads all of it strictly.
//! Parsers know no rules. They give moves and positions in our notation, for the caller to replay.

mod form;
mod ggf;
mod jsonl;
mod list;
mod offsets;
mod pgn;
mod psq;
mod review;
mod sgf;
mod table;
mod tags;
mod text;
mod trees;
mod write;
mod wthor;

use std::fmt::Display;
use std::path::Path;

use form::Form;
pub(crate) use ggf::tags as ggf_tags;
pub(crate) use review::{GameReview, LossUnit, MoveReview, Opinion, Outcome};
pub use write::Format;
pub(crate) use write::Transcript;

use crate::game::Grid;
use crate::input::{decode, excerpt, read_bytes};
use crate::{Error, Result, Spec};

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_RECORD: usize = 1 << 20;
/// What a match's folder calls its games.
const MATCH_GAMES: &str = "games.jsonl";
const REMARK_NOTE: &str =
    "has moves in a remark or a name, which are not played; to play them, join them to the others.";
const VARIATIONS_NOTE: &str = "has variations; only the main line is read.";

/// A file of games, openings or positions, in any form that `docs/records.md` lists.
#[derive(Clone, Debug)]
pub struct RecordFile {
    origin: String,
    contents: Contents,
    /// The user's choice, if there is one.
    form: Option<Form>,
    /// On how its bytes became text.
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
enum Contents {
    Text(String),
    Wthor(Vec<u8>),
}

/// One game or position, as its file gives it. Empty text stands for what the file does not say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// The game, with those of its keys that the file states.
    pub game: Option<Spec>,
    /// The file does not name the game, so `game` has the name of the context's.
    pub game_is_assumed: bool,
    /// The side of the board if neither the file nor the user states one.
    pub usual_size: Option<usize>,
    pub position: Option<String>,
    pub moves: String,
    /// The name of the opening or the event.
    pub name: String,
    pub players: [String; 2],
    /// The first player's final margin.
    pub margin: Option<i32>,
    /// The file ends here with no closing mark, so if the game is not over, it was cut off.
    pub must_be_over: bool,
}

/// What the forms that do not state their game need to know of it.
pub(crate) struct Context<'a> {
    /// With its defaults filled in.
    pub game: &'a Spec,
    pub is_position: &'a dyn Fn(&str) -> bool,
}

impl RecordFile {
    /// Reads a file, or the games in a match's folder. `form`, like `pgn` or `csv:column=moves`, is
    /// needed only where the contents can be read in two ways.
    ///
    /// # Errors
    /// An unknown form, or a file that is unreadable, above 64 MiB, or neither text nor WTHOR.
    pub fn open(path: &Path, form: Option<&str>) -> Result<Self> {
        let games = path.join(MATCH_GAMES);
        let path = if games.is_file() { &games } else { path };
        Self::from_bytes(&path.display().to_string(), read_bytes(path, LARGEST_FILE)?, form)
    }

    /// As [`open`](Self::open), for contents in memory. Messages call them `origin`.
    ///
    /// # Errors
    /// An unknown form, or contents that are neither text nor WTHOR.
    pub fn from_bytes(origin: &str, bytes: Vec<u8>, form: Option<&str>) -> Result<Self> {
        let form = form.map(Form::parse).transpose()?;
        let unreadable = |why: &str| Error::input(format!("cannot read {origin}: {why}"));
        let mut notes = Vec::new();
        let contents = if form == Some(Form::Wthor) || (form.is_none() && wthor::has_header(&bytes)) {
            Contents::Wthor(bytes)
        } else if let Some(why) = form::foreign_binary(&bytes) {
            return Err(unreadable(why));
        } else {
            let (bytes, note) = sgf::to_utf8(bytes);
            notes.extend(note.map(|note| format!("{origin} {note}")));
            let text =
                decode(&bytes).ok_or_else(|| unreadable("it is not a text file; save it as plain UTF-8 text"))?;
            Contents::Text(text)
        };
        Ok(Self { origin: origin.into(), contents, form, notes })
    }

    /// Hands each record to `accept`, in order, and returns notes on how the file was read.
    ///
    /// # Errors
    /// A malformed or empty file, or what `accept` says of a record, each with its place.
    pub(crate) fn read(&self, context: &Context, accept: &mut dyn FnMut(Record) -> Result<()>) -> Result<Vec<String>> {
        let mut out = Output { origin: &self.origin, accept, count: 0, notes: self.notes.clone() };
        match &self.contents {
            Contents::Wthor(bytes) => wthor::read(bytes, &mut out)?,
            Contents::Text(text) => form::read(text, self.form.as_ref(), context, &mut out)?,
        }
        if out.count == 0 {
            return Err(Error::input(format!(
                "cannot read {}: it has no openings or positions; write a position or a move list on each line",
                self.origin
            )));
        }
        Ok(out.notes)
    }
}

impl Record {
    /// The user's spec, with the keys that this record adds. `name` is that game's own name, and no alias.
    ///
    /// # Errors
    /// If the two disagree.
    pub fn game_under(&self, chosen: &Spec, name: &str) -> Result<Spec> {
        let (mut game, Some(stated)) = (chosen.clone(), &self.game) else { return Ok(chosen.clone()) };
        let conflict = |stated: &str, chosen: &str| {
            let (stated, chosen) = (excerpt(stated), excerpt(chosen));
            Err(Error::input(format!(
                "the record has {stated}, but the game is set to {chosen}; change --game to agree"
            )))
        };
        if stated.name() != name {
            return conflict(stated.name(), name);
        }
        for (key, value) in stated.pairs() {
            let sides = chosen.text("size").map(|size| size.split_once(['x', 'X', '×']).unwrap_or((size, size)));
            let size =
                sides.and_then(|(rows, cols)| [("rows", rows), ("cols", cols)].into_iter().find(|side| side.0 == key));
            match chosen.text(key).or(size.map(|side| side.1.trim())) {
                Some(own) if !own.eq_ignore_ascii_case(value) => {
                    return conflict(&format!("{key}={value}"), &format!("{key}={own}"));
                }
                Some(_) => {}
                None => game.set(key, value),
            }
        }
        if let Some(size) =
            self.usual_size.filter(|_| ["size", "rows", "cols"].iter().all(|key| game.text(key).is_none()))
        {
            game.set("size", size);
        }
        Ok(game)
    }

    /// Checks that the record suits a game that is settled already, whose full spec is `game`.
    pub fn check_game(&self, game: &Spec) -> Result<()> {
        let mut settled = game.clone();
        // A full spec leaves out the usual rule.
        settled.set("rule", game.text("rule").unwrap_or("freestyle"));
        self.game_under(&settled, game.name()).map(drop)
    }
}

impl Context<'_> {
    fn grid(&self) -> Option<Grid> {
        grid_of(self.game)
    }
}

/// The event or the opening, and who played.
pub(crate) fn label(name: &str, players: &[String; 2]) -> String {
    let pairing = players.iter().filter(|name| !name.is_empty()).cloned().collect::<Vec<_>>().join(" – ");
    [name, &pairing].into_iter().filter(|part| !part.is_empty()).map(excerpt).collect::<Vec<_>>().join(": ")
}

fn grid_of(game: &Spec) -> Option<Grid> {
    Some(Grid { rows: game.text("rows")?.parse().ok()?, cols: game.text("cols")?.parse().ok()? })
}

fn game_on(name: &str, grid: Option<Grid>) -> Spec {
    let mut game = Spec::new("game", name);
    if let Some(Grid { rows, cols }) = grid {
        game.set("rows", rows);
        game.set("cols", cols);
    }
    game
}

/// The name of the cell in this column and row, both from 0, whatever the board.
fn cell_name(col: usize, row: usize) -> String {
    format!("{}{}", Grid::column_name(col), row + 1)
}

/// Our `rule` for one of the names and Piskvork codes that Gomoku's rules go by. A name of the game itself states none.
fn gomoku_rule(name: &str) -> Result<Option<&'static str>> {
    let lower = name.trim().to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let unplayed = match lower.as_str() {
        "4" => "renju",
        "8" | "9" => "caro",
        "0" => return Ok(Some("freestyle")),
        "1" => return Ok(Some("exact")),
        _ if has(&["renju", "caro", "有禁"]) => name,
        _ if has(&["free", "fastgame", "无禁", "無禁", "自由"]) => return Ok(Some("freestyle")),
        _ if has(&["standard", "exact", "标准", "標準"]) => return Ok(Some("exact")),
        "" | "?" | "gomoku" | "go-moku" | "gobang" | "five in a row" | "五子棋" | "五目並べ" => return Ok(None),
        _ => name,
    };
    Err(Error::input(format!(
        "the rule `{}` is not played here; only freestyle and exact (standard) are",
        excerpt(unplayed)
    )))
}

/// Adds to a spec of Gomoku the rule that `name` states.
fn set_gomoku_rule(game: &mut Spec, name: &str) -> Result<()> {
    gomoku_rule(name).map(|rule| rule.into_iter().for_each(|rule| game.set("rule", rule)))
}

/// Where a record begins, or a fault lies.
#[derive(Clone, Copy)]
enum Place {
    /// In a list, where the line says it all.
    Line(usize),
    GameAtLine(usize),
    GameAtByte(usize),
}

/// Where parsers put what they find.
struct Output<'a> {
    origin: &'a str,
    accept: &'a mut dyn FnMut(Record) -> Result<()>,
    count: usize,
    notes: Vec<String>,
}

impl Output<'_> {
    fn push(&mut self, place: Place, record: Record) -> Result<()> {
        self.check_length(place, record.moves.len() + record.position.as_ref().map_or(0, String::len))?;
        (self.accept)(record).map_err(|error| error.at(self.name(place)))?;
        self.count += 1;
        Ok(())
    }

    fn check_length(&self, place: Place, bytes: usize) -> Result<()> {
        if bytes > LONGEST_RECORD {
            return Err(
                self.error(place, format!("the record is longer than the limit of {} MiB", LONGEST_RECORD >> 20))
            );
        }
        Ok(())
    }

    fn error(&self, place: Place, problem: impl Display) -> Error {
        Error::input(format!("{}: {problem}", self.name(place)))
    }

    /// Adds a note, unless an earlier place had the same.
    fn note(&mut self, place: Place, note: &str) {
        if !self.notes.iter().any(|earlier| earlier.ends_with(note)) {
            self.notes.push(format!("{} {note}", self.name(place)));
        }
    }

    fn name(&self, place: Place) -> String {
        let (origin, game) = (self.origin, self.count + 1);
        match place {
            Place::Line(line) => format!("{origin}, line {line}"),
            Place::GameAtLine(line) => format!("{origin}, game {game}, line {line}"),
            Place::GameAtByte(byte) => format!("{origin}, game {game}, byte {byte}"),
        }
    }
}
