//! What a model has learned, move by move: its values and priors averaged over many positions.

use super::metrics::{HeatMap, HeatMaps, VERSION};
use crate::Result;
use crate::dynamic::{DynGame, ValueSource};
use crate::game::{Action, Grid, Random, Stream, Unit, Value};
use crate::model::{Body, Model};
use crate::softmax::softmax;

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

pub(crate) fn heat_maps(game: &dyn DynGame, model: &Model, seed: u64) -> Result<HeatMaps> {
    let (facts, mut guide) = (game.facts(), game.guide(ValueSource::Model(model))?);
    let zeros = vec![0.0; facts.actions];
    let mut totals = Totals { values: zeros.clone(), priors: zeros.clone(), counts: zeros };
    let (mut random, mut logits) = (Random::derived(seed, Stream::Learner, 1), Vec::new());
    let (mut state, mut seen) = (game.start(), 0);
    state.reset_to_first_draw(&mut random);
    let wanted = match model.body() {
        Body::Sparse(_) => MOVES,
        Body::Resnet(net) => (MULTIPLICATIONS / net.parameters.len() / net.shape.cells()).clamp(1, MOVES / 10),
    };
    // A short run must not spend longer on its picture than on learning.
    let wanted = wanted.min(model.info().cost.positions.max(FEWEST_MOVES) as usize);
    while seen < wanted {
        let moves = state.moves();
        seen += moves.len().max(1);
        let Some(mover) = state.to_move() else {
            state.reset_to_first_draw(&mut random);
            continue;
        };
        let move_value = |&action: &_| {
            let next = state.child(action)?;
            let score = next.score().margin(mover) as f32;
            Ok(match (guide.unit(), guide.value_for(mover, &*next)?) {
                (Unit::Points, value) => score + value.unwrap_or(Value(0.0)).0,
                (Unit::Margin { .. }, Some(value)) => value.0,
                (unit, Some(value)) => unit.expected_result(value),
                (_, None) => score,
            })
        };
        let values = moves.iter().map(move_value).collect::<Result<Vec<f32>>>()?;
        guide.evaluate(&*state, &moves, &mut logits)?;
        softmax(&mut logits);
        totals.add(&moves, &values, &logits);
        let best = (0..moves.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0);
        let action = if random.unit() < EXPLORATION { random.pick(&moves) } else { moves[best] };
        state.step_and_roll(action, &mut random)?;
    }
    Ok(totals.maps(facts.grid, facts.observation_shape[1]))
}

impl Totals {
    fn add(&mut self, moves: &[Action], values: &[f32], priors: &[f32]) {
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
