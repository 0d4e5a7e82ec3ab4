//! A sparse model as a guide.

use std::sync::Arc;

use super::pass::Pass;
use super::{Encoder, Sparse, Stage};
use crate::Result;
use crate::game::{Action, Feature, Game, Guide, Patterns, Query, Unit, Value, evaluate_in_turn};
use crate::simd::with_simd;

pub struct SparseGuide<G: Game> {
    encoder: Encoder<G>,
    weights: Arc<Sparse>,
    /// The net's scratch.
    pass: Option<Pass>,
    features: Vec<Feature>,
    ends: Vec<u32>,
}

impl<G: Game> SparseGuide<G> {
    /// `weights` must [fit](Sparse::fits) `encoder`.
    pub fn new(encoder: Encoder<G>, weights: Arc<Sparse>) -> Self {
        Self { pass: weights.net.clone().map(Pass::new), encoder, weights, features: Vec::new(), ends: Vec::new() }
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

/// The tables' output, by the game's own fast path if it has one. `features` is scratch.
#[inline(always)]
fn table_output<G: Game>(
    stages: &[Stage],
    patterns: &mut dyn Patterns<G>,
    state: &G::State,
    features: &mut Vec<Feature>,
) -> f32 {
    features.clear();
    let Some(first) = stages.first() else { return 0.0 };
    if first.head.is_none() {
        let (stage, sum) = patterns.stage_and_sum(state, &|stage| &stages[stage].table.weights);
        let table = &stages[stage].table;
        let sum = sum.unwrap_or_else(|| {
            patterns.features(state, features);
            table.sum(features)
        });
        return sum as f32 * table.step;
    }
    let Stage { table, head } = &stages[patterns.stage(state)];
    let incremental = patterns.accumulate(state, table.rows());
    if incremental.is_none() {
        patterns.features(state, features);
    }
    head.as_ref().map_or(0.0, |head| {
        with_simd!(|simd| match &incremental {
            Some(accumulator) => head.apply(accumulator, table.step),
            None => head.apply(&table.accumulate(simd, features), table.step),
        })
    })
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
        let (table, scale) = match &mut self.encoder.patterns {
            Some(patterns) => {
                (table_output(&self.weights.stages, &mut **patterns, state, &mut self.features), patterns.scale(state))
            }
            None => (0.0, 1.0),
        };
        Ok(Value(self.follow(state).map_or(table, |pass| table + pass.output()) * scale))
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.follow(state);
        if let Some((pass, bits)) = self.pass.as_ref().zip(self.encoder.bits.as_ref()) {
            pass.logits(&bits.parts, moves, logits);
        } else if let Some(patterns) = &mut self.encoder.patterns {
            self.features.clear();
            self.ends.clear();
            patterns.move_features(state, moves, &mut self.features, &mut self.ends);
            let (table, mut start) = (&self.weights.prior, 0);
            logits.clear();
            logits.extend(self.ends.iter().map(|&end| {
                let features = &self.features[std::mem::replace(&mut start, end as usize)..end as usize];
                table.sum(features) as f32 * table.step
            }));
        }
        Ok(())
    }
}
