//! A narrow beam with lazy evaluation, which can be varied and can follow an earlier line.
//!
//! The positions of a beam are much alike, so it meets the same move in the same surroundings again and again. It
//! remembers how that move changed the value, ranks the children of a stage by those changes, and plays and
//! evaluates only the few that it keeps.

use std::collections::{BinaryHeap, VecDeque};

use super::shortlist::Link;
use super::{Beam, Line, NODES_PER_LOOK, trace};
use crate::game::{Action, Choice, Game, Hints, mix};
use crate::search::Deadline;
use crate::{Result, Stop};

/// Slots for the changes of value, by context.
const CONTEXTS: usize = 1 << 17;
/// Slots for the positions that were kept, for each place in the beam.
const KEPT_PER_PLACE: usize = 16;
/// Slots for the sizes of a stage's families.
const FAMILIES: usize = 512;

/// A generous bound on the memory of the stages that wait, for each move of each position in one stage.
const WAITING_BYTES: usize = 256;
/// Sums of the same bonuses differ by less than this.
const ROUNDING: f32 = 0.01;

/// How one lazy run searches.
#[derive(Clone)]
pub(super) struct Run {
    pub width: usize,
    /// The most positions of one [family](crate::game::Puzzle::family) in a stage.
    pub family: u16,
    /// What the value is multiplied by.
    pub optimism: f32,
    /// The most points that noise adds to a position, and its seed.
    pub noise: (f32, u64),
    /// To follow a line, a bonus for each piece, by its place at the start. That place is the piece's *label*.
    pub bonuses: Vec<Bonus>,
    /// Whether to list [`Scratch::edges`]. Each node's most promising move is then evaluated, kept or not.
    pub is_recorded: bool,
}

/// The move with which a line takes a piece, and what a run earns for making it too.
#[derive(Clone, Copy)]
pub(super) struct Bonus {
    pub ply: u32,
    pub points: i32,
    pub earned: f32,
}

impl Bonus {
    pub const NONE: Self = Self { ply: u32::MAX, points: 0, earned: 0.0 };
}

/// A position that was kept.
pub(super) struct Node<S> {
    pub state: S,
    pub key: u64,
    pub value: f32,
    /// What its moves have earned for following a line.
    bonus: f32,
}

/// A move from a kept position, in a recorded run.
pub(super) struct Edge {
    pub parent: u32,
    /// The key of the position after it, unless the game is over.
    pub child: Option<u64>,
    pub points: f32,
    /// The value of that position, if it is known.
    pub value: Option<f32>,
}

/// A move that waits for its stage.
#[derive(Clone, Copy)]
struct Waiting {
    link: Link,
    bonus: f32,
    context: u64,
}

#[derive(Default)]
struct Stage {
    moves: Vec<Waiting>,
    /// For each of them, its estimate above its index, so that integers order them.
    ranks: Vec<u64>,
}

pub(super) struct Scratch<S> {
    /// The kept positions in order, from the start, and the moves to them.
    pub nodes: Vec<Node<S>>,
    pub links: Vec<Link>,
    pub edges: Vec<Edge>,
    /// While a line is followed, the label at each place of each node.
    labels: Vec<Action>,
    /// The best move that ends the game, with the points after it.
    ending: Option<(i32, Link)>,
    /// Emptied stages, whose memory is used again.
    spare: Vec<Stage>,
    choices: Vec<Choice>,
    moves: Vec<Action>,
    /// A lossy record of the kept positions: a key, and the points with the bonus.
    kept: Vec<(u64, f32)>,
    /// A lossy record that outlasts a run: the top of a context, and how its move last changed the value.
    changes: Vec<(u32, f32)>,
}

impl<S> Default for Scratch<S> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            links: Vec::new(),
            edges: Vec::new(),
            labels: Vec::new(),
            ending: None,
            spare: Vec::new(),
            choices: Vec::new(),
            moves: Vec::new(),
            kept: Vec::new(),
            changes: Vec::new(),
        }
    }
}

impl<S> Scratch<S> {
    /// Forgets earlier runs, so that they do not change later ones.
    pub fn forget(&mut self) {
        self.changes.clear();
    }

    /// The index of the choice that comes first in the line that is followed, and its bonus. Moves that are legal
    /// earlier than in the line earn nothing, since taking a piece too soon may spoil a later group.
    #[inline(always)]
    fn next_of_line(&self, node: usize, choices: &[Choice], bonuses: &[Bonus]) -> Option<(usize, f32)> {
        let labels = self.labels.get(node * bonuses.len()..).filter(|labels| !labels.is_empty())?;
        let bonus = |choice: &Choice| bonuses[usize::from(labels[usize::from(choice.action)])];
        let plies = choices.iter().zip(0..).map(|(choice, index): (_, u64)| {
            let Bonus { ply, points, .. } = bonus(choice);
            u64::from(std::hint::select_unpredictable(points == choice.points, ply, u32::MAX)) << 32 | index
        });
        let index = plies.min().filter(|first| first >> 32 < u64::from(u32::MAX))? as u32 as usize;
        Some((index, bonus(&choices[index]).earned))
    }

