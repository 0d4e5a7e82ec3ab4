//! Sharing one weight among the mirror images of a feature.

use crate::game::{Feature, Game, Patterns};

pub(super) struct Mirrors {
    pub value: Folding,
    pub prior: Folding,
}

/// Each feature's canonical index.
pub(super) struct Folding(pub(super) Vec<u32>);

impl Mirrors {
    pub fn new<G: Game>(patterns: &dyn Patterns<G>) -> Self {
        let layout = patterns.layout();
        Self {
            value: Folding((0..layout.features).map(|index| patterns.canonical(index) as u32).collect()),
            prior: Folding((0..layout.move_features).map(|index| patterns.canonical_move(index) as u32).collect()),
        }
    }
}

impl Folding {
    /// Replaces each feature with its canonical image.
    pub fn fold(&self, features: &mut [Feature]) {
        for feature in features {
            *feature = Feature::times(self.0[feature.index()] as usize, feature.count());
        }
    }
}
