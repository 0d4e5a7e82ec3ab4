//! Keeping self-play games close. Where the first player wins with ease, as in Gomoku, the model
//! would otherwise never see a long, even game.

use super::searcher::{Request, Searcher};
use crate::Result;
use crate::game::{Action, Game, Guide, Random, Unit, Value};

/// The expected result from which a player is clearly ahead.
const AHEAD: f32 = 0.4;

/// A searcher that, now and then, has a player who is clearly ahead give the lead away.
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

    fn most_even_move(&mut self, state: &G::State) -> Result<Option<Action>> {
        self.game.nearby_moves(state, self.radius, &mut self.moves);
        let (mut best, mut least) = (None, f32::INFINITY);
        for &action in &self.moves {
            let mut next = state.clone();
            self.game.play(&mut next, action);
            if self.game.to_move(&next).is_some() && !self.game.is_chance(&next) {
                let imbalance = self.guide.try_value(&next)?.0.abs();
                if imbalance < least {
                    (best, least) = (Some(action), imbalance);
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
        for Request { state, random, answer, .. } in requests {
            if !answer.cut && self.is_ahead(answer.value) && f64::from(random.unit()) < self.share {
                let action = self.most_even_move(state)?.unwrap_or(answer.action);
                (answer.cut, answer.action) = (action != answer.action, action);
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, state: &G::State, random: &mut Random) -> Result<Value> {
        self.searcher.evaluate(state, random)
    }
}
