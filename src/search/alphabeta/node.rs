//! The recursion: principal variation search, failing soft.

use std::ops::Range;

use super::AlphaBeta;
use crate::game::{Action, Forcing, Game, Hints, Seat};
use crate::search::Meter;
use crate::search::score::{self, INFINITY, WIN};
use crate::search::transposition::Entry;
use crate::simd;

/// Threads divide the moves of nodes with at least this much depth left.
const DIVIDED_FROM: i32 = 4;

/// Alpha and beta. A score strictly between them is exact, and any other is a bound.
pub(super) type Window = (i32, i32);

impl<G: Game> AlphaBeta<G> {
    /// What `next` scores for `mover`, who has just moved, with `depth` plies still to go.
    #[inline(always)]
    pub(super) fn child(
        &mut self,
        next: &G::State,
        mover: Seat,
        depth: i32,
        ply: usize,
        (alpha, beta): Window,
        meter: &mut Meter,
    ) -> i32 {
        let Some(seat) = self.game.to_move(next) else { return score::finished(&self.game, next, mover) };
        let window = if seat == mover { (alpha, beta) } else { (-beta, -alpha) };
        let score = if depth == 1 && self.plain_frontier {
            self.frontier(next, seat, ply, window, meter)
        } else if depth > 0 {
            self.node(next, seat, depth, ply, window, meter)
        } else if self.switches.quiescence || self.switches.selective {
            self.quiesce(next, seat, depth, window, meter)
        } else {
            self.evaluate(next)
        };
        if seat == mover { score } else { -score }
    }

