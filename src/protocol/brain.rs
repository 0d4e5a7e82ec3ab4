//! What a protocol's server needs of the engine behind it.

use super::{Time, pass};
use crate::game::{Action, Grid, Seat};
use crate::{Error, Result, Stop};

/// A game so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// The position that it began from, unless that is the regular start.
    pub start: Option<String>,
    pub moves: Vec<Action>,
}

/// The position at the end of a [`Record`].
pub(crate) struct View {
    /// `None` once the game is over.
    pub to_move: Option<Seat>,
    pub must_pass: bool,
    /// Black's final margin, once the game is over.
    pub margin: i32,
    pub picture: String,
}

/// A move, and what the search found. Values are the mover's.
pub(crate) struct Thought {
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
pub(crate) trait Brain {
    fn grid(&self) -> Grid;

    /// Starts a game on a board of this size.
    fn new_game(&mut self, grid: Grid) -> Result<()>;

    /// Suggests a search depth.
    fn set_depth(&mut self, depth: u32) -> Result<()>;

    /// Fails if the start is impossible or a move is illegal.
    fn view(&self, record: &Record) -> Result<View>;

    /// Chooses a move, with its line and the other moves if asked to `explain`. Fails if the game is over.
    fn think(&mut self, record: &Record, time: Time, explain: bool, stop: &Stop) -> Result<Thought>;
}

impl Record {
    /// This game with `seat` to move, after the opponent's forced pass if a sender left that out.
    pub(super) fn turned_to(&self, brain: &dyn Brain, seat: Seat) -> Result<Self> {
        let view = brain.view(self)?;
        match view.to_move {
            Some(mover) if mover == seat => Ok(self.clone()),
            Some(_) if view.must_pass => self.then(brain, pass(brain.grid())),
            Some(_) => Err(Error::input("it is the other colour's turn")),
            None => Err(Error::input("the game is over")),
        }
    }

    /// This game after a move, which is checked.
    pub(super) fn then(&self, brain: &dyn Brain, action: Action) -> Result<Self> {
        let mut next = self.clone();
        next.moves.push(action);
        brain.view(&next).map(|_| next)
    }
}
