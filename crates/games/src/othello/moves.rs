//! Moves and flips up to 8×8, with no branch.
//!
//! Moves are found by doubling (a Kogge-Stone fill), and the four lines through a cell are the four lanes of a vector.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::geometry::Geometry;
use crate::simd::{self, Simd, SimdBase, u64x4};

/// The cells where `own` may move.
#[inline(always)]
pub(super) fn legal(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    cfg_select! {
        target_arch = "x86_64" => {
            match simd::avx2() {
                Some(avx2) => avx2.vectorize(#[inline(always)] || legal_in_lanes(avx2, geometry, own, opponent)),
                None => legal_line_by_line(geometry, own, opponent),
            }
        }
        _ => { legal_in_lanes(simd::baseline(), geometry, own, opponent) }
    }
}

/// The discs that a move at `cell` flips: on each ray, those before the first cell that is not the opponent's, if
/// that one is the mover's. A search waits for this answer, and vector registers would make the wait longer.
#[inline(always)]
pub(super) fn flips(geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
    let mut flips = 0;
    for [forward, backward] in geometry.rays[cell % 64] {
        let ends = forward & !opponent;
        flips ^= forward & (ends & ends.wrapping_neg() & own).saturating_sub(1);
        let end = 1 << (backward & !opponent | 1).ilog2();
        // Rays do not overlap. Were both joined by `|`, the compiler would vectorise this, and slow it down.
        flips += backward & (end & backward & own).wrapping_neg() << 1;
    }
    flips
}

#[inline(always)]
fn legal_in_lanes<S: Simd>(simd: S, geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    let (step, through) = (u64x4::load_array(simd, geometry.steps), u64x4::load_array(simd, geometry.inner) & opponent);
    let (low, high) = simd::SimdSplit::split(beyond_runs(u64x4::splat(simd, own), through, step, step + step));
    let halves = low | high;
    (halves | halves.reverse())[0] & geometry.all & !(own | opponent)
}

/// Forward and backward: one step on from the unbroken runs of up to six cells of `through` that start beside `from`.
#[inline(always)]
fn beyond_runs<T>(from: T, through: T, step: T, two_steps: T) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Shl<Output = T> + Shr<Output = T>,
{
    macro_rules! fill {
        ($shift:tt) => {{
            let pairs = through & through $shift step;
            let mut discs = through & from $shift step;
            discs = discs | through & discs $shift step;
            discs = discs | pairs & discs $shift two_steps;
            discs = discs | pairs & discs $shift two_steps;
            discs $shift step
        }};
    }
    fill!(<<) | fill!(>>)
}

/// SSE2 cannot shift each lane by its own step, so without AVX2 the lines take turns.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn legal_line_by_line(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    let along = |line: usize, step: u64| beyond_runs(own, opponent & geometry.inner[line], step, 2 * step);
    // Shifts by constants are much the faster.
    let reached = if geometry.grid.cols == 8 {
        along(0, 1) | along(1, 8) | along(2, 9) | along(3, 7)
    } else {
        (0..4).fold(0, |reached, line| reached | along(line, geometry.steps[line]))
    };
    reached & geometry.all & !(own | opponent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Grid, Random};

    #[test]
    fn every_level_agrees_with_walking_along_each_line() {
        let mut random = Random::new(2);
        for _ in 0..4000 {
            let geometry = Geometry::<u64>::new(Grid { rows: 4 + random.below(5), cols: 4 + random.below(5) });
            let opponent = (random.bits() | random.bits()) & geometry.all;
            let own = random.bits() & geometry.all & !opponent;
            assert_eq!(legal(&geometry, own, opponent), geometry.legal(own, opponent));
            #[cfg(target_arch = "x86_64")]
            assert_eq!(legal_line_by_line(&geometry, own, opponent), geometry.legal(own, opponent));
            for cell in crate::bits::ones(geometry.all & !(own | opponent)) {
                assert_eq!(flips(&geometry, own, opponent, cell), geometry.flips(own, opponent, cell));
            }
        }
    }
}
