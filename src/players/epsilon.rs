//! `epsilon=`: any player, with a share of random moves.

use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};

pub(super) struct Epsilon<G: Game> {
    pub game: G,
    pub inner: Box<dyn Player<G>>,
    pub share: f32,
}

impl<G: Game> Player<G> for Epsilon<G> {
    fn new_game(&mut self) -> Result<()> {
        self.inner.new_game()
    }

    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        if random.unit() >= self.share {
            return self.inner.choose(turn, random);
        }
        let mut moves = Vec::new();
        self.game.moves(turn.state, &mut moves);
        Ok(Decision::unexplained(random.pick(&moves), turn.explain))
    }
}
