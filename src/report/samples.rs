//! The section with an evaluation's sample games.

use super::replay::Replays;
use super::text::fixed;
use super::{board, html, matches};
use crate::arena::{Evaluation, SampleGame};

pub(super) fn section(evaluation: &Evaluation, replays: &mut Replays) -> String {
    // In a sweep, the samples are those of the last point.
    let point =
        evaluation.sweep.as_ref().and_then(|sweep| Some(format!(", at {}={}", sweep.key, sweep.points.last()?.value)));
    let card = |game: &SampleGame| {
        let names: Vec<&str> = game.players.iter().map(|&player| matches::name(evaluation, player)).collect();
        let board = replays.add(&game.positions, &game.moves, game.opening_plies, names.len() == 2);
        let title = match (&names[..], seats(game)) {
            ([first, second], [a, b]) => format!("{first} ({a}) against {second} ({b})"),
            _ => names.concat(),
        };
        html::card(&title, &(result(game) + point.as_deref().unwrap_or("")), &board)
    };
    html::grid(&evaluation.samples.iter().map(card).collect::<String>(), true)
}

fn seats(game: &SampleGame) -> [&'static str; 2] {
    if board::has_stones(&game.start) { ["black", "white"] } else { ["first", "second"] }
}

fn result(game: &SampleGame) -> String {
    let winner = format!("The {} player", seats(game)[usize::from(game.score < 0)]);
    let result = match game.score.unsigned_abs() {
        _ if game.players.len() == 1 => format!("{} points", fixed(game.score.into(), 0)),
        0 => "A draw".into(),
        1 => format!("{winner} won"),
        margin => format!("{winner} won by {margin}"),
    };
    game.forfeit.as_ref().map_or(result.clone(), |reason| format!("{result}, after a forfeit: {reason}"))
}
