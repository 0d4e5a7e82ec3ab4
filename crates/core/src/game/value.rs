//! Values, and whose they are.
//!
//! A [`Score`] is always player 0's and a [`Value`] is always the mover's. The only way from one
//! to the other names a [`Seat`], so a lost sign does not compile.

use serde::{Deserialize, Serialize};

/// One of the players. One-player games use only [`Seat::First`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Seat {
    /// Player 0, who moves first from the regular start: black, `X`.
    First,
    /// Player 1: white, `O`.
    Second,
}

impl Seat {
    /// Both seats, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 or 1.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The opponent.
    #[inline]
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// Player 0's score. With two players it is the final margin, which is positive for a win and
/// zero for a draw. With one player it is the points so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score(i32);

impl Score {
    /// The score in which `seat` is ahead by `margin`.
    #[inline]
    pub fn favouring(seat: Seat, margin: i32) -> Self {
        Self(if seat == Seat::First { margin } else { -margin })
    }

    /// How far `seat` is ahead.
    #[inline]
    pub fn margin(self, seat: Seat) -> i32 {
        Self::favouring(seat, self.0).0
    }

    /// +1 if `seat` won, −1 if it lost, and 0 for a draw.
    #[inline]
    pub fn result(self, seat: Seat) -> i32 {
        self.margin(seat).signum()
    }
}

/// What a position is worth to the player to move, in some [`Unit`](super::Unit). In a
/// one-player game it counts only the points still to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Value(pub f32);

impl Value {
    /// This value, which is `mover`'s, as `viewer` sees it. Turns need not alternate, so the sign
    /// follows the seats and never the ply.
    #[inline]
    #[must_use]
    pub fn seen_by(self, mover: Seat, viewer: Seat) -> Self {
        if mover == viewer { self } else { Self(-self.0) }
    }
}
