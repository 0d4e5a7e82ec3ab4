//! Alpha-beta search for two-player games. This file deepens at the root; `node` is the recursion.

mod cache;
mod endgame;
mod fit;
mod node;
mod ordering;
mod probcut;
mod ranks;
mod selective;
pub(crate) mod settings;

use std::sync::Arc;

use self::cache::Cache;
pub(crate) use self::fit::fit_probcut;
use self::node::Window;
use self::ordering::Ordering;
use self::ranks::Ranks;
use self::settings::AlphaBetaSettings;
use super::score::{self, DEEPEST, INFINITY, SearchResult};
use super::transposition::TranspositionTable;
use super::{Budget, Deadline, Guidance, Meter, best_solver, with_helpers};
use crate::game::{Action, Game, Guide, Hints, Random, Seat, Solver, Unit, Value};
use crate::lockless::InProgress;
use crate::model::ProbCut;
use crate::{Result, Stop};

/// About how fast a search runs, for sizing its table.
const NODES_PER_MICROSECOND: u64 = 8;
/// Against time, the solver's table gets at most this many bytes for each of those nodes.
const SOLVER_BYTES_PER_NODE: u64 = 8;
/// The cache of priors has a place for each so many of those nodes, and at most for each so many bytes of the memory.
const NODES_PER_PRIOR: u64 = 16;
const BYTES_PER_PRIOR: u64 = 4096;
/// Aspiration windows start at this depth, where values have settled, and are given up past this many logits.
const ASPIRATION_FROM: u32 = 4;
const WIDEST_ASPIRATION: f32 = 2.5;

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
    /// Multi-ProbCut, and selective solves before the exact one. Both need [`AlphaBeta::fit`].
    pub probcut: bool,
    /// Ask [`Hints::forced_win`] for wins by threats.
    pub threats: bool,
    /// Solve positions with at most this many plies remaining.
    pub solve: usize,
    /// See [`Game::nearby_moves`].
    pub radius: usize,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            tt: true,
            ordering: true,
            quiescence: false,
            nullmove: false,
            selective: false,
            probcut: false,
            threats: false,
            solve: 0,
            radius: 2,
        }
    }
}

