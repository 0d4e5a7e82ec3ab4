//! Monte-Carlo tree search: UCT and PUCT, with proofs of won and lost positions.

mod tree;
mod walk;

pub(crate) use self::tree::{ROOT, Selection, Tree};
pub(super) use self::walk::Need;
use self::walk::Walk;
use super::{Budget, Meter, Playouts, banked, outcome, softmax};
use crate::Stop;
use crate::game::{Action, Evaluator, Game, Policy, Random, Seat};

/// How a tree grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growth {
    pub selection: Selection,
    /// The constant `c` of the selection rule, for outcomes from −1 to 1.
    pub exploration: f32,
    /// See [`Game::nearby_moves`].
    pub radius: usize,
    /// The most nodes, besides the root's children. At the cap the search goes on from the leaves.
    pub cap: usize,
}

impl Growth {
    /// 64 MB of nodes.
    pub const CAP: usize = 2_000_000;
}

/// What a tree search chose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub action: Action,
    /// The mover's expected result, or the points to come.
    pub value: f32,
    /// Whether `value` is certain.
    pub proved: bool,
    /// The longest descent.
    pub depth: u32,
    pub nodes: u64,
    pub sims: u64,
}

/// A tree searcher with its scratch.
pub(crate) struct Mcts<G: Game> {
    pub(super) walk: Walk<G>,
    /// Without one, leaves are valued by a playout.
    evaluator: Option<Box<dyn Evaluator<G>>>,
    pub(super) playouts: Playouts<G>,
    pub(super) growth: Growth,
    /// The move last chosen in this game, whose subtree may hold the next root.
    chosen: Option<Action>,
    /// In a one-player game, the best finished line from the root, and all its points.
    record: Option<(f32, Vec<Action>)>,
    moves: Vec<Action>,
    priors: Vec<f32>,
}

impl<G: Game> Mcts<G> {
    pub fn new(
        game: G,
        evaluator: Option<Box<dyn Evaluator<G>>>,
        policy: Option<Box<dyn Policy<G>>>,
        growth: Growth,
    ) -> Self {
        let tree = Tree::new(growth.selection, growth.exploration, growth.cap, game.players() == 1);
        let (walk, playouts) = (Walk::new(game, tree), Playouts::new(policy, growth.radius));
        Self { walk, evaluator, playouts, growth, chosen: None, record: None, moves: Vec::new(), priors: Vec::new() }
    }

    /// Makes the next search start a new tree.
    pub fn forget(&mut self) {
        (self.chosen, self.record) = (None, None);
    }

    /// The tree of the last search.
    pub fn tree(&self) -> &Tree {
        &self.walk.tree
    }

    /// The best finished line that is known from the last root, in a one-player game.
    pub fn record(&self) -> Option<&[Action]> {
        self.record.as_ref().map(|(_, line)| line.as_slice())
    }

    /// Searches an unfinished position, with at least one simulation unless it is already proved.
    pub fn search(&mut self, state: &G::State, budget: &Budget, stop: &Stop, random: &mut Random) -> Choice {
        let mut meter = Meter::new(budget, stop);
        if !self.reuse(state) {
            self.walk.plant(state);
            self.record = None;
        }
        let (mut sims, mut depth) = (0, 0);
        while !self.tree().node(ROOT).proved && sims < budget.sims.unwrap_or(u64::MAX) {
            self.walk.begin();
            self.simulate(random);
            sims += 1;
            depth = depth.max(self.tree().line().len() as u32);
            if !meter.spend(std::mem::take(&mut self.walk.nodes).max(1)) {
                break;
            }
        }
        let (root, best) = (self.tree().node(ROOT), self.tree().node(self.tree().ranking(ROOT)[0]));
        let (action, total) = match &self.record {
            Some((total, line)) if *total >= best.mean => (line[0], *total),
            _ => (best.action, best.mean),
        };
        let (value, proved) = (total - banked(&self.walk.game, state), root.proved);
        self.chosen = Some(action);
        Choice { action, value, proved, depth, nodes: meter.nodes(), sims }
    }

