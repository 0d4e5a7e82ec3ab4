//! The `tiles` features of a whole board: those of [each column](super::strip), and a few counts.
//!
//! A move changes few columns, and a search meets the same ones again and again, so their sums are cached.

use super::State;
use super::board::{COLOURS, scrambled};
use super::cells::{Cells, Kernel, fastest};
use super::measures::ranking;
use super::strip::{COLUMN_FEATURES, Strip};
use super::tiles::Tiles;
use crate::game::{Feature, HIDDEN, Row};
use crate::simd::{Select, Simd, SimdBase, i16x8, with_simd};
use crate::word::Word;

/// Numbers of tiles fall into this many classes; see [`class`].
const CLASSES: usize = 112;
/// The levels of the share of a colour that lies apart from its largest part.
const APART: usize = 16;

/// Where each table of features starts, and the end of the last.
const TILES: usize = COLUMN_FEATURES;
const PARTS: usize = TILES + 4 * CLASSES;
const WIDTH: usize = PARTS + 4 * APART * 4;
pub(super) const FEATURES: usize = WIDTH + 17;

/// The fewest cached columns and the most. Those take 10 MB, and last from one revision of a line to the next.
const SLOTS: [usize; 2] = [1 << 10, 1 << 16];

/// A number below 32 is its own class. Above that, each doubling has 16.
#[inline(always)]
fn class(tiles: u32) -> usize {
    let dropped = (tiles | 16).ilog2() - 4;
    ((dropped * 16 + (tiles >> dropped)) as usize).min(CLASSES - 1)
}

/// What the model's output is multiplied by. The output is a sum over tiles, and points grow with their square.
/// The constant leaves room for the bonus.
#[inline(always)]
pub(super) fn scale<W, const N: usize>(state: &State<W, N>) -> f32 {
    40.0 * f32::from(state.counts.into_iter().fold(0, u16::max)) + 800.0
}

/// The main colour and the second. Those that are aimed at count extra, so they lead until they have been taken.
/// With one colour, the second is one that no tile has.
#[inline(always)]
fn leaders<W: Word, const N: usize>(state: &State<W, N>, colours: usize) -> [usize; 2] {
    let mut weights = state.counts.map(|count| 4 * u32::from(count));
    if let Some([main, second]) = state.aim.map(|aim| aim.map(usize::from)) {
        (weights[second], weights[main]) = (5 * u32::from(state.counts[second]), 8 * u32::from(state.counts[main]));
    }
    let mut top = [0u32; 3];
    for (weight, tile) in weights.into_iter().zip(1..).take(colours) {
        let mut key = weight << 4 | tile;
        for place in &mut top {
            (*place, key) = (key.max(*place), key.min(*place));
        }
    }
    // An aim names the colours anyway. Without one, ties must not depend on their names.
    if state.aim.is_none() && colours > 1 && (top[0] >> 4 == top[1] >> 4 || top[1] >> 4 == top[2] >> 4) {
        return fastest(Ranking(state, colours));
    }
    [top[0], top[1]].map(|key| (key as usize % 16).checked_sub(1).unwrap_or(COLOURS))
}

struct Ranking<'a, W, const N: usize>(&'a State<W, N>, usize);

impl<W: Word, const N: usize> Kernel<W, N> for Ranking<'_, W, N> {
    type Output = [usize; 2];

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) -> [usize; 2] {
        let [main, second, ..] = ranking(&Tiles::of(none, &self.0.board), &self.0.counts[..self.1]);
        [main, second]
    }
}

/// What a column adds to the parts of the leading colours: its tiles, negated if the part ends there.
///
/// Each colour has two lanes. In the first a part ends at a column without the colour, and in the second wherever two
/// columns have no link. The other four lanes fill the vector.
type Holdings = [i16; 8];

#[inline(always)]
fn holdings<W: Word>(strip: &Strip<W>) -> Holdings {
    let mut holdings = [0; 8];
    for role in 0..2 {
        let [_, own, right] = strip.leader(role);
        let tiles = own.count_ones() as i16;
        (holdings[2 * role], holdings[2 * role + 1]) = (tiles, if own & right == 0 { -tiles } else { tiles });
    }
    holdings
}

