//! A position, with all that a front end needs to draw it without knowing the rules.

use serde::Serialize;

use crate::Result;
use crate::game::Seat;
use crate::jobs::replay::describe;
use crate::jobs::{Games, Replay, Setup};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Scene {
    #[serde(flatten)]
    pub replay: Replay,
    /// The board's size; both are 0 in a game with no board of cells.
    pub rows: usize,
    pub cols: usize,
    /// Whether the game has dice.
    pub chance: bool,
    /// The name of the pass, in a game that has one.
    pub pass: Option<String>,
    /// The seat that made each of `moves`.
    pub movers: Vec<usize>,
    /// What each of `legal` gains at once: discs, points or matches.
    pub gains: Vec<i32>,
    /// In a one-player game, the action that each cell stands for, since many cells can name one move.
    pub groups: Vec<Option<u16>>,
}

impl Scene {
    /// The pass, if it is the only move.
    pub fn forced_pass(&self) -> Option<&str> {
        self.pass.as_deref().filter(|pass| self.replay.legal == [*pass])
    }
}

/// # Errors
/// A bad game spec, an impossible position or an illegal move.
pub(crate) fn scene(games: &Games, setup: &Setup) -> Result<Scene> {
    let game = setup.open(games)?;
    let (end, facts) = (setup.play_in(&*game)?, game.facts());
    let (mut state, mut movers, mut groups) = (setup.start_in(&*game)?, Vec::new(), Vec::new());
    for turn in game.turns(end.history()) {
        movers.push(state.to_move().map_or(0, Seat::index));
        state.follow(turn)?;
    }
    if let Some(grid) = facts.grid.filter(|_| facts.seats == 1) {
        groups.extend((0..grid.cells()).map(|cell| end.parse_move(&grid.cell_name(cell)).ok()));
    }
    let (rows, cols) = facts.grid.map_or((0, 0), |grid| (grid.rows, grid.cols));
    let (replay, gains) = (describe(&*end), end.legal().iter().map(|action| end.gain(action)).collect());
    Ok(Scene {
        replay,
        rows,
        cols,
        chance: facts.chance,
        pass: facts.pass.map(|pass| game.move_name(pass)),
        movers,
        gains,
        groups,
    })
}
