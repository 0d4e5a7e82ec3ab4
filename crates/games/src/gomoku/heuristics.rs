//! Gomoku's hand-written evaluation and prior, from the shapes that each empty cell would make.

use std::sync::LazyLock;

use super::shape::{COMBINATIONS, SHAPES, Shape};
use super::tracker::{Change, Tracker};
use super::{Gomoku, State};
use crate::game::{Action, Evaluator, Unit, Value};
use crate::simd;
use crate::word::Word;

/// The points for being able to make each of [`SHAPES`] on one line.
const POINTS: [i32; SHAPES.len()] = [0, 0, 0, 1, 2, 3, 4, 5, 12, 15, 14, 40, 50];
/// The mover's points count this many times, since it can use its shapes first.
const TEMPO: f32 = 1.4;
/// A lead of this many points is an expected result of tanh(1).
const SCALE: f32 = 300.0;

/// What one player's cells add up to, indexed by the constants below.
type ShapeCounts = [i32; 8];
const SCORE: usize = 0;
/// Cells that win.
const FIVES: usize = 1;
/// Cells that make an open four or two fours, which cannot be stopped.
const DOUBLE_FOURS: usize = 2;
const FOUR_THREES: usize = 3;
const DOUBLE_THREES: usize = 4;
/// Cells that make any four, and so force a reply.
const FOURS: usize = 5;

static COUNTS: LazyLock<Vec<ShapeCounts>> = LazyLock::new(|| COMBINATIONS.shapes.iter().map(count_shapes).collect());

fn count_shapes(shapes: &[Shape; 4]) -> ShapeCounts {
    let points = shapes.map(|shape| POINTS[shape as usize]);
    let mut counts = [0; 8];
    // Where lines cross, one stone builds on both.
    counts[SCORE] =
        points.iter().sum::<i32>() + if points[1] > 1 { points[0].min(15) * points[1].min(15) / 5 } else { 0 };
    let open_three = |shape: Shape| matches!(shape, Shape::BrokenThree | Shape::OpenThree);
    match (shapes[0], shapes[1]) {
        (Shape::Five, _) => counts[FIVES] = 1,
        (Shape::OpenFour, _) | (Shape::ClosedFour, Shape::ClosedFour) => counts[DOUBLE_FOURS] = 1,
        (Shape::ClosedFour, second) if open_three(second) => counts[FOUR_THREES] = 1,
        (first, second) if open_three(first) && open_three(second) => counts[DOUBLE_THREES] = 1,
        _ => {}
    }
    counts[FOURS] = i32::from(shapes[0] >= Shape::ClosedFour);
    counts
}

/// The shapes' points, plus a bonus for a winning threat that is larger the sooner it wins.
#[inline(always)]
fn evaluate(own: &ShapeCounts, opponent: &ShapeCounts) -> f32 {
    let threat = if own[FIVES] > 0 {
        10_000.0
    } else if opponent[FIVES] > 1 {
        -8_000.0
    } else if opponent[FIVES] == 1 {
        // The mover must block, and so the initiative is the opponent's.
        let follow_up = if opponent[DOUBLE_FOURS] > 0 { 700.0 } else { 0.0 };
        return own[SCORE] as f32 - TEMPO * (opponent[SCORE] - POINTS[Shape::Five as usize]) as f32 - follow_up;
    } else if own[DOUBLE_FOURS] > 0 {
        6_000.0
    } else if own[FOUR_THREES] > 0 {
        2_000.0
    } else if own[DOUBLE_THREES] > 0 && opponent[FOURS] == 0 {
        1_500.0
    } else if opponent[DOUBLE_FOURS] > 2 && own[FOURS] == 0 {
        // One open three has at most two such cells, so the opponent has two open threes.
        -1_200.0
    } else {
        0.0
    };
    threat + TEMPO * own[SCORE] as f32 - opponent[SCORE] as f32
}

pub(super) struct Handcrafted<W, const LINES: usize, const WORDS: usize> {
    tracker: Tracker<W, LINES, WORDS>,
    by_combination: &'static [ShapeCounts],
    /// Each player's total in the tracker's position.
    totals: [ShapeCounts; 2],
}

impl<W: Word, const LINES: usize, const WORDS: usize> Handcrafted<W, LINES, WORDS> {
    pub(super) fn new(game: &Gomoku<W, LINES, WORDS>) -> Self {
        Self { tracker: Tracker::new(game), by_combination: &COUNTS, totals: [[0; 8]; 2] }
    }
}

#[inline(always)]
fn apply(totals: &mut [ShapeCounts; 2], by_combination: &[ShapeCounts], changes: &[Change]) {
    for &(seat, old, new) in changes {
        let (total, old, new) =
            (&mut totals[seat.index()], &by_combination[usize::from(old)], &by_combination[usize::from(new)]);
        let mut sums = *total;
        for lane in 0..sums.len() {
            sums[lane] = sums[lane].wrapping_add(new[lane]).wrapping_sub(old[lane]);
        }
        *total = sums;
    }
}

impl<W: Word, const LINES: usize, const WORDS: usize> Evaluator<Gomoku<W, LINES, WORDS>>
    for Handcrafted<W, LINES, WORDS>
{
    fn value(&mut self, state: &State<W, LINES, WORDS>) -> Value {
        let Self { tracker, by_combination, totals } = self;
        simd::widest(
            #[inline(always)]
            || {
                let newest = tracker.follow_parent(state, |changes| apply(totals, by_combination, changes));
                let mut totals = *totals;
                apply(&mut totals, by_combination, newest);
                Value(evaluate(&totals[state.mover.index()], &totals[state.mover.other().index()]))
            },
        )
    }

    fn unit(&self) -> Unit {
        Unit::Margin { scale: SCALE }
    }
}

/// Win, else block, else make or stop the greatest threat.
pub(super) struct Prior<W, const LINES: usize, const WORDS: usize> {
    tracker: Tracker<W, LINES, WORDS>,
    /// For each combination, its logit when it is the mover's and when it is the opponent's.
    logits: Vec<[f32; 2]>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> Prior<W, LINES, WORDS> {
    const THREATS: [(usize, [f32; 2]); 4] =
        [(FIVES, [60.0, 35.0]), (DOUBLE_FOURS, [16.0, 5.0]), (FOUR_THREES, [7.0, 2.0]), (DOUBLE_THREES, [3.0, 1.0])];
    const PER_ROOT_POINT: [f32; 2] = [0.9, 0.7];

    pub(super) fn new(game: &Gomoku<W, LINES, WORDS>) -> Self {
        let logit = |counts: &ShapeCounts, side: usize| {
            let threats = Self::THREATS.iter().map(|(threat, logits)| counts[*threat] as f32 * logits[side]);
            threats.sum::<f32>() + Self::PER_ROOT_POINT[side] * (counts[SCORE] as f32).sqrt()
        };
        Self {
            tracker: Tracker::new(game),
            logits: COUNTS.iter().map(|counts| [logit(counts, 0), logit(counts, 1)]).collect(),
        }
    }

    pub(super) fn logits(&mut self, state: &State<W, LINES, WORDS>, moves: &[Action], logits: &mut Vec<f32>) {
        self.tracker.follow(state, |_| {});
        logits.clear();
        logits.extend(moves.iter().map(|&action| {
            let [own, opponent] =
                [state.mover, state.mover.other()].map(|seat| self.tracker.combination(action.into(), seat));
            self.logits[own][0] + self.logits[opponent][1]
        }));
    }
}
