//! A board of up to 16×16 cells as one vector of 16-bit columns.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::cells::Cells;
use crate::simd::{Bytes, Select, Simd, SimdBase, SimdInt, SimdIntWiden, SimdMask, SimdSplit, u16x16, u64x4};
use crate::word::Word;

/// It serves as `Cells<W, N>` only where `[W; N]` is `[u16; 16]`.
#[derive(Clone, Copy)]
pub(super) struct Vector<S: Simd>(u16x16<S>);

macro_rules! bitwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self(u16x16::splat(simd, 0))
    }

    /// The leftmost column that has any cell, or 16.
    #[inline(always)]
    fn first_column(self) -> u32 {
        self.0.simd_eq(0).to_bitmask().trailing_ones()
    }
}

impl<W: Word, const N: usize, S: Simd> Cells<W, N> for Vector<S> {
    #[inline(always)]
    fn with_columns(self, columns: &[W; N]) -> Self {
        Self(u16x16::from_slice(self.0.simd, bytemuck::cast_slice(columns)))
    }

    #[inline(always)]
    fn with_each_column(self, column: W) -> Self {
        Self(u16x16::splat(self.0.simd, column.wide() as u16))
    }

    #[inline(always)]
    fn columns(self) -> [W; N] {
        let mut columns = [W::ZERO; N];
        self.0.store_slice(bytemuck::cast_slice_mut(&mut columns));
        columns
    }

    #[inline(always)]
    fn up(self, by: u32) -> Self {
        Self(self.0 << by)
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        Self(self.0 >> by)
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self(self.0.slide::<1>(0))
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self(Self::empty(self.0.simd).0.slide::<15>(self.0))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn spread(self) -> Self {
        !Self(self.0.simd_eq(0).to_vector().bitcast())
    }

    #[inline(always)]
    fn first(self) -> Self {
        let none = Self::empty(self.0.simd).0;
        let numbers = u16x16::load_array(self.0.simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        Self(numbers.simd_eq(self.first_column() as u16).select(self.0 & (none - self.0), none))
    }

    #[inline(always)]
    fn first_place(self) -> u32 {
        let col = self.first_column();
        (16 * col + self.0[col as usize % 16].trailing_zeros()).min(256)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        if cfg!(target_arch = "x86_64") {
            // x86 counts the bits of a word, and NEON those of each byte.
            let [a, b, c, d] = self.0.bitcast::<u64x4<S>>().to_array();
            return a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones();
        }
        let (left, right) = self.0.to_bytes().count_ones().split();
        (left + right).pairwise_widening_add().reduce_sum().into()
    }

    #[inline(always)]
    fn width(self) -> u32 {
        if const { S::u16s::LEN == 16 } {
            return 16 - self.0.simd_eq(0).to_bitmask().count_ones();
        }
        (16 + self.0.simd_eq(0).to_vector().reduce_sum()) as u32
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        let mut any = 0;
        for word in self.0.bitcast::<u64x4<S>>().to_array() {
            any |= word;
        }
        any == 0
    }
}

#[cfg(test)]
mod tests {
    use super::super::cells::Columns;
    use super::*;
    use crate::game::Random;
    use crate::simd::{Level, with_simd};

    #[inline(always)]
    fn everything<C: Cells<u16, 16>>(none: C, [a, b]: &[[u16; 16]; 2]) -> (Vec<[u16; 16]>, [u32; 4]) {
        let (repeated, a, b) = (none.with_each_column(b[0]), none.with_columns(a), none.with_columns(b));
        let moved = [a.up(3), a.down(1), a.left(), a.right(), a.spread(), a.first()];
        let mixed = [!a, a & b, a | b, a ^ b, a.plus(b), repeated];
        let sets = moved.into_iter().chain(mixed).map(C::columns).collect();
        (sets, [a.count(), a.width(), a.first_place(), a.is_empty().into()])
    }

    #[test]
    fn every_level_agrees_with_working_column_by_column() {
        let mut random = Random::new(3);
        for round in 0..3000 {
            let mut draw =
                || std::array::from_fn(|_| if random.below(16) < round % 17 { random.bits() as u16 } else { 0 });
            let sets = [if round == 1 { [u16::MAX; 16] } else { draw() }, draw()];
            for level in Level::available() {
                let found = with_simd!(level, |simd| everything(Vector::empty(simd), &sets));
                assert_eq!(found, everything(Columns::EMPTY, &sets), "{level:?}");
            }
        }
    }
}
