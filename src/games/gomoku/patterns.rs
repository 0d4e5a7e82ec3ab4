//! Gomoku's features: for each empty cell and player, the shapes on its four lines together.
//! None names a cell, so one model plays every board size.

use super::shape::{COMBINATIONS, SHAPES, Shape};
use super::tracker::{Change, Tracker};
use super::{Gomoku, State};
use crate::game::{Action, Feature, HIDDEN, Layout, Patterns, Plan, Row, Seat, Unit};
use crate::games::settings;
use crate::games::word::Word;
use crate::{Error, Result, simd};

/// A move's features come in a set for each of the most urgent things on the board; see `urgency`.
const URGENCIES: usize = 5;
/// Distances from the edge are told apart up to this.
const EDGE_DISTANCES: usize = 5;

#[derive(Clone)]
pub(super) struct ShapePatterns<W, const LINES: usize, const WORDS: usize> {
    plan: Plan,
    combinations: &'static [[Shape; 4]],
    /// For listing features.
    tracker: Tracker<W, LINES, WORDS>,
    /// For each player, the number of cells at which each shape is the strongest.
    census: [[i32; SHAPES.len()]; 2],
    /// For [`Patterns::accumulate`], which must see every change to its position.
    incremental: Tracker<W, LINES, WORDS>,
    /// The accumulator of `incremental`'s position, for each player to move.
    accumulators: [[i32; HIDDEN]; 2],
    edge_distances: Vec<u8>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> ShapePatterns<W, LINES, WORDS> {
    pub(super) fn new(game: &Gomoku<W, LINES, WORDS>, plan: &Plan) -> Result<Self> {
        if settings::trained_game(plan, "gomoku")?.number("connect", 1..=50)?.unwrap_or(5) != game.connect {
            return Err(Error::input("a Gomoku model plays any board, but only its own `connect`"));
        }
        let (rows, cols) = (game.grid.rows, game.grid.cols);
        let distance =
            |row: usize, col: usize| row.min(rows - 1 - row).min(col.min(cols - 1 - col)).min(EDGE_DISTANCES - 1);
        Ok(Self {
            plan: settings::fixed_plan(plan)?,
            combinations: &COMBINATIONS.shapes,
            tracker: Tracker::new(game),
            census: [[0; SHAPES.len()]; 2],
            incremental: Tracker::new(game),
            accumulators: [[0; HIDDEN]; 2],
            edge_distances: (0..rows * cols).map(|cell| distance(cell / cols, cell % cols) as u8).collect(),
        })
    }

    fn follow(&mut self, state: &State<W, LINES, WORDS>) {
        self.tracker.follow(state, |changes| {
            for &(seat, old, new) in changes {
                self.census[seat.index()][self.combinations[usize::from(old)][0] as usize] -= 1;
                self.census[seat.index()][self.combinations[usize::from(new)][0] as usize] += 1;
            }
        });
    }

    /// The first that is within one move: the mover's five, the opponent's, the mover's open four,
    /// the opponent's, or none.
    fn urgency(&self, mover: Seat) -> usize {
        let chances =
            [Shape::Five, Shape::OpenFour].into_iter().flat_map(|shape| [(mover, shape), (mover.other(), shape)]);
        chances.take_while(|&(seat, shape)| self.census[seat.index()][shape as usize] == 0).count()
    }

    fn move_features_per_urgency(&self) -> usize {
        2 * self.combinations.len() + SHAPES.len().pow(2) + EDGE_DISTANCES
    }
}

/// The feature for a combination of `seat`'s, with `mover` to move. Combination 0 is never listed
/// as a feature, so it keeps a weight of zero.
#[inline(always)]
fn index(combination: usize, seat: Seat, mover: Seat) -> usize {
    2 * combination + usize::from(seat != mover)
}

#[inline(always)]
fn apply(mut accumulator: [i32; HIDDEN], rows: &[Row], changes: &[Change], mover: Seat) -> [i32; HIDDEN] {
    for &(seat, old, new) in changes {
        let (old, new) = (&rows[index(old.into(), seat, mover)], &rows[index(new.into(), seat, mover)]);
        for lane in 0..HIDDEN {
            accumulator[lane] = accumulator[lane].wrapping_add(i32::from(new[lane]) - i32::from(old[lane]));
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
            features: 2 * self.combinations.len(),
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

    fn features(&mut self, state: &State<W, LINES, WORDS>, out: &mut Vec<Feature>) {
        self.follow(state);
        for cell in 0..self.edge_distances.len() {
            for seat in Seat::BOTH {
                let combination = self.tracker.combination(cell, seat);
                if combination != 0 {
                    out.push(Feature::new(index(combination, seat, state.mover)));
                }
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
        self.follow(state);
        let base = self.urgency(state.mover) * self.move_features_per_urgency();
        let pairs = base + 2 * self.combinations.len();
        let edges = pairs + SHAPES.len().pow(2);
        for cell in moves.iter().map(|&action| usize::from(action)) {
            let [own, opponent] = [state.mover, state.mover.other()].map(|seat| self.tracker.combination(cell, seat));
            let pair = self.combinations[own][0] as usize * SHAPES.len() + self.combinations[opponent][0] as usize;
            let edge = usize::from(self.edge_distances[cell]);
            out.extend([base + 2 * own, base + 2 * opponent + 1, pairs + pair, edges + edge].map(Feature::new));
            ends.push(out.len() as u32);
        }
    }

    fn accumulate(&mut self, state: &State<W, LINES, WORDS>, rows: &[Row]) -> Option<[i32; HIDDEN]> {
        let Self { incremental, accumulators, .. } = self;
        Some(simd::widest(
            #[inline(always)]
            || {
                let newest = incremental.follow_parent(
                    state,
                    #[inline(always)]
                    |changes| {
                        for mover in Seat::BOTH {
                            accumulators[mover.index()] = apply(accumulators[mover.index()], rows, changes, mover);
                        }
                    },
                );
                apply(accumulators[state.mover.index()], rows, newest, state.mover)
            },
        ))
    }
}
