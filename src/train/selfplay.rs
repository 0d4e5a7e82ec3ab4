//! The actors: self-play games, from their openings to their samples.

use std::ops::Range;
use std::sync::Arc;

use super::config::{Config, Processor};
use super::examples::{Examples, Span};
use super::kind::{Inputs, Learner};
use super::targets::{Ply, Sample, Samples, lambda_returns};
use super::teacher::{self, Request, Teacher};
use super::trajectory::{Playback, Recording};
use super::{SelfPlay, nnue, pattern, resnet};
use crate::env::{Env, Reward};
use crate::game::{Action, Game, Guide, Random, Stream, Unit, Value, random_opening};
use crate::model::{Cost, Info, Kind, Model};
use crate::players::{Network, network_guide};
use crate::{Error, Result, Stop};

/// The trees of the games that share a batch list at most about this many moves, in 400 MB.
const MOVES_IN_TREES: usize = 1 << 26;

/// `config` must have passed its own check.
pub(crate) fn self_play<G: Game>(game: &G, config: &Config) -> Result<Arc<dyn SelfPlay>> {
    teacher::check(config.selfplay.search, game.players())?;
    let config = Config { game: game.spec(), ..config.clone() };
    let inputs = match config.model.kind {
        Kind::Pattern => pattern::inputs(game, &config)?,
        Kind::Nnue => nnue::inputs(game, &config)?,
        Kind::Resnet => resnet::inputs(game, &config),
    };
    let ((plan, unit), kind) = (inputs.describe(), config.model.kind.to_string());
    let info = Info { kind, plan, unit, config: config.to_toml()?, cost: Cost::default() };
    if config.data.is_some() {
        return super::data::open(game, config, info, inputs);
    }
    Ok(Arc::new(Actors { game: game.clone(), config, info, inputs }))
}

struct Actors<G: Game> {
    game: G,
    config: Config,
    info: Info,
    inputs: Box<dyn Inputs<G>>,
}

impl<G: Game> SelfPlay for Actors<G> {
    fn config(&self) -> &Config {
        &self.config
    }

    fn info(&self) -> &Info {
        &self.info
    }

    fn learner(&self) -> Result<Box<dyn Learner>> {
        self.inputs.learner(&self.config)
    }

    fn play(&self, model: &Model, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        // Only a GPU gains from a batch, which takes one leaf from each game.
        let at_once = match self.config.learner.device {
            Some(Processor::Gpu) => {
                (MOVES_IN_TREES / (self.config.search(games.start).sims as usize * self.game.actions())).max(1)
            }
            _ => 1,
        };
        let mut examples = Examples::default();
        match self.act(&mut *self.teacher(model, games.start, stop)?, games, at_once, &mut examples, stop) {
            Ok(()) | Err(Error::Interrupted) => Ok(examples),
            Err(error) => Err(error),
        }
    }

    fn play_with(&self, network: &Network, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        let mut teacher = self.teacher_with(&|| Ok(network_guide(&self.game, network)), games.start, stop)?;
        let (at_once, mut examples) = (games.clone().count(), Examples::default());
        self.act(&mut *teacher, games, at_once, &mut examples, stop).map(|()| examples)
    }

    fn record(&self, model: &Model, games: Range<u64>, stop: &Stop) -> Result<Vec<u8>> {
        let mut recording = Recording { teacher: self.teacher(model, games.start, stop)?, bytes: Vec::new() };
        self.act(&mut recording, games, 1, &mut Examples::default(), stop).map(|()| recording.bytes)
    }

    fn replay(&self, trajectory: &[u8], games: Range<u64>) -> Result<Examples> {
        let mut examples = Examples::default();
        self.act(&mut Playback(trajectory), games, 1, &mut examples, &Stop::new()).map(|()| examples)
    }
}

/// A game in play.
struct Episode<G: Game> {
    number: u64,
    env: Env<G>,
    random: Random,
    plies: Vec<Ply>,
    samples: Samples<G>,
}

impl<G: Game> Actors<G> {
    fn teacher(&self, model: &Model, first_game: u64, stop: &Stop) -> Result<Box<dyn Teacher<G>>> {
        self.teacher_with(&|| self.inputs.guide(model), first_game, stop)
    }

    fn teacher_with(
        &self,
        guide: &dyn Fn() -> Result<Box<dyn Guide<G>>>,
        first_game: u64,
        stop: &Stop,
    ) -> Result<Box<dyn Teacher<G>>> {
        let (search, temperature) = (self.config.search(first_game), self.config.targets.temperature as f32);
        teacher::new(&self.game, &search, temperature, self.info.unit, guide, stop)
    }

