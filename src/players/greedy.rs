//! `greedy`: the first legal move, or the one that gains most at once.

use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "greedy",
    keys: &["by"],
    summary: "the first legal move in reading order; by=gain takes the most discs or points now",
    seats: &[1, 2],
};

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let by_gain = settings.typed.choice("by", &[("order", false), ("gain", true)])?.unwrap_or(false);
    settings.show("by", if by_gain { "gain" } else { "order" });
    let game = game.clone();
    Ok(Recipe::new(true, move || Greedy { game: game.clone(), by_gain, moves: Vec::new() }))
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
