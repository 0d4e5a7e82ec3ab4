//! Fitting ProbCut to an evaluation, on positions from its own games.

use super::{AlphaBeta, Switches};
use crate::game::{Game, Random, Unit};
use crate::model::{ProbCut, Regression};
use crate::search::{Budget, Guidance, Meter, best_solver};
use crate::{Result, Stop};

const POSITIONS: usize = 800;
const POSITIONS_PER_GAME: usize = 8;
/// With fewer nodes than this for each position, there is nothing to fit.
const FEWEST_NODES: u64 = 100;
/// The share of random moves in the games, since most positions in a search follow a bad move.
const EPSILON: f32 = 0.15;
const STAGES: usize = 4;
const DEEPEST: u32 = 12;
/// A regression needs this many samples.
const FEWEST_SAMPLES: usize = 30;
/// A depth is fitted only if this share of the searches finished it, since the easy ones finish first.
const FINISHED: f32 = 0.7;
/// ProbCut is fitted and used only for values within ± this. Larger ones behave differently.
pub(super) const RANGE: f32 = 1.5;
/// A value counts as at most this, and so does a win.
const CLAMP: f32 = 2.0 * RANGE;

/// A position's stage, and its values at each depth from 0.
struct ValuesByDepth {
    stage: usize,
    values: Vec<f32>,
}

/// Fits ProbCut to a search against time under `guidance`, within about the `budget`, which has nodes.
/// The same nodes give the same fit. It is empty if the budget is too small or the game too short.
pub(crate) fn fit_probcut<G: Game>(game: &G, guidance: Guidance<G>, budget: &Budget, stop: &Stop) -> Result<ProbCut> {
    // A third of the nodes are for playing the games and solving their endings.
    let each = budget.nodes.unwrap_or(0) / 3 * 2 / POSITIONS as u64;
    let mut search = AlphaBeta::new(game.clone(), guidance, Switches::against_time(game));
    let (mut meter, mut random) = (Meter::new(budget, stop), Random::new(0));
    let mut solver = best_solver(game);
    let has_ending = game.solver().is_some() && matches!(search.unit(), Unit::Margin { .. });
    let (mut samples, mut endings) = (Vec::new(), Vec::new());
    for _ in 0..if each < FEWEST_NODES { 0 } else { POSITIONS / POSITIONS_PER_GAME } {
        let mut states = search.play_game(&mut random, &mut meter, stop)?;
        let is_ending = |state: &&G::State| has_ending && game.remaining(state) == Some(ProbCut::ENDING);
        if let Some(state) = states.iter().find(is_ending)
            && let Some(solution) = solver.solve(state, &mut |nodes| meter.spend(nodes))
        {
            endings.push((search.guidance.value(state).0 / search.scale, solution.margin as f32 / search.scale));
        }
        // Alpha-beta does not prune where a threat must be answered.
        states.retain(|state| !search.is_threatened(state).1);
        random.shuffle(&mut states);
        for state in states.iter().take(POSITIONS_PER_GAME) {
            let stage = ((search.share_left(state) * STAGES as f32) as usize).min(STAGES - 1);
            samples.push(ValuesByDepth { stage, values: search.values_by_depth(state, each, &mut meter, stop)? });
        }
        if !meter.look() {
            break;
        }
    }
    stop.check()?;
    Ok(ProbCut { stages: by_stage(&samples), ending: regression(endings.into_iter()) })
}

impl<G: Game> AlphaBeta<G> {
    /// The unfinished positions of a game between shallow searches.
    fn play_game(&mut self, random: &mut Random, meter: &mut Meter, stop: &Stop) -> Result<Vec<G::State>> {
        let (mut state, mut states) = (self.game.start(random), Vec::new());
        let opening = self.game.starts().opening_rule().plies;
        while self.game.to_move(&state).is_some() && !meter.is_spent() {
            let action = if states.len() < opening || random.unit() < EPSILON {
                self.game.nearby_moves(&state, self.switches.radius, &mut self.moves);
                random.pick(&self.moves)
            } else {
                let found = self.search(&state, &Budget::depth(1), stop)?;
                meter.spend(found.nodes);
                found.action
            };
            states.push(state.clone());
            self.game.play(&mut state, action);
        }
        Ok(states)
    }

