//! Asking a player what it makes of a position.

use std::time::Instant;

use serde::Serialize;

use super::setup::{Line, move_names};
use super::{Games, Setup};
use crate::game::{Game, Random, Stream, Value};
use crate::players::{Catalog, MoveReport, Player, Turn};
use crate::{Error, Result, Stop};

/// What a player found in one position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The player's spec, with its defaults filled in.
    pub player: String,
    /// The position in the game's notation.
    pub position: String,
    /// The position drawn in plain text.
    #[serde(skip)]
    pub board: String,
    /// The player's move.
    pub best: String,
    /// The position's value for the player to move, if the player has one.
    pub value: Option<f32>,
    /// Whether `value` is the proved final margin, or the proved points to come.
    pub exact: bool,
    /// The depth finished, or the length of the longest line in a tree.
    pub depth: u32,
    /// The positions reached by making a move.
    pub nodes: u64,
    /// The playouts or simulations run.
    pub playouts: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// The expected line of play, from `best` on.
    pub pv: Vec<String>,
    /// What is known of each move, best first.
    pub moves: Vec<MoveAnalysis>,
}

/// What a player found about one move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// Its value for the player who makes it.
    pub value: Option<f32>,
    /// Its prior probability.
    pub prior: Option<f32>,
    /// The simulations that went through it.
    pub visits: Option<u64>,
}

/// Has `player` choose a move in the position of `setup`, and explain it.
///
/// # Errors
/// A bad setup or player spec, a finished game, a failure of the player, or an interruption.
pub fn analyze(games: &Games, setup: &Setup, player: &str, stop: &Stop) -> Result<Analysis> {
    setup.open(games)?.analyze(setup, player, stop)
}

pub(super) fn run<G: Game>(catalog: &Catalog<G>, setup: &Setup, player: &str, stop: &Stop) -> Result<Analysis> {
    let line = setup.line(catalog.game())?;
    if catalog.game().to_move(&line.state).is_none() {
        return Err(Error::input("the game is over in this position, so there is no move to analyse"));
    }
    let entrant = catalog.entrant(player)?;
    explain(catalog.game(), entrant.spec(), &mut *entrant.player(), &line, setup.seed, stop)
}

fn explain<G: Game>(
    game: &G,
    spec: &str,
    player: &mut dyn Player<G>,
    Line { start, history, state }: &Line<G>,
    seed: u64,
    stop: &Stop,
) -> Result<Analysis> {
    player.new_game()?;
    let turn = Turn { start, history, explain: true, ..Turn::new(state, stop) };
    let started = Instant::now();
    let decision = player.choose(&turn, &mut Random::derived(seed, Stream::Players, 0))?;
    let seconds = started.elapsed().as_secs_f64();
    // Adding zero turns −0, which negamax makes of a draw, into 0.
    let number = |value: Value| value.0 + 0.0;
    let describe = |report: &MoveReport| MoveAnalysis {
        name: game.move_name(report.action),
        value: report.value.map(number),
        prior: report.prior,
        visits: report.visits,
    };
    Ok(Analysis {
        player: spec.into(),
        position: game.position(state),
        board: game.render(state),
        best: game.move_name(decision.action),
        value: decision.value.map(number),
        exact: decision.exact,
        depth: decision.depth,
        nodes: decision.nodes,
        playouts: decision.playouts,
        seconds,
        pv: move_names(
            game,
            if decision.pv.is_empty() { std::slice::from_ref(&decision.action) } else { &decision.pv },
        ),
        moves: decision.moves.iter().map(describe).collect(),
    })
}
