//! Gomoku's features: for each empty cell and player, the shapes on its four lines together.
//! Each shape, and the strongest two, are features too: they carry what is learned over to rare
//! combinations. None names a cell, so one model plays every board size.

use super::shape::{COMBINATIONS, SHAPES, Shape};
use super::tracker::{Change, Tracker};
use super::{Gomoku, State};
use crate::game::{Action, Feature, HIDDEN, Layout, Patterns, Plan, Row, Seat, Unit};
use crate::simd;
use crate::word::Word;

/// A move's features come in a set for each of the most urgent things on the board; see `urgency`.
const URGENCIES: usize = 5;
/// Distances from the edge are told apart up to this.
pub(super) const EDGE_DISTANCES: usize = 5;

#[derive(Clone)]
pub(super) struct ShapePatterns<W, const LINES: usize, const WORDS: usize> {
    plan: Plan,
    combinations: &'static [[Shape; 4]],
    /// For listing features.
    tracker: Tracker<W, LINES, WORDS>,
    /// For each player, the number of cells at which each shape is the strongest.
    strongest_counts: [[i32; SHAPES.len()]; 2],
    /// For [`Patterns::accumulate`], which must see every change to its position.
    incremental: Tracker<W, LINES, WORDS>,
    /// The accumulator of `incremental`'s position, for each player to move.
    accumulators: [[i32; HIDDEN]; 2],
    /// For each combination and side, the sum of its features' rows, once `accumulate` has seen them.
    folded: Vec<[i32; HIDDEN]>,
    /// Scratch: how often each feature occurs, and which do.
    counts: Vec<u16>,
    present: Vec<usize>,
    edge_distances: Vec<u8>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> ShapePatterns<W, LINES, WORDS> {
    pub(super) fn new(game: &Gomoku<W, LINES, WORDS>, plan: Plan) -> Self {
        let (rows, cols) = (game.grid.rows, game.grid.cols);
        let distance =
            |row: usize, col: usize| row.min(rows - 1 - row).min(col.min(cols - 1 - col)).min(EDGE_DISTANCES - 1);
        Self {
            plan,
            combinations: &COMBINATIONS.shapes,
            tracker: Tracker::new(game),
            strongest_counts: [[0; SHAPES.len()]; 2],
            incremental: Tracker::new(game),
            accumulators: [[0; HIDDEN]; 2],
            folded: Vec::new(),
            counts: vec![0; feature_count()],
            present: Vec::new(),
            edge_distances: (0..rows * cols).map(|cell| distance(cell / cols, cell % cols) as u8).collect(),
        }
    }

    fn follow(&mut self, state: &State<W, LINES, WORDS>) {
        self.tracker.follow(state, |changes| {
            for &(seat, old, new) in changes {
                self.strongest_counts[seat.index()][self.combinations[usize::from(old)][0] as usize] -= 1;
                self.strongest_counts[seat.index()][self.combinations[usize::from(new)][0] as usize] += 1;
            }
        });
    }

    /// The first that is within one move: the mover's five, the opponent's, the mover's open four,
    /// the opponent's, or none.
    fn urgency(&self, mover: Seat) -> usize {
        let chances =
            [Shape::Five, Shape::OpenFour].into_iter().flat_map(|shape| [(mover, shape), (mover.other(), shape)]);
        chances.take_while(|&(seat, shape)| self.strongest_counts[seat.index()][shape as usize] == 0).count()
    }

    #[inline(always)]
    fn append_moves(
        &mut self,
        state: &State<W, LINES, WORDS>,
        moves: &[Action],
        out: &mut Vec<Feature>,
        ends: &mut Vec<u32>,
    ) {
        self.follow(state);
        let base = self.urgency(state.mover) * self.move_features_per_urgency();
        let pairs = base + 2 * self.combinations.len();
        let edges = pairs + SHAPES.len().pow(2);
        let effects = edges + EDGE_DISTANCES;
        let (mover, combinations, tracker) = (state.mover, self.combinations, &mut self.tracker);
        for cell in moves.iter().map(|&action| usize::from(action)) {
            let (own, opponent) = (tracker.combination(cell, mover), tracker.combination(cell, mover.other()));
            let (attack, defence) = (combinations[own], combinations[opponent]);
            let edge = usize::from(self.edge_distances[cell]);
            out.extend(
                [base + 2 * own, base + 2 * opponent + 1, pairs + pair(attack[0], defence[0]), edges + edge]
                    .map(Feature::new),
            );
            // The threats that a stone makes and spoils elsewhere cost an update to find, which
            // a quiet cell does not repay.
            if attack[0].max(defence[0]) >= Shape::ClosedThree || attack[1] >= Shape::BrokenTwo {
                for &(seat, old, new) in tracker.peek_threats(cell, mover) {
                    for (gained, combination) in [old, new].into_iter().enumerate() {
                        let [first, second, ..] = combinations[usize::from(combination)];
                        if first >= Shape::ClosedThree {
                            let kind = 2 * usize::from(seat != mover) + gained;
                            out.push(Feature::new(effects + kind * SHAPES.len().pow(2) + pair(first, second)));
                        }
                    }
                }
            }
            ends.push(out.len() as u32);
        }
    }

    fn move_features_per_urgency(&self) -> usize {
        2 * self.combinations.len() + 5 * SHAPES.len().pow(2) + EDGE_DISTANCES
    }
}

#[inline(always)]
pub(super) fn pair(first: Shape, second: Shape) -> usize {
    first as usize * SHAPES.len() + second as usize
}

/// Every feature comes twice: for the mover, and then for the opponent.
fn feature_count() -> usize {
    2 * (COMBINATIONS.shapes.len() + SHAPES.len().pow(2) + SHAPES.len())
}

/// The features of a combination above 0, for the mover (`side` 0) or the opponent (1).
#[inline(always)]
pub(super) fn features_of(combinations: &[[Shape; 4]], combination: usize, side: usize) -> impl Iterator<Item = usize> {
    let shapes = combinations[combination];
    let strongest = combinations.len() + pair(shapes[0], shapes[1]);
    let first_single = combinations.len() + SHAPES.len().pow(2);
    let singles =
        shapes.into_iter().filter(|&shape| shape > Shape::OpenOne).map(move |shape| first_single + shape as usize);
    [combination, strongest].into_iter().chain(singles).map(move |feature| 2 * feature + side)
}

fn fold(combinations: &[[Shape; 4]], rows: &[Row]) -> Vec<[i32; HIDDEN]> {
    let mut folded = vec![[0i32; HIDDEN]; 2 * combinations.len()];
    for (index, sums) in folded.iter_mut().enumerate().skip(2) {
        for feature in features_of(combinations, index / 2, index % 2) {
            sums.iter_mut().zip(rows[feature]).for_each(|(sum, weight)| *sum = sum.wrapping_add(weight.into()));
        }
    }
    folded
}

#[inline(always)]
fn apply(mut accumulator: [i32; HIDDEN], folded: &[[i32; HIDDEN]], changes: &[Change], mover: Seat) -> [i32; HIDDEN] {
    for &(seat, old, new) in changes {
        let side = usize::from(seat != mover);
        let (old, new) = (&folded[2 * usize::from(old) + side], &folded[2 * usize::from(new) + side]);
        for lane in 0..HIDDEN {
            accumulator[lane] = accumulator[lane].wrapping_add(new[lane]).wrapping_sub(old[lane]);
        }
    }
    accumulator
}

impl<W: Word, const LINES: usize, const WORDS: usize> Patterns<Gomoku<W, LINES, WORDS>>
    for ShapePatterns<W, LINES, WORDS>
{
    fn layout(&self) -> Layout {
        Layout {
            stages: 1,
            features: feature_count(),
            move_features: URGENCIES * self.move_features_per_urgency(),
            dense_head: true,
            unit: Unit::Logit,
        }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Gomoku<W, LINES, WORDS>>> {
        Box::new(self.clone())
    }

    fn portable(&self) -> Option<Box<dyn crate::portable::PortableFeatures>> {
        let game = &self.tracker.game;
        super::export::portable(
            game.grid,
            game.connect,
            game.rule,
            self.move_features_per_urgency(),
            &self.edge_distances,
        )
    }

    fn features(&mut self, state: &State<W, LINES, WORDS>, out: &mut Vec<Feature>) {
        self.follow(state);
        for cell in 0..self.edge_distances.len() {
            for seat in Seat::BOTH {
                let combination = self.tracker.combination(cell, seat);
                if combination != 0 {
                    for feature in features_of(self.combinations, combination, usize::from(seat != state.mover)) {
                        if self.counts[feature] == 0 {
                            self.present.push(feature);
                        }
                        self.counts[feature] += 1;
                    }
                }
            }
        }
        for feature in self.present.drain(..) {
            while self.counts[feature] > 0 {
                let count = self.counts[feature].min(u8::MAX.into());
                out.push(Feature::times(feature, count as u8));
                self.counts[feature] -= count;
            }
        }
    }

    fn move_features(
        &mut self,
        state: &State<W, LINES, WORDS>,
        moves: &[Action],
        out: &mut Vec<Feature>,
        ends: &mut Vec<u32>,
    ) {
        simd::widest(
            #[inline(always)]
            || self.append_moves(state, moves, out, ends),
        );
    }

    fn accumulate(&mut self, state: &State<W, LINES, WORDS>, rows: &[Row]) -> Option<[i32; HIDDEN]> {
        if self.folded.is_empty() {
            self.folded = fold(self.combinations, rows);
        }
        let Self { incremental, accumulators, folded, .. } = self;
        Some(simd::widest(
            #[inline(always)]
            || {
                let newest = incremental.follow_parent(
                    state,
                    #[inline(always)]
                    |changes| {
                        for mover in Seat::BOTH {
                            accumulators[mover.index()] = apply(accumulators[mover.index()], folded, changes, mover);
                        }
                    },
                );
                apply(accumulators[state.mover.index()], folded, newest, state.mover)
            },
        ))
    }
}
