//! The section on one evaluation: its terms, the players' strength and cost, and who beat whom.

use maud::{Markup, html};

use super::figure::{Chart, Point, Ranking, Scale};
use super::files::Files;
use super::table::{Cell, Table};
use super::{cross_table, page};
use crate::arena::{Counts, Evaluation, Lead, Pairing, PlayerResult, SprtResult, Verdict};
use crate::numbers::{compact, count, duration, fixed};

pub(super) fn section(evaluation: &Evaluation, files: &mut Files) -> Markup {
    let results = match evaluation.gauntlet || evaluation.players.len() < 3 {
        true => files.table("Head to head", "", head_to_head(evaluation, evaluation.comparisons())),
        false => cross_table::card(evaluation, files),
    };
    let players = files.table("Players", &terms(evaluation), players(evaluation));
    html! { (results) (players) (page::remarks(&remarks(evaluation))) (rankings(evaluation, files)) }
}

/// A damaged file may refer to a player that it does not list.
pub(super) fn label(labels: &[String], player: usize) -> &str {
    labels.get(player).map_or("?", String::as_str)
}

pub(super) fn points(player: &PlayerResult) -> Option<Point> {
    player.points.as_ref().map(|points| Point::estimate(points.mean_score, points.mean_score_ci))
}

pub(super) fn rating(player: &PlayerResult) -> Option<Point> {
    player.rating.map(|rating| Point::estimate(rating, player.rating_ci))
}

pub(super) fn has_points(evaluation: &Evaluation) -> bool {
    evaluation.players.iter().any(|player| player.points.is_some())
}

/// Wins, draws and losses.
pub(super) fn record([wins, draws, losses]: [u64; 3]) -> String {
    format!("+{} ={} −{}", count(wins), count(draws), count(losses))
}

pub(super) fn terms(evaluation: &Evaluation) -> String {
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

pub(super) fn remarks(evaluation: &Evaluation) -> Vec<String> {
    let (mut remarks, labels) = (Vec::new(), evaluation.labels());
    remarks.extend(evaluation.interrupted.then(|| "The match was stopped before its end.".to_owned()));
    remarks.extend(evaluation.sprt.as_ref().map(sprt));
    remarks.extend(evaluation.first_mover.as_ref().map(|first| {
        let [score, low, high] = [first.score, first.score_ci[0], first.score_ci[1]].map(|number| fixed(number, 3));
        format!("The first mover scored {score} ({low} to {high}), with openings {}.", evaluation.openings)
    }));
    remarks.extend(evaluation.notes.iter().cloned());
    for forfeit in &evaluation.forfeits {
        let (name, game) = (label(&labels, forfeit.player), forfeit.game.saturating_add(1));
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

pub(super) fn head_to_head(evaluation: &Evaluation, comparisons: usize) -> Table {
    let labels = evaluation.labels();
    let row = |pairing: &Pairing| {
        let lead = Lead::of(pairing)?;
        let mut row: Vec<Cell> =
            [pairing.player, pairing.opponent].map(|player| Cell::text(label(&labels, player))).into();
        row.push(Cell::lead(lead, comparisons));
        if !has_points(evaluation) {
            let standing = pairing.standing.as_ref()?;
            let [first, second] = [standing.as_first, standing.as_second]
                .map(|Counts { wins, draws, losses }| record([wins, draws, losses]));
            row[0] = row[0].clone().with_detail(&format!("first {first}, second {second}"));
            row.push(elo_cell(standing.score, standing.elo, standing.elo_ci));
        }
        Some([row, lead.counts.map(Cell::count).into()].concat())
    };
    let headings: &[&str] = match has_points(evaluation) {
        true => &["Player", "Against", "Lead in points", "Better", "Equal", "Worse"],
        false => &["Player", "Against", "Score", "Elo", "Won", "Drawn", "Lost"],
    };
    Table::new(headings, evaluation.pairings.iter().filter_map(row))
}

/// It has no score, since one pooled over different opponents would mislead.
pub(super) fn players(evaluation: &Evaluation) -> Table {
    let rated = evaluation.players.iter().any(|player| player.rating.is_some());
    let strength = if has_points(evaluation) { Some("Mean points") } else { rated.then_some("Rating") };
    let row = |(player, label): (&PlayerResult, String)| {
        let estimate = points(player).map(|point| Cell::estimate(point, 1, None));
        let estimate = estimate.or(rating(player).map(|point| Cell::estimate(point, 0, None)));
        let mut row = vec![Cell::text(label).with_detail(&player.spec)];
        row.extend(strength.map(|_| estimate.unwrap_or_default()));
        row.extend([Cell::count(player.games), Cell::seconds(player.seconds_per_move)]);
        row.extend([player.nodes_per_move, player.nodes_per_second, player.mean_depth].map(Cell::measured));
        row
    };
    let costs = ["Games", "Time a move", "Nodes a move", "Nodes a second", "Depth"];
    let headings = [&["Player"], strength.as_slice(), &costs].concat();
    Table::new(&headings, evaluation.players.iter().zip(evaluation.labels()).map(row))
}

/// A clean sweep gives a bound, and no estimate.
fn elo_cell(score: f64, elo: f64, [low, high]: [f64; 2]) -> Cell {
    match score {
        1.0 => Cell::text(format!("above {}", fixed(low, 0))),
        0.0 => Cell::text(format!("below {}", fixed(high, 0))),
        _ => Cell::estimate(Point::estimate(elo, Some([low, high])), 0, None),
    }
}

fn rankings(evaluation: &Evaluation, files: &mut Files) -> Markup {
    let mut rank = |name, title, note, label: &str, scale, read: fn(&PlayerResult) -> Option<Point>| {
        let row = |(player, label): (&PlayerResult, String)| Some((label, read(player)?));
        let mut rows: Vec<_> = evaluation.players.iter().zip(evaluation.labels()).filter_map(row).collect();
        rows.sort_by(|a, b| b.1.y.total_cmp(&a.1.y));
        files.figure(name, title, note, Chart::Ranking(Ranking { label: label.into(), scale, rows }))
    };
    let score =
        |player: &PlayerResult| player.standing.as_ref().map(|own| Point::estimate(own.score, Some(own.score_ci)));
    let strength = if has_points(evaluation) {
        rank("points", "Mean points", "All players had the same boards.", "points", Scale::Linear, points)
    } else if evaluation.players.len() > 2 {
        rank("ratings", "Ratings", "Fitted to all games at once; they average zero.", "Elo", Scale::Linear, rating)
    } else {
        rank("scores", "Scores", "A draw counts a half.", "score", Scale::Unit, score)
    };
    let time = rank("time", "Time for a move", "The mean, by the wall clock.", "seconds", Scale::Seconds, time);
    page::grid([strength, time], false)
}

/// The mean time for a move, if it made any.
pub(super) fn time(player: &PlayerResult) -> Option<Point> {
    (player.seconds_per_move > 0.0).then(|| Point::estimate(player.seconds_per_move, None))
}
