//! The contract of a player.

use std::time::Duration;

use crate::game::{Action, Game, Random, Unit, Value};
use crate::search::SearchResult;
use crate::{Result, Stop};

/// Something that chooses moves. One player plays one game at a time.
pub trait Player<G: Game>: Send {
    /// Forgets the last game, so that no game depends on those before it.
    ///
    /// # Errors
    /// If the player cannot start, as when its program does not.
    fn new_game(&mut self) -> Result<()> {
        Ok(())
    }

    /// Chooses a legal move in an unfinished position. All chance comes from `random`.
    ///
    /// # Errors
    /// [`Error::Interrupted`](crate::Error::Interrupted) once the turn's stop flag is raised, or
    /// a failure of something outside, such as an engine.
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision>;
}

/// What a player is told when it must move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// The position to move in.
    pub state: &'a G::State,
    /// Where the game began.
    pub start: &'a G::State,
    /// The moves from `start` to `state`, passes and the opening included.
    pub history: &'a [Action],
    /// The mover's clock, if the game has one. It caps the player's own budget.
    pub clock: Option<Clock>,
    /// Whether to fill in [`Decision::moves`] and [`Decision::pv`]. That takes part of a budget of time.
    pub explain: bool,
    /// The most bytes that the player's tables or tree should take, if that is limited.
    pub memory: Option<usize>,
    /// Raised when the caller no longer wants the move.
    pub stop: &'a Stop,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn with no history and no clock.
    pub fn new(state: &'a G::State, stop: &'a Stop) -> Self {
        Self { state, start: state, history: &[], clock: None, explain: false, memory: None, stop }
    }
}

/// A player's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What is left for the whole game.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// A limit on this one move, if there is one.
    pub move_limit: Option<Duration>,
}

impl Clock {
    /// A clock with no limit on a single move.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, move_limit: None }
    }
}

/// A move, and what the player found on the way to it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move.
    pub action: Action,
    /// The position's value for the mover, if the player has one.
    pub value: Option<Value>,
    /// Whether `value` is the proved final margin, or the proved points to come.
    pub exact: bool,
    /// Whether the search saw a win or a loss. `value` is then a final margin, which the winner may
    /// yet improve on unless it is `exact`.
    pub decided: bool,
    /// What its values mean, where they are neither `exact` nor `decided`; `None` if unknown.
    pub unit: Option<Unit>,
    /// The depth finished, or the length of the longest line in a tree.
    pub depth: u32,
    /// The positions reached by making a move, in playouts too.
    pub nodes: u64,
    /// The playouts or simulations run.
    pub playouts: u64,
    /// The expected line of play, from `action` on. Filled in for [`Turn::explain`].
    pub pv: Vec<Action>,
    /// What is known of each move, best first. Filled in for [`Turn::explain`].
    pub moves: Vec<MoveReport>,
}

impl Decision {
    /// A move with nothing more to say.
    pub fn new(action: Action) -> Self {
        Self { action, ..Self::default() }
    }

    /// A move made with no search, which is all that there is to explain.
    pub(super) fn unexplained(action: Action, explain: bool) -> Self {
        if !explain {
            return Self::new(action);
        }
        Self { pv: vec![action], moves: vec![MoveReport { action, ..MoveReport::default() }], ..Self::new(action) }
    }

    pub(super) fn from_found(found: &SearchResult, unit: Unit) -> Self {
        let SearchResult { action, value, exact, decided, depth, nodes, .. } = *found;
        Self { value: Some(value), exact, decided, unit: Some(unit), depth, nodes, ..Self::new(action) }
    }
}

/// What a player found about one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move.
    pub action: Action,
    /// Its value for the player who makes it.
    pub value: Option<Value>,
    /// As [`Decision::exact`].
    pub exact: bool,
    /// As [`Decision::decided`].
    pub decided: bool,
    /// Its prior probability.
    pub prior: Option<f32>,
    /// The simulations that went through it.
    pub visits: Option<u64>,
}

impl MoveReport {
    /// Sorts the highest value first, and moves without one last.
    pub(super) fn by_value(&self, other: &Self) -> std::cmp::Ordering {
        other.value.partial_cmp(&self.value).unwrap_or(std::cmp::Ordering::Equal)
    }

    pub(super) fn from_found(&SearchResult { action, value, exact, decided, .. }: &SearchResult) -> Self {
        Self { action, value: Some(value), exact, decided, ..Self::default() }
    }
}
