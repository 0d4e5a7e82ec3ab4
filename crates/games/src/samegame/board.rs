//! The tiles, as one word for each column and bit of a colour, and their groups.
//!
//! Bit 0 of a column is its bottom tile, so gravity is taking bits out.

use crate::word::Word;

/// The most colours that a game can have.
pub(super) const COLOURS: usize = 9;
/// A tile is its colour plus one, in this many bits; an empty cell is 0.
pub(super) const PLANES: usize = 4;

/// A set of cells, column by column.
type Cells<W, const N: usize> = [W; N];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Board<W, const N: usize> {
    pub planes: [Cells<W, N>; PLANES],
}

/// Which tiles have the colour of a neighbour.
pub(super) struct Links<W, const N: usize> {
    /// Of the tile above them.
    pub up: Cells<W, N>,
    /// Of the tile on their right.
    pub right: Cells<W, N>,
}

/// A group of two or more like tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub size: u32,
    /// Its first cell in reading order: the leftmost of its highest tiles.
    pub col: usize,
    pub height: u32,
}

impl<W: Word, const N: usize> Board<W, N> {
    pub const EMPTY: Self = Self { planes: [[W::ZERO; N]; PLANES] };

    pub fn put(&mut self, col: usize, height: usize, colour: usize) {
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            plane[col] |= W::narrow(((colour as u64 + 1) >> bit & 1) << height);
        }
    }

    #[inline(always)]
    pub fn colour(&self, col: usize, height: u32) -> Option<usize> {
        let tile = (0..PLANES).fold(0, |tile, bit| tile | (self.planes[bit][col].wide() >> height & 1) << bit);
        (tile as usize).checked_sub(1)
    }

    #[inline(always)]
    pub fn filled(&self) -> Cells<W, N> {
        std::array::from_fn(|col| self.planes.iter().fold(W::ZERO, |filled, plane| filled | plane[col]))
    }

    /// The tiles of one colour.
    #[inline(always)]
    pub fn tiles(&self, colour: usize) -> Cells<W, N> {
        let mut tiles = [!W::ZERO; N];
        for (bit, plane) in self.planes.iter().enumerate() {
            let invert = if (colour + 1) >> bit & 1 == 1 { W::ZERO } else { !W::ZERO };
            (0..N).for_each(|col| tiles[col] &= plane[col] ^ invert);
        }
        tiles
    }

    #[inline(always)]
    pub fn links(&self) -> Links<W, N> {
        let filled = self.filled();
        let mut links = Links { up: filled, right: filled };
        for plane in &self.planes {
            let next = from_the_right(plane);
            for col in 0..N {
                links.up[col] &= !(plane[col] ^ plane[col] >> 1);
                links.right[col] &= !(plane[col] ^ next[col]);
            }
        }
        links
    }
}

/// Each cell's right-hand neighbour.
#[inline(always)]
fn from_the_right<W: Word, const N: usize>(cells: &Cells<W, N>) -> Cells<W, N> {
    std::array::from_fn(|col| if col + 1 < N { cells[col + 1] } else { W::ZERO })
}

/// Each cell's left-hand neighbour.
#[inline(always)]
fn from_the_left<W: Word, const N: usize>(cells: &Cells<W, N>) -> Cells<W, N> {
    std::array::from_fn(|col| if col > 0 { cells[col - 1] } else { W::ZERO })
}

impl<W: Word, const N: usize> Links<W, N> {
    #[inline(always)]
    pub fn any(&self) -> bool {
        (0..N).fold(W::ZERO, |any, col| any | self.up[col] | self.right[col]) != W::ZERO
    }

    /// The tiles that belong to a group.
    #[inline(always)]
    pub fn grouped(&self) -> Cells<W, N> {
        let left = from_the_left(&self.right);
        std::array::from_fn(|col| self.up[col] | self.up[col] << 1 | self.right[col] | left[col])
    }

    /// Adds to `seen` the tiles joined to the one at `col` and `height`, which it must not hold yet.
    #[inline(always)]
    pub fn flood(&self, col: usize, height: u32, seen: &mut Cells<W, N>) -> Group {
        let mut seeds = [0u64; N];
        seeds[col] = 1 << height;
        let (mut size, mut waiting, mut first) = (0, 1u64 << col, 0);
        while waiting != 0 {
            let col = waiting.trailing_zeros() as usize;
            let run = self.vertical_runs(col, seeds[col]) & !seen[col].wide();
            seen[col] |= W::narrow(run);
            size += run.count_ones();
            first = first.max((64 - run.leading_zeros()) << 8 | (255 - col as u32));
            waiting &= waiting - 1;
            let (left, right) = (col.saturating_sub(1), (col + 1).min(N - 1));
            for (side, joined) in [(left, self.right[left]), (right, self.right[col])] {
                let reached = run & joined.wide() & !seen[side].wide();
                seeds[side] |= reached;
                waiting |= u64::from(reached != 0) << side;
            }
        }
        Group { size, col: 255 - (first & 255) as usize, height: (first >> 8) - 1 }
    }

    /// The tiles of a column that are joined to `seeds` within it.
    #[inline(always)]
    fn vertical_runs(&self, col: usize, mut seeds: u64) -> u64 {
        let mut joined = self.up[col].wide();
        for step in (0..W::BITS.ilog2()).map(|doubling| 1 << doubling) {
            seeds |= (seeds & joined) << step | seeds >> step & joined;
            joined &= joined >> step;
        }
        seeds
    }

    /// Visits every group.
    #[inline(always)]
    pub fn each_group(&self, mut visit: impl FnMut(Group)) {
        let grouped = self.grouped();
        let mut seen = [W::ZERO; N];
        for col in 0..N {
            loop {
                let unseen = (grouped[col] & !seen[col]).wide();
                if unseen == 0 {
                    break;
                }
                visit(self.flood(col, unseen.trailing_zeros(), &mut seen));
            }
        }
    }
}

/// The number of cells in a set.
#[inline(always)]
pub(super) fn count<W: Word, const N: usize>(cells: &Cells<W, N>) -> u32 {
    packed(cells).map(u64::count_ones).sum()
}

/// The columns, as many to a `u64` as fit.
#[inline(always)]
pub(super) fn packed<W: Word>(columns: &[W]) -> impl Iterator<Item = u64> {
    let pack =
        |columns: &[W]| columns.iter().rev().fold(0, |word: u64, &tiles| word.unbounded_shl(W::BITS) | tiles.wide());
    columns.chunks_exact((64 / W::BITS) as usize).map(pack)
}
