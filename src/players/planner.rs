//! What `beam` and `nrpa` share: they plan a whole one-player game, and then follow the plan.

use std::time::Duration;

use super::timing::{Pace, allowance};
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Action, Game, Random, Value};
use crate::search::{Budget, Deadline, Guidance, Playouts, clock, points_so_far};

/// A search for a line to the end of the game.
pub(super) trait LineSearch<G: Game>: Send {
    /// The line as `pv`, with the `nodes` and `playouts` that it took. It is empty if the time was too short.
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision>;
}

pub(super) struct Planner<G: Game> {
    game: G,
    search: Box<dyn LineSearch<G>>,
    /// For the whole game.
    pace: Pace,
    spent: Duration,
    /// The position that the plan goes on from, its moves, and the points at its end.
    plan: Option<(G::State, Vec<Action>, f32)>,
}

impl<G: Game> Planner<G> {
    pub fn new(game: G, search: Box<dyn LineSearch<G>>, pace: Pace) -> Self {
        Self { game, search, pace, spent: Duration::ZERO, plan: None }
    }

    fn random_line(&self, state: &G::State, random: &mut Random) -> Vec<Action> {
        let mut playouts = Playouts::new(0);
        playouts.run(&self.game, &mut Guidance::apart(None, None), &mut state.clone(), random);
        playouts.line
    }

    /// The points at the end of a line, and the line.
    fn scored(&self, state: &G::State, line: Vec<Action>) -> (f32, Vec<Action>) {
        let mut end = state.clone();
        line.iter().for_each(|&action| self.game.play(&mut end, action));
        (points_so_far(&self.game, &end), line)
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
                let budget = turn.clock.map_or(pace.budget, |clock| pace.within(allowance(clock, 1, 1)));
                let (started, deadline) = (clock::now(), Deadline::after(budget.time));
                // On the largest boards, a short time allows no search to reach the end of the game.
                let spare = budget.time.map(|_| self.scored(turn.state, self.random_line(turn.state, random)));
                cost = self.search.plan(turn, &budget.until(deadline), random)?;
                self.spent += clock::now() - started;
                turn.stop.check()?;
                let found = Some(cost.pv).filter(|line| !line.is_empty()).map(|line| self.scored(turn.state, line));
                let scored = spare.into_iter().chain(found);
                let (total, line) =
                    scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a search with no time limit ends");
                (line, total)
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
