//! The tree's statistics. It holds no positions, and knows no game.
//!
//! A node's moves are listed on its second visit, or with its value if their priors come free. They
//! get nodes of their own one at a time, in the order of the list. An outcome is +1, 0 or −1, or all the points of a one-player game.

use std::ops::Range;

use super::TreeSettings;
use crate::game::{Action, Random, Seat};

pub(crate) const ROOT: usize = 0;
/// The lists may hold this many moves for each node of the cap.
const MOVES_PER_NODE: usize = 8;

/// The rule that chooses among a node's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    /// Every move once, and then by `mean + c·√(ln N / n)`.
    Uct,
    /// By `mean + c·prior·√N / (1 + n)`.
    Puct,
}

/// A move, and the position after it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node {
    /// The mean outcome for the player who made the move; once `proved`, the true one.
    pub mean: f32,
    /// The part of the exploration term that depends on this node alone.
    exploration: f32,
    pub prior: f32,
    pub visits: u32,
    first_child: u32,
    first_move: u32,
    children: u16,
    moves: u16,
    pub action: Action,
    pub proved: bool,
    /// Proved, and not to be given another visit.
    closed: bool,
}

/// Where a descent goes from a node.
pub(super) enum Next {
    Child(usize),
    /// The node's moves must be listed first.
    Unlisted,
    /// The tree is at its cap, so the node stays a leaf.
    Full,
}

/// A visit whose outcome is not known yet. Nodes move as their siblings grow, so it names its node by rank.
pub(super) struct VirtualVisit {
    rank: usize,
    maker: Seat,
    /// What was counted in place of the outcome.
    stand_in: f32,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    actions: Vec<Action>,
    /// Beside `actions`, under PUCT.
    priors: Vec<f32>,
    /// The nodes of the current descent, each with the seat that moved into it.
    path: Vec<(usize, Seat)>,
    sorted: Vec<u64>,
    selection: Selection,
    exploration: f32,
    first_play_reduction: f32,
    pub(super) cap: usize,
    one_player: bool,
    /// The ids from this one on are outcomes of chance.
    first_outcome: usize,
    /// The lowest and highest outcomes of this search, which scale a one-player game's.
    range: (f32, f32),
}

impl Tree {
    pub(super) fn new(settings: TreeSettings, one_player: bool, first_outcome: usize) -> Self {
        let TreeSettings { selection, exploration, first_play_reduction, cap, .. } = settings;
        let (nodes, actions, priors, path, sorted) = Default::default();
        Self {
            nodes,
            actions,
            priors,
            path,
            sorted,
            selection,
            exploration,
            first_play_reduction,
            cap,
            one_player,
            first_outcome,
            range: (0.0, 0.0),
        }
    }

