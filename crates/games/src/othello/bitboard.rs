//! Sets of cells. Bit `row * cols + col` is that cell, so a bit's position is its action id.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::geometry::Geometry;
use crate::bits::ones;

/// A set of cells: `u64` up to 8×8, [`Wide`] beyond.
pub trait Bitboard:
    Copy
    + Eq
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u64, Output = Self>
    + Shr<u64, Output = Self>
{
    /// The longest side of a board that fits.
    const SIDE: usize;
    /// The empty set.
    const NONE: Self;

    /// The set of one cell.
    fn cell(cell: usize) -> Self;

    /// The bits, lowest first.
    fn words(&self) -> &[u64];

    /// The cells where `own` may move.
    #[inline(always)]
    fn legal(geometry: &Geometry<Self>, own: Self, opponent: Self) -> Self {
        geometry.legal(own, opponent)
    }

    /// The discs that a move at `cell` flips.
    #[inline(always)]
    fn flips(geometry: &Geometry<Self>, own: Self, opponent: Self, cell: usize) -> Self {
        geometry.flips(own, opponent, cell)
    }

    /// The number of cells.
    #[inline(always)]
    fn count(self) -> i32 {
        self.words().iter().map(|word| word.count_ones() as i32).sum()
    }

    /// Whether `cell` is in the set.
    #[inline(always)]
    fn has(self, cell: usize) -> bool {
        self.words()[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Visits the cells in reading order.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.words().iter().enumerate() {
            for bit in ones(word) {
                visit(index * 64 + bit);
            }
        }
    }
}

impl Bitboard for u64 {
    const SIDE: usize = 8;
    const NONE: Self = 0;

    #[inline(always)]
    fn cell(cell: usize) -> Self {
        1 << cell
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn legal(geometry: &Geometry<Self>, own: Self, opponent: Self) -> Self {
        super::moves::legal(geometry, own, opponent)
    }

    #[inline(always)]
    fn flips(geometry: &Geometry<Self>, own: Self, opponent: Self, cell: usize) -> Self {
        super::moves::flips(geometry, own, opponent, cell)
    }
}

const WIDE_SIDE: usize = 26;
const WORDS: usize = (WIDE_SIDE * WIDE_SIDE).div_ceil(64);

/// A set of cells on a board of up to 26×26.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wide([u64; WORDS]);

impl Bitboard for Wide {
    const SIDE: usize = WIDE_SIDE;
    const NONE: Self = Self([0; WORDS]);

    #[inline]
    fn cell(cell: usize) -> Self {
        let mut words = [0; WORDS];
        words[cell / 64] = 1 << (cell % 64);
        Self(words)
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.0
    }
}

macro_rules! wordwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    )*};
}

wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wide {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Shifts are by one step on the board: from 1 to 63 bits.
impl Shl<u64> for Wide {
    type Output = Self;

    #[inline]
    fn shl(self, by: u64) -> Self {
        let carried = |index: usize| if index > 0 { self.0[index - 1] >> (64 - by) } else { 0 };
        Self(std::array::from_fn(|index| self.0[index] << by | carried(index)))
    }
}

impl Shr<u64> for Wide {
    type Output = Self;

    #[inline]
    fn shr(self, by: u64) -> Self {
        let carried = |index: usize| self.0.get(index + 1).map_or(0, |next| next << (64 - by));
        Self(std::array::from_fn(|index| self.0[index] >> by | carried(index)))
    }
}
