//! The features of one column: [its tiles' surroundings](super::surroundings), and where the leading colours lie.
//!
//! They depend only on that column, the two beside it, and the colours' roles, so their sum can be cached. No feature
//! tells left from right, and none names a colour but by its role.
//!
//! Whether a lone tile will ever meet its kin shows only once others have gone. So the tiles are read again after each
//! of a few *sweeps*, which remove every group but the main colour's.

use super::board::{Board, PLANES};
use super::cells::{Cells, Columns};
use super::surroundings::{TILE_FEATURES, index, pair, tile_features};
use super::tiles::Tiles;
use crate::simd::{Simd, SimdBase, u16x16, u32x8};
use crate::word::Word;

/// A colour is the main one, the second, or another.
pub(super) const ROLES: u16 = 3;
const SWEEPS: u16 = 2;

/// Where each table of features starts, and the end of the last.
const COUNTS: u16 = (1 + SWEEPS) * TILE_FEATURES;
const LOWEST: u16 = COUNTS + 2 * 21 * 7;
const BURIED: u16 = LOWEST + 2 * 9 * 9 * 2;
const HEIGHTS: u16 = BURIED + 2 * BURIALS;
pub(super) const COLUMN_FEATURES: usize = HEIGHTS as usize + 16 * 55;
const BURIALS: u16 = 256 + 64 * 3;

/// A set of cells in the left column, in the middle one and in the right one. An empty fourth fills the vector.
type Set<W> = Columns<W, 4>;

/// A column between its neighbours.
pub(super) struct Strip<W> {
    pub tiles: Tiles<W, 4, Set<W>>,
    /// The main colour and the second.
    pub leaders: [usize; 2],
}

#[inline(always)]
fn count(cells: u64, most: u32) -> u64 {
    cells.count_ones().min(most).into()
}

/// The left column of a set, the middle one and the right one.
#[inline(always)]
pub(super) fn three<W: Word>(set: Set<W>) -> [u64; 3] {
    let [left, middle, right, _] = set.columns();
    [left.wide(), middle.wide(), right.wide()]
}

impl<W: Word> Strip<W> {
    #[inline(always)]
    pub fn new<const N: usize>(board: &Board<W, N>, col: usize, leaders: [usize; 2]) -> Self {
        let mut planes = [[W::ZERO; 4]; PLANES];
        for (bit, plane) in board.planes.iter().enumerate() {
            let at = |col: usize| plane.get(col).copied().unwrap_or(W::ZERO);
            planes[bit] = [at(col.wrapping_sub(1)), plane[col], at(col + 1), W::ZERO];
        }
        Self { tiles: Tiles::of(Set::EMPTY, &Board { planes }), leaders }
    }

    /// The tiles of the main colour (0) or of the second (1).
    #[inline(always)]
    pub fn leader(&self, role: usize) -> [u64; 3] {
        three(self.tiles.of_colour(self.leaders[role]))
    }

    /// How many tiles of a leading colour each column has, how low they lie, and what lies under and among them.
    #[inline(always)]
    fn colour_features(&self, role: usize) -> [u64; 4] {
        let ([left, own, right], filled) = (self.leader(role), three(self.tiles.filled));
        let number = |tiles: u64, filled: u64| count(tiles, 4) + 5 * u64::from(filled == 0);
        let (role, beside) = ((role as u64, 2), pair(number(left, filled[0]), number(right, filled[2])));
        let lowest = |tiles: u64| u64::from((tiles | 1 << 7).trailing_zeros()) + u64::from(tiles == 0);
        let step = |side: u64| index(LOWEST, [role, (lowest(own), 9), (lowest(side), 9), ((own & side).min(1), 2)]);

        let (others, grouped) = (filled[1] & !own & !self.leader(0)[1], three(self.tiles.grouped())[1]);
        let (stuck, free) = (others & !grouped, others & grouped);
        let under = own.wrapping_sub(1) & !own;
        let among = ((1 << (own | 1).ilog2()) - 1) & !under;
        let digit = |tiles: u64| (count(tiles, 3), 4);
        let buried = index(0, [digit(stuck & under), digit(free & under), digit(stuck & among), digit(free & among)]);
        let gap = index(256, [(count(stuck, 7), 8), (count(free, 7), 8), (left.min(1) + right.min(1), 3)]);
        let burial = std::hint::select_unpredictable(own == 0, gap, buried);
        [
            index(COUNTS, [role, (beside, 21), (count(own, 6), 7)]),
            step(left),
            step(right),
            index(BURIED, [role, (burial, BURIALS)]),
        ]
    }

