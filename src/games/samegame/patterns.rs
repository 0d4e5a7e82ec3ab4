//! SameGame's features: colour counts, local shapes and group sizes.
//!
//! Colours are ranked by how many tiles they have left, so renaming them changes nothing. Most
//! measures are shares of a colour's tiles, so that one model plays any size.

use super::board::{COLOURS, Cells, Links, count, from_the_left, from_the_right};
use super::{SameGame, Scoring, State};
use crate::game::{Action, Feature, Layout, Patterns, Plan, Unit};
use crate::games::settings;
use crate::games::word::Word;
use crate::{Error, Result, simd};

/// A measure from 0 to 1 is shared between the two nearest of this many knots, so that the model
/// is a piecewise-linear function of it.
const KNOTS: usize = 17;
/// The two knots' counts add up to this.
const SHARES: u8 = 16;
const BOARD_MEASURES: usize = 6;
const COLOUR_MEASURES: usize = 9;
const GROUP_MEASURES: usize = 5;
/// Only this many of the commonest colours have their groups measured, which is the costly part.
const LEADING: usize = 2;

/// A move's features come in a set for each rank of its colour (first, second, other) and each of
/// four phases. Each is a small number below `LEVELS`.
const MOVE_SETS: usize = 3 * 4;
const MOVE_MEASURES: usize = 9;
const LEVELS: usize = 25;

#[derive(Clone)]
pub(super) struct TilePatterns<W, const N: usize> {
    game: SameGame<W, N>,
    plan: Plan,
}

impl<W: Word, const N: usize> TilePatterns<W, N> {
    pub(super) fn new(game: &SameGame<W, N>, plan: &Plan) -> Result<Self> {
        let (_, colours, scoring) = super::read(&settings::trained_game(plan, "samegame")?)?;
        if (colours, scoring) != (game.colours, game.scoring) {
            return Err(Error::input("a SameGame model plays any size, but only its own `colours` and `scoring`"));
        }
        Ok(Self { game: game.clone(), plan: settings::fixed_plan(plan)? })
    }

    /// The colours, commonest first. Of two as common, the one with the leftmost low tile is first.
    #[inline(always)]
    fn ranking(&self, state: &State<W, N>) -> [usize; COLOURS] {
        let mut ranking: [usize; COLOURS] = std::array::from_fn(|colour| colour);
        let first_tile = |colour: usize| {
            let tiles = state.board.tiles(colour);
            tiles.iter().position(|&column| column != W::ZERO).map(|col| (col, tiles[col].wide().trailing_zeros()))
        };
        ranking[..self.game.colours].sort_unstable_by(|&a, &b| {
            state.counts[b].cmp(&state.counts[a]).then_with(|| first_tile(a).cmp(&first_tile(b)))
        });
        ranking
    }

    #[inline(always)]
    fn measure(&self, state: &State<W, N>, out: &mut Vec<Feature>) {
        let (links, filled, ranking) = (state.board.links(), state.board.filled(), self.ranking(state));
        let isolated = both(&filled, &links.grouped().map(|grouped| !grouped));
        let (tiles, width) = (count(&filled) as f32, columns(&filled).count_ones() as f32);
        let commonest = f32::from(state.counts[ranking[0]]);
        let first = state.board.tiles(ranking[0]);
        let beside = either(&from_the_left(&first), &from_the_right(&first));
        let touching = either(&beside, &first.map(|column| column << 1 | column >> 1));
        let others = first.map(|column| !column);
        let under = first.map(|column| W::narrow(u64::MAX.unbounded_shr(column.wide().leading_zeros())));
        let board: [f32; BOARD_MEASURES] = [
            saturating(tiles, 80.0),
            saturating(width * width, tiles),
            count(&isolated) as f32 / tiles,
            saturating(count(&both(&both(&isolated, &others), &touching)) as f32, commonest / 2.0),
            saturating(count(&both(&under, &others)) as f32, 2.0 * commonest),
            saturating(count(&both(&both(&isolated, &others), &under)) as f32, commonest / 2.0),
        ];
        append(out, 0, board);
        for (rank, &colour) in ranking[..self.game.colours].iter().enumerate() {
            if state.counts[colour] == 0 {
                break;
            }
            let (own, number) = (state.board.tiles(colour), f32::from(state.counts[colour]));
            let share = |cells: &Cells<W, N>| count(&both(&own, cells)) as f32 / number;
            let (right, occupied) = (from_the_right(&own), columns(&own));
            let measures: [f32; COLOUR_MEASURES] = [
                saturating(number, 15.0),
                if rank == 0 { number / tiles } else { number / commonest },
                share(&isolated),
                share(&links.up),
                share(&links.right),
                share(&right.map(|column| column << 1 | column >> 1)),
                share(&own.map(|column| column >> 2 & !(column >> 1))),
                saturating(count(&both(&own, &isolated)) as f32, 7.0),
                // Stretches of columns that other colours keep apart.
                (occupied & !(occupied << 1)).count_ones() as f32 / 8.0,
            ];
            append(out, BOARD_MEASURES + LEADING * GROUP_MEASURES + rank * COLOUR_MEASURES, measures);
            if rank < LEADING {
                append(out, BOARD_MEASURES + rank * GROUP_MEASURES, group_measures(&links, &own, number));
            }
        }
    }
}

