//! Learning a value with dense heads above a table of rows.
//!
//! A step has two halves, and every core can work in both. First each shard of the batch finds the gradients of its
//! examples' accumulators. Then each part of the table adds up those that reach its rows, in a fixed order, and moves them.

use std::cell::RefCell;

use rayon::prelude::*;

use crate::game::{Feature, GROUPS, NARROW, Random, Unit};
use crate::head::HeadLearner;
use crate::learner::{Example, StageLearner, error};
use crate::mirrors::Folding;
use crate::model::sparse::{Form, NARROW_STEPS, Pages, Stage, WeightTable, largest_magnitude, multiples};
use crate::simd::{Simd, SimdBase, f32x16};
use crate::table::{Rule, TINY};
use crate::train::state::{Saver, State};
use crate::{Result, simd};

/// A batch has this many shards, or more if each would have more examples than the second.
const SHARDS: usize = 16;
const LARGEST_SHARD: usize = 64;
/// About the most parts.
const PARTS: usize = 128;
/// How much the error that siblings share counts, beside their differences.
const SHARED_ERROR: f32 = 0.1;
/// The rows' step rises from zero over this many batches. At first every common row errs the same way.
const WARMUP_STEPS: f32 = 100.0;
/// A row steps as if it had already seen this many usual gradients, so that its first one does not throw it far.
const PRIOR_GRADIENTS: f32 = 2.5;
/// A squared gradient of a unit is about this share of the squared error.
const SLOPE_SHARE: f32 = 0.04;

pub(super) struct Dense<const WIDTH: usize> {
    pub(super) rows: Pages<f32>,
    /// For each row, the optimiser's sum of mean squared gradients.
    squares: Pages<f32>,
    pub(super) heads: HeadLearner<WIDTH>,
    groups: usize,
    unit: Unit,
    batch: usize,
    /// This many examples in a row are positions that a search compares. It ranks them by the differences of their
    /// values, while most of a plain gradient would go to the error that they share.
    siblings: usize,
    shards: Vec<Shard<WIDTH>>,
    shard_size: usize,
    /// A part has 2 to this power of rows.
    part_bits: u32,
}

/// What the first half of a step leaves for the second.
#[derive(Clone, Default)]
struct Shard<const WIDTH: usize> {
    /// For each group of each example, the gradient of its accumulator.
    slopes: Vec<[f32; WIDTH]>,
    /// For each part, the features that lie in it, each with its place in `slopes`.
    uses: Vec<Vec<(Feature, u32)>>,
    head_gradient: Vec<f32>,
    loss: f64,
    /// The sum of the mean squares of `slopes`.
    squares: f32,
}

/// The gradients of the rows that a batch uses in one part.
#[derive(Default)]
struct Gradients {
    /// For each row of the part, 0 or 1 + its place in the other two.
    places: Vec<u32>,
    /// The row, and the sum of its counts.
    used: Vec<(usize, f32)>,
    sums: Vec<f32>,
}

thread_local! {
    /// One for each thread stays in the cache, which one for each part would not.
    static GRADIENTS: RefCell<Gradients> = RefCell::default();
}

impl Gradients {
    /// Adds up the gradients in one part of `length` rows.
    #[inline(always)]
    fn gather<const WIDTH: usize>(&mut self, simd: impl Simd, shards: &[Shard<WIDTH>], part: usize, length: usize) {
        let most = length.min(shards.iter().map(|shard| shard.uses[part].len()).sum()) + 1;
        self.places.resize(self.places.len().max(length), 0);
        self.used.clear();
        self.used.resize(most, (0, 0.0));
        self.sums.resize(self.sums.len().max(most * WIDTH), 0.0);
        let (places, used, sums, mut count) =
            (&mut self.places[..], &mut self.used[..], self.sums.as_chunks_mut().0, 0);
        for shard in shards {
            for &(feature, slopes) in &shard.uses[part] {
                let (row, times) = (feature.index() & (length - 1), f32::from(feature.count()));
                // Whether a row is new would often be mispredicted, so there is no branch on it.
                count += u32::from(places[row] == 0);
                places[row] = std::hint::select_unpredictable(places[row] == 0, count, places[row]);
                let place = places[row] as usize - 1;
                used[place] = (row, used[place].1 + times);
                add(simd, &mut sums[place], times, &shard.slopes[slopes as usize]);
            }
        }
        self.used.truncate(count as usize);
    }
}

#[inline(always)]
fn mean_square<const WIDTH: usize>(simd: impl Simd, numbers: &[f32; WIDTH]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for lanes in numbers.as_chunks().0 {
        sums += f32x16::load_array_ref(simd, lanes) * f32x16::load_array_ref(simd, lanes);
    }
    sums.reduce_sum() * (1.0 / WIDTH as f32)
}

