//! What the solver knows about a board: regions, stable discs, and a guess at who stands better.

use crate::game::Grid;
use crate::othello::bitboard::Bitboard;
use crate::othello::geometry::{Geometry, cells_where};

/// The mover's discs and the opponent's.
#[derive(Clone, Copy, Default)]
pub(super) struct Discs {
    pub own: u64,
    pub opponent: u64,
}

impl Discs {
    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { own: self.opponent, opponent: self.own }
    }

    #[inline(always)]
    pub fn placed(self, cell: usize, flips: u64) -> Self {
        Self { own: self.opponent ^ flips, opponent: self.own | flips | 1 << cell }
    }

    #[inline(always)]
    pub fn key(self) -> u64 {
        crate::game::mix(crate::game::mix(self.own) ^ self.opponent)
    }
}

pub(super) struct Board {
    pub geometry: Geometry<u64>,
    pub cells: i32,
    /// The quarter of the board that each cell lies in.
    pub quarter: [u64; 64],
    /// The cells diagonally beside a corner.
    pub x_squares: u64,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        let geometry = Geometry::<u64>::new(grid);
        let which = |row: usize, col: usize| usize::from(row < grid.rows / 2) * 2 + usize::from(col < grid.cols / 2);
        let quarters: [u64; 4] = std::array::from_fn(|index| cells_where(grid, |row, col| which(row, col) == index));
        Self {
            cells: grid.cells() as i32,
            quarter: std::array::from_fn(|cell| quarters[which(cell / grid.cols, cell % grid.cols)]),
            x_squares: geometry.around(geometry.corners) & geometry.inner[2],
            geometry,
        }
    }

    #[inline(always)]
    pub fn empty(&self, discs: Discs) -> u64 {
        self.geometry.all & !(discs.own | discs.opponent)
    }

    #[inline(always)]
    pub fn legal(&self, discs: Discs) -> u64 {
        u64::legal(&self.geometry, discs.own, discs.opponent)
    }

    #[inline(always)]
    pub fn flips(&self, discs: Discs, cell: usize) -> u64 {
        u64::flips(&self.geometry, discs.own, discs.opponent, cell)
    }

    /// The mover's margin in a finished game.
    #[inline(always)]
    pub fn margin(&self, discs: Discs) -> i32 {
        let lead = discs.own.count() - discs.opponent.count();
        lead + lead.signum() * self.empty(discs).count()
    }

    /// Some of the opponent's discs that can never flip: along each line, such a disc is at the
    /// edge, in a full line, or beside another.
    #[inline(always)]
    pub fn stable_opponent(&self, discs: Discs) -> u64 {
        let Geometry { steps, inner, .. } = self.geometry;
        let empty = self.empty(discs);
        let mut safe = [0; 4];
        for line in 0..4 {
            let (step, inner) = (steps[line], inner[line]);
            let (up, down) = (inner & inner << step, inner & inner >> step);
            let mut open = empty | inner & (empty << step | empty >> step);
            open |= inner & (open << step | open >> step);
            open |= up & open << (2 * step) | down & open >> (2 * step);
            open |= up & open << (2 * step) | down & open >> (2 * step);
            safe[line] = !(open & inner);
        }
        let mut stable = 0;
        loop {
            let mut grown = discs.opponent;
            for line in 0..4 {
                grown &= safe[line] | stable << steps[line] | stable >> steps[line];
            }
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }

    /// The mover's freedom: its moves, with those in corners counted again, and the empty cells
    /// where it may get more. The weights are tuned for small trees.
    #[inline(always)]
    pub fn freedom(&self, discs: Discs, legal: u64) -> i32 {
        let potential = self.geometry.around(discs.opponent) & self.empty(discs);
        7 * legal.count() + 8 * (legal & self.geometry.corners).count() + potential.count()
    }

    /// A rough value for the mover, in the unit of [`freedom`](Self::freedom).
    #[inline(always)]
    pub fn guess(&self, discs: Discs, legal: u64) -> i32 {
        let corners = self.geometry.corners;
        let risky = self.geometry.around(corners & self.empty(discs)) & self.x_squares;
        let lead = |cells: u64| (discs.own & cells).count() - (discs.opponent & cells).count();
        let stable = self.stable_opponent(discs.passed()).count() - self.stable_opponent(discs).count();
        let freedom = self.freedom(discs, legal) - self.freedom(discs.passed(), self.legal(discs.passed()));
        freedom + stable + 2 * lead(corners) - 14 * lead(risky)
    }
}
