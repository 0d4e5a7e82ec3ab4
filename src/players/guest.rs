//! Players and evaluations that the calling program supplies, such as Python functions.

use std::any::Any;
use std::sync::Arc;

use super::guides::Source;
use super::profile::Profile;
use super::{Decision, Network, NetworkInputs, NetworkOutputs, Player, Turn};
use crate::game::{Action, Evaluator, Game, Guide, Query, Random, Unit};
use crate::{Error, Result};

/// An unfinished position as an environment shows it, from the mover's side.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// Flat `[planes, rows, cols]`.
    pub observation: &'a [f32],
    /// `[planes, rows, cols]`.
    pub shape: [usize; 3],
    /// The legal actions, `[actions]`.
    pub mask: &'a [bool],
    /// How the position arose. A player is told, and an evaluation is not.
    pub so_far: Option<GameSoFar<'a>>,
}

/// A game up to the position in which a move is wanted.
#[derive(Clone, Copy, Debug)]
pub struct GameSoFar<'a> {
    /// The game's spec.
    pub game: &'a str,
    /// Where the game began, in its notation.
    pub start: &'a str,
    /// The moves from there.
    pub history: &'a [Action],
}

type Choose = Arc<dyn Fn(View<'_>) -> Result<Action> + Send + Sync>;

/// A [`Make`] of some game's player or guide.
pub(super) type Typed = Arc<dyn Any + Send + Sync>;
type Make<G, T> = Box<dyn Fn(&G) -> Box<T> + Send + Sync>;

#[derive(Clone)]
pub(super) enum GuestPlayer {
    Function(Choose),
    Typed(Typed),
}

/// Players and evaluations that player specs can name. Any thread may call them.
#[derive(Clone, Default)]
pub struct Guests {
    players: Vec<(String, GuestPlayer)>,
    guides: Vec<(String, Source)>,
}

impl Guests {
    /// Makes `name` a player, ahead of any built-in one. An error or an illegal move forfeits the game.
    pub fn add_player(&mut self, name: &str, choose: impl Fn(View<'_>) -> Result<Action> + Send + Sync + 'static) {
        self.players.push((name.trim().to_lowercase(), GuestPlayer::Function(Arc::new(choose))));
    }

    /// Makes `name` a value of `eval=` and `value=`. `evaluate` gives the mover's expected result, from
    /// −1 to 1, or in a one-player game the points still to come.
    pub fn add_evaluation(&mut self, name: &str, evaluate: impl Fn(View<'_>) -> f32 + Send + Sync + 'static) {
        let network = move |inputs: &NetworkInputs<'_>| {
            let observations = inputs.observations.chunks_exact(inputs.shape.iter().product());
            let rows = observations.zip(inputs.masks.chunks_exact(inputs.actions));
            let values =
                rows.map(|(observation, mask)| evaluate(View { observation, shape: inputs.shape, mask, so_far: None }));
            Ok(NetworkOutputs { values: values.collect(), logits: Vec::new() })
        };
        self.add_network(name, Arc::new(network), false);
    }

    /// As [`add_guide_for`](Self::add_guide_for), for a network that sees only observations, and so suits
    /// any game. Without a prior, it is a value of `eval=` and `value=` alone.
    pub fn add_network(&mut self, name: &str, network: Network, has_prior: bool) {
        self.guides.push((name.into(), Source::Network(network, has_prior)));
    }

    /// As [`add_player`](Self::add_player), for a player that knows the rules of the game type `G`.
    /// Each thread calls `make` for a player of its own. Other games refuse the name.
    pub fn add_player_for<G: Game, P: Player<G> + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&G) -> P + Send + Sync + 'static,
    ) {
        let make: Make<G, dyn Player<G>> = Box::new(move |game| Box::new(make(game)));
        self.players.push((name.trim().to_lowercase(), GuestPlayer::Typed(Arc::new(make))));
    }

    /// As [`add_evaluation`](Self::add_evaluation), for an evaluator of the game type `G`. Each
    /// thread calls `make` for one of its own. Other games refuse the name.
    pub fn add_evaluation_for<G: Game, E: Evaluator<G> + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&G) -> E + Send + Sync + 'static,
    ) {
        let make: Make<G, dyn Guide<G>> = Box::new(move |game| Box::new(make(game)).into_guide());
        self.guides.push((name.into(), Source::Guest(Arc::new(make), false)));
    }

    /// Makes `name` a value of `model=`, `eval=`, `value=` and `priors=`, for a value and a prior of the
    /// game type `G`. Each thread calls `make` for a guide of its own. Other games refuse the name.
    ///
    /// A number that is not finite, or a wrong count of logits, is an error that names the position.
    pub fn add_guide_for<G: Game, D: Guide<G> + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&G) -> D + Send + Sync + 'static,
    ) {
        let make: Make<G, dyn Guide<G>> = Box::new(move |game| checked(game, Box::new(make(game))));
        self.guides.push((name.into(), Source::Guest(Arc::new(make), true)));
    }

    /// The player of this name, if there is one.
    pub(super) fn player(&self, name: &str, game: &Profile<'_>) -> Result<Option<GuestPlayer>> {
        let named = self.players.iter().filter(|(known, _)| known == name).map(|(_, player)| player);
        first_for(game, name, named, |player| if let GuestPlayer::Typed(typed) = player { Some(typed) } else { None })
    }

    /// The guide of this name, if there is one.
    pub(super) fn guide(&self, name: &str, needs_prior: bool, game: &Profile<'_>) -> Result<Option<Source>> {
        let named = self.guides(needs_prior).filter(|(known, _)| known == name).map(|(_, source)| source);
        first_for(game, name, named, |source| if let Source::Guest(typed, _) = source { Some(typed) } else { None })
    }

    pub(super) fn guides(&self, needs_prior: bool) -> impl Iterator<Item = &(String, Source)> {
        self.guides.iter().filter(move |(_, source)| source.has_own_prior() || !needs_prior)
    }

    pub(super) fn player_names(&self) -> impl Iterator<Item = &str> {
        self.players.iter().map(|(name, _)| name.as_str())
    }
}

