//! Monte-Carlo tree search: UCT and PUCT, with proofs of won and lost positions.
//!
//! At a chance node a descent rolls dice of its own, and goes on to the node of that outcome. No proof passes through one.

mod batch;
mod descent;
mod parallel;
mod tree;

use self::batch::LeafBatch;
pub(super) use self::descent::{Descent, Need};
pub(crate) use self::tree::{ROOT, Selection, Tree};
use super::{Budget, Deadline, Guidance, Meter, Playouts, outcome, points_so_far};
use crate::game::{Action, Game, Query, Random, Seat, has_chance};
use crate::{Result, Stop};

/// How a tree grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeSettings {
    pub selection: Selection,
    /// The constant `c` of the selection rule, for outcomes from −1 to 1.
    pub exploration: f32,
    /// First-play urgency: PUCT takes an untried move to be this much worse than its parent, in units of
    /// half the range of outcomes, once the tried moves have all of the prior.
    pub first_play_reduction: f32,
    /// See [`Game::nearby_moves`].
    pub radius: usize,
    /// The most nodes, besides the root's children. At the cap the search goes on from the leaves.
    pub cap: usize,
}

impl Default for TreeSettings {
    /// PUCT, with up to 64 MB of nodes.
    fn default() -> Self {
        Self { selection: Selection::Puct, exploration: 1.5, first_play_reduction: 0.2, radius: 0, cap: 2_000_000 }
    }
}

impl TreeSettings {
    /// A node with its move list, in vectors that double, beside the subtree that is copied between moves.
    const MOST_BYTES_PER_NODE: usize = 256;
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

/// In a one-player game, all the points of the best finished line from the root, and that line.
type Record = Option<(f32, Vec<Action>)>;

/// Takes `line` as the record if it ends a one-player game in `state`, with more points. Dice would not repeat it.
fn note<G: Game>(record: &mut Record, game: &G, state: &G::State, line: impl Iterator<Item = Action>) {
    if game.players() == 1 && !has_chance(game) && game.to_move(state).is_none() {
        let total = outcome(game, state, Seat::First);
        if record.as_ref().is_none_or(|(best, _)| total > *best) {
            *record = Some((total, line.collect()));
        }
    }
}

/// How far a search has come.
struct Progress<'a> {
    meter: Meter<'a>,
    sims: u64,
    most_sims: u64,
    depth: u32,
}

impl Progress<'_> {
    fn goes_on(&self) -> bool {
        self.sims < self.most_sims && !self.meter.is_spent()
    }

    /// Counts the descent that has just ended.
    fn count<G: Game>(&mut self, descent: &mut Descent<G>) {
        self.sims += 1;
        self.depth = self.depth.max(descent.tree.line().len() as u32);
        self.meter.spend(std::mem::take(&mut descent.nodes).max(1));
    }
}

/// A tree searcher with its scratch.
pub(crate) struct Mcts<G: Game> {
    descent: Descent<G>,
    /// Without a value, leaves are valued by a playout.
    guidance: Guidance<G>,
    /// The guides of the other threads.
    pub helpers: Vec<Guidance<G>>,
    playouts: Playouts,
    settings: TreeSettings,
    /// The most leaves for one call of the guide. Above 1 it needs a value.
    batch_size: usize,
    batch: LeafBatch<G>,
    /// The move last chosen in this game, whose subtree may hold the next root.
    chosen: Option<Action>,
    record: Record,
    moves: Vec<Action>,
    logits: Vec<f32>,
}

