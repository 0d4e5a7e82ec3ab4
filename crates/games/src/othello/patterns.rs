//! Othello's features: the contents of tuples of cells, by stage. A move's features are those of
//! the position that it leads to, with weights of their own.
//!
//! Below a head, each corner adds up the tuples as it sees them, and three counts that no tuple can see.

use std::sync::Arc;

use super::bitboard::Bitboard;
use super::byte_sums::{ByteSums, CORNER_LANES, PLAIN_LANES};
use super::tuples::{PRIOR_STAGES, lay_out};
use super::{Othello, State};
use crate::game::tuples::{Indices, TupleSet};
use crate::game::{Action, Feature, GROUPS, Game, Grid, Layout, NARROW, Patterns, Plan, Unit};
use crate::portable::{PortableFeatures, TupleReading};
use crate::settings;
use crate::simd::{Simd, SimdBase, i16x16, with_simd};
use crate::{Error, Result};

/// The digits of an empty cell, of the mover's disc and of the opponent's.
pub(super) const DIGITS: [usize; 3] = [1, 2, 0];
/// The mover's legal cells, its discs, and the opponent's.
const COUNTS: usize = 3;

/// Tuples, read straight from the bitboards.
#[derive(Clone)]
pub(super) struct OthelloPatterns<B> {
    game: Othello<B>,
    tuples: Arc<TupleSet>,
    /// The faster way to the features, where the board is small enough.
    byte_sums: Option<Arc<ByteSums<PLAIN_LANES>>>,
    corner_sums: Option<Arc<ByteSums<CORNER_LANES>>>,
    /// The stage for each number of discs.
    stage_by_discs: Arc<[u8]>,
    /// Otherwise, the last position with each player to move: its own and opposing discs, and its features.
    seen: [([B; 2], Indices); 2],
}

impl<B: Bitboard> OthelloPatterns<B> {
    pub(super) fn new(game: &Othello<B>, plan: &Plan) -> Result<Self> {
        let grid = game.geometry.grid;
        if settings::grid(&settings::trained_game(plan, "othello")?, 8, 4..=26)? != grid {
            return Err(Error::input("an Othello model plays only the board size that it was trained on"));
        }
        let tuples = lay_out(grid, plan)?;
        let blank = ([B::NONE, game.geometry.all], Indices::new(&tuples));
        Ok(Self {
            game: game.clone(),
            stage_by_discs: (0..=grid.cells()).map(|discs| stage(grid, discs, tuples.stages) as u8).collect(),
            seen: [blank.clone(), blank],
            byte_sums: (!plan.head).then(|| ByteSums::new(&tuples)).flatten().map(Arc::new),
            corner_sums: plan.head.then(|| ByteSums::new(&tuples)).flatten().map(Arc::new),
            tuples: Arc::new(tuples),
        })
    }

    #[inline(always)]
    fn follow(&mut self, state: &State<B>) -> &Indices {
        let (discs, indices) = &mut self.seen[state.mover.index()];
        let [own, opponent] = std::mem::replace(discs, [state.own, state.opponent]);
        ((own ^ state.own) | (opponent ^ state.opponent)).each(
            #[inline(always)]
            |cell| {
                indices.set(cell, 1 + u8::from(state.own.has(cell)) - u8::from(state.opponent.has(cell)), &self.tuples)
            },
        );
        indices
    }

    #[inline(always)]
    fn append(&mut self, simd: impl Simd, state: &State<B>, offset: usize, out: &mut Vec<Feature>) {
        let feature = |&index: &u32| Feature::new(offset + index as usize);
        let (own, opponent, count) = (state.own.words()[0], state.opponent.words()[0], self.tuples.lookups.len());
        match (&self.byte_sums, &self.corner_sums) {
            (Some(sums), _) => out.extend(sums.features(simd, own, opponent)[..count].iter().map(feature)),
            (_, Some(sums)) => out.extend(sums.features(simd, own, opponent)[..count].iter().map(feature)),
            _ => out.extend(self.follow(state).features.iter().map(feature)),
        }
    }

    /// The first feature of one of the counts, which come after the tuples.
    #[inline(always)]
    fn count_start(&self, count: usize) -> usize {
        self.tuples.features + count * self.stage_by_discs.len()
    }