/// The first of the guests called `name` that suits the game. It is an error if all are for other games.
fn first_for<'a, T: Clone + 'a>(
    game: &Profile<'_>,
    name: &str,
    named: impl Iterator<Item = &'a T>,
    typed: fn(&T) -> Option<&Typed>,
) -> Result<Option<T>> {
    let named: Vec<&T> = named.collect();
    match named.iter().find(|guest| typed(guest).is_none_or(|typed| game.game.admits(typed))) {
        None if !named.is_empty() => Err(Error::input(format!(
            "`{name}` was written for another game or size of board than {}; choose another",
            game.spec
        ))),
        found => Ok(found.map(|&guest| guest.clone())),
    }
}

pub(super) fn is_for<G: Game>(typed: &Typed) -> bool {
    typed.is::<Make<G, dyn Player<G>>>() || typed.is::<Make<G, dyn Guide<G>>>()
}

/// A new player or guide, from a guest that [`is_for`] the game.
pub(super) fn make<G: Game, T: ?Sized + 'static>(typed: &Typed, game: &G) -> Box<T> {
    typed.downcast_ref::<Make<G, T>>().expect("the spec was read for this game")(game)
}

impl GuestPlayer {
    pub fn build<G: Game>(&self, game: &G) -> Box<dyn Player<G>> {
        match self {
            Self::Function(choose) => {
                Box::new(Function { game: game.clone(), spec: game.spec(), choose: choose.clone() })
            }
            Self::Typed(typed) => make::<G, dyn Player<G>>(typed, game),
        }
    }
}

struct Function<G> {
    game: G,
    spec: String,
    choose: Choose,
}

impl<G: Game> Player<G> for Function<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (game, shape, mut moves) = (&self.game, self.game.observation_shape(), Vec::new());
        let (mut observation, mut mask) = (vec![0.0; shape.iter().product()], vec![false; game.actions()]);
        game.observe(turn.state, &mut observation);
        game.moves(turn.state, &mut moves);
        moves.into_iter().for_each(|action| mask[usize::from(action)] = true);
        let start = game.position(turn.start);
        let so_far = Some(GameSoFar { game: &self.spec, start: &start, history: turn.history });
        let action = (self.choose)(View { observation: &observation, shape, mask: &mask, so_far })?;
        Ok(Decision::unexplained(action, turn.explain))
    }
}

pub(super) fn checked<G: Game>(game: &G, guide: Box<dyn Guide<G>>) -> Box<dyn Guide<G>> {
    Box::new(Checked { guide, game: game.clone() })
}

/// A guide from outside, whose answers a search cannot take on trust.
struct Checked<G: Game> {
    guide: Box<dyn Guide<G>>,
    game: G,
}

impl<G: Game> Guide<G> for Checked<G> {
    fn unit(&self) -> Unit {
        self.guide.unit()
    }

    fn is_joint(&self) -> bool {
        self.guide.is_joint()
    }

    fn evaluate(&mut self, batch: &mut [Query<'_, G>]) -> Result<()> {
        batch.iter_mut().for_each(|query| query.logits.clear());
        self.guide.evaluate(batch)?;
        for Query { state, moves, value, logits, .. } in batch {
            if logits.len() != moves.len() || !logits.iter().chain([&value.0]).all(|number| number.is_finite()) {
                return Err(Error::failed(format!(
                    "a guide must give a finite value and {} finite logits in the position {}",
                    moves.len(),
                    self.game.position(state)
                )));
            }
        }
        Ok(())
    }
}
