//! A pattern model as a guide.

use std::sync::Arc;

use super::Weights;
use crate::Result;
use crate::game::{Action, Feature, Game, Guide, Patterns, Query, Unit, Value, evaluate_in_turn};
use crate::simd::with_simd;

pub struct PatternGuide<G: Game> {
    patterns: Box<dyn Patterns<G>>,
    weights: Arc<Weights>,
    features: Vec<Feature>,
    ends: Vec<u32>,
    unit: Unit,
}

impl<G: Game> PatternGuide<G> {
    /// `weights` must fit the layout of `patterns`.
    pub fn new(patterns: Box<dyn Patterns<G>>, weights: Arc<Weights>) -> Self {
        Self { unit: patterns.layout().unit, patterns, weights, features: Vec::new(), ends: Vec::new() }
    }
}

impl<G: Game> Guide<G> for PatternGuide<G> {
    fn unit(&self) -> Unit {
        self.unit
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        evaluate_in_turn(self, batch)
    }

    fn is_joint(&self) -> bool {
        false
    }

    fn try_value(&mut self, state: &G::State) -> Result<Value> {
        let Self { patterns, features, .. } = self;
        let stage = &self.weights.stages[patterns.stage(state)];
        let table = &stage.table;
        features.clear();
        let output = match &stage.head {
            None => {
                let sum = patterns.sum(state, &table.weights).unwrap_or_else(|| {
                    patterns.features(state, features);
                    table.sum(features)
                });
                sum as f32 * table.step
            }
            Some(head) => {
                let incremental = patterns.accumulate(state, table.rows());
                if incremental.is_none() {
                    patterns.features(state, features);
                }
                with_simd!(|simd| match &incremental {
                    Some(accumulator) => head.apply(accumulator, table.step),
                    None => head.apply(&table.accumulate(simd, features), table.step),
                })
            }
        };
        Ok(Value(output * patterns.scale(state)))
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.features.clear();
        self.ends.clear();
        self.patterns.move_features(state, moves, &mut self.features, &mut self.ends);
        let (table, mut start) = (&self.weights.prior, 0);
        logits.clear();
        logits.extend(self.ends.iter().map(|&end| {
            let features = &self.features[std::mem::replace(&mut start, end as usize)..end as usize];
            table.sum(features) as f32 * table.step
        }));
        Ok(())
    }
}
