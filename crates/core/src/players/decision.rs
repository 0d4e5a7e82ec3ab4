//! A player's clock, and its answer.

use std::time::Duration;

use crate::game::{Action, Unit, Value};

/// A player's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn unexplained(action: Action, explain: bool) -> Self {
        if !explain {
            return Self::new(action);
        }
        Self { pv: vec![action], moves: vec![MoveReport { action, ..MoveReport::default() }], ..Self::new(action) }
    }
}

/// What a player found about one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    pub fn by_value(&self, other: &Self) -> std::cmp::Ordering {
        other.value.partial_cmp(&self.value).unwrap_or(std::cmp::Ordering::Equal)
    }
}
