//! A set of cells, with a word for each row. A board of up to 16×16 is one vector.

use std::ops::{BitAnd, BitOr};

use crate::simd::{Simd, SimdBase, u16x16, u32x8};

/// The step down and the step across of each line through a cell.
pub(super) const LINES: [[i32; 2]; 4] = [[0, 1], [1, 0], [1, 1], [-1, 1]];

/// All that the threat maps need. Vectors compute it, and a [`Recorder`](super::program::Recorder) writes it down for exports.
pub(super) trait Plane: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn without(self, other: Self) -> Self;

    /// The cells from which one of these is so many steps along a line, from −2 to 2. It may mark cells off the board.
    fn along<const LINE: usize, const STEPS: i32>(self) -> Self;

    /// All of `cells` if this has any cell, and else none.
    fn anywhere(self, cells: Self) -> Self;

    /// These cells and their two neighbours on a line.
    #[inline(always)]
    fn spread<const LINE: usize>(self) -> Self {
        self | self.along::<LINE, 1>() | self.along::<LINE, -1>()
    }
}

/// A plane that lies in memory as so many words, row after row.
pub(super) trait Vectors<S: Simd>: Plane + Send + Sync {
    const WORDS: usize;

    fn load(simd: S, words: &[u64]) -> Self;

    fn store(self, words: &mut [u64]);

    /// The number of cells.
    fn size(&self) -> u32;
}

/// Each operation is written out for each vector. A loop would spoil the kernels in builds that inline less.
macro_rules! vectors {
    ($(#[$doc:meta])* $name:ident = $count:literal x $vector:ident of $lanes:literal, at $($at:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name<S: Simd>([$vector<S>; $count]);

        impl<S: Simd> BitAnd for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn bitand(self, other: Self) -> Self {
                Self([$(self.0[$at] & other.0[$at]),*])
            }
        }

        impl<S: Simd> BitOr for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn bitor(self, other: Self) -> Self {
                Self([$(self.0[$at] | other.0[$at]),*])
            }
        }

        impl<S: Simd> Plane for $name<S> {
            #[inline(always)]
            fn without(self, other: Self) -> Self {
                Self([$(self.0[$at] & !other.0[$at]),*])
            }

            #[inline(always)]
            fn along<const LINE: usize, const STEPS: i32>(self) -> Self {
                let zero = $vector::splat(self.0[0].simd, 0);
                let padded = [zero, $(self.0[$at],)* zero];
                let (left, right) = const {
                    let across = LINES[LINE][1] * STEPS;
                    if across < 0 { (across.unsigned_abs(), 0) } else { (0, across.unsigned_abs()) }
                };
                Self([$({
                    let rows = match const { LINES[LINE][0] * STEPS } {
                        0 => self.0[$at],
                        1 => self.0[$at].slide::<1>(padded[$at + 2]),
                        2 => self.0[$at].slide::<2>(padded[$at + 2]),
                        -1 => padded[$at].slide::<{ $lanes - 1 }>(self.0[$at]),
                        _ => padded[$at].slide::<{ $lanes - 2 }>(self.0[$at]),
                    };
                    if left > 0 { rows << left } else { rows >> right }
                }),*])
            }

            #[inline(always)]
            fn anywhere(self, cells: Self) -> Self {
                if self.size() == 0 { self } else { cells }
            }
        }

        impl<S: Simd> Vectors<S> for $name<S> {
            const WORDS: usize = 4 * $count;

            #[inline(always)]
            fn load(simd: S, words: &[u64]) -> Self {
                Self([$($vector::load_array(simd, bytemuck::cast(words.as_chunks::<4>().0[$at]))),*])
            }

            #[inline(always)]
            fn size(&self) -> u32 {
                0 $(+ {
                    let [a, b, c, d]: [u64; 4] = bytemuck::cast(self.0[$at].to_array());
                    a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
                })*
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                $(words.as_chunks_mut::<4>().0[$at] = bytemuck::cast(self.0[$at].to_array());)*
            }
        }
    };
}

vectors!(
    /// Up to 16 a side.
    Small = 1 x u16x16 of 16, at 0
);
vectors!(
    /// Up to 24 a side.
    Medium = 3 x u32x8 of 8, at 0, 1, 2
);
