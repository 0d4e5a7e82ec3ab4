//! What the value reads: sets of cells and of windows, each by its size.

use super::plane::Plane;
use super::side::{FOUR, OPEN_FOUR, OPEN_THREE, OPEN_TWO, Side, THREE, TWO};
use crate::game::Feature;

/// How many sets there are.
pub(super) const COUNTS: usize = 204;
/// A set has a row of weights for each of this many ranges of sizes. The size multiplies the row.
pub(super) const RANGES: usize = 5;

/// Each size's range: 1, 2, 3, 4 to 6, or 7 up.
pub(super) const RANGE_OF: [u8; 256] = {
    let mut ranges = [4; 256];
    [ranges[0], ranges[1], ranges[2], ranges[3], ranges[4], ranges[5], ranges[6]] = [0, 0, 1, 2, 3, 3, 3];
    ranges
};

/// The feature of a set with so many cells.
#[inline(always)]
pub(super) fn feature(set: usize, cells: u32) -> Feature {
    let size = cells.min(u8::MAX.into()) as u8;
    Feature::times(set * RANGES + usize::from(RANGE_OF[usize::from(size)]), size)
}

/// An expression for each of the four lines.
macro_rules! by_line {
    (|$line:ident| $plane:expr) => {
        [
            {
                let $line = 0;
                $plane
            },
            {
                let $line = 1;
                $plane
            },
            {
                let $line = 2;
                $plane
            },
            {
                let $line = 3;
                $plane
            },
        ]
    };
}

/// Their union.
macro_rules! on_any_line {
    (|$line:ident| $plane:expr) => {{
        let [a, b, c, d] = by_line!(|$line| $plane);
        a | b | c | d
    }};
}

/// Gives `count` each set in turn.
#[inline(always)]
pub(super) fn counts<P: Plane>(sides: &[Side<P>; 2], mut count: impl FnMut(P)) {
    let count = &mut count;
    let [mover, opponent] = sides;
    for (side, other) in [(mover, opponent), (opponent, mover)] {
        cells(side, other, count);
        windows(side, count);
        links(side, count);
        counter_threats(side, other, count);
    }
    // The cells that block an open three.
    let [a, b, c, d] = &opponent.lines;
    let blocks = a.open[3].spread::<0>().spread::<0>()
        | b.open[3].spread::<1>().spread::<1>()
        | c.open[3].spread::<2>().spread::<2>()
        | d.open[3].spread::<3>().spread::<3>();
    count(blocks & mover.threats[OPEN_TWO][1]);
    count(blocks & opponent.threats[OPEN_TWO][1]);
    count(blocks & mover.exactly(0, TWO));
    count(blocks);
    // The cells where the opponent would make two threats at once, and the mover can block with one.
    for threat in [THREE, FOUR] {
        count(opponent.threats[OPEN_THREE][1] & mover.threats[threat][0]);
    }
    for threat in OPEN_TWO..OPEN_FOUR {
        let own = mover.exactly(0, threat);
        count(own & blocks);
        for theirs in [OPEN_TWO, OPEN_THREE, FOUR, OPEN_FOUR] {
            count(own & opponent.exactly(0, theirs));
        }
    }
}

/// The empty cells, by the threats that a stone would make there.
#[inline(always)]
fn cells<P: Plane>(side: &Side<P>, other: &Side<P>, count: &mut impl FnMut(P)) {
    let seconds = [
        side.exactly(1, 0),
        side.exactly(1, 1),
        side.exactly(1, 2),
        side.exactly(1, 3),
        side.exactly(1, 4),
        side.threats[FOUR][1],
    ];
    let with_two = side.threats[OPEN_TWO][1];
    for threat in TWO..OPEN_FOUR {
        let best = side.exactly(0, threat);
        for &second in &seconds[..=threat] {
            count(best & second);
        }
        if threat >= OPEN_TWO {
            count(best & side.threats[OPEN_TWO][2]);
        }
        if threat >= THREE {
            count(best & with_two & other.threats[FOUR][0]);
        }
    }
    let open_fours = side.threats[OPEN_FOUR][0];
    count(open_fours);
    count(open_fours & with_two);
    count(open_fours & side.threats[OPEN_THREE][1]);
    count(side.exactly(0, OPEN_TWO) & side.threats[TWO][2]);
    count(side.exactly(0, THREE) & side.threats[TWO][2]);
    for two_or_three in 0..2 {
        let wide = on_any_line!(|line| side.lines[line].wide[two_or_three]);
        count(wide);
        count(wide & seconds[TWO]);
        count(wide & with_two);
    }
    for threat in [OPEN_TWO, OPEN_THREE, FOUR] {
        count(on_any_line!(|line| side.lines[line].makes[threat] & side.lines[line].touching));
    }
}

#[inline(always)]
fn windows<P: Plane>(side: &Side<P>, count: &mut impl FnMut(P)) {
    for stones in 1..5 {
        count(on_any_line!(|line| side.lines[line].windows[stones]));
    }
    for stones in 1..4 {
        count(on_any_line!(|line| side.lines[line].open[stones]));
    }
}

/// The windows that link threats on other lines. Each of those can be made without losing the move, and leaves a stone in the
/// window. That is how forced wins are built, and what the threats at single cells cannot show.
#[inline(always)]
fn links<P: Plane>(side: &Side<P>, count: &mut impl FnMut(P)) {
    // The windows with so many stones that hold a cell of the first threat, and so many cells of at least the second.
    macro_rules! link {
        ($first:expr, $cells:literal of $second:expr, $($kind:ident $stones:literal),*) => {{
            let held = by_line!(|line| side.crossing(line, $first).held[0] & side.crossing(line, $second).held[$cells - 1]);
            $(count(on_any_line!(|line| held[line] & side.lines[line].$kind[$stones]));)*
        }};
    }
    link!(THREE, 2 of OPEN_TWO, windows 1, open 1, windows 2);
    link!(THREE, 3 of OPEN_TWO, windows 0);
    link!(THREE, 2 of THREE, open 0, windows 1);
    link!(OPEN_THREE, 2 of OPEN_TWO, windows 1, open 1, windows 2, open 2);
    link!(OPEN_THREE, 3 of OPEN_TWO, windows 0, open 0, windows 1, open 1);
    link!(OPEN_THREE, 2 of OPEN_THREE, windows 0, open 0, windows 1, open 1);
    link!(OPEN_THREE, 3 of OPEN_THREE, windows 0, open 0);
    link!(FOUR, 2 of OPEN_TWO, windows 0, open 0, windows 1, open 1, windows 2, open 2);
    link!(FOUR, 3 of OPEN_TWO, windows 0, open 0, windows 1, open 1);
    link!(FOUR, 2 of OPEN_THREE, windows 0, open 0, windows 2);
    link!(FOUR, 2 of FOUR, windows 0, windows 1, open 1);
}

/// The windows for a four or an open three in which a block would make a threat of its own.
#[inline(always)]
fn counter_threats<P: Plane>(side: &Side<P>, other: &Side<P>, count: &mut impl FnMut(P)) {
    for threat in [THREE, OPEN_THREE, FOUR] {
        count(on_any_line!(|line| side.lines[line].windows[3] & other.crossing(line, threat).held[0]));
    }
    for threat in [THREE, OPEN_THREE] {
        count(on_any_line!(|line| side.lines[line].open[2] & other.crossing(line, threat).held[0]));
    }
}