    /// As [`child`](Self::child), for a move that is expected to be no better than alpha: a null
    /// window, less `reduction` plies, shows that more cheaply.
    #[inline(always)]
    pub(super) fn scout(
        &mut self,
        next: &G::State,
        mover: Seat,
        (depth, mut reduction): (i32, i32),
        ply: usize,
        (alpha, beta): Window,
        meter: &mut Meter,
    ) -> i32 {
        let mut ceiling = if depth > 0 { alpha + 1 } else { beta };
        loop {
            let score = self.child(next, mover, depth - reduction, ply, (alpha, ceiling), meter);
            if score > alpha && reduction > 0 {
                reduction = 0;
            } else if score >= ceiling && score < beta {
                ceiling = beta;
            } else {
                return score;
            }
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, state: &G::State) -> i32 {
        self.unproved += 1;
        self.cache.get(|| self.game.key(state), || score::evaluated(self.guidance.value(state)))
    }

    fn node(
        &mut self,
        state: &G::State,
        mover: Seat,
        depth: i32,
        ply: usize,
        window: Window,
        meter: &mut Meter,
    ) -> i32 {
        let (switches, unproved) = (self.switches, self.unproved);
        let ((mut alpha, beta), is_null) = (window, window.0 + 1 == window.1);
        let key = if switches.tt { self.game.key(state) } else { 0 };
        let known = if switches.tt { self.table.get(key) } else { None };
        if let Some(entry) = known.filter(|entry| self.answers(entry, depth) && entry.settles(alpha, beta)) {
            self.unproved += u64::from(!entry.is_complete());
            return entry.score;
        }
        let (obliged, threatened) = self.is_threatened(state);
        if !obliged && let Some(win) = self.forced_win(state, depth, meter).filter(|&win| win >= beta) {
            return win;
        }
        if !threatened {
            if let Some(bound) = self.pruned(state, mover, depth, ply, window, meter) {
                return bound;
            }
            self.game.nearby_moves(state, switches.radius, &mut self.moves);
        }
        // ProbCut's shallow search may have found a move to try first.
        let known = known.or_else(|| (switches.probcut && switches.tt && depth > 2).then(|| self.table.get(key))?);
        let list = self.ordering.push(&self.moves);
        let hinted =
            known.filter(|_| switches.ordering).and_then(|entry| self.ordering.promote(list.start, entry.action));
        let (mut best, mut best_action) = (-INFINITY, self.ordering.action(list.start));
        let (mut index, mut put_off) = (list.start, Vec::new());
        loop {
            let tried = index - list.start;
            let listed = (index < list.end).then(|| self.next_move(state, mover, (depth, ply), &list, index, hinted));
            let late = switches.selective && switches.ordering && tried > 0 && best > -WIN;
            let listed = listed.map(|action| {
                (action, if late { self.reduction(depth, tried, self.ordering.priority(index)) } else { 0 })
            });
            let selective = &self.settings.selective;
            let listed = listed
                .filter(|&(_, reduction)| !(late && selective.drops(list.len(), tried, depth, reduction, is_null)));
            self.unproved += u64::from(listed.is_none() && index < list.end);
            let Some((action, reduction)) = listed.or_else(|| put_off.pop()) else { break };
            index += usize::from(listed.is_some());
            if !meter.step() {
                break;
            }
            let mut next = state.clone();
            self.game.play(&mut next, action);
            self.ordering.enter(action, ply);
            let left = depth - i32::from(!obliged && self.game.pass() != Some(action));
            let score = if tried == 0 {
                self.child(&next, mover, left, ply + 1, (alpha, beta), meter)
            } else {
                let claim = self.in_progress.as_ref().filter(|_| depth >= DIVIDED_FROM);
                let claim = claim.map(|in_progress| (in_progress.clone(), self.game.key(&next)));
                if listed.is_some() && claim.as_ref().is_some_and(|(in_progress, key)| in_progress.contains(*key)) {
                    put_off.insert(0, (action, reduction));
                    continue;
                }
                claim.iter().for_each(|(in_progress, key)| in_progress.enter(*key));
                let reduction = if is_null { reduction } else { reduction - selective.open_window_plies };
                let depths = (left, reduction.min(left - selective.reduced_depth).max(0));
                let score = self.scout(&next, mover, depths, ply + 1, (alpha, beta), meter);
                claim.iter().for_each(|(in_progress, key)| in_progress.leave(*key));
                score
            };
            if score > best {
                (best, best_action, alpha) = (score, action, alpha.max(score));
                if score >= beta {
                    self.ordering.reward(list.start..list.start + tried, action, mover, depth, ply);
                    break;
                }
            }
        }
        self.ordering.pop(list);
        if unproved == self.unproved && !threatened && best < beta && best.abs() < WIN && self.radius_hides_moves(state)
        {
            self.unproved += 1;
        }
        if switches.tt && !meter.is_spent() {
            // Upper bounds say little about which move is best.
            if best <= window.0 && self.settings.ordering.keep_table_move {
                best_action = known.map_or(Action::MAX, |entry| entry.action);
            }
            self.table.put(key, Entry::new(best, window, best_action, depth as u8, unproved == self.unproved));
        }
        best
    }

    /// Whether the mover's moves are obligatory, and whether they are at least few answers to a threat.
    /// If so, they are in `self.moves`.
    #[inline(always)]
    pub(super) fn is_threatened(&mut self, state: &G::State) -> (bool, bool) {
        let obliged =
            self.switches.selective && self.game.hints().forcing(state, &mut self.moves) == Forcing::Obligatory;
        (obliged, obliged || (self.switches.selective && self.game.hints().answers(state, &mut self.moves)))
    }

    /// Brings the best of the moves that are left to `index` of their list, and returns it. `hinted` is
    /// where the table's move was, which now starts the list. That often cuts off, and then the others need no ranks.
    #[inline(always)]
    fn next_move(
        &mut self,
        state: &G::State,
        mover: Seat,
        (depth, ply): (i32, usize),
        list: &Range<usize>,
        index: usize,
        hinted: Option<usize>,
    ) -> Action {
        let first_ranked = list.start + usize::from(hinted.is_some());
        if !self.switches.ordering || index < first_ranked || index + 1 == list.end {
            return self.ordering.action(index);
        }
        if index == first_ranked {
            // At depth 1, ranking the moves costs more than it prunes.
            let depth = (depth > 1 || self.settings.selective.is_wide(list.len())).then_some(depth);
            if self.switches.selective {
                // A move's probability depends on all the others, the table's too. The cache needs the game's order.
                let hinted = hinted.unwrap_or(list.start);
                self.ordering.swap(list.start, hinted);
                self.rank(state, mover, list.start, depth, ply);
                self.ordering.swap(list.start, hinted);
            } else {
                self.rank(state, mover, index, depth, ply);
            }
        }
        self.ordering.pick(index)
    }

    /// A node just above the leaves, where they are few and cheap: the table and a sorted list
    /// would cost more than they save, so it only tries the killers first.
    fn frontier(&mut self, state: &G::State, mover: Seat, ply: usize, (alpha, beta): Window, meter: &mut Meter) -> i32 {
        simd::widest(
            #[inline(always)]
            || {
                if let Some(bound) = self.frontier_cut(state, (alpha, beta)) {
                    return bound;
                }
                self.game.moves(state, &mut self.moves);
                if self.switches.ordering {
                    self.ordering.killers_first(&mut self.moves, ply);
                }
                let mut best = -INFINITY;
                for index in 0..self.moves.len() {
                    let (action, mut next) = (self.moves[index], state.clone());
                    if !meter.step() {
                        break;
                    }
                    self.game.play(&mut next, action);
                    best = best.max(match self.game.to_move(&next) {
                        // A pass is the only move, so the list is free again.
                        _ if self.game.pass() == Some(action) => {
                            self.child(&next, mover, 1, ply + 1, (alpha, beta), meter)
                        }
                        None => score::finished(&self.game, &next, mover),
                        Some(seat) if seat == mover => self.evaluate(&next),
                        Some(_) => -self.evaluate(&next),
                    });
                    if best >= beta {
                        self.ordering.note_killer(action, ply);
                        break;
                    }
                }
                best
            },
        )
    }

    /// Whether an entry may stand for a search of this depth. A deeper one knows more, but would
    /// give a value other than minimax's.
    #[inline(always)]
    fn answers(&self, entry: &Entry, depth: i32) -> bool {
        let stored = i32::from(entry.depth);
        stored == depth || if stored < depth { entry.is_complete() } else { self.switches.selective }
    }

    /// Follows forcing moves; without quiescence, only obligatory ones. `depth` counts the optional ones so far, down from 0.
    fn quiesce(&mut self, state: &G::State, mover: Seat, depth: i32, (alpha, beta): Window, meter: &mut Meter) -> i32 {
        let optional = self.game.hints().forcing(state, &mut self.moves) == Forcing::Optional;
        let mut best = if optional { self.evaluate(state) } else { -INFINITY };
        if optional
            && best < beta
            && !self.moves.is_empty()
            && let Some(win) = self.forced_win(state, 0, meter)
        {
            return win;
        }
        if optional
            && (best >= beta || !self.switches.quiescence || depth <= -self.settings.quiescence.quiescence_threats)
        {
            return best;
        }
        let list = self.ordering.push(&self.moves);
        for index in list.clone() {
            if best >= beta || !meter.step() {
                break;
            }
            let mut next = state.clone();
            self.game.play(&mut next, self.ordering.action(index));
            best = best.max(self.child(&next, mover, depth - i32::from(optional), 0, (alpha.max(best), beta), meter));
        }
        self.ordering.pop(list);
        best
    }

    pub(super) fn radius_hides_moves(&mut self, state: &G::State) -> bool {
        self.game.has_radius() && {
            self.game.nearby_moves(state, self.switches.radius, &mut self.moves);
            let near = self.moves.len();
            self.game.moves(state, &mut self.moves);
            near < self.moves.len()
        }
    }
}
