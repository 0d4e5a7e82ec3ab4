//! SameGame's hand-written evaluation and prior.

use super::cells::fastest;
use super::rules::{CLEARING_BONUS, points};
use super::tiles::Grouped;
use super::{SameGame, Scoring, State};
use crate::game::{Action, Evaluator, Unit, Value};
use crate::word::Word;

/// The points that the board would give if each colour went in one group, less a penalty for each
/// tile that has no like neighbour.
pub(super) struct Handcrafted(pub Scoring);

impl Handcrafted {
    /// The best of a sweep on random 15×15 boards.
    const PER_ISOLATED: f32 = 28.0;
    /// Under `standard` scoring, the hope of the bonus halves with this many isolated tiles.
    const HALVING: f32 = 8.0;
}

impl<W: Word, const N: usize> Evaluator<SameGame<W, N>> for Handcrafted {
    fn value(&mut self, state: &State<W, N>) -> Value {
        let tiles: u16 = state.counts.iter().sum();
        let grouped = fastest(Grouped(&state.board));
        let isolated = f32::from(tiles) - grouped as f32;
        let potential: i32 = state.counts.iter().filter(|&&count| count > 1).map(|&count| points(count.into())).sum();
        let clearable = self.0 == Scoring::Standard && !state.counts.contains(&1);
        let bonus = if clearable { CLEARING_BONUS as f32 * Self::HALVING / (Self::HALVING + isolated) } else { 0.0 };
        Value(potential as f32 + bonus - isolated * Self::PER_ISOLATED)
    }

    fn unit(&self) -> Unit {
        Unit::Points
    }
}

/// Spares the commonest colour, so that it can gather into one large group.
pub(super) struct Prior<W, const N: usize>(pub SameGame<W, N>);

impl<W: Word, const N: usize> Prior<W, N> {
    pub(super) fn logits(&self, state: &State<W, N>, moves: &[Action], logits: &mut Vec<f32>) {
        const SPARED: f32 = -8.0;
        let commonest = (0..self.0.colours).max_by_key(|&colour| state.counts[colour]);
        logits.clear();
        logits.extend(moves.iter().map(|&action| {
            let (col, height) = self.0.place(action.into());
            if state.board.colour(col, height) == commonest { SPARED } else { 0.0 }
        }));
    }
}
