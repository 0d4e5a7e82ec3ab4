//! `greedy`: the first legal move, or the one that gains most at once.

use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random};

pub(super) const ABOUT: AboutPlayer = AboutPlayer { name: "greedy", keys: &["by"], settings: &[], seats: &[1, 2] };

pub(super) struct Config {
    by_gain: bool,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let by_gain = reader.typed.choice("by", &[("order", false), ("gain", true)])?.unwrap_or(false);
    reader.show("by", if by_gain { "gain" } else { "order" });
    reader.deterministic = true;
    Ok(Config { by_gain })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        Greedy { game: game.clone(), by_gain: self.by_gain, moves: Vec::new() }
    }
}

struct Greedy<G> {
    game: G,
    by_gain: bool,
    moves: Vec<Action>,
}

impl<G: Game> Player<G> for Greedy<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        self.game.moves(turn.state, &mut self.moves);
        let gain = |action: Action| if self.by_gain { self.game.gain(turn.state, action) } else { 0 };
        // Of equal moves, `min_by_key` keeps the first.
        let best = self.moves.iter().copied().min_by_key(|&action| -gain(action));
        Ok(Decision::unexplained(best.expect("an unfinished game has a move"), turn.explain))
    }
}
