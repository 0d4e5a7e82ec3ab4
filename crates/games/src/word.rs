//! The machine word that holds one line of a board.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

/// `u16` for boards of up to 16 a side, so that a whole board fits a vector register; else `u64`.
pub trait Word:
    bytemuck::Pod
    + Default
    + Eq
    + Hash
    + Debug
    + Send
    + Sync
    + Into<u64>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The width.
    const BITS: u32;
    /// No bit set.
    const ZERO: Self;
    /// The lowest bit set.
    const ONE: Self;

    /// The low bits of `wide`.
    fn narrow(wide: u64) -> Self;

    /// The same bits in a `u64`.
    #[inline(always)]
    fn wide(self) -> u64 {
        self.into()
    }
}

macro_rules! word {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn narrow(wide: u64) -> Self {
                wide as Self
            }
        }
    )*};
}

word!(u16, u64);
