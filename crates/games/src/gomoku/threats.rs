//! Threats read straight from the lines, for any length of winning line: what searches use
//! whatever their evaluation.

use super::{Gomoku, Rule, State};
use crate::bits::ones;
use crate::game::{Action, Forcing, Seat};
use crate::simd;
use crate::word::Word;

/// What a window that lacks 1, 2 or 3 stones adds to the rank of its cells, if it is the mover's
/// and if it is the opponent's.
const RANKS: [[i16; 3]; 2] = [[4000, 40, 6], [600, 30, 3]];

/// A player with more windows that lack two stones than this is not analysed.
const MOST_FOURS: usize = 32;

/// A player's windows that lack two stones. A stone on either gap threatens to win on the other.
struct Fours {
    /// In pairs.
    gaps: [Action; 2 * MOST_FOURS],
    count: usize,
}

impl Fours {
    fn is_complete(&self) -> bool {
        self.count <= self.gaps.len()
    }

    fn gaps(&self) -> &[Action] {
        self.gaps.get(..self.count).unwrap_or_default()
    }

    /// Where a stone on `cell` would threaten to win.
    fn winning_cells_after(&self, cell: Action) -> impl Iterator<Item = Action> {
        let gaps = self.gaps();
        (0..gaps.len()).filter(move |&at| gaps[at] == cell).map(|at| gaps[at ^ 1])
    }

    /// The cells where a stone would threaten to win in two places.
    fn double_fours(&self) -> impl Iterator<Item = Action> {
        let gaps = self.gaps();
        let is_double =
            move |at: &usize| (0..*at).any(|other| gaps[other] == gaps[*at] && gaps[other ^ 1] != gaps[at ^ 1]);
        (0..gaps.len()).filter(is_double).map(|at| gaps[at])
    }
}

#[inline(always)]
fn lacking<W: Word, const N: usize, const L: usize>(
    own: &[W; L],
    empty: &[W; L],
    connect: u32,
    rule: Rule,
) -> [[W; L]; N] {
    let (mut all, overlines) = ([[W::ZERO; L]; N], if rule == Rule::Exact { !W::ZERO } else { W::ZERO });
    for line in 0..L {
        let (own, empty) = (own[line], empty[line]);
        let (mut full, mut lacking) = (!((own << 1 | own >> (connect - 1) >> 1) & overlines), [W::ZERO; N]);
        for offset in 0..connect {
            let (own, empty) = (own >> offset, empty >> offset);
            for n in (0..N).rev() {
                lacking[n] = lacking[n] & own | if n == 0 { full } else { lacking[n - 1] } & empty;
            }
            full &= own;
        }
        for n in 0..N {
            all[n][line] = lacking[n];
        }
    }
    all
}

impl<W: Word, const LINES: usize, const WORDS: usize> Gomoku<W, LINES, WORDS> {
    /// For each `n` from 1 to `N`, the windows of a winning line's length that hold only `seat`'s
    /// stones and exactly `n` empty cells. A window is marked at its lowest bit. Under the exact
    /// rule, one that touches another stone of `seat`'s could only make an overline, and is left out.
    #[inline(always)]
    pub(super) fn windows<const N: usize>(&self, state: &State<W, LINES, WORDS>, seat: Seat) -> [[W; LINES]; N] {
        let mut empty = self.lines.inside;
        for (line, empty) in empty.iter_mut().enumerate() {
            *empty &= !(state.stones[0][line] | state.stones[1][line]);
        }
        self.windows_on(&state.stones[seat.index()], &empty)
    }

    /// As [`windows`](Self::windows), on any lines.
    #[inline(always)]
    pub(super) fn windows_on<const N: usize, const L: usize>(&self, own: &[W; L], empty: &[W; L]) -> [[W; L]; N] {
        match self.connect {
            // As a constant, it unrolls the loop.
            5 => lacking(own, empty, 5, self.rule),
            connect if connect <= W::BITS => lacking(own, empty, connect, self.rule),
            _ => [[W::ZERO; L]; N],
        }
    }

    #[inline(always)]
    pub(super) fn empty_on(&self, state: &State<W, LINES, WORDS>, line: usize) -> W {
        self.lines.inside[line] & !(state.stones[0][line] | state.stones[1][line])
    }

