//! The net in floats, with its gradient.
//!
//! This is written by hand because a position sets few of the inputs, and burn would multiply by all
//! of them. `against_burn` checks the gradient against burn's.

use std::ops::Range;

use crate::game::{Feature, Random};
use crate::model::sparse::{Layer, NetShape, Nnue, Rows, largest_magnitude};
use crate::simd::total;
use crate::softmax::softmax;

/// Numbers that are kept in registers together. The accumulator's width is a multiple of it.
pub(super) const CHUNK: usize = 64;

/// On cache lines of its own, so that no load straddles two.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Chunk(pub [f32; CHUNK]);

pub(super) const ZERO: Chunk = Chunk([0.0; CHUNK]);

/// Where each kind of parameter lies. All are in rows of the accumulator's width, and ranges count rows.
#[derive(Clone)]
pub(super) struct Layout {
    pub shape: NetShape,
    /// The chunks in a row.
    pub length: usize,
    /// The rows of the bits come first.
    pub features: Range<usize>,
    pub biases: Range<usize>,
    pub dense: Range<usize>,
    pub prior: Range<usize>,
    /// Rows that hold single numbers: the dense layer's biases, the output's weights, its biases,
    /// and the prior's biases. `singles` says at which number each of those starts, and where they end.
    pub rest: Range<usize>,
    pub singles: [usize; 5],
}

/// Numbers in the order of a [`Layout`].
#[derive(Clone)]
pub(super) struct Parameters(pub Vec<Chunk>);

/// A gradient, and which of its rows are not all zero.
pub(super) struct Gradient {
    pub sums: Parameters,
    pub touched: Vec<bool>,
}

/// One position's inputs, and what the forward pass leaves for the backward one.
#[derive(Default)]
pub(super) struct Pass {
    /// The rows to add up, each with its count.
    pub rows: Vec<Feature>,
    pub stage: usize,
    /// The prior's targets, by action.
    pub moves: Vec<(usize, f32)>,
    units: Vec<Chunk>,
    hidden: Vec<f32>,
    /// The gradient of the units.
    slopes: Vec<Chunk>,
    logits: Vec<f32>,
}

impl Layout {
    pub fn new(shape: &NetShape) -> Self {
        let (design, mut end) = (&shape.design, shape.bits());
        let units = design.stages * design.hidden;
        let singles = [0, units, 2 * units, 2 * units + design.stages, 2 * units + design.stages + shape.actions];
        let counts = [shape.features, design.stages, units, shape.parts, singles[4].div_ceil(design.width)];
        let [features, biases, dense, prior, rest] = counts.map(|count| {
            end += count;
            end - count..end
        });
        let singles = singles.map(|first| rest.start * design.width + first);
        Self { shape: shape.clone(), length: design.width / CHUNK, features, biases, dense, prior, rest, singles }
    }

    pub fn chunks(&self) -> usize {
        self.rest.end * self.length
    }
}

impl Parameters {
    /// Small uniform weights, but none for features, so that one that training never meets counts for nothing.
    /// Every stage starts as the same net, so that neighbours agree at first.
    pub fn untrained(layout: &Layout, random: &mut Random) -> Self {
        let (mut parameters, design) = (Self(vec![ZERO; layout.chunks()]), &layout.shape.design);
        let (width, hidden) = (design.width, design.hidden);
        let mut draw =
            |count: usize, spread: f32| (0..count).map(|_| spread * (2.0 * random.unit() - 1.0)).collect::<Vec<_>>();
        parameters.set(0, draw(layout.features.start * width, 0.1));
        // The skip connection starts at nothing, with a weight of 1 so that it learns quickly.
        let (dense, output) = (draw((hidden - 1) * width, (3.0 / width as f32).sqrt()), draw(hidden - 1, 0.04));
        for stage in 0..design.stages {
            parameters.set((layout.biases.start + stage) * width, vec![0.05; width]);
            parameters.set((layout.dense.start + stage * hidden) * width, dense.iter().copied());
            parameters.set(layout.singles[1] + stage * hidden, output.iter().copied().chain([1.0]));
        }
        parameters
    }

    #[inline(always)]
    pub fn at(&self, number: usize) -> f32 {
        self.0[number / CHUNK].0[number % CHUNK]
    }

