//! Alpha-beta search for two-player games. This file deepens at the root; `node` is the recursion.

mod node;
mod ordering;
mod selective;

use self::ordering::Ordering;
use super::score::{self, DEEPEST, INFINITY, SearchResult};
use super::transposition::TranspositionTable;
use super::{Budget, Guidance, Meter, best_solver, solve_move};
use crate::game::{Action, Forcing, Game, Seat, Solver, Unit, Value};
use crate::{Result, Stop};

/// About how fast a search runs, for sizing its table.
const NODES_PER_MICROSECOND: u64 = 8;
/// Before a solve that may run out of budget, one part in this many goes to an ordinary search.
const FALLBACK_PARTS: u32 = 4;

/// The techniques that alpha-beta uses. Under the defaults, with a radius of 0, it returns exactly
/// minimax's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switches {
    /// Remember positions in a transposition table.
    pub tt: bool,
    /// Try likely moves first.
    pub ordering: bool,
    /// Follow forcing moves past the last ply.
    pub quiescence: bool,
    /// Cut off where even passing would be good enough. Ignored where that is unsound.
    pub nullmove: bool,
    /// Search late moves less deeply or not at all, cut off where the evaluation is far ahead, and
    /// answer threats alone: obligatory moves at no cost in depth.
    pub selective: bool,
    /// Solve positions with at most this many plies remaining.
    pub solve: usize,
    /// See [`Game::nearby_moves`].
    pub radius: usize,
}

impl Default for Switches {
    fn default() -> Self {
        Self { tt: true, ordering: true, quiescence: false, nullmove: false, selective: false, solve: 0, radius: 2 }
    }
}

/// An alpha-beta searcher with its scratch. Positions given to it must be unfinished. Once the stop
/// flag is raised it soon returns a legal move whose value means nothing.
pub(crate) struct AlphaBeta<G: Game> {
    game: G,
    guidance: Guidance<G>,
    /// The prior, if there is one, orders the moves of nodes with at least this much depth left.
    pub priors_from: i32,
    pub switches: Switches,
    solver: Option<Box<dyn Solver<G>>>,
    table: TranspositionTable,
    ordering: Ordering,
    /// The root's moves, best first, with their scores at the last depth.
    root: Vec<(Action, i32)>,
    /// What the last call of `move_values` found for each move, best first.
    pub move_results: Vec<SearchResult>,
    /// Each root move's priority, by action.
    root_priorities: Vec<i32>,
    logit_score: Option<f32>,
    /// Whether nodes just above the leaves need none of the techniques.
    plain_frontier: bool,
    /// Counts whatever keeps a value from being a proof: evaluated leaves, and moves left out.
    unproved: u64,
    moves: Vec<Action>,
    ranks: Vec<i32>,
    logits: Vec<f32>,
}

impl<G: Game> AlphaBeta<G> {
    pub fn new(game: G, guidance: Guidance<G>, switches: Switches) -> Self {
        let ordering = Ordering::new(game.actions());
        let (table, root, moves, ranks, logits) = Default::default();
        Self {
            root_priorities: vec![0; game.actions()],
            logit_score: selective::logit_score(guidance.unit()),
            plain_frontier: false,
            game,
            guidance,
            priors_from: 1,
            switches,
            solver: None,
            table,
            ordering,
            root,
            move_results: Vec::new(),
            unproved: 0,
            moves,
            ranks,
            logits,
        }
    }

    pub fn unit(&self) -> Unit {
        self.guidance.unit()
    }

    /// Drops all that earlier searches have left behind.
    pub fn forget(&mut self) {
        self.table.clear();
        self.ordering.forget();
        if let Some(solver) = &mut self.solver {
            solver.forget();
        }
    }

    /// The best move and its value. The first depth is finished whatever the budget.
    pub fn search(&mut self, state: &G::State, budget: &Budget, stop: &Stop) -> Result<SearchResult> {
        let found = self.run(state, budget, stop, None);
        self.checked(found)
    }

    /// As [`search`](Self::search), but replaces the contents of `values` with each move within the
    /// radius and its own value, best first.
    pub fn move_values(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        values: &mut Vec<(Action, Value)>,
    ) -> Result<SearchResult> {
        values.clear();
        self.move_results.clear();
        let found = self.run(state, budget, stop, Some(values));
        self.checked(found)
    }

