//! `random`: a uniform legal move.

use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random};

pub(super) const ABOUT: AboutPlayer = AboutPlayer { name: "random", keys: &[], settings: &[], seats: &[1, 2] };

pub(super) struct Config;

pub(super) fn read(_: &mut SpecReader) -> Result<Config> {
    Ok(Config)
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        RandomPlayer { game: game.clone(), moves: Vec::new() }
    }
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
