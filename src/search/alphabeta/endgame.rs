//! Near the end of the game, the solver takes over: first selectively, and then exactly.

use super::{AlphaBeta, best_first};
use crate::Stop;
use crate::game::{Action, Game, Value};
use crate::model::Regression;
use crate::search::score::SearchResult;
use crate::search::{Budget, Meter, best_solver, solve_move};

/// Before a solve that may run out of budget, one part in this many goes to an ordinary search.
const FALLBACK_PARTS: u32 = 4;
/// Selective solves start this many plies before the exact one, and each is surer than the last:
/// these are their margins of error, in standard deviations.
const SELECTIVE_PLIES: usize = 6;
const CONFIDENCES: [f32; 2] = [0.8, 1.5];

impl<G: Game> AlphaBeta<G> {
    /// How the evaluation predicts the final margin, if solves are to be selective.
    fn ending(&self) -> Option<Regression> {
        self.fit.as_ref()?.ending.filter(|_| self.switches.probcut)
    }

    /// The plies that remain, if they are few enough for the solver.
    pub(super) fn solvable(&self, state: &G::State, budget: &Budget, every_move: bool) -> Option<usize> {
        let is_selective = self.ending().is_some() && budget.is_metered() && !every_move;
        let most = self.switches.solve + if is_selective { SELECTIVE_PLIES } else { 0 };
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
        if budget.is_metered() {
            let found = self.deepen(state, &budget.share(FALLBACK_PARTS), stop, values.as_deref_mut());
            if found.exact || !meter.spend(found.nodes) {
                return found;
            }
            best = Some(found);
        }
        let depth = remaining as u32;
        if let Some(Regression(slope, _, deviation)) = self.ending().filter(|_| values.is_none()) {
            let solver = self.solver.get_or_insert_with(|| best_solver(&self.game));
            for error in CONFIDENCES.map(|confidence| confidence * deviation * self.scale) {
                let Some(guess) = solver.estimate(state, slope, error, &mut |nodes| meter.spend(nodes)) else { break };
                let value = Value(guess.margin as f32 / slope);
                best = Some(SearchResult { action: guess.best, value, depth, ..SearchResult::default() });
            }
        }
        let exact = (!meter.is_spent()).then(|| self.solve_exactly(state, &mut meter, values.as_deref_mut()));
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
