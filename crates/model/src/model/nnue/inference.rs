//! A net as a guide, with accumulators that follow positions by difference.

use std::sync::Arc;

use super::kernels::{self, BLOCK, Block, Change};
use super::shape::HIDDEN_STEP;
use super::{Encoder, Nnue};
use crate::Result;
use crate::bits::ones;
use crate::game::{Action, Feature, Game, Guide, Query, Unit, Value, evaluate_in_turn};
use crate::simd::{Level, with_simd};

pub struct NnueGuide<G: Game> {
    game: G,
    encoder: Encoder<G>,
    pass: Pass,
}

/// The forward pass and its scratch. It names no game's type, so it is compiled once.
struct Pass {
    net: Arc<Nnue>,
    level: Level,
    /// One for each player to move, since inputs are seen from the mover's side.
    accumulators: [Accumulator; 2],
    /// The position's sparse features, if the accumulator or the table needs them listed.
    features: Vec<Feature>,
    changes: Vec<Change>,
    units: Vec<Block>,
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

impl<G: Game> NnueGuide<G> {
    /// `encoder` must have the shape of `net`.
    pub fn new(game: &G, encoder: Encoder<G>, net: Arc<Nnue>) -> Self {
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
        let pass =
            Pass { net, level: Level::best(), accumulators, features: Vec::new(), changes: vec![(0, 0); bits], units };
        Self { game: game.clone(), encoder, pass }
    }

    /// Brings the units to `state`, and returns its stage.
    #[inline]
    fn follow(&mut self, state: &G::State) -> usize {
        if let Some(patterns) = self.encoder.patterns.as_mut().filter(|_| self.pass.net.shape.features > 0) {
            self.pass.features.clear();
            patterns.features(state, &mut self.pass.features);
        }
        let (words, marks) = self.encoder.read(state);
        self.pass.follow(self.game.to_move(state).map_or(0, |mover| mover.index()), words, marks)
    }

    /// The table's output, and what the sum of that and the net's is multiplied by.
    #[inline(always)]
    fn table(&mut self, state: &G::State) -> (f32, f32) {
        let Some(patterns) = &mut self.encoder.patterns else { return (0.0, 1.0) };
        if self.pass.net.table.is_empty() {
            return (0.0, patterns.scale(state));
        }
        let table = &self.pass.net.table[patterns.stage(state)];
        let sum = patterns.sum(state, &table.weights).unwrap_or_else(|| {
            self.pass.features.clear();
            patterns.features(state, &mut self.pass.features);
            table.sum(&self.pass.features)
        });
        (sum as f32 * table.step, patterns.scale(state))
    }
}

impl Pass {
    fn follow(&mut self, mover: usize, words: &[u64], marks: usize) -> usize {
        let Self { net, accumulators, features, changes, units, .. } = self;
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
        stage
    }

    fn output(&self, stage: usize) -> f32 {
        let (net, hidden, blocks) = (&*self.net, self.net.shape.design.hidden, self.units.len());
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

    fn logits(&self, parts: &[u32], moves: &[Action], logits: &mut Vec<f32>) {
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

impl<G: Game> Guide<G> for NnueGuide<G> {
    fn unit(&self) -> Unit {
        self.encoder.unit
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        evaluate_in_turn(self, batch)
    }

    fn is_joint(&self) -> bool {
        false
    }

    fn try_value(&mut self, state: &G::State) -> Result<Value> {
        let ((table, scale), stage) = (self.table(state), self.follow(state));
        Ok(Value((table + self.pass.output(stage)) * scale))
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.follow(state);
        self.pass.logits(&self.encoder.parts, moves, logits);
        Ok(())
    }
}
