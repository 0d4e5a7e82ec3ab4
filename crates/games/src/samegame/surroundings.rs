//! The four features of a tile, which say where its *kin*, the tiles of its own colour, lie around it.
//!
//! They take no branch, so many tiles of a column are done at once, with a lane of a vector for each tile.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::strip::{ROLES, Strip, three};
use crate::simd::{Simd, SimdBase, u16x16, u32x8};
use crate::word::Word;

/// Where each table of features starts, and the end of the last.
const NEAR: u16 = 0;
const FAR: u16 = NEAR + ROLES * 36 * 16;
const SETTING: u16 = FAR + ROLES * 36 * 4 * 2;
const NUMBERS: u16 = SETTING + ROLES * 4 * 4 * 3 * 12;
pub(super) const TILE_FEATURES: u16 = NUMBERS + ROLES * 10 * 4 * 2 * 2;

/// A word for each of some tiles: a set of cells in a column, or a small number. Arithmetic wraps.
pub(super) trait Lanes:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Other lanes of the same form, that all hold `word`.
    fn all(self, word: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;
}

impl Lanes for u64 {
    #[inline(always)]
    fn all(self, word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        self.max(other)
    }
}

macro_rules! lanes {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Lanes for $vector<S> {
            #[inline(always)]
            fn all(self, word: u64) -> Self {
                Self::splat(self.simd, word as _)
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self * other
            }

            #[inline(always)]
            fn least(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline(always)]
            fn most(self, other: Self) -> Self {
                self.max(other)
            }
        }
    )*};
}

lanes!(u16x16, u32x8);

/// 1 if there is any cell, and else 0.
#[inline(always)]
fn any<L: Lanes>(cells: L) -> L {
    cells.least(cells.all(1))
}

#[inline(always)]
fn minus_one<L: Lanes>(lanes: L) -> L {
    lanes.plus(lanes.all(u64::MAX))
}

/// The number of cells, up to 3.
#[inline(always)]
fn few<L: Lanes>(cells: L) -> L {
    let but_one = cells & minus_one(cells);
    any(cells).plus(any(but_one)).plus(any(but_one & minus_one(but_one)))
}

/// The index of an unordered pair.
#[inline(always)]
pub(super) fn pair<L: Lanes>(a: L, b: L) -> L {
    let high = a.most(b);
    (high.times(high).plus(high) >> 1).plus(a.least(b))
}

/// The index of a feature in a table that starts at `start`, from its digits and the base of each.
#[inline(always)]
pub(super) fn index<L: Lanes, const DIGITS: usize>(start: u16, digits: [(L, u16); DIGITS]) -> L {
    let mut index = digits[0].0;
    for &(digit, base) in &digits[1..] {
        index = index.times(index.all(base.into())).plus(digit);
    }
    index.plus(index.all(start.into()))
}

/// Three bits: whether a column has kin just below a cell, level with it, and just above.
#[inline(always)]
fn touching<L: Lanes>(kin: L, cell: L) -> L {
    any(kin & cell >> 1) | any(kin & cell) << 1 | any(kin & cell << 1) << 2
}

/// A number below 8 for where a column's nearest kin is: nowhere, far below or above, two rows or one away, or level.
#[inline(always)]
fn nearest<L: Lanes>(kin: L, cell: L) -> L {
    let (under, mut nearest) = (minus_one(cell), cell.all(0));
    for (rank, cells) in
        [(1, under), (2, !under), (3, cell >> 2), (4, cell << 2), (5, cell >> 1), (6, cell << 1), (7, cell)]
    {
        nearest = nearest.most(any(kin & cells).times(cell.all(rank)));
    }
    nearest
}

/// The features of the tile in the middle column's `cell`, which is one bit, in a table that starts at `start`.
#[inline(always)]
pub(super) fn tile_features<W: Word, L: Lanes>(strip: &Strip<W>, start: u16, cell: L) -> [L; 4] {
    let (mut kin, filled) = ([cell; 3], three(strip.tiles.filled));
    for (at, kin) in kin.iter_mut().enumerate() {
        *kin = cell.all(filled[at]);
        for &plane in &strip.tiles.planes {
            let plane = three(plane);
            *kin = *kin & (cell.all(plane[at]) ^ minus_one(any(cell.all(plane[1]) & cell)));
        }
    }
    let ([left, own, right], mains) = (kin, strip.leader(0));
    let (main, second) = (cell.all(mains[1]), cell.all(strip.leader(1)[1]));
    let grouped = cell.all(three(strip.tiles.grouped())[1]);
    let (under, removable, others) = (minus_one(cell), grouped & !main, own & !cell);
    let (diagonal, two_away) = (cell << 1 | cell >> 1, cell << 2 | cell >> 2);
    let role = (any(cell & second) | any(cell & !main & !second) << 1, ROLES);

    // Which cells of the 3×3 square hold kin, and those two up and two down.
    let column =
        any(own & cell >> 2) | any(own & cell >> 1) << 1 | any(own & cell << 1) << 2 | any(own & cell << 2) << 3;
    let near = index(start + NEAR, [role, (pair(touching(left, cell), touching(right, cell)), 36), (column, 16)]);

    // Where the nearest kin is in each column, and whether only tiles that can go now part it from kin below.
    let within = any(others).plus(any(own & (diagonal | two_away))).plus(any(own & diagonal));
    let lands = any((removable & !own).plus(own << 1 & removable & !own) & cell);
    let far =
        index(start + FAR, [role, (pair(nearest(left, cell), nearest(right, cell)), 36), (within, 4), (lands, 2)]);

    // How high and how lonely it is, how far it can fall now, and where the main colour lies around it.
    let level = any(under).plus(any(under >> 1)).plus(any(under >> 3));
    let (sides, grouped) = (left | right, grouped & cell);
    let company = any(grouped).plus(any(grouped | sides & diagonal | own & two_away)).plus(any(sides | others));
    let beneath = removable & under;
    let but_one = beneath & minus_one(beneath);
    let fall = any(beneath).plus(any(but_one & minus_one(but_one)));
    let between = any(main & under) | any(main & !under & !cell) << 1;
    let beside = any(cell.all(mains[0]) & cell).plus(any(cell.all(mains[2]) & cell));
    let setting = index(start + SETTING, [role, (level, 4), (company, 4), (fall, 3), (between, 4), (beside, 3)]);

    // How much kin each column has, and whether the strip ends beside it.
    let (sides, edge) = (pair(few(left), few(right)), cell.all(u64::from(filled[0].min(filled[2]) == 0)));
    [near, far, setting, index(start + NUMBERS, [role, (sides, 10), (few(others), 4), (any(grouped), 2), (edge, 2)])]
}
