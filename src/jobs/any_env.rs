//! An environment whose game is chosen at run time, with the players and models that suit it.

use std::any::Any;
use std::sync::Arc;

use crate::env::{Env, Reward, Step};
use crate::game::{Action, ActionSet, Game, Guide, Query, Random, Score, Seat, Value, parse_moves};
use crate::model::Model;
use crate::players::{Catalog, Player, Turn};
use crate::{Error, Result, Stop};

/// An [`Env`] without its game's type, for bindings to other languages; see [`Games::env`](super::Games::env).
/// Each method is that of `Env` or of [`Game`] with the same name. Only this crate implements it.
#[allow(missing_docs, private_bounds)]
pub trait AnyEnv: Sealed + Any + Send + Sync {
    fn spec(&self) -> String;
    fn players(&self) -> usize;
    fn actions(&self) -> usize;
    fn observation_shape(&self) -> [usize; 3];
    fn move_name(&self, action: Action) -> String;
    fn parse_move(&self, name: &str) -> Result<Action>;
    fn observed_position(&self, observation: &[bool]) -> Option<String>;

    fn reset_with(&mut self, random: &mut Random);
    /// Starts an episode from a position in the game's notation. After an error nothing has changed.
    fn reset_to(&mut self, position: &str) -> Result<()>;
    fn check(&self, action: Action) -> Result<()>;
    fn step(&mut self, action: Action) -> Result<Step>;
    /// Plays a move list. After an error nothing has changed.
    fn play_list(&mut self, moves: &str) -> Result<()>;

    fn to_move(&self) -> Option<Seat>;
    fn legal(&self) -> &ActionSet;
    fn score(&self) -> Score;
    fn forfeit_points(&self) -> i32;
    fn position(&self) -> String;
    /// The position at the last reset.
    fn start(&self) -> String;
    fn render(&self) -> String;
    fn observe_into(&self, out: &mut [f32]);
    fn mask_into(&self, out: &mut [bool]);
    /// The actions since the last reset.
    fn history(&self) -> &[Action];

    /// A copy that goes its own way.
    fn fork(&self) -> Box<dyn AnyEnv>;
    /// The way to make the player that a spec names, for this environment and its forks.
    fn entrant(&self, spec: &str) -> Result<Box<dyn Fn() -> Box<dyn AnyPlayer> + Send + Sync>>;
    /// A model's value and prior, for this environment and its forks.
    fn predictor(&self, model: &Model) -> Result<Box<dyn AnyPredictor>>;
}

/// A player for an [`AnyEnv`].
pub trait AnyPlayer: Send {
    /// Its move. It remembers nothing between calls, so one player can serve many games.
    ///
    /// # Errors
    /// A finished game, an unrelated environment, or those of [`Player::choose`].
    fn choose(&mut self, env: &dyn AnyEnv, random: &mut Random, stop: &Stop) -> Result<Action>;
}

/// A model for an [`AnyEnv`].
pub trait AnyPredictor: Send {
    /// The value for the mover, and the logit of each legal action, by rising id.
    ///
    /// # Errors
    /// A finished game, or an unrelated environment.
    fn predict(&mut self, env: &dyn AnyEnv, logits: &mut Vec<f32>) -> Result<Value>;
}

trait Sealed {}

#[derive(Clone)]
struct TypedEnv<G: Game> {
    env: Env<G>,
    start: G::State,
    history: Vec<Action>,
    catalog: Arc<Catalog<G>>,
}

pub(super) fn new<G: Game>(catalog: &Catalog<G>, reward: Reward) -> Box<dyn AnyEnv> {
    let env = Env::new(catalog.game().clone()).with_reward(reward);
    Box::new(TypedEnv { start: env.state().clone(), env, history: Vec::new(), catalog: catalog.clone().into() })
}

impl<G: Game> TypedEnv<G> {
    fn begin(&mut self) {
        self.start = self.env.state().clone();
        self.history.clear();
    }

    /// `env` as its own type, if it is an unfinished game and a fork of the one that had `catalog`.
    fn unfinished<'a>(env: &'a dyn AnyEnv, catalog: &Arc<Catalog<G>>) -> Result<&'a Self> {
        let own = (env as &dyn Any).downcast_ref::<Self>();
        let own = own.filter(|own| Arc::ptr_eq(&own.catalog, catalog) && own.to_move().is_some());
        own.ok_or_else(|| Error::input("the game is over, or this was made for another environment"))
    }
}