impl<G: Game> Mcts<G> {
    pub fn new(game: G, guidance: Guidance<G>, settings: TreeSettings) -> Self {
        let (descent, playouts) = (Descent::new(game, settings), Playouts::new(settings.radius));
        Self {
            descent,
            guidance,
            helpers: Vec::new(),
            playouts,
            settings,
            batch_size: 1,
            batch: LeafBatch::new(),
            chosen: None,
            record: None,
            moves: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Lets the value's guide have up to `size` leaves in a call.
    pub fn with_batch(self, size: usize) -> Self {
        Self { batch_size: size, ..self }
    }

    /// Keeps the tree within about this many bytes.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.descent.tree.cap = self.settings.cap.min(bytes / TreeSettings::MOST_BYTES_PER_NODE).max(1);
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
        let mut progress =
            Progress { meter: Meter::new(budget, stop), sims: 0, most_sims: budget.sims.unwrap_or(u64::MAX), depth: 0 };
        self.playouts.deadline = Deadline::after(budget.time);
        if !self.reuse(state) {
            self.descent.set_root(state);
            self.record = None;
        }
        // A search that failed may have left some.
        self.batch = LeafBatch::new();
        while !self.tree().node(ROOT).proved && progress.goes_on() && (self.helpers.is_empty() || progress.sims == 0) {
            self.descent.begin();
            self.simulate(random)?;
            progress.count(&mut self.descent);
        }
        self.flush(random)?;
        if !self.helpers.is_empty() {
            self.search_together(&mut progress, random)?;
        }
        let Progress { meter, sims, depth, .. } = progress;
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
                Need::Moves if self.batch.collides(&self.descent.tree) => self.flush(random)?,
                Need::Outcome(mover) if self.batch_size > 1 => return self.put_off(mover, random),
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
        let line = self.descent.tree.line().chain(self.playouts.line.iter().copied());
        note(&mut self.record, &self.descent.game, &self.descent.leaf, line);
        self.guidance.check()
    }

    /// Adds the leaf to the batch, and evaluates that if it is full.
    fn put_off(&mut self, mover: Seat, random: &mut Random) -> Result<()> {
        let mut moves = Vec::new();
        if self.guidance.is_joint() && self.descent.can_expand_early() {
            self.descent.game.nearby_moves(&self.descent.leaf, self.settings.radius, &mut moves);
        }
        self.batch.add(&mut self.descent, mover, moves);
        if self.batch.len() == self.batch_size { self.flush(random) } else { self.guidance.check() }
    }

    fn flush(&mut self, random: &mut Random) -> Result<()> {
        self.guidance.check()?;
        self.batch.evaluate(&self.descent.game, &mut self.guidance, &mut self.playouts, random)?;
        self.batch.back_up(&mut self.descent, &mut self.record);
        Ok(())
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
    use crate::game::{Guide, Unit, Value};
    use crate::games::othello::Othello;
    use std::sync::{Arc, Mutex};

    /// Says that black is half a win ahead, and notes the size of each batch.
    struct BlackLeads(Othello<u64>, Arc<Mutex<Vec<usize>>>);

    impl Guide<Othello<u64>> for BlackLeads {
        fn unit(&self) -> Unit {
            Unit::Result
        }

        fn evaluate(&mut self, batch: &mut [Query<'_, Othello<u64>>]) -> Result<()> {
            self.1.lock().unwrap().push(batch.len());
            for query in batch {
                query.value = Value(0.5).seen_by(Seat::First, self.0.to_move(query.state).unwrap());
                *query.logits = query.moves.iter().map(|&action| f32::from(action % 3)).collect();
            }
            Ok(())
        }
    }

    #[test]
    fn batches_fill_up_and_leave_no_virtual_loss_behind() {
        let (game, sizes) = (Othello::<u64>::new(8, 8).unwrap(), Arc::new(Mutex::new(Vec::new())));
        let guidance = Guidance::whole(Box::new(BlackLeads(game.clone(), sizes.clone())));
        let settings = TreeSettings::default();
        let (mut mcts, mut random) = (Mcts::new(game.clone(), guidance, settings).with_batch(16), Random::new(1));
        let budget = Budget { sims: Some(500), ..Budget::default() };
        mcts.search(&game.start(&mut random), &budget, &Stop::new(), &mut random).unwrap();

        let (tree, sizes) = (mcts.tree(), sizes.lock().unwrap());
        assert_eq!((tree.node(ROOT).visits, sizes.iter().sum::<usize>()), (500, 501));
        assert!(sizes.iter().max() == Some(&16) && sizes.len() < 50, "{sizes:?}");
        let mut unchecked: Vec<(usize, f32)> = tree.children(ROOT).map(|child| (child, 0.5)).collect();
        while let Some((index, expected)) = unchecked.pop() {
            let below: u32 = tree.children(index).map(|child| tree.node(child).visits).sum();
            assert!((tree.node(index).mean - expected).abs() < 1e-4 && tree.node(index).visits == below + 1);
            unchecked.extend(tree.children(index).map(|child| (child, -expected)));
        }
    }

    #[test]
    fn the_search_goes_on_within_its_cap_and_keeps_its_subtree() {
        let game = Othello::<u64>::new(8, 8).unwrap();
        for selection in [Selection::Uct, Selection::Puct] {
            let mut random = Random::new(1);
            let mut state = game.start(&mut random);
            let mut mcts = Mcts::new(
                game.clone(),
                Guidance::apart(None, None),
                TreeSettings { selection, exploration: 1.0, cap: 300, ..TreeSettings::default() },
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
