//! Nested rollout policy adaptation (Rosin, 2011) for one-player games, with a prior as its bias.

use super::playout::MOVES_PER_LOOK;
use super::softmax::sample;
use super::{Budget, Deadline, Guidance, Meter, clock, softmax};
use crate::game::{Action, Game, Hints, Random, Seat, mix};
use crate::{Result, Stop};

/// Move codes are hashed into this many weights, so that a slot fits a `u16`.
const SLOTS: usize = 1 << 16;
/// Against time, this many playouts are timed to choose the iterations.
const TRIAL_PLAYOUTS: u32 = 8;

/// A finished line, with the choice that it faced at each ply.
#[derive(Clone, Default)]
struct Line {
    points: i32,
    actions: Vec<Action>,
    /// For each ply, its number of moves and the index of the one played.
    plies: Vec<(usize, usize)>,
    /// For each move of each ply, its weight's slot and its bias.
    options: Vec<(u16, f32)>,
}

/// An NRPA searcher with its scratch.
pub(crate) struct Nrpa<G: Game> {
    game: G,
    guidance: Guidance<G>,
    moves: Vec<Action>,
    logits: Vec<f32>,
    /// The positions that all its searches have reached, and their playouts.
    pub nodes: u64,
    pub playouts: u64,
}

impl<G: Game> Nrpa<G> {
    pub fn new(game: G, guidance: Guidance<G>) -> Self {
        Self { game, guidance, moves: Vec::new(), logits: Vec::new(), nodes: 0, playouts: 0 }
    }

    /// The best line to the end of the game that searches of `level` levels find within the budget.
    /// Without `iterations`, each level has so many that one search about fills the budget.
    /// After each iteration, the weights move by `step` towards the best line.
    /// The line is empty if the time allows no whole playout.
    pub fn plan(
        &mut self,
        state: &G::State,
        (level, iterations, step): (u32, Option<u64>, f32),
        budget: &Budget,
        stop: &Stop,
        random: &mut Random,
    ) -> Result<Vec<Action>> {
        let (mut meter, mut left) = (Meter::new(budget, stop), budget.sims.unwrap_or(u64::MAX));
        let deadline = Deadline::after(budget.time);
        let mut playout = |weights: &[f32], line: &mut Line| {
            self.playout(state, weights, line, deadline, random);
            left = left.saturating_sub(1);
            meter.spend(line.actions.len() as u64) && left > 0 && !deadline.has_passed() && !self.guidance.has_failed()
        };
        let best = nest(level, iterations, step, budget, &mut playout);
        self.guidance.check().map(|()| best.actions)
    }

    fn playout(&mut self, state: &G::State, weights: &[f32], line: &mut Line, deadline: Deadline, random: &mut Random) {
        let (mut state, mut listed) = (state.clone(), 0);
        line.actions.clear();
        line.plies.clear();
        line.options.clear();
        while self.game.to_move(&state).is_some() {
            if listed >= MOVES_PER_LOOK && deadline.has_passed() {
                *line = Line { points: i32::MIN, ..Line::default() };
                return;
            }
            self.game.moves(&state, &mut self.moves);
            listed = listed % MOVES_PER_LOOK + self.moves.len();
            self.guidance.logits(&state, &self.moves, &mut self.logits);
            for (&action, logit) in self.moves.iter().zip(&mut self.logits) {
                let slot = mix(self.game.hints().move_code(&state, action)) as u16;
                line.options.push((slot, *logit));
                *logit += weights[usize::from(slot)];
            }
            let index = sample(&mut self.logits, random);
            line.plies.push((self.moves.len(), index));
            line.actions.push(self.moves[index]);
            self.game.play(&mut state, self.moves[index]);
        }
        line.points = self.game.score(&state).margin(Seat::First);
        self.nodes += line.actions.len() as u64;
        self.playouts += 1;
    }
}

/// Plays a line out under some weights, and says whether the budget allows another.
type Playout<'a> = &'a mut dyn FnMut(&[f32], &mut Line) -> bool;

/// Starts afresh until the budget is spent.
fn nest(level: u32, iterations: Option<u64>, step: f32, budget: &Budget, playout: Playout) -> Line {
    let (weights, mut best) = (vec![0.0; SLOTS], Line { points: i32::MIN, ..Line::default() });
    let mut affordable = budget.sims.map_or(f64::MAX, |sims| sims as f64);
    if iterations.is_none() && budget.is_metered() {
        let started = clock::now();
        if !search(1, TRIAL_PLAYOUTS.into(), step, &weights, &mut best, playout) {
            return best;
        }
        let each = (clock::now() - started).as_secs_f64() / f64::from(TRIAL_PLAYOUTS);
        affordable = affordable.min(budget.time.map_or(f64::MAX, |time| time.as_secs_f64() / each));
        affordable = affordable.min(budget.nodes.map_or(f64::MAX, |nodes| nodes as f64 / best.actions.len() as f64));
    }
    let iterations = iterations.unwrap_or((affordable.powf(1.0 / f64::from(level)).round() as u64).max(2));
    while search(level, iterations, step, &weights, &mut best, playout) {}
    best
}

/// Runs one level from `weights`, and replaces `record` with any line as good. `false` once the
/// budget is spent.
fn search(level: u32, iterations: u64, step: f32, weights: &[f32], record: &mut Line, playout: Playout) -> bool {
    let (mut weights, mut shares) = (weights.to_vec(), Vec::new());
    let (mut best, mut line) = (Line { points: i32::MIN, ..Line::default() }, Line::default());
    let going = (0..iterations).all(|_| {
        line.points = i32::MIN;
        let going = if level <= 1 {
            playout(&weights, &mut line)
        } else {
            search(level - 1, iterations, step, &weights, &mut line, playout)
        };
        if line.points >= best.points {
            std::mem::swap(&mut best, &mut line);
        }
        if going {
            adapt(&mut weights, &best, step, &mut shares);
        }
        going
    });
    if best.points >= record.points {
        *record = best;
    }
    going
}

/// A gradient step that makes `line` more likely.
fn adapt(weights: &mut [f32], line: &Line, step: f32, shares: &mut Vec<f32>) {
    shares.clear();
    shares.extend(line.options.iter().map(|&(slot, bias)| weights[usize::from(slot)] + bias));
    let mut start = 0;
    for &(count, played) in &line.plies {
        softmax(&mut shares[start..start + count]);
        shares[start + played] -= 1.0;
        start += count;
    }
    line.options.iter().zip(shares).for_each(|(&(slot, _), share)| weights[usize::from(slot)] -= step * *share);
}