    /// The self-play loop. It plays `at_once` games in step, and encodes them when all have ended.
    fn act(
        &self,
        teacher: &mut dyn Teacher<G>,
        games: Range<u64>,
        at_once: usize,
        examples: &mut Examples,
        stop: &Stop,
    ) -> Result<()> {
        let (mut inputs, mut moves) = (self.inputs.fork(), Vec::new());
        let (mut episodes, mut requests): (Vec<_>, Vec<_>) = games.clone().take(at_once).map(|_| self.blank()).unzip();
        for first in games.clone().step_by(at_once) {
            episodes.truncate((games.end - first) as usize);
            for ((episode, request), number) in episodes.iter_mut().zip(&mut requests).zip(first..) {
                self.begin(episode, request, number);
            }
            teacher.new_game();
            let mut playing = episodes.len();
            loop {
                for at in (0..playing).rev() {
                    if !self.prepare(&mut episodes[at], &mut requests[at]) {
                        playing -= 1;
                        episodes.swap(at, playing);
                        requests.swap(at, playing);
                    }
                }
                if playing == 0 {
                    break;
                }
                teacher.advise(&mut requests[..playing])?;
                stop.check()?;
                for (episode, request) in episodes.iter_mut().zip(&mut requests[..playing]) {
                    self.step(episode, request, teacher, &mut moves)?;
                }
            }
            stop.check()?;
            episodes.sort_by_key(|episode| episode.number);
            for Episode { plies, samples, .. } in &mut episodes {
                let returns = lambda_returns(plies, self.config.targets.lambda as f32);
                samples.line.iter_mut().rev().zip(returns).for_each(|(sample, value)| sample.value = value);
                inputs.encode(samples, examples);
                if self.config.keeps_positions {
                    examples.positions.extend(samples.line.iter().map(|sample| self.game.position(&sample.state)));
                }
                examples.games += 1;
            }
        }
        Ok(())
    }

    fn blank(&self) -> (Episode<G>, Request<G>) {
        let reward = if matches!(self.info.unit, Unit::Logit | Unit::Result) { Reward::Result } else { Reward::Margin };
        let env = Env::new(self.game.clone()).with_reward(reward);
        let request = Request::new(env.state().clone(), Random::new(0));
        let samples = Samples { line: Vec::new(), detours: Vec::new(), priors: Vec::new() };
        (Episode { number: 0, env, random: Random::new(0), plies: Vec::new(), samples }, request)
    }

    fn begin(&self, episode: &mut Episode<G>, request: &mut Request<G>, number: u64) {
        let mut random = Random::derived(self.config.seed, Stream::SelfPlay, number);
        let start = self.game.exploring_start(&mut random);
        let opening = random.below(self.config.selfplay.random_plies + 1);
        episode.env.reset_to(random_opening(&self.game, &start, opening, &mut random).0);
        // The search has a generator apart from the game's, so that a game can be replayed without it.
        request.random = Random::new(random.clone().bits());
        (episode.number, episode.random) = (number, random);
        episode.plies.clear();
        episode.samples.line.clear();
        episode.samples.detours.clear();
        episode.samples.priors.clear();
    }

    /// Sets up the request for the next move, unless the game is over.
    fn prepare(&self, episode: &mut Episode<G>, request: &mut Request<G>) -> bool {
        if !episode.env.is_done() {
            request.state.clone_from(episode.env.state());
            request.wants_prior = chance(&mut episode.random, self.config.prior_share());
        }
        !episode.env.is_done()
    }

    /// Makes the move that the teacher advised, or a random one.
    fn step(
        &self,
        episode: &mut Episode<G>,
        request: &mut Request<G>,
        teacher: &mut dyn Teacher<G>,
        moves: &mut Vec<Action>,
    ) -> Result<()> {
        let (Episode { env, random, plies, samples, .. }, play) = (episode, &self.config.selfplay);
        let (advice, start) = (request.advice, samples.priors.len());
        if request.wants_prior {
            samples.priors.extend(&request.prior);
        }
        if chance(random, play.detours)
            && let Some(state) = self.detour(request.state.clone(), random, moves)
        {
            let value = teacher.evaluate(&state, &mut request.random)?;
            samples.detours.push(Sample { state, value, prior: Span::default() });
        }
        let action =
            if chance(random, play.epsilon) { self.random_move(&request.state, random, moves) } else { advice.action };
        let mover = env.to_move().expect("only unfinished games are advised");
        let reward = env.step(action)?.reward;
        plies.push(Ply { mover, estimate: advice.value, reward, cut: advice.cut || action != advice.action });
        let prior = Span::new(start, samples.priors.len());
        samples.line.push(Sample { state: request.state.clone(), value: Value(0.0), prior });
        Ok(())
    }

    /// An unfinished position one or two random moves away. Most leaves of a search are like that,
    /// and good play never reaches them.
    fn detour(&self, mut state: G::State, random: &mut Random, moves: &mut Vec<Action>) -> Option<G::State> {
        for _ in 0..=random.below(2) {
            let action = self.random_move(&state, random, moves);
            self.game.play(&mut state, action);
            self.game.to_move(&state)?;
        }
        Some(state)
    }

    fn random_move(&self, state: &G::State, random: &mut Random, moves: &mut Vec<Action>) -> Action {
        self.game.nearby_moves(state, self.config.selfplay.radius, moves);
        random.pick(moves)
    }
}

fn chance(random: &mut Random, share: f64) -> bool {
    f64::from(random.unit()) < share
}
