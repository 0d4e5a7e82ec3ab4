//! Monte-Carlo tree search: UCT and PUCT, with proofs of won and lost positions.

mod descent;
mod tree;

pub(super) use self::descent::{Descent, Need};
pub(crate) use self::tree::{ROOT, Selection, Tree};
use super::{Budget, Guidance, Meter, Playouts, outcome, points_so_far};
use crate::game::{Action, Game, Query, Random, Seat};
use crate::{Result, Stop};

/// How a tree grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeSettings {
    pub selection: Selection,
    /// The constant `c` of the selection rule, for outcomes from −1 to 1.
    pub exploration: f32,
    /// See [`Game::nearby_moves`].
    pub radius: usize,
    /// The most nodes, besides the root's children. At the cap the search goes on from the leaves.
    pub cap: usize,
}

impl TreeSettings {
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
    descent: Descent<G>,
    /// Without a value, leaves are valued by a playout.
    guidance: Guidance<G>,
    playouts: Playouts,
    settings: TreeSettings,
    /// The move last chosen in this game, whose subtree may hold the next root.
    chosen: Option<Action>,
    /// In a one-player game, the best finished line from the root, and all its points.
    record: Option<(f32, Vec<Action>)>,
    moves: Vec<Action>,
    logits: Vec<f32>,
}

impl<G: Game> Mcts<G> {
    pub fn new(game: G, guidance: Guidance<G>, settings: TreeSettings) -> Self {
        let (descent, playouts) = (Descent::new(game, settings), Playouts::new(settings.radius));
        Self {
            descent,
            guidance,
            playouts,
            settings,
            chosen: None,
            record: None,
            moves: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Makes the next search start a new tree.
    pub fn forget(&mut self) {
        (self.chosen, self.record) = (None, None);
    }

    /// The tree of the last search.
    pub fn tree(&self) -> &Tree {
        &self.descent.tree
    }

    /// The best finished line that is known from the last root, in a one-player game.
    pub fn record(&self) -> Option<&[Action]> {
        self.record.as_ref().map(|(_, line)| line.as_slice())
    }

    /// Searches an unfinished position, with at least one simulation unless it is already proved.
    pub fn search(&mut self, state: &G::State, budget: &Budget, stop: &Stop, random: &mut Random) -> Result<Choice> {
        let mut meter = Meter::new(budget, stop);
        if !self.reuse(state) {
            self.descent.set_root(state);
            self.record = None;
        }
        let (mut sims, mut depth) = (0, 0);
        while !self.tree().node(ROOT).proved && sims < budget.sims.unwrap_or(u64::MAX) {
            self.descent.begin();
            self.simulate(random)?;
            sims += 1;
            depth = depth.max(self.tree().line().len() as u32);
            if !meter.spend(std::mem::take(&mut self.descent.nodes).max(1)) {
                break;
            }
        }
        let (root, best) = (self.tree().node(ROOT), self.tree().node(self.tree().ranking(ROOT)[0]));
        let (action, total) = match &self.record {
            Some((total, line)) if *total >= best.mean => (line[0], *total),
            _ => (best.action, best.mean),
        };
        let (value, proved) = (total - points_so_far(&self.descent.game, state), root.proved);
        self.chosen = Some(action);
        Ok(Choice { action, value, proved, depth, nodes: meter.nodes(), sims })
    }

    /// Selects a leaf, values it and backs the value up.
    fn simulate(&mut self, random: &mut Random) -> Result<()> {
        self.playouts.line.clear();
        loop {
            match self.descent.select(random) {
                Need::Moves => {
                    self.descent.game.nearby_moves(&self.descent.leaf, self.settings.radius, &mut self.moves);
                    if self.settings.selection == Selection::Puct {
                        self.guidance.logits(&self.descent.leaf, &self.moves, &mut self.logits);
                    }
                    self.descent.expand(&self.moves, &mut self.logits);
                }
                Need::Outcome(mover) => {
                    let outcome = self.estimate(mover, random)?;
                    self.descent.back_up(outcome, mover);
                    break;
                }
                Need::Nothing => break,
            }
        }
        if self.descent.game.players() == 1 && self.descent.game.to_move(&self.descent.leaf).is_none() {
            let total = outcome(&self.descent.game, &self.descent.leaf, Seat::First);
            if self.record.as_ref().is_none_or(|(best, _)| total > *best) {
                self.record =
                    Some((total, self.descent.tree.line().chain(self.playouts.line.iter().copied()).collect()));
            }
        }
        self.guidance.check()
    }

    /// The leaf's outcome for its mover, by the value or by a playout.
    fn estimate(&mut self, mover: Seat, random: &mut Random) -> Result<f32> {
        let Self { descent, guidance, moves, logits, .. } = self;
        if !guidance.has_value {
            descent.nodes += self.playouts.run(&descent.game, guidance, &mut descent.leaf, random);
            return Ok(outcome(&descent.game, &descent.leaf, mover));
        }
        let value = if guidance.is_joint() && descent.can_expand_early() {
            descent.game.nearby_moves(&descent.leaf, self.settings.radius, moves);
            let value = guidance.evaluate(Query::new(&descent.leaf, moves, logits))?;
            descent.expand(moves, logits);
            value
        } else {
            guidance.value(&descent.leaf)
        };
        Ok(points_so_far(&descent.game, &descent.leaf) + guidance.unit().expected_result(value))
    }

    /// Moves the root to `state`, if that follows the last chosen move by at most one more.
    fn reuse(&mut self, state: &G::State) -> bool {
        let Descent { game, tree, root, .. } = &mut self.descent;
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
            let mut mcts = Mcts::new(
                game.clone(),
                Guidance::apart(None, None),
                TreeSettings { selection, exploration: 1.0, radius: 0, cap: 300 },
            );
            let budget = Budget { sims: Some(3000), ..Budget::default() };
            let choice = mcts.search(&state, &budget, &Stop::new(), &mut random).unwrap();
            assert!((250..=300).contains(&mcts.tree().len()), "{}", mcts.tree().len());
            assert_eq!((choice.sims, mcts.tree().node(ROOT).visits), (3000, 3000));

            let reply = *mcts.tree().node(mcts.tree().ranking(mcts.tree().ranking(ROOT)[0])[0]);
            game.play(&mut state, choice.action);
            game.play(&mut state, reply.action);
            mcts.search(&state, &budget, &Stop::new(), &mut random).unwrap();
            assert_eq!(mcts.tree().node(ROOT).visits, 3000 + reply.visits);
        }
    }
}