    /// Finishes the descent that the walk has begun.
    pub(super) fn simulate(&mut self, random: &mut Random) {
        self.playouts.line.clear();
        loop {
            match self.walk.select(random) {
                Need::Moves => {
                    self.walk.game.nearby_moves(&self.walk.leaf, self.growth.radius, &mut self.moves);
                    if self.growth.selection == Selection::Puct {
                        self.playouts.logits(&self.walk.leaf, &self.moves, &mut self.priors);
                        softmax(&mut self.priors);
                    }
                    self.walk.expand(&self.moves, &self.priors, random);
                }
                Need::Outcome(mover) => {
                    let outcome = self.estimate(mover, random);
                    self.walk.back_up(outcome, mover);
                    break;
                }
                Need::Nothing => break,
            }
        }
        if self.walk.game.players() == 1 && self.walk.game.to_move(&self.walk.leaf).is_none() {
            let total = outcome(&self.walk.game, &self.walk.leaf, Seat::First);
            if self.record.as_ref().is_none_or(|(best, _)| total > *best) {
                self.record = Some((total, self.walk.tree.line().chain(self.playouts.line.iter().copied()).collect()));
            }
        }
    }

    /// The leaf's outcome for its mover, by the evaluator or by a playout.
    pub(super) fn estimate(&mut self, mover: Seat, random: &mut Random) -> f32 {
        let Walk { game, leaf, nodes, .. } = &mut self.walk;
        if let Some(evaluator) = &mut self.evaluator {
            let value = evaluator.value(leaf);
            return banked(game, leaf) + evaluator.unit().expected_result(value);
        }
        *nodes += self.playouts.run(game, leaf, random);
        outcome(game, leaf, mover)
    }

    /// Moves the root to `state`, if that follows the last chosen move by at most one more.
    fn reuse(&mut self, state: &G::State) -> bool {
        let Walk { game, tree, root, .. } = &mut self.walk;
        let (Some(action), Some(maker)) = (self.chosen.take(), game.to_move(root)) else { return false };
        let Some(child) = tree.children(ROOT).find(|&child| tree.node(child).action == action) else { return false };
        game.play(root, action);
        let leads_there = |&reply: &usize| {
            let mut next = root.clone();
            game.play(&mut next, tree.node(reply).action);
            next == *state
        };
        let found = if root == state {
            Some((child, maker))
        } else {
            tree.children(child).find(leads_there).zip(game.to_move(root))
        };
        let (Some((index, maker)), Some(mover)) = (found, game.to_move(state)) else { return false };
        let played = [action, tree.node(index).action];
        let played = &played[..if index == child { 1 } else { 2 }];
        self.record = self.record.take().and_then(|(total, line)| Some((total, line.strip_prefix(played)?.to_vec())));
        tree.keep(index, maker, mover);
        root.clone_from(state);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Othello;

    #[test]
    fn the_search_goes_on_within_its_cap_and_keeps_its_subtree() {
        let game = Othello::<u64>::new(8, 8).unwrap();
        for selection in [Selection::Uct, Selection::Puct] {
            let mut random = Random::new(1);
            let mut state = game.start(&mut random);
            let mut mcts =
                Mcts::new(game.clone(), None, None, Growth { selection, exploration: 1.0, radius: 0, cap: 300 });
            let budget = Budget { sims: Some(3000), ..Budget::default() };
            let choice = mcts.search(&state, &budget, &Stop::new(), &mut random);
            assert!((250..=300).contains(&mcts.tree().len()), "{}", mcts.tree().len());
            assert_eq!((choice.sims, mcts.tree().node(ROOT).visits), (3000, 3000));

            let reply = *mcts.tree().node(mcts.tree().ranking(mcts.tree().ranking(ROOT)[0])[0]);
            game.play(&mut state, choice.action);
            game.play(&mut state, reply.action);
            mcts.search(&state, &budget, &Stop::new(), &mut random);
            assert_eq!(mcts.tree().node(ROOT).visits, 3000 + reply.visits);
        }
    }
}
