//! Sharing one weight among the mirror images of a feature.

use crate::game::{Feature, Game, Patterns};

pub(super) struct Mirrors {
    pub value: Folding,
    pub prior: Folding,
}

/// Each feature's canonical index.
#[derive(Default)]
pub(crate) struct Folding {
    pub indices: Vec<u32>,
    /// Where no two features share a weight, looking them up would only miss the cache.
    is_identity: bool,
}

impl Mirrors {
    pub fn new<G: Game>(patterns: &dyn Patterns<G>) -> Self {
        let layout = patterns.layout();
        Self {
            value: Folding::of_values(patterns),
            prior: Folding::new((0..layout.move_features).map(|index| patterns.canonical_move(index) as u32).collect()),
        }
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

    pub fn of_values<G: Game>(patterns: &dyn Patterns<G>) -> Self {
        Self::new((0..patterns.layout().features).map(|index| patterns.canonical(index) as u32).collect())
    }

    /// The number of features.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Replaces each feature with its canonical image.
    pub fn fold(&self, features: &mut [Feature]) {
        let Some(indices) = self.canonical() else { return };
        for feature in features {
            *feature = Feature::times(indices[feature.index()] as usize, feature.count());
        }
    }
}
