//! The self-play loop.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::config::Config;
use super::learner::Mirrors;
use super::samples::{MoveTarget, PriorSample, Samples, Stretch, ValueSample};
use super::tape::{Playback, Recording};
use super::targets::{Ply, lambda_returns};
use super::teacher::{Teacher, teacher};
use crate::env::{Env, Reward};
use crate::game::{Action, Game, Patterns, Random, Stream, Value, random_opening};
use crate::model::pattern::{PatternEvaluator, PatternPolicy, Weights};
use crate::{Result, Stop};

/// Self-play with the game's type erased, so that the trainer is compiled once.
pub(super) trait SelfPlay: Send + Sync {
    /// Plays the games with these numbers. Each depends only on its number, the seed and `weights`.
    fn play(&self, weights: &Arc<Weights>, games: Range<u64>, stop: &Stop) -> Result<Samples>;

    /// Plays the same games, and returns what their search answered.
    fn record(&self, weights: &Arc<Weights>, games: Range<u64>, stop: &Stop) -> Result<Vec<u8>>;

    /// The samples of the games that [`record`](Self::record) played, without their search.
    fn replay(&self, tape: &[u8], games: Range<u64>, stop: &Stop) -> Result<Samples>;
}

pub(super) struct Setup<G: Game> {
    pub game: G,
    pub config: Config,
    pub patterns: Box<dyn Patterns<G>>,
    pub mirrors: Arc<Mirrors>,
}

impl<G: Game> SelfPlay for Setup<G> {
    fn play(&self, weights: &Arc<Weights>, games: Range<u64>, stop: &Stop) -> Result<Samples> {
        self.act(self.teacher(weights, stop), games, stop)
    }

    fn record(&self, weights: &Arc<Weights>, games: Range<u64>, stop: &Stop) -> Result<Vec<u8>> {
        let mut tape = Vec::new();
        self.act(Box::new(Recording { teacher: self.teacher(weights, stop), tape: &mut tape }), games, stop)?;
        Ok(tape)
    }

    fn replay(&self, tape: &[u8], games: Range<u64>, stop: &Stop) -> Result<Samples> {
        let left = RefCell::new(Ok(tape));
        let samples = self.act(Box::new(Playback(&left)), games, stop);
        left.into_inner().and(samples)
    }
}

impl<G: Game> Setup<G> {
    fn teacher(&self, weights: &Arc<Weights>, stop: &Stop) -> Box<dyn Teacher<G>> {
        let evaluator = || Box::new(PatternEvaluator::new(self.patterns.fork(), weights.clone())) as _;
        let policy = || Box::new(PatternPolicy::new(self.patterns.fork(), weights.clone())) as _;
        teacher(&self.game, &self.config, &evaluator, &policy, stop)
    }

    fn act<'a>(&'a self, teacher: Box<dyn Teacher<G> + 'a>, games: Range<u64>, stop: &Stop) -> Result<Samples> {
        let mut actor = Actor {
            setup: self,
            env: Env::new(self.game.clone()).with_reward(Reward::Margin),
            teacher,
            search_random: Random::new(0),
            patterns: self.patterns.fork(),
            samples: Samples::default(),
            states: Vec::new(),
            plies: Vec::new(),
            prior: Vec::new(),
            moves: Vec::new(),
            ends: Vec::new(),
        };
        for number in games {
            actor.play_game(&mut Random::derived(self.config.seed, Stream::SelfPlay, number), stop)?;
        }
        Ok(actor.samples)
    }
}

/// One thread's player and its buffers.
struct Actor<'a, G: Game> {
    setup: &'a Setup<G>,
    env: Env<G>,
    teacher: Box<dyn Teacher<G> + 'a>,
    /// Apart from the game's, so that a game can be replayed without its search.
    search_random: Random,
    patterns: Box<dyn Patterns<G>>,
    samples: Samples,
    states: Vec<G::State>,
    plies: Vec<Ply>,
    prior: Vec<(Action, f32)>,
    moves: Vec<Action>,
    ends: Vec<u32>,
}

impl<G: Game> Actor<'_, G> {
    fn play_game(&mut self, random: &mut Random, stop: &Stop) -> Result<()> {
        let Setup { game, config, .. } = self.setup;
        let chance = |random: &mut Random, share: f64| f64::from(random.unit()) < share;
        let start = game.exploring_start(random);
        let opening = random.below(config.selfplay.random_plies + 1);
        self.env.reset_to(random_opening(game, &start, opening, random).0);
        self.search_random = Random::new(random.clone().bits());
        self.teacher.new_game();
        self.plies.clear();

        while let Some(mover) = self.env.to_move() {
            let state = self.env.state().clone();
            let teach_prior = chance(random, config.targets.prior_share);
            let advice = self.teacher.advise(&state, teach_prior.then_some(&mut self.prior), &mut self.search_random);
            stop.check()?;
            if teach_prior {
                self.add_prior_sample(&state);
            }
            if chance(random, config.selfplay.detours) {
                self.take_detour(state.clone(), random);
            }
            let explore = chance(random, config.selfplay.epsilon);
            let action = if explore { self.random_move(&state, random) } else { advice.action };
            let reward = self.env.step(action)?.reward;
            self.plies.push(Ply { mover, estimate: advice.value, reward, cut: advice.cut || action != advice.action });
            self.states.push(state);
        }

        let plies = std::mem::take(&mut self.plies);
        for target in lambda_returns(&plies, config.targets.lambda as f32) {
            let Some(state) = self.states.pop() else { break };
            self.add_value_sample(&state, target);
        }
        self.plies = plies;
        self.samples.games += 1;
        Ok(())
    }

    fn random_move(&mut self, state: &G::State, random: &mut Random) -> Action {
        self.setup.game.nearby_moves(state, self.setup.config.selfplay.radius, &mut self.moves);
        random.pick(&self.moves)
    }

    /// Learns the value of a position one or two random moves away. Most leaves of a search are
    /// like that, and good play never reaches them.
    fn take_detour(&mut self, mut state: G::State, random: &mut Random) {
        let game = &self.setup.game;
        for _ in 0..=random.below(2) {
            let action = self.random_move(&state, random);
            game.play(&mut state, action);
            if game.to_move(&state).is_none() {
                return;
            }
        }
        let value = self.teacher.judge(&state, &mut self.search_random);
        self.add_value_sample(&state, value);
    }

    fn add_value_sample(&mut self, state: &G::State, value: Value) {
        let Samples { features, values, .. } = &mut self.samples;
        let start = features.len();
        self.patterns.features(state, features);
        self.setup.mirrors.value.fold(&mut features[start..]);
        values.push(ValueSample {
            features: Stretch::new(start, features.len()),
            stage: self.patterns.stage(state),
            target: value.0 / self.patterns.scale(state),
        });
    }

    fn add_prior_sample(&mut self, state: &G::State) {
        if self.prior.len() < 2 {
            return;
        }
        let Samples { features, moves, priors, .. } = &mut self.samples;
        let mut start = features.len();
        self.moves.clear();
        self.moves.extend(self.prior.iter().map(|&(action, _)| action));
        self.ends.clear();
        self.patterns.move_features(state, &self.moves, features, &mut self.ends);
        self.setup.mirrors.prior.fold(&mut features[start..]);
        priors.push(PriorSample { moves: Stretch::new(moves.len(), moves.len() + self.prior.len()) });
        for (&(_, probability), &end) in self.prior.iter().zip(&self.ends) {
            moves.push(MoveTarget { features: Stretch::new(start, end as usize), probability });
            start = end as usize;
        }
    }
}
