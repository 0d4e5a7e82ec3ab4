//! Sharing one weight among the mirror images of a feature.

use crate::game::{Feature, Game, Patterns};

pub(super) struct Mirrors {
    pub value: Folding,
    pub prior: Folding,
}

/// Each feature's canonical index.
#[derive(Default)]
pub(crate) struct Folding(pub Vec<u32>);

impl Mirrors {
    pub fn new<G: Game>(patterns: &dyn Patterns<G>) -> Self {
        let layout = patterns.layout();
        Self {
            value: Folding::of_values(patterns),
            prior: Folding((0..layout.move_features).map(|index| patterns.canonical_move(index) as u32).collect()),
        }
    }
}

impl Folding {
    pub fn of_values<G: Game>(patterns: &dyn Patterns<G>) -> Self {
        Self((0..patterns.layout().features).map(|index| patterns.canonical(index) as u32).collect())
    }

    /// The number of features.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Replaces each feature with its canonical image.
    pub fn fold(&self, features: &mut [Feature]) {
        for feature in features {
            *feature = Feature::times(self.0[feature.index()] as usize, feature.count());
        }
    }
}