    /// After [`move_values`](Self::move_values) at a depth, whether the value of this rank is the margin
    /// of a won or lost game, and so not in the guide's unit.
    pub fn is_decided(&self, rank: usize) -> bool {
        self.root[rank].1.abs() >= score::WIN
    }

    /// After a guide has failed, the transposition table holds scores that mean nothing.
    fn checked(&mut self, found: SearchResult) -> Result<SearchResult> {
        self.guidance.check().map(|()| found).inspect_err(|_| self.forget())
    }

    fn run(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        mut values: Option<&mut Vec<(Action, Value)>>,
    ) -> SearchResult {
        let solve = self.switches.solve;
        let Some(remaining) = self.game.remaining(state).filter(|&remaining| solve > 0 && remaining <= solve) else {
            return self.deepen(state, budget, stop, values);
        };
        let mut meter = Meter::new(budget, stop);
        let mut fallback = None;
        if budget.is_metered() {
            let found = self.deepen(state, &budget.share(FALLBACK_PARTS), stop, values.as_deref_mut());
            if found.exact || !meter.spend(found.nodes) {
                return found;
            }
            fallback = Some(found);
        }
        let found = match self.solve(state, &mut meter, values.as_deref_mut()) {
            Some((action, value)) => {
                SearchResult { action, value, exact: true, decided: value.0 != 0.0, depth: remaining as u32, nodes: 0 }
            }
            None => fallback.unwrap_or_else(|| self.deepen(state, &Budget::depth(1), stop, values)),
        };
        SearchResult { nodes: meter.nodes(), ..found }
    }

    fn solve(
        &mut self,
        state: &G::State,
        meter: &mut Meter,
        values: Option<&mut Vec<(Action, Value)>>,
    ) -> Option<(Action, Value)> {
        let solver = self.solver.get_or_insert_with(|| best_solver(&self.game)).as_mut();
        let Some(values) = values else {
            let solution = solver.solve(state, &mut |nodes| meter.spend(nodes))?;
            return Some((solution.best, Value(solution.margin as f32)));
        };
        self.game.moves(state, &mut self.moves);
        self.root.clear();
        for &action in &self.moves {
            self.root.push((action, solve_move(&self.game, solver, state, action, meter)?));
        }
        best_first(&mut self.root, values, |margin| Value(margin as f32));
        let solved = |&(action, value): &(Action, Value)| SearchResult {
            action,
            value,
            exact: true,
            decided: value.0 != 0.0,
            depth: 0,
            nodes: 0,
        };
        self.move_results = values.iter().map(solved).collect();
        Some(values[0])
    }

    /// Iterative deepening.
    fn deepen(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        mut values: Option<&mut Vec<(Action, Value)>>,
    ) -> SearchResult {
        let mover = self.game.to_move(state).expect("the position is unfinished");
        let remaining = self.game.remaining(state).map_or(DEEPEST, |plies| plies.min(DEEPEST as usize) as u32);
        // Reductions can hide the end of the game from a search that is only just deep enough.
        let useful = if self.switches.selective || self.switches.nullmove { DEEPEST } else { remaining };
        let deepest = budget.depth.unwrap_or(DEEPEST).min(useful).max(1);
        self.plain_frontier = !(self.switches.selective || self.switches.quiescence || self.game.has_radius());
        let all_moves = self.list_root(state, mover, deepest, values.is_some());
        if self.switches.tt {
            self.table.reserve(expected_nodes(budget, self.game.actions()));
            self.table.new_search();
        }
        // Shallower searches pay only by ordering the deeper ones.
        let straight = !budget.is_metered() && (deepest <= 3 || !self.switches.ordering);
        let mut meter = Meter::new(budget, stop);
        let mut found = SearchResult { action: self.root[0].0, ..SearchResult::default() };
        for depth in (if straight { deepest } else { 1 })..=deepest {
            meter.set_lenient(depth == 1);
            let unproved = self.unproved;
            self.search_root(state, mover, depth as i32, values.is_some(), &mut meter);
            if meter.is_spent() {
                if budget.time.is_some() && values.is_none() {
                    // A move that has beaten the last depth's best is better, finished or not.
                    found.action = self.root[0].0;
                }
                break;
            }
            if let Some(values) = values.as_deref_mut() {
                best_first(&mut self.root, values, score::value);
            }
            let complete = unproved == self.unproved;
            let proved = complete && (all_moves || !self.radius_hides_moves(state));
            // A radius of 1 can hide the only defence.
            let largest = if self.switches.radius == 1 { i32::MAX } else { self.game.largest_margin() };
            let result = |(action, score)| SearchResult::new(action, score, proved, largest, depth);
            found = result(self.root[0]);
            if values.is_some() {
                self.move_results.clear();
                self.move_results.extend(self.root.iter().map(|&scored| result(scored)));
            }
            if complete || found.exact || self.guidance.has_failed() {
                break;
            }
        }
        SearchResult { nodes: meter.nodes(), ..found }
    }