    /// Visits each empty cell of each window.
    #[inline(always)]
    pub(super) fn each_gap(&self, state: &State<W, LINES, WORDS>, windows: &[W; LINES], mut visit: impl FnMut(usize)) {
        if windows.iter().fold(W::ZERO, |any, &starts| any | starts) == W::ZERO {
            return;
        }
        for (chunk, windows) in windows.chunks(64).enumerate() {
            let occupied = windows
                .iter()
                .enumerate()
                .fold(0, |occupied, (at, &starts)| occupied | u64::from(starts != W::ZERO) << at);
            for at in ones(occupied) {
                let line = chunk * 64 + at;
                for start in ones(windows[at].wide()) {
                    let gaps = ((1 << self.connect) - 1) << start & self.empty_on(state, line).wide();
                    ones(gaps).for_each(|bit| visit(self.lines.cell(line, bit)));
                }
            }
        }
    }

    /// A win if there is one; else a block of the opponent's win; else the moves that threaten to win.
    pub(super) fn forcing_moves(&self, state: &State<W, LINES, WORDS>, moves: &mut Vec<Action>) -> Forcing {
        moves.clear();
        simd::widest(
            #[inline(always)]
            || {
                let [wins, threats] = self.windows(state, state.mover);
                self.each_gap(state, &wins, |cell| moves.push(cell as Action));
                if moves.is_empty() {
                    let [losses] = self.windows(state, state.mover.other());
                    self.each_gap(state, &losses, |cell| moves.push(cell as Action));
                }
                if !moves.is_empty() {
                    // One winning move is enough. With two cells to block, the game is lost either way.
                    moves.truncate(1);
                    return Forcing::Obligatory;
                }
                self.each_gap(state, &threats, |cell| moves.push(cell as Action));
                moves.sort_unstable();
                moves.dedup();
                Forcing::Optional
            },
        )
    }

    /// A move that makes two fours, if there is one. Else, if the opponent has such moves, the
    /// cells that stop them all and the mover's own fours.
    pub(super) fn answer_threats(&self, state: &State<W, LINES, WORDS>, moves: &mut Vec<Action>) -> bool {
        let [own, opponent] = simd::widest(
            #[inline(always)]
            || [self.fours(state, state.mover), self.fours(state, state.mover.other())],
        );
        moves.clear();
        if let Some(win) = own.double_fours().next() {
            moves.push(win);
            return true;
        }
        let Some(threat) = opponent.double_fours().next().filter(|_| own.is_complete() && opponent.is_complete())
        else {
            return false;
        };
        let stops = |cell: Action, threat: Action| {
            cell == threat || opponent.winning_cells_after(threat).any(|gap| gap == cell)
        };
        let near = opponent.winning_cells_after(threat).chain([threat]);
        moves.extend(near.filter(|&cell| opponent.double_fours().all(|threat| stops(cell, threat))));
        moves.extend(own.gaps());
        if moves.is_empty() {
            moves.push(threat);
        }
        moves.sort_unstable();
        moves.dedup();
        true
    }

    #[inline(always)]
    fn fours(&self, state: &State<W, LINES, WORDS>, seat: Seat) -> Fours {
        let (mut fours, [_, windows]) = (Fours { gaps: [0; 2 * MOST_FOURS], count: 0 }, self.windows(state, seat));
        self.each_gap(state, &windows, |cell| {
            fours.gaps[fours.count % (2 * MOST_FOURS)] = cell as Action;
            fours.count += 1;
        });
        fours
    }

    /// Ranks cells by the nearly full windows that they lie in.
    pub(super) fn rank_by_threats(&self, state: &State<W, LINES, WORDS>, moves: &[Action], ranks: &mut Vec<i32>) {
        let mut by_cell = [[0i16; 64]; WORDS];
        let by_cell = by_cell.as_flattened_mut();
        simd::widest(
            #[inline(always)]
            || {
                for (seat, ranks) in [state.mover, state.mover.other()].into_iter().zip(RANKS) {
                    for (windows, rank) in self.windows::<3>(state, seat).iter().zip(ranks) {
                        self.each_gap(state, windows, |cell| by_cell[cell] = (by_cell[cell] + rank).min(10_000));
                    }
                }
            },
        );
        ranks.clear();
        ranks.extend(moves.iter().map(|&action| i32::from(by_cell[usize::from(action)])));
    }
}
