//! `beam`: beam search over a whole one-player game.

use super::catalog::Recipe;
use super::guides::EVAL;
use super::planner::{Plan, Planner};
use super::settings::Settings;
use super::{AboutPlayer, Catalog, Decision, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{Beam, Budget, WIDEST};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "beam",
    keys: &["width", "time", "eval", "model"],
    summary: "beam search; plans the whole game at its first move",
    seats: &[1],
};

const WIDTH: usize = 100;

pub(super) fn read<G: Game>(catalog: &Catalog<G>, settings: &mut Settings) -> Result<Recipe<G>> {
    let game = catalog.game().clone();
    let width = settings.optional("width", 1..=WIDEST)?;
    let pace = settings.pace(Budget::default())?;
    if width.is_none() && !settings.is_timed(&pace) {
        settings.show("width", WIDTH);
    }
    let eval = catalog.guides(settings, Some(EVAL), None)?.value.expect("`eval` always names one");
    Ok(Recipe::new(pace.repeats(), move || {
        let search = BeamPlan { beam: Beam::new(game.clone(), eval.evaluator(&game)), width };
        Planner::new(game.clone(), Box::new(search), pace)
    }))
}

struct BeamPlan<G: Game> {
    beam: Beam<G>,
    width: Option<usize>,
}

impl<G: Game> Plan<G> for BeamPlan<G> {
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Decision {
        let pv = match budget.time {
            Some(time) => self.beam.plan_within(turn.state, self.width, time, turn.stop, random),
            None => self.beam.plan(turn.state, self.width.unwrap_or(WIDTH), turn.stop),
        };
        Decision { pv, nodes: std::mem::take(&mut self.beam.nodes), ..Decision::default() }
    }
}