    /// Lists the root's moves in the order to try them, and says if no better one can be missing.
    fn list_root(&mut self, state: &G::State, mover: Seat, deepest: u32, every_move: bool) -> bool {
        let obliged = self.switches.selective
            && !every_move
            && (self.game.forcing(state, &mut self.moves) == Forcing::Obligatory
                || self.game.answers(state, &mut self.moves));
        if !obliged {
            self.game.nearby_moves(state, self.switches.radius, &mut self.moves);
        }
        self.root.clear();
        if self.switches.ordering && deepest > 1 && !every_move {
            let list = self.ordering.push(&self.moves);
            self.rank(state, mover, list.start, Some(deepest as i32), 0);
            for index in list.clone() {
                let action = self.ordering.pick(index);
                self.root_priorities[usize::from(action)] = self.ordering.priority(index);
                self.root.push((action, -INFINITY));
            }
            self.ordering.pop(list);
        } else {
            self.root.extend(self.moves.iter().map(|&action| (action, -INFINITY)));
        }
        obliged || !self.game.has_radius() || self.switches.radius == 0
    }

    /// Searches each root move, and brings the best to the front. Unless `every_move` is set, the
    /// others are only shown to be no better.
    ///
    /// Of equal moves the lowest action is best, as in minimax. Taking the first that was tried would
    /// lend the evaluation the knowledge in the game's hand-written move ranks.
    fn search_root(&mut self, state: &G::State, mover: Seat, depth: i32, every_move: bool, meter: &mut Meter) {
        let mut best = -INFINITY;
        for index in 0..self.root.len() {
            let action = self.root[index].0;
            if !meter.step() {
                return;
            }
            let mut next = state.clone();
            self.game.play(&mut next, action);
            let depth = depth - i32::from(self.game.pass() != Some(action));
            let alpha = best - i32::from(action < self.root[0].0);
            let score = if every_move || index == 0 {
                self.child(&next, mover, depth, 1, (-INFINITY, INFINITY), meter)
            } else {
                let late = self.switches.selective && self.switches.ordering && best > -score::WIN;
                let priority = self.root_priorities[usize::from(action)];
                let reduction = if late { self.reduction(depth + 1, index, priority).min(depth - 1).max(0) } else { 0 };
                self.scout(&next, mover, (depth, reduction), 1, (alpha, INFINITY), meter)
            };
            if meter.is_spent() || self.guidance.has_failed() {
                return;
            }
            self.root[index].1 = score;
            if score > alpha && !every_move {
                best = score;
                self.root[..=index].rotate_right(1);
            }
        }
    }
}

fn best_first(root: &mut [(Action, i32)], values: &mut Vec<(Action, Value)>, value: fn(i32) -> Value) {
    root.sort_by_key(|&(_, score)| -score);
    values.clear();
    values.extend(root.iter().map(|&(action, score)| (action, value(score))));
}

/// A rough count of the nodes that a budget buys.
fn expected_nodes(budget: &Budget, actions: usize) -> u64 {
    let branching = (actions.isqrt() as u64 / 2).clamp(4, 8);
    let by_depth = budget.depth.map(|depth| branching.saturating_pow(depth).saturating_mul(8));
    let by_time = budget.time.map(|time| (time.as_micros() as u64).saturating_mul(NODES_PER_MICROSECOND));
    [by_depth, by_time, budget.nodes].into_iter().flatten().min().unwrap_or(u64::MAX)
}
