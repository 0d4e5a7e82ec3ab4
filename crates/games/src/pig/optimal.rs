//! Perfect play, by value iteration (Neller and Presser, 2004). It ignores the horizon, which good play never nears.

use super::rules::FACES;
use super::{Pig, State};
use crate::game::{Evaluator, Unit, Value};

/// The iteration ends once no chance changes by this much.
const PRECISION: f32 = 1e-6;

/// The mover's chance of winning, for each score of its own, score of the opponent's and total of the turn.
#[derive(Debug)]
pub(super) struct WinningChances {
    target: usize,
    chances: Vec<f32>,
}

impl WinningChances {
    pub fn new(target: usize) -> Self {
        let mut table = Self { target, chances: vec![0.0; target.pow(3)] };
        // Scores never fall, so the positions of one pair of scores depend only on each other and on higher ones.
        for (high, low) in (0..target).rev().flat_map(|high| (0..=high).rev().map(move |low| (high, low))) {
            while table.sweep(high, low).max(table.sweep(low, high)) > PRECISION {}
        }
        table
    }

    /// Updates the positions of a pair of scores, and returns the change at the start of the turn.
    fn sweep(&mut self, own: usize, other: usize) -> f32 {
        let (first, before) = ((own * self.target + other) * self.target, self.best([own, other, 0]));
        for total in (0..self.target - own).rev() {
            // With nothing to lose, rolling is never worse than holding.
            let holding = if total == 0 { 0.0 } else { 1.0 - self.best([other, own + total, 0]) };
            self.chances[first + total] = self.rolling([own, other, total]).max(holding);
        }
        (self.chances[first] - before).abs()
    }

    fn best(&self, [own, other, total]: [usize; 3]) -> f32 {
        if own + total >= self.target { 1.0 } else { self.chances[(own * self.target + other) * self.target + total] }
    }

    fn rolling(&self, [own, other, total]: [usize; 3]) -> f32 {
        let going_on: f32 = (2..=FACES).map(|face| self.best([own, other, total + face])).sum();
        (1.0 - self.best([other, own, 0]) + going_on) / FACES as f32
    }
}

pub(super) struct Optimal(pub Pig);

impl Evaluator<Pig> for Optimal {
    fn value(&mut self, state: &State) -> Value {
        let chances = self.0.winning_chances();
        Value(2.0 * if state.is_rolling { chances.rolling(state.counts()) } else { chances.best(state.counts()) } - 1.0)
    }

    fn unit(&self) -> Unit {
        Unit::Result
    }
}
