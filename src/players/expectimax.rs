//! `expectimax`: a full-width search that averages over the dice.

use super::guides::{self, EVAL, Source};
use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::timing::Pace;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Game, Random, Unit, Value};
use crate::search::{Asked, Budget, Expectimax, Guidance};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "expectimax",
    keys: &["depth", "nodes", "time", "eval", "model"],
    settings: &[],
    seats: &[1, 2],
};

pub(super) struct Config {
    value: Source,
    pace: Pace,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let pace = reader.pace(Budget::depth(2))?;
    let value = guides::read(reader, Some(EVAL), None)?.value.expect("`eval` always names a source");
    reader.deterministic = pace.repeats();
    Ok(Config { value, pace })
}

/// `perfect` in a game with chance. It looks one move ahead with exact values, which is within any limit.
pub(super) fn read_perfect(reader: &mut SpecReader) -> Result<Config> {
    reader.pace(Budget::default())?;
    reader.threads()?;
    Ok(Config { value: Source::Exact, pace: Pace { budget: Budget::depth(1), given: true } })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let search = Expectimax::new(Guidance::apart(Some(self.value.guide_for(game, Asked::Afterstates)), None));
        ExpectimaxPlayer { game: game.clone(), search, pace: self.pace }
    }
}

struct ExpectimaxPlayer<G: Game> {
    game: G,
    search: Expectimax<G>,
    pace: Pace,
}

impl<G: Game> Player<G> for ExpectimaxPlayer<G> {
    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let found = self.search.search(&self.game, turn.state, &self.pace.for_turn(&self.game, turn, 0), turn.stop)?;
        turn.stop.check()?;
        let mut decision = Decision {
            value: Some(found.value),
            unit: Some(if self.game.players() == 1 { Unit::Points } else { Unit::Result }),
            depth: found.depth,
            nodes: found.nodes,
            ..Decision::unexplained(found.action, turn.explain)
        };
        if turn.explain {
            let report =
                |&(action, value): &_| MoveReport { action, value: Some(Value(value)), ..MoveReport::default() };
            decision.moves = self.search.values.iter().map(report).collect();
            decision.moves.sort_by(MoveReport::by_value);
        }
        Ok(decision)
    }
}
