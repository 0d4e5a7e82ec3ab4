//! Playing a move list, and describing where it leads.

use serde::Serialize;

use super::{Games, Setup};
use crate::Result;
use crate::dynamic::DynState;
use crate::game::{Action, Seat};

/// The position at the end of a move list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The game's spec, with its defaults filled in.
    pub game: String,
    /// The moves played, forced passes included. Each is followed by any outcomes of chance, as in `roll r4`.
    pub moves: Vec<String>,
    /// The position in the game's notation.
    pub position: String,
    /// 0 or 1, or `None` when the game is over.
    pub to_move: Option<usize>,
    /// The names of the legal moves.
    pub legal: Vec<String>,
    /// Their action ids.
    pub actions: Vec<Action>,
    /// Whether the game is over.
    pub over: bool,
    /// For each of two players +1, 0 or −1, and 0 before the end. For one player, the points so far.
    pub returns: Vec<i32>,
    /// The first player's final margin, or a single player's points, once the game is over.
    pub margin: Option<i32>,
    /// The position drawn in plain text.
    pub board: String,
}

/// Plays the moves of `setup`.
///
/// # Errors
/// A bad game spec, an impossible position or an illegal move.
pub fn replay(games: &Games, setup: &Setup) -> Result<Replay> {
    Ok(describe(&*setup.play(games)?))
}

pub(super) fn describe(state: &dyn DynState) -> Replay {
    let (game, actions, to_move, score) = (state.game(), state.moves(), state.to_move(), state.score());
    Replay {
        game: game.spec(),
        moves: game.turn_names(state.history()),
        position: state.position(),
        to_move: to_move.map(Seat::index),
        legal: game.move_names(&actions),
        actions,
        over: to_move.is_none(),
        returns: match (game.facts().seats, to_move) {
            (1, _) => vec![score.margin(Seat::First)],
            (_, Some(_)) => vec![0, 0],
            (_, None) => Seat::BOTH.map(|seat| score.result(seat)).into(),
        },
        margin: to_move.is_none().then(|| score.margin(Seat::First)),
        board: state.render(),
    }
}
