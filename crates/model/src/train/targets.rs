//! From a finished game, and what search said along it, to what the model should say.

use super::examples::Span;
use crate::game::{Action, Game, Seat, Value};

/// A position with its targets. It says nothing of any model.
pub struct Labelled<G: Game> {
    pub state: G::State,
    /// For the mover, on the scale of the rewards.
    pub value: Value,
    /// Its part of [`LabelledGame::priors`], which is empty if it trains no prior.
    pub prior: Span,
    /// For a model of afterstates: the move that was played, whose return `value` is.
    pub played: Option<PlayedMove>,
}

#[derive(Clone, Copy)]
pub struct PlayedMove {
    pub action: Action,
    /// What the search made of the move, unless it chose another.
    pub estimate: Option<Value>,
}

impl<G: Game> Labelled<G> {
    pub fn new(state: G::State, value: Value, prior: Span) -> Self {
        Self { state, value, prior, played: None }
    }
}

/// The samples of one game.
pub struct LabelledGame<G: Game> {
    /// The positions that were played, in order.
    pub line: Vec<Labelled<G>>,
    /// Positions off that line. They train no prior.
    pub detours: Vec<Labelled<G>>,
    /// The moves that searches considered, with their probabilities.
    pub priors: Vec<(Action, f32)>,
}

impl<G: Game> LabelledGame<G> {
    pub fn clear(&mut self) {
        self.line.clear();
        self.detours.clear();
        self.priors.clear();
    }
}

/// One move of a self-play game.
#[derive(Clone, Copy, Debug)]
pub struct Ply {
    pub mover: Seat,
    /// The search's value of the position before the move.
    pub estimate: Value,
    /// The mover's reward for the move.
    pub reward: f32,
    /// Whether what followed says little about the position: the move was not the search's, or the
    /// estimate is exact.
    pub cut: bool,
}

/// The λ-return of each ply for its mover, from the last ply to the first. With `cuts`, it stops at each ply
/// that is [`cut`](Ply::cut), as in Watkins's Q(λ).
pub fn lambda_returns(plies: &[Ply], lambda: f32, cuts: bool) -> impl Iterator<Item = Value> {
    plies.iter().rev().scan(None, move |next: &mut Option<(Seat, Value)>, ply| {
        let followed = ply.reward + next.map_or(0.0, |(mover, value)| value.seen_by(mover, ply.mover).0);
        let value = match (cuts && ply.cut, lambda) {
            (true, _) => ply.estimate,
            // The blend below would round, and an outcome should be exact.
            (false, 1.0) => Value(followed),
            (false, _) => Value(ply.estimate.0 + lambda * (followed - ply.estimate.0)),
        };
        *next = Some((ply.mover, value));
        Some(value)
    })
}

/// Turns the moves' values into a prior target, in place: half on the move that search chose, and
/// half spread by a softmax, which says how much worse the others are.
pub fn soften(moves: &mut [(Action, f32)], chosen: Action, temperature: f32) {
    let best = moves.iter().map(|&(_, value)| value).fold(f32::MIN, f32::max);
    for (_, value) in moves.iter_mut() {
        *value = if temperature > 0.0 { ((*value - best) / temperature).exp() } else { 0.0 };
    }
    let total: f32 = moves.iter().map(|&(_, weight)| weight).sum();
    for (action, weight) in moves {
        let choice = f32::from(*action == chosen);
        *weight = if total > 0.0 { 0.5 * (choice + *weight / total) } else { choice };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Seat::{First, Second};

    fn returns(plies: &[(Seat, f32, f32, bool)], lambda: f32) -> Vec<f32> {
        let ply = |&(mover, estimate, reward, cut)| Ply { mover, estimate: Value(estimate), reward, cut };
        let plies: Vec<Ply> = plies.iter().map(ply).collect();
        let mut returns: Vec<f32> = lambda_returns(&plies, lambda, true).map(|value| value.0).collect();
        returns.reverse();
        returns
    }

    #[test]
    fn moving_twice_keeps_the_value_with_the_right_player() {
        let game =
            [(First, 0.0, 0.0, false), (Second, 0.0, 0.0, false), (Second, 0.0, 0.0, false), (First, 0.0, -6.0, false)];
        assert_eq!(returns(&game, 1.0), [-6.0, 6.0, 6.0, -6.0]);
    }

    #[test]
    fn a_draw_is_learned_as_zero_for_both() {
        assert_eq!(returns(&[(First, 0.5, 0.0, false), (Second, -0.5, 0.0, false)], 1.0), [0.0, 0.0]);
    }

    #[test]
    fn the_trace_is_cut_at_an_exploring_move() {
        let game = [(First, 2.0, 0.0, false), (Second, -4.0, 0.0, true), (First, 0.0, 64.0, false)];
        assert_eq!(returns(&game, 0.5), [3.0, -4.0, 32.0]);
    }

    #[test]
    fn one_player_returns_add_up_the_points_to_come() {
        assert_eq!(returns(&[(First, 0.0, 4.0, false), (First, 0.0, 900.0, false)], 1.0), [904.0, 900.0]);
    }

    #[test]
    fn a_prior_target_is_a_distribution_however_far_apart_the_values_are() {
        for temperature in [0.0, 1e-6, 1.0] {
            let mut moves = [(3, -9000.0), (5, 9000.0), (7, -9000.0)];
            soften(&mut moves, 5, temperature);
            assert_eq!(moves, [(3, 0.0), (5, 1.0), (7, 0.0)]);
        }
    }
}