    /// Leaves only a root.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.actions.clear();
        self.priors.clear();
        self.range = (f32::MAX, f32::MIN);
    }

    /// Leaves only the subtree of `root`, in which `mover` is to move, after a move by `maker`.
    pub(super) fn keep(&mut self, root: usize, maker: Seat, mover: Seat) {
        let (mut nodes, mut actions, mut priors) = (vec![self.nodes[root]], Vec::new(), Vec::new());
        nodes[ROOT].mean *= sign(maker, mover);
        let mut index = 0;
        while let Some(&node) = nodes.get(index) {
            (nodes[index].first_child, nodes[index].first_move) = (nodes.len() as u32, actions.len() as u32);
            actions.extend_from_slice(&self.actions[node.listed()]);
            priors.extend_from_slice(self.priors.get(node.listed()).unwrap_or_default());
            let end = nodes.len() + node.room();
            nodes.extend_from_slice(&self.nodes[node.opened()]);
            nodes.resize(end, Node::default());
            index += 1;
        }
        let means = nodes.iter().filter(|node| node.visits > 0).map(|node| node.mean);
        self.range = means.fold((f32::MAX, f32::MIN), |(low, high), mean| (low.min(mean), high.max(mean)));
        (self.nodes, self.actions, self.priors) = (nodes, actions, priors);
    }

    /// The root's mean is for its mover.
    pub fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    /// The indices of the nodes of the moves tried so far, in the order of the list.
    pub fn children(&self, index: usize) -> Range<usize> {
        self.nodes[index].opened()
    }

    /// Each listed move, tried or not, with its prior under PUCT.
    pub fn listed(&self, index: usize) -> impl Iterator<Item = (Action, Option<f32>)> {
        self.nodes[index].listed().map(|at| (self.actions[at], self.priors.get(at).copied()))
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The tried moves, best first: proved wins, then the most visited, then proved losses.
    pub fn ranking(&self, index: usize) -> Vec<usize> {
        let solved = self.nodes[index].proved;
        let priority = |node: &Node| {
            let certain = if node.proved && (solved || !self.one_player) { node.mean } else { 0.0 };
            (certain, node.visits, node.mean)
        };
        let mut children: Vec<usize> = self.children(index).collect();
        children.sort_by(|&a, &b| {
            let (a, b) = (priority(&self.nodes[a]), priority(&self.nodes[b]));
            b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal).then(b.1.cmp(&a.1)).then(b.2.total_cmp(&a.2))
        });
        children
    }

    pub(super) fn begin(&mut self, mover: Seat) {
        self.path.clear();
        self.path.push((ROOT, mover));
    }

    /// The node where the descent stands.
    #[inline]
    pub(super) fn here(&self) -> usize {
        self.path[self.path.len() - 1].0
    }

    /// The moves of the descent.
    pub(super) fn line(&self) -> impl ExactSizeIterator<Item = Action> {
        self.path[1..].iter().map(|&(index, _)| self.nodes[index].action)
    }

    #[inline]
    pub(super) fn descend(&mut self, child: usize, mover: Seat) {
        self.path.push((child, mover));
    }

    /// Whether a node has no moves yet.
    pub(super) fn is_unlisted(&self, index: usize) -> bool {
        self.nodes[index].moves == 0
    }

    /// Whether a node has no moves yet, and the lists have room to spare.
    pub(super) fn can_list_early(&self, index: usize) -> bool {
        self.is_unlisted(index) && self.actions.len() < self.cap * MOVES_PER_NODE / 2
    }

    /// Lists a node's moves, with their priors under PUCT.
    pub(super) fn list(&mut self, index: usize, moves: &[Action], priors: &[f32]) {
        (self.nodes[index].first_move, self.nodes[index].moves) = (self.actions.len() as u32, moves.len() as u16);
        self.actions.extend_from_slice(moves);
        self.priors.extend_from_slice(priors);
    }

    /// Puts a node's moves in the order of their priors. Under UCT they are drawn as they are tried instead.
    fn sort(&mut self, index: usize, random: &mut Random) {
        let listed = self.nodes[index].listed();
        let (actions, priors) = (&mut self.actions[listed.clone()], &mut self.priors[listed]);
        // The bits of a positive float sort as it does. Noise breaks ties.
        let item = |(&action, prior): (&Action, &f32)| {
            u64::from(prior.to_bits()) << 32 | random.bits() & 0xffff_0000 | u64::from(action)
        };
        self.sorted.clear();
        self.sorted.extend(actions.iter().zip(&*priors).map(item));
        self.sorted.sort_unstable();
        for ((action, prior), &item) in actions.iter_mut().zip(priors).zip(self.sorted.iter().rev()) {
            (*action, *prior) = (item as Action, f32::from_bits((item >> 32) as u32));
        }
    }

    /// Lists the root's moves in the order given, for a caller that chooses among them itself.
    pub(super) fn list_root(&mut self, moves: impl Iterator<Item = (Action, f32)>) {
        (self.actions, self.priors) = moves.unzip();
        self.nodes[ROOT].moves = self.actions.len() as u16;
    }

    /// The node of the root's move of that rank in the list. Earlier moves must have been tried.
    pub(super) fn root_child(&mut self, rank: usize, random: &mut Random) -> usize {
        self.children(ROOT).nth(rank).unwrap_or_else(|| self.open(ROOT, random))
    }

    /// Chooses a move at the node where the descent stands, in which `mover` is to move.
    pub(super) fn choose(&mut self, mover: Seat, random: &mut Random) -> Next {
        let (index, maker) = self.path[self.path.len() - 1];
        let node = self.nodes[index];
        let full = index != ROOT && self.is_too_full_for(&node);
        if node.moves == 0 {
            return if full { Next::Full } else { Next::Unlisted };
        }
        let untried = node.children < node.moves;
        if untried && self.selection == Selection::Uct {
            return if full { Next::Full } else { Next::Child(self.open(index, random)) };
        }
        let scale = if self.one_player { ((self.range.1 - self.range.0) / 2.0).max(1.0) } else { 1.0 };
        let visits = node.visits.max(1) as f32;
        // Without the hint, the compiler takes the logarithm under PUCT too, and every step waits for it.
        let growth = if self.selection == Selection::Uct { std::hint::black_box(visits).ln() } else { visits };
        let weight = self.exploration * scale * growth.sqrt();
        let (mut best_at, mut best_score, mut tried_prior) = (0, f32::NEG_INFINITY, 0.0);
        for (at, child) in self.nodes[node.opened()].iter().enumerate() {
            tried_prior += child.prior;
            if !child.closed {
                // The search keeps the scores close, so a branch on them would often be mispredicted.
                let score = child.mean + weight * child.exploration;
                best_at = std::hint::select_unpredictable(score > best_score, at, best_at);
                best_score = if score > best_score { score } else { best_score };
            }
        }
        let best = (best_score > f32::NEG_INFINITY).then_some(node.first_child as usize + best_at);
        if untried && !full {
            if node.children == 0 {
                self.sort(index, random);
            }
            let first_play = node.mean * sign(maker, mover) - self.first_play_reduction * scale * tried_prior.sqrt();
            let prior = self.priors[node.listed().start + usize::from(node.children)];
            if best.is_none() || first_play + weight * prior > best_score {
                return Next::Child(self.open(index, random));
            }
        }
        best.map_or(Next::Full, Next::Child)
    }

    #[inline]
    fn is_too_full_for(&self, node: &Node) -> bool {
        self.nodes.len() + usize::from(node.moves) > self.cap || self.actions.len() >= self.cap * MOVES_PER_NODE
    }

    /// Lists the outcomes of the chance node where the descent stands.
    pub(super) fn list_outcomes(&mut self, outcomes: &[(Action, f64)]) {
        let outcomes: Vec<Action> = outcomes.iter().map(|&(outcome, _)| outcome).collect();
        let priors = if self.selection == Selection::Puct { outcomes.len() } else { 0 };
        self.list(self.here(), &outcomes, &vec![0.0; priors]);
    }

    /// The node of one of those outcomes, unless it is new and the tree is at its cap.
    pub(super) fn outcome_child(&mut self, outcome: Action) -> Option<usize> {
        let (index, node) = (self.here(), self.nodes[self.here()]);
        node.opened().find(|&child| self.nodes[child].action == outcome).or_else(|| {
            let at = node.listed().find(|&at| self.actions[at] == outcome).filter(|_| !self.is_too_full_for(&node))?;
            Some(self.open_listed(index, at))
        })
    }

    /// Gives the next listed move a node, or under UCT a random one of those that have none.
    fn open(&mut self, index: usize, random: &mut Random) -> usize {
        let Range { start, end } = self.nodes[index].listed();
        let next = start + usize::from(self.nodes[index].children);
        self.open_listed(index, if self.selection == Selection::Uct { next + random.below(end - next) } else { next })
    }

    /// Gives a node to the move at this place of the lists. Children stand side by side, and move when they outgrow
    /// their room.
    #[inline]
    fn open_listed(&mut self, index: usize, place: usize) -> usize {
        let before = self.nodes[index];
        self.nodes[index].children += 1;
        let room = self.nodes[index].room();
        if room > before.room() {
            let start = self.nodes.len();
            self.nodes.extend_from_within(before.opened());
            self.nodes.resize(start + room, Node::default());
            self.nodes[index].first_child = start as u32;
        }
        let at = before.listed().start + usize::from(before.children);
        self.actions.swap(at, place);
        let child = self.nodes[index].opened().end - 1;
        let prior = self.priors.get(at).copied().unwrap_or(0.0);
        self.nodes[child] = Node { action: self.actions[at], prior, ..Node::default() };
        child
    }

    /// Adds an outcome for `seat` to each node of the descent. If it is `certain`, the last node is
    /// proved, and so is each node above that this settles.
    pub(super) fn back_up(&mut self, outcome: f32, seat: Seat, mut certain: bool) {
        self.range = (self.range.0.min(outcome), self.range.1.max(outcome));
        let mut truth = (outcome, seat);
        for step in (0..self.path.len()).rev() {
            let (index, maker) = self.path[step];
            if certain && let Some(&(child, mover)) = self.path.get(step + 1) {
                let settled =
                    self.settled(index).filter(|_| usize::from(self.nodes[child].action) < self.first_outcome);
                (certain, truth) = (settled.is_some(), (settled.unwrap_or(0.0), mover));
            }
            let node = &mut self.nodes[index];
            let visits = node.count_visit(self.selection);
            if certain {
                node.mean = truth.0 * sign(truth.1, maker);
                (node.proved, node.closed) = (true, self.one_player || node.mean < 0.0);
            } else if !node.proved {
                node.mean += (outcome * sign(seat, maker) - node.mean) / visits;
            }
        }
    }

    /// Ends the descent with a virtual loss for each of its moves, which steers the next descents elsewhere.
    pub(super) fn back_up_virtual_loss(&mut self, visits: &mut Vec<VirtualVisit>) {
        let loss = if self.one_player { self.range.0.min(self.nodes[ROOT].mean) } else { -1.0 };
        let mut first_sibling = ROOT;
        visits.clear();
        for &(index, maker) in &self.path {
            let node = &mut self.nodes[index];
            let stand_in = if index == ROOT { node.mean } else { loss };
            node.mean += (stand_in - node.mean) / node.count_visit(self.selection);
            visits.push(VirtualVisit { rank: index - first_sibling, maker, stand_in });
            first_sibling = node.first_child as usize;
        }
    }

    /// The node in which a descent with a virtual loss ended.
    pub(super) fn leaf_of(&self, visits: &[VirtualVisit]) -> usize {
        visits[1..].iter().fold(ROOT, |parent, visit| self.nodes[parent].first_child as usize + visit.rank)
    }

    /// Puts an outcome for `seat` in the place of a virtual loss.
    pub(super) fn replace_virtual_loss(&mut self, visits: &[VirtualVisit], outcome: f32, seat: Seat) {
        self.range = (self.range.0.min(outcome), self.range.1.max(outcome));
        let mut first_sibling = ROOT;
        for visit in visits {
            let node = &mut self.nodes[first_sibling + visit.rank];
            if !node.proved {
                node.mean += (outcome * sign(seat, visit.maker) - visit.stand_in) / node.visits as f32;
            }
            first_sibling = node.first_child as usize;
        }
    }

    /// Backs up the outcome of the proved node where the descent stands.
    pub(super) fn repeat_proof(&mut self) {
        let (index, maker) = self.path[self.path.len() - 1];
        self.back_up(self.nodes[index].mean, maker, false);
    }

    /// A node's true outcome for its mover, if a move is proved to win or all are proved.
    fn settled(&self, index: usize) -> Option<f32> {
        let node = &self.nodes[index];
        let proved = self.nodes[node.opened()].iter().filter(|child| child.proved);
        let (count, best) = proved.fold((0, f32::MIN), |(count, best), child| (count + 1, best.max(child.mean)));
        (count == node.moves || (!self.one_player && best > 0.0)).then_some(best)
    }
}

impl Node {
    /// Returns the visits, this one included.
    #[inline]
    fn count_visit(&mut self, selection: Selection) -> f32 {
        self.visits = self.visits.saturating_add(1);
        let visits = self.visits as f32;
        self.exploration = if selection == Selection::Uct { 1.0 / visits.sqrt() } else { self.prior / (1.0 + visits) };
        visits
    }

    #[inline]
    fn opened(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    #[inline]
    fn listed(&self) -> Range<usize> {
        self.first_move as usize..self.first_move as usize + usize::from(self.moves)
    }

    /// The places kept for its children.
    #[inline]
    fn room(&self) -> usize {
        if self.children == 0 {
            0
        } else {
            usize::from(self.children).next_power_of_two().max(2).min(self.moves.into())
        }
    }
}

/// Turns an outcome for `owner` into one for `viewer`.
#[inline]
fn sign(owner: Seat, viewer: Seat) -> f32 {
    if owner == viewer { 1.0 } else { -1.0 }
}