    #[inline(always)]
    fn counts(&self, state: &State<B>) -> [usize; COUNTS] {
        let count = |at: usize, cells: B| self.count_start(at) + cells.count() as usize;
        [count(0, state.legal), count(1, state.own), count(2, state.opponent)]
    }

    /// What is added to the features of the position after a move, by the discs before it.
    fn prior_offset(&self, discs: usize) -> usize {
        stage(self.game.geometry.grid, discs, PRIOR_STAGES) * self.tuples.features
    }
}

fn stage(grid: Grid, discs: usize, stages: usize) -> usize {
    (discs.saturating_sub(4) * stages / (grid.cells() - 4)).min(stages - 1)
}

impl<B: Bitboard> Patterns<Othello<B>> for OthelloPatterns<B> {
    fn layout(&self) -> Layout {
        let TupleSet { stages, features, move_features, head, .. } = *self.tuples;
        let features = if head { self.count_start(COUNTS) } else { features };
        let unit = Unit::Margin { scale: self.game.geometry.grid.cells() as f32 / 4.0 };
        Layout { stages, features, move_features, dense_head: head, unit }
    }

    fn plan(&self) -> Plan {
        self.tuples.plan(self.game.spec())
    }

    fn fork(&self) -> Box<dyn Patterns<Othello<B>>> {
        Box::new(self.clone())
    }

    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        let (grid, reading) =
            (self.game.geometry.grid, self.tuples.reading(DIGITS.into(), |discs| self.stage_by_discs[discs].into()));
        let move_shifts = (0..=grid.cells()).map(|discs| self.prior_offset(discs)).collect();
        let count_starts = self.tuples.head.then(|| std::array::from_fn(|count| self.count_start(count)));
        let reading = TupleReading { features: self.layout().features, ..reading };
        Some(Box::new(super::export::PortableOthello { grid, reading, move_shifts, count_starts }))
    }

    fn features(&mut self, state: &State<B>, out: &mut Vec<Feature>) {
        let start = out.len();
        with_simd!(|simd| self.append(simd, state, 0, out));
        if self.tuples.head {
            let (counts, length) = (self.counts(state).map(Feature::new), self.tuples.lookups.len() / GROUPS);
            // The groups move apart, the last one first, to make room for the counts.
            out.resize(out.len() + GROUPS * COUNTS, counts[0]);
            for group in (0..GROUPS).rev() {
                let (from, to) = (start + group * length, start + group * (length + COUNTS));
                out.copy_within(from..from + length, to);
                out[to + length..][..COUNTS].copy_from_slice(&counts);
            }
        }
    }

    fn move_features(&mut self, state: &State<B>, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        let offset = self.prior_offset((state.own | state.opponent).count() as usize);
        with_simd!(|simd| {
            for &action in moves {
                self.append(simd, &self.game.after(state, action), offset, out);
                ends.push(out.len() as u32);
            }
        });
    }

    fn stage(&self, state: &State<B>) -> usize {
        self.stage_by_discs[(state.own | state.opponent).count() as usize].into()
    }

    fn groups(&self) -> usize {
        self.tuples.groups
    }

    fn canonical(&self, index: usize) -> usize {
        if index < self.tuples.features { self.tuples.canonical(index) } else { index }
    }

    fn canonical_move(&self, index: usize) -> usize {
        let within = index % self.tuples.features;
        index - within + self.tuples.canonical(within)
    }

    fn sum(&mut self, state: &State<B>, weights: &[i16]) -> Option<i32> {
        Some(with_simd!(|simd| {
            if let Some(sums) = &self.byte_sums {
                return sums.sum(simd, state.own.words()[0], state.opponent.words()[0], weights);
            }
            self.follow(state).sum(weights)
        }))
    }

    fn accumulate_groups(&mut self, state: &State<B>, rows: &[[i16; NARROW]]) -> Option<[[i16; NARROW]; GROUPS]> {
        let sums = self.corner_sums.as_ref()?;
        Some(with_simd!(|simd| {
            let mut start = i16x16::splat(simd, 0);
            for count in self.counts(state) {
                start += i16x16::load_array_ref(simd, &rows[count]);
            }
            sums.add_rows(simd, [state.own.words()[0], state.opponent.words()[0]], rows, start)
        }))
    }
}
