//! The features of a board of one word, added up a byte of discs at a time.
//!
//! A lane holds one look-up's cells as a balanced ternary number: +1 for the mover, −1 for the opponent.
//!
//! Following only the discs that changed is less work, but their number is a branch that the
//! processor cannot predict. This has no branch, and measures faster.

use crate::game::tuples::TupleSet;
use crate::game::{GROUPS, NARROW};
use crate::simd::{Simd, SimdBase, SimdCombine, SimdWiden, i16x16, i32x16};

/// The built-in 8×8 tuples have 46 lanes, or 76 by corner. These are whole vectors.
pub(super) const PLAIN_LANES: usize = 48;
pub(super) const CORNER_LANES: usize = 80;
/// Ten cells have 3^10 values, the most that fit a lane.
const LONGEST_TUPLE: usize = 10;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Sums<const LANES: usize>([i16; LANES]);

pub(super) struct ByteSums<const LANES: usize> {
    /// What each value of each byte of the mover's discs adds to the lanes.
    by_byte: Box<[[Sums<LANES>; 256]; 8]>,
    /// Spare lanes stay at feature 0.
    centres: [i32; LANES],
    spare: i32,
    features: usize,
}

impl<const LANES: usize> ByteSums<LANES> {
    /// `None` if the board, the look-ups or their cells are too many.
    pub fn new(tuples: &TupleSet) -> Option<Self> {
        let (lookups, cells) = (&tuples.lookups, tuples.board.grid.cells());
        let fits = cells <= 64 && lookups.iter().all(|lookup| lookup.cells.len() <= LONGEST_TUPLE);
        let spare = LANES.checked_sub(lookups.len()).filter(|_| fits)? as i32;
        let mut by_byte = vec![[Sums([0; LANES]); 256]; 8];
        for (cell, readers) in tuples.readers.iter().enumerate() {
            let (table, bit) = (&mut by_byte[cell / 8], 1 << (cell % 8));
            for lower in 0..bit {
                table[bit + lower] = table[lower];
                readers.iter().for_each(|&(lane, power)| table[bit + lower].0[lane as usize] += power as i16);
            }
        }
        let centre = |lane: usize| {
            lookups.get(lane).map_or(0, |lookup| lookup.start as i32 + 3i32.pow(lookup.cells.len() as u32) / 2)
        };
        Some(Self {
            by_byte: by_byte.try_into().ok()?,
            centres: std::array::from_fn(centre),
            spare,
            features: tuples.features,
        })
    }

    /// Each lane's feature, and then a 0 for each spare lane.
    #[inline(always)]
    pub fn features<S: Simd>(&self, simd: S, own: u64, opponent: u64) -> [u32; LANES] {
        let mut lanes = [i16x16::splat(simd, 0); CORNER_LANES / 16];
        let lanes = &mut lanes[..LANES / 16];
        for (byte, table) in self.by_byte.iter().enumerate() {
            let (own, opponent) =
                (&table[(own >> (8 * byte)) as usize & 0xff], &table[(opponent >> (8 * byte)) as usize & 0xff]);
            for (at, lanes) in lanes.iter_mut().enumerate() {
                *lanes += i16x16::from_slice(simd, &own.0[16 * at..][..16]);
                *lanes -= i16x16::from_slice(simd, &opponent.0[16 * at..][..16]);
            }
        }
        let (mut features, centres) = ([0; LANES], self.centres.as_chunks::<16>().0);
        for (at, lanes) in lanes.iter().enumerate() {
            let (low, high) = lanes.widen();
            features.as_chunks_mut::<16>().0[at] =
                bytemuck::cast((low.combine(high) + i32x16::load_array(simd, centres[at])).to_array());
        }
        features
    }