/// `sums += factor × numbers`.
#[inline(always)]
fn add<const WIDTH: usize>(simd: impl Simd, sums: &mut [f32; WIDTH], factor: f32, numbers: &[f32; WIDTH]) {
    for (sums, lanes) in sums.as_chunks_mut().0.iter_mut().zip(numbers.as_chunks().0) {
        *sums = (f32x16::load_array_ref(simd, sums) + f32x16::load_array_ref(simd, lanes) * factor).to_array();
    }
}

impl<const WIDTH: usize> Dense<WIDTH> {
    /// The rows start at zero, so that a feature that training never meets counts for nothing.
    pub fn new(form: Form, unit: Unit, gain: f32, (batch, siblings): (usize, usize), random: &mut Random) -> Self {
        let part = form.features.div_ceil(PARTS).next_power_of_two();
        let (batch, parts) = (batch.next_multiple_of(siblings), form.features.div_ceil(part));
        let shard_size = batch.div_ceil(SHARDS).min(LARGEST_SHARD).next_multiple_of(siblings);
        Self {
            rows: Pages::zeros(form.features * WIDTH),
            squares: Pages::zeros(form.features),
            heads: HeadLearner::new(form.heads, gain, random),
            groups: form.groups(),
            shards: vec![Shard { uses: vec![Vec::new(); parts], ..Shard::default() }; batch.div_ceil(shard_size)],
            shard_size,
            part_bits: part.ilog2(),
            unit,
            batch,
            siblings,
        }
    }

    fn groups_of<'a>(&self, features: &'a [Feature]) -> impl Iterator<Item = &'a [Feature]> {
        features.chunks((features.len() / self.groups).max(1))
    }

    /// Fills in the hidden units of each group, which must be zero, and returns the output.
    #[inline(always)]
    fn forward(&self, simd: impl Simd, features: &[Feature], head: usize, groups: &mut [[f32; WIDTH]]) -> f32 {
        let rows = self.rows.as_chunks().0;
        for (sums, features) in groups.iter_mut().zip(self.groups_of(features)) {
            let mut lanes = [0.0; WIDTH];
            for feature in features {
                add(simd, &mut lanes, feature.count().into(), &rows[feature.index()]);
            }
            *sums = lanes;
        }
        self.heads.forward(simd, head, groups)
    }

    #[inline(always)]
    fn find_slopes(&self, simd: impl Simd, examples: &[Example<'_>], shard: &mut Shard<WIDTH>) {
        let Shard { slopes, uses, head_gradient, loss, squares } = shard;
        slopes.clear();
        slopes.resize(examples.len() * self.groups, [0.0; WIDTH]);
        head_gradient.clear();
        head_gradient.resize(self.heads.parameters.len(), 0.0);
        uses.iter_mut().for_each(Vec::clear);
        // Going through all the lists first lets their cache misses overlap.
        for (at, example) in examples.iter().enumerate() {
            for (features, place) in self.groups_of(example.features).zip((at * self.groups) as u32..) {
                features.iter().for_each(|&feature| uses[feature.index() >> self.part_bits].push((feature, place)));
            }
        }
        let mut errors = Vec::with_capacity(examples.len());
        for (example, groups) in examples.iter().zip(slopes.chunks_mut(self.groups)) {
            errors.push(error(self.forward(simd, example.features, example.head, groups), example.target, self.unit));
        }
        *loss = errors.iter().map(|error| f64::from(error * error)).sum();
        for siblings in errors.chunks_mut(self.siblings).filter(|_| self.siblings > 1) {
            let forgiven = (1.0 - SHARED_ERROR) * siblings.iter().sum::<f32>() / siblings.len() as f32;
            siblings.iter_mut().for_each(|error| *error -= forgiven);
        }
        for ((example, groups), error) in examples.iter().zip(slopes.chunks_mut(self.groups)).zip(errors) {
            self.heads.backward(simd, example.head, groups, error, head_gradient);
        }
        *squares = 0.0;
        for slopes in slopes {
            *squares += mean_square(simd, slopes);
        }
    }

    /// Returns the squared error.
    fn step(&mut self, batch: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        let (mut all_shards, size) = (std::mem::take(&mut self.shards), self.shard_size);
        let shards = &mut all_shards[..batch.len().div_ceil(size)];
        shards.par_iter_mut().zip(batch.par_chunks(size)).for_each(|(shard, examples)| {
            simd::with_simd!(|simd| self.find_slopes(simd, examples, shard));
        });
        let usual_square = shards.iter().map(|shard| shard.squares).sum::<f32>() / (batch.len() * self.groups) as f32;
        let (shards, rule) = (&*shards, rule.times(((self.heads.steps + 1) as f32 / WARMUP_STEPS).min(1.0)));
        let Self { rows, squares, heads, part_bits, .. } = self;
        let (length, floor, share) = (1 << *part_bits, PRIOR_GRADIENTS * usual_square, 1.0 / batch.len() as f32);
        let step_part = |(part, (rows, squares)): (usize, (&mut [[f32; WIDTH]], &mut [f32]))| {
            GRADIENTS.with_borrow_mut(|gradients| {
                simd::with_simd!(|simd| {
                    gradients.gather(simd, shards, part, length);
                    let Gradients { places, used, sums } = gradients;
                    // Reading the rows first lets their cache misses overlap.
                    std::hint::black_box(
                        used.iter().fold(0, |all, &(row, _)| all ^ rows[row][0].to_bits() ^ squares[row].to_bits()),
                    );
                    for (&(row, count), gradient) in used.iter().zip(sums.as_chunks_mut().0) {
                        let size =
                            rule.for_count(count * share).size(&mut squares[row], mean_square(simd, gradient), floor);
                        add(simd, &mut rows[row], -size, gradient);
                        (places[row], *gradient) = (0, [0.0; WIDTH]);
                    }
                });
            });
        };
        let parts = rows.as_chunks_mut().0.par_chunks_mut(length).zip(squares.par_chunks_mut(length));
        let step_rows = || parts.enumerate().for_each(step_part);
        let step_heads = || {
            simd::with_simd!(|_| {
                let mut gradient = shards[0].head_gradient.clone();
                for shard in &shards[1..] {
                    gradient.iter_mut().zip(&shard.head_gradient).for_each(|(sum, slope)| *sum += slope);
                }
                heads.descend(&gradient, head_step);
            });
        };
        rayon::join(step_rows, step_heads);
        let loss = shards.iter().map(|shard| shard.loss).sum();
        self.shards = all_shards;
        loss
    }
}

