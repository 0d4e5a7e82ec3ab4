//! `minimax`: a full-width search with no pruning.

use super::guides::{self, EVAL};
use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::timing::Pace;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Budget, Minimax};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "minimax",
    keys: &["depth", "nodes", "time", "eval", "model"],
    summary: "plain minimax with no pruning; deepens until its budget is spent",
    seats: &[2],
};

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let pace = settings.pace(Budget::nodes(100_000))?;
    let sources = guides::read(game, settings, Some(EVAL), None)?;
    let game = game.clone();
    Ok(Recipe::new(pace.repeats(), move || MinimaxPlayer {
        game: game.clone(),
        search: Minimax::new(game.clone(), sources.guidance(&game)),
        pace,
    }))
}

struct MinimaxPlayer<G: Game> {
    game: G,
    search: Minimax<G>,
    pace: Pace,
}

impl<G: Game> Player<G> for MinimaxPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let mut values = Vec::new();
        let found = self.search.search(turn.state, &self.pace.for_turn(&self.game, turn), turn.stop, &mut values)?;
        let mut decision = Decision::from_found(&found, self.search.unit());
        if turn.explain {
            decision.moves = self.search.move_results.iter().map(MoveReport::from_found).collect();
            decision.pv = super::line::expected(&self.game, turn, &found, &mut |state, depth| {
                Ok(self.search.search(state, &Budget::depth(depth), turn.stop, &mut values)?.action)
            })?;
        }
        turn.stop.check()?;
        Ok(decision)
    }
}
