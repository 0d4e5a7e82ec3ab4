//! The net's inner loops. Most are plain code that the compiler vectorises for each level of
//! [`Level`]; the dense layer has intrinsics. All are exact, so every path gives the same sums.

use super::shape::HIDDEN_STEP;
use crate::simd::Level;

pub(super) const BLOCK: usize = 32;

/// One AVX-512 register, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// A row's index, and 1 to add it or −1 to take it away.
pub(super) type Change = (u32, i16);

/// Applies `changes` to an accumulator, whose length is that of a row and is even.
#[inline(always)]
pub(super) fn update(accumulator: &mut [Block], rows: &[Block], changes: &[Change]) {
    let length = accumulator.len();
    if let Ok(sums) = <&mut [Block; 6]>::try_from(&mut *accumulator) {
        // These still fit AVX2's registers, which spares a second pass.
        return update_in_registers(sums, rows, length, changes);
    }
    let (fours, rest) = accumulator.as_chunks_mut::<4>();
    for (at, sums) in fours.iter_mut().enumerate() {
        update_in_registers(sums, &rows[4 * at..], length, changes);
    }
    if let Ok(sums) = <&mut [Block; 2]>::try_from(rest) {
        update_in_registers(sums, &rows[length - 2..], length, changes);
    }
}

#[inline(always)]
fn update_in_registers<const N: usize>(
    accumulator: &mut [Block; N],
    rows: &[Block],
    length: usize,
    changes: &[Change],
) {
    let mut sums = *accumulator;
    for &(row, sign) in changes {
        let row = &rows[row as usize * length..][..N];
        for block in 0..N {
            for lane in 0..BLOCK {
                // A sum may leave the range between two changes; it is back within it after the last.
                sums[block].0[lane] = sums[block].0[lane].wrapping_add(row[block].0[lane].wrapping_mul(sign));
            }
        }
    }
    *accumulator = sums;
}

/// `units = relu(accumulator + biases)`.
#[inline(always)]
pub(super) fn activate(accumulator: &[Block], biases: &[Block], units: &mut [Block]) {
    for (at, units) in units.iter_mut().enumerate() {
        let (sums, biases, mut lanes) = (accumulator[at].0, biases[at].0, [0; BLOCK]);
        for lane in 0..BLOCK {
            lanes[lane] = sums[lane].wrapping_add(biases[lane]).max(0);
        }
        units.0 = lanes;
    }
}

#[inline(always)]
pub(super) fn dot(units: &[Block], row: &[Block]) -> i32 {
    let mut sums = [0i32; BLOCK / 2];
    for (units, row) in units.iter().zip(row) {
        for (pair, sum) in sums.iter_mut().enumerate() {
            let product = |lane: usize| i32::from(units.0[lane]).wrapping_mul(row.0[lane].into());
            *sum = sum.wrapping_add(product(2 * pair).wrapping_add(product(2 * pair + 1)));
        }
    }
    sums.into_iter().fold(0, i32::wrapping_add)
}

/// The products of `units` with 16 rows, which `weights` holds interleaved.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn dense(level: Level, units: &[Block], weights: &[Block]) -> [i32; HIDDEN_STEP] {
    match level {
        // SAFETY: only `simd` makes a level, and only one that the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => unsafe { x86::avx512(units, weights) },
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => unsafe { x86::avx2(units, weights) },
        Level::Portable => portable_dense(units, weights),
    }
}

fn portable_dense(units: &[Block], weights: &[Block]) -> [i32; HIDDEN_STEP] {
    let mut sums = [0i32; HIDDEN_STEP];
    for (pair, weights) in units.iter().flat_map(|block| block.0.as_chunks::<2>().0).zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(weights.0.as_chunks::<2>().0) {
            *sum += i32::from(pair[0]) * i32::from(weights[0]) + i32::from(pair[1]) * i32::from(weights[1]);
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{BLOCK, Block, HIDDEN_STEP};

    /// One instruction multiplies a pair of units with the two weights of each of 16 rows.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn avx512(units: &[Block], weights: &[Block]) -> [i32; HIDDEN_STEP] {
        let mut sums = _mm512_setzero_si512();
        for (units, weights) in units.iter().zip(weights.as_chunks::<{ BLOCK / 2 }>().0) {
            // SAFETY: a block is 64 aligned bytes of plain integers, as each of these types is.
            let (pairs, weights) =
                unsafe { (transmute::<&Block, &[i32; 16]>(units), transmute::<&[Block; 16], &[__m512i; 16]>(weights)) };
            for pair in 0..16 {
                sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_set1_epi32(pairs[pair]), weights[pair]));
            }
        }
        // SAFETY: both are 64 bytes of plain integers.
        unsafe { transmute::<__m512i, [i32; HIDDEN_STEP]>(sums) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn avx2(units: &[Block], weights: &[Block]) -> [i32; HIDDEN_STEP] {
        let mut sums = [_mm256_setzero_si256(); 2];
        for (units, weights) in units.iter().zip(weights.as_chunks::<{ BLOCK / 2 }>().0) {
            // SAFETY: as above.
            let (pairs, weights) = unsafe {
                (transmute::<&Block, &[i32; 16]>(units), transmute::<&[Block; 16], &[[__m256i; 2]; 16]>(weights))
            };
            for (at, [low, high]) in weights.iter().enumerate() {
                let pair = _mm256_set1_epi32(pairs[at]);
                sums = [
                    _mm256_add_epi32(sums[0], _mm256_madd_epi16(pair, *low)),
                    _mm256_add_epi32(sums[1], _mm256_madd_epi16(pair, *high)),
                ];
            }
        }
        bytemuck::cast(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;
    use crate::model::nnue::{Layer, Rows};

    #[test]
    fn every_level_gives_the_plain_products_at_the_very_limit_of_the_weights() {
        let mut random = Random::new(1);
        for width in [64, 192, 1024] {
            let floats: Vec<f32> =
                (0..HIDDEN_STEP * width).map(|at| if at < width { 1.0 } else { random.unit() - 0.5 }).collect();
            let layer = Layer::quantised(&floats, width, 1.0);
            let units: Vec<i16> =
                (0..width).map(|_| i16::MAX - random.below(2) as i16 * random.below(99) as i16).collect();
            let weights: Vec<i16> = layer.rows.numbers().collect();
            let product = |row: &[i16]| row.iter().zip(&units).map(|(&a, &b)| i64::from(a) * i64::from(b)).sum();
            let (expected, units): (Vec<i64>, _) = (weights.chunks(width).map(product).collect(), Rows::new(&units));
            assert!(expected[0] > i64::from(i32::MAX) / 10 * 9);
            for level in Level::available() {
                assert_eq!(dense(level, &units.0, &layer.interleaved(width).0).map(i64::from), expected[..]);
            }
            assert_eq!(i64::from(dot(&units.0, &layer.rows.0[width / BLOCK..])), expected[1]);
        }
    }
}
