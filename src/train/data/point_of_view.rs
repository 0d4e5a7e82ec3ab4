//! Telling values from one player's side, as many programs store them, from those of the player to move.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::dataset::Row;
use crate::game::Game;
use crate::{Error, Result};

/// At most this many lost positions are looked at.
const MOST_TRIED: usize = 300;
/// With fewer pairs of positions than this, the share below says too little.
const FEWEST_PAIRS: usize = 30;
/// Positions from unrelated games agree half the time, and those from one game always do, if from one side.
const SUSPECT_SHARE: f64 = 0.8;

/// Refuses rows in which a position that is lost for its mover is nearly always lost for the opponent a move later.
/// The rows may be in any order.
pub(super) fn check<G: Game>(game: &G, rows: &[Row<G>]) -> Result<()> {
    // By text and not by key, since a notation such as Nim's leaves out the player to move.
    let hasher = RandomState::new();
    let hash = |state: &G::State| hasher.hash_one(game.position(state));
    let hashes: Vec<u64> = rows.iter().map(|row| hash(&row.state)).collect();
    let row_of: HashMap<u64, usize> = hashes.iter().copied().zip(0..).collect();
    let lost: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].value.0 < 0.0).collect();
    let (mut is_lost_too, mut moves) = (HashMap::new(), Vec::new());
    for &row in lost.iter().step_by(lost.len().div_ceil(MOST_TRIED).max(1)) {
        let parent = &rows[row].state;
        game.moves(parent, &mut moves);
        let child = |&action| {
            let mut child = parent.clone();
            game.play(&mut child, action);
            (game.to_move(&child) != game.to_move(parent)).then(|| hash(&child))
        };
        let children: Vec<u64> = moves.iter().filter_map(child).collect();
        // The next row is likeliest to be of the same game.
        let next = hashes.get(row + 1).filter(|next| children.contains(next)).map(|_| row + 1);
        if let Some(reply) = next.or_else(|| children.iter().find_map(|child| row_of.get(child).copied())) {
            is_lost_too.insert(reply, rows[reply].value.0 < 0.0);
        }
    }
    let (pairs, alike) = (is_lost_too.len(), is_lost_too.values().filter(|&&lost| lost).count());
    if pairs >= FEWEST_PAIRS && alike as f64 > SUSPECT_SHARE * pairs as f64 {
        return Err(Error::input(format!(
            "`values` do not change sign between consecutive positions ({alike} of {pairs} losses are followed by a loss \
             for the opponent), so they seem to be from one player's side; give each for the player to move"
        )));
    }
    Ok(())
}
