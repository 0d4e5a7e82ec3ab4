//! The actors: self-play games, from their openings to their samples.

use std::ops::Range;
use std::sync::Arc;

use super::config::{Config, Processor, Search};
use super::examples::{Examples, Span};
use super::kind::{Inputs, Learner};
use super::lopsided::Whim;
use super::opponents::{self, Opposed};
use super::played::{self, Collector};
use super::searcher::{self, Request, Searcher};
use super::targets::{Labelled, LabelledGame, PlayedMove, Ply, lambda_returns};
use super::trajectory::{Playback, Recording};
use super::{Lineup, Played, SelfPlay, Target, afterstates, resnet};
use crate::env::{Env, Reward};
use crate::game::chance::{MOST_PLIES, endless};
use crate::game::{Action, Game, Guide, Random, Seat, Stream, Unit, Value, has_chance, play_and_roll, random_opening};
use crate::model::{Cost, Info, Kind, Model};
use crate::players::{Catalog, Entrant, Network, network_guide};
use crate::search::{Asked, Visit, adapted};
use crate::{Error, Result, Stop};

/// The trees of the games that share a batch list at most about this many moves, in 400 MB.
const MOVES_IN_TREES: usize = 1 << 26;
/// The share of games against one of `selfplay.opponents`, unless the config says.
const OPPONENT_SHARE: f64 = 0.5;

/// `config` must have passed its own check.
pub(crate) fn self_play<G: Game>(
    catalog: &Catalog<G>,
    config: &Config,
    starts: &[String],
) -> Result<Arc<dyn SelfPlay>> {
    let game = catalog.game();
    searcher::check(config.selfplay.search, game)?;
    let config = Config { game: game.spec(), ..config.clone() };
    let inputs = match config.model.kind {
        Kind::Pattern | Kind::Nnue => plyground_learn::inputs(game, &config)?,
        Kind::Resnet => resnet::inputs(game, &config),
    };
    let ((plan, unit), kind) = (inputs.describe(), config.model.kind.to_string());
    let mut info = Info { kind, plan, unit, config: config.to_toml()?, cost: Cost::default() };
    info.plan.rules_checksum = game.rules_checksum();
    if config.targets.refresh == Some(true) && (config.data.is_some() || !afterstates::are_learned(game, &config)) {
        return Err(Error::input(
            "`targets.refresh` needs self-play by expectimax that learns afterstates; set it to false",
        ));
    }
    if config.data.is_some() {
        return super::data::open(game, config, info, inputs);
    }
    info.plan.afterstates = afterstates::are_learned(game, &config);
    let opponents = opponents::enter(catalog, &config.selfplay).map_err(|error| error.at("`selfplay.opponents`"))?;
    let starts = starts.iter().map(|position| game.parse_position(position)).collect::<Result<_>>()?;
    Ok(Arc::new(Actors { game: game.clone(), config, info, inputs, opponents, starts }))
}

struct Actors<G: Game> {
    game: G,
    config: Config,
    info: Info,
    inputs: Box<dyn Inputs<G>>,
    opponents: Vec<Entrant<G>>,
    /// If there are any, each game begins at one.
    starts: Vec<G::State>,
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

    fn play(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        self.encoding(|keep| self.play_games(lineup, games, keep, stop))
    }

