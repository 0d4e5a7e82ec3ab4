//! Leaves that wait to be evaluated together. A virtual loss (Chaslot and others, 2008) on the way to
//! each makes the next descent find another.

use super::tree::{Tree, VirtualVisit};
use super::{Descent, Record};
use crate::Result;
use crate::game::{Action, Game, Query, Random, Seat};
use crate::search::{Guidance, Playouts, outcome, points_so_far, softmax};

pub(super) struct LeafBatch<G: Game>(Vec<Leaf<G>>);

struct Leaf<G: Game> {
    state: G::State,
    mover: Seat,
    visits: Vec<VirtualVisit>,
    /// Empty unless the prior is wanted.
    moves: Vec<Action>,
    logits: Vec<f32>,
    /// In a one-player game, the moves from the root to `state`.
    line: Vec<Action>,
    /// For `mover`, once it is evaluated.
    outcome: f32,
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
        let line = if descent.game.players() == 1 { descent.tree.line().collect() } else { Vec::new() };
        descent.tree.back_up_virtual_loss(&mut visits);
        self.0.push(Leaf { state: descent.leaf.clone(), mover, visits, moves, logits: Vec::new(), line, outcome: 0.0 });
    }

    /// Whether the descent has come to a leaf that is already waiting.
    pub fn collides(&self, tree: &Tree) -> bool {
        self.0.iter().any(|leaf| tree.leaf_of(&leaf.visits) == tree.here())
    }

    /// Evaluates the leaves, in one call of the value's guide or by a playout each. It needs no tree, so
    /// other threads can descend meanwhile. Returns the plies played out.
    pub fn evaluate(
        &mut self,
        game: &G,
        guidance: &mut Guidance<G>,
        playouts: &mut Playouts,
        random: &mut Random,
    ) -> Result<u64> {
        let (is_joint, mut plies) = (guidance.is_joint(), 0);
        if guidance.has_value && !self.0.is_empty() {
            let mut queries: Vec<_> = (self.0.iter_mut())
                .map(|leaf| Query::new(&leaf.state, if is_joint { &leaf.moves } else { &[] }, &mut leaf.logits))
                .collect();
            guidance.evaluate_all(&mut queries)?;
            let values: Vec<_> = queries.iter().map(|query| query.value).collect();
            for (leaf, value) in self.0.iter_mut().zip(values) {
                leaf.outcome = points_so_far(game, &leaf.state) + guidance.unit().expected_result(value);
            }
        }
        for leaf in &mut self.0 {
            if !leaf.moves.is_empty() {
                if !is_joint {
                    guidance.logits(&leaf.state, &leaf.moves, &mut leaf.logits);
                }
                softmax(&mut leaf.logits);
            }
            if !guidance.has_value {
                plies += playouts.run(game, guidance, &mut leaf.state, random);
                leaf.outcome = outcome(game, &leaf.state, leaf.mover);
                leaf.line.extend(&playouts.line);
            }
        }
        guidance.check().map(|()| plies)
    }

    /// Backs the leaves' outcomes up, and empties the batch. A descent in progress can go on.
    pub fn back_up(&mut self, Descent { game, tree, .. }: &mut Descent<G>, record: &mut Record) {
        for leaf in self.0.drain(..) {
            tree.replace_virtual_loss(&leaf.visits, leaf.outcome, leaf.mover);
            let index = tree.leaf_of(&leaf.visits);
            if !leaf.moves.is_empty()
                && (tree.can_list_early(index) || tree.is_unlisted(index) && tree.node(index).visits > 1)
            {
                tree.list(index, &leaf.moves, &leaf.logits);
            }
            super::note(record, game, &leaf.state, leaf.line.into_iter());
        }
    }
}
