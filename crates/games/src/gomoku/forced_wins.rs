//! Threat-space search (Allis, 1994): victory by continuous fours, and by continuous threats, which
//! may be open threes too. Each threat after the first must lie on a line with the one before it.

use super::{Gomoku, State};
use crate::bits::ones;
use crate::game::{Action, Forcing, Game, Hints, Seat};
use crate::simd;
use crate::word::Word;

/// Distinct cells. Any past its capacity are dropped, which can only hide a win.
struct Cells {
    cells: [Action; 31],
    count: u16,
}

impl Cells {
    const NONE: Self = Self { cells: [0; 31], count: 0 };

    /// A cell that is added again lies on two threats, and moves to the front.
    #[inline(always)]
    fn add(&mut self, cell: usize) {
        let count = usize::from(self.count);
        match self.cells[..count].iter().position(|&known| usize::from(known) == cell) {
            Some(at) => self.cells.swap(0, at),
            None if count < self.cells.len() => (self.cells[count], self.count) = (cell as Action, self.count + 1),
            None => {}
        }
    }

    #[inline(always)]
    fn list(&self) -> &[Action] {
        &self.cells[..usize::from(self.count)]
    }
}

/// Each search returns the plies of the win that it finds.
impl<W: Word, const LINES: usize, const WORDS: usize> Gomoku<W, LINES, WORDS> {
    /// The mover attacks, by fours and up to `threes` threes, after its `last` threat. Nobody has a four.
    pub(super) fn attack(
        &self,
        state: &State<W, LINES, WORDS>,
        threes: u32,
        last: Option<Action>,
        nodes: &mut u32,
    ) -> Option<u32> {
        let mut threats = Cells::NONE;
        simd::widest(
            #[inline(always)]
            || self.each_gap(state, &self.windows::<2>(state, state.mover)[1], |cell| threats.add(cell)),
        );
        if let win @ Some(_) = self.by_fours(state, threats.list(), nodes) {
            return win;
        }
        let threes = threes.checked_sub(1)?;
        simd::widest(
            #[inline(always)]
            || {
                // A three is open only if two neighbouring windows hold it.
                let open = self.windows::<3>(state, state.mover)[2].map(|starts| starts & starts >> 1);
                for (line, starts) in open.into_iter().enumerate().filter(|&(_, starts)| starts != W::ZERO) {
                    let shared = (1..self.connect).fold(0, |cells, offset| cells | starts.wide() << offset);
                    ones(shared & self.empty_on(state, line).wide())
                        .for_each(|bit| threats.add(self.lines.cell(line, bit)));
                }
            },
        );
        let mut related =
            threats.list().iter().filter(|&&cell| last.is_none_or(|last| self.share_a_window(cell, last)));
        related.find_map(|&cell| Some(1 + self.defend(&self.after(state, cell, nodes)?, threes, cell, nodes)?))
    }

    /// The mover defends, and must lose whatever it does.
    fn defend(&self, state: &State<W, LINES, WORDS>, threes: u32, last: Action, nodes: &mut u32) -> Option<u32> {
        let (mut answers, mut forced) = (Vec::new(), Vec::new());
        if self.forcing(state, &mut answers) == Forcing::Optional && !self.answers(state, &mut answers) {
            return None;
        }
        answers.into_iter().try_fold(0, |longest, answer| {
            let next = self.after(state, answer, nodes)?;
            let plies = if self.forcing(&next, &mut forced) == Forcing::Optional {
                self.attack(&next, threes, Some(last), nodes)?
            } else {
                let mut next = next;
                self.play(&mut next, forced[0]);
                match self.to_move(&next) {
                    Some(_) => 1 + self.defend(&next, threes, last, nodes)?,
                    None => u32::try_from(self.score(&next).margin(state.mover.other())).ok().filter(|&won| won > 0)?,
                }
            };
            Some(longest.max(1 + plies))
        })
    }

    /// The position after a move, if a node is left and the game goes on.
    fn after(&self, state: &State<W, LINES, WORDS>, action: Action, nodes: &mut u32) -> Option<State<W, LINES, WORDS>> {
        *nodes = nodes.checked_sub(1)?;
        let mut next = state.clone();
        self.play(&mut next, action);
        self.to_move(&next).map(|_| next)
    }

    fn share_a_window(&self, a: Action, b: Action) -> bool {
        let [a, b] = [a, b].map(|cell| self.lines.cells[usize::from(cell)].places);
        a.iter().zip(b).any(|(a, b)| a.line == b.line && u32::from(a.bit.abs_diff(b.bit)) < self.connect)
    }

    /// The mover wins by fours alone, starting on one of `tries`. If the opponent has a four, that is its block.
    fn by_fours(&self, state: &State<W, LINES, WORDS>, tries: &[Action], nodes: &mut u32) -> Option<u32> {
        let (attacker, defender) = (state.mover, state.mover.other());
        for &cell in tries.iter().filter(|&&cell| self.owner(state, cell.into()).is_none()) {
            *nodes = nodes.checked_sub(1)?;
            let mut next = state.clone();
            let [fives, fours] = self.place_and_look(&mut next, cell, attacker);
            let &[block] = fives.list() else {
                if fives.count > 1 {
                    return Some(3);
                }
                continue;
            };
            let [counters] = self.place_and_look(&mut next, block, defender);
            let tries = if counters.count == 0 { fours.list() } else { counters.list() };
            if counters.count < 2
                && let Some(plies) = self.by_fours(&next, tries, nodes)
            {
                return Some(2 + plies);
            }
        }
        None
    }

    /// Places a stone, and lists the cells on its lines where `seat` would then make five, and a four.
    #[inline(always)]
    fn place_and_look<const N: usize>(
        &self,
        state: &mut State<W, LINES, WORDS>,
        cell: Action,
        seat: Seat,
    ) -> [Cells; N] {
        self.place(state, cell.into(), seat);
        let lines = self.lines.cells[usize::from(cell)].places.map(|place| usize::from(place.line));
        let (own, empty) =
            (lines.map(|line| state.stones[seat.index()][line]), lines.map(|line| self.empty_on(state, line)));
        let mut found = [Cells::NONE; N];
        for (cells, windows) in found.iter_mut().zip(self.windows_on::<N, 4>(&own, &empty)) {
            for at in (0..4).filter(|&at| windows[at] != W::ZERO) {
                let covered = (0..self.connect).fold(0, |covered, offset| covered | windows[at].wide() << offset);
                ones(covered & empty[at].wide()).for_each(|bit| cells.add(self.lines.cell(lines[at], bit)));
            }
        }
        found
    }
}
