//! Whole-board operations on sets of cells, and their form for large boards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::vector::Vector;
use crate::simd::{self, with_simd};
use crate::word::Word;

/// A set of cells: a word for each column, with its bottom cell in bit 0.
pub(super) trait Cells<W: Word, const N: usize>:
    Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Another set of the same form. Sets come only from sets, since a vector holds the proof of its instructions.
    fn with_columns(self, columns: &[W; N]) -> Self;

    /// Another set of the same form, with every column alike.
    fn with_each_column(self, column: W) -> Self;

    fn columns(self) -> [W; N];

    /// Each cell moved `by` rows up.
    fn up(self, by: u32) -> Self;

    fn down(self, by: u32) -> Self;

    /// Each cell moved one column to the left.
    fn left(self) -> Self;

    fn right(self) -> Self;

    /// Column by column, as wrapping numbers.
    fn plus(self, other: Self) -> Self;

    /// The whole of each column that has any of the cells.
    fn spread(self) -> Self;

    /// The lowest cell of the leftmost column that has any.
    fn first(self) -> Self;

    /// The place of [`first`](Self::first) in that order, or the number of cells if there is none.
    fn first_place(self) -> u32;

    fn count(self) -> u32;

    /// The number of columns that have any of the cells.
    fn width(self) -> u32;

    fn is_empty(self) -> bool;

    /// In each column, the cells under the lowest of the set; all of a column that has none.
    #[inline(always)]
    fn under_lowest(self) -> Self {
        self.plus(self.with_each_column(!W::ZERO)) & !self
    }

    /// In each column, the highest cell of the set and all under it.
    #[inline(always)]
    fn smeared_down(mut self) -> Self {
        let mut by = 1;
        while by < W::BITS {
            self = self | self.down(by);
            by *= 2;
        }
        self
    }

    #[inline(always)]
    fn above_or_below(self, by: u32) -> Self {
        self.up(by) | self.down(by)
    }

    #[inline(always)]
    fn beside(self) -> Self {
        self.left() | self.right()
    }
}

/// Work that is written once for any form of [`Cells`]. Mark `run` and what it calls `#[inline(always)]`.
pub(super) trait Kernel<W: Word, const N: usize> {
    type Output;

    /// `none` is the empty set.
    fn run<C: Cells<W, N>>(self, none: C) -> Self::Output;
}

/// Runs `kernel` on the fastest form of cells that holds the board.
#[inline(always)]
pub(super) fn fastest<W: Word, const N: usize, K: Kernel<W, N>>(kernel: K) -> K::Output {
    if const { N == 16 && W::BITS == 16 } {
        with_simd!(|simd| kernel.run(Vector::empty(simd)))
    } else {
        kernel.run(Columns::EMPTY)
    }
}

/// The form for large boards, and for a few columns of any.
#[derive(Clone, Copy)]
pub(super) struct Columns<W, const N: usize>([W; N]);

impl<W: Word, const N: usize> Columns<W, N> {
    pub const EMPTY: Self = Self([W::ZERO; N]);

    #[inline(always)]
    fn from_fn(column: impl Fn(usize) -> W) -> Self {
        if const { N > 4 } { Self::by_a_call(column) } else { Self(std::array::from_fn(column)) }
    }

    /// Inlined, the operations on a large board would make a kernel's code a hundred kilobytes.
    #[inline(never)]
    fn by_a_call(column: impl Fn(usize) -> W) -> Self {
        simd::widest(
            #[inline(always)]
            || Self(std::array::from_fn(column)),
        )
    }
}

macro_rules! by_column {
    ($($operator:ident $method:ident),*) => {$(
        impl<W: Word, const N: usize> $operator for Columns<W, N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|col| self.0[col].$method(other.0[col]))
            }
        }
    )*};
}

by_column!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<W: Word, const N: usize> Not for Columns<W, N> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_fn(|col| !self.0[col])
    }
}

impl<W: Word, const N: usize> Cells<W, N> for Columns<W, N> {
    fn with_columns(self, columns: &[W; N]) -> Self {
        Self(*columns)
    }

    fn columns(self) -> [W; N] {
        self.0
    }

    fn with_each_column(self, column: W) -> Self {
        Self([column; N])
    }

    fn up(self, by: u32) -> Self {
        Self::from_fn(|col| self.0[col] << by)
    }

    fn down(self, by: u32) -> Self {
        Self::from_fn(|col| self.0[col] >> by)
    }

    fn left(self) -> Self {
        Self::from_fn(|col| if col + 1 < N { self.0[col + 1] } else { W::ZERO })
    }

    fn right(self) -> Self {
        Self::from_fn(|col| if col > 0 { self.0[col - 1] } else { W::ZERO })
    }

    fn plus(self, other: Self) -> Self {
        Self::from_fn(|col| W::narrow(self.0[col].wide().wrapping_add(other.0[col].wide())))
    }

    fn spread(self) -> Self {
        Self::from_fn(|col| if self.0[col] == W::ZERO { W::ZERO } else { !W::ZERO })
    }

    fn first(self) -> Self {
        let (mut first, place) = ([W::ZERO; N], self.first_place());
        if let Some(column) = first.get_mut((place / W::BITS) as usize) {
            *column = W::ONE << (place % W::BITS);
        }
        Self(first)
    }

    #[inline(never)]
    fn first_place(self) -> u32 {
        let col = self.0.iter().position(|&column| column != W::ZERO);
        col.map_or(N as u32 * W::BITS, |col| col as u32 * W::BITS + self.0[col].wide().trailing_zeros())
    }

    #[inline(never)]
    fn count(self) -> u32 {
        super::board::count(&self.0)
    }

    #[inline(never)]
    fn width(self) -> u32 {
        self.0.iter().map(|&column| u32::from(column != W::ZERO)).sum()
    }

    #[inline]
    fn is_empty(self) -> bool {
        self.0.iter().fold(W::ZERO, |any, &column| any | column) == W::ZERO
    }
}
