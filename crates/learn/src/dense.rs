//! Learning a value with a dense head above a sparse table.

use rayon::prelude::*;

use crate::game::{Feature, HIDDEN, Layout, Random, Unit};
use crate::head::{HeadLearner, spread};
use crate::learner::{Example, StageLearner, error};
use crate::mirrors::Folding;
use crate::model::sparse::Stage;
use crate::table::{Rule, SparseTable};
use crate::train::kind::SHARD;
use crate::train::state::{Saver, State};
use crate::{Result, simd};

/// Each shard has a gradient as large as the table.
const MOST_SHARDS: usize = 8;
/// A unit is dead if a round has this many examples for each one that switches it on, and one more.
const EXAMPLES_PER_FIRING: usize = 500;
/// A revived unit's weights lie within ± this many steps.
const REVIVED_STEPS: f32 = 0.01;
/// How much the error that siblings share counts, beside their differences.
const SHARED_ERROR: f32 = 0.1;

pub(super) struct Dense {
    pub(super) table: SparseTable<HIDDEN>,
    pub(super) head: HeadLearner,
    unit: Unit,
    batch: usize,
    siblings: usize,
    /// One for each shard of a batch.
    gradients: Vec<Gradient>,
    /// How many of this round's examples have switched each unit on.
    firings: [usize; HIDDEN],
    /// Rows get their random start when first used, so that those never used stay zero.
    pub(super) started: Vec<bool>,
    seed: u64,
}

/// For each row that some examples use: its gradient, and the sum of its counts.
struct Gradient {
    rows: Vec<Option<([f32; HIDDEN], f32)>>,
    touched: Vec<usize>,
}

impl Gradient {
    /// Adds `factor × slopes` to a row's gradient.
    #[inline(always)]
    fn add(&mut self, index: usize, (factor, slopes): (f32, &[f32; HIDDEN]), count: f32) {
        if self.rows[index].is_none() {
            self.touched.push(index);
        }
        let (row, total) = self.rows[index].get_or_insert(([0.0; HIDDEN], 0.0));
        let (mut lanes, slopes) = (*row, *slopes);
        for lane in 0..HIDDEN {
            lanes[lane] += factor * slopes[lane];
        }
        (*row, *total) = (lanes, *total + count);
    }

    /// Hands over each row's index, gradient and count, and is empty afterwards.
    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (usize, ([f32; HIDDEN], f32))> {
        self.touched.drain(..).filter_map(|index| Some((index, self.rows[index].take()?)))
    }
}

impl Dense {
    pub fn new(layout: &Layout, batch: usize, random: &mut Random) -> Self {
        let head = HeadLearner::new(random);
        Self {
            table: SparseTable::new(layout.features),
            unit: layout.unit,
            gradients: (0..batch.div_ceil(SHARD).min(MOST_SHARDS))
                .map(|_| Gradient { rows: vec![None; layout.features], touched: Vec::new() })
                .collect(),
            firings: [0; HIDDEN],
            started: vec![false; layout.features],
            seed: random.bits(),
            head,
            batch,
            siblings: 1,
        }
    }

    /// Takes each so many examples in a row for positions that a search compares. It ranks them by the differences
    /// of their values, while most of a plain gradient would go to the error that they share.
    pub fn with_siblings(self, siblings: usize) -> Self {
        Self { siblings, batch: self.batch.next_multiple_of(siblings), ..self }
    }

