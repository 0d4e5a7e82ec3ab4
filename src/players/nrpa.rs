//! `nrpa`: nested rollout policy adaptation over a whole one-player game.

use std::mem::take;

use super::guides::{self, PRIORS, Sources};
use super::kind::AboutPlayer;
use super::planner::{LineSearch, Planner};
use super::reader::{MOST_SIMS, SpecReader};
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::input::Setting;
use crate::search::{Budget, Nrpa};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "nrpa",
    keys: &["sims", "nodes", "time", "level", "iterations", "priors", "eval", "model"],
    settings: &[&["step"]],
    seats: &[1],
};

const SIMS: u64 = 10_000;

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
    level: u32,
    iterations: Option<u64>,
    step: f32,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let level = reader.number("level", 1..=6, 2)?;
    let iterations = reader.optional("iterations", 1..=MOST_SIMS)?;
    let sims = iterations.map_or(SIMS, |iterations| iterations.saturating_pow(level).min(MOST_SIMS));
    let pace = reader.pace(Budget { sims: Some(sims), ..Budget::default() })?;
    let key = PRIORS.or_spelled("eval", reader)?;
    let sources = guides::read(reader, None, Some(key))?;
    let step =
        Setting::new("step", "How far the weights move towards the best line after each iteration", 0.0..=4.0, 1.0f32);
    Ok(Config { sources, pace, level, iterations, step: reader.setting(step, true)? })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let Self { ref sources, pace, level, iterations, step } = *self;
        let nrpa = Nrpa::new(game.clone(), sources.guidance(game));
        Planner::new(game.clone(), Box::new(NrpaSearch { nrpa, level, iterations, step }), pace)
    }
}

struct NrpaSearch<G: Game> {
    nrpa: Nrpa<G>,
    level: u32,
    iterations: Option<u64>,
    step: f32,
}

impl<G: Game> LineSearch<G> for NrpaSearch<G> {
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision> {
        let pv = self.nrpa.plan(turn.state, (self.level, self.iterations, self.step), budget, turn.stop, random)?;
        Ok(Decision {
            pv,
            nodes: take(&mut self.nrpa.nodes),
            playouts: take(&mut self.nrpa.playouts),
            ..Decision::default()
        })
    }
}
