//! One player's threat maps: what a stone would make at each empty cell, and which of those cells share a window.
//!
//! A window is five cells in a line where the player can still win, and is marked at its middle. Two neighbouring windows
//! are open if they hold the same stones, so that both their outer ends are empty.

use super::plane::Plane;

/// What a stone would make on one line, weakest first. 0 is anything at all.
pub(super) const TWO: usize = 1;
pub(super) const OPEN_TWO: usize = 2;
pub(super) const THREE: usize = 3;
pub(super) const OPEN_THREE: usize = 4;
pub(super) const FOUR: usize = 5;
pub(super) const OPEN_FOUR: usize = 6;
const THREATS: usize = 7;

/// The maps of one of the four directions.
#[derive(Clone, Copy)]
pub(super) struct Line<P> {
    /// By their number of stones.
    pub windows: [P; 5],
    pub open: [P; 4],
    /// The cells where a stone makes at least each threat.
    pub makes: [P; THREATS],
    /// The cells where it makes a two, and a three, that is open in more than one way.
    pub wide: [P; 2],
    /// The cells next to one of the player's stones.
    pub touching: P,
}

/// For the cells where a stone makes at least some threat on another line.
#[derive(Clone, Copy)]
pub(super) struct Crossing<P> {
    pub cells: P,
    /// The middles of five cells that hold at least one of them, two, and three.
    pub held: [P; 3],
}

pub(super) struct Side<P> {
    pub lines: [Line<P>; 4],
    /// The cells where a stone makes at least each threat on one line or more, on two, and on three.
    pub threats: [[P; 3]; THREATS],
    /// For each threat from an open two to a four, by line.
    crossings: [[Crossing<P>; 4]; 4],
}

impl<P: Plane> Side<P> {
    /// Room for the maps, with `any` in every place. They are too large to move for each position.
    pub fn new(any: P) -> Self {
        let line = Line { windows: [any; 5], open: [any; 4], makes: [any; THREATS], wide: [any; 2], touching: any };
        let crossing = Crossing { cells: any, held: [any; 3] };
        Self { lines: [line; 4], threats: [[any; 3]; THREATS], crossings: [[crossing; 4]; 4] }
    }

    /// Under the `exact` rule, a window that touches another of the player's stones is dead.
    #[inline(always)]
    pub fn read(&mut self, own: P, empty: P, exact: bool) {
        let [a, b, c, d] = &mut self.lines;
        a.read::<0>(own, empty, exact);
        b.read::<1>(own, empty, exact);
        c.read::<2>(own, empty, exact);
        d.read::<3>(own, empty, exact);
        self.threats[0] = [empty; 3];
        for threat in TWO..THREATS {
            let [a, b, c, d] = [a.makes[threat], b.makes[threat], c.makes[threat], d.makes[threat]];
            self.threats[threat] = at_least_of_four([a, b, c, d]);
            if let OPEN_TWO..=FOUR = threat {
                let crossings = &mut self.crossings[threat - OPEN_TWO];
                crossings[0] = Crossing::new::<0>(b | (c | d));
                crossings[1] = Crossing::new::<1>(a | (c | d));
                crossings[2] = Crossing::new::<2>((a | b) | d);
                crossings[3] = Crossing::new::<3>((a | b) | c);
            }
        }
    }

    #[inline(always)]
    pub fn crossing(&self, line: usize, threat: usize) -> &Crossing<P> {
        &self.crossings[threat - OPEN_TWO][line]
    }

    /// The cells whose strongest threat is this one, or with a `rank` of 1 their second strongest.
    #[inline(always)]
    pub fn exactly(&self, rank: usize, threat: usize) -> P {
        match self.threats.get(threat + 1) {
            Some(stronger) => self.threats[threat][rank].without(stronger[rank]),
            None => self.threats[threat][rank],
        }
    }
}

impl<P: Plane> Line<P> {
    #[inline(always)]
    fn read<const LINE: usize>(&mut self, own: P, empty: P, exact: bool) {
        let stones = five::<P, LINE>(own);
        let [a, b, c, d, e] = five::<P, LINE>(own | empty);
        let mut live = a & b & c & d & e;
        if exact {
            live = live.without(stones[0].along::<LINE, -1>() | stones[4].along::<LINE, 1>());
        }
        let [one, two, three, four] = at_least_of_five(stones);
        let Self { windows, open, makes, wide, touching } = self;
        windows[0] = live.without(one);
        windows[1] = live & one.without(two);
        windows[2] = live & two.without(three);
        windows[3] = live & three.without(four);
        windows[4] = live & four;
        for count in 0..4 {
            let first = (windows[count] & windows[count].along::<LINE, 1>()).without(stones[0]);
            let second = first.along::<LINE, -1>();
            open[count] = first | second;
            if let 1 | 2 = count {
                wide[count - 1] = (first & second).spread::<LINE>() & empty;
            }
        }
        // One more spread of each of these gives the cells of its windows, or those that two open ones share.
        let fours = windows[3].spread::<LINE>();
        let threes = fours | windows[2].spread::<LINE>();
        makes[TWO] = (threes | windows[1].spread::<LINE>()).spread::<LINE>() & empty;
        makes[OPEN_TWO] = (threes | open[1]).spread::<LINE>() & empty;
        makes[THREE] = threes.spread::<LINE>() & empty;
        makes[OPEN_THREE] = (fours | open[2]).spread::<LINE>() & empty;
        makes[FOUR] = fours.spread::<LINE>() & empty;
        makes[OPEN_FOUR] = open[3].spread::<LINE>() & empty;
        *touching = stones[1] | stones[3];
    }
}

impl<P: Plane> Crossing<P> {
    #[inline(always)]
    fn new<const LINE: usize>(cells: P) -> Self {
        let [one, two, three, _] = at_least_of_five(five::<P, LINE>(cells));
        Self { cells, held: [one, two, three] }
    }
}

/// Each of a window's five cells, as seen from its middle.
#[inline(always)]
fn five<P: Plane, const LINE: usize>(cells: P) -> [P; 5] {
    [cells.along::<LINE, -2>(), cells.along::<LINE, -1>(), cells, cells.along::<LINE, 1>(), cells.along::<LINE, 2>()]
}

/// The cells in at least one of the planes, in two, and in three.
#[inline(always)]
pub(super) fn at_least_of_four<P: Plane>([a, b, c, d]: [P; 4]) -> [P; 3] {
    let (first, second, pair) = (a | b, c | d, (a & b) | (c & d));
    [first | second, pair | (first & second), pair & first & second]
}

#[inline(always)]
fn at_least_of_five<P: Plane>([a, b, c, d, e]: [P; 5]) -> [P; 4] {
    let [one, two, three] = at_least_of_four([a, b, c, d]);
    [one | e, two | (one & e), three | (two & e), (a & b & c & d) | (three & e)]
}
