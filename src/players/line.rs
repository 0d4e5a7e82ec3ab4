//! The line of play that a depth-limited search expects.

use super::Turn;
use crate::Result;
use crate::game::{Action, Game};
use crate::search::{Deadline, SearchResult};

/// The found move, and then each side's `best` move at the depth that is left, until the deadline.
pub(super) fn expected<G: Game>(
    game: &G,
    turn: &Turn<'_, G>,
    found: &SearchResult,
    deadline: Deadline,
    best: &mut dyn FnMut(&G::State, u32) -> Result<Action>,
) -> Result<Vec<Action>> {
    let (mut state, mut depth, mut line) = (turn.state.clone(), found.depth, vec![found.action]);
    loop {
        let action = line[line.len() - 1];
        game.play(&mut state, action);
        depth = depth.saturating_sub(u32::from(game.pass() != Some(action)));
        if depth == 0 || game.to_move(&state).is_none() || turn.stop.is_raised() || deadline.has_passed() {
            return Ok(line);
        }
        line.push(best(&state, depth)?);
    }
}
