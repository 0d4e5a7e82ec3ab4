//! Leaves that wait to be evaluated together. A virtual loss (Chaslot and others, 2008) on the way to
//! each makes the next descent find another.

use super::Descent;
use super::tree::{Tree, VirtualVisit};
use crate::Result;
use crate::game::{Action, Game, Query, Seat, Value};
use crate::search::{Guidance, points_so_far, softmax};

pub(super) struct LeafBatch<G: Game>(Vec<Leaf<G>>);

struct Leaf<G: Game> {
    state: G::State,
    mover: Seat,
    visits: Vec<VirtualVisit>,
    /// Empty unless the prior comes with the value.
    moves: Vec<Action>,
    logits: Vec<f32>,
}

impl<G: Game> LeafBatch<G> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Ends the descent, and keeps its leaf. `moves` are those whose prior is wanted.
    pub fn add(&mut self, descent: &mut Descent<G>, mover: Seat, moves: Vec<Action>) {
        let mut visits = Vec::new();
        descent.tree.back_up_virtual_loss(&mut visits);
        self.0.push(Leaf { state: descent.leaf.clone(), mover, visits, moves, logits: Vec::new() });
    }

    /// Whether the descent has come to a leaf that is already waiting.
    pub fn collides(&self, tree: &Tree) -> bool {
        self.0.iter().any(|leaf| tree.leaf_of(&leaf.visits) == tree.here())
    }

    /// Evaluates the leaves in one call, and backs their values up. A descent in progress can go on.
    pub fn flush(&mut self, game: &G, tree: &mut Tree, guidance: &mut Guidance<G>) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut leaves = std::mem::take(&mut self.0);
        let mut queries: Vec<_> =
            leaves.iter_mut().map(|leaf| Query::new(&leaf.state, &leaf.moves, &mut leaf.logits)).collect();
        guidance.evaluate_all(&mut queries)?;
        let values: Vec<Value> = queries.iter().map(|query| query.value).collect();
        for (mut leaf, value) in leaves.into_iter().zip(values) {
            let outcome = points_so_far(game, &leaf.state) + guidance.unit().expected_result(value);
            tree.replace_virtual_loss(&leaf.visits, outcome, leaf.mover);
            let index = tree.leaf_of(&leaf.visits);
            if !leaf.moves.is_empty() && tree.can_list_early(index) {
                softmax(&mut leaf.logits);
                tree.list(index, &leaf.moves, &leaf.logits);
            }
        }
        Ok(())
    }
}