    #[inline(always)]
    fn at_mut(&mut self, number: usize) -> &mut f32 {
        &mut self.0[number / CHUNK].0[number % CHUNK]
    }

    pub fn set(&mut self, first: usize, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().zip(first..).for_each(|(number, at)| *self.at_mut(at) = number);
    }

    pub fn numbers(&self) -> Vec<f32> {
        self.0.iter().map(|chunk| chunk.0).collect::<Vec<_>>().into_flattened()
    }

    #[inline(always)]
    fn row(&self, row: usize, length: usize) -> &[Chunk] {
        &self.0[row * length..][..length]
    }

    /// `canonical` gives the feature whose row each feature shares. `None` if the weights have diverged.
    pub fn quantise(&self, layout: &Layout, canonical: &[u32]) -> Option<Nnue> {
        let (all, shape, width) = (self.numbers(), &layout.shape, layout.shape.design.width);
        largest_magnitude(all.iter().copied())?;
        let rows = |rows: &Range<usize>| &all[rows.start * width..rows.end * width];
        let singles = |which: usize| all[layout.singles[which]..layout.singles[which + 1]].to_vec();
        let (bits, biases) = (rows(&(0..layout.features.start)), rows(&layout.biases));
        let shared =
            canonical[..shape.features].iter().map(|&row| &rows(&layout.features)[row as usize * width..][..width]);
        let features = shared.collect::<Vec<_>>().concat();
        let unit_step = Nnue::finest_step(shape, bits, &features, biases);
        let dense = Layer::quantised(rows(&layout.dense), width, unit_step);
        Some(Nnue {
            shape: shape.clone(),
            bits: Rows::quantised(bits, unit_step),
            features: Rows::quantised(&features, unit_step),
            biases: Rows::quantised(biases, unit_step),
            unit_step,
            interleaved: dense.interleaved(width),
            dense,
            dense_biases: singles(0),
            output: singles(1),
            output_biases: singles(2),
            prior: Layer::quantised(rows(&layout.prior), width, unit_step),
            prior_biases: singles(3),
        })
    }

    /// The floats that a net of this layout stands for.
    pub fn of(net: &Nnue, layout: &Layout) -> Self {
        let (mut parameters, width) = (Self(vec![ZERO; layout.chunks()]), net.shape.design.width);
        let accumulator = [&net.bits, &net.features, &net.biases].into_iter().flat_map(Rows::numbers);
        let layers = [&net.dense, &net.prior].into_iter().flat_map(|layer| {
            layer
                .rows
                .numbers()
                .enumerate()
                .map(move |(at, weight)| f32::from(weight) * layer.steps[at / width] / net.unit_step)
        });
        let singles =
            [&net.dense_biases, &net.output, &net.output_biases, &net.prior_biases].into_iter().flatten().copied();
        parameters.set(0, accumulator.map(|weight| f32::from(weight) * net.unit_step).chain(layers).chain(singles));
        parameters
    }
}

impl Gradient {
    pub fn new(layout: &Layout) -> Self {
        Self { sums: Parameters(vec![ZERO; layout.chunks()]), touched: vec![false; layout.rest.end] }
    }

    #[inline(always)]
    fn add(&mut self, row: usize, factor: f32, numbers: &[Chunk]) {
        self.touched[row] = true;
        add(&mut self.sums.0[row * numbers.len()..], factor, numbers);
    }
}

/// `sums += factor × numbers`.
#[inline(always)]
pub(super) fn add(sums: &mut [Chunk], factor: f32, numbers: &[Chunk]) {
    for (at, numbers) in numbers.iter().enumerate() {
        let (mut lanes, numbers) = (sums[at].0, numbers.0);
        for lane in 0..CHUNK {
            lanes[lane] += factor * numbers[lane];
        }
        sums[at].0 = lanes;
    }
}

#[inline(always)]
fn dot(first: &[Chunk], second: &[Chunk]) -> f32 {
    let mut sums = [0.0; 16];
    for (at, Chunk(first)) in first.iter().enumerate() {
        let second = &second[at].0;
        for (lane, sum) in sums.iter_mut().enumerate() {
            let product = |quarter: usize| first[16 * quarter + lane] * second[16 * quarter + lane];
            *sum += (product(0) + product(1)) + (product(2) + product(3));
        }
    }
    total(sums)
}

