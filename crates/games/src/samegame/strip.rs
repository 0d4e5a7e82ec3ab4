//! The features of one column: [its tiles' surroundings](super::surroundings), and where the leading colours lie.
//!
//! They depend only on that column, the two beside it, and the colours' roles, so their sum can be cached. No feature
//! tells left from right, and none names a colour but by its role.

use super::board::{Board, PLANES};
use super::surroundings::{TILE_FEATURES, index, pair, tile_features};
use crate::simd::{Simd, SimdBase, u16x16};
use crate::word::Word;

/// A colour is the main one, the second, or another.
pub(super) const ROLES: u16 = 3;

/// Where each table of features starts, and the end of the last.
const COUNTS: u16 = TILE_FEATURES;
const LOWEST: u16 = COUNTS + 2 * 21 * 7;
const BURIED: u16 = LOWEST + 2 * 9 * 9 * 2;
const HEIGHTS: u16 = BURIED + 2 * BURIALS;
pub(super) const COLUMN_FEATURES: usize = HEIGHTS as usize + 16 * 55;
const BURIALS: u16 = 256 + 64 * 3;

/// A set of cells in the left column, in the middle one and in the right one.
type Three<W> = [W; 3];

/// A column between its neighbours.
pub(super) struct Strip<W> {
    pub planes: [Three<W>; PLANES],
    pub filled: Three<W>,
    /// The tiles of the main colour and of the second.
    pub leaders: [Three<W>; 2],
    /// The middle column's tiles that touch their kin.
    pub grouped: W,
}

#[inline(always)]
fn count(cells: u64, most: u32) -> u64 {
    cells.count_ones().min(most).into()
}

#[inline(always)]
fn wide<W: Word>([left, middle, right]: Three<W>) -> Three<u64> {
    [left.wide(), middle.wide(), right.wide()]
}

impl<W: Word> Strip<W> {
    /// `leaders` are the main colour and the second.
    #[inline(always)]
    pub fn new<const N: usize>(board: &Board<W, N>, col: usize, leaders: [usize; 2]) -> Self {
        let (mut planes, mut filled, mut unlike) = ([[W::ZERO; 3]; PLANES], [W::ZERO; 3], [W::ZERO; 3]);
        let mut tiles = [[!W::ZERO; 3]; 2];
        for (bit, plane) in board.planes.iter().enumerate() {
            let (left, own) = (if col > 0 { plane[col - 1] } else { W::ZERO }, plane[col]);
            let right = if col + 1 < N { plane[col + 1] } else { W::ZERO };
            planes[bit] = [left, own, right];
            unlike = [unlike[0] | own ^ left, unlike[1] | own ^ own >> 1, unlike[2] | own ^ right];
            for at in 0..3 {
                filled[at] |= planes[bit][at];
                for role in 0..2 {
                    tiles[role][at] &=
                        planes[bit][at] ^ W::narrow(((leaders[role] as u64 + 1) >> bit & 1).wrapping_sub(1));
                }
            }
        }
        let up = filled[1] & !unlike[1];
        Self { planes, filled, leaders: tiles, grouped: up | up << 1 | filled[1] & !(unlike[0] & unlike[2]) }
    }

    /// How many tiles of a leading colour each column has, how low they lie, and what lies under and among them.
    #[inline(always)]
    fn colour_features(&self, role: usize) -> [u64; 4] {
        let ([left, own, right], filled) = (wide(self.leaders[role]), wide(self.filled));
        let number = |tiles: u64, filled: u64| count(tiles, 4) + 5 * u64::from(filled == 0);
        let (role, beside) = ((role as u64, 2), pair(number(left, filled[0]), number(right, filled[2])));
        let lowest = |tiles: u64| u64::from((tiles | 1 << 7).trailing_zeros()) + u64::from(tiles == 0);
        let step = |side: u64| index(LOWEST, [role, (lowest(own), 9), (lowest(side), 9), ((own & side).min(1), 2)]);

        let others = filled[1] & !own & !self.leaders[0][1].wide();
        let (stuck, free) = (others & !self.grouped.wide(), others & self.grouped.wide());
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
    pub fn features<S: Simd>(&self, simd: S, mut add: impl FnMut(usize)) {
        let [left, height, right] = wide(self.filled);
        let [left, height, right] = [count(left, 64), count(height, 64), count(right, 64)];
        let step = |side: u64| if side == 0 { 9 } else { (side + 4).saturating_sub(height).min(8) };
        add(index(HEIGHTS, [(height.min(16) - 1, 16), (pair(step(left), step(right)), 55)]) as usize);
        for role in 0..2 {
            for feature in self.colour_features(role) {
                add(feature as usize);
            }
        }
        if W::BITS == 16 {
            const CELLS: [u16; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
            let [near, far, setting] = tile_features(self, u16x16::load_array(simd, CELLS));
            let (near, far, setting) = (near.to_array(), far.to_array(), setting.to_array());
            for at in 0..height as usize {
                add(near[at].into());
                add(far[at].into());
                add(setting[at].into());
            }
        } else {
            for at in 0..height {
                for feature in tile_features(self, 1u64 << at) {
                    add(feature as usize);
                }
            }
        }
    }
}
