//! The board in one word. Each cell, in reading order, has four bits for its rank: the tile is 2 to that power,
//! and 0 is an empty cell.

use std::sync::LazyLock;

pub(super) const SIDE: usize = 4;
pub(super) const CELLS: usize = SIDE * SIDE;
/// Two tiles of this rank, 32,768, do not merge.
pub(super) const TOP_RANK: usize = 15;
/// The lowest bit of each cell.
const EACH_CELL: u64 = u64::MAX / 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Board(pub u64);

/// For each row, that row slid to the left, and a quarter of the points that it scores.
static SLID: LazyLock<Box<[[u16; 2]; 1 << 16]>> = LazyLock::new(|| table_of_rows(slide_row));

/// What `entry` makes of the ranks of every row.
pub(super) fn table_of_rows<T>(entry: impl Fn([usize; SIDE]) -> T) -> Box<[T; 1 << 16]> {
    let entries: Box<[T]> = (0..1 << 16).map(|row| entry(std::array::from_fn(|cell| Board(row).rank(cell)))).collect();
    entries.try_into().ok().expect("there is an entry for each row")
}

fn slide_row(ranks: [usize; SIDE]) -> [u16; 2] {
    let (mut tiles, mut row, mut points) = (ranks.into_iter().filter(|&rank| rank > 0).peekable(), 0, 0);
    for cell in 0..SIDE {
        let Some(mut rank) = tiles.next() else { break };
        if tiles.next_if(|&next| next == rank && rank < TOP_RANK).is_some() {
            rank += 1;
            points += 1 << rank;
        }
        row |= rank << (4 * cell);
    }
    [row as u16, (points / 4) as u16]
}

impl Board {
    #[inline(always)]
    pub fn rank(self, cell: usize) -> usize {
        (self.0 >> (4 * cell)) as usize & 15
    }

    /// With a tile in a cell that was empty.
    #[inline(always)]
    pub fn with(self, cell: usize, rank: usize) -> Self {
        Self(self.0 | (rank as u64) << (4 * cell))
    }

    #[inline(always)]
    pub fn rows(self) -> [u16; SIDE] {
        std::array::from_fn(|row| (self.0 >> (16 * row)) as u16)
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub fn empty_cells(self) -> u64 {
        let halves = self.0 | self.0 >> 2;
        !(halves | halves >> 1) & EACH_CELL
    }

    /// Exchanges the bits of `mask` with those `shift` places higher.
    #[inline(always)]
    fn swapped(self, mask: u64, shift: u32) -> Self {
        let differing = (self.0 ^ self.0 >> shift) & mask;
        Self(self.0 ^ differing ^ differing << shift)
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        self.swapped(0x0000_f0f0_0000_f0f0, 12).swapped(0x0000_0000_ff00_ff00, 24)
    }

    /// Left for right.
    #[inline(always)]
    fn mirrored(self) -> Self {
        self.swapped(0x0f0f_0f0f_0f0f_0f0f, 4).swapped(0x00ff_00ff_00ff_00ff, 8)
    }

    /// Top for bottom.
    #[inline(always)]
    fn flipped(self) -> Self {
        Self(self.0.rotate_left(32)).swapped(0x0000_ffff_0000_ffff, 16)
    }

    /// The board under each symmetry. In image `d` of the first four, direction `d` points to the left, and the
    /// last four are those upside down.
    #[inline(always)]
    pub fn images(self) -> [Self; 8] {
        let across = self.transposed();
        let [a, b, c, d] = [across, self.mirrored(), across.mirrored(), self];
        [a, b, c, d, a.flipped(), b.flipped(), c.flipped(), d.flipped()]
    }

    /// The board after a slide up, right, down or left, and the points for it.
    #[inline(always)]
    pub fn slid(self, direction: usize) -> (Self, i32) {
        let (is_vertical, is_reversed) = (direction.is_multiple_of(2), direction == 1 || direction == 2);
        let transpose = |board: Self| if is_vertical { board.transposed() } else { board };
        let mirror = |board: Self| if is_reversed { board.mirrored() } else { board };
        let (table, mut slid, mut points) = (&**SLID, 0, 0);
        for (index, row) in mirror(transpose(self)).rows().into_iter().enumerate() {
            let [row, quarter] = table[usize::from(row)];
            (slid, points) = (slid | u64::from(row) << (16 * index), points + 4 * i32::from(quarter));
        }
        (transpose(mirror(Self(slid))), points)
    }

    /// A bit for each direction in which a slide changes the board.
    #[inline(always)]
    pub fn directions(self) -> u8 {
        let (empty, top) = (self.empty_cells(), Self(!self.0).empty_cells());
        let tiles = empty ^ EACH_CELL;
        // `firsts` are the cells that have a neighbour `shift` bits higher.
        let along = |shift: u32, firsts: u64| {
            let merging = Self(self.0 ^ self.0 >> shift).empty_cells() & tiles & !top;
            [empty & tiles >> shift, tiles & empty >> shift].map(|moving| u8::from((moving | merging) & firsts != 0))
        };
        let ([left, right], [up, down]) = (along(4, 0x0fff_0fff_0fff_0fff), along(16, u64::MAX >> 16));
        up | right << 1 | down << 2 | left << 3
    }
}

/// For each of [`Board::images`], the cell of the board that each of its cells shows.
pub(super) fn sources() -> [[usize; CELLS]; 8] {
    Board(0xfedc_ba98_7654_3210).images().map(|image| std::array::from_fn(|cell| image.rank(cell)))
}
