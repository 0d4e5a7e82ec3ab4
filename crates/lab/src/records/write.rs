//! Writing games as PGN and SGF.

use std::path::Path;

use super::grid_of;
use super::sgf::LETTERS;
use crate::game::{Grid, Seat};
use crate::{Error, Result, Spec};

/// Lines of PGN and SGF have this many moves.
const MOVES_ON_A_LINE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Pgn,
    Sgf,
}

/// A game to write.
pub struct Transcript<'a> {
    /// With its defaults filled in.
    pub game: Spec,
    pub start: String,
    /// Whether every game begins at `start`.
    pub is_regular: bool,
    /// Forced passes included.
    pub plies: Vec<(Seat, &'a str)>,
    pub event: &'a str,
    pub players: &'a [String; 2],
    /// The first player's, if the game has a result.
    pub margin: Option<i32>,
    /// Whether the game has one player, and so no winner.
    pub is_solo: bool,
    /// Whether the moves reach the end of the game.
    pub is_over: bool,
}

impl Transcript<'_> {
    /// A forfeit or a resignation has the margin 1, which counts no discs.
    fn is_conceded(&self) -> bool {
        !self.is_over && self.margin.is_some_and(|margin| margin.unsigned_abs() == 1)
    }
}

impl Format {
    /// # Errors
    /// An extension other than `.pgn` and `.sgf`.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("pgn") => Ok(Self::Pgn),
            Some("sgf") => Ok(Self::Sgf),
            _ => Err(Error::input(format!("games are written as PGN or SGF; end {} in .pgn or .sgf", path.display()))),
        }
    }

    /// # Errors
    /// A game that SGF has no number for.
    pub fn write(self, transcript: &Transcript) -> Result<String> {
        if self == Self::Pgn { Ok(pgn(transcript)) } else { sgf(transcript) }
    }
}

fn escape(text: &str, closing: char) -> String {
    text.replace(char::is_control, " ").replace('\\', "\\\\").replace(closing, &format!("\\{closing}"))
}

/// Results give black's score first and moves leave out passes, as in the archives of Othello.
fn pgn(transcript: &Transcript) -> String {
    let Transcript { game, start, event, players, margin, .. } = transcript;
    let discs =
        grid_of(game).filter(|_| game.name() == "othello" && !transcript.is_conceded()).map(|grid| grid.cells() as i32);
    let result = match (*margin, discs) {
        (None, _) => "*".into(),
        _ if transcript.is_solo => "*".into(),
        (Some(margin), Some(discs)) if (-discs..=discs).contains(&margin) && (discs + margin) % 2 == 0 => {
            format!("{}-{}", (discs + margin) / 2, (discs - margin) / 2)
        }
        (Some(margin), _) => ["0-1", "1/2-1/2", "1-0"][(margin.signum() + 1) as usize].to_owned(),
    };
    let spec = game.to_string();
    let mut tags = vec![("Event", *event), ("Site", ""), ("Date", "????.??.??"), ("Round", "")];
    tags.extend([("White", players[1].as_str()), ("Black", &players[0]), ("Result", &result), ("Plyground", &spec)]);
    if !transcript.is_regular {
        tags.extend([("SetUp", "1"), ("FEN", start)]);
    }
    let line = |(name, value): (&str, &str)| {
        format!("[{name} \"{}\"]\n", escape(if value.is_empty() { "?" } else { value }, '"'))
    };
    let mut text: String = tags.into_iter().map(line).collect();
    for (ply, (_, name)) in transcript.plies.iter().filter(|(_, name)| *name != "pass").enumerate() {
        text.push(if ply % MOVES_ON_A_LINE == 0 { '\n' } else { ' ' });
        text += &if ply % 2 == 0 { format!("{}. {name}", ply / 2 + 1) } else { (*name).into() };
    }
    format!("{text}\n{result}\n\n")
}

fn sgf(transcript: &Transcript) -> Result<String> {
    let Transcript { game, start, .. } = transcript;
    let (number, grid) = match (game.name(), grid_of(game)) {
        ("othello", Some(grid)) => (2, grid),
        ("gomoku", Some(grid)) if game.text("connect") == Some("5") => (4, grid),
        _ => return Err(Error::input(format!("SGF has no place for {game}; write it as PGN"))),
    };
    let Grid { rows, cols } = grid;
    let point = |cell: usize| [cell % cols, cell / cols].map(|at| &LETTERS[at..=at]).concat();
    let size = if rows == cols { cols.to_string() } else { format!("{cols}:{rows}") };
    let mut text = format!("(;FF[4]CA[UTF-8]GM[{number}]SZ[{size}]");
    let rule = if number == 4 { game.text("rule").map_or("freestyle", |_| "standard") } else { "" };
    let result = transcript.margin.map_or_else(String::new, |margin| match margin {
        0 => "0".into(),
        _ if transcript.is_conceded() => if margin > 0 { "B+" } else { "W+" }.into(),
        _ => format!("{}+{}", if margin > 0 { 'B' } else { 'W' }, margin.unsigned_abs()),
    });
    let [black, white] = transcript.players;
    for (name, value) in [("RU", rule), ("EV", transcript.event), ("PB", black), ("PW", white), ("RE", &result)] {
        if !value.is_empty() {
            text += &format!("{name}[{}]", escape(value, ']'));
        }
    }
    // SGF's boards begin empty, so Othello's first four discs are set up too.
    let (cells, side) = start.split_once(' ').unwrap_or_default();
    let cells = cells.replace('/', "");
    for (name, stone) in [("AB", 'X'), ("AW", 'O')].into_iter().filter(|&(_, stone)| cells.contains(stone)) {
        text += name;
        text.extend(cells.match_indices(stone).map(|(cell, _)| format!("[{}]", point(cell))));
    }
    if cells.contains(['X', 'O']) {
        text += if side == "X" { "PL[B]" } else { "PL[W]" };
    }
    for (ply, (seat, name)) in transcript.plies.iter().enumerate() {
        let cell = grid.parse_cell(name).map(point).unwrap_or_default();
        text += &format!("{};{}[{cell}]", if ply % MOVES_ON_A_LINE == 0 { "\n" } else { "" }, ["B", "W"][seat.index()]);
    }
    Ok(text + ")\n")
}