    fn sample(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Played> {
        let mut collector = Collector::new(self.game.clone());
        self.play_games(lineup, games, &mut |episode| collector.add(episode), stop).map(|()| collector.finish())
    }

    fn encode(&self, played: &Played, targets: &[Target]) -> Result<Examples> {
        played::encode(&mut *self.inputs.fork(), played, targets)
    }

    fn play_with(&self, network: &Network, games: Range<u64>, stop: &Stop) -> Result<Examples> {
        let mut searcher = self.searcher_with(&|| Ok(network_guide(&self.game, network)), false, games.start, stop)?;
        self.encoding(|keep| self.act(&mut *searcher, games.clone(), games.count(), keep, stop))
    }

    fn record(&self, lineup: Lineup<'_>, games: Range<u64>, stop: &Stop) -> Result<Vec<u8>> {
        let mut recording = Recording { searcher: self.searcher(lineup, games.start, stop)?, bytes: Vec::new() };
        self.act(&mut recording, games, 1, &mut |_| {}, stop).map(|()| recording.bytes)
    }

    fn replay(&self, trajectory: &[u8], games: Range<u64>) -> Result<Examples> {
        self.encoding(|keep| self.act(&mut Playback(trajectory), games, 1, keep, &Stop::new()))
    }
}

/// A game in play.
pub(super) struct Episode<G: Game> {
    pub number: u64,
    env: Env<G>,
    random: Random,
    /// The seat that an opponent has, and a random number that chooses the opponent.
    opponent: Option<(Seat, u64)>,
    /// In a lopsided game, the side that does not search.
    whim: Option<Whim>,
    /// The number of random moves before `plies`.
    pub opening: usize,
    pub plies: Vec<Ply>,
    /// For each detour, the index in `plies` where it set out.
    pub branches: Vec<usize>,
    pub samples: LabelledGame<G>,
}

/// Takes each finished game.
type Keep<'a, G> = &'a mut dyn FnMut(&Episode<G>);

impl<G: Game> Actors<G> {
    /// The examples of the games that `play` hands over.
    fn encoding(&self, play: impl FnOnce(Keep<'_, G>) -> Result<()>) -> Result<Examples> {
        let (mut inputs, mut examples) = (self.inputs.fork(), Examples::default());
        play(&mut |Episode { samples, .. }| {
            inputs.encode(samples, &mut examples);
            if self.config.keeps_positions {
                examples.positions.extend(samples.line.iter().map(|sample| self.game.position(&sample.state)));
            }
            examples.games += 1;
        })?;
        Ok(examples)
    }

    /// Plays until `games` or `stop` end it.
    fn play_games(&self, lineup: Lineup<'_>, games: Range<u64>, keep: Keep<'_, G>, stop: &Stop) -> Result<()> {
        // Only a GPU gains from a batch, which takes one leaf from each game. An opponent plays one game at a time.
        let at_once = match self.config.learner.device {
            Some(Processor::Gpu) if self.opponents.is_empty() => {
                (MOVES_IN_TREES / (self.config.search(games.start).sims as usize * self.game.actions())).max(1)
            }
            _ => 1,
        };
        match self.act(&mut *self.searcher(lineup, games.start, stop)?, games, at_once, keep, stop) {
            Err(Error::Interrupted) => Ok(()),
            other => other,
        }
    }

    fn searcher(&self, lineup: Lineup<'_>, first_game: u64, stop: &Stop) -> Result<Box<dyn Searcher<G>>> {
        let with = |model: &Model| {
            self.searcher_with(&|| self.inputs.guide(model), model.info().plan.afterstates, first_game, stop)
        };
        if self.config.selfplay.opponents.is_empty() {
            return with(lineup.model);
        }
        let snapshots = lineup.snapshots.iter().filter(|_| self.config.selfplay.meets_snapshots());
        let snapshots = snapshots.map(with).collect::<Result<_>>()?;
        Ok(Box::new(Opposed::new(with(lineup.model)?, &self.opponents, snapshots, stop)))
    }

    fn searcher_with(
        &self,
        guide: &dyn Fn() -> Result<Box<dyn Guide<G>>>,
        afterstates: bool,
        first_game: u64,
        stop: &Stop,
    ) -> Result<Box<dyn Searcher<G>>> {
        let search = self.config.search(first_game);
        let asked = if search.search == Search::Expectimax { Asked::Afterstates } else { Asked::Turns };
        let guide = &|| Ok(adapted(&self.game, guide()?, afterstates, asked));
        searcher::new(&self.game, &search, &self.config.targets, self.info.unit, guide, stop)
    }

    /// The self-play loop. It plays `at_once` games in step, and hands them over when all have ended.
    fn act(
        &self,
        searcher: &mut dyn Searcher<G>,
        games: Range<u64>,
        at_once: usize,
        keep: Keep<'_, G>,
        stop: &Stop,
    ) -> Result<()> {
        let (targets, mut moves) = (&self.config.targets, Vec::new());
        let (mut episodes, mut requests): (Vec<_>, Vec<_>) = games.clone().take(at_once).map(|_| self.blank()).unzip();
        for first in games.clone().step_by(at_once) {
            episodes.truncate((games.end - first) as usize);
            for ((episode, request), number) in episodes.iter_mut().zip(&mut requests).zip(first..) {
                self.begin(episode, request, number);
            }
            searcher.new_game();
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
                searcher.answer(&mut requests[..playing])?;
                stop.check()?;
                for (episode, request) in episodes.iter_mut().zip(&mut requests[..playing]) {
                    self.step(episode, request, searcher, &mut moves)?;
                }
            }
            stop.check()?;
            episodes.sort_by_key(|episode| episode.number);
            for episode in &mut episodes {
                let returns = lambda_returns(&episode.plies, self.config.lambda(episode.number) as f32, targets.cut);
                episode.samples.line.iter_mut().rev().zip(returns).for_each(|(sample, value)| sample.value = value);
                if self.info.plan.afterstates {
                    afterstates::follow_moves(&mut episode.samples.line, &episode.plies);
                }
                keep(episode);
            }
        }
        Ok(())
    }

