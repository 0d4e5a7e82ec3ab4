//! Nim's feature in exports.

use crate::portable::graph::{Array, Wire};
use crate::portable::{PortableFeatures, Sums, WeightTables};

struct PortableNim {
    /// `[heaps, largest + 1]`: what the heap at each place of the sorted heaps adds to the feature.
    ranks: Array,
}

/// For observations of this shape. `rank(place, size)` is what one sorted heap adds to the feature.
pub(super) fn portable(
    [_, heaps, largest]: [usize; 3],
    rank: impl Fn(usize, usize) -> usize,
) -> Box<dyn PortableFeatures> {
    Box::new(PortableNim { ranks: Array::from_fn([heaps, largest + 1], |[place, size]| rank(place, size)) })
}

impl PortableFeatures for PortableNim {
    fn definitions(&self) -> Vec<(&'static str, Array)> {
        vec![("heaps.ranks", self.ranks.clone())]
    }

    fn sums<'g>(&self, observation: Wire<'g>, tables: WeightTables<'g>) -> Sums<'g> {
        let (graph, heaps, sizes) = (observation.graph, self.ranks.shape[0], self.ranks.shape[1]);
        let (ranks, rows) = (graph.array(&self.ranks).reshape(&[-1]), graph.table([heaps], |[place]| place * sizes));
        let feature = |position: Wire<'g>| ranks.at(position.sorted(heaps) + rows).sum(&[-1]);
        let position = observation.sum(&[1, 3]);
        let taken =
            graph.table(
                [heaps * (sizes - 1), heaps],
                |[action, heap]| {
                    if action % heaps == heap { action / heaps + 1 } else { 0 }
                },
            );
        let after = (position.unsqueeze(&[1]) - taken).max(graph.integer(0));
        let now = feature(position);
        Sums {
            stage: now.min(graph.integer(0)),
            value: tables.value_rows(now),
            prior: tables.prior_weights(feature(after)),
        }
    }
}
