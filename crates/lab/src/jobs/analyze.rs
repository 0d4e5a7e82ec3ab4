//! Asking a player what it makes of a position.

use std::time::Instant;

use serde::Serialize;

use super::{Games, Setup};
use crate::arena::workers::{self, Worker};
use crate::dynamic::{DynGame, DynPlayer, DynState, TurnOptions};
use crate::game::{Random, Stream, Value};
use crate::players::MoveReport;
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
    /// `value` on a scale that proofs and guesses share: the mover's expected result from −1 to 1,
    /// or in a one-player game the points to come.
    pub expected: Option<f32>,
    /// Whether the search saw a win or a loss, so that `value` is a final margin.
    #[serde(skip)]
    pub decided: bool,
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
    /// As [`Analysis::exact`].
    pub exact: bool,
    /// As [`Analysis::expected`].
    pub expected: Option<f32>,
    /// As [`Analysis::decided`].
    #[serde(skip)]
    pub decided: bool,
    /// Its prior probability.
    pub prior: Option<f32>,
    /// The simulations that went through it.
    pub visits: Option<u64>,
}

/// Has `player` choose a move in the position of each of `setups`, and explain it. Each analysis
/// starts afresh, and is handed to `progress` when it is done.
///
/// # Errors
/// A bad setup or player spec, or a finished game, before any search; a failure of the player, or
/// an interruption.
pub fn analyze(
    games: &Games,
    setups: &[Setup],
    player: &str,
    progress: &mut dyn FnMut(&Analysis),
    stop: &Stop,
) -> Result<Vec<Analysis>> {
    analyze_with(games, setups, Question { player, threads: 1, explain: true }, progress, stop)
}

/// What to ask about each position.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub player: &'a str,
    /// How many positions are analysed at once.
    pub threads: usize,
    /// Whether part of the player's time goes to its line and the other moves.
    pub explain: bool,
}

/// As [`analyze`]. The analyses come in order on any number of threads.
pub(crate) fn analyze_with(
    games: &Games,
    setups: &[Setup],
    question: Question,
    progress: &mut dyn FnMut(&Analysis),
    stop: &Stop,
) -> Result<Vec<Analysis>> {
    let specs = setups.iter().map(|setup| unfinished(games, setup)).collect::<Result<Vec<_>>>()?;
    let (mut analyses, mut rest) = (Vec::new(), setups);
    // Positions of one game share a player, so that its model or program is loaded once.
    for same in specs.chunk_by(|a, b| a == b) {
        let (now, later) = rest.split_at(same.len());
        analyses.extend(analyze_in(&*games.open(&same[0])?, now, question, progress, stop)?);
        rest = later;
    }
    Ok(analyses)
}

/// The full spec of the game, if there is a move to make.
fn unfinished(games: &Games, setup: &Setup) -> Result<String> {
    let replay = super::replay(games, setup)?;
    if replay.over {
        return Err(Error::input("the game is already over, so there is no move to analyse; give an earlier position"));
    }
    Ok(replay.game)
}

fn analyze_in(
    game: &dyn DynGame,
    setups: &[Setup],
    Question { player, threads, explain }: Question,
    progress: &mut dyn FnMut(&Analysis),
    stop: &Stop,
) -> Result<Vec<Analysis>> {
    let (entrant, count) = (&game.entrant(player, false)?, setups.len());
    let worker = &|| -> Worker<Analysis> {
        let mut player = (entrant.player)();
        Box::new(move |index, stop| {
            let setup = &setups[index as usize];
            ask(&entrant.spec, &mut *player, &*setup.play_in(game)?, (setup.seed, explain), stop)
        })
    };
    let (mut analyses, mut told) = (Vec::new(), 0);
    let mut tell = |analyses: &mut Vec<Analysis>| {
        analyses[std::mem::replace(&mut told, analyses.len())..].iter().for_each(&mut *progress);
        Ok(())
    };
    if threads.min(count) > 1 {
        workers::run(0..count as u64, threads.min(count), worker, &mut analyses, &mut tell, stop)?;
    } else {
        let mut worker = worker();
        for index in 0..count as u64 {
            stop.check()?;
            analyses.push(worker(index, stop)?);
            tell(&mut analyses)?;
        }
    }
    tell(&mut analyses).map(|()| analyses)
}

fn ask(
    spec: &str,
    player: &mut dyn DynPlayer,
    state: &dyn DynState,
    (seed, explain): (u64, bool),
    stop: &Stop,
) -> Result<Analysis> {
    player.new_game()?;
    let (game, turn) = (state.game(), TurnOptions { explain, ..TurnOptions::default() });
    // Each ply has dice of its own, so that a game can be played by analysing it move after move.
    let mut random = Random::derived(seed, Stream::Players, state.history().len() as u64);
    let started = Instant::now();
    let decision = player.choose(state, turn, &mut random, stop)?;
    let seconds = started.elapsed().as_secs_f64();
    // Adding zero turns −0, which negamax makes of a draw, into 0.
    let number = |value: Value| value.0 + 0.0;
    let is_decided =
        |value: Option<Value>, proved: bool| game.facts().seats == 2 && proved && value != Some(Value(0.0));
    let expected = |value: Option<Value>, proved: bool| match value? {
        value if game.facts().seats == 1 => Some(number(value)),
        Value(0.0) if proved => Some(0.0),
        value if proved => Some(value.0.signum()),
        value => decision.unit.map(|unit| unit.expected_result(value) + 0.0),
    };
    let describe = |report: &MoveReport| MoveAnalysis {
        name: game.move_name(report.action),
        value: report.value.map(number),
        exact: report.exact,
        expected: expected(report.value, report.exact || report.decided),
        decided: is_decided(report.value, report.exact || report.decided),
        prior: report.prior,
        visits: report.visits,
    };
    Ok(Analysis {
        player: spec.into(),
        position: state.position(),
        board: state.render(),
        best: game.move_name(decision.action),
        value: decision.value.map(number),
        exact: decision.exact,
        expected: expected(decision.value, decision.exact || decision.decided),
        decided: is_decided(decision.value, decision.exact || decision.decided),
        depth: decision.depth,
        nodes: decision.nodes,
        playouts: decision.playouts,
        seconds,
        pv: game.move_names(if decision.pv.is_empty() { std::slice::from_ref(&decision.action) } else { &decision.pv }),
        moves: decision.moves.iter().map(describe).collect(),
    })
}
