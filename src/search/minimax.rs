//! Plain minimax: every line to the same depth. It is also the twin that alpha-beta is tested against.

use super::score::{self, DEEPEST, INFINITY, SearchResult};
use super::{Budget, Guidance, Meter};
use crate::game::{Action, Game, Seat, Unit, Value};
use crate::{Result, Stop};

/// Minimax for a two-player game, with its scratch.
pub(crate) struct Minimax<G: Game> {
    game: G,
    guidance: Guidance<G>,
    /// Spare move lists.
    buffers: Vec<Vec<Action>>,
    /// Whether this depth has met only finished games so far.
    complete: bool,
    /// What the last search found for each move, best first.
    pub move_results: Vec<SearchResult>,
}

impl<G: Game> Minimax<G> {
    pub fn new(game: G, guidance: Guidance<G>) -> Self {
        Self { game, guidance, buffers: Vec::new(), complete: true, move_results: Vec::new() }
    }

    pub fn unit(&self) -> Unit {
        self.guidance.unit()
    }

    /// Deepens until the budget is spent, and answers from the last depth that it finished. `values`
    /// gets each move's value, best first. The position must be unfinished.
    pub fn search(
        &mut self,
        state: &G::State,
        budget: &Budget,
        stop: &Stop,
        values: &mut Vec<(Action, Value)>,
    ) -> Result<SearchResult> {
        let mover = self.game.to_move(state).expect("the position is unfinished");
        let mut moves = Vec::new();
        self.game.moves(state, &mut moves);
        let mut meter = Meter::new(budget, stop);
        self.move_results.clear();
        let mut found = SearchResult { action: moves[0], ..SearchResult::default() };
        let deepest = budget.depth.unwrap_or(DEEPEST).clamp(1, DEEPEST);
        for depth in (if budget.is_metered() { 1 } else { deepest })..=deepest {
            meter.set_lenient(depth == 1);
            self.complete = true;
            let mut scores = Vec::with_capacity(moves.len());
            for &action in &moves {
                let score = self.after(state, mover, action, depth, &mut meter);
                self.guidance.check()?;
                if meter.is_spent() {
                    break;
                }
                scores.push((action, score));
            }
            // Part of the first depth is better than none.
            self.complete &= !meter.is_spent();
            if meter.is_spent() && (depth > 1 || scores.is_empty()) {
                break;
            }
            let (action, score) = best_first(&mut scores, values);
            let result =
                |action, score| SearchResult::new(action, score, self.complete, self.game.largest_margin(), depth);
            found = result(action, score);
            self.move_results = scores.iter().map(|&(action, score)| result(action, score)).collect();
            if found.exact || meter.is_spent() {
                break;
            }
        }
        Ok(SearchResult { nodes: meter.nodes(), ..found })
    }

    /// What a move scores for `mover`, who makes it with `depth` plies to go.
    #[inline(always)]
    fn after(&mut self, state: &G::State, mover: Seat, action: Action, depth: u32, meter: &mut Meter) -> i32 {
        if !meter.step() {
            return 0;
        }
        let mut next = state.clone();
        self.game.play(&mut next, action);
        let Some(seat) = self.game.to_move(&next) else { return score::finished(&self.game, &next, mover) };
        let depth = depth - u32::from(self.game.pass() != Some(action));
        let score = if depth == 0 {
            self.complete = false;
            score::evaluated(self.guidance.value(&next))
        } else {
            self.best(&next, seat, depth, meter)
        };
        if seat == mover { score } else { -score }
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

fn best_first(scores: &mut [(Action, i32)], values: &mut Vec<(Action, Value)>) -> (Action, i32) {
    scores.sort_by_key(|&(_, score)| -score);
    values.clear();
    values.extend(scores.iter().map(|&(action, score)| (action, score::value(score))));
    scores[0]
}
