//! The engine behind a protocol's server: the rules and a player.

use super::{Time, pass};
use crate::game::{Action, Grid, Seat};
use crate::{Error, Result, Stop};

/// A game so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameHistory {
    /// The position that it began from, unless that is the regular start.
    pub start: Option<String>,
    pub moves: Vec<Action>,
}

/// The position at the end of a [`GameHistory`].
pub(crate) struct PositionInfo {
    /// `None` once the game is over.
    pub to_move: Option<Seat>,
    pub must_pass: bool,
    /// Black's final margin, once the game is over.
    pub margin: i32,
    pub picture: String,
}

/// A move, and what the search found. Values are the mover's.
pub(crate) struct SearchResult {
    pub action: Action,
    pub value: Option<f32>,
    pub exact: bool,
    pub depth: u32,
    pub nodes: u64,
    pub pv: Vec<Action>,
    /// The other moves that have a value, best first.
    pub others: Vec<(Action, f32)>,
}

/// The rules and a player. A call that fails changes nothing.
pub(crate) trait Engine {
    fn grid(&self) -> Grid;

    /// Starts a game on a board of this size.
    fn new_game(&mut self, grid: Grid) -> Result<()>;

    /// Says whether, in Gomoku, only a line of exactly five wins.
    fn set_exact(&mut self, exact: bool) -> Result<()>;

    /// Suggests a search depth.
    fn set_depth(&mut self, depth: u32) -> Result<()>;

    /// Limits the whole process to this many bytes, or lifts the limit.
    fn set_memory(&mut self, bytes: Option<usize>);

    /// Fails if the start is impossible or a move is illegal.
    fn view(&self, record: &GameHistory) -> Result<PositionInfo>;

    /// Chooses a move, with its line and the other moves if asked to `explain`. Fails if the game is over.
    fn search(&mut self, record: &GameHistory, time: Time, explain: bool, stop: &Stop) -> Result<SearchResult>;
}

impl GameHistory {
    /// This game with `seat` to move, after the opponent's forced pass if a sender left that out.
    pub(super) fn with_turn(&self, engine: &dyn Engine, seat: Seat) -> Result<Self> {
        let view = engine.view(self)?;
        match view.to_move {
            Some(mover) if mover == seat => Ok(self.clone()),
            Some(_) if view.must_pass => self.after(engine, pass(engine.grid())),
            Some(_) => Err(Error::input("it is the other colour's turn")),
            None => Err(Error::input("the game is over")),
        }
    }

    /// This game after a move, which is checked.
    pub(super) fn after(&self, engine: &dyn Engine, action: Action) -> Result<Self> {
        let mut next = self.clone();
        next.moves.push(action);
        engine.view(&next).map(|_| next)
    }
}