impl<const WIDTH: usize> StageLearner for Dense<WIDTH> {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        examples.chunks(self.batch).map(|batch| self.step(batch, rule, head_step)).sum()
    }

    fn output(&self, features: &[Feature]) -> f32 {
        self.forward(simd::baseline(), features, 0, &mut [[0.0; WIDTH]; GROUPS][..self.groups])
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        let length = 1 << self.part_bits;
        let all = self.rows.as_chunks::<WIDTH>().0;
        let largest = |weights: &[f32]| simd::with_simd!(|_| largest_magnitude(weights.iter().copied()));
        let largest = self.rows.par_chunks(length * WIDTH).map(largest).try_reduce(|| TINY, |a, b| Some(a.max(b)))?;
        let step = largest / f32::from(if WIDTH == NARROW { NARROW_STEPS } else { i16::MAX });
        let mut weights = Pages::zeros(self.rows.len());
        weights.as_chunks_mut().0.par_chunks_mut(length).zip(mirrors.indices.par_chunks(length)).for_each(
            |(rows, from)| {
                simd::with_simd!(|_| {
                    for (row, &index) in rows.iter_mut().zip(from) {
                        *row = multiples(all[index as usize], step);
                    }
                });
            },
        );
        Some(Stage { table: WeightTable { weights, step }, heads: self.heads.frozen()? })
    }

    fn save(&self, name: &str, state: &mut Saver<'_>) {
        state.put(&format!("{name}.rows"), self.rows.iter().copied());
        state.put(&format!("{name}.squares"), self.squares.iter().copied());
        self.heads.save(name, state);
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        let (count, has_skip) = (self.squares.len(), !state.has(name));
        let (rows, squares): (Vec<f32>, Vec<f32>) = if has_skip {
            (
                state.get_exactly(&format!("{name}.rows"), count * WIDTH)?,
                state.get_exactly(&format!("{name}.squares"), count)?,
            )
        } else {
            // Up to format 3 each row is followed by a sum of squares for each of its weights.
            let both: Vec<f32> = state.get_exactly(name, count * 2 * WIDTH)?;
            let halves = || both.chunks(2 * WIDTH).map(|entry| entry.split_at(WIDTH));
            let means = halves().map(|(_, squares)| squares.iter().sum::<f32>() / WIDTH as f32);
            (halves().flat_map(|(row, _)| row).copied().collect(), means.collect())
        };
        (self.rows, self.squares) = (Pages::new(&rows), Pages::new(&squares));
        self.heads.restore(name, state, has_skip)
    }

    fn start_from(&mut self, Stage { table, heads }: &Stage, squares: f32) {
        self.rows.iter_mut().zip(&*table.weights).for_each(|(ours, &theirs)| *ours = f32::from(theirs) * table.step);
        for (ours, theirs) in self.squares.iter_mut().zip(table.weights.as_chunks().0) {
            *ours = if *theirs == [0; WIDTH] { 0.0 } else { SLOPE_SHARE * squares };
        }
        self.heads.parameters = heads.iter().flat_map(|head| &head.0).copied().collect();
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        visit(&mut self.rows);
        visit(&mut self.heads.parameters);
    }
}
