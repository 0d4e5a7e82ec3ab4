//! A cheap order for Othello's moves, whatever evaluates them.

use super::bitboard::Bitboard;
use super::{Othello, State};
use crate::game::Action;
use crate::simd;

/// What each reply that a move allows takes off its rank, and each reply in a corner besides.
const REPLY: i32 = 16;
const CORNER_REPLY: i32 = 120;
const CORNER: i32 = 160;
const BESIDE_EMPTY_CORNER: i32 = 60;

/// Corners first, and moves that leave few replies: they are often best, and quick to search.
pub(super) fn rank<B: Bitboard>(game: &Othello<B>, state: &State<B>, moves: &[Action], ranks: &mut Vec<i32>) {
    ranks.clear();
    ranks.resize(moves.len(), 0);
    if state.legal == B::NONE {
        return;
    }
    let geometry = &game.geometry;
    simd::widest(
        #[inline(always)]
        || {
            let risky = geometry.around(geometry.corners & game.empty(state)) & !geometry.corners;
            for (rank, &action) in ranks.iter_mut().zip(moves) {
                let cell = usize::from(action);
                let replies = game.placed(state, cell).legal;
                *rank = CORNER * i32::from(geometry.corners.has(cell))
                    - BESIDE_EMPTY_CORNER * i32::from(risky.has(cell))
                    - REPLY * replies.count().min(500)
                    - CORNER_REPLY * (replies & geometry.corners).count();
            }
        },
    );
}
