//! The shapes at every empty cell, kept up to date stone by stone.

use super::shape::{COMBINATIONS, Classifier};
use super::{Gomoku, State};
use crate::bits::ones;
use crate::game::Seat;
use crate::games::word::Word;

/// A cell's combination for one player went from the first number to the second.
pub(super) type Change = (Seat, u16, u16);

#[derive(Clone)]
pub(super) struct Tracker<W, const LINES: usize, const WORDS: usize> {
    pub game: Gomoku<W, LINES, WORDS>,
    classifier: Classifier,
    numbers: &'static [u16; 1 << 16],
    stones: [[W; LINES]; 2],
    /// The Zobrist key of `stones`; `None` until the first position is seen.
    key: Option<u64>,
    /// For each cell and player, the four shapes as nibbles; 0 at a stone.
    shapes: Vec<[u16; 2]>,
    changes: Vec<Change>,
}

impl<W: Word, const LINES: usize, const WORDS: usize> Tracker<W, LINES, WORDS> {
    pub fn new(game: &Gomoku<W, LINES, WORDS>) -> Self {
        Self {
            game: game.clone(),
            classifier: Classifier::new(game.connect),
            numbers: &COMBINATIONS.numbers,
            stones: [[W::ZERO; LINES]; 2],
            key: None,
            shapes: vec![[0; 2]; game.grid.cells()],
            // Both players at the cell and at all that it reaches on four lines, and a spare slot.
            changes: vec![(Seat::First, 0, 0); 16 * game.connect as usize],
        }
    }

    /// The number of a cell's combination for `seat`, in the position followed last.
    #[inline(always)]
    pub fn combination(&self, cell: usize, seat: Seat) -> usize {
        self.numbers[usize::from(self.shapes[cell][seat.index()])].into()
    }

    /// Moves to `state`, and tells `changed` of every change on the way.
    #[inline(always)]
    pub fn follow(&mut self, state: &State<W, LINES, WORDS>, changed: impl FnMut(&[Change])) {
        self.follow_without(state, None, changed);
    }

    /// Moves to `state` less its newest stone, telling `changed` of it, and returns the changes
    /// that the stone would add. A search asks about siblings in a row, and they share the first part.
    #[inline(always)]
    pub fn follow_parent(&mut self, state: &State<W, LINES, WORDS>, changed: impl FnMut(&[Change])) -> &[Change] {
        let cell = usize::from(state.last);
        let newest = self.game.owner(state, cell).map(|seat| (cell, seat));
        self.follow_without(state, newest, changed);
        let count = newest.map_or(0, |(cell, seat)| self.set::<false>(cell, Some(seat)));
        &self.changes[..count]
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
                let count = self.set::<true>(cell, owner);
                changed(&self.changes[..count]);
            }
        }
    }

    /// Lists in `changes` what giving `cell` this owner changes, and returns how many there are.
    /// The tracker itself changes only if `KEEP`.
    #[inline(always)]
    fn set<const KEEP: bool>(&mut self, cell: usize, owner: Option<Seat>) -> usize {
        let (lines, reach) = (&*self.game.lines, self.game.connect - 1);
        let (mut count, mut centre) = (0, [0; 2]);
        let mut update = |shapes: &mut [u16; 2], now: [u16; 2]| {
            for seat in Seat::BOTH {
                let [old, new] = [*shapes, now].map(|shapes| self.numbers[usize::from(shapes[seat.index()])]);
                // Written always and kept only if it differs, since a branch here would be a coin toss.
                self.changes[count] = (seat, old, new);
                count += usize::from(old != new);
            }
            if KEEP {
                *shapes = now;
            }
        };
        for (direction, place) in lines.cells[cell].places.into_iter().enumerate() {
            let (line, bit, shift) = (usize::from(place.line), u32::from(place.bit), 4 * direction);
            let own = Seat::BOTH.map(|seat| {
                self.stones[seat.index()][line].wide() & !(1 << bit) | u64::from(owner == Some(seat)) << bit
            });
            let inside = lines.inside[line].wide();
            let shapes_at =
                |bit: u32| [0, 1].map(|seat| self.classifier.shape(own[seat], inside & !own[1 - seat], bit) << shift);
            let reached = (u64::MAX << bit.saturating_sub(reach)) & (u64::MAX >> 63u32.saturating_sub(bit + reach));
            for near in ones(reached & inside & !(own[0] | own[1] | 1 << bit)) {
                let (shapes, here) = (&mut self.shapes[lines.cell(line, near)], shapes_at(near as u32));
                update(shapes, [0, 1].map(|seat| shapes[seat] & !(15 << shift) | here[seat]));
            }
            if owner.is_none() {
                let here = shapes_at(bit);
                centre = [centre[0] | here[0], centre[1] | here[1]];
            }
            if KEEP {
                (0..2).for_each(|seat| self.stones[seat][line] = W::narrow(own[seat]));
            }
        }
        update(&mut self.shapes[cell], centre);
        count
    }
}
