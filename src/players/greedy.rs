//! `greedy`: the first legal move, or the one that gains most at once.

use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::chance::expectation;
use crate::game::{Action, Game, Random, has_chance};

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
        let gain = |action: Action| if self.by_gain { expected_gain(&self.game, turn.state, action) } else { 0.0 };
        // Of equal moves, `min_by` keeps the first.
        let best = self.moves.iter().map(|&action| (action, gain(action))).min_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Decision::unexplained(best.expect("an unfinished game has a move").0, turn.explain))
    }
}

/// A move's gain, with the mean of the points or the final margin that the dice after it bring.
fn expected_gain<G: Game>(game: &G, state: &G::State, action: Action) -> f32 {
    let gain = game.gain(state, action) as f32;
    let Some(mover) = game.to_move(state).filter(|_| has_chance(game)) else { return gain };
    let mut next = state.clone();
    game.play(&mut next, action);
    let is_scored = |state: &G::State| game.players() == 1 || game.to_move(state).is_none();
    let score = |state: &G::State| if is_scored(state) { game.score(state).margin(mover) } else { 0 };
    gain + expectation(game, &next, &mut |rolled| (score(rolled) - score(&next)) as f32)
}
