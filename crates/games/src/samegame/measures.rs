//! What a SameGame model measures of a board. Each measure is a share from 0 to 1, so that one
//! model plays any size, and colours are ranked by their tiles, so that renaming them changes nothing.

use super::State;
use super::board::COLOURS;
use super::cells::{Cells, Kernel};
use super::tiles::Tiles;
use crate::word::Word;

/// The measures of the whole board, and those of each colour that follow them.
pub(super) const BOARD_MEASURES: usize = 52;
pub(super) const COLOUR_MEASURES: usize = 4;
/// Room for every colour's.
pub(super) const MOST_MEASURES: usize = BOARD_MEASURES + COLOURS * COLOUR_MEASURES;

/// Each measure is its part divided by its whole, which is above zero.
#[derive(Clone)]
pub(super) struct Shares {
    pub parts: [u32; MOST_MEASURES],
    pub wholes: [u32; MOST_MEASURES],
    pub count: usize,
}

impl Shares {
    pub const NONE: Self = Self { parts: [0; MOST_MEASURES], wholes: [1; MOST_MEASURES], count: 0 };

    #[inline(always)]
    fn share(&mut self, part: u32, whole: u32) {
        let at = self.count;
        (self.parts[at], self.wholes[at], self.count) = (part, whole.max(1), at + 1);
    }

    /// A measure that is ½ where `amount` is `half`, and never reaches 1.
    #[inline(always)]
    fn amount(&mut self, amount: u32, half: u32) {
        self.share(amount, amount + half);
    }
}

/// The colours, commonest first. Of two as common, the one with the leftmost low tile is first.
#[inline(always)]
pub(super) fn ranking<W: Word, const N: usize, C: Cells<W, N>>(
    tiles: &Tiles<W, N, C>,
    counts: &[u16],
) -> [usize; COLOURS] {
    let mut keys = [0; COLOURS];
    for colour in 0..counts.len() {
        let place = tiles.of_colour(colour).first_place();
        keys[colour] = u32::from(counts[colour]) << 16 | (0xfff - place) << 4 | colour as u32;
    }
    let mut ranking = [0; COLOURS];
    for colour in 0..counts.len() {
        let mut ahead = 0;
        for key in &keys[..counts.len()] {
            ahead += usize::from(*key > keys[colour]);
        }
        ranking[ahead] = colour;
    }
    ranking
}

/// The tiles that have another of their colour in each of these places.
#[derive(Clone, Copy)]
struct Kin<C> {
    diagonal: C,
    /// In a neighbouring column: two rows away, three or four, higher up, and anywhere.
    side_two: C,
    side_four: C,
    side_above: C,
    side: C,
    /// In the same column: two rows away, three, and anywhere.
    column_two: C,
    column_three: C,
    column: C,
    /// In a column next but one.
    far: C,
    /// In the same column, with only one group between.
    across_a_group: C,
}

impl<C> Kin<C> {
    #[inline(always)]
    fn of<W: Word, const N: usize>(tiles: &Tiles<W, N, C>, colours: usize) -> Self
    where
        C: Cells<W, N>,
    {
        let (none, grouped) = (tiles.filled.with_each_column(W::ZERO), tiles.grouped());
        let mut kin = Self {
            diagonal: none,
            side_two: none,
            side_four: none,
            side_above: none,
            side: none,
            column_two: none,
            column_three: none,
            column: none,
            far: none,
            across_a_group: none,
        };
        for colour in 0..colours {
            let own = tiles.of_colour(colour);
            let (left, right) = (own.left(), own.right());
            let side = left | right;
            kin.diagonal = kin.diagonal | (own & side.above_or_below(1));
            kin.side_two = kin.side_two | (own & side.above_or_below(2));
            kin.side_four = kin.side_four | (own & (side.above_or_below(3) | side.above_or_below(4)));
            kin.side_above = kin.side_above | (own & side.smeared_down());
            kin.side = kin.side | (own & side.spread());
            kin.column_two = kin.column_two | (own & own.above_or_below(2));
            kin.column_three = kin.column_three | (own & own.above_or_below(3));
            kin.column = kin.column | (own & (own & own.plus(tiles.filled.with_each_column(!W::ZERO))).spread());
            kin.far = kin.far | (own & (left.left() | right.right()).spread());
            // Adding a run's lowest tile to its links carries to its highest.
            let runs = own.up(1) & grouped & !own;
            let landing = own & (tiles.up.plus(runs) & !tiles.up).up(1);
            kin.across_a_group = kin.across_a_group | landing;
        }
        kin
    }
}

/// Fills `shares` with the measures of an unfinished position.
pub(super) struct Measuring<'a, W, const N: usize> {
    pub state: &'a State<W, N>,
    pub colours: usize,
    pub shares: &'a mut Shares,
}

impl<W: Word, const N: usize> Kernel<W, N> for Measuring<'_, W, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cells<W, N>>(self, none: C) {
        let Self { state, colours, shares } = self;
        let tiles = Tiles::of(none, &state.board);
        let (ranking, kin) = (ranking(&tiles, &state.aimed_counts()[..colours]), Kin::of(&tiles, colours));
        let (main, all, width) = (tiles.of_colour(ranking[0]), tiles.filled.count(), tiles.filled.width());
        shares.count = 0;
        shares.amount(all, 80);
        shares.amount(width * width, all);
        main_colour(&tiles, main, &kin, shares);
        other_colours(&tiles, main, &kin, shares);
        debug_assert_eq!(shares.count, BOARD_MEASURES);
        let (isolated, commonest) = (!tiles.grouped(), u32::from(state.counts[ranking[0]]));
        for (rank, &colour) in ranking[..colours].iter().enumerate() {
            let (own, number) = (tiles.of_colour(colour), u32::from(state.counts[colour]));
            shares.amount(number, 15);
            shares.share(number, if rank == 0 { all } else { commonest });
            shares.share((own & isolated).count(), number);
            shares.share(own.width(), width);
        }
    }
}

