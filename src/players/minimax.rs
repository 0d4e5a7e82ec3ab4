//! `minimax`: a full-width search with no pruning.

use super::guides::{self, EVAL, Sources};
use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Budget, Deadline, Minimax, SearchResult};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "minimax", keys: &["depth", "nodes", "time", "eval", "model"], settings: &[], seats: &[2] };

/// To explain a move, one part in this many of the time goes to its line.
const LINE_PARTS: u32 = 8;

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let pace = reader.pace(Budget::nodes(100_000))?;
    let sources = guides::read(reader, Some(EVAL), None)?;
    reader.deterministic = pace.repeats();
    Ok(Config { sources, pace })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let search = Minimax::new(game.clone(), self.sources.guidance(game));
        MinimaxPlayer { game: game.clone(), search, pace: self.pace }
    }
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