    /// The values at each depth from 0 that `nodes` nodes reach, short of the end of the game.
    fn values_by_depth(&mut self, state: &G::State, nodes: u64, meter: &mut Meter, stop: &Stop) -> Result<Vec<f32>> {
        let (mut values, mut left) = (vec![self.guidance.value(state).0 / self.scale], nodes);
        let plies = self.game.remaining(state).unwrap_or(usize::MAX);
        self.forget();
        for depth in (1..=DEEPEST).take_while(|&depth| (depth as usize) < plies) {
            let found = self.search(state, &Budget { depth: Some(depth), ..Budget::nodes(left) }, stop)?;
            meter.spend(found.nodes);
            left = left.saturating_sub(found.nodes);
            if found.depth < depth && !found.decided {
                break;
            }
            values.push(if found.decided { CLAMP.copysign(found.value.0) } else { found.value.0 / self.scale });
        }
        Ok(values)
    }
}

/// A stage with too few samples takes the regressions of all stages together.
fn by_stage(samples: &[ValuesByDepth]) -> Vec<Vec<[Regression; 2]>> {
    let fit = |stage: Option<usize>, depth: usize| {
        let chosen = || samples.iter().filter(|sample| stage.is_none_or(|stage| sample.stage == stage));
        let finished = || chosen().filter(|sample| depth < sample.values.len());
        let from = |shallow: usize| regression(finished().map(|sample| (sample.values[shallow], sample.values[depth])));
        let enough = finished().count() as f32 >= FINISHED * chosen().count() as f32;
        Some([from(0)?, from(ProbCut::shallow_depth(depth as i32) as usize % depth)?]).filter(|_| enough)
    };
    let depths = |stage| (1..=DEEPEST as usize).map_while(|depth| fit(stage, depth)).collect::<Vec<_>>();
    let own_or_all = |stage| Some(depths(Some(stage))).filter(|own| own.len() >= 2).unwrap_or_else(|| depths(None));
    let stages: Vec<_> = (0..STAGES).map(own_or_all).collect();
    if stages.iter().all(Vec::is_empty) { Vec::new() } else { stages }
}

/// Least squares over pairs of an estimate and the truth. `None` if the estimate says next to nothing.
fn regression(pairs: impl Iterator<Item = (f32, f32)>) -> Option<Regression> {
    let pairs: Vec<_> = pairs.filter(|(x, _)| x.abs() <= RANGE).map(|(x, y)| (x, y.clamp(-CLAMP, CLAMP))).collect();
    let mean = |of: &dyn Fn(f32, f32) -> f32| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f32>() / pairs.len() as f32;
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
    let intercept = mean_y - slope * mean_x;
    let deviation = mean(&|x, y| (y - slope * x - intercept).powi(2)).sqrt();
    let rounded = |number: f32| (number * 1000.0).round() / 1000.0;
    (pairs.len() >= FEWEST_SAMPLES && (0.1..=10.0).contains(&slope))
        .then(|| Regression(rounded(slope), rounded(intercept), rounded(deviation)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regression_recovers_its_line_and_its_noise() {
        let pairs = (0..200).map(|index| ((index / 2) as f32 / 100.0, if index % 2 == 0 { 0.25 } else { -0.25 }));
        assert_eq!(
            regression(pairs.clone().map(|(x, noise)| (x, 0.8 * x + 0.1 + noise))),
            Some(Regression(0.8, 0.1, 0.25))
        );
        assert_eq!(regression(pairs.map(|(_, noise)| (0.0, noise))), None, "an untrained model says nothing");
    }

    #[test]
    fn shallow_depths_keep_the_side_to_move() {
        assert_eq!([2, 3, 4, 5, 6, 7, 8, 9, 10, 11].map(ProbCut::shallow_depth), [0, 1, 2, 1, 2, 3, 2, 3, 4, 5]);
    }
}
