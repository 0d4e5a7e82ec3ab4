//! The value of every move under a model and under the hand-written evaluation, with no search.

use serde::Serialize;

use super::opponent::fitting_model;
use crate::dynamic::{DynGuide, DynState, ValueSource};
use crate::jobs::{Games, Setup};
use crate::model::Model;
use crate::softmax::softmax;
use crate::{Result, Stop};

/// Searches try no move further than this from the play so far, so models learn nothing about those.
const RADIUS: usize = 2;

#[derive(Debug, Serialize)]
pub(crate) struct MoveTable {
    pub moves: Vec<MoveValues>,
    /// Why the model gave no values, if it did not.
    pub stand_in: Option<String>,
}

/// Values are the mover's, after the move: the expected result from −1 to 1, or in a one-player
/// game the points still to come, this move's included.
#[derive(Debug, Serialize)]
pub(crate) struct MoveValues {
    #[serde(rename = "move")]
    pub name: String,
    pub learned: Option<f32>,
    pub prior: Option<f32>,
    pub handcrafted: Option<f32>,
}

/// # Errors
/// A bad setup, or an interruption.
pub(crate) fn move_values(games: &Games, setup: &Setup, model: &str, stop: &Stop) -> Result<MoveTable> {
    let state = setup.play(games)?;
    let model = fitting_model(state.game(), model);
    Ok(MoveTable { moves: values_of_moves(&*state, model.as_ref().ok(), stop)?, stand_in: model.err() })
}

pub(in crate::jobs) fn values_of_moves(
    state: &dyn DynState,
    model: Option<&Model>,
    stop: &Stop,
) -> Result<Vec<MoveValues>> {
    let (game, mut priors, mut rows) = (state.game(), Vec::new(), Vec::new());
    let Some(mover) = state.to_move() else { return Ok(rows) };
    let moves = state.nearby_moves(RADIUS);
    let mut learned = model.map(|model| game.guide(ValueSource::Model(model))).transpose()?;
    let mut handcrafted = game.handcrafted();
    if let Some(guide) = &mut learned {
        guide.evaluate(state, &moves, &mut priors)?;
        softmax(&mut priors);
    }
    for (index, action) in moves.into_iter().enumerate() {
        stop.check()?;
        let next = state.child(action)?;
        let value = |guide: &mut Box<dyn DynGuide>| -> Result<f32> {
            Ok(match (game.facts().seats, guide.value_for(mover, &*next)?) {
                (1, value) => state.gain(action) as f32 + value.map_or(0.0, |value| value.0),
                (_, Some(value)) => guide.unit().expected_result(value),
                (_, None) => next.score().result(mover) as f32,
            })
        };
        rows.push(MoveValues {
            name: game.move_name(action),
            learned: learned.as_mut().map(value).transpose()?,
            prior: priors.get(index).copied(),
            handcrafted: handcrafted.as_mut().map(value).transpose()?,
        });
    }
    Ok(rows)
}
