//! Move generation up to 8×8, with the four lines through a cell in the four lanes of a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::geometry::Geometry;
use crate::simd;

#[inline(always)]
pub(super) fn legal(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    // SAFETY: the processor has AVX2.
    if simd::available() { unsafe { legal_kernel(geometry, own, opponent) } } else { geometry.legal(own, opponent) }
}

#[inline(always)]
pub(super) fn flips(geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
    if simd::available() {
        // SAFETY: the processor has AVX2.
        unsafe { flips_kernel(geometry, own, opponent, cell) }
    } else {
        geometry.flips(own, opponent, cell)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn legal_kernel(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    let ([_, forward], [_, backward]) = runs(geometry, own, opponent);
    union(_mm256_or_si256(forward, backward)) & geometry.all & !(own | opponent)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips_kernel(geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
    let own = _mm256_set1_epi64x(own as i64);
    let bracketed = |[run, beyond]: [__m256i; 2]| {
        _mm256_andnot_si256(_mm256_cmpeq_epi64(_mm256_and_si256(beyond, own), _mm256_setzero_si256()), run)
    };
    let (forward, backward) = runs(geometry, 1 << cell, opponent);
    union(_mm256_or_si256(bracketed(forward), bracketed(backward)))
}

/// Forward and backward along each line: the runs of up to six opposing discs that start beside
/// `from`, and those runs moved one step on.
#[inline]
#[target_feature(enable = "avx2")]
fn runs(geometry: &Geometry<u64>, from: u64, opponent: u64) -> ([__m256i; 2], [__m256i; 2]) {
    let lanes = |[a, b, c, d]: [u64; 4]| _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64);
    let step = lanes(geometry.steps);
    let two_steps = _mm256_add_epi64(step, step);
    let from = _mm256_set1_epi64x(from as i64);
    let through = _mm256_and_si256(_mm256_set1_epi64x(opponent as i64), lanes(geometry.inner));
    macro_rules! run {
        ($shift:ident) => {{
            let pairs = _mm256_and_si256(through, $shift(through, step));
            let mut run = _mm256_and_si256(through, $shift(from, step));
            run = _mm256_or_si256(run, _mm256_and_si256(through, $shift(run, step)));
            run = _mm256_or_si256(run, _mm256_and_si256(pairs, $shift(run, two_steps)));
            run = _mm256_or_si256(run, _mm256_and_si256(pairs, $shift(run, two_steps)));
            [run, $shift(run, step)]
        }};
    }
    (run!(_mm256_sllv_epi64), run!(_mm256_srlv_epi64))
}

#[inline]
#[target_feature(enable = "avx2")]
fn union(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Grid, Random};

    #[test]
    fn the_kernels_agree_with_the_portable_generator() {
        let mut random = Random::new(2);
        for _ in 0..4000 {
            let geometry = Geometry::<u64>::new(Grid { rows: 4 + random.below(5), cols: 4 + random.below(5) });
            let opponent = (random.bits() | random.bits()) & geometry.all;
            let own = random.bits() & geometry.all & !opponent;
            assert_eq!(legal(&geometry, own, opponent), geometry.legal(own, opponent));
            for cell in crate::bits::ones(geometry.all & !(own | opponent)) {
                assert_eq!(flips(&geometry, own, opponent, cell), geometry.flips(own, opponent, cell));
            }
        }
    }
}
