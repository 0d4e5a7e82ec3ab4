//! Keeping self-play games close. Where the first player wins with ease, as in Gomoku, the model
//! would otherwise never see a long, even game.

use super::teacher::{Advice, PriorTarget, Teacher};
use crate::game::{Action, Evaluator, Game, Random, Unit, Value};

/// The expected result from which a player is clearly ahead.
const AHEAD: f32 = 0.4;

/// A teacher that, now and then, has a player who is clearly ahead give the lead away.
pub(super) struct Levelling<G: Game> {
    pub game: G,
    pub teacher: Box<dyn Teacher<G>>,
    pub evaluator: Box<dyn Evaluator<G>>,
    pub share: f64,
    pub radius: usize,
    pub moves: Vec<Action>,
}

impl<G: Game> Levelling<G> {
    fn is_ahead(&self, value: Value) -> bool {
        match self.evaluator.unit() {
            Unit::Points => false,
            // A teacher has already turned a logit into a result.
            Unit::Logit => value.0 > AHEAD,
            unit => unit.expected_result(value) > AHEAD,
        }
    }

    fn most_even_move(&mut self, state: &G::State) -> Option<Action> {
        self.game.nearby_moves(state, self.radius, &mut self.moves);
        let imbalances = self.moves.iter().filter_map(|&action| {
            let mut next = state.clone();
            self.game.play(&mut next, action);
            self.game.to_move(&next).map(|_| (action, self.evaluator.value(&next).0.abs()))
        });
        imbalances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(action, _)| action)
    }
}

impl<G: Game> Teacher<G> for Levelling<G> {
    fn new_game(&mut self) {
        self.teacher.new_game();
    }

    fn advise(&mut self, state: &G::State, prior: PriorTarget<'_>, random: &mut Random) -> Advice {
        let advice = self.teacher.advise(state, prior, random);
        if advice.cut || !self.is_ahead(advice.value) || f64::from(random.unit()) >= self.share {
            return advice;
        }
        let action = self.most_even_move(state).unwrap_or(advice.action);
        Advice { action, cut: action != advice.action, ..advice }
    }

    fn judge(&mut self, state: &G::State, random: &mut Random) -> Value {
        self.teacher.judge(state, random)
    }
}
