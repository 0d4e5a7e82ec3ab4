//! Players and evaluations that the calling program supplies, such as Python functions.

use std::sync::Arc;

use super::catalog::Recipe;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Evaluator, Game, Random, Unit, Value};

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

pub(super) type Choose = Arc<dyn Fn(View<'_>) -> Result<Action> + Send + Sync>;
pub(super) type Judge = Arc<dyn Fn(View<'_>) -> f32 + Send + Sync>;

/// Functions that player specs can name. Any thread may call them.
#[derive(Clone, Default)]
pub struct Guests {
    pub(super) players: Vec<(String, Choose)>,
    pub(super) evaluations: Vec<(String, Judge)>,
}

impl Guests {
    /// Makes `name` a player, ahead of any built-in one. An error or an illegal move forfeits the game.
    pub fn add_player(&mut self, name: &str, choose: impl Fn(View<'_>) -> Result<Action> + Send + Sync + 'static) {
        self.players.push((name.trim().to_lowercase(), Arc::new(choose)));
    }

    /// Makes `name` a value of `eval=` and `value=`. `judge` gives the mover's expected result, from
    /// −1 to 1, or in a one-player game the points still to come.
    pub fn add_evaluation(&mut self, name: &str, judge: impl Fn(View<'_>) -> f32 + Send + Sync + 'static) {
        self.evaluations.push((name.into(), Arc::new(judge)));
    }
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

pub(super) fn recipe<G: Game>(game: &G, choose: &Choose) -> Recipe<G> {
    let (game, choose) = (game.clone(), choose.clone());
    Recipe::new(false, move || Guest::new(&game, choose.clone()))
}

pub(super) fn evaluator<G: Game>(game: &G, judge: &Judge) -> Box<dyn Evaluator<G>> {
    Box::new(Guest::new(game, judge.clone()))
}

impl<G: Game> Player<G> for Guest<G, Choose> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (choose, view) = self.show(turn.state);
        Ok(Decision::unexplained(choose(view)?, turn.explain))
    }
}

impl<G: Game> Evaluator<G> for Guest<G, Judge> {
    fn value(&mut self, state: &G::State) -> Value {
        let (judge, view) = self.show(state);
        Value(judge(view))
    }

    fn unit(&self) -> Unit {
        if self.game.players() == 1 { Unit::Points } else { Unit::Result }
    }
}
