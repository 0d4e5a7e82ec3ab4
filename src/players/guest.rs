//! Players and evaluations that the calling program supplies, such as Python functions.

use std::any::Any;
use std::sync::Arc;

use super::kind::Recipe;
use super::{Decision, Network, Player, Turn};
use crate::game::{Action, Evaluator, Game, Guide, Query, Random, Uniform, Unit, Value};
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
}

/// A game up to the position in which a move is wanted.
pub struct GameSoFar<'a> {
    /// The game's spec.
    pub game: &'a str,
    /// Where the game began, in its notation.
    pub start: &'a str,
    /// The moves from there.
    pub history: &'a [Action],
}

type ChooseInGame = Arc<dyn Fn(GameSoFar<'_>) -> Result<Action> + Send + Sync>;
pub(super) type Choose = Arc<dyn Fn(View<'_>) -> Result<Action> + Send + Sync>;
pub(super) type Evaluate = Arc<dyn Fn(View<'_>) -> f32 + Send + Sync>;

/// A [`Make`] of some game's player or guide.
pub(super) type Typed = Arc<dyn Any + Send + Sync>;
type Make<G, T> = Arc<dyn Fn(&G) -> Box<T> + Send + Sync>;

/// Players and evaluations that player specs can name. Any thread may call them.
#[derive(Clone, Default)]
pub struct Guests {
    pub(super) players: Vec<(String, Choose)>,
    game_players: Vec<(String, ChooseInGame)>,
    pub(super) evaluations: Vec<(String, Evaluate)>,
    /// Each with whether it has a prior.
    pub(super) networks: Vec<(String, Network, bool)>,
    pub(super) typed_players: Vec<(String, Typed)>,
    /// Each with whether it has a prior.
    pub(super) typed_guides: Vec<(String, Typed, bool)>,
}

impl Guests {
    /// Makes `name` a player, ahead of any built-in one. An error or an illegal move forfeits the game.
    pub fn add_player(&mut self, name: &str, choose: impl Fn(View<'_>) -> Result<Action> + Send + Sync + 'static) {
        self.players.push((name.trim().to_lowercase(), Arc::new(choose)));
    }

    /// Makes `name` a value of `eval=` and `value=`. `evaluate` gives the mover's expected result, from
    /// −1 to 1, or in a one-player game the points still to come.
    pub fn add_evaluation(&mut self, name: &str, evaluate: impl Fn(View<'_>) -> f32 + Send + Sync + 'static) {
        self.evaluations.push((name.into(), Arc::new(evaluate)));
    }

    /// As [`add_player`](Self::add_player), for a player that is shown the whole game.
    #[doc(hidden)]
    pub fn add_game_player(
        &mut self,
        name: &str,
        choose: impl Fn(GameSoFar<'_>) -> Result<Action> + Send + Sync + 'static,
    ) {
        self.game_players.push((name.trim().to_lowercase(), Arc::new(choose)));
    }

    /// As [`add_guide_for`](Self::add_guide_for), for a network that sees only observations.
    #[doc(hidden)]
    pub fn add_network(&mut self, name: &str, network: Network, has_prior: bool) {
        self.networks.push((name.into(), network, has_prior));
    }

    /// As [`add_player`](Self::add_player), for a player that knows the rules of the game type `G`.
    /// Each thread calls `make` for a player of its own. Other games refuse the name.
    pub fn add_player_for<G: Game, P: Player<G> + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&G) -> P + Send + Sync + 'static,
    ) {
        let make: Make<G, dyn Player<G>> = Arc::new(move |game| Box::new(make(game)));
        self.typed_players.push((name.trim().to_lowercase(), Arc::new(make)));
    }

    /// As [`add_evaluation`](Self::add_evaluation), for an evaluator of the game type `G`. Each
    /// thread calls `make` for one of its own. Other games refuse the name.
    pub fn add_evaluation_for<G: Game, E: Evaluator<G> + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&G) -> E + Send + Sync + 'static,
    ) {
        let make: Make<G, dyn Guide<G>> = Arc::new(move |game| Box::new(make(game)).with_policy(Box::new(Uniform)));
        self.typed_guides.push((name.into(), Arc::new(make), false));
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
        let make: Make<G, dyn Guide<G>> =
            Arc::new(move |game| Box::new(Checked { guide: make(game), game: game.clone() }));
        self.typed_guides.push((name.into(), Arc::new(make), true));
    }

    /// The player of this name, if there is one.
    pub(super) fn recipe<G: Game>(&self, game: &G, name: &str) -> Result<Option<Recipe<G>>> {
        let game = game.clone();
        if let Some((_, choose)) = self.players.iter().find(|(known, _)| known == name) {
            let choose = choose.clone();
            return Ok(Some(Recipe::new(false, move || Guest::new(&game, choose.clone()))));
        }
        if let Some((_, choose)) = self.game_players.iter().find(|(known, _)| known == name) {
            let choose = choose.clone();
            return Ok(Some(Recipe::new(false, move || Guest::new(&game, choose.clone()))));
        }
        let named: Vec<&Typed> =
            self.typed_players.iter().filter(|(known, _)| known == name).map(|(_, typed)| typed).collect();
        match named.iter().find_map(|typed| typed.downcast_ref::<Make<G, dyn Player<G>>>()).cloned() {
            Some(make) => Ok(Some(Recipe { deterministic: false, make: Arc::new(move || make(&game)) })),
            None if named.is_empty() => Ok(None),
            None => Err(for_another_game(name, &game.spec())),
        }
    }

    pub(super) fn player_names(&self) -> impl Iterator<Item = &str> {
        let typed = self.typed_players.iter().map(|(name, _)| name.as_str());
        self.players
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(typed)
            .chain(self.game_players.iter().map(|(name, _)| name.as_str()))
    }
}

pub(super) fn for_another_game(name: &str, game: &str) -> Error {
    Error::input(format!("`{name}` was written for another game or size of board than {game}; choose another"))
}

/// The way to make a guide, if it is one for `G`.
pub(super) fn typed_guide<G: Game>(typed: &Typed) -> Option<&Make<G, dyn Guide<G>>> {
    typed.downcast_ref()
}

/// A function, with the buffers of its views.
struct Guest<G, F> {
    game: G,
    function: F,
    observation: Vec<f32>,
    mask: Vec<bool>,
    moves: Vec<Action>,
}

impl<G: Game, F> Guest<G, F> {
    fn new(game: &G, function: F) -> Self {
        let (observation, mask) = (vec![0.0; game.observation_shape().iter().product()], vec![false; game.actions()]);
        Self { game: game.clone(), function, observation, mask, moves: Vec::new() }
    }

    fn show(&mut self, state: &G::State) -> (&F, View<'_>) {
        self.game.observe(state, &mut self.observation);
        self.game.moves(state, &mut self.moves);
        self.mask.fill(false);
        self.moves.iter().for_each(|&action| self.mask[usize::from(action)] = true);
        (
            &self.function,
            View { observation: &self.observation, shape: self.game.observation_shape(), mask: &self.mask },
        )
    }
}

pub(super) fn evaluator<G: Game>(game: &G, evaluate: &Evaluate) -> Box<dyn Evaluator<G>> {
    Box::new(Guest::new(game, evaluate.clone()))
}

impl<G: Game> Player<G> for Guest<G, Choose> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (choose, view) = self.show(turn.state);
        Ok(Decision::unexplained(choose(view)?, turn.explain))
    }
}

impl<G: Game> Player<G> for Guest<G, ChooseInGame> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (game, start) = (&self.game.spec(), &self.game.position(turn.start));
        Ok(Decision::unexplained((self.function)(GameSoFar { game, start, history: turn.history })?, turn.explain))
    }
}

impl<G: Game> Evaluator<G> for Guest<G, Evaluate> {
    fn value(&mut self, state: &G::State) -> Value {
        let (evaluate, view) = self.show(state);
        Value(evaluate(view))
    }

    fn unit(&self) -> Unit {
        if self.game.players() == 1 { Unit::Points } else { Unit::Result }
    }
}

/// A guide from outside, whose answers a search cannot take on trust.
struct Checked<G, D> {
    guide: D,
    game: G,
}

impl<G: Game, D: Guide<G>> Guide<G> for Checked<G, D> {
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
