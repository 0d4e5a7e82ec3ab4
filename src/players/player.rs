//! The contract of a player.

use super::{Clock, Decision, MoveReport};
use crate::game::{Action, Game, Random, Unit};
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

    /// Chooses a legal move in a position where a player is to move. All chance comes from `random`.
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
    /// The moves from `start` to `state`, passes, the opening and the outcomes of chance included.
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

impl SearchResult {
    pub(super) fn decision(&self, unit: Unit) -> Decision {
        let Self { action, value, exact, decided, depth, nodes, .. } = *self;
        Decision { value: Some(value), exact, decided, unit: Some(unit), depth, nodes, ..Decision::new(action) }
    }

    pub(super) fn report(&self) -> MoveReport {
        let Self { action, value, exact, decided, .. } = *self;
        MoveReport { action, value: Some(value), exact, decided, ..MoveReport::default() }
    }
}