impl<G: Game> Sealed for TypedEnv<G> {}

impl<G: Game> AnyEnv for TypedEnv<G> {
    fn spec(&self) -> String {
        self.env.game().spec()
    }

    fn players(&self) -> usize {
        self.env.game().players()
    }

    fn actions(&self) -> usize {
        self.env.game().actions()
    }

    fn observation_shape(&self) -> [usize; 3] {
        self.env.game().observation_shape()
    }

    fn move_name(&self, action: Action) -> String {
        self.env.game().move_name(action)
    }

    fn parse_move(&self, name: &str) -> Result<Action> {
        self.env.game().parse_move(self.env.state(), name)
    }

    fn observed_position(&self, observation: &[bool]) -> Option<String> {
        self.env.game().observed_position(observation)
    }

    fn reset_with(&mut self, random: &mut Random) {
        self.env.reset_with(random);
        self.begin();
    }

    fn reset_to(&mut self, position: &str) -> Result<()> {
        self.env.reset_to(self.env.game().parse_position(position)?);
        self.begin();
        Ok(())
    }

    fn check(&self, action: Action) -> Result<()> {
        self.env.check(action)
    }

    fn step(&mut self, action: Action) -> Result<Step> {
        self.env.step(action).inspect(|_| self.history.push(action))
    }

    fn play_list(&mut self, moves: &str) -> Result<()> {
        let moves = parse_moves(self.env.game(), &mut self.env.state().clone(), moves)?;
        moves.into_iter().try_for_each(|action| self.step(action).map(drop))
    }

    fn to_move(&self) -> Option<Seat> {
        self.env.to_move()
    }

    fn legal(&self) -> &ActionSet {
        self.env.legal()
    }

    fn score(&self) -> Score {
        self.env.game().score(self.env.state())
    }

    fn forfeit_points(&self) -> i32 {
        self.env.game().forfeit_points(self.env.state())
    }

    fn position(&self) -> String {
        self.env.game().position(self.env.state())
    }

    fn start(&self) -> String {
        self.env.game().position(&self.start)
    }

    fn render(&self) -> String {
        self.env.render()
    }

    fn observe_into(&self, out: &mut [f32]) {
        self.env.observe_into(out);
    }

    fn mask_into(&self, out: &mut [bool]) {
        self.env.mask_into(out);
    }

    fn history(&self) -> &[Action] {
        &self.history
    }

    fn fork(&self) -> Box<dyn AnyEnv> {
        Box::new(self.clone())
    }

    fn entrant(&self, spec: &str) -> Result<Box<dyn Fn() -> Box<dyn AnyPlayer> + Send + Sync>> {
        let (entrant, catalog) = (self.catalog.entrant(spec)?, self.catalog.clone());
        Ok(Box::new(move || Box::new(TypedPlayer { player: entrant.player(), catalog: catalog.clone() })))
    }

    fn predictor(&self, model: &Model) -> Result<Box<dyn AnyPredictor>> {
        let guide = model.guide(self.env.game())?;
        Ok(Box::new(TypedPredictor { guide, catalog: self.catalog.clone(), moves: Vec::new() }))
    }
}

struct TypedPlayer<G: Game> {
    player: Box<dyn Player<G>>,
    catalog: Arc<Catalog<G>>,
}

impl<G: Game> AnyPlayer for TypedPlayer<G> {
    fn choose(&mut self, env: &dyn AnyEnv, random: &mut Random, stop: &Stop) -> Result<Action> {
        let TypedEnv { env, start, history, .. } = TypedEnv::<G>::unfinished(env, &self.catalog)?;
        self.player.new_game()?;
        Ok(self.player.choose(&Turn { start, history, ..Turn::new(env.state(), stop) }, random)?.action)
    }
}

struct TypedPredictor<G: Game> {
    guide: Box<dyn Guide<G>>,
    catalog: Arc<Catalog<G>>,
    moves: Vec<Action>,
}

impl<G: Game> AnyPredictor for TypedPredictor<G> {
    fn predict(&mut self, env: &dyn AnyEnv, logits: &mut Vec<f32>) -> Result<Value> {
        let env = &TypedEnv::<G>::unfinished(env, &self.catalog)?.env;
        env.game().moves(env.state(), &mut self.moves);
        let mut batch = [Query::new(env.state(), &self.moves, logits)];
        self.guide.evaluate(&mut batch).map(|()| batch[0].value)
    }
}
