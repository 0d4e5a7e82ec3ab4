//! Sharing one weight among the mirror images of a feature.

use crate::game::{Feature, Game};
use crate::model::sparse::{Encoder, Input};

#[derive(Default)]
pub(crate) struct Mirrors {
    pub value: Folding,
    pub prior: Folding,
    /// Which of the value's features are left out, so that their weights stay zero. On a large board most of a net's
    /// tuples see only empty cells, and hundreds of such steps at once would throw it off.
    blank: Option<Vec<bool>>,
}

/// Each feature's canonical index.
#[derive(Default)]
pub(crate) struct Folding {
    pub indices: Vec<u32>,
    /// Where no two features share a weight, looking them up would only miss the cache.
    is_identity: bool,
}

impl Mirrors {
    pub fn new<G: Game>(encoder: &Encoder<G>) -> Self {
        let Some(patterns) = &encoder.patterns else { return Self::default() };
        let layout = patterns.layout();
        let move_features = if encoder.bits.is_some() { 0 } else { layout.move_features };
        let blank = encoder.shape().filter(|shape| shape.design.has(Input::Tuples)).map(|_| {
            let mut blank = vec![false; layout.features];
            patterns.portable().iter().flat_map(|tuples| tuples.blank_features()).for_each(|at| blank[at] = true);
            blank
        });
        Self {
            value: Folding::new((0..layout.features).map(|index| patterns.canonical(index) as u32).collect()),
            prior: Folding::new((0..move_features).map(|index| patterns.canonical_move(index) as u32).collect()),
            blank,
        }
    }

    /// Folds the features from `start` on, and drops the blank ones.
    pub fn fold_values(&self, features: &mut Vec<Feature>, start: usize) {
        if let Some(blank) = &self.blank {
            features.extract_if(start.., |feature| blank[feature.index()]).for_each(drop);
        }
        self.value.fold(&mut features[start..]);
    }
}

impl Folding {
    pub fn new(indices: Vec<u32>) -> Self {
        Self { is_identity: indices.iter().copied().eq(0..indices.len() as u32), indices }
    }

    /// `None` if each feature is its own.
    pub fn canonical(&self) -> Option<&[u32]> {
        (!self.is_identity).then_some(&self.indices)
    }

    /// Replaces each feature with its canonical image.
    pub fn fold(&self, features: &mut [Feature]) {
        let Some(indices) = self.canonical() else { return };
        for feature in features {
            *feature = Feature::times(indices[feature.index()] as usize, feature.count());
        }
    }
}