impl Pass {
    /// The net's output for `rows` and `stage`.
    #[inline(always)]
    pub fn forward(&mut self, parameters: &Parameters, layout: &Layout) -> f32 {
        let (length, hidden) = (layout.length, layout.shape.design.hidden);
        self.rows.push(Feature::new(layout.biases.start + self.stage));
        self.units.resize(length, ZERO);
        for (at, units) in self.units.iter_mut().enumerate() {
            let mut sums = [0.0; CHUNK];
            for row in &self.rows {
                let (Chunk(weights), count) = (&parameters.0[row.index() * length + at], f32::from(row.count()));
                for lane in 0..CHUNK {
                    sums[lane] += count * weights[lane];
                }
            }
            for (lane, &sum) in sums.iter().enumerate() {
                units.0[lane] = if sum > 0.0 { sum } else { 0.0 };
            }
        }
        let mut output = parameters.at(layout.singles[2] + self.stage);
        self.hidden.clear();
        for unit in self.stage * hidden..(self.stage + 1) * hidden {
            let sum = dot(&self.units, parameters.row(layout.dense.start + unit, length))
                + parameters.at(layout.singles[0] + unit);
            let active = if self.hidden.len() + 1 == hidden { sum } else { sum.max(0.0) };
            output += active * parameters.at(layout.singles[1] + unit);
            self.hidden.push(active);
        }
        output
    }

    /// Adds the gradient of `error × output + prior_weight × cross-entropy`, and returns that cross-entropy.
    /// `parts` are those of each action.
    #[inline(always)]
    pub fn backward(
        &mut self,
        parameters: &Parameters,
        layout: &Layout,
        parts: &[u32],
        [error, prior_weight]: [f32; 2],
        gradient: &mut Gradient,
    ) -> f32 {
        let (length, hidden, per_action) = (layout.length, layout.shape.design.hidden, layout.shape.parts_per_action);
        self.slopes.clear();
        self.slopes.resize(length, ZERO);
        *gradient.sums.at_mut(layout.singles[2] + self.stage) += error;
        for (at, &active) in self.hidden.iter().enumerate() {
            if active > 0.0 || at + 1 == hidden {
                let unit = self.stage * hidden + at;
                let slope = error * parameters.at(layout.singles[1] + unit);
                *gradient.sums.at_mut(layout.singles[1] + unit) += error * active;
                *gradient.sums.at_mut(layout.singles[0] + unit) += slope;
                gradient.add(layout.dense.start + unit, slope, &self.units);
                add(&mut self.slopes, slope, parameters.row(layout.dense.start + unit, length));
            }
        }

        let rows_of = |action: usize| {
            parts[action * per_action..][..per_action].iter().map(|&part| layout.prior.start + part as usize)
        };
        self.logits.clear();
        for &(action, _) in &self.moves {
            let mut logit = parameters.at(layout.singles[3] + action);
            for row in rows_of(action) {
                logit += dot(&self.units, parameters.row(row, length));
            }
            self.logits.push(logit);
        }
        softmax(&mut self.logits);
        let mut loss = 0.0;
        for (&(action, target), &prior) in self.moves.iter().zip(&self.logits) {
            let slope = prior_weight * (prior - target);
            loss -= if target > 0.0 { target * prior.max(f32::MIN_POSITIVE).ln() } else { 0.0 };
            *gradient.sums.at_mut(layout.singles[3] + action) += slope;
            for row in rows_of(action) {
                gradient.add(row, slope, &self.units);
                add(&mut self.slopes, slope, parameters.row(row, length));
            }
        }

        for (at, (slopes, units)) in self.slopes.iter().zip(&self.units).enumerate() {
            let mut slopes = *slopes;
            for (lane, slope) in slopes.0.iter_mut().enumerate() {
                *slope = if units.0[lane] > 0.0 { *slope } else { 0.0 };
            }
            for row in &self.rows {
                add(&mut gradient.sums.0[row.index() * length + at..], row.count().into(), &[slopes]);
                gradient.touched[row.index()] = true;
            }
        }
        loss
    }
}