/// Follows the leading colours from left to right, to find their largest parts.
#[derive(Clone, Copy)]
struct Parts<S: Simd> {
    current: i16x8<S>,
    largest: i16x8<S>,
}

impl<S: Simd> Parts<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { current: i16x8::splat(simd, 0), largest: i16x8::splat(simd, 0) }
    }

    #[inline(always)]
    fn add(&mut self, column: Holdings) {
        let (tiles, none) = (i16x8::load_array(self.current.simd, column), i16x8::splat(self.current.simd, 0));
        let part = self.current + tiles.max(none - tiles);
        (self.largest, self.current) = (self.largest.max(part), tiles.simd_gt(none).select(part, none));
    }
}

/// Hands `add` the index of each feature that belongs to no column.
#[inline(always)]
fn board_features(counts: &[u16], leaders: [usize; 2], largest: Holdings, width: usize, mut add: impl FnMut(usize)) {
    for (colour, &count) in counts.iter().enumerate() {
        let role = usize::from(colour != leaders[0]) << usize::from(colour != leaders[1]);
        add(TILES + role * CLASSES + class(count.into()));
    }
    add(TILES + 3 * CLASSES + class(counts.iter().map(|&count| u32::from(count)).sum::<u32>() / 2));
    add(WIDTH + width.min(16));
    for (lane, largest) in largest.into_iter().enumerate().take(4) {
        let count = counts.get(leaders[lane / 2]).copied().unwrap_or(0);
        let apart = (20 * u32::from(count - largest as u16)).div_ceil(count.max(1).into()).min(APART as u32 - 1);
        add(PARTS + (lane * 4 + usize::from(count / 12).min(3)) * APART + apart as usize);
    }
}