#[inline(always)]
fn group_measures<W: Word, const N: usize>(
    links: &Links<W, N>,
    own: &Cells<W, N>,
    number: f32,
) -> [f32; GROUP_MEASURES] {
    let (mut largest, mut span, mut second, mut squares, mut groups) = (0, 0, 0, 0, 0);
    links.each_group(
        own,
        #[inline(always)]
        |group| {
            second = second.max(largest.min(group.size));
            (largest, span) = (largest, span).max((group.size, group.columns.count_ones()));
            squares += group.size * group.size;
            groups += 1;
        },
    );
    [
        largest as f32 / number,
        2.0 * second as f32 / number,
        (squares as f32).sqrt() / number,
        saturating(groups as f32, 6.0),
        span as f32 / columns(own).count_ones() as f32,
    ]
}

/// Maps 0 to 0, `half` to ½ and infinity to 1.
#[inline(always)]
fn saturating(amount: f32, half: f32) -> f32 {
    amount / (amount + half)
}

/// Appends the features of the measures numbered from `first`.
#[inline(always)]
fn append<const M: usize>(out: &mut Vec<Feature>, first: usize, measures: [f32; M]) {
    let top = (KNOTS - 1) * usize::from(SHARES);
    let pairs: [[Feature; 2]; M] = std::array::from_fn(|offset| {
        let at = ((measures[offset] * top as f32) as u32 as usize).min(top - 1);
        let (knot, beyond) = ((first + offset) * KNOTS + at / usize::from(SHARES), at as u8 % SHARES);
        [Feature::times(knot, SHARES - beyond), Feature::times(knot + 1, beyond)]
    });
    out.extend_from_slice(pairs.as_flattened());
}

#[inline(always)]
fn both<W: Word, const N: usize>(a: &Cells<W, N>, b: &Cells<W, N>) -> Cells<W, N> {
    std::array::from_fn(|col| a[col] & b[col])
}

#[inline(always)]
fn either<W: Word, const N: usize>(a: &Cells<W, N>, b: &Cells<W, N>) -> Cells<W, N> {
    std::array::from_fn(|col| a[col] | b[col])
}

/// The columns that have any of the cells, as bits.
#[inline(always)]
fn columns<W: Word, const N: usize>(cells: &Cells<W, N>) -> u64 {
    (0..N).fold(0, |columns, col| columns | u64::from(cells[col] != W::ZERO) << col)
}

/// The links of the commonest colour and of the others, and likewise the tiles in no group.
#[inline(always)]
fn cohesion<W: Word, const N: usize>(state: &State<W, N>, commonest: usize) -> [i32; 4] {
    let (links, first) = (state.board.links(), state.board.tiles(commonest));
    let others = both(&state.board.filled(), &first.map(|column| !column));
    let isolated = links.grouped().map(|grouped| !grouped);
    let linked = |tiles: &Cells<W, N>| count(&both(tiles, &links.up)) + count(&both(tiles, &links.right));
    [linked(&first), linked(&others), count(&both(&first, &isolated)), count(&both(&others, &isolated))]
        .map(|n| n as i32)
}

impl<W: Word, const N: usize> Patterns<SameGame<W, N>> for TilePatterns<W, N> {
    fn layout(&self) -> Layout {
        Layout {
            stages: 1,
            features: (BOARD_MEASURES + LEADING * GROUP_MEASURES + self.game.colours * COLOUR_MEASURES) * KNOTS,
            move_features: MOVE_SETS * MOVE_MEASURES * LEVELS,
            dense_head: true,
            unit: Unit::Points,
        }
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }

    fn fork(&self) -> Box<dyn Patterns<SameGame<W, N>>> {
        Box::new(self.clone())
    }

    fn features(&mut self, state: &State<W, N>, out: &mut Vec<Feature>) {
        simd::widest(
            #[inline(always)]
            || self.measure(state, out),
        );
    }

    /// The group's size and place, and how its removal changes the cohesion of what is left.
    fn move_features(&mut self, state: &State<W, N>, moves: &[Action], out: &mut Vec<Feature>, ends: &mut Vec<u32>) {
        let ranking = self.ranking(state);
        let phase = (saturating(state.counts.iter().sum::<u16>().into(), 100.0) * 6.0).min(3.0) as usize;
        let filled = state.board.filled();
        let width = columns(&filled).count_ones() as usize;
        simd::widest(
            #[inline(always)]
            || {
                let before = cohesion(state, ranking[0]);
                for &action in moves {
                    let (col, height) = self.game.place(action.into());
                    let colour = state.board.colour(col, height).unwrap_or(0);
                    let mut next = state.clone();
                    self.game.remove(&mut next, col, height);
                    let after = cohesion(&next, ranking[0]);
                    let change = |at: usize| (after[at] - before[at] + LEVELS as i32 / 2).max(0) as usize;
                    let (had, left) = (usize::from(state.counts[colour]), usize::from(next.counts[colour]));
                    let measures: [usize; MOVE_MEASURES] = [
                        had - left,
                        (had - left) * (LEVELS - 1) / had,
                        left,
                        col.min(width - 1 - col),
                        filled[col].wide().count_ones() as usize - 1 - height as usize,
                        change(0),
                        change(1),
                        change(2),
                        change(3),
                    ];
                    let set = ranking[..2].iter().take_while(|&&leading| leading != colour).count() * 4 + phase;
                    let index = |(measure, level): (usize, usize)| {
                        (set * MOVE_MEASURES + measure) * LEVELS + level.min(LEVELS - 1)
                    };
                    out.extend(measures.into_iter().enumerate().map(index).map(Feature::new));
                    ends.push(out.len() as u32);
                }
            },
        );
    }

    /// Points grow with the square of the commonest colour. The floor leaves room for the bonus.
    fn scale(&self, state: &State<W, N>) -> f32 {
        let floor = if self.game.scoring == Scoring::Standard { 800.0 } else { 100.0 };
        f32::from(state.counts.iter().copied().max().unwrap_or(0)).powi(2) + floor
    }
}
