//! The shapes at every empty cell, kept up to date stone by stone.

use super::shape::{
    COMBINATIONS, EXACT_REACH, ExactTable, Shape, ShapeTable, TABLE_REACH, classify_both, reach, shape_table,
};
use super::{Gomoku, Rule, State};
use crate::bits::ones;
use crate::game::Seat;
use crate::word::Word;

/// A cell's combination for one player went from the first number to the second.
pub(super) type Change = (Seat, u16, u16);

#[derive(Clone)]
pub(super) struct Tracker<W, const LINES: usize, const WORDS: usize> {
    pub game: Gomoku<W, LINES, WORDS>,
    /// At most one of the two is there.
    table: Option<&'static ShapeTable>,
    exact_table: Option<&'static ExactTable>,
    numbers: &'static [u16; 1 << 16],
    stones: [[W; LINES]; 2],
    /// The Zobrist key of `stones`; `None` until the first position is seen.
    key: Option<u64>,
    /// For each cell, a byte of [`classify_both`] for each direction. The board has a margin here,
    /// so that no walk along a line needs to know where it ends.
    shapes: Vec<u32>,
    /// Where each cell is in `shapes`, and the step to the next bit of each of its lines.
    slots: Vec<u32>,
    steps: [isize; 4],
    /// Scratch: the old and new `shapes` of the cells that one stone changes.
    touched: Vec<[u32; 2]>,
    changes: Vec<Change>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> Tracker<W, LINES, WORDS> {
    pub fn new(game: &Gomoku<W, LINES, WORDS>) -> Self {
        let exact = game.rule == Rule::Exact;
        let margin = reach(game.connect, game.rule).max(if exact { EXACT_REACH } else { TABLE_REACH }) as usize;
        let cols = game.grid.cols;
        let stride = cols + margin;
        // A stone's own cell, all that it reaches on four lines, and a spare slot.
        let reached = 8 * margin + 2;
        Self {
            game: game.clone(),
            table: (!exact).then_some(game.connect).and_then(shape_table),
            exact_table: exact.then_some(game.connect).and_then(ExactTable::get),
            numbers: &COMBINATIONS.numbers,
            stones: [[W::ZERO; LINES]; 2],
            key: None,
            shapes: vec![0; (game.grid.rows + 2 * margin) * stride + margin],
            slots: (0..game.grid.cells())
                .map(|cell| ((cell / cols + margin) * stride + cell % cols + margin) as u32)
                .collect(),
            steps: [1, stride as isize, stride as isize + 1, 1 - stride as isize],
            touched: vec![[0; 2]; reached],
            changes: vec![(Seat::First, 0, 0); 2 * reached],
        }
    }

    /// The number of a cell's combination for `seat`, in the position followed last.
    #[inline(always)]
    pub fn combination(&self, cell: usize, seat: Seat) -> usize {
        number(self.numbers, self.shapes[self.slots[cell] as usize], seat).into()
    }

    /// Moves to `state`, and tells `changed` of every change on the way.
    #[inline(always)]
    pub fn follow(&mut self, state: &State<W, LINES, WORDS>, changed: impl FnMut(&[Change])) {
        self.follow_without(state, None, changed);
    }

    /// What a stone of `seat`'s on an empty cell would change in the position followed last.
    #[inline(always)]
    pub fn peek(&mut self, cell: usize, seat: Seat) -> &[Change] {
        let count = self.set::<false, false>(cell, Some(seat));
        &self.changes[..count]
    }

    /// As [`peek`](Self::peek), but it may leave out cells where no stone would make a three.
    #[inline(always)]
    pub fn peek_threats(&mut self, cell: usize, seat: Seat) -> &[Change] {
        let count = self.set::<false, true>(cell, Some(seat));
        &self.changes[..count]
    }

    /// Moves to `state` less its newest stone, telling `changed` of it, and returns the changes
    /// that the stone would add. A search asks about siblings in a row, and they share the first part.
    #[inline(always)]
    pub fn follow_parent(&mut self, state: &State<W, LINES, WORDS>, changed: impl FnMut(&[Change])) -> &[Change] {
        let cell = usize::from(state.last);
        let newest = self.game.owner(state, cell).map(|seat| (cell, seat));
        self.follow_without(state, newest, changed);
        match newest {
            Some((cell, seat)) => self.peek(cell, seat),
            None => &[],
        }
    }

    #[inline(always)]
    fn follow_without(
        &mut self,
        state: &State<W, LINES, WORDS>,
        left_out: Option<(usize, Seat)>,
        mut changed: impl FnMut(&[Change]),
    ) {
        let key = state.key ^ left_out.map_or(0, |(cell, seat)| self.game.lines.cells[cell].keys[seat.index()]);
        if self.key == Some(key) {
            return;
        }
        let first = self.key.replace(key).is_none();
        let cols = self.game.grid.cols;
        for row in 0..self.game.grid.rows {
            let differs = |seat: usize| self.stones[seat][row] ^ state.stones[seat][row];
            let mut stale = if first { self.game.lines.inside[row] } else { differs(0) | differs(1) }.wide();
            if let Some((cell, _)) = left_out.filter(|(cell, _)| (row * cols..(row + 1) * cols).contains(cell)) {
                let (bit, held) = (1 << (cell - row * cols), (self.stones[0][row] | self.stones[1][row]).wide());
                stale = if first { stale } else { stale & !bit | held & bit };
            }
            for cell in ones(stale).map(|col| row * cols + col) {
                let owner = self.game.owner(state, cell).filter(|&seat| left_out != Some((cell, seat)));
                let count = self.set::<true, false>(cell, owner);
                changed(&self.changes[..count]);
            }
        }
    }

    /// Lists in `changes` what giving `cell` this owner changes, and returns how many there are.
    /// The tracker itself changes only if `KEEP`.
    #[inline(always)]
    fn set<const KEEP: bool, const THREATS: bool>(&mut self, cell: usize, owner: Option<Seat>) -> usize {
        let (lines, connect, slot) = (&*self.game.lines, self.game.connect, self.slots[cell] as usize);
        let (shapes, touched) = (&mut self.shapes[..], &mut self.touched[..]);
        let (mut count, mut centre) = (0, 0);
        for direction in 0..4 {
            let place = lines.cells[cell].places[direction];
            let (line, bit, shift) = (usize::from(place.line), u32::from(place.bit), 8 * direction);
            let mut marks = [0; 2];
            for seat in Seat::BOTH {
                let stones =
                    self.stones[seat.index()][line].wide() & !(1 << bit) | u64::from(owner == Some(seat)) << bit;
                marks[seat.index()] = stones | !lines.inside[line].wide();
                if KEEP {
                    self.stones[seat.index()][line] = W::narrow(stones);
                }
            }
            let step = self.steps[direction];
            let mut visit = |offset: isize, both: u8| {
                if offset == 0 {
                    return centre |= u32::from(both) << shift;
                }
                let shapes = &mut shapes[slot.wrapping_add_signed(offset * step)];
                let now = *shapes & !(0xff << shift) | u32::from(both) << shift;
                // Written always and kept only if it differs, since a branch here is often mispredicted.
                touched[count] = [*shapes, now];
                count += usize::from(*shapes != now);
                if KEEP {
                    *shapes = now;
                }
            };
            if let Some(table) = self.table {
                // A line's top bits are off the board, so rotating them in marks its lower end too.
                let turn = bit.wrapping_sub(2 * TABLE_REACH);
                let (black, white) = (marks[0].rotate_right(turn), marks[1].rotate_right(turn) << 9);
                for from in 0..2 * TABLE_REACH + 1 {
                    let key = black >> from & 0x1ff | white >> from & 0x1ff << 9;
                    visit(from as isize - TABLE_REACH as isize, table[key as usize]);
                }
            } else if let Some(table) = self.exact_table {
                let [black, white] = marks.map(|marks| marks.rotate_right(bit.wrapping_sub(2 * EXACT_REACH)));
                for from in 0..2 * EXACT_REACH + 1 {
                    visit(from as isize - EXACT_REACH as isize, table.both(black >> from, white >> from));
                }
            } else {
                let reach = reach(connect, self.game.rule);
                for near in bit.saturating_sub(reach)..(bit + reach + 1).min(64) {
                    visit(near as isize - bit as isize, classify_both(marks, near, connect, self.game.rule));
                }
            }
        }
        touched[count] = [shapes[slot], centre];
        if KEEP {
            shapes[slot] = centre;
        }
        count += 1;
        if THREATS {
            for index in 0..std::mem::take(&mut count) {
                let [before, after] = touched[index];
                touched[count] = [before, after];
                count += usize::from(has_threat(before) | has_threat(after));
            }
        }
        let (changes, mut changed) = (&mut self.changes[..], 0);
        for &[before, after] in &touched[..count] {
            for seat in Seat::BOTH {
                let (old, new) = (number(self.numbers, before, seat), number(self.numbers, after, seat));
                changes[changed] = (seat, old, new);
                changed += usize::from(old != new);
            }
        }
        changed
    }
}

/// Whether any of the eight shapes is a three or more.
#[inline(always)]
fn has_threat(shapes: u32) -> bool {
    const CARRY: u32 = 0x0101_0101 * (16 - Shape::ClosedThree as u32);
    (((shapes & 0x0f0f_0f0f) + CARRY) | ((shapes >> 4 & 0x0f0f_0f0f) + CARRY)) & 0x1010_1010 != 0
}

#[inline(always)]
fn number(numbers: &[u16; 1 << 16], shapes: u32, seat: Seat) -> u16 {
    let nibbles = shapes >> (4 * seat.index()) & 0x0f0f_0f0f;
    numbers[usize::from((nibbles | nibbles >> 12) as u16)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Random};

    #[test]
    fn followed_shapes_are_those_of_the_whole_lines() {
        let mut random = Random::new(1);
        for (rule, connect) in
            [Rule::Freestyle, Rule::Exact].into_iter().flat_map(|rule| [3, 5, 6].map(|connect| (rule, connect)))
        {
            let game = <Gomoku>::new(4, 16, connect).unwrap().with_rule(rule);
            let (mut tracker, mut state, mut moves) = (Tracker::new(&game), game.empty_board(), Vec::new());
            for _ in 0..200 {
                game.moves(&state, &mut moves);
                if moves.is_empty() {
                    state = game.empty_board();
                } else {
                    game.play(&mut state, random.pick(&moves));
                }
                tracker.follow(&state, |_| {});
                for (cell, info) in game.lines.cells.iter().enumerate() {
                    let expected = info.places.map(|place| {
                        let line = usize::from(place.line);
                        let marks =
                            [0, 1].map(|seat| state.stones[seat][line].wide() | !game.lines.inside[line].wide());
                        classify_both(marks, place.bit.into(), game.connect, rule)
                    });
                    assert_eq!(tracker.shapes[tracker.slots[cell] as usize].to_le_bytes(), expected, "{}", game.spec());
                }
            }
        }
    }
}
