//! 2048's features: tuples of cells under every symmetry, and the set of tiles on the board.
//!
//! In a tuple, a small tile's code is its rank. A large tile's only says how many smaller kinds of large tile the board has.
//! So the tables stay small, and what is learned beside a 2,048 also serves beside a 16,384.

use std::sync::LazyLock;

use super::board::{Board, CELLS, TOP_RANK};
use super::{State, Twenty48};
use crate::Result;
use crate::game::{Action, Feature, Layout, Patterns, Plan, Unit, check_same_rules};
use crate::portable::PortableFeatures;
use crate::settings;
use crate::simd::widest;

/// Tiles are large from this rank on.
pub(super) const LARGE: usize = 6;
/// The number of codes.
pub(super) const RADIX: usize = 10;
/// The set of tiles counts those from this rank on.
pub(super) const FIRST_IN_SET: usize = 4;

/// An outer and an inner row with two more cells, and an outer and an inner block of six (Yeh and others, 2017).
pub(super) const TUPLES: [[usize; 6]; 4] =
    [[0, 1, 2, 3, 4, 5], [4, 5, 6, 7, 8, 9], [0, 1, 2, 4, 5, 6], [4, 5, 6, 8, 9, 10]];
/// A move reads these lines in the two images in which it points to the left.
pub(super) const MOVE_TUPLES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [4, 5, 6, 7], [0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]];
/// The feature of the empty set of tiles, which follows the tables of the tuples.
pub(super) const SETS: usize = TUPLES.len() * RADIX.pow(6);

/// For each set of large tiles, the code of each rank.
static CODES: LazyLock<Vec<[u8; TOP_RANK + 1]>> = LazyLock::new(|| {
    let code = |set: usize, rank: usize| {
        let smaller = set & ((1 << rank.saturating_sub(LARGE)) - 1);
        (rank.min(LARGE) + smaller.count_ones() as usize).min(RADIX - 1) as u8
    };
    (0..2 << (TOP_RANK - LARGE)).map(|set| std::array::from_fn(|rank| code(set, rank))).collect()
});

/// The board with codes for ranks, and its feature for the set of tiles.
#[inline(always)]
fn coded(board: Board) -> (Board, u32) {
    let set = (0..CELLS).fold(0_usize, |set, cell| set | 1 << board.rank(cell));
    let codes = &CODES[set >> LARGE];
    let coded = (0..CELLS).fold(Board(0), |coded, cell| coded.with(cell, codes[board.rank(cell)].into()));
    (coded, (SETS + (set >> FIRST_IN_SET)) as u32)
}

/// The features of each tuple, in each of [`Board::images`].
#[inline(always)]
fn look_up<const COUNT: usize, const LENGTH: usize>(
    tuples: &[[usize; LENGTH]; COUNT],
    coded: Board,
) -> [[u32; 8]; COUNT] {
    // Half a board fits a lane of a vector, and the images fill the lanes.
    let (mut halves, mut features) = ([[0; 8]; 2], [[0; 8]; COUNT]);
    for (lane, image) in coded.images().into_iter().enumerate() {
        (halves[0][lane], halves[1][lane]) = (image.0 as u32, (image.0 >> 32) as u32);
    }
    for (table, (cells, features)) in tuples.iter().zip(&mut features).enumerate() {
        *features = [table as u32; 8];
        for cell in cells {
            for (feature, half) in features.iter_mut().zip(halves[cell / 8]) {
                *feature = feature.wrapping_mul(RADIX as u32).wrapping_add(half >> (cell % 8 * 4) & 15);
            }
        }
    }
    features
}

#[derive(Clone)]
pub(super) struct TilePatterns(Plan);

impl TilePatterns {
    pub fn new(plan: &Plan) -> Result<Self> {
        check_same_rules(&plan.game, "2048", &[])?;
        settings::fixed_plan(plan).map(Self)
    }
}

impl Patterns<Twenty48> for TilePatterns {
    fn layout(&self) -> Layout {
        let (features, move_features) = (SETS + (2 << (TOP_RANK - FIRST_IN_SET)), MOVE_TUPLES.len() * RADIX.pow(4));
        Layout { stages: 1, features, move_features, dense_head: false, unit: Unit::Points }
    }

    fn plan(&self) -> Plan {
        self.0.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<Twenty48>> {
        Box::new(self.clone())
    }

    fn features(&mut self, state: &State, out: &mut Vec<Feature>) {
        widest(
            #[inline(always)]
            || {
                let (coded, set) = coded(state.board);
                out.extend(look_up(&TUPLES, coded).as_flattened().iter().map(|&index| Feature::new(index as usize)));
                out.push(Feature::new(set as usize));
            },
        );
    }

    fn move_features(&mut self, state: &State, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        let tables = look_up(&MOVE_TUPLES, coded(state.board).0);
        for direction in moves.iter().map(|&action| usize::from(action)) {
            let indices = tables.iter().flat_map(|images| [images[direction], images[4 + direction]]);
            out.extend(indices.map(|index| Feature::new(index as usize)));
            ends.push(out.len() as u32);
        }
    }

    fn sum(&mut self, state: &State, weights: &[i16]) -> Option<i32> {
        Some(widest(
            #[inline(always)]
            || {
                let ((coded, set), weight) = (coded(state.board), |index: &u32| i32::from(weights[*index as usize]));
                look_up(&TUPLES, coded).as_flattened().iter().map(weight).fold(weight(&set), i32::wrapping_add)
            },
        ))
    }

    fn portable(&self) -> Option<Box<dyn PortableFeatures>> {
        Some(Box::new(super::export::PortableTiles))
    }
}
