//! What a model has learned, move by move: its values and priors averaged over many positions.

use super::metrics::{HeatMap, HeatMaps, VERSION};
use crate::Result;
use crate::game::{Game, Grid, Random, Stream, Unit, Value};
use crate::model::{Body, Model};
use crate::search::softmax;

/// The moves to look at, over all positions.
const MOVES: usize = 300_000;
const FEWEST_MOVES: u64 = 1000;
/// A resnet looks at fewer: as many as take about this many multiplications.
const MULTIPLICATIONS: usize = 100_000_000_000;
/// The share of moves drawn at random, which brings rare cells into play.
const EXPLORATION: f32 = 0.2;

/// Sums for each action id, and the number of positions in which it was legal.
struct Totals {
    values: Vec<f64>,
    priors: Vec<f64>,
    counts: Vec<f64>,
}

pub(crate) fn heat_maps<G: Game>(game: &G, model: &Model, seed: u64) -> Result<HeatMaps> {
    let (mut evaluator, mut policy) = (model.evaluator(game)?, model.policy(game)?);
    let zeros = vec![0.0; game.actions()];
    let mut totals = Totals { values: zeros.clone(), priors: zeros.clone(), counts: zeros };
    let (mut random, mut moves, mut logits) = (Random::derived(seed, Stream::Learner, 1), Vec::new(), Vec::new());
    let (mut state, mut seen) = (game.start(&mut random), 0);
    let wanted = match model.body() {
        Body::Pattern(_) | Body::Nnue(_) => MOVES,
        Body::Resnet(net) => (MULTIPLICATIONS / net.parameters.len() / net.shape.cells()).clamp(1, MOVES / 10),
    };
    // A short run must not spend longer on its picture than on learning.
    let wanted = wanted.min(model.info().cost.positions.max(FEWEST_MOVES) as usize);
    while seen < wanted {
        game.moves(&state, &mut moves);
        seen += moves.len().max(1);
        let Some(mover) = game.to_move(&state) else {
            state = game.start(&mut random);
            continue;
        };
        let move_value = |&action: &_| {
            let mut next = state.clone();
            game.play(&mut next, action);
            let score = game.score(&next).margin(mover) as f32;
            let value = game.to_move(&next).map(|to_move| evaluator.value(&next).seen_by(to_move, mover));
            match (evaluator.unit(), value) {
                (Unit::Points, _) => score + value.unwrap_or(Value(0.0)).0,
                (Unit::Margin { .. }, Some(value)) => value.0,
                (unit, Some(value)) => unit.expected_result(value),
                (_, None) => score,
            }
        };
        let values: Vec<f32> = moves.iter().map(move_value).collect();
        policy.logits(&state, &moves, &mut logits);
        softmax(&mut logits);
        totals.add(&moves, &values, &logits);
        let best = (0..moves.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0);
        let action = if random.unit() < EXPLORATION { random.pick(&moves) } else { moves[best] };
        game.play(&mut state, action);
    }
    Ok(totals.maps(game.grid(), game.observation_shape()[1]))
}

impl Totals {
    fn add(&mut self, moves: &[crate::game::Action], values: &[f32], priors: &[f32]) {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        for ((&action, value), &prior) in moves.iter().zip(values).zip(priors) {
            let action = usize::from(action);
            self.values[action] += f64::from(value - mean);
            self.priors[action] += f64::from(prior);
            self.counts[action] += 1.0;
        }
    }

    /// A game with no board has its action ids laid out in rows of `width`.
    fn maps(&self, grid: Option<Grid>, width: usize) -> HeatMaps {
        let Grid { rows, cols } = grid.unwrap_or(Grid { rows: self.counts.len().div_ceil(width), cols: width });
        let means = |sums: &[f64]| {
            let mean =
                |action: usize| self.counts.get(action).filter(|&&count| count > 0.0).map(|count| sums[action] / count);
            (0..rows * cols).map(mean).collect()
        };
        let map = |title: &str, note: &str, signed: bool, sums: &[f64]| HeatMap {
            title: title.into(),
            note: note.into(),
            values: means(sums),
            rows,
            cols,
            signed,
        };
        let maps = vec![
            map(
                "Value of each move",
                "How much better than the average legal move, by the learned value.",
                true,
                &self.values,
            ),
            map(
                "Prior of each move",
                "The learned prior's mean probability where the move is legal.",
                false,
                &self.priors,
            ),
        ];
        HeatMaps { version: VERSION, maps }
    }
}
