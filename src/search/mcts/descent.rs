//! The two halves of a simulation: select a leaf, and back its value up. A caller that runs many
//! games can gather one leaf from each, and evaluate them together.

use super::TreeSettings;
use super::tree::{Next, ROOT, Tree};
use crate::game::chance::list_outcomes;
use crate::game::{Action, Game, Random, Seat, play_and_roll};
use crate::search::{outcome, softmax};

/// What a descent needs to know about [`Descent::leaf`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Its moves: call [`Descent::expand`], and then [`Descent::select`] again.
    Moves,
    /// Its outcome for this seat, which is to move: call [`Descent::back_up`].
    Outcome(Seat),
    /// Nothing: the outcome was certain, and has been backed up.
    Nothing,
}

/// A tree, with the positions at its root and at the end of the current descent.
pub(crate) struct Descent<G: Game> {
    pub game: G,
    pub tree: Tree,
    pub root: G::State,
    pub leaf: G::State,
    /// The moves made in descents.
    pub nodes: u64,
}

impl<G: Game> Descent<G> {
    pub fn new(game: G, settings: TreeSettings) -> Self {
        let tree = Tree::new(settings, game.players() == 1, game.actions());
        let root = game.start(&mut Random::new(0));
        Self { game, tree, leaf: root.clone(), root, nodes: 0 }
    }

    /// Starts a new tree at an unfinished position.
    pub fn set_root(&mut self, state: &G::State) {
        self.root.clone_from(state);
        self.tree.clear();
    }

    /// Starts a descent.
    #[inline]
    pub fn begin(&mut self) {
        self.leaf.clone_from(&self.root);
        self.tree.begin(self.game.to_move(&self.root).expect("the root is unfinished"));
    }

    /// Lists the root's moves with their priors, for [`begin_through`](Self::begin_through).
    pub fn list_root(&mut self, moves: impl Iterator<Item = (Action, f32)>) {
        self.tree.list_root(moves);
    }

    /// Starts a descent with the root's move of that rank. Earlier ones must have been tried.
    pub fn begin_through(&mut self, rank: usize, random: &mut Random) {
        self.begin();
        let child = self.tree.root_child(rank, random);
        self.step(child, self.game.to_move(&self.root).expect("the root is unfinished"));
    }

    /// Goes on down until something is needed.
    pub fn select(&mut self, random: &mut Random) -> Need {
        loop {
            let Some(mover) = self.game.to_move(&self.leaf) else {
                self.tree.back_up(outcome(&self.game, &self.leaf, Seat::First), Seat::First, true);
                return Need::Nothing;
            };
            if self.game.is_chance(&self.leaf) {
                match self.roll(mover, random) {
                    Some(need) => return need,
                    None => continue,
                }
            }
            let here = self.tree.here();
            if self.tree.node(here).proved {
                self.tree.repeat_proof();
                return Need::Nothing;
            }
            if self.tree.node(here).visits == 0 && here != ROOT {
                return Need::Outcome(mover);
            }
            match self.tree.choose(mover, random) {
                Next::Child(child) => self.step(child, mover),
                Next::Unlisted => return Need::Moves,
                Next::Full => return Need::Outcome(mover),
            }
        }
    }

    /// Takes a step from a chance node. If the tree has no room for it, says what the position after the dice needs.
    fn roll(&mut self, mover: Seat, random: &mut Random) -> Option<Need> {
        if self.tree.is_unlisted(self.tree.here()) {
            self.tree.list_outcomes(&list_outcomes(&self.game, &self.leaf));
        }
        let rolled = self.game.roll(&self.leaf, random);
        if let Some(child) = self.tree.outcome_child(rolled) {
            self.step(child, mover);
            return None;
        }
        play_and_roll(&self.game, &mut self.leaf, rolled, random);
        Some(self.game.to_move(&self.leaf).map(Need::Outcome).unwrap_or_else(|| {
            self.back_up(outcome(&self.game, &self.leaf, mover), mover);
            Need::Nothing
        }))
    }

    /// Gives the leaf its moves, and under PUCT their logits, which it overwrites.
    pub fn expand(&mut self, moves: &[Action], logits: &mut [f32]) {
        softmax(logits);
        self.tree.list(self.tree.here(), moves, logits);
    }

    /// Whether a guide that gives the leaf's prior with its value should be asked for both.
    pub fn can_expand_early(&self) -> bool {
        self.tree.can_list_early(self.tree.here())
    }

    /// Ends the descent with an estimate of the outcome for `seat`.
    pub fn back_up(&mut self, outcome: f32, seat: Seat) {
        self.tree.back_up(outcome, seat, false);
    }

    #[inline]
    fn step(&mut self, child: usize, mover: Seat) {
        self.game.play(&mut self.leaf, self.tree.node(child).action);
        self.tree.descend(child, mover);
        self.nodes += 1;
    }
}