    /// Hands `add` the index of each feature. The middle column must have tiles.
    #[inline(always)]
    pub fn features<S: Simd>(mut self, simd: S, mut add: impl FnMut(usize)) {
        let [left, height, right] = three(self.tiles.filled);
        let [left, height, right] = [count(left, 64), count(height, 64), count(right, 64)];
        let step = |side: u64| if side == 0 { 9 } else { (side + 4).saturating_sub(height).min(8) };
        add(index(HEIGHTS, [(height.min(16) - 1, 16), (pair(step(left), step(right)), 55)]) as usize);
        for role in 0..2 {
            for feature in self.colour_features(role) {
                add(feature as usize);
            }
        }
        for sweeps in 0..1 + SWEEPS {
            if sweeps > 0 {
                self.tiles = self.tiles.fallen(self.tiles.grouped() & !self.tiles.of_colour(self.leaders[0]));
            }
            self.each_tile(simd, sweeps * TILE_FEATURES, &mut add);
        }
    }

    /// Hands `add` the features of the middle column's tiles, in a table that starts at `start`.
    #[inline(always)]
    fn each_tile<S: Simd>(&self, simd: S, start: u16, add: &mut impl FnMut(usize)) {
        let filled = three(self.tiles.filled);
        let height = filled[1].count_ones() as usize;
        if W::BITS == 16 {
            let cells = u16x16::load_array(simd, std::array::from_fn(|at| 1 << at));
            let [a, b, c, d] = tile_features(self, start, cells);
            each_lane([a.to_array(), b.to_array(), c.to_array(), d.to_array()], height, add);
        } else if (filled[0] | filled[1] | filled[2]) >> 32 == 0 {
            for first in (0..height).step_by(8) {
                let cells = u32x8::load_array(simd, [1, 2, 4, 8, 16, 32, 64, 128]) << first as u32;
                let [a, b, c, d] = tile_features(self, start, cells);
                each_lane([a.to_array(), b.to_array(), c.to_array(), d.to_array()], height - first, add);
            }
        } else {
            for at in 0..height {
                let [a, b, c, d] = tile_features(self, start, 1u64 << at);
                each_lane([[a], [b], [c], [d]], 1, add);
            }
        }
    }
}

/// Hands `add` the features of the first `tiles` lanes.
#[inline(always)]
fn each_lane<T: Copy + Into<u64>, const LANES: usize>(
    features: [[T; LANES]; 4],
    tiles: usize,
    add: &mut impl FnMut(usize),
) {
    for at in 0..tiles.min(LANES) {
        for feature in &features {
            add(feature[at].into() as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Random};
    use crate::samegame::{LargeSameGame, SameGame, Scoring};
    use crate::simd::{Level, baseline, with_simd};

    fn assert_vectors_agree_with_single_tiles<W: Word, const N: usize>(game: &SameGame<W, N>) {
        let mut random = Random::new(7);
        for (state, col) in (0..60).map(|round| (game.start(&mut random), round % 3)) {
            let strip = Strip::new(&state.board, col, [1, 0]);
            let single: Vec<_> = (0..game.grid.rows).flat_map(|at| tile_features(&strip, 5, 1u64 << at)).collect();
            for level in Level::available() {
                let mut found = Vec::new();
                with_simd!(level, |simd| strip.each_tile(simd, 5, &mut |index| found.push(index as u64)));
                assert_eq!(found, single, "{level:?}");
            }
        }
    }

    #[test]
    fn every_level_finds_the_features_that_are_found_tile_by_tile() {
        assert_vectors_agree_with_single_tiles(&<SameGame>::new(16, 3, 4, Scoring::Plain).unwrap());
        for rows in [5, 20, 32, 33] {
            assert_vectors_agree_with_single_tiles(&LargeSameGame::new(rows, 3, 4, Scoring::Plain).unwrap());
        }
    }

    #[test]
    fn each_sweep_takes_the_groups_that_the_last_one_joined_and_spares_the_main_colour() {
        let game = <SameGame>::new(5, 3, 4, Scoring::Plain).unwrap();
        let strip = |position: &str| Strip::new(&game.parse_position(position).unwrap().board, 1, [0, 1]);
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        let boards = ["132/021/313/112/003", "--2/1-1/033/322/003", "---/1--/0-2/3-1/003"];
        strip(boards[0]).features(baseline(), |index| found.push(index));
        for (sweeps, board) in (0..).zip(boards) {
            strip(board).each_tile(baseline(), sweeps * TILE_FEATURES, &mut |index| expected.push(index));
        }
        found.retain(|&index| index < COUNTS.into());
        assert_eq!(found, expected);
    }
}
