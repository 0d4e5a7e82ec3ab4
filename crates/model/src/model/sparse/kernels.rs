//! The net's inner loops. All are exact, so every level of vector instructions gives the same sums.

use super::shape::HIDDEN_STEP;
use crate::simd::{Simd, SimdBase, SimdCombine, SimdIntWiden, SimdSplit, i16x8, i16x32, i32x16, swap_middle_quarters};

pub(super) const BLOCK: usize = 32;
/// The units that the dense layer takes at once: 128 bits, the vector that every processor has.
pub(super) const STRETCH: usize = 8;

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
pub(super) fn dot<S: Simd>(simd: S, units: &[Block], row: &[Block]) -> i32 {
    let mut sums = i32x16::splat(simd, 0);
    for (units, row) in units.iter().zip(row) {
        sums += products(i16x32::load_array_ref(simd, &units.0), row);
    }
    sums.reduce_sum()
}

/// The products of `units` with 16 rows, which `weights` holds interleaved: a stretch of each row in turn.
#[inline(always)]
pub(super) fn dense<S: Simd>(simd: S, units: &[Block], weights: &[Block]) -> [i32; HIDDEN_STEP] {
    let mut sums = [i32x16::splat(simd, 0); 4];
    for (units, weights) in units.iter().zip(weights.as_chunks::<HIDDEN_STEP>().0) {
        let (units, weights) = (units.0.as_chunks().0, weights.as_chunks().0);
        // For NEON the compiler would keep a loop here, which takes a tenth more instructions.
        add_stretch(&mut sums, &units[0], &weights[0]);
        add_stretch(&mut sums, &units[1], &weights[1]);
        add_stretch(&mut sums, &units[2], &weights[2]);
        add_stretch(&mut sums, &units[3], &weights[3]);
    }
    add_neighbours(add_neighbours(sums[0], sums[1]), add_neighbours(sums[2], sums[3])).to_array()
}

#[inline(always)]
fn add_stretch<S: Simd>(sums: &mut [i32x16<S>; 4], units: &[i16; STRETCH], weights: &[Block; 4]) {
    let repeated = i16x32::block_splat(i16x8::load_array_ref(sums[0].simd, units));
    for (sums, four_rows) in sums.iter_mut().zip(weights) {
        *sums += products(repeated, four_rows);
    }
}

/// The products of the lanes, added two by two within each stretch. Which two differs, as each processor finds fastest.
#[inline(always)]
fn products<S: Simd>(units: i16x32<S>, weights: &Block) -> i32x16<S> {
    if cfg!(target_arch = "x86_64") {
        return units.pairwise_dot_product(weights.0);
    }
    let (low, high) = units.widening_mul(weights.0);
    let (low, high) = (swap_middle_quarters(low).split(), swap_middle_quarters(high).split());
    (low.0 + low.1).combine(high.0 + high.1)
}

#[inline(always)]
fn add_neighbours<S: Simd>(low: i32x16<S>, high: i32x16<S>) -> i32x16<S> {
    low.unzip_low(high) + low.unzip_high(high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Random;
    use crate::model::sparse::{Layer, Rows};
    use crate::simd::{Level, with_simd};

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
            let (interleaved, second_row) = (layer.interleaved(width), &layer.rows.0[width / BLOCK..]);
            for level in Level::available() {
                let sums = with_simd!(level, |simd| dense(simd, &units.0, &interleaved.0));
                assert_eq!(sums.map(i64::from), expected[..]);
                assert_eq!(i64::from(with_simd!(level, |simd| dot(simd, &units.0, second_row))), expected[1]);
            }
        }
    }
}