/// Appends the features of a position.
pub(super) fn features<W: Word, const N: usize>(state: &State<W, N>, colours: usize, out: &mut Vec<Feature>) {
    with_simd!(|simd| {
        let (leaders, mut parts) = (leaders(state, colours), Parts::new(simd));
        let width = state.board.filled().iter().filter(|&&column| column != W::ZERO).count();
        let mut add = |index| out.push(Feature::new(index));
        for col in 0..width {
            let strip = Strip::new(&state.board, col, leaders);
            parts.add(holdings(&strip));
            strip.features(simd, &mut add);
        }
        board_features(&state.counts[..colours], leaders, parts.largest.to_array(), width, add);
    });
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sum([i32; HIDDEN]);

impl Sum {
    #[inline(always)]
    fn add<T: Copy + Into<i32>>(&mut self, row: &[T; HIDDEN]) {
        // A `zip` is not inlined in the incremental build.
        for (lane, &weight) in row.iter().enumerate() {
            self.0[lane] = self.0[lane].wrapping_add(weight.into());
        }
    }
}

/// The sums of the rows of columns that were met lately. It grows with use, so a short job pays for little memory.
#[derive(Clone, Default)]
pub(super) struct ColumnSums {
    /// A key of the column, those beside it and the leading colours.
    keys: Vec<(u64, Holdings)>,
    sums: Vec<Sum>,
    misses: usize,
}

impl ColumnSums {
    /// The sum of `rows` over the [`features`] of a position. The rows must be the same in every call.
    pub fn accumulate<W: Word, const N: usize>(
        &mut self,
        state: &State<W, N>,
        colours: usize,
        rows: &[Row],
    ) -> [i32; HIDDEN] {
        if self.keys.len() < SLOTS[1] && self.misses >= 2 * self.keys.len() {
            let slots = SLOTS[0].max(4 * self.keys.len());
            (self.keys, self.sums) = (vec![Default::default(); slots], vec![Sum([0; HIDDEN]); slots]);
        }
        with_simd!(|simd| {
            let (leaders, mut parts, mut total) = (leaders(state, colours), Parts::new(simd), Sum([0; HIDDEN]));
            let (roles, mask) = (scrambled((leaders[0] * 16 + leaders[1] + 1) as u64), self.keys.len() - 1);
            let (mut col, mut left, mut own) = (0, 0u64, state.board.column_key(0));
            while own != 0 {
                let right = if col + 1 < N { state.board.column_key(col + 1) } else { 0 };
                let key = scrambled(own ^ left.rotate_left(21) ^ right.rotate_left(43) ^ roles);
                let slot = key as usize & mask;
                if self.keys[slot].0 != key {
                    self.keys[slot] = (key, sum_column(state, col, leaders, rows, &mut self.sums[slot]));
                    self.misses += 1;
                }
                total.add(&self.sums[slot].0);
                parts.add(self.keys[slot].1);
                (col, left, own) = (col + 1, own, right);
            }
            board_features(
                &state.counts[..colours],
                leaders,
                parts.largest.to_array(),
                col,
                #[inline(always)]
                |index| total.add(&rows[index]),
            );
            total.0
        })
    }
}

/// Writes the sum of the rows of a column's features.
#[inline(never)]
fn sum_column<W: Word, const N: usize>(
    state: &State<W, N>,
    col: usize,
    leaders: [usize; 2],
    rows: &[Row],
    out: &mut Sum,
) -> Holdings {
    with_simd!(|simd| {
        let mut sum = Sum([0; HIDDEN]);
        let strip = Strip::new(&state.board, col, leaders);
        let holdings = holdings(&strip);
        strip.features(
            simd,
            #[inline(always)]
            |index| sum.add(&rows[index]),
        );
        *out = sum;
        holdings
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Puzzle, Random};
    use crate::samegame::{LargeSameGame, SameGame, Scoring};
    use crate::simd::Level;

    /// Random positions of 12 rows and 9 columns.
    fn positions(colours: usize) -> (SameGame, Vec<State>) {
        let (game, mut random) = (<SameGame>::new(12, 9, colours, Scoring::Plain).unwrap(), Random::new(4));
        let (mut states, mut moves) = (Vec::new(), Vec::new());
        for _ in 0..10 {
            let mut state = game.start(&mut random);
            while game.to_move(&state).is_some() {
                states.push(state.clone());
                game.moves(&state, &mut moves);
                game.play(&mut state, random.pick(&moves));
            }
        }
        (game, states)
    }

    fn of_column<W: Word, const N: usize>(level: Level, state: &State<W, N>, col: usize) -> Vec<usize> {
        let (strip, mut found) = (Strip::new(&state.board, col, [1, 0]), Vec::new());
        if state.board.column_key(col) != 0 {
            with_simd!(level, |simd| strip.features(simd, |index| found.push(index)));
        }
        found
    }

    #[test]
    fn a_position_has_the_same_features_in_both_size_classes() {
        let ((game, states), large) = (positions(4), LargeSameGame::new(12, 9, 4, Scoring::Plain).unwrap());
        for state in &states {
            let twin = large.parse_position(&game.position(state)).unwrap();
            for (level, col) in Level::available().into_iter().flat_map(|level| (0..9).map(move |col| (level, col))) {
                assert_eq!(of_column(level, state, col), of_column(level, &twin, col), "{level:?}");
            }
        }
    }

    #[test]
    fn a_column_has_the_features_of_its_mirror_image() {
        let (game, mut random) = (<SameGame>::new(12, 9, 4, Scoring::Plain).unwrap(), Random::new(5));
        for state in (0..50).map(|_| game.start(&mut random)) {
            let rows: Vec<String> = game.position(&state).split('/').map(|row| row.chars().rev().collect()).collect();
            let image = game.parse_position(&rows.join("/")).unwrap();
            for col in 0..9 {
                let mut both = [of_column(Level::best(), &state, col), of_column(Level::best(), &image, 8 - col)];
                both.iter_mut().for_each(|features| features.sort_unstable());
                assert_eq!(both[0], both[1]);
            }
        }
    }

    #[test]
    fn cached_sums_are_those_of_the_features_whatever_the_aim() {
        let mut random = Random::new(6);
        let rows: Vec<Row> = (0..FEATURES).map(|_| std::array::from_fn(|_| random.bits() as i16)).collect();
        for colours in [1, 2, 5, 9] {
            let ((game, states), mut sums) = (positions(colours), ColumnSums::default());
            for mut state in states {
                for goal in 0..4 {
                    let mut listed = Vec::new();
                    features(&state, colours, &mut listed);
                    let lane = |lane: usize| listed.iter().map(|one| i32::from(rows[one.index()][lane])).sum::<i32>();
                    assert_eq!(sums.accumulate(&state, colours, &rows), std::array::from_fn(lane));
                    game.aim(&mut state, game.goal(goal));
                }
            }
        }
    }
}