/// How near the commonest colour is to being one group, which is where the points are.
#[inline(always)]
fn main_colour<W: Word, const N: usize, C: Cells<W, N>>(
    tiles: &Tiles<W, N, C>,
    main: C,
    kin: &Kin<C>,
    shares: &mut Shares,
) {
    let (number, isolated, columns) = (main.count(), main & !tiles.grouped(), main.spread());
    let (up, right) = (main & tiles.up, main & tiles.right);
    shares.share(up.count(), number);
    shares.share(right.count(), number);
    shares.share((main & kin.diagonal).count(), number);
    shares.share((main & kin.across_a_group).count() * 2, number);
    shares.share((main & kin.side).count(), number);
    shares.amount(isolated.count(), 7);
    shares.amount((isolated & !(kin.diagonal | kin.column_two)).count(), 4);
    // Stretches of columns that other colours keep apart, and the columns whose lowest tile is its own.
    shares.amount((columns & !columns.right()).width(), 3);
    shares.share((main & tiles.filled.with_each_column(W::ONE)).width(), main.width());
    // Neighbouring columns that share the colour but no link.
    shares.amount((columns & columns.left() & !right.spread()).width(), 4);

    // Only a tile with two links is in a group that scores.
    let (below, left) = (up.up(1), right.right());
    let mut unseen = ((up | below) & (right | left)) | (up & below) | (right & left);
    let (mut largest, mut biggest, mut second, mut scoring) = (0, tiles.filled.with_each_column(W::ZERO), 0, 0);
    while !unseen.is_empty() {
        let group = tiles.group(unseen.first());
        let size = group.count();
        (unseen, second, scoring) = (unseen & !group, second.max(largest.min(size)), scoring + size);
        if size > largest {
            (largest, biggest) = (size, group);
        }
    }
    shares.share(largest, number);
    shares.share(2 * second, number);
    shares.share(scoring, number);
    shares.share((main & biggest.spread()).count(), number);
    shares.share((main & (biggest | biggest.beside()).spread()).count(), number);
}

/// How likely the other colours are to go, above all those that part the commonest.
#[inline(always)]
fn other_colours<W: Word, const N: usize, C: Cells<W, N>>(
    tiles: &Tiles<W, N, C>,
    main: C,
    kin: &Kin<C>,
    shares: &mut Shares,
) {
    let others = tiles.filled & !main;
    let (grouped, isolated, number) = (others & tiles.grouped(), others & !tiles.grouped(), others.count());
    let (often, seldom) = (3 + number / 5, 2 + number / 24);
    let (up, right) = (others & tiles.up, others & tiles.right);
    shares.share(isolated.count(), number);
    shares.amount(up.count(), often);
    shares.amount(right.count(), often);
    shares.amount((up & right | up.up(1) & right.right() | up & up.up(1) | right & right.right()).count(), seldom);
    shares.amount((grouped & kin.diagonal).count(), often);
    shares.amount((grouped & kin.across_a_group).count(), seldom);
    shares.share(grouped.width(), tiles.filled.width());

    // Isolated tiles, by how far their nearest kin is.
    let distant = isolated & !(kin.diagonal | kin.column_two);
    let remote = distant & !(kin.column_three | kin.side_two);
    let lonely = isolated & !(kin.column | kin.side);
    shares.amount(isolated.count(), 12);
    shares.amount((isolated & kin.across_a_group).count(), seldom);
    shares.amount((isolated & kin.diagonal).count(), often);
    shares.amount((isolated & kin.column_two).count(), seldom);
    shares.amount(distant.count(), often);
    shares.amount(remote.count(), seldom);
    shares.amount((remote & !kin.side_four).count(), seldom);
    shares.amount((isolated & !kin.column).count(), often);
    shares.amount((isolated & !kin.side).count(), seldom);
    shares.amount(lonely.count(), 3);
    shares.amount((lonely & !kin.far).count(), 2);

    // Isolated tiles, by where they lie. Those with no group under them cannot fall yet.
    let (floor, stuck) = (tiles.filled.with_each_column(W::ONE), isolated & grouped.under_lowest());
    let columns = tiles.filled.spread();
    shares.amount((isolated & floor).count(), 4);
    shares.amount((distant & floor).count(), 3);
    shares.amount((isolated & (floor.up(1) | floor.up(2))).count(), 6);
    shares.amount(stuck.count(), often);
    shares.amount((stuck & !(kin.side_above | kin.column)).count(), seldom);
    shares.amount((stuck & !(grouped | grouped.beside()).spread()).count(), 4);
    shares.amount((isolated & !tiles.filled.down(1)).count(), 4);
    shares.amount((isolated & !(columns.left() & columns.right())).count(), 4);
    shares.amount((isolated & !tiles.filled.beside()).count(), 3);

    // Tiles that keep the commonest colour apart.
    let (under, over, commonest) = (main.smeared_down(), !main.under_lowest(), main.count());
    shares.amount((others & under).count(), commonest);
    shares.amount((others & under & over).count(), 1 + commonest / 2);
    shares.amount((isolated & under).count(), 1 + commonest / 3);
    shares.amount((isolated & under & over).count(), 1 + commonest / 6);
    shares.amount((remote & under).count(), 1 + commonest / 10);
    shares.amount((isolated & main.left() & main.right()).count(), 3);
    shares.amount((isolated & (main.beside() | main.above_or_below(1))).count(), 1 + commonest / 2);
    shares.amount((isolated & !main.spread()).count(), 4);
}
