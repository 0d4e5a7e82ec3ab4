//! A net's forward pass, with accumulators that follow positions by difference.

use std::sync::Arc;

use super::Nnue;
use super::kernels::{self, BLOCK, Block, Change};
use super::shape::HIDDEN_STEP;
use crate::bits::ones;
use crate::game::{Action, Feature};
use crate::simd::{Level, with_simd};

/// The forward pass and its scratch. It names no game's type, so it is compiled once.
pub(super) struct Pass {
    net: Arc<Nnue>,
    level: Level,
    /// One for each player to move, since inputs are seen from the mover's side.
    accumulators: [Accumulator; 2],
    changes: Vec<Change>,
    /// Those of the last position that was followed.
    units: Vec<Block>,
    stage: usize,
}

/// The sums for the last position that was seen.
#[derive(Clone)]
struct Accumulator {
    words: Vec<u64>,
    sums: Vec<Block>,
    /// Features may occur many times, so their sums are wider.
    features: Vec<Feature>,
    feature_sums: Vec<[i32; BLOCK]>,
    /// Scratch: each feature that went, with the one that took its place.
    swaps: Vec<[Feature; 2]>,
}

impl Pass {
    pub fn new(net: Arc<Nnue>) -> Self {
        let (bits, blocks) = (net.shape.bits(), net.shape.design.width / BLOCK);
        let (units, feature_sums) = (vec![Block::default(); blocks], vec![[0; BLOCK]; blocks]);
        let blank = Accumulator {
            words: vec![0; bits / 64],
            sums: units.clone(),
            features: Vec::new(),
            feature_sums,
            swaps: Vec::new(),
        };
        let accumulators = [blank.clone(), blank];
        Self { net, level: Level::best(), accumulators, changes: vec![(0, 0); bits], units, stage: 0 }
    }

    pub fn follow(&mut self, mover: usize, words: &[u64], marks: usize, features: &[Feature]) {
        let Self { net, accumulators, changes, units, .. } = self;
        let (accumulator, stage) = (&mut accumulators[mover], net.shape.stage(marks));
        let biases = &net.biases.0[stage * units.len()..];
        with_simd!(self.level, |_| {
            let mut count = 0;
            for (at, (old, &new)) in accumulator.words.iter_mut().zip(words).enumerate() {
                for bit in ones(std::mem::replace(old, new) ^ new) {
                    changes[count] = ((64 * at + bit) as u32, 2 * (new >> bit & 1) as i16 - 1);
                    count += 1;
                }
            }
            kernels::update(&mut accumulator.sums, &net.bits.0, &changes[..count]);
            if net.shape.features == 0 {
                kernels::activate(&accumulator.sums, biases, units);
            } else {
                accumulator.follow_features(features, &net.features.0);
                accumulator.activate_with_features(biases, units);
            }
        });
        self.stage = stage;
    }

    pub fn output(&self) -> f32 {
        let (net, stage, hidden, blocks) = (&*self.net, self.stage, self.net.shape.design.hidden, self.units.len());
        with_simd!(self.level, |simd| {
            let mut totals = [0.0; HIDDEN_STEP];
            for first in (stage * hidden..(stage + 1) * hidden).step_by(HIDDEN_STEP) {
                let sums = kernels::dense(simd, &self.units, &net.interleaved.0[first * blocks..]);
                let (steps, biases, weights) = (
                    &net.dense.steps[first..][..HIDDEN_STEP],
                    &net.dense_biases[first..][..HIDDEN_STEP],
                    &net.output[first..][..HIDDEN_STEP],
                );
                let last_floor = if first + HIDDEN_STEP == (stage + 1) * hidden { f32::MIN } else { 0.0 };
                for lane in 0..HIDDEN_STEP {
                    let (unit, floor) = (
                        sums[lane] as f32 * steps[lane] + biases[lane],
                        if lane == HIDDEN_STEP - 1 { last_floor } else { 0.0 },
                    );
                    totals[lane] += if unit > floor { unit } else { floor } * weights[lane];
                }
            }
            (crate::simd::total(totals) + net.output_biases[stage]) * net.shape.gain
        })
    }

    pub fn logits(&self, parts: &[u32], moves: &[Action], logits: &mut Vec<f32>) {
        let (net, per_action) = (&*self.net, self.net.shape.parts_per_action);
        logits.resize(moves.len(), 0.0);
        with_simd!(self.level, |simd| {
            for (logit, &action) in logits.iter_mut().zip(moves) {
                *logit = net.prior_biases[usize::from(action)];
                for &part in &parts[usize::from(action) * per_action..][..per_action] {
                    let row = &net.prior.rows.0[part as usize * self.units.len()..];
                    *logit += kernels::dot(simd, &self.units, row) as f32 * net.prior.steps[part as usize];
                }
            }
        });
    }
}

impl Accumulator {
    /// Tuples list a feature for each look-up in a fixed order, so comparing place by place finds the few that changed.
    #[inline(always)]
    fn follow_features(&mut self, features: &[Feature], rows: &[Block]) {
        const STRETCH: usize = 32;
        let (nothing, length) = (Feature::times(0, 0), self.sums.len());
        self.features.resize(self.features.len().max(features.len()), nothing);
        self.swaps.clear();
        let (listed, rest) = self.features.split_at_mut(features.len());
        for (olds, news) in listed.chunks_mut(STRETCH).zip(features.chunks(STRETCH)) {
            let pairs = olds.iter().zip(news).enumerate();
            let changed = pairs.fold(0, |changed, (at, (old, new))| changed | u32::from(old != new) << at);
            ones(changed.into()).for_each(|at| self.swaps.push([std::mem::replace(&mut olds[at], news[at]), news[at]]));
        }
        self.swaps.extend(rest.iter().map(|&old| [old, nothing]));
        self.features.truncate(features.len());
        for (block, sums) in self.feature_sums.iter_mut().enumerate() {
            let mut lanes = *sums;
            for &[old, new] in &self.swaps {
                let (before, after) = (&rows[old.index() * length + block].0, &rows[new.index() * length + block].0);
                let (was, is) = (i32::from(old.count()), i32::from(new.count()));
                if (was, is) == (1, 1) {
                    for lane in 0..BLOCK {
                        lanes[lane] = lanes[lane].wrapping_add(i32::from(after[lane]) - i32::from(before[lane]));
                    }
                } else {
                    for lane in 0..BLOCK {
                        let change = is * i32::from(after[lane]) - was * i32::from(before[lane]);
                        lanes[lane] = lanes[lane].wrapping_add(change);
                    }
                }
            }
            *sums = lanes;
        }
    }

    #[inline(always)]
    fn activate_with_features(&self, biases: &[Block], units: &mut [Block]) {
        for (((units, sums), wide), biases) in units.iter_mut().zip(&self.sums).zip(&self.feature_sums).zip(biases) {
            for (lane, unit) in units.0.iter_mut().enumerate() {
                *unit = wide[lane]
                    .saturating_add(i32::from(sums.0[lane]) + i32::from(biases.0[lane]))
                    .clamp(0, i16::MAX.into()) as i16;
            }
        }
    }
}