    /// Returns the squared error. The shards' gradients are found in parallel, and added up in a fixed order.
    fn step(&mut self, batch: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        let (table, head, unit, siblings) = (&self.table, &self.head, self.unit, self.siblings);
        let size = batch.len().div_ceil(self.gradients.len()).next_multiple_of(siblings);
        let by_shard = |(gradient, shard): (&mut Gradient, &[Example<'_>])| {
            let (mut loss, mut by_parameter, mut firings) = (0.0, [0.0; _], [0; HIDDEN]);
            simd::widest(
                #[inline(always)]
                || {
                    let mut passes = Vec::with_capacity(siblings);
                    for row in shard.chunks(siblings) {
                        passes.clear();
                        for &Example { features, target, .. } in row {
                            let (hidden, output) = head.forward(&table.sum(features));
                            passes.push((hidden, error(output, target, unit)));
                        }
                        let shared = passes.iter().map(|pass| pass.1).sum::<f32>() / row.len() as f32;
                        let forgiven = if siblings > 1 { (1.0 - SHARED_ERROR) * shared } else { 0.0 };
                        for (&Example { features, .. }, (hidden, error)) in row.iter().zip(&passes) {
                            let slopes = head.backward(hidden, error - forgiven, &mut by_parameter);
                            for feature in features {
                                let count = f32::from(feature.count());
                                gradient.add(feature.index(), (count, &slopes), count);
                            }
                            (0..HIDDEN).for_each(|unit| firings[unit] += u32::from(hidden[unit] > 0.0));
                            loss += f64::from(error * error);
                        }
                    }
                },
            );
            (loss, by_parameter, firings)
        };
        let shards: Vec<_> = self.gradients.par_iter_mut().zip(batch.par_chunks(size)).map(by_shard).collect();
        let (mut loss, mut by_parameter) = (0.0, [0.0; _]);
        for shard in shards {
            loss += shard.0;
            by_parameter.iter_mut().zip(shard.1).for_each(|(sum, slope)| *sum += slope);
            self.firings.iter_mut().zip(shard.2).for_each(|(sum, firings)| *sum += firings as usize);
        }
        self.head.descend(&by_parameter, head_step);
        self.step_table(rule, batch.len());
        loss
    }

    fn step_table(&mut self, rule: Rule, examples: usize) {
        let (all, others) = self.gradients.split_first_mut().expect("a batch has a shard");
        simd::widest(
            #[inline(always)]
            || {
                for (index, (slopes, count)) in others.iter_mut().flat_map(Gradient::drain) {
                    all.add(index, (1.0, &slopes), count);
                }
                for (index, (slopes, count)) in all.drain() {
                    let (entry, rule) = (&mut self.table.entries[index], rule.for_count(count / examples as f32));
                    if !std::mem::replace(&mut self.started[index], true) {
                        let mut random = Random::new(self.seed ^ index as u64);
                        entry.weights = std::array::from_fn(|_| spread(&mut random, rule.step));
                    }
                    entry.descend(slopes, rule);
                }
            },
        );
    }

    /// Starts a unit afresh. One that is never on gets no gradient, so it would never recover by itself.
    fn revive(&mut self, unit: usize, step: f32, random: &mut Random) {
        for (entry, _) in self.table.entries.iter_mut().zip(&self.started).filter(|&(_, &started)| started) {
            entry.weights[unit] = spread(random, REVIVED_STEPS * step);
            entry.sums[0][unit] = entry.sums[0].iter().sum::<f32>() / HIDDEN as f32;
        }
        self.head.reset(unit, random);
    }
}

impl StageLearner for Dense {
    fn learn(&mut self, examples: &[Example<'_>], rule: Rule, head_step: f64) -> f64 {
        let loss = examples.chunks(self.batch).map(|batch| self.step(batch, rule, head_step)).sum();
        // Seeded by the loss, it leaves no random state to save.
        let mut random = Random::new(self.seed ^ f64::to_bits(loss));
        for (unit, firings) in std::mem::take(&mut self.firings).into_iter().enumerate() {
            if (firings + 1) * EXAMPLES_PER_FIRING <= examples.len() {
                self.revive(unit, rule.step, &mut random);
            }
        }
        loss
    }

    fn output(&self, features: &[Feature]) -> f32 {
        self.head.forward(&self.table.sum(features)).1
    }

    fn quantise(&self, mirrors: &Folding) -> Option<Stage> {
        Some(Stage { table: self.table.quantise(mirrors, i16::MAX)?, head: Some(self.head.frozen()?) })
    }

    fn save(&self, name: &str, state: &mut Saver<'_>) {
        self.table.save(name, state);
        state.put(&format!("{name}.started"), self.started.iter().map(|&started| u8::from(started)));
        self.head.save(name, state);
    }

    fn restore(&mut self, name: &str, state: &State) -> Result<()> {
        self.table.restore(name, state)?;
        let started: Vec<u8> = state.get_exactly(&format!("{name}.started"), self.started.len())?;
        self.started = started.into_iter().map(|started| started != 0).collect();
        self.head.restore(name, state)
    }

    fn start_from(&mut self, stage: &Stage, _: f32) {
        self.table.start_from(&stage.table, 0.0);
        self.started =
            self.table.entries.iter().map(|entry| entry.weights.iter().any(|&weight| weight != 0.0)).collect();
        let Some(head) = &stage.head else { return };
        self.head.parameters.copy_from_slice(&[&head.hidden_bias[..], &head.output, &[head.output_bias]].concat());
    }

    fn visit_weights(&mut self, visit: &mut dyn FnMut(&mut [f32])) {
        self.table.visit_weights(visit);
        visit(&mut self.head.parameters);
    }
}