    fn blank(&self) -> (Episode<G>, Request<G>) {
        let reward = if matches!(self.info.unit, Unit::Logit | Unit::Result) { Reward::Result } else { Reward::Margin };
        let env = Env::new(self.game.clone()).with_reward(reward);
        let request = Request::new(env.state().clone(), Random::new(0));
        let samples = LabelledGame { line: Vec::new(), detours: Vec::new(), priors: Vec::new() };
        let (random, plies, branches) = (Random::new(0), Vec::new(), Vec::new());
        (Episode { number: 0, env, random, opponent: None, whim: None, opening: 0, plies, branches, samples }, request)
    }

    fn begin(&self, episode: &mut Episode<G>, request: &mut Request<G>, number: u64) {
        let (mut random, play) = (Random::derived(self.config.seed, Stream::SelfPlay, number), &self.config.selfplay);
        let (start, opening) = match self.starts.len() {
            0 => {
                let exploring = self.game.starts().exploring_start(&mut random);
                (exploring.unwrap_or_else(|| self.game.start(&mut random)), random.below(play.random_plies + 1))
            }
            count => (self.starts[random.below(count)].clone(), 0),
        };
        let (state, opening) = random_opening(&self.game, &start, opening, &mut random);
        episode.env.reset_to(state);
        episode.opening = opening.iter().filter(|&&action| usize::from(action) < self.game.actions()).count();
        (request.start, request.history) = (start, opening);
        let is_opposed =
            !play.opponents.is_empty() && chance(&mut random, play.opponent_share.unwrap_or(OPPONENT_SHARE));
        episode.opponent = is_opposed.then(|| (random.pick(&Seat::BOTH), random.bits()));
        let is_lopsided =
            !is_opposed && self.game.players() == 2 && play.lopsided.is_some_and(|share| chance(&mut random, share));
        episode.whim = is_lopsided.then(|| Whim::new(&self.game, &mut random));
        // The search has a generator apart from the game's, so that a game can be replayed without it.
        request.random = Random::new(random.clone().bits());
        (episode.number, episode.random) = (number, random);
        episode.plies.clear();
        episode.branches.clear();
        episode.samples.clear();
    }

    /// Sets up the request for the next move, unless the game is over.
    fn prepare(&self, episode: &mut Episode<G>, request: &mut Request<G>) -> bool {
        if !episode.env.is_done() {
            request.state.clone_from(episode.env.state());
            request.wants_prior = chance(&mut episode.random, self.config.prior_share());
            request.opponent =
                episode.opponent.filter(|&(seat, _)| episode.env.to_move() == Some(seat)).map(|(_, draw)| draw);
            request.is_hasty = episode.whim.as_ref().is_some_and(|whim| episode.env.to_move() != Some(whim.seat));
        }
        !episode.env.is_done()
    }

