//! What `beam` and `nrpa` share: they plan a whole one-player game, and then follow the plan.

use std::time::{Duration, Instant};

use super::timing::{Pace, allowance};
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::search::{Budget, points_so_far};

/// A search for a line to the end of the game.
pub(super) trait Plan<G: Game>: Send {
    /// The line as `pv`, with the `nodes` and `playouts` that it took.
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision>;
}

pub(super) struct Planner<G: Game> {
    game: G,
    search: Box<dyn Plan<G>>,
    /// For the whole game.
    pace: Pace,
    spent: Duration,
    /// The position that the plan goes on from, its moves, and the points at its end.
    plan: Option<(G::State, Vec<Action>, f32)>,
}

impl<G: Game> Planner<G> {
    pub fn new(game: G, search: Box<dyn Plan<G>>, pace: Pace) -> Self {
        Self { game, search, pace, spent: Duration::ZERO, plan: None }
    }
}

impl<G: Game> Player<G> for Planner<G> {
    fn new_game(&mut self) -> Result<()> {
        (self.plan, self.spent) = (None, Duration::ZERO);
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_, G>, random: &mut Random) -> Result<Decision> {
        let mut cost = Decision::default();
        let (mut line, total) = match self.plan.take().filter(|(expected, ..)| expected == turn.state) {
            Some((_, line, total)) => (line, total),
            None => {
                let mut pace = self.pace;
                pace.budget.time = pace.budget.time.map(|time| time.saturating_sub(self.spent));
                let budget = turn.clock.map_or(pace.budget, |clock| pace.within(allowance(clock, 1)));
                let started = Instant::now();
                cost = self.search.plan(turn, &budget, random)?;
                self.spent += started.elapsed();
                let mut end = turn.state.clone();
                cost.pv.iter().for_each(|&action| self.game.play(&mut end, action));
                (cost.pv, points_so_far(&self.game, &end))
            }
        };
        turn.stop.check()?;
        let mut decision = Decision {
            value: Some(Value(total - points_so_far(&self.game, turn.state))),
            depth: line.len() as u32,
            nodes: cost.nodes,
            playouts: cost.playouts,
            ..Decision::unexplained(line[0], turn.explain)
        };
        if turn.explain {
            (decision.pv, decision.moves[0].value) = (line.clone(), decision.value);
        }
        let mut next = turn.state.clone();
        self.game.play(&mut next, line.remove(0));
        self.plan = Some((next, line, total));
        Ok(decision)
    }
}
