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

macro_rules! vectors {
    ($(#[$doc:meta])* $name:ident = [$vector:ident; $count:literal] of $lanes:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) struct $name<S: Simd>([$vector<S>; $count]);

        vectors!(@operator $name, BitAnd bitand);
        vectors!(@operator $name, BitOr bitor);

        impl<S: Simd> Plane for $name<S> {
            #[inline(always)]
            fn without(mut self, other: Self) -> Self {
                for at in 0..$count {
                    self.0[at] &= !other.0[at];
                }
                self
            }

            #[inline(always)]
            fn along<const LINE: usize, const STEPS: i32>(self) -> Self {
                let (zero, mut moved) = ($vector::splat(self.0[0].simd, 0), self);
                for at in 0..$count {
                    let above = if at > 0 { self.0[at - 1] } else { zero };
                    let below = if at + 1 < $count { self.0[at + 1] } else { zero };
                    let rows = match const { LINES[LINE][0] * STEPS } {
                        0 => self.0[at],
                        1 => self.0[at].slide::<1>(below),
                        2 => self.0[at].slide::<2>(below),
                        -1 => above.slide::<{ $lanes - 1 }>(self.0[at]),
                        _ => above.slide::<{ $lanes - 2 }>(self.0[at]),
                    };
                    let across = const { LINES[LINE][1] * STEPS };
                    moved.0[at] = if across < 0 { rows << across.unsigned_abs() } else { rows >> across.unsigned_abs() };
                }
                moved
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
                let mut plane = Self([$vector::splat(simd, 0); $count]);
                for at in 0..$count {
                    plane.0[at] = $vector::from_slice(simd, bytemuck::cast_slice(&words[4 * at..][..4]));
                }
                plane
            }

            #[inline(always)]
            fn size(&self) -> u32 {
                let mut size = 0;
                for vector in &self.0 {
                    size += bytemuck::cast::<_, [u64; 4]>(vector.to_array()).iter().map(|word| word.count_ones()).sum::<u32>();
                }
                size
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                for at in 0..$count {
                    self.0[at].store_slice(bytemuck::cast_slice_mut(&mut words[4 * at..][..4]));
                }
            }
        }
    };
    (@operator $name:ident, $operator:ident $method:ident) => {
        impl<S: Simd> $operator for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (ours, theirs) in self.0.iter_mut().zip(other.0) {
                    *ours = ours.$method(theirs);
                }
                self
            }
        }
    };
}

vectors!(
    /// Up to 16 a side.
    Small = [u16x16; 1] of 16
);
vectors!(
    /// Up to 24 a side.
    Medium = [u32x8; 3] of 8
);
