//! The tiles, as one word for each column and bit of a colour, and their groups.
//!
//! Bit 0 of a column is its bottom tile, so gravity is taking bits out.

use crate::bits::ones;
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
    /// Its leftmost column and its rightmost.
    pub columns: [usize; 2],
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

    /// A key for the tiles of a column, which is 0 if it has none.
    #[inline(always)]
    pub fn column_key(&self, col: usize) -> u64 {
        let [a, b, c, d] = &self.planes;
        let [a, b, c, d] = [a[col].wide(), b[col].wide(), c[col].wide(), d[col].wide()];
        if W::BITS <= 16 {
            return scrambled(a | b << 16 | c << 32 | d << 48);
        }
        if a | b | c | d == 0 { 0 } else { scrambled(scrambled(scrambled(scrambled(a) ^ b) ^ c) ^ d) }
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

    /// As [`Removal`](super::tiles::Removal), but column by column. On a large board a move changes few of them.
    #[inline(always)]
    pub fn remove(&mut self, col: usize, height: u32) -> (u32, bool) {
        let mut group = [W::ZERO; N];
        let Group { size, columns: [first, last], .. } = self.links().flood(col, height, &mut group);
        for col in (first..=last).rev() {
            for (gone, height) in ones(group[col].wide()).enumerate() {
                let staying = W::narrow((1 << (height - gone)) - 1);
                self.planes.iter_mut().for_each(|plane| plane[col] = plane[col] & staying | plane[col] >> 1 & !staying);
            }
            if self.column_key(col) == 0 {
                self.planes.iter_mut().for_each(|plane| plane[col..].rotate_left(1));
            }
        }
        (size, (0..N).any(|col| self.has_link(col)))
    }

    /// Whether a tile of this column has the colour of the one above it or on its right.
    #[inline(always)]
    fn has_link(&self, col: usize) -> bool {
        let (mut filled, mut up, mut right) = (W::ZERO, W::ZERO, W::ZERO);
        for plane in &self.planes {
            let (own, next) = (plane[col], plane.get(col + 1).copied().unwrap_or(W::ZERO));
            (filled, up, right) = (filled | own, up | own ^ own >> 1, right | own ^ next);
        }
        filled & !(up & right) != W::ZERO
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

/// A hash that costs one wide product, and keeps 0.
#[inline(always)]
pub(super) fn scrambled(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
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

    /// Adds to `seen` the tiles joined to the one at `col` and `height`, which it must not hold yet.
    #[inline(always)]
    pub fn flood(&self, col: usize, height: u32, seen: &mut Cells<W, N>) -> Group {
        let mut seeds = [0u64; N];
        seeds[col] = 1 << height;
        let (mut size, mut waiting, mut first) = (0, 1u64 << col, 0);
        let mut columns = 0;
        while waiting != 0 {
            columns |= waiting;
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
        let columns = [columns.trailing_zeros() as usize, columns.ilog2() as usize];
        Group { size, col: 255 - (first & 255) as usize, height: (first >> 8) - 1, columns }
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

    /// Visits every group. Most are stars, in which one tile touches all the others, and those need no flood fill.
    #[inline(always)]
    pub fn each_group(&self, mut visit: impl FnMut(Group)) {
        let Self { up, right } = self;
        let left = from_the_left(right);
        // The tiles with two links or more.
        let inner: Cells<W, N> = std::array::from_fn(|col| {
            let (up, down) = (up[col], up[col] << 1);
            (up & down) | (left[col] & right[col]) | ((up | down) & (left[col] | right[col]))
        });
        let (inner_left, inner_right) = (from_the_left(&inner), from_the_right(&inner));
        // A pair's centre is its lower or its left tile.
        let centres: Cells<W, N> = std::array::from_fn(|col| {
            let vertical = (up[col] & inner[col] >> 1) | (up[col] & inner[col]) << 1;
            let beside_inner = vertical | (left[col] & inner_left[col]) | (right[col] & inner_right[col]);
            (inner[col] | up[col] | right[col]) & !beside_inner
        });
        for (word, centres) in packed(&centres).enumerate() {
            for bit in ones(centres) {
                let (col, height) = place::<W>(word, bit);
                let has = |links: W| (links.wide() >> height & 1) as usize;
                let [above, below, before, after] = [has(up[col]), has(up[col] << 1), has(left[col]), has(right[col])];
                visit(Group {
                    size: (1 + above + below + before + after) as u32,
                    col: col - (before & !above),
                    height: height + above as u32,
                    columns: [col - before, col + after],
                });
            }
        }
        // Every other group has two inner tiles side by side.
        let (mut seen, per_word) = ([W::ZERO; N], (64 / W::BITS) as usize);
        let seeds: Cells<W, N> = std::array::from_fn(|col| inner[col] & !centres[col]);
        for (word, mut seeds) in packed(&seeds).enumerate() {
            loop {
                seeds &= !packed(&seen[word * per_word..][..per_word]).sum::<u64>();
                let Some(bit) = ones(seeds).next() else { break };
                let (col, height) = place::<W>(word, bit);
                visit(self.flood(col, height, &mut seen));
            }
        }
    }
}

/// The column and the height of a bit of a [`packed`] word.
#[inline(always)]
fn place<W: Word>(word: usize, bit: usize) -> (usize, u32) {
    ((word * 64 + bit) / W::BITS as usize, bit as u32 % W::BITS)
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
