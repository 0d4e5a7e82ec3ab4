//! The value of every move under a model and under the hand-written evaluation, with no search.

use serde::Serialize;

use super::opponent::fitting_model;
use crate::game::{Action, Evaluator, Game, Value};
use crate::jobs::{Games, Setup};
use crate::model::Model;
use crate::search::softmax;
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
    let game = setup.open(games)?;
    let model = fitting_model(&*game, model);
    Ok(MoveTable { moves: game.move_values(setup, model.as_ref().ok(), stop)?, stand_in: model.err() })
}

pub(in crate::jobs) fn run<G: Game>(
    game: &G,
    setup: &Setup,
    model: Option<&Model>,
    stop: &Stop,
) -> Result<Vec<MoveValues>> {
    let state = setup.line(game)?.state;
    let (mut moves, mut priors, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    if game.to_move(&state).is_none() {
        return Ok(rows);
    }
    game.nearby_moves(&state, RADIUS, &mut moves);
    let mut evaluators = [None, game.heuristic("handcrafted")];
    if let Some(model) = model {
        evaluators[0] = Some(model.evaluator(game)?);
        model.policy(game)?.logits(&state, &moves, &mut priors);
        softmax(&mut priors);
    }
    for (index, action) in moves.into_iter().enumerate() {
        stop.check()?;
        let [learned, handcrafted] = evaluators
            .each_mut()
            .map(|evaluator| evaluator.as_deref_mut().map(|evaluator| move_value(game, &state, action, evaluator)));
        rows.push(MoveValues { name: game.move_name(action), learned, prior: priors.get(index).copied(), handcrafted });
    }
    Ok(rows)
}

fn move_value<G: Game>(game: &G, state: &G::State, action: Action, evaluator: &mut dyn Evaluator<G>) -> f32 {
    let mover = game.to_move(state).expect("the position is unfinished");
    let mut next = state.clone();
    game.play(&mut next, action);
    let child_value = game.to_move(&next).map(|seat| evaluator.value(&next).seen_by(seat, mover));
    match (game.players(), child_value) {
        (1, _) => game.gain(state, action) as f32 + child_value.unwrap_or(Value(0.0)).0,
        (_, Some(value)) => evaluator.unit().expected_result(value),
        (_, None) => game.score(&next).result(mover) as f32,
    }
}