    /// The sum of `weights` over the lanes' features.
    #[inline(always)]
    pub fn sum<S: Simd>(&self, simd: S, own: u64, opponent: u64, weights: &[i16]) -> i32 {
        let (weights, features) = (&weights[..self.features], self.features(simd, own, opponent));
        let mut sum = -self.spare * i32::from(weights[0]);
        // Plain loads measure faster than gathers, and the indices come faster from memory than out of vectors.
        for &feature in std::hint::black_box(&features) {
            // SAFETY: whatever the discs, each digit of a lane is −1, 0 or 1, which is within its table, and
            // `weights` holds every table. Checking each index would double the cost.
            #[allow(unsafe_code)]
            let weight = unsafe { *weights.get_unchecked(feature as usize) };
            sum += i32::from(weight);
        }
        sum
    }

    /// For each group of lanes, `start` plus the `rows` of its features.
    #[inline(always)]
    pub fn add_rows<S: Simd>(
        &self,
        simd: S,
        [own, opponent]: [u64; 2],
        rows: &[[i16; NARROW]],
        start: i16x16<S>,
    ) -> [[i16; NARROW]; GROUPS] {
        let (features, length) = (self.features(simd, own, opponent), (LANES - self.spare as usize) / GROUPS);
        let mut sums = [start; GROUPS];
        for at in 0..length.min(LANES / GROUPS) {
            for (group, sum) in sums.iter_mut().enumerate() {
                *sum += i16x16::load_array_ref(simd, &rows[features[group * length + at] as usize]);
            }
        }
        sums.map(|sum| sum.to_array())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Grid, Plan, Random};
    use crate::othello::tuples::lay_out;
    use crate::simd::{Level, with_simd};

    #[test]
    fn every_level_gives_each_look_up_s_ternary_number() {
        let (grid, mut random) = (Grid { rows: 8, cols: 8 }, Random::new(1));
        let tuples = lay_out(grid, &Plan::new("othello")).unwrap();
        let sums = ByteSums::<PLAIN_LANES>::new(&tuples).unwrap();
        let weights: Vec<i16> = (0..tuples.features).map(|_| random.bits() as i16).collect();
        for level in Level::available().into_iter().cycle().take(1500) {
            let own = random.bits() & random.bits();
            let opponent = random.bits() & !own;
            let features = with_simd!(level, |simd| sums.features(simd, own, opponent));
            let terms = features[..tuples.lookups.len()].iter().map(|&feature| i32::from(weights[feature as usize]));
            assert_eq!(with_simd!(level, |simd| sums.sum(simd, own, opponent, &weights)), terms.sum::<i32>());
            for (lookup, feature) in tuples.lookups.iter().zip(features) {
                let digit = |cell: usize| (1 + (own >> cell & 1) - (opponent >> cell & 1)) as usize;
                assert_eq!(
                    feature as usize,
                    lookup.start + lookup.cells.iter().rev().fold(0, |sum, &cell| 3 * sum + digit(cell))
                );
            }
        }
    }

    #[test]
    fn every_level_adds_up_the_rows_of_each_corner() {
        let plan = Plan { head: true, features: Some("wide".into()), ..Plan::new("othello") };
        let (tuples, mut random) = (lay_out(Grid { rows: 8, cols: 8 }, &plan).unwrap(), Random::new(2));
        let sums = ByteSums::<CORNER_LANES>::new(&tuples).unwrap();
        let rows: Vec<[i16; NARROW]> =
            (0..tuples.features).map(|_| std::array::from_fn(|_| random.bits() as i16 / 32)).collect();
        for level in Level::available().into_iter().cycle().take(300) {
            let own = random.bits() & random.bits();
            let opponent = random.bits() & !own;
            let digit = |cell: usize| (1 + (own >> cell & 1) - (opponent >> cell & 1)) as usize;
            let found = with_simd!(level, |simd| sums.add_rows(simd, [own, opponent], &rows, i16x16::splat(simd, 7)));
            for (found, lookups) in found.iter().zip(tuples.lookups.chunks(19)) {
                let entries =
                    lookups.iter().map(|one| one.start + one.cells.iter().rfold(0, |sum, &at| 3 * sum + digit(at)));
                assert_eq!(
                    *found,
                    std::array::from_fn(|unit| 7 + entries.clone().map(|at| rows[at][unit]).sum::<i16>())
                );
            }
        }
    }
}
