//! Near the end of the game, the solver takes over: first selectively, and then exactly.

use super::{AlphaBeta, best_first};
use crate::Stop;
use crate::game::{Action, Game, Selectivity, Value};
use crate::model::Regression;
use crate::search::score::SearchResult;
use crate::search::{Budget, Meter, best_solver, solve_move};

/// With no `solve_gap`, one part in this many of the budget goes to an ordinary search before the solve.
const FALLBACK_PARTS: u32 = 4;

impl<G: Game> AlphaBeta<G> {
    /// How the evaluation predicts the final margin, if solves are to be selective.
    fn ending(&self) -> Option<Regression> {
        self.fit.as_ref()?.ending.filter(|_| self.switches.probcut)
    }

    /// The plies that remain, if they are few enough for the solver.
    pub(super) fn solvable(&self, state: &G::State, budget: &Budget, every_move: bool) -> Option<usize> {
        let is_selective = self.ending().is_some() && budget.is_metered() && !every_move;
        let most = self.switches.solve + if is_selective { self.settings.endgame.selective_plies as usize } else { 0 };
        self.game.remaining(state).filter(|&remaining| self.switches.solve > 0 && remaining <= most)
    }

    /// The answer of the surest search that the budget allows.
    pub(super) fn solve(
        &mut self,
        state: &G::State,
        remaining: usize,
        budget: &Budget,
        stop: &Stop,
        mut values: Option<&mut Vec<(Action, Value)>>,
    ) -> SearchResult {
        let (mut meter, mut best) = (Meter::new(budget, stop), None);
        let (settings, depth) = (self.settings.endgame, remaining as u32);
        if budget.is_metered() {
            // The solve may run out of budget, so an ordinary search finds a move first.
            let short_of_the_end = depth.saturating_sub(settings.solve_gap as u32).max(2);
            let fallback = match settings.solve_gap {
                0 => budget.share(FALLBACK_PARTS),
                _ => Budget { depth: Some(short_of_the_end.min(budget.depth.unwrap_or(u32::MAX))), ..*budget },
            };
            let found = self.deepen(state, &fallback, stop, values.as_deref_mut());
            if found.exact || !meter.spend(found.nodes) {
                return found;
            }
            best = Some(found);
        }
        if let Some(Regression(slope, _, deviation)) = self.ending().filter(|_| values.is_none()) {
            let solver = self.solver.get_or_insert_with(|| best_solver(&self.game));
            for confidence in [settings.first_confidence, settings.second_confidence] {
                let selectivity = Selectivity { slope, error: confidence * deviation * self.scale };
                let Some(guess) = solver.estimate(state, selectivity, &mut |nodes| meter.spend(nodes)) else { break };
                let value = Value(guess.margin as f32 / slope);
                best = Some(SearchResult { action: guess.best, value, depth, ..SearchResult::default() });
            }
        }
        let exact = (!meter.is_spent()).then(|| self.solve_exactly(state, &mut meter, values.as_deref_mut()));
        if let Some(best) = best.as_mut().filter(|_| settings.solve_partial && values.is_none()) {
            best.action = self.solver.as_ref().and_then(|solver| solver.unfinished_best()).unwrap_or(best.action);
        }
        let found = match exact.flatten() {
            Some(solved) => SearchResult { depth, ..proved(solved) },
            None => best.unwrap_or_else(|| self.deepen(state, &Budget::depth(1), stop, values)),
        };
        SearchResult { nodes: meter.nodes(), ..found }
    }

    fn solve_exactly(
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
        self.move_results = values.iter().copied().map(proved).collect();
        Some(values[0])
    }
}

fn proved((action, value): (Action, Value)) -> SearchResult {
    SearchResult { action, value, exact: true, decided: value.0 != 0.0, depth: 0, nodes: 0 }
}
