//! Games written out position by position, for a report to show.

use super::SampleGame;
use super::board::Board;
use super::referee::PlayedGame;
use crate::Result;
use crate::game::Seat;

/// Games on the largest boards would be megabytes each, so those that pass this are left out.
const MOST_BYTES: usize = 2 << 20;

pub(super) fn show(games: &[PlayedGame], board: &mut Board) -> Result<Vec<SampleGame>> {
    let (mut samples, mut room) = (Vec::new(), MOST_BYTES);
    for game in games {
        let Some(left) = room.checked_sub(game.start.len() * (game.moves.len() + 1)) else { continue };
        room = left;
        board.reset_to(&game.start)?;
        let mut positions = vec![game.start.clone()];
        for &action in &game.moves {
            board.try_play(action);
            positions.push(board.position());
        }
        samples.push(SampleGame {
            players: game.players.clone(),
            start: game.start.clone(),
            moves: game.moves.iter().map(|&action| board.move_name(action)).collect(),
            opening_plies: game.opening_plies,
            positions,
            score: game.score.margin(Seat::First),
            forfeit: game.forfeit.as_ref().map(|(_, reason)| reason.clone()),
        });
    }
    Ok(samples)
}
