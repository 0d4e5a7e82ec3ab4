//! `random`: a uniform legal move.

use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "random", keys: &[], summary: "a uniform legal move", seats: &[1, 2] };

pub(super) fn read<G: Game>(game: &G, _: &mut Settings) -> Result<Recipe<G>> {
    let game = game.clone();
    Ok(Recipe::new(false, move || RandomPlayer { game: game.clone(), moves: Vec::new() }))
}

struct RandomPlayer<G> {
    game: G,
    moves: Vec<Action>,
}

impl<G: Game> Player<G> for RandomPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        self.game.moves(turn.state, &mut self.moves);
        Ok(Decision::unexplained(random.pick(&self.moves), turn.explain))
    }
}
