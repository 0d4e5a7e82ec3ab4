//! From a spec to a player.

use std::sync::Arc;

use super::{Decision, Player, Turn};
use crate::game::{Game, Random};
use crate::input::unknown;
use crate::model::Model;
use crate::{Result, Spec};

/// A checked player spec, from which each thread makes a player of its own.
#[derive(Clone)]
pub struct Entrant<G: Game> {
    spec: String,
    name: String,
    deterministic: bool,
    make: Arc<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>,
}

impl<G: Game> Entrant<G> {
    /// The spec with its defaults filled in.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The value of `name=`, or else the spec as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the player always plays the same game from the same opening, given no clock.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// A new player.
    pub fn player(&self) -> Box<dyn Player<G>> {
        (self.make)()
    }
}

/// The players, evaluations and models that specs may name in one game.
#[derive(Clone)]
pub struct Catalog<G: Game> {
    game: G,
    models: Vec<(String, Model)>,
}

impl<G: Game> Catalog<G> {
    /// The built-in players.
    pub fn new(game: G) -> Self {
        Self { game, models: Vec::new() }
    }

    /// The game that the players play.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Lets specs use a model in memory wherever they could give a path.
    pub fn add_model(&mut self, name: &str, model: Model) {
        self.models.push((name.into(), model));
    }

    /// Checks a player spec and loads what it names.
    ///
    /// # Errors
    /// An unknown player, key or evaluation, a value out of range, or a model that does not fit.
    pub fn entrant(&self, text: &str) -> Result<Entrant<G>> {
        let spec = Spec::parse("player", text)?;
        if spec.name() != "random" {
            return Err(unknown("player", spec.name(), &["random"]));
        }
        let game = self.game.clone();
        let make = Arc::new(move || Box::new(RandomPlayer(game.clone())) as Box<dyn Player<G>>);
        Ok(Entrant { spec: spec.to_string(), name: text.into(), deterministic: false, make })
    }
}

struct RandomPlayer<G>(G);

impl<G: Game> Player<G> for RandomPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let mut moves = Vec::new();
        self.0.moves(turn.state, &mut moves);
        Ok(Decision::new(random.pick(&moves)))
    }
}
