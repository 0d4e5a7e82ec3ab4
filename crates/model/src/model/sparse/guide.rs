//! A sparse model as a guide.

use std::sync::Arc;

use super::pass::Pass;
use super::{Encoder, Head, Sparse, Stage, WeightTable};
use crate::Result;
use crate::game::{
    Action, Feature, GROUPS, Game, Guide, HIDDEN, NARROW, Patterns, Query, Unit, Value, evaluate_in_turn,
};
use crate::simd::{Simd, SimdBase, SimdCombine, SimdWiden, i16x16, i32x16, with_simd};

pub struct SparseGuide<G: Game> {
    encoder: Encoder<G>,
    weights: Arc<Sparse>,
    /// The net's scratch.
    pass: Option<Pass>,
    /// Whether to ask the game for the tables' sums. It is asked until it first declines.
    has_fast_path: bool,
    features: Vec<Feature>,
    ends: Vec<u32>,
}

impl<G: Game> SparseGuide<G> {
    /// `weights` must [fit](Sparse::fits) `encoder`.
    pub fn new(encoder: Encoder<G>, weights: Arc<Sparse>) -> Self {
        let (pass, has_fast_path) = (weights.net.clone().map(Pass::new), !weights.stages.is_empty());
        Self { pass, has_fast_path, encoder, weights, features: Vec::new(), ends: Vec::new() }
    }

    /// Brings the net's units to `state`, if there is a net.
    #[inline]
    fn follow(&mut self, state: &G::State) -> Option<&Pass> {
        let (pass, bits) = self.pass.as_mut().zip(self.encoder.bits.as_mut())?;
        self.features.clear();
        if let Some(patterns) = self.encoder.patterns.as_mut().filter(|_| bits.shape.features > 0) {
            patterns.features(state, &mut self.features);
        }
        let (mover, (words, marks)) = (bits.mover(state), bits.read(state));
        pass.follow(mover, words, marks, &self.features);
        Some(pass)
    }
}

/// The tables' output by the game's own fast path, if it has one.
#[inline(always)]
fn fast_output<G: Game>(stages: &[Stage], patterns: &mut dyn Patterns<G>, state: &G::State) -> Option<f32> {
    Some(match of_stage(stages, patterns.stage(state)) {
        (table, None) => patterns.sum(state, &table.weights)? as f32 * table.step,
        (table, Some(head)) if head.width() == NARROW => {
            let groups = patterns.accumulate_groups(state, table.weights.as_chunks().0)?;
            with_simd!(|simd| {
                let mut wide = [i32x16::splat(simd, 0); GROUPS];
                for (wide, group) in wide.iter_mut().zip(&groups) {
                    let (low, high) = i16x16::load_array_ref(simd, group).widen();
                    *wide = low.combine(high);
                }
                head.apply::<_, NARROW>(simd, &wide, table.step)
            })
        }
        (table, Some(head)) => {
            let accumulator = patterns.accumulate(state, table.rows())?;
            with_simd!(|simd| wide_output(simd, head, &accumulator, table.step))
        }
    })
}

fn listed_output(stages: &[Stage], stage: usize, features: &[Feature]) -> f32 {
    with_simd!(|simd| match of_stage(stages, stage) {
        (table, None) => table.sum(features) as f32 * table.step,
        (table, Some(head)) if head.width() == NARROW => {
            let mut groups = [i32x16::splat(simd, 0); GROUPS];
            for (sums, features) in groups.iter_mut().zip(features.chunks((features.len() / GROUPS).max(1))) {
                *sums = i32x16::load_array(simd, table.accumulate_narrow(features));
            }
            head.apply::<_, NARROW>(simd, &groups, table.step)
        }
        (table, Some(head)) => wide_output(simd, head, &table.accumulate(simd, features), table.step),
    })
}

#[inline(always)]
fn wide_output<S: Simd>(simd: S, head: &Head, accumulator: &[i32; HIDDEN], step: f32) -> f32 {
    let halves = [i32x16::from_slice(simd, &accumulator[..16]), i32x16::from_slice(simd, &accumulator[16..])];
    head.apply::<_, HIDDEN>(simd, &halves, step)
}

#[inline(always)]
fn of_stage(stages: &[Stage], stage: usize) -> (&WeightTable, Option<&Head>) {
    match stages {
        [only] => (&only.table, only.heads.get(stage)),
        _ => (&stages[stage].table, stages[stage].heads.first()),
    }
}

impl<G: Game> Guide<G> for SparseGuide<G> {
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
        let (mut table, mut scale, stages) = (0.0, 1.0, &self.weights.stages);
        if let Some(patterns) = &mut self.encoder.patterns {
            scale = patterns.scale(state);
            if self.has_fast_path
                && let Some(output) = fast_output(stages, &mut **patterns, state)
            {
                table = output;
            } else if !stages.is_empty() {
                self.has_fast_path = false;
                self.features.clear();
                let stage = patterns.features_and_stage(state, &mut self.features);
                table = listed_output(stages, stage, &self.features);
            }
        }
        Ok(Value(self.follow(state).map_or(table, |pass| table + pass.output()) * scale))
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.follow(state);
        if let Some((pass, bits)) = self.pass.as_ref().zip(self.encoder.bits.as_ref()) {
            pass.logits(&bits.parts, moves, logits);
        } else if let Some(patterns) = &mut self.encoder.patterns {
            let (table, mut start) = (&self.weights.prior, 0);
            logits.clear();
            if !patterns.move_sums(state, moves, &table.weights, logits) {
                self.features.clear();
                self.ends.clear();
                patterns.move_features(state, moves, &mut self.features, &mut self.ends);
                logits.extend(self.ends.iter().map(|&end| {
                    table.sum(&self.features[std::mem::replace(&mut start, end as usize)..end as usize]) as f32
                }));
            }
            logits.iter_mut().for_each(|logit| *logit *= table.step);
        }
        Ok(())
    }
}
