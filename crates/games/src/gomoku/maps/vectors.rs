//! The threat maps of a board of up to 24 a side, in vectors.

use super::board::{CODE_BITS, Kernels};
use super::codes::codes;
use super::counts::{COUNTS, counts, feature};
use super::plane::Vectors;
use super::side::Side;
use crate::game::Feature;
use crate::simd::{Simd, with_simd};

pub(super) struct Maps<S, P> {
    simd: S,
    exact: bool,
    /// The inputs that `sides` are for. A search often asks for the prior of the position that it has just valued.
    inputs: Vec<u64>,
    sides: [Side<P>; 2],
    /// Scratch, so long that a byte needs no check as an index.
    counted: [P; 256],
    features: [Feature; 256],
}

impl<S: Simd, P: Vectors<S>> Maps<S, P> {
    pub fn new(simd: S, exact: bool) -> Self {
        let inputs = vec![0; 3 * P::WORDS];
        let none = P::load(simd, &inputs);
        let sides = [Side::new(none), Side::new(none)];
        Self { simd, exact, inputs, sides, counted: [none; 256], features: [Feature::new(0); 256] }
    }

    #[inline(never)]
    fn read(&mut self, inputs: &[u64]) {
        let simd = self.simd;
        with_simd!(@on simd, _, {
            let (known, inputs) = (&mut self.inputs[..3 * P::WORDS], &inputs[..3 * P::WORDS]);
            if known == inputs {
                return;
            }
            known.copy_from_slice(inputs);
            let stones = [P::load(simd, inputs), P::load(simd, &inputs[P::WORDS..])];
            let empty = P::load(simd, &inputs[2 * P::WORDS..]).without(stones[0] | stones[1]);
            for (side, own) in self.sides.iter_mut().zip(stones) {
                side.read(own, empty, self.exact);
            }
        });
    }
}

impl<S: Simd, P: Vectors<S>> Kernels for Maps<S, P> {
    fn count(&mut self, inputs: &[u64], out: &mut Vec<Feature>) {
        self.read(inputs);
        with_simd!(@on self.simd, _, {
            let mut at = 0u8;
            counts(
                &self.sides,
                #[inline(always)]
                |plane| {
                    self.counted[usize::from(at)] = plane;
                    at += 1;
                },
            );
            let mut found = 0u8;
            for (set, plane) in self.counted[..COUNTS].iter().enumerate() {
                let feature = feature(set, plane.size());
                // Written always and kept only if the set has a cell, since a branch here is often mispredicted.
                self.features[usize::from(found)] = feature;
                found += u8::from(feature.count() > 0);
            }
            out.extend_from_slice(&self.features[..found.into()]);
        });
    }

    fn encode(&mut self, inputs: &[u64], out: &mut [u64]) {
        self.read(inputs);
        with_simd!(@on self.simd, simd, {
            let mut blocks = out.chunks_exact_mut(CODE_BITS * P::WORDS);
            codes(
                &self.sides,
                [P::load(simd, inputs), P::load(simd, &inputs[P::WORDS..])],
                #[inline(always)]
                |parts| {
                    let (block, mut at) = (blocks.next().expect("each code has a block"), 0);
                    for part in parts {
                        for plane in *part {
                            plane.store(&mut block[at * P::WORDS..][..P::WORDS]);
                            at += 1;
                        }
                    }
                },
            );
        });
    }
}
