//! `minimax`: a full-width search with no pruning.

use super::guides::{self, EVAL};
use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Budget, Deadline, Minimax, SearchResult};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "minimax",
    keys: &["depth", "nodes", "time", "eval", "model"],
    summary: "plain minimax with no pruning; deepens until its budget is spent",
    seats: &[2],
};

/// To explain a move, one part in this many of the time goes to its line.
const LINE_PARTS: u32 = 8;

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
        let budget = self.pace.for_turn(&self.game, turn, 0);
        let deadline = Deadline::after(budget.time);
        let time = budget.time.map(|time| if turn.explain { time - time / LINE_PARTS } else { time });
        let found = self.search.search(turn.state, &Budget { time, ..budget }, turn.stop, &mut values)?;
        let mut decision = found.decision(self.search.unit());
        if turn.explain {
            decision.moves = self.search.move_results.iter().map(SearchResult::report).collect();
            decision.pv = super::line::expected(&self.game, turn, &found, deadline, &mut |state, depth| {
                Ok(self.search.search(state, &Budget::depth(depth).until(deadline), turn.stop, &mut values)?.action)
            })?;
        }
        turn.stop.check()?;
        Ok(decision)
    }
}