    /// Makes the move that the search chose, or a random one.
    fn step(
        &self,
        episode: &mut Episode<G>,
        request: &mut Request<G>,
        searcher: &mut dyn Searcher<G>,
        moves: &mut Vec<Action>,
    ) -> Result<()> {
        let (Episode { env, random, plies, branches, samples, whim, .. }, play) = (episode, &self.config.selfplay);
        let (answer, start) = (request.answer, samples.priors.len());
        if request.wants_prior {
            samples.priors.extend(&request.prior);
        }
        let afterstates = has_chance(&self.game) && self.info.plan.afterstates;
        if chance(random, play.detours) {
            let detour = match afterstates {
                true => Some(self.other_move(env.clone(), request, searcher, random, moves)?),
                false => self.detour(request, searcher, random, moves)?,
            };
            branches.extend(detour.as_ref().map(|_| plies.len()));
            samples.detours.extend(detour);
        }
        let visits = std::mem::take(&mut request.visits);
        for (visit, state) in visits.iter().zip(Visit::states(&visits, &self.game, &request.state)) {
            samples.detours.push(Labelled::new(state, Value(visit.value), Span::default()));
            branches.push(plies.len());
        }
        let mover = env.to_move().expect("only unfinished games are searched");
        let explores = request.opponent.is_none() && chance(random, play.epsilon);
        let action = match whim {
            _ if explores => self.random_move(&request.state, random, moves),
            Some(whim) if whim.seat == mover => {
                self.game.nearby_moves(&request.state, play.radius, moves);
                whim.choose(&self.game, &request.state, moves, random)
            }
            _ => answer.action,
        };
        let reward = env.step_with(action, Some(random))?.reward;
        request.history.push(action);
        if has_chance(&self.game) {
            request.history.extend(env.rolls());
        }
        if request.history.len() > MOST_PLIES {
            return Err(endless(&self.game.position(env.state())));
        }
        plies.push(Ply { mover, estimate: answer.value, reward, cut: answer.cut || action != answer.action });
        let prior = Span::new(start, samples.priors.len());
        let played =
            afterstates.then_some(PlayedMove { action, estimate: (action == answer.action).then_some(answer.value) });
        samples.line.push(Labelled { state: request.state.clone(), value: Value(0.0), prior, played });
        Ok(())
    }

    /// An unfinished position one or two random moves away. Most leaves of a search are like that,
    /// and good play never reaches them.
    fn detour(
        &self,
        request: &mut Request<G>,
        searcher: &mut dyn Searcher<G>,
        random: &mut Random,
        moves: &mut Vec<Action>,
    ) -> Result<Option<Labelled<G>>> {
        let mut state = request.state.clone();
        for _ in 0..=random.below(2) {
            let action = self.random_move(&state, random, moves);
            play_and_roll(&self.game, &mut state, action, random);
            if self.game.to_move(&state).is_none() {
                return Ok(None);
            }
        }
        let value = searcher.evaluate(&state, &mut request.random)?;
        Ok(Some(Labelled::new(state, value, Span::default())))
    }

    /// The detour of a model of afterstates: a random move, valued by a search after one roll.
    fn other_move(
        &self,
        mut env: Env<G>,
        request: &mut Request<G>,
        searcher: &mut dyn Searcher<G>,
        random: &mut Random,
        moves: &mut Vec<Action>,
    ) -> Result<Labelled<G>> {
        let (action, mover) = (self.random_move(&request.state, random, moves), env.to_move());
        let mut value = Value(env.step_with(action, Some(random))?.reward);
        if let Some((next, mover)) = env.to_move().zip(mover) {
            value.0 += searcher.evaluate(env.state(), &mut request.random)?.seen_by(next, mover).0;
        }
        let played = Some(PlayedMove { action, estimate: None });
        Ok(Labelled { state: request.state.clone(), value, prior: Span::default(), played })
    }

    fn random_move(&self, state: &G::State, random: &mut Random, moves: &mut Vec<Action>) -> Action {
        self.game.nearby_moves(state, self.config.selfplay.radius, moves);
        random.pick(moves)
    }
}

fn chance(random: &mut Random, share: f64) -> bool {
    f64::from(random.unit()) < share
}
