//! Moves and flips up to 8×8, with no branch: runs of discs are found by doubling (a Kogge-Stone fill).
//!
//! The four lines through a cell are the four lanes of a vector.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::geometry::Geometry;
use crate::simd::{self, Select, Simd, SimdBase, u64x4};

/// The cells where `own` may move.
#[inline(always)]
pub(super) fn legal(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    cfg_select! {
        target_arch = "x86_64" => {
            match simd::avx2() {
                Some(avx2) => avx2.vectorize(#[inline(always)] || legal_in_lanes(avx2, geometry, own, opponent)),
                None => line_by_line::legal(geometry, own, opponent),
            }
        }
        _ => { legal_in_lanes(simd::baseline(), geometry, own, opponent) }
    }
}

/// The discs that a move at `cell` flips.
#[inline(always)]
pub(super) fn flips(geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
    cfg_select! {
        target_arch = "x86_64" => {
            match simd::avx2() {
                Some(avx2) => avx2.vectorize(#[inline(always)] || flips_in_lanes(avx2, geometry, own, opponent, cell)),
                None => line_by_line::flips(geometry, own, opponent, cell),
            }
        }
        _ => { flips_in_lanes(simd::baseline(), geometry, own, opponent, cell) }
    }
}

#[inline(always)]
fn legal_in_lanes<S: Simd>(simd: S, geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
    let [forward, backward] = runs_in_lanes(simd, geometry, own, opponent);
    union(forward.beyond | backward.beyond) & geometry.all & !(own | opponent)
}

#[inline(always)]
fn flips_in_lanes<S: Simd>(simd: S, geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
    let ([forward, backward], none) = (runs_in_lanes(simd, geometry, 1 << cell, opponent), u64x4::splat(simd, 0));
    union(
        (forward.beyond & own).simd_eq(none).select(none, forward.discs)
            | (backward.beyond & own).simd_eq(none).select(none, backward.discs),
    )
}

#[inline(always)]
fn runs_in_lanes<S: Simd>(simd: S, geometry: &Geometry<u64>, from: u64, opponent: u64) -> [Runs<u64x4<S>>; 2] {
    let step = u64x4::load_array(simd, geometry.steps);
    runs(u64x4::splat(simd, from), u64x4::load_array(simd, geometry.inner) & opponent, step, step + step)
}

#[inline(always)]
fn union<S: Simd>(lanes: u64x4<S>) -> u64 {
    let (low, high) = simd::SimdSplit::split(lanes);
    let halves = low | high;
    (halves | halves.reverse())[0]
}

struct Runs<T> {
    discs: T,
    /// The discs moved one step on.
    beyond: T,
}

/// Forward and backward: the unbroken runs of up to six cells of `through` that start beside `from`.
#[inline(always)]
fn runs<T>(from: T, through: T, step: T, two_steps: T) -> [Runs<T>; 2]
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
            Runs { discs, beyond: discs $shift step }
        }};
    }
    [fill!(<<), fill!(>>)]
}

/// SSE2 cannot shift each lane by its own step, so without AVX2 the lines take turns.
#[cfg(target_arch = "x86_64")]
mod line_by_line {
    use super::{Geometry, Runs, runs};

    #[inline(never)]
    pub fn legal(geometry: &Geometry<u64>, own: u64, opponent: u64) -> u64 {
        union(geometry, own, opponent, |runs| runs.beyond) & geometry.all & !(own | opponent)
    }

    #[inline(never)]
    pub fn flips(geometry: &Geometry<u64>, own: u64, opponent: u64, cell: usize) -> u64 {
        union(geometry, 1 << cell, opponent, |runs| {
            std::hint::select_unpredictable(runs.beyond & own == 0, 0, runs.discs)
        })
    }

    #[inline(always)]
    fn union(geometry: &Geometry<u64>, from: u64, opponent: u64, part: impl Fn(Runs<u64>) -> u64) -> u64 {
        let along = |line: usize, step: u64| {
            let [forward, backward] = runs(from, opponent & geometry.inner[line], step, 2 * step);
            part(forward) | part(backward)
        };
        // Shifts by constants are much the faster.
        if geometry.grid.cols == 8 {
            along(0, 1) | along(1, 8) | along(2, 9) | along(3, 7)
        } else {
            (0..4).fold(0, |union, line| union | along(line, geometry.steps[line]))
        }
    }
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
            assert_eq!(line_by_line::legal(&geometry, own, opponent), geometry.legal(own, opponent));
            for cell in crate::bits::ones(geometry.all & !(own | opponent)) {
                assert_eq!(flips(&geometry, own, opponent, cell), geometry.flips(own, opponent, cell));
                #[cfg(target_arch = "x86_64")]
                assert_eq!(line_by_line::flips(&geometry, own, opponent, cell), geometry.flips(own, opponent, cell));
            }
        }
    }
}
