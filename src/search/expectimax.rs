//! Expectimax: minimax that takes the mean over the outcomes of a chance node.
//!
//! It works in expected results, or in points, since those can be averaged and alpha-beta's scores cannot.

use std::collections::HashMap;

use super::{Budget, DEEPEST, Guidance, Meter, outcome, points_so_far};
use crate::game::chance::expectation;
use crate::game::{Action, Game, Seat, Unit, Value};
use crate::{Result, Stop};

/// The most chance nodes that a search remembers, in about 50 MB.
const MOST_KNOWN: usize = 1_500_000;

/// What a search chose.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub action: Action,
    /// The mover's expected result, or the points to come.
    pub value: Value,
    pub depth: u32,
    pub nodes: u64,
}

/// Expectimax with its scratch. The guide must value chance nodes too, since a line ends just after a move.
pub(crate) struct Expectimax<G: Game> {
    guidance: Guidance<G>,
    unit: Unit,
    /// Spare move lists.
    buffers: Vec<Vec<Action>>,
    /// The values of chance nodes, by key and depth.
    known: HashMap<(u64, u32), f32>,
    /// Whether this depth has met only finished games so far.
    complete: bool,
    /// The value of each move at the last depth that was finished, and at the one in hand.
    pub values: Vec<(Action, f32)>,
    deeper: Vec<(Action, f32)>,
}

impl<G: Game> Expectimax<G> {
    pub fn new(guidance: Guidance<G>) -> Self {
        let (unit, (buffers, known, values, deeper)) = (guidance.unit(), Default::default());
        Self { guidance, unit, buffers, known, complete: true, values, deeper }
    }

    /// Deepens until the budget is spent, and answers from the last depth that it finished. A player must be to move.
    #[inline]
    pub fn search(&mut self, game: &G, state: &G::State, budget: &Budget, stop: &Stop) -> Result<Choice> {
        let (mover, so_far) = (game.to_move(state).expect("the position is unfinished"), points_so_far(game, state));
        let (mut moves, mut meter) = (self.buffers.pop().unwrap_or_default(), Meter::new(budget, stop));
        game.moves(state, &mut moves);
        let (deepest, mut reached) = (budget.depth.unwrap_or(DEEPEST), 0);
        self.values.clear();
        for depth in (if budget.is_metered() { 1 } else { deepest })..=deepest {
            meter.set_lenient(depth == 1);
            self.complete = true;
            self.known.clear();
            self.deeper.clear();
            for &action in &moves {
                let value = self.after(game, state, mover, action, depth, &mut meter) - so_far;
                self.guidance.check()?;
                if !meter.is_spent() {
                    self.deeper.push((action, value));
                }
            }
            // Part of the first depth is better than none.
            if !meter.is_spent() || depth == 1 {
                std::mem::swap(&mut self.values, &mut self.deeper);
                reached = depth;
            }
            if self.complete || meter.is_spent() {
                break;
            }
        }
        let best = self.values.iter().copied().reduce(|best, other| if other.1 > best.1 { other } else { best });
        let (action, value) = best.unwrap_or((moves[0], 0.0));
        self.buffers.push(moves);
        Ok(Choice { action, value: Value(value), depth: reached, nodes: meter.nodes() })
    }

    /// The outcome that `mover` expects from a move, with `depth` moves to go.
    #[inline(always)]
    fn after(&mut self, game: &G, state: &G::State, mover: Seat, action: Action, depth: u32, meter: &mut Meter) -> f32 {
        if !meter.step() {
            return 0.0;
        }
        let mut next = state.clone();
        game.play(&mut next, action);
        self.expected(game, &next, mover, depth - u32::from(game.pass() != Some(action)), meter)
    }

    /// The [`outcome`] that `viewer` expects in any position.
    #[inline(always)]
    fn expected(&mut self, game: &G, state: &G::State, viewer: Seat, depth: u32, meter: &mut Meter) -> f32 {
        let Some(mover) = game.to_move(state) else { return outcome(game, state, viewer) };
        let expected = if depth == 0 {
            self.complete = false;
            points_so_far(game, state) + self.unit.expected_result(self.guidance.value(state))
        } else if game.is_chance(state) {
            self.mean(game, state, mover, depth, meter)
        } else {
            self.best(game, state, mover, depth, meter)
        };
        Value(expected).seen_by(mover, viewer).0
    }

    fn best(&mut self, game: &G, state: &G::State, mover: Seat, depth: u32, meter: &mut Meter) -> f32 {
        let mut moves = self.buffers.pop().unwrap_or_default();
        game.moves(state, &mut moves);
        let best =
            moves.iter().map(|&action| self.after(game, state, mover, action, depth, meter)).fold(f32::MIN, f32::max);
        self.buffers.push(moves);
        best
    }

    fn mean(&mut self, game: &G, state: &G::State, mover: Seat, depth: u32, meter: &mut Meter) -> f32 {
        let (key, so_far) = ((game.key(state), depth), points_so_far(game, state));
        if let Some(value) = self.known.get(&key) {
            return so_far + value;
        }
        let mean = expectation(game, state, &mut |rolled| self.expected(game, rolled, mover, depth, meter));
        if self.known.len() < MOST_KNOWN {
            self.known.insert(key, mean - so_far);
        }
        mean
    }
}
