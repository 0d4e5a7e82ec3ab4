//! Games written out position by position, for a report to show.

use super::SampleGame;
use super::board::Board;
use super::referee::PlayedGame;
use crate::Result;
use crate::game::Seat;

/// Games on the largest boards would be megabytes each, so those that pass this are left out.
const MOST_BYTES: usize = 2 << 20;
/// So are longer games than this, since a report has markup for each move. A good game of 2048 has thousands.
const MOST_PLIES: usize = 4000;

pub(super) fn show(games: &[PlayedGame], board: &mut Board) -> Result<Vec<SampleGame>> {
    let (mut samples, mut room) = (Vec::new(), MOST_BYTES);
    for game in games.iter().filter(|game| game.moves.len() <= MOST_PLIES) {
        let Some(left) = room.checked_sub(game.start.len() * (game.moves.len() + 1)) else { continue };
        room = left;
        board.reset_to(&game.start)?;
        let mut positions = vec![game.start.clone()];
        for turn in board.game().turns(&game.moves) {
            board.follow(turn)?;
            positions.push(board.position());
        }
        samples.push(SampleGame {
            players: game.players.clone(),
            start: game.start.clone(),
            moves: board.game().turn_names(&game.moves),
            opening_plies: board.game().turns(&game.moves[..game.opening_plies.min(game.moves.len())]).count(),
            positions,
            score: game.score.margin(Seat::First),
            forfeit: game.forfeit.as_ref().map(|(_, reason)| reason.clone()),
        });
    }
    Ok(samples)
}
