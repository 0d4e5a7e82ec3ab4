//! A position, with all that a front end needs to draw it without knowing the rules.

use serde::Serialize;

use crate::Result;
use crate::game::{Game, Seat};
use crate::jobs::{Games, Replay, Setup};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Scene {
    #[serde(flatten)]
    pub replay: Replay,
    /// The board's size; both are 0 in a game with no board of cells.
    pub rows: usize,
    pub cols: usize,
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
    setup.open(games)?.scene(setup)
}

pub(in crate::jobs) fn run<G: Game>(game: &G, setup: &Setup, replay: Replay) -> Result<Scene> {
    let line = setup.line(game)?;
    let (mut state, mut movers, mut groups) = (line.start, Vec::new(), Vec::new());
    for action in line.history {
        movers.push(game.to_move(&state).map_or(0, Seat::index));
        game.play(&mut state, action);
    }
    if let Some(grid) = game.grid().filter(|_| game.players() == 1) {
        groups.extend((0..grid.cells()).map(|cell| game.parse_move(&state, &grid.cell_name(cell)).ok()));
    }
    let (rows, cols) = game.grid().map_or((0, 0), |grid| (grid.rows, grid.cols));
    let gains = replay.actions.iter().map(|&action| game.gain(&state, action)).collect();
    Ok(Scene { replay, rows, cols, pass: game.pass().map(|pass| game.move_name(pass)), movers, gains, groups })
}
