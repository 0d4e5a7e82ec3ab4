//! What the prior reads: a few codes for each cell. A code's bits say which of its planes hold the cell.

use super::plane::Plane;
use super::side::{FOUR, OPEN_FOUR, OPEN_THREE, OPEN_TWO, Side, THREE, TWO, at_least_of_four};

/// The bits of each code.
pub(super) const CODES: [usize; 8] = [13, 11, 12, 13, 11, 12, 14, 12];

/// One player's facts about a cell, each as the bits of a number.
struct Facts<P> {
    /// The strongest threat that a stone would make, where 7 is five in a row, and the second strongest.
    best: [P; 3],
    second: [P; 3],
    /// The third strongest, and its wide twos and threes.
    details: [P; 5],
    /// The threats on other lines that the stone would share a window with.
    links: [P; 6],
    /// The player's stones next to it, on rows and columns and on diagonals.
    neighbours: [P; 4],
    /// Whether the player can make, anywhere: a five, an open four, a four with an open three, and two open threes.
    chances: [P; 4],
}

/// Gives `code` the planes of each code in turn, lowest bit first. `stones` are each side's.
#[inline(always)]
pub(super) fn codes<P: Plane>(sides: &[Side<P>; 2], stones: [P; 2], mut code: impl FnMut(&[&[P]])) {
    let (own, other) = (facts(&sides[0], stones[0]), facts(&sides[1], stones[1]));
    // A five is the most pressing, then the mover's open four, then the opponent's.
    let five = own.chances[0] | other.chances[0];
    let urgency = &binary([five | own.chances[1] | other.chances[1], five | own.chances[1], five]);
    for Facts { best, second, details, links, .. } in [&own, &other] {
        code(&[best, second, details, urgency]);
        code(&[best, links, urgency]);
        code(&[best, second, &own.chances[2..], &other.chances[2..], urgency]);
    }
    code(&[&own.best, &own.second, &other.best, &other.second, urgency]);
    let one_in = inner(sides[0].threats[0][0] | stones[0] | stones[1]);
    let two_in = inner(one_in);
    code(&[&own.neighbours, &other.neighbours, &binary([one_in, two_in, inner(two_in)]), urgency]);
}

#[inline(always)]
fn facts<P: Plane>(side: &Side<P>, stones: P) -> Facts<P> {
    let (threats, empty, [a, b, c, d]) = (&side.threats, side.threats[0][0], &side.lines);
    let mut all = linked::<P, 0>(side);
    for line in [linked::<P, 1>(side), linked::<P, 2>(side), linked::<P, 3>(side)] {
        for (all, line) in all.iter_mut().zip(line) {
            *all = *all | line;
        }
    }
    let [fives, links @ ..] = all;
    let fives = fives & empty;
    let wide_twos = at_least_of_four([a.wide[0], b.wide[0], c.wide[0], d.wide[0]]);
    let third = binary([threats[TWO][2], threats[OPEN_TWO][2], threats[THREE][2]]);
    let (best, second) = (rank_bits(side, 0), rank_bits(side, 1));
    let (straight, slanted) = (neighbours::<P, 0, 1>(stones), neighbours::<P, 2, 3>(stones));
    Facts {
        best: [best[0] | fives, best[1] | fives, best[2] | fives],
        second,
        details: [third[0], third[1], wide_twos[0], wide_twos[1], a.wide[1] | b.wide[1] | c.wide[1] | d.wide[1]],
        links,
        neighbours: [straight[0], straight[1], slanted[0], slanted[1]],
        chances: [
            fives.anywhere(empty),
            threats[OPEN_FOUR][0].anywhere(empty),
            (threats[FOUR][0] & threats[OPEN_THREE][1]).anywhere(empty),
            threats[OPEN_THREE][1].anywhere(empty),
        ],
    }
}

/// On one line: the cells of windows that lack one stone. Then those that share a window with another cell, at which a
/// stone makes a threat on another line.
#[inline(always)]
fn linked<P: Plane, const LINE: usize>(side: &Side<P>) -> [P; 7] {
    let line = &side.lines[LINE];
    let mut cells = [line.windows[4].spread::<LINE>().spread::<LINE>(); 7];
    let links = [
        (line.windows[2], OPEN_TWO),
        (line.windows[2], OPEN_THREE),
        (line.open[1], THREE),
        (line.open[1], FOUR),
        (line.open[0], OPEN_THREE),
        (line.open[0], FOUR),
    ];
    for (cells, (windows, threat)) in cells[1..].iter_mut().zip(links) {
        let crossing = side.crossing(LINE, threat);
        let with_one = (windows & crossing.held[0]).spread::<LINE>().spread::<LINE>();
        *cells = with_one.without(crossing.cells) | (windows & crossing.held[1]).spread::<LINE>().spread::<LINE>();
    }
    cells
}

/// The bits of each cell's strongest threat, or with a `rank` of 1 its second strongest.
#[inline(always)]
fn rank_bits<P: Plane>(side: &Side<P>, rank: usize) -> [P; 3] {
    let odd = side.exactly(rank, TWO) | side.exactly(rank, THREE) | side.exactly(rank, FOUR);
    let high = side.threats[OPEN_THREE][rank];
    [odd, side.threats[OPEN_TWO][rank].without(high) | side.threats[OPEN_FOUR][rank], high]
}

/// The bits of how many stones touch each cell on two lines, up to 3.
#[inline(always)]
fn neighbours<P: Plane, const FIRST: usize, const SECOND: usize>(stones: P) -> [P; 2] {
    binary(at_least_of_four([
        stones.along::<FIRST, 1>(),
        stones.along::<FIRST, -1>(),
        stones.along::<SECOND, 1>(),
        stones.along::<SECOND, -1>(),
    ]))
}

/// `cells` without their rim.
#[inline(always)]
fn inner<P: Plane>(cells: P) -> P {
    cells & cells.along::<0, 1>() & cells.along::<0, -1>() & cells.along::<1, 1>() & cells.along::<1, -1>()
}

/// The two bits of a number, from the cells where it is at least 1, 2 and 3.
#[inline(always)]
fn binary<P: Plane>([one, two, three]: [P; 3]) -> [P; 2] {
    [one.without(two) | three, two]
}
