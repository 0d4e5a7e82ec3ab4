//! The section on one evaluation: its terms, the players' strength and cost, and who beat whom.

use super::figure::{Chart, Figures, Point, Ranking, Scale};
use super::text::{compact, count, duration, fixed};
use super::{cross_table, html};
use crate::arena::{Evaluation, PlayerResult, SprtResult, Verdict};

pub(super) fn section(evaluation: &Evaluation, figures: &mut Figures) -> String {
    tables(evaluation) + &html::grid(&rankings(evaluation, figures), false)
}

pub(super) fn tables(evaluation: &Evaluation) -> String {
    let players = players(evaluation) + &html::remarks(&remarks(evaluation));
    html::card("Players", &terms(evaluation), &players) + &cross_table::card(evaluation)
}

/// A damaged file may refer to a player that it does not list.
pub(super) fn name(evaluation: &Evaluation, player: usize) -> &str {
    evaluation.players.get(player).map_or("?", |player| &player.name)
}

/// The score in a two-player game, or the mean points in a one-player game.
pub(super) fn strength(player: &PlayerResult) -> Option<Point> {
    let score = player.standing.as_ref().map(|standing| Point::estimate(standing.score, Some(standing.score_ci)));
    score.or(player.points.as_ref().map(|points| Point::estimate(points.mean_score, points.mean_score_ci)))
}

pub(super) fn has_points(evaluation: &Evaluation) -> bool {
    evaluation.players.iter().any(|player| player.points.is_some())
}

/// Wins, draws and losses.
pub(super) fn record(wins: u64, draws: u64, losses: u64) -> String {
    format!("+{} ={} −{}", count(wins), count(draws), count(losses))
}

fn terms(evaluation: &Evaluation) -> String {
    let Evaluation { game, seed, openings, .. } = evaluation;
    let at_least = if evaluation.distinct_games_exact { "" } else { "over " };
    let mut terms = vec![
        game.clone(),
        format!("{} games, {at_least}{} distinct", count(evaluation.games), count(evaluation.distinct_games)),
    ];
    terms.extend((!has_points(evaluation) || !openings.starts_with("random:")).then(|| format!("openings {openings}")));
    terms.extend(evaluation.clock.as_ref().map(|clock| format!("clock {clock}")));
    terms.extend([format!("seed {seed}"), duration(evaluation.seconds)]);
    terms.join(" · ")
}

fn remarks(evaluation: &Evaluation) -> Vec<String> {
    let mut remarks = Vec::new();
    remarks.extend(evaluation.interrupted.then(|| "The match was stopped before its end.".to_owned()));
    remarks.extend(evaluation.sprt.as_ref().map(sprt));
    remarks.extend(evaluation.notes.iter().cloned());
    for forfeit in &evaluation.forfeits {
        let (name, game) = (name(evaluation, forfeit.player), forfeit.game.saturating_add(1));
        remarks.push(format!("{name} forfeited game {game}: {}", forfeit.reason));
    }
    remarks
}

fn sprt(test: &SprtResult) -> String {
    let verdict = match test.verdict {
        Verdict::H0 => "accepted H0",
        Verdict::H1 => "accepted H1",
        Verdict::Undecided => "is undecided",
    };
    let [llr, low, high] = [test.llr, test.bounds[0], test.bounds[1]].map(|number| fixed(number, 2));
    let [elo0, elo1] = [test.elo0, test.elo1].map(compact);
    format!(
        "The SPRT of H0: {elo0} Elo against H1: {elo1} Elo {verdict}. Its log-likelihood ratio is {llr}, with bounds \
         {low} and {high}. Intervals take no account of stopping early."
    )
}

fn players(evaluation: &Evaluation) -> String {
    let strength: &[&str] = if has_points(evaluation) {
        &["Mean points", "Total", "Boards"]
    } else {
        &["Score", "Elo against its opponents", "Won, drawn, lost"]
    };
    let headings = [&["Player"], strength, &["Time a move", "Nodes a second", "Depth"]].concat();
    html::table(&headings, evaluation.players.iter().map(row))
}

fn row(player: &PlayerResult) -> String {
    let point = strength(player).unwrap_or(Point::estimate(0.0, None));
    let strength = match (&player.standing, &player.points) {
        (Some(standing), _) => {
            let [first, second] = [standing.as_first, standing.as_second].map(|c| record(c.wins, c.draws, c.losses));
            let all = record(standing.wins, standing.draws, standing.losses);
            [
                html::estimate_cell(&point, 3, Some(0.5), ""),
                elo_cell(standing.score, standing.elo, standing.elo_ci),
                html::detailed_cell(&all, &[&format!("first {first}"), &format!("second {second}")]),
            ]
        }
        (_, Some(points)) => [
            html::estimate_cell(&point, 1, None, ""),
            html::cell(&fixed(points.total_score as f64, 0)),
            html::cell(&count(player.games)),
        ],
        _ => [""; 3].map(html::cell),
    };
    let measured = |number: f64| html::cell(&if number > 0.0 { compact(number) } else { "–".into() });
    html::name_cell(&player.name, &player.spec)
        + &strength.concat()
        + &html::cell(&duration(player.seconds_per_move))
        + &measured(player.nodes_per_second)
        + &measured(player.mean_depth)
}

/// A clean sweep gives a bound, and no estimate.
fn elo_cell(score: f64, elo: f64, [low, high]: [f64; 2]) -> String {
    match score {
        1.0 => html::cell(&format!("above {}", fixed(low, 0))),
        0.0 => html::cell(&format!("below {}", fixed(high, 0))),
        _ => html::estimate_cell(&Point::estimate(elo, Some([low, high])), 0, None, ""),
    }
}

fn rankings(evaluation: &Evaluation, figures: &mut Figures) -> String {
    let mut rank = |stem, title, note, label: &str, scale, read: fn(&PlayerResult) -> Option<Point>| {
        let row = |player: &PlayerResult| Some((player.name.clone(), read(player)?));
        let mut rows: Vec<_> = evaluation.players.iter().filter_map(row).collect();
        rows.sort_by(|a, b| b.1.y.total_cmp(&a.1.y));
        figures.add(stem, title, note, Chart::Ranking(Ranking { label: label.into(), scale, rows }))
    };
    let rating = |player: &PlayerResult| player.rating.map(|rating| Point::estimate(rating, player.rating_ci));
    let strength = if has_points(evaluation) {
        rank("points", "Mean points", "All players had the same boards.", "points", Scale::Linear, strength)
    } else if evaluation.players.iter().any(|player| player.rating.is_some()) {
        rank("ratings", "Ratings", "Fitted to all games at once; they average zero.", "Elo", Scale::Linear, rating)
    } else {
        rank("scores", "Scores", "A draw counts a half.", "score", Scale::Unit, strength)
    };
    strength + &rank("time", "Time for a move", "The mean, by the wall clock.", "seconds", Scale::Seconds, time)
}

/// The mean time for a move, if it made any.
pub(super) fn time(player: &PlayerResult) -> Option<Point> {
    (player.seconds_per_move > 0.0).then(|| Point::estimate(player.seconds_per_move, None))
}
