//! Self-play for a net: many games at once, each with a Gumbel search, whose positions go to the
//! model in batches.

use std::ops::Range;

use rayon::prelude::*;

use super::examples::Examples;
use super::network::{Network, floats};
use crate::Result;
use crate::env::Env;
use crate::game::{Action, Game, Random, Stream, Value, random_opening};
use crate::model::resnet::Net;
use crate::model::{Guides, Model};
use crate::search::StepwiseGumbel;
use crate::train::targets::{Ply, lambda_returns};

/// The games that one thread plays at once. More would only push each other out of the cache.
const GAMES_ON_A_THREAD: u64 = 8;
/// The trees of the games in one batch list at most about this many moves, in 400 MB.
const MOVES_IN_TREES: u64 = 1 << 26;

/// How the games are played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub seed: u64,
    pub sims: u32,
    pub radius: usize,
    pub random_plies: usize,
    pub epsilon: f64,
    pub lambda: f64,
}

/// What evaluates the positions.
#[derive(Clone, Copy)]
pub(super) enum Engine<'a> {
    /// A model of either kind, on each of the pool's threads.
    Model(&'a Model),
    /// burn, with all games in one batch. The net says what the outputs stand for.
    Burn(&'a Network, &'a Net),
}

/// Asked before each batch: whether to go on, or to drop the unfinished games, or to fail.
pub(super) type Proceed<'a> = &'a (dyn Fn() -> Result<bool> + Sync);

/// Self-play with the game's type erased.
pub(super) trait SelfPlay: Send + Sync {
    /// Plays the games with these numbers. Each depends only on its number, the style and the weights.
    fn play(&self, engine: Engine<'_>, style: &Style, games: Range<u64>, proceed: Proceed<'_>) -> Result<Examples>;
}

impl<G: Game> SelfPlay for G {
    fn play(&self, engine: Engine<'_>, style: &Style, games: Range<u64>, proceed: Proceed<'_>) -> Result<Examples> {
        let room = (MOVES_IN_TREES / (u64::from(style.sims) * self.actions() as u64)).max(1);
        let batches = |most: u64| -> Vec<Range<u64>> {
            let size = most.min(room);
            games.clone().step_by(size as usize).map(|first| first..games.end.min(first + size)).collect()
        };
        let played: Result<Vec<Examples>> = match engine {
            Engine::Model(model) => {
                let batch = |games| play_together(self, &mut model.guides(self)?, style, games, proceed);
                batches(GAMES_ON_A_THREAD).into_par_iter().with_max_len(1).map(batch).collect()
            }
            Engine::Burn(network, net) => {
                let batch = |games| play_together(self, &mut (network, net), style, games, proceed);
                batches(u64::MAX).into_iter().map(batch).collect()
            }
        };
        Ok(joined(self, &played?))
    }
}

fn joined<'a, G: Game>(game: &G, parts: impl IntoIterator<Item = &'a Examples>) -> Examples {
    let mut all = Examples::new(game.observation_shape().iter().product(), game.actions());
    parts.into_iter().for_each(|part| all.append(part));
    all
}

fn play_together<G: Game>(
    game: &G,
    predictor: &mut dyn Predictor<G>,
    style: &Style,
    games: Range<u64>,
    proceed: Proceed<'_>,
) -> Result<Examples> {
    let mut tables: Vec<Table<G>> = games.map(|number| Table::new(game, style, number)).collect();
    loop {
        let mut playing: Vec<&mut Table<G>> = tables.iter_mut().filter(|table| !table.env.is_done()).collect();
        if playing.is_empty() || !proceed()? {
            break;
        }
        for table in &mut playing {
            game.nearby_moves(table.search.waiting(), style.radius, &mut table.moves);
        }
        predictor.predict(game, &mut playing);
        playing.into_iter().try_for_each(|table| table.go_on(style))?;
    }
    Ok(joined(game, tables.iter().filter(|table| table.env.is_done()).map(|table| &table.examples)))
}

