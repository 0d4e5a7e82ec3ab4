//! A round's samples in a [`State`].

use super::{Saver, State, unfit};
use crate::Result;
use crate::game::{Feature, Layout};
use crate::train::samples::{MoveTarget, PriorSample, Samples, Stretch, ValueSample};

impl Saver<'_> {
    pub(in crate::train) fn put_samples(&mut self, name: &str, round: &[Samples]) {
        self.put(name, round.iter().map(|samples| samples.games));
        for (task, Samples { games: _, values, priors, features, moves }) in round.iter().enumerate() {
            let name = |part: &str| format!("{name}.{task}.{part}");
            let feature = |feature: &Feature| (feature.index() as u32) << 8 | u32::from(feature.count());
            let value = |&ValueSample { features: Stretch(start, end), stage, target }: &ValueSample| {
                [start, end, stage as u32, target.to_bits()]
            };
            let prior = |&PriorSample { moves: Stretch(start, end) }: &PriorSample| [start, end];
            let target = |&MoveTarget { features: Stretch(start, end), probability }: &MoveTarget| {
                [start, end, probability.to_bits()]
            };
            self.put(&name("features"), features.iter().map(feature));
            self.put(&name("values"), values.iter().flat_map(value));
            self.put(&name("priors"), priors.iter().flat_map(prior));
            self.put(&name("moves"), moves.iter().flat_map(target));
        }
    }
}

impl State {
    pub(in crate::train) fn samples(&self, name: &str, layout: &Layout) -> Result<Vec<Samples>> {
        let task = |(task, games): (usize, u64)| {
            let name = |part: &str| format!("{name}.{task}.{part}");
            let samples = Samples {
                games,
                features: self.rows(&name("features"), |[bits]| Feature::times(bits as usize >> 8, bits as u8))?,
                values: self.rows(&name("values"), |[start, end, stage, target]| ValueSample {
                    features: Stretch(start, end),
                    stage: stage as usize,
                    target: f32::from_bits(target),
                })?,
                priors: self.rows(&name("priors"), |[start, end]| PriorSample { moves: Stretch(start, end) })?,
                moves: self.rows(&name("moves"), |[start, end, probability]| MoveTarget {
                    features: Stretch(start, end),
                    probability: f32::from_bits(probability),
                })?,
            };
            if fits(&samples, layout) { Ok(samples) } else { Err(unfit(name("features"))) }
        };
        self.get(name)?.into_iter().enumerate().map(task).collect()
    }

    fn rows<const N: usize, T>(&self, name: &str, read: impl Fn([u32; N]) -> T) -> Result<Vec<T>> {
        Ok(self.get(name)?.as_chunks().0.iter().copied().map(read).collect())
    }
}

/// Whether every index is in range.
fn fits(samples: &Samples, layout: &Layout) -> bool {
    let range = |Stretch(start, end): Stretch| start as usize..end as usize;
    let below = |stretch: Stretch, limit: usize| {
        samples.features.get(range(stretch)).is_some_and(|features| features.iter().all(|one| one.index() < limit))
    };
    samples.values.iter().all(|sample| sample.stage < layout.stages && below(sample.features, layout.features))
        && samples.moves.iter().all(|target| below(target.features, layout.move_features))
        && samples.priors.iter().all(|sample| samples.moves.get(range(sample.moves)).is_some())
}
