//! The text protocols of outside engines, in both directions.
//!
//! Each protocol's folder has its notation, a `client` that drives another program, and a `server`
//! that lets another program drive a [`Engine`]. Nothing here is generic: a move is a cell's number,
//! or the number of cells for a pass, and a position is its text. Our own `line` has only a client.

mod client;
mod engine;
mod gtp;
mod line;
mod lines;
mod nboard;
mod piskvork;
mod process;
mod process_group;
mod program;
mod server;

use std::time::Duration;

pub use client::{ExternalEngine, LaunchSettings, Request};
pub(crate) use engine::{Engine, GameHistory, PositionInfo, SearchResult};
pub use program::Program;
pub(crate) use server::serve;

use crate::game::{Action, Grid};
use crate::input::unknown;
use crate::{Error, Result, Spec};

const NAME: &str = "Plyground";
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gtp,
    NBoard,
    Piskvork,
    Line,
}

impl Protocol {
    const ALL: [Self; 4] = [Self::Gtp, Self::NBoard, Self::Piskvork, Self::Line];

    pub fn parse(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|protocol| protocol.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("protocol", name, &Self::ALL.map(Self::name)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gtp => "gtp",
            Self::NBoard => "nboard",
            Self::Piskvork => "piskvork",
            Self::Line => "line",
        }
    }

    /// The name of the game that it carries.
    pub fn game(self) -> &'static str {
        if self == Self::Piskvork { "gomoku" } else { "othello" }
    }

    /// The board of the game whose full spec is `game`, if this protocol can carry that game.
    /// `line` carries any, and needs no board.
    pub fn board(self, game: &str) -> Result<Grid> {
        if self == Self::Line {
            return Ok(Grid { rows: 0, cols: 0 });
        }
        let spec = Spec::parse("game", game)?;
        let refuse = |need: &str| {
            let other = "An external player can play any game with protocol=line";
            Err(Error::input(format!("the {} protocol cannot play {game}; {need}. {other}", self.name())))
        };
        if spec.name() != self.game() {
            return refuse("use gtp or nboard for othello, and piskvork for gomoku");
        }
        let side = |key| spec.number(key, 1..=usize::MAX).map(Option::unwrap_or_default);
        let grid = Grid { rows: side("rows")?, cols: side("cols")? };
        match self {
            Self::Piskvork if spec.text("connect") != Some("5") => refuse("it needs connect=5"),
            Self::Gtp | Self::NBoard if grid.rows != grid.cols => refuse("it needs a square board"),
            Self::Gtp if grid.cols > gtp::COLUMNS.len() => refuse("it needs a size of 25 or less"),
            _ => Ok(grid),
        }
    }
}

/// Whether the game with this full spec is Gomoku in which only a line of exactly five wins.
pub fn is_exact(game: &str) -> bool {
    Spec::parse("game", game).is_ok_and(|spec| spec.text("rule") == Some("exact"))
}

/// The mover's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// What is left for the game, if that is limited.
    pub remaining: Option<Duration>,
    /// What is added after each move.
    pub increment: Duration,
    /// What this move may take, if that is limited.
    pub move_limit: Option<Duration>,
}

fn pass(grid: Grid) -> Action {
    grid.cells() as Action
}

/// The first word of a line, and the rest.
fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The cells of a position as one word, and its side to move.
fn split_position(position: &str) -> (String, &str) {
    let (rows, side) = split_word(position);
    (rows.replace('/', ""), side)
}
