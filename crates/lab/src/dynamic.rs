//! Rules, positions and players without their game's type, so that the code that uses them is compiled once.
//!
//! A player, guide or solver takes only positions of the game that made it, and panics at another's.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use crate::env::{Reward, Step};
use crate::export::ExportSource;
use crate::game::{Action, ActionSet, Diagram, OpeningRule, Random, Score, Seat, Solution, Symmetry, Unit, Value};
use crate::input::Setting;
use crate::jobs::{Features, GameFacts, Tally, Workload};
use crate::model::{Model, ProbCut};
use crate::players::{Clock, Decision};
use crate::train::{Config, SelfPlay};
use crate::{Error, Result, Stop};

/// A game, with the players and models that specs may name in it. Where [`Game`](crate::game::Game) has a
/// method of the same name, this is that method.
pub trait DynGame: Send + Sync {
    fn facts(&self) -> &GameFacts;
    fn rules_checksum(&self) -> Option<String>;
    fn start_keys(&self) -> &'static [&'static str];
    fn move_name(&self, action: Action) -> String;
    fn setting_for(&self, position: &str) -> Option<(&'static str, String)>;
    fn observed_position(&self, observation: &[bool]) -> Option<String>;
    fn symmetries(&self) -> Vec<Symmetry>;
    fn opening_rule(&self) -> OpeningRule;
    /// Whether the game has a solver of its own, besides the general one.
    fn has_solver(&self) -> bool;

    /// An environment, as after `reset(0)`.
    fn env(&self, reward: Reward) -> Box<dyn DynState>;
    /// Checks a player's spec and loads what it names. `clocked` says that its turns will carry a clock.
    fn entrant(&self, spec: &str, clocked: bool) -> Result<DynEntrant>;
    fn guide(&self, source: ValueSource<'_>) -> Result<Box<dyn DynGuide>>;
    /// The best exact solver for the game.
    fn solver(&self) -> Box<dyn DynSolver>;

    /// The same game, in which specs may give these names in place of paths.
    fn with_models(&self, models: Vec<(String, Model)>) -> Arc<dyn DynGame>;
    fn open_model(&self, reference: &str) -> Result<Model>;
    /// What an export of `model` needs to know of the game.
    fn export_source(&self, model: &Model) -> Result<ExportSource>;
    /// Reads a position's pattern features, if `model` has any.
    fn features(&self, model: &Model) -> Result<Option<FeatureReader>>;

    /// If there are any `starts`, each game begins at one of those positions.
    fn self_play(&self, config: &Config, starts: &[String]) -> Result<Arc<dyn SelfPlay>>;
    /// Fits alpha-beta's ProbCut in a game for two players.
    fn fit_probcut(&self, source: ValueSource<'_>, nodes: u64, stop: &Stop) -> Result<ProbCut>;
    /// The share of winnable positions in which `player` picks a winning move, over at most `most` of
    /// them. `None` if the game cannot list its positions.
    fn winning_share(&self, player: &str, most: usize, seed: u64, stop: &Stop) -> Result<Option<f64>>;
    /// Runs a benchmark's loop for `time`.
    fn measure(&self, workload: &Workload, time: Duration, stop: &Stop) -> Result<Tally>;
}

pub type FeatureReader = Box<dyn FnMut(&dyn DynState) -> Features>;

/// An evaluation: a model, or the name of a hand-written one.
#[derive(Clone, Copy)]
pub enum ValueSource<'a> {
    Model(&'a Model),
    Heuristic(&'a str),
}

impl dyn DynGame + '_ {
    /// The spec, with its defaults filled in.
    pub fn spec(&self) -> String {
        self.facts().spec.clone()
    }

    /// The start under seed 0.
    pub fn start(&self) -> Box<dyn DynState> {
        self.env(Reward::default())
    }

    pub fn move_names(&self, moves: &[Action]) -> Vec<String> {
        moves.iter().map(|&action| self.move_name(action)).collect()
    }

    /// A history in parts, each of which is a move with the outcomes of chance that followed it.
    pub fn turns<'a>(&self, history: &'a [Action]) -> impl Iterator<Item = &'a [Action]> + use<'a> {
        let first_outcome = self.facts().actions;
        history.chunk_by(move |_, &next| usize::from(next) >= first_outcome)
    }

    /// The name of each of those parts, like `f5` or `roll r4`.
    pub fn turn_names(&self, history: &[Action]) -> Vec<String> {
        self.turns(history).map(|turn| self.move_names(turn).join(" ")).collect()
    }

    /// Refuses a model that cannot play the game.
    pub fn check_model(&self, model: &Model) -> Result<()> {
        self.guide(ValueSource::Model(model)).map(drop)
    }

    /// The default hand-written evaluation, if the game has one.
    pub fn handcrafted(&self) -> Option<Box<dyn DynGuide>> {
        self.guide(ValueSource::Heuristic("handcrafted")).ok()
    }
}

/// A game in progress: its start, the moves since, and the position. Where [`Env`](crate::env::Env) or
/// [`Game`](crate::game::Game) has a method of the same name, this is that method. After an error nothing has changed.
///
/// It rolls dice only when told to, so it may stand at a chance node. No move is legal there.
pub trait DynState: Any + Send + Sync {
    fn game(&self) -> &dyn DynGame;
    /// A copy that goes its own way.
    fn fork(&self) -> Box<dyn DynState>;

    fn reset_with(&mut self, random: &mut Random);
    /// As `reset_with`, but keeps the first start that the rules draw, though it may be over.
    fn reset_to_first_draw(&mut self, random: &mut Random);
    /// Begins a game from a position in the game's notation.
    fn reset_to(&mut self, position: &str) -> Result<()>;
    fn check(&self, action: Action) -> Result<()>;
    /// Makes one move, or at a chance node applies one outcome.
    fn step(&mut self, action: Action) -> Result<Step>;
    fn step_and_roll(&mut self, action: Action, dice: &mut Random) -> Result<Step>;
    /// Rolls for as long as chance moves next.
    fn roll(&mut self, dice: &mut Random);
    /// With a `seed`, it rolls the outcomes that the list leaves out.
    fn play_list(&mut self, moves: &str, seed: Option<u64>) -> Result<()>;
    /// Plays a random opening in a game that has just begun.
    fn play_opening(&mut self, plies: usize, random: &mut Random);
    /// Begins a game from this position with the other side to move, if the rules have a null move.
    fn try_null_move(&mut self) -> bool;

    /// The position at the last reset.
    fn start(&self) -> String;
    /// The moves and outcomes since the last reset.
    fn history(&self) -> &[Action];
    fn to_move(&self) -> Option<Seat>;
    fn chance_outcomes(&self) -> Vec<(Action, f64)>;
    fn legal(&self) -> &ActionSet;
    fn nearby_moves(&self, radius: usize) -> Vec<Action>;
    fn parse_move(&self, name: &str) -> Result<Action>;
    fn gain(&self, action: Action) -> i32;
    fn remaining(&self) -> Option<usize>;
    fn score(&self) -> Score;
    fn forfeit_points(&self) -> i32;
    fn key(&self) -> u64;
    fn position(&self) -> String;
    fn render(&self) -> String;
    fn diagram(&self) -> Option<Diagram>;
    fn observe_into(&self, out: &mut [f32]);
    /// The leaves `depth` plies below a legal move.
    fn leaves(&self, action: Action, depth: usize, stop: &Stop) -> u64;
}

impl dyn DynState {
    /// The legal moves, rising.
    pub fn moves(&self) -> Vec<Action> {
        self.legal().iter().collect()
    }

    /// The legal moves, or at a chance node the outcomes.
    pub fn moves_or_outcomes(&self) -> Vec<Action> {
        self.legal().iter().chain(self.chance_outcomes().into_iter().map(|(outcome, _)| outcome)).collect()
    }

    /// Refuses a position in which no player is to move.
    pub fn check_turn(&self) -> Result<()> {
        match self.to_move() {
            None => Err(Error::input("the game is over")),
            Some(_) if self.game().facts().chance && self.legal().iter().next().is_none() => {
                Err(Error::input("chance moves next, and no player; give the position after the roll"))
            }
            Some(_) => Ok(()),
        }
    }

    /// Applies each of `actions` by [`step`](DynState::step).
    pub fn follow(&mut self, actions: &[Action]) -> Result<()> {
        actions.iter().try_for_each(|&action| self.step(action).map(drop))
    }

    /// The game after one more move.
    pub fn child(&self, action: Action) -> Result<Box<dyn DynState>> {
        let mut child = self.fork();
        child.step(action).map(|_| child)
    }

    pub fn observation(&self) -> Vec<f32> {
        let mut observation = vec![0.0; self.game().facts().observation_shape.iter().product()];
        self.observe_into(&mut observation);
        observation
    }
}

/// A checked player spec, from which each thread makes a player of its own.
#[derive(Clone)]
pub struct DynEntrant {
    /// With its defaults filled in.
    pub spec: String,
    pub name: String,
    /// Whether it always plays the same game from the same opening, given no clock.
    pub deterministic: bool,
    /// Whether its spec says that it has chance of its own, which a referee cannot see.
    pub own_chance: bool,
    /// What a tuner may vary.
    pub settings: Vec<Setting>,
    pub player: Arc<dyn Fn() -> Box<dyn DynPlayer> + Send + Sync>,
}

/// What a player is told besides the game so far, as in `Turn`.
#[derive(Clone, Copy, Default)]
pub struct TurnOptions {
    pub clock: Option<Clock>,
    pub explain: bool,
    pub memory: Option<usize>,
}

/// As `Player`.
pub trait DynPlayer: Send {
    fn new_game(&mut self) -> Result<()>;
    /// A finished game is an error.
    fn choose(&mut self, state: &dyn DynState, turn: TurnOptions, random: &mut Random, stop: &Stop)
    -> Result<Decision>;
}

/// As [`Guide`](crate::game::Guide), a position at a time.
pub trait DynGuide: Send {
    fn unit(&self) -> Unit;
    /// The mover's value in an unfinished position, which may be a chance node. `logits` gets one for each of `moves`.
    fn evaluate(&mut self, state: &dyn DynState, moves: &[Action], logits: &mut Vec<f32>) -> Result<Value>;

    /// The value for `seat`, unless the game is over.
    fn value_for(&mut self, seat: Seat, state: &dyn DynState) -> Result<Option<Value>> {
        let Some(mover) = state.to_move() else { return Ok(None) };
        Ok(Some(self.evaluate(state, &[], &mut Vec::new())?.seen_by(mover, seat)))
    }
}

/// As [`Solver`](crate::game::Solver).
pub trait DynSolver: Send {
    fn forget(&mut self);
    /// `None` if that takes more than `nodes`.
    fn solve(&mut self, state: &dyn DynState, nodes: u64, stop: &Stop) -> Option<Solution>;
}