/// One game in play.
struct Table<G: Game> {
    env: Env<G>,
    search: StepwiseGumbel<G>,
    random: Random,
    /// The moves to try in the position that the search waits on, and the model's answer there.
    moves: Vec<Action>,
    logits: Vec<f32>,
    estimate: f32,
    plies: Vec<Ply>,
    examples: Examples,
}

impl<G: Game> Table<G> {
    fn new(game: &G, style: &Style, number: u64) -> Self {
        let mut random = Random::derived(style.seed, Stream::SelfPlay, number);
        let (start, plies) = (game.exploring_start(&mut random), random.below(style.random_plies + 1));
        let mut env = Env::new(game.clone());
        env.reset_to(random_opening(game, &start, plies, &mut random).0);
        let (search, mut examples) = (StepwiseGumbel::new(game.clone()), joined(game, []));
        examples.games = 1;
        let (moves, logits, plies) = Default::default();
        let mut table = Self { env, search, random, moves, logits, estimate: 0.0, plies, examples };
        table.begin_turn(style);
        table
    }

    /// Starts the next search, or gives a finished game's positions their values.
    fn begin_turn(&mut self, style: &Style) {
        if self.env.is_done() {
            let returns = lambda_returns(&self.plies, style.lambda as f32);
            self.examples.values.iter_mut().rev().zip(returns).for_each(|(value, target)| *value = target.0);
        } else {
            self.search.start(self.env.state(), style.sims as usize);
        }
    }

    /// Hands the model's answer to the search, and makes a move if that ends it.
    fn go_on(&mut self, style: &Style) -> Result<()> {
        if self.search.answer(self.estimate, &self.moves, &mut self.logits, &mut self.random) {
            return Ok(());
        }
        let (game, mut improved) = (self.env.game(), Vec::new());
        let (chosen, estimate) = self.search.conclude(&mut improved);
        let mut observation = vec![0.0; game.observation_shape().iter().product()];
        game.observe(self.env.state(), &mut observation);
        self.examples.push(&observation, self.env.legal().iter(), &improved);

        let explore = f64::from(self.random.unit()) < style.epsilon;
        let action = if explore { self.random.pick(&improved).0 } else { chosen };
        let mover = self.env.to_move().expect("only unfinished games are searched");
        let reward = self.env.step(action)?.reward;
        self.plies.push(Ply { mover, estimate: Value(estimate), reward, cut: action != chosen });
        self.begin_turn(style);
        Ok(())
    }
}

trait Predictor<G: Game> {
    /// Fills each table's `estimate`, and its `logits` for its `moves`.
    fn predict(&mut self, game: &G, tables: &mut [&mut Table<G>]);
}

/// The fused pass keeps the processor's multipliers busy with one position, so it takes a batch in turn.
impl<G: Game> Predictor<G> for Guides<G> {
    fn predict(&mut self, _: &G, tables: &mut [&mut Table<G>]) {
        let (evaluator, policy) = self;
        for table in tables {
            table.estimate = evaluator.unit().expected_result(evaluator.value(table.search.waiting()));
            policy.logits(table.search.waiting(), &table.moves, &mut table.logits);
        }
    }
}

impl<G: Game> Predictor<G> for (&Network, &Net) {
    fn predict(&mut self, game: &G, tables: &mut [&mut Table<G>]) {
        let (network, net) = *self;
        let mut observations = vec![0.0; tables.len() * net.shape.inputs()];
        for (table, observation) in tables.iter().zip(observations.chunks_exact_mut(net.shape.inputs())) {
            game.observe(table.search.waiting(), observation);
        }
        let (outputs, logits) = network.forward(observations);
        let (outputs, logits) = (floats(outputs), floats(logits));
        for ((table, output), all) in tables.iter_mut().zip(outputs).zip(logits.chunks_exact(net.shape.actions)) {
            table.estimate = net.unit().expected_result(net.value(output));
            table.logits.clear();
            table.logits.extend(table.moves.iter().map(|&action| all[usize::from(action)]));
        }
    }
}