impl Switches {
    /// The strongest against time, with no solver and before any fit.
    pub fn against_time<G: Game>(game: &G) -> Self {
        let (nullmove, threats) = (game.hints().null_move_is_sound(), game.hints().has_threat_search());
        // Optional threats cost more than they tell, so quiescence stays off; `selective` follows the rest.
        Self { nullmove, selective: true, threats, ..Self::default() }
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
    pub settings: AlphaBetaSettings,
    pub fit: Option<Arc<ProbCut>>,
    /// The most bytes for all its tables.
    pub memory: usize,
    /// Whether only the move is wanted, so that a search against time need not value a forced one.
    pub move_suffices: bool,
    /// The searchers of the other threads. They search the same position, and share the tables.
    helpers: Vec<Self>,
    /// `None` on one thread.
    in_progress: Option<InProgress>,
    solver: Option<Box<dyn Solver<G>>>,
    table: TranspositionTable,
    cache: Cache<i32>,
    prior_cache: Cache<Ranks>,
    ordering: Ordering,
    /// The root's moves, best first, with their scores at the last depth.
    root: Vec<(Action, i32)>,
    /// What the last call of `move_values` found for each move, best first.
    pub move_results: Vec<SearchResult>,
    /// Each root move's priority, by action.
    root_priorities: Vec<i32>,
    logit_score: Option<f32>,
    /// The value that counts as 1 in `fit`.
    scale: f32,
    /// The most plies in a game.
    plies: f32,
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
        let ordering = Ordering::new(game.actions(), game.grid());
        let (table, root, moves, ranks, logits) = Default::default();
        Self {
            root_priorities: vec![0; game.actions()],
            logit_score: selective::logit_score(guidance.unit()),
            scale: if let Unit::Margin { scale } = guidance.unit() { scale } else { 1.0 },
            plies: game.remaining(&game.start(&mut Random::new(0))).unwrap_or(1).max(1) as f32,
            plain_frontier: false,
            game,
            guidance,
            priors_from: 1,
            switches,
            settings: AlphaBetaSettings::default(),
            cache: Cache::default(),
            prior_cache: Cache::default(),
            fit: None,
            memory: usize::MAX,
            move_suffices: false,
            helpers: Vec::new(),
            in_progress: None,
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

    /// Adds a thread, with guides of its own.
    pub fn add_helper(&mut self, guidance: Guidance<G>) {
        let mut helper = Self::new(self.game.clone(), guidance, self.switches);
        helper.in_progress = Some(self.in_progress.get_or_insert_with(InProgress::default).clone());
        helper.solver = self.solver.get_or_insert_with(|| best_solver(&self.game)).fork();
        self.helpers.push(helper);
    }

    /// Gives each thread's solver a guide; see [`Solver::order_by`].
    pub fn order_solver_by(&mut self, guide: &dyn Fn() -> Box<dyn Guide<G>>) {
        self.solver.get_or_insert_with(|| best_solver(&self.game));
        let solvers = self.helpers.iter_mut().map(|helper| &mut helper.solver).chain([&mut self.solver]);
        solvers.flatten().for_each(|solver| solver.order_by(guide()));
    }

    pub fn unit(&self) -> Unit {
        self.guidance.unit()
    }

    /// Drops all that earlier searches have left behind.
    pub fn forget(&mut self) {
        self.table.clear();
        self.cache.clear();
        self.prior_cache.clear();
        self.ordering.forget();
        self.helpers.iter_mut().for_each(Self::forget);
        if let Some(solver) = &mut self.solver {
            solver.forget();
        }
    }

    /// The best move and its value. The first depth is finished whatever the nodes, and may take
    /// [`GRACE`](super::GRACE) more than the time.
    pub fn search(&mut self, state: &G::State, budget: &Budget, stop: &Stop) -> Result<SearchResult> {
        self.run_together(state, budget, stop, None)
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
        self.run_together(state, budget, stop, Some(values))
    }

    /// After [`move_values`](Self::move_values) at a depth, whether the value of this rank is the margin
    /// of a won or lost game, and so not in the guide's unit.
    pub fn is_decided(&self, rank: usize) -> bool {
        self.root[rank].1.abs() >= score::WIN
    }

    /// Runs the search on every thread. This one's answer counts, and the others fill the tables for it.
    fn run_together(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        values: Option<&mut Vec<(Action, Value)>>,
    ) -> Result<SearchResult> {
        let (deadline, every_move) = (Deadline::after(budget.time), values.is_some());
        let mut helpers = std::mem::take(&mut self.helpers);
        self.prepare(&mut helpers, state, budget);
        let budget = budget.until(deadline).for_each_of(helpers.len() + 1);
        let help = |helper: &mut Self, done: &Stop| {
            let nodes = helper.run(state, &budget, done, every_move.then_some(&mut Vec::new())).nodes;
            helper.guidance.check().map(|()| nodes)
        };
        let (found, helped) = with_helpers(&mut helpers, &help, || self.run(state, &budget, stop, values));
        self.helpers = helpers;
        let nodes = self.guidance.check().and(helped.into_iter().sum::<Result<u64>>());
        // After a guide has failed, the transposition table holds scores that mean nothing.
        nodes.map(|nodes| SearchResult { nodes: found.nodes + nodes, ..found }).inspect_err(|_| self.forget())
    }

    /// Sizes the tables, and hands them and the settings to the helpers.
    fn prepare(&mut self, helpers: &mut [Self], state: &G::State, budget: &Budget) {
        let may_solve = self.switches.solve > 0;
        let memory = if may_solve { self.memory / 2 } else { self.memory };
        let expected = expected_nodes(budget, self.game.actions());
        if self.switches.tt {
            // A helper's hold on the old table would keep it in memory beside a new one.
            helpers.iter_mut().for_each(|helper| helper.table = TranspositionTable::default());
            let only_solves = !budget.is_metered() && self.solvable(state, budget, true).is_some();
            self.table.reserve(if only_solves { 0 } else { expected }, memory);
            self.table.new_search();
        }
        let by_time = expected_nodes(&Budget { time: budget.time, ..Budget::default() }, 0);
        let memory = memory.min(by_time.saturating_mul(SOLVER_BYTES_PER_NODE).try_into().unwrap_or(usize::MAX));
        if may_solve {
            self.solver.get_or_insert_with(|| best_solver(&self.game)).limit_memory(memory);
        }
        for helper in helpers {
            // Without a share in the solver's table, a helper's solve would be of no use.
            helper.switches =
                Switches { solve: helper.solver.as_ref().map_or(0, |_| self.switches.solve), ..self.switches };
            (helper.table, helper.fit, helper.priors_from) = (self.table.clone(), self.fit.clone(), self.priors_from);
            (helper.settings, helper.memory) = (self.settings, self.memory);
        }
    }

    fn run(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        values: Option<&mut Vec<(Action, Value)>>,
    ) -> SearchResult {
        self.ordering.settings = self.settings.ordering;
        if self.switches.selective {
            let priors = expected_nodes(budget, self.game.actions()) / NODES_PER_PRIOR;
            let priors = priors.min(self.memory as u64 / BYTES_PER_PRIOR).max(1);
            self.cache.reserve(self.settings.selective.cache_bits);
            self.prior_cache.reserve(self.settings.selective.prior_cache_bits.min(priors.ilog2() as i32));
        } else {
            self.cache.clear();
            self.prior_cache.clear();
        }
        self.solver.iter_mut().for_each(|solver| solver.configure(self.settings.solver));
        match self.solvable(state, budget, values.is_some()) {
            Some(remaining) => self.solve(state, remaining, budget, stop, values),
            None => self.deepen(state, budget, stop, values),
        }
    }

    /// Iterative deepening.
    fn deepen(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        mut values: Option<&mut Vec<(Action, Value)>>,
    ) -> SearchResult {
        let mut meter = Meter::new(budget, stop);
        let mover = self.game.to_move(state).expect("the position is unfinished");
        let remaining = self.game.remaining(state).map_or(DEEPEST, |plies| plies.min(DEEPEST as usize) as u32);
        // Reductions can hide the end of the game from a search that is only just deep enough.
        let useful = if self.switches.selective || self.switches.nullmove { DEEPEST } else { remaining };
        let deepest = budget.depth.unwrap_or(DEEPEST).min(useful).max(1);
        // A game that is won by a count has no sudden wins, which a selective search would have to follow.
        let is_calm =
            !self.switches.selective || (self.switches.probcut && (2..i32::MAX).contains(&self.game.largest_margin()));
        self.plain_frontier = is_calm && !(self.switches.quiescence || self.game.has_radius());
        let all_moves = self.list_root(state, mover, deepest, values.is_some());
        // Shallower searches pay only by ordering the deeper ones.
        let straight = !budget.is_metered() && (deepest <= 3 || !self.switches.ordering);
        let mut found = SearchResult { action: self.root[0].0, ..SearchResult::default() };
        let (clock, mut doubt) = (self.settings.clock, 0.0);
        for depth in (if straight { deepest } else { 1 })..=deepest {
            meter.set_lenient(depth == 1);
            let unproved = self.unproved;
            self.aspire(state, mover, depth, values.is_some(), &mut meter);
            if meter.is_spent() {
                if budget.time.is_some() && values.is_none() {
                    // A move that has beaten the last depth's best is better, finished or not.
                    found.action = self.root[0].0;
                    if depth == 1 && self.root[0].1 > -INFINITY {
                        found = SearchResult::new(found.action, self.root[0].1, false, i32::MAX, 0);
                    }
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
            doubt = doubt / 2.0 + if found.action == self.root[0].0 { 0.0 } else { clock.clock_doubt };
            found = result(self.root[0]);
            if values.is_some() {
                self.move_results.clear();
                self.move_results.extend(self.root.iter().map(|&scored| result(scored)));
            }
            let is_forced = self.move_suffices && budget.time.is_some() && self.root.len() == 1;
            let is_settled = budget
                .usual_time
                .is_some_and(|time| meter.elapsed().div_duration_f32(time) > clock.clock_share + doubt);
            if complete || found.exact || is_forced || is_settled || self.guidance.has_failed() {
                break;
            }
        }
        SearchResult { nodes: meter.nodes(), ..found }
    }

    /// Lists the root's moves in the order to try them, and says if no better one can be missing.
    fn list_root(&mut self, state: &G::State, mover: Seat, deepest: u32, every_move: bool) -> bool {
        let obliged = !every_move && self.is_threatened(state).1;
        if !obliged {
            self.game.nearby_moves(state, self.switches.radius, &mut self.moves);
        }
        self.root.clear();
        if self.switches.ordering && (deepest > 1 || self.switches.selective) && !every_move {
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

    /// Searches the root in an aspiration window, around the last depth's score. It widens until the score is inside.
    fn aspire(&mut self, state: &G::State, mover: Seat, depth: u32, every_move: bool, meter: &mut Meter) {
        const FULL: Window = (-INFINITY, INFINITY);
        let is_useful = self.switches.selective && depth >= ASPIRATION_FROM && !every_move;
        let logit = self.logit_score.filter(|_| is_useful).unwrap_or(0.0);
        let (mut score, mut reach) = (self.root[0].1, (self.settings.selective.aspiration * logit) as i32);
        let mut window = (score - reach, score + reach);
        loop {
            if reach == 0 || reach as f32 > WIDEST_ASPIRATION * logit || score.abs() >= score::WIN {
                window = FULL;
            }
            score = self.search_root(state, mover, depth as i32, every_move, window, meter);
            if window == FULL || meter.is_spent() || (window.0 < score && score < window.1) {
                return;
            }
            reach *= 2;
            window = if score <= window.0 { (score - reach, window.1) } else { (window.0, score + reach) };
        }
    }

    /// Searches each root move, and brings the best to the front. Unless `every_move` is set, the
    /// others are only shown to be no better. It returns the best score, at once if that is outside the window.
    ///
    /// Of equal moves the lowest action is best, as in minimax. Taking the first that was tried would
    /// lend the evaluation the knowledge in the game's hand-written move ranks.
    fn search_root(
        &mut self,
        state: &G::State,
        mover: Seat,
        depth: i32,
        every_move: bool,
        (floor, ceiling): Window,
        meter: &mut Meter,
    ) -> i32 {
        let (mut best, selective) = (-INFINITY, self.settings.selective);
        for index in 0..self.root.len() {
            let action = self.root[index].0;
            let is_late = self.switches.selective && self.switches.ordering && !every_move && best > -score::WIN;
            let priority = self.root_priorities[usize::from(action)];
            if is_late && selective.skips_at_root(self.root.len(), depth, self.reduction(depth, index, priority)) {
                self.unproved += 1;
                continue;
            }
            if !meter.step() {
                break;
            }
            let mut next = state.clone();
            self.game.play(&mut next, action);
            self.ordering.enter(action, 0);
            let depth = depth - i32::from(self.game.pass() != Some(action));
            let alpha = best - i32::from(action < self.root[0].0);
            let score = if every_move || index == 0 {
                self.child(&next, mover, depth, 1, (floor, ceiling), meter)
            } else {
                let reduction = (self.reduction(depth + 1, index, priority) as f32 * selective.root_reduction) as i32;
                let reduction = if is_late { reduction.min(depth - 1).max(0) } else { 0 };
                self.scout(&next, mover, (depth, reduction), 1, (alpha, ceiling), meter)
            };
            if meter.is_spent() || self.guidance.has_failed() {
                break;
            }
            self.root[index].1 = score;
            if score > alpha && !every_move {
                best = score;
                self.root[..=index].rotate_right(1);
                if best <= floor || best >= ceiling {
                    break;
                }
            }
        }
        best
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
