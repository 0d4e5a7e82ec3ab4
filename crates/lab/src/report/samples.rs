//! The section with an evaluation's sample games.

use maud::Markup;

use super::replay::Replays;
use super::{OpenGame, page};
use crate::arena::{Evaluation, SampleGame};
use crate::game::Diagram;
use crate::numbers::fixed;

pub(super) fn section(evaluation: &Evaluation, open: OpenGame, replays: &mut Replays) -> Markup {
    // In a sweep, the samples are those of the last point.
    let point = evaluation.sweep.as_ref().and_then(|sweep| Some(format!(", at {}", sweep.label(sweep.points.last()?))));
    let (mut match_board, labels) = (open(&evaluation.game), evaluation.labels());
    let card = |game: &SampleGame| {
        let names: Vec<&str> = game.players.iter().map(|&player| super::matches::label(&labels, player)).collect();
        let diagram = |position: &String| {
            let board = match_board.as_mut()?;
            board.reset_to(position).ok().and_then(|()| board.diagram())
        };
        let diagrams: Vec<Diagram> = game.positions.iter().map(diagram).collect::<Option<_>>().unwrap_or_default();
        let seats = if let [Diagram::Stones(..), ..] = diagrams[..] { ["black", "white"] } else { ["first", "second"] };
        let board = replays.add(game, &diagrams, &[]);
        let title = match (&names[..], seats) {
            ([first, second], [a, b]) => format!("{first} ({a}) against {second} ({b})"),
            _ => names.concat(),
        };
        page::card(&title, &(result(game, seats) + point.as_deref().unwrap_or("")), board)
    };
    page::grid(evaluation.samples.iter().map(card), true)
}

fn result(game: &SampleGame, seats: [&str; 2]) -> String {
    let winner = format!("The {} player", seats[usize::from(game.score < 0)]);
    let result = match game.score.unsigned_abs() {
        _ if game.players.len() == 1 => format!("{} points", fixed(game.score.into(), 0)),
        0 => "A draw".into(),
        1 => format!("{winner} won"),
        margin => format!("{winner} won by {margin}"),
    };
    game.forfeit.as_ref().map_or(result.clone(), |reason| format!("{result}, after a forfeit: {reason}"))
}
