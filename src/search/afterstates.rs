//! In a game with chance, a guide has learned either the positions in which a player is to move, or afterstates:
//! those just after a move, before the dice (Szubert and Jaśkowski, 2014). One step of search turns either kind of
//! value into the other.

use super::{outcome, points_so_far};
use crate::Result;
use crate::game::chance::expectation;
use crate::game::{Action, Game, Guide, Query, Seat, Unit, Value, evaluate_in_turn, has_chance};

/// The positions that a search asks its guide about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    Turns,
    Afterstates,
}

/// `guide`, for a search that asks so. `afterstates` says whether those are what it has learned.
pub(crate) fn adapted<G: Game>(
    game: &G,
    guide: Box<dyn Guide<G>>,
    afterstates: bool,
    asked: Asked,
) -> Box<dyn Guide<G>> {
    if has_chance(game) && afterstates != (asked == Asked::Afterstates) {
        Box::new(Adapted { game: game.clone(), unit: guide.unit(), guide, asked, moves: Vec::new() })
    } else {
        guide
    }
}

struct Adapted<G: Game> {
    game: G,
    guide: Box<dyn Guide<G>>,
    unit: Unit,
    asked: Asked,
    moves: Vec<Action>,
}

impl<G: Game> Guide<G> for Adapted<G> {
    fn unit(&self) -> Unit {
        self.unit
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        evaluate_in_turn(self, batch)
    }

    fn is_joint(&self) -> bool {
        false
    }

    fn try_value(&mut self, state: &G::State) -> Result<Value> {
        let Self { game, guide, unit, asked, moves } = self;
        if *asked == Asked::Afterstates && !game.is_chance(state) {
            return guide.try_value(state);
        }
        let (viewer, mut failure) = (game.to_move(state).unwrap_or(Seat::First), None);
        let mut expected = |next: &G::State| {
            let Some(mover) = game.to_move(next).filter(|_| failure.is_none()) else {
                return outcome(game, next, viewer);
            };
            let value = guide.try_value(next).map_err(|error| failure = Some(error)).unwrap_or_default();
            points_so_far(game, next) + unit.expected_result(value.seen_by(mover, viewer))
        };
        let expected = match asked {
            Asked::Afterstates => expectation(game, state, &mut expected),
            Asked::Turns => {
                game.moves(state, moves);
                let after = |&action: &Action| {
                    let mut next = state.clone();
                    game.play(&mut next, action);
                    expected(&next)
                };
                moves.iter().map(after).fold(f32::MIN, f32::max)
            }
        };
        failure.map_or(Ok(unit.value_of(expected - points_so_far(game, state))), Err)
    }

    fn try_logits(&mut self, state: &G::State, moves: &[Action], logits: &mut Vec<f32>) -> Result<()> {
        self.guide.try_logits(state, moves, logits)
    }
}