    #[inline(always)]
    fn recall(&self, context: u64) -> Option<f32> {
        let (tag, change) = self.changes[context as usize % CONTEXTS];
        (tag == (context >> 32) as u32 && context != 0).then_some(change)
    }

    #[inline(always)]
    fn remember(&mut self, context: u64, change: f32) {
        self.changes[context as usize % CONTEXTS] = ((context >> 32) as u32, change);
    }
}

/// A linear congruential generator, which costs nothing to seed for each node.
struct Noise(u64);

impl Noise {
    #[inline(always)]
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        f32::from((self.0 >> 48) as u16) / 65536.0
    }
}

/// An integer that orders as the float does.
#[inline(always)]
fn ordered(float: f32) -> u32 {
    let bits = float.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

impl<G: Game> Beam<G> {
    /// The best line that the run finishes before the deadline.
    pub(super) fn run_lazily(
        &mut self,
        start: &G::State,
        run: &Run,
        (deadline, stop): (Deadline, &Stop),
    ) -> Result<Line> {
        let width = self.begin(start, run);
        let (mut stages, mut next_look) = (VecDeque::new(), 0);
        self.expand(0, run, &mut stages);
        'run: while let Some(Stage { mut moves, ranks }) = stages.pop_front() {
            let (mut ranks, mut families, mut room) = (BinaryHeap::from(ranks), [0; FAMILIES], width);
            while room > 0
                && let Some(rank) = ranks.pop()
            {
                if self.nodes >= next_look {
                    next_look = self.nodes + NODES_PER_LOOK;
                    if stop.is_raised() || deadline.has_passed() {
                        break 'run;
                    }
                }
                if let Some(node) = self.keep(moves[rank as u32 as usize], run, &mut families) {
                    self.expand(node, run, &mut stages);
                    room -= 1;
                }
            }
            self.guidance.check()?;
            let mut ranks = ranks.into_vec();
            ranks.clear();
            moves.clear();
            self.scratch.spare.push(Stage { moves, ranks });
        }
        self.guidance.check()?;
        let Scratch { links, ending, .. } = &self.scratch;
        Ok(ending.map_or(Line::NONE, |(points, link)| Line { points, actions: trace(links, link) }))
    }

    /// Leaves the start as the only node, and returns the width that the memory allows.
    fn begin(&mut self, start: &G::State, run: &Run) -> usize {
        let (scratch, places) = (&mut self.scratch, run.bonuses.len());
        self.game.moves(start, &mut scratch.moves);
        let per_node = size_of::<Node<G::State>>() + size_of::<Link>() + places * size_of::<Action>();
        let per_place = per_node * self.game.remaining(start).unwrap_or(self.game.actions())
            + WAITING_BYTES * (scratch.moves.len() + 1);
        // A vector may take twice what it holds.
        let width = run.width.min(self.memory / 2 / per_place).max(1);
        scratch.changes.resize(CONTEXTS, (0, 0.0));
        scratch.kept.clear();
        scratch.kept.resize((width * KEPT_PER_PLACE).next_power_of_two(), (0, f32::NEG_INFINITY));
        scratch.nodes.clear();
        scratch.nodes.push(Node { state: start.clone(), key: 0, value: self.guidance.value(start).0, bonus: 0.0 });
        scratch.links.clear();
        scratch.links.push(Link { parent: 0, action: 0 });
        scratch.labels.clear();
        scratch.labels.extend((0..places).map(|place| place as Action));
        scratch.edges.clear();
        scratch.ending = None;
        width
    }

    /// The position after a move. One that ends the game is noted.
    #[inline(always)]
    fn after(&mut self, link: Link) -> G::State {
        let mut state = self.scratch.nodes[link.parent as usize].state.clone();
        self.game.play(&mut state, link.action);
        self.nodes += 1;
        let points = self.points(&state);
        if self.game.to_move(&state).is_none() && self.scratch.ending.is_none_or(|(most, _)| points > most) {
            self.scratch.ending = Some((points, link));
        }
        state
    }

    /// Plays a move and returns its new node, unless the game is over, the position is known or its family is full.
    #[inline(always)]
    fn keep(
        &mut self,
        Waiting { link, bonus, context }: Waiting,
        run: &Run,
        families: &mut [u16; FAMILIES],
    ) -> Option<usize> {
        let state = self.after(link);
        if run.is_recorded {
            self.record(link, &state, None);
        }
        self.game.to_move(&state)?;
        let (key, earned, puzzle) =
            (self.game.key(&state), self.points(&state) as f32 + bonus, self.game.hints().puzzle());
        let (scratch, parent) = (&mut self.scratch, link.parent as usize);
        let slot = key as usize & (scratch.kept.len() - 1);
        if scratch.kept[slot].0 == key && scratch.kept[slot].1 + ROUNDING >= earned {
            return None;
        }
        if let Some(puzzle) = puzzle {
            let members = &mut families[puzzle.family(&state) as usize % FAMILIES];
            if *members >= run.family {
                return None;
            }
            *members += 1;
            if let places @ 1.. = run.bonuses.len() {
                let end = scratch.labels.len();
                scratch.labels.extend_from_within(parent * places..(parent + 1) * places);
                puzzle.move_labels(&scratch.nodes[parent].state, link.action, &mut scratch.labels[end..]);
            }
        }
        scratch.kept[slot] = (key, earned);
        let value = self.guidance.value(&state).0;
        scratch.remember(context, value - scratch.nodes[parent].value);
        scratch.links.push(link);
        scratch.nodes.push(Node { state, key, value, bonus });
        Some(scratch.nodes.len() - 1)
    }

    /// Hands each move of a node to its stage, with an estimate.
    #[inline(always)]
    fn expand(&mut self, node: usize, run: &Run, stages: &mut VecDeque<Stage>) {
        let mut choices = std::mem::take(&mut self.scratch.choices);
        self.list_choices(node, &mut choices);
        let Node { ref state, key, value, bonus } = self.scratch.nodes[node];
        let (so_far, mut noise) = (self.points(state), Noise(mix(key ^ run.noise.1)));
        let (followed, earned) = self.scratch.next_of_line(node, &choices, &run.bonuses).unwrap_or_default();
        let mut favourite = (f32::NEG_INFINITY, None);
        for (index, &Choice { action, progress, points, context }) in choices.iter().enumerate() {
            let link = Link { parent: node as u32, action };
            let change = if let Some(change) = self.scratch.recall(context) {
                if run.is_recorded && points as f32 + change > favourite.0 {
                    favourite = (points as f32 + change, Some(link));
                }
                change
            } else {
                let Some(child) = self.evaluate(link, run) else { continue };
                self.scratch.remember(context, child - value);
                child - value
            };
            let bonus = bonus + std::hint::select_unpredictable(index == followed, earned, 0.0);
            let estimate =
                (so_far + points) as f32 + bonus + run.optimism * (value + change) + run.noise.0 * noise.unit();
            let ahead = usize::from(progress.saturating_sub(1));
            while stages.len() <= ahead {
                stages.push_back(self.scratch.spare.pop().unwrap_or_default());
            }
            let Stage { moves, ranks } = &mut stages[ahead];
            ranks.push(u64::from(ordered(estimate.max(f32::MIN))) << 32 | moves.len() as u64);
            moves.push(Waiting { link, bonus, context });
        }
        if let Some(link) = favourite.1 {
            self.evaluate(link, run);
        }
        self.scratch.choices = choices;
    }

    /// The value after a move, unless it ends the game.
    #[inline(never)]
    fn evaluate(&mut self, link: Link, run: &Run) -> Option<f32> {
        let child = self.after(link);
        let value = self.game.to_move(&child).map(|_| self.guidance.value(&child).0);
        if run.is_recorded {
            self.record(link, &child, value);
        }
        value
    }

    #[inline(never)]
    fn record(&mut self, Link { parent, .. }: Link, child: &G::State, value: Option<f32>) {
        let points = (self.points(child) - self.points(&self.scratch.nodes[parent as usize].state)) as f32;
        let child = self.game.to_move(child).map(|_| self.game.key(child));
        self.scratch.edges.push(Edge { parent, child, points, value: child.map_or(Some(0.0), |_| value) });
    }

    /// A game that does not describe its moves has them played, and their context is 0.
    #[inline(always)]
    fn list_choices(&mut self, node: usize, choices: &mut Vec<Choice>) {
        let state = &self.scratch.nodes[node].state;
        choices.clear();
        self.game.hints().puzzle().inspect(|puzzle| puzzle.choices(state, choices));
        if choices.is_empty() {
            self.game.moves(state, &mut self.scratch.moves);
            choices.extend(self.scratch.moves.iter().map(|&action| {
                let mut next = state.clone();
                self.game.play(&mut next, action);
                let remaining = self.game.remaining(state).zip(self.game.remaining(&next));
                let progress = remaining.map_or(1, |(before, after)| before.saturating_sub(after));
                let points = self.points(&next) - self.points(state);
                Choice { action, progress: progress.try_into().unwrap_or(u16::MAX), points, context: 0 }
            }));
        }
    }
}
