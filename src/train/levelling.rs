//! Moves that the model picks with no search.
//!
//! Levelling keeps games close. Where the first player wins with ease, as in Gomoku, the model would otherwise never see
//! a long, even game. In a [lopsided](super::lopsided) game it plays its first choice, and so walks into what it misjudges.

use super::searcher::{Request, Searcher};
use crate::Result;
use crate::game::{Action, Game, Guide, Random, Unit, Value};

/// The expected result from which a player is clearly ahead.
const AHEAD: f32 = 0.4;

/// A searcher that, now and then, has a player who is clearly ahead give the lead away. It also answers a request
/// that `is_hasty`.
pub(super) struct Levelling<G: Game> {
    pub game: G,
    pub searcher: Box<dyn Searcher<G>>,
    pub guide: Box<dyn Guide<G>>,
    pub share: f64,
    pub radius: usize,
    pub moves: Vec<Action>,
}

impl<G: Game> Levelling<G> {
    fn is_ahead(&self, value: Value) -> bool {
        match self.guide.unit() {
            Unit::Points => false,
            // A searcher has already turned a logit into a result.
            Unit::Logit => value.0 > AHEAD,
            unit => unit.expected_result(value) > AHEAD,
        }
    }

    /// The move with the least `cost`, which is given the model's value of the position after it, for the mover.
    fn cheapest_move(&mut self, state: &G::State, cost: fn(f32) -> f32) -> Result<Option<Action>> {
        self.game.nearby_moves(state, self.radius, &mut self.moves);
        let (mut best, mut least) = (None, f32::INFINITY);
        for &action in &self.moves {
            let mut next = state.clone();
            self.game.play(&mut next, action);
            if let Some((owner, mover)) = self.game.to_move(&next).zip(self.game.to_move(state))
                && !self.game.is_chance(&next)
            {
                let cost = cost(self.guide.try_value(&next)?.seen_by(owner, mover).0);
                if cost < least {
                    (best, least) = (Some(action), cost);
                }
            }
        }
        Ok(best)
    }
}

impl<G: Game> Searcher<G> for Levelling<G> {
    fn new_game(&mut self) {
        self.searcher.new_game();
    }

    fn answer(&mut self, requests: &mut [Request<G>]) -> Result<()> {
        self.searcher.answer(requests)?;
        for Request { state, random, answer, is_hasty, .. } in requests.iter_mut().filter(|one| !one.answer.cut) {
            let cost: fn(f32) -> f32 = if *is_hasty {
                |value| -value
            } else if self.share > 0.0 && self.is_ahead(answer.value) && f64::from(random.unit()) < self.share {
                f32::abs
            } else {
                continue;
            };
            let action = self.cheapest_move(state, cost)?.unwrap_or(answer.action);
            (answer.cut, answer.action) = (action != answer.action, action);
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        self.searcher.evaluate(state, random)
    }
}
