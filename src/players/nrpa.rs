//! `nrpa`: nested rollout policy adaptation over a whole one-player game.

use std::mem::take;

use super::guides::{self, PRIORS};
use super::kind::{AboutPlayer, Recipe};
use super::planner::{Plan, Planner};
use super::settings::{MOST_SIMS, Settings};
use super::{Decision, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Budget, Nrpa};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "nrpa",
    keys: &["sims", "nodes", "time", "level", "iterations", "priors", "eval", "model"],
    summary: "nested rollout policy adaptation; plans the whole game at its first move",
    seats: &[1],
};

const SIMS: u64 = 10_000;

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let level = settings.number("level", 1..=6, 2)?;
    let iterations = settings.optional("iterations", 1..=MOST_SIMS)?;
    let sims = iterations.map_or(SIMS, |iterations| iterations.saturating_pow(level).min(MOST_SIMS));
    let pace = settings.pace(Budget { sims: Some(sims), ..Budget::default() })?;
    let key = PRIORS.or_spelled("eval", settings)?;
    let sources = guides::read(game, settings, None, Some(key))?;
    let game = game.clone();
    Ok(Recipe::new(false, move || {
        let nrpa = Nrpa::new(game.clone(), sources.guidance(&game));
        Planner::new(game.clone(), Box::new(NrpaPlan { nrpa, level, iterations }), pace)
    }))
}

struct NrpaPlan<G: Game> {
    nrpa: Nrpa<G>,
    level: u32,
    iterations: Option<u64>,
}

impl<G: Game> Plan<G> for NrpaPlan<G> {
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision> {
        let pv = self.nrpa.plan(turn.state, (self.level, self.iterations), budget, turn.stop, random)?;
        Ok(Decision {
            pv,
            nodes: take(&mut self.nrpa.nodes),
            playouts: take(&mut self.nrpa.playouts),
            ..Decision::default()
        })
    }
}
