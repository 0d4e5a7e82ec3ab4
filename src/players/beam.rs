//! `beam`: beam search over a whole one-player game.

use super::guides::{self, EVAL, Sources};
use super::kind::AboutPlayer;
use super::planner::{LineSearch, Planner};
use super::reader::SpecReader;
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::game::{Game, Random};
use crate::input::Settings;
use crate::search::{Beam, Budget, Deadline, RestartSettings, WIDEST};
use crate::{Result, Spec};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "beam",
    keys: &["width", "time", "eval", "model", "threads"],
    settings: &[RestartSettings::KEYS],
    seats: &[1],
};

const WIDTH: usize = 100;
/// The settings that act only through a game's [`Puzzle`](crate::game::Puzzle).
const PUZZLE_KEYS: [&str; 3] = ["new_goals", "families", "bonus"];

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
    width: Option<usize>,
    threads: usize,
    restarts: RestartSettings,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let width = reader.optional("width", 1..=WIDEST)?;
    let pace = reader.pace(Budget::default())?;
    if width.is_none() && !reader.is_timed(&pace) {
        reader.show("width", WIDTH);
    }
    let sources = guides::read(reader, Some(EVAL), None)?;
    let revises = width.is_none() && reader.is_timed(&pace);
    let restarts = reader.settings(&Spec::new("player", ABOUT.name), revises)?;
    reader.tunable.retain(|setting| reader.game.has_puzzle || !PUZZLE_KEYS.contains(&setting.key));
    let threads = reader.threads()?;
    reader.deterministic = pace.repeats() && threads == 1;
    Ok(Config { sources, pace, width, threads, restarts })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let new = || {
            let mut beam = Beam::new(game.clone(), self.sources.guidance(game));
            beam.settings = self.restarts;
            beam
        };
        let mut search = BeamSearch { beam: new(), width: self.width };
        search.beam.helpers = (1..self.threads).map(|_| new()).collect();
        Planner::new(game.clone(), Box::new(search), self.pace)
    }
}

struct BeamSearch<G: Game> {
    beam: Beam<G>,
    width: Option<usize>,
}

impl<G: Game> LineSearch<G> for BeamSearch<G> {
    fn plan(&mut self, turn: &Turn<'_, G>, budget: &Budget, random: &mut Random) -> Result<Decision> {
        let width = self.width.or(budget.time.is_none().then_some(WIDTH));
        let pv = self.beam.plan_within(turn.state, width, Deadline::after(budget.time), turn.stop, random)?;
        Ok(Decision { pv, nodes: std::mem::take(&mut self.beam.nodes), ..Decision::default() })
    }
}
