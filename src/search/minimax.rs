//! Plain minimax: every line to the same depth. It is also the twin that alpha-beta is tested against.

use super::worth::{self, DEEPEST, Found, INFINITY};
use super::{Budget, Meter};
use crate::Stop;
use crate::game::{Action, Evaluator, Game, Seat, Value};

/// Minimax for a two-player game, with its scratch.
pub(crate) struct Minimax<G: Game> {
    game: G,
    evaluator: Box<dyn Evaluator<G>>,
    /// Spare move lists.
    buffers: Vec<Vec<Action>>,
    /// Whether this depth has met only finished games so far.
    complete: bool,
}

impl<G: Game> Minimax<G> {
    pub fn new(game: G, evaluator: Box<dyn Evaluator<G>>) -> Self {
        Self { game, evaluator, buffers: Vec::new(), complete: true }
    }

    /// Deepens until the budget is spent, and answers from the last depth that it finished. `values`
    /// gets each move's value, best first. The position must be unfinished.
    pub fn search(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        values: &mut Vec<(Action, Value)>,
    ) -> Found {
        let mover = self.game.to_move(state).expect("the position is unfinished");
        let mut moves = Vec::new();
        self.game.moves(state, &mut moves);
        let mut meter = Meter::new(budget, stop);
        let mut found = Found { action: moves[0], ..Found::default() };
        let deepest = budget.depth.unwrap_or(DEEPEST).clamp(1, DEEPEST);
        for depth in (if budget.is_metered() { 1 } else { deepest })..=deepest {
            meter.set_lenient(depth == 1);
            self.complete = true;
            let mut worths = Vec::with_capacity(moves.len());
            for &action in &moves {
                worths.push((action, self.after(state, mover, action, depth, &mut meter)));
            }
            if meter.is_spent() {
                break;
            }
            let (action, worth) = best_first(&mut worths, values);
            found = Found::new(action, worth, self.complete, self.game.largest_margin(), depth);
            if found.exact {
                break;
            }
        }
        Found { nodes: meter.nodes(), ..found }
    }

    /// What a move is worth to `mover`, who makes it with `depth` plies to go.
    #[inline(always)]
    fn after(&mut self, state: &G::State, mover: Seat, action: Action, depth: u32, meter: &mut Meter) -> i32 {
        if !meter.step() {
            return 0;
        }
        let mut next = state.clone();
        self.game.play(&mut next, action);
        let Some(seat) = self.game.to_move(&next) else { return worth::finished(&self.game, &next, mover) };
        let depth = depth - u32::from(self.game.pass() != Some(action));
        let worth = if depth == 0 {
            self.complete = false;
            worth::evaluated(self.evaluator.value(&next))
        } else {
            self.best(&next, seat, depth, meter)
        };
        if seat == mover { worth } else { -worth }
    }

    fn best(&mut self, state: &G::State, mover: Seat, depth: u32, meter: &mut Meter) -> i32 {
        let mut moves = self.buffers.pop().unwrap_or_default();
        self.game.moves(state, &mut moves);
        let mut best = -INFINITY;
        for &action in &moves {
            best = best.max(self.after(state, mover, action, depth, meter));
        }
        self.buffers.push(moves);
        best
    }
}

fn best_first(worths: &mut [(Action, i32)], values: &mut Vec<(Action, Value)>) -> (Action, i32) {
    worths.sort_by_key(|&(_, worth)| -worth);
    values.clear();
    values.extend(worths.iter().map(|&(action, worth)| (action, worth::value(worth))));
    worths[0]
}
