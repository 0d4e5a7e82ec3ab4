//! A board of up to 16×16 cells as one AVX2 register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::{transmute, transmute_copy};
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::cells::{Cells, Kernel};
use crate::simd;
use crate::word::Word;

/// Runs `kernel`, or hands it back if the board or the processor does not suit.
#[inline(always)]
pub(super) fn run<W: Word, const N: usize, K: Kernel<W, N>>(kernel: K) -> Result<K::Output, K> {
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn wide<W: Word, const N: usize, K: Kernel<W, N>>(kernel: K) -> K::Output {
        kernel.run::<Register>()
    }
    // SAFETY: the processor has every feature that `wide` enables.
    if N == 16 && size_of::<W>() == 2 && simd::available() { Ok(unsafe { wide(kernel) }) } else { Err(kernel) }
}

/// SAFETY, of all its methods: only `run` names this type, after it has checked that the processor
/// has AVX2 and that `[W; N]` is sixteen 16-bit integers.
#[derive(Clone, Copy)]
struct Register(__m256i);

macro_rules! bitwise {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

bitwise!(BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

impl Not for Register {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self(unsafe { _mm256_set1_epi16(-1) })
    }
}

impl Register {
    #[inline(always)]
    fn empty_columns(self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi16(self.0, _mm256_setzero_si256()) })
    }

    /// Two bits for each column that has any cell.
    #[inline(always)]
    fn occupied(self) -> u32 {
        !(unsafe { _mm256_movemask_epi8(self.empty_columns().0) } as u32)
    }
}

impl<W: Word, const N: usize> Cells<W, N> for Register {
    #[inline(always)]
    fn load(columns: &[W; N]) -> Self {
        Self(unsafe { transmute_copy(columns) })
    }

    #[inline(always)]
    fn store(self) -> [W; N] {
        unsafe { transmute_copy(&self.0) }
    }

    #[inline(always)]
    fn repeated(column: W) -> Self {
        Self(unsafe { _mm256_set1_epi16(column.wide() as i16) })
    }

    #[inline(always)]
    fn up(self, by: u32) -> Self {
        Self(unsafe { _mm256_sll_epi16(self.0, _mm_cvtsi32_si128(by as i32)) })
    }

    #[inline(always)]
    fn down(self, by: u32) -> Self {
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(by as i32)) })
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x81>(self.0, self.0), self.0) })
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self(unsafe { _mm256_alignr_epi8::<14>(self.0, _mm256_permute2x128_si256::<0x08>(self.0, self.0)) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn spread(self) -> Self {
        !self.empty_columns()
    }

    #[inline(always)]
    fn first(self) -> Self {
        let col = self.occupied().trailing_zeros() / 2;
        unsafe {
            let columns = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let lowest = self & Self(_mm256_sub_epi16(_mm256_setzero_si256(), self.0));
            lowest & Self(_mm256_cmpeq_epi16(columns, _mm256_set1_epi16(col as i16)))
        }
    }

    #[inline(always)]
    fn first_place(self) -> u32 {
        let (col, columns) = (self.occupied().trailing_zeros() / 2, unsafe { transmute::<__m256i, [u16; 16]>(self.0) });
        (16 * col + columns[col as usize % 16].trailing_zeros()).min(256)
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, d] = unsafe { transmute::<__m256i, [u64; 4]>(self.0) };
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    #[inline(always)]
    fn width(self) -> u32 {
        self.occupied().count_ones() / 2
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::super::cells::{fastest, portable};
    use super::*;
    use crate::game::Random;

    struct Everything([u16; 16], [u16; 16]);

    impl Kernel<u16, 16> for Everything {
        type Output = ([[u16; 16]; 12], [u32; 4]);

        fn run<C: Cells<u16, 16>>(self) -> Self::Output {
            let (a, b) = (C::load(&self.0), C::load(&self.1));
            let moved = [a.up(3), a.down(1), a.left(), a.right(), a.spread(), a.first()];
            let mixed = [!a, a & b, a | b, a ^ b, a.plus(b), C::repeated(self.1[0])];
            let sets = [moved, mixed].map(|sets| sets.map(C::store)).concat().try_into().unwrap();
            (sets, [a.count(), a.width(), a.first_place(), a.is_empty().into()])
        }
    }

    #[test]
    fn the_register_agrees_with_the_portable_cells() {
        let mut random = Random::new(3);
        for round in 0..3000 {
            let mut draw =
                || std::array::from_fn(|_| if random.below(16) < round % 17 { random.bits() as u16 } else { 0 });
            let (a, b) = (draw(), draw());
            assert_eq!(fastest(Everything(a, b)), portable(Everything(a, b)));
        }
    }
}
