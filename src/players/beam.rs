//! `beam`: beam search over a whole one-player game.

use super::guides::{self, EVAL};
use super::kind::{AboutPlayer, Recipe};
use super::planner::{Plan, Planner};
use super::settings::Settings;
use super::{Decision, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Beam, Budget, Deadline, WIDEST};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "beam",
    keys: &["width", "time", "eval", "model", "threads"],
    summary: "beam search; plans the whole game at its first move",
    seats: &[1],
};

const WIDTH: usize = 100;

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let width = settings.optional("width", 1..=WIDEST)?;
    let pace = settings.pace(Budget::default())?;
    if width.is_none() && !settings.is_timed(&pace) {
        settings.show("width", WIDTH);
    }
    let sources = guides::read(game, settings, Some(EVAL), None)?;
    let (game, threads) = (game.clone(), settings.threads()?);
    Ok(Recipe::new(pace.repeats() && threads == 1, move || {
        let new = || Beam::new(game.clone(), sources.guidance(&game));
        let mut search = BeamPlan { beam: new(), width };
        search.beam.helpers = (1..threads).map(|_| new()).collect();
        Planner::new(game.clone(), Box::new(search), pace)
    }))
}

struct BeamPlan<G: Game> {
    beam: Beam<G>,
    width: Option<usize>,
}

impl<G: Game> Plan<G> for BeamPlan<G> {
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision> {
        let width = self.width.or(budget.time.is_none().then_some(WIDTH));
        let pv = self.beam.plan_within(turn.state, width, Deadline::after(budget.time), turn.stop, random)?;
        Ok(Decision { pv, nodes: std::mem::take(&mut self.beam.nodes), ..Decision::default() })
    }
}
