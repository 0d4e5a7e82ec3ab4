//! The section on a sweep: strength, time and nodes against its key.

use super::figure::{Chart, Figures, Lines, Point, Scale, Series};
use super::{html, matches};
use crate::arena::{PlayerResult, Sweep};

pub(super) fn section(sweep: &Sweep, figures: &mut Figures) -> String {
    let Some(first) = sweep.points.first().map(|point| &point.evaluation) else { return String::new() };
    let key = label(sweep);
    let mut strength = lines(sweep, "mean points", Scale::Linear, matches::strength);
    if !matches::has_points(first) {
        strength = Lines { y_label: "score".into(), y_scale: Scale::Unit, level: Some(0.5), ..strength };
        // The second of two players would only mirror the first.
        if let [player, opponent] = &mut strength.series[..] {
            player.name += &format!(" against {}", opponent.name);
            strength.series.pop();
        }
    }
    let nodes =
        |player: &PlayerResult| (player.nodes_per_move > 0.0).then(|| Point::estimate(player.nodes_per_move, None));
    let plots = [
        ("sweep-strength", "Strength", strength),
        ("sweep-time", "Time for a move", lines(sweep, "seconds", Scale::Seconds, matches::time)),
        ("sweep-nodes", "Nodes for a move", lines(sweep, "nodes", Scale::Wide, nodes)),
    ];
    let cards =
        plots.map(|(stem, title, lines)| figures.add(stem, &format!("{title} by {key}"), "", Chart::Lines(lines)));
    let points = sweep.points.iter().map(|point| {
        let stopped = if point.evaluation.interrupted { " (stopped early)" } else { "" };
        html::folded(&format!("{key}={}{stopped}", point.value), &matches::tables(&point.evaluation), false)
    });
    html::grid(&cards.concat(), false) + &points.collect::<String>()
}

/// The key without `all.` or `game.`, which a reader does not need. A player's number stays.
fn label(sweep: &Sweep) -> &str {
    sweep.key.trim_start_matches("all.").trim_start_matches("game.")
}

/// A series for each player.
fn lines(sweep: &Sweep, y_label: &str, y_scale: Scale, read: fn(&PlayerResult) -> Option<Point>) -> Lines {
    let numbers: Option<Vec<f64>> = sweep.points.iter().map(|point| point.number).collect();
    let series = |player: usize| {
        let points = sweep.points.iter().enumerate().filter_map(|(index, point)| {
            let x = numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
            Some(Point { x, ..read(point.evaluation.players.get(player)?)? })
        });
        Series { name: name(sweep, player), colour: player, points: points.collect() }
    };
    let x_scale = match numbers {
        Some(_) => Scale::Wide,
        None => Scale::Names(sweep.points.iter().map(|point| point.value.clone()).collect()),
    };
    let durations = numbers.is_some() && sweep.points.iter().any(|point| point.value.ends_with(char::is_alphabetic));
    Lines {
        x_label: if durations { format!("{} in seconds", label(sweep)) } else { label(sweep).into() },
        y_label: y_label.into(),
        x_scale,
        y_scale,
        level: None,
        series: (0..sweep.points[0].evaluation.players.len()).map(series).collect(),
    }
}

/// A player's name for the whole sweep, without the value that changes from point to point.
fn name(sweep: &Sweep, player: usize) -> String {
    let first = &sweep.points[0];
    let name = matches::name(&first.evaluation, player);
    if sweep.points.iter().all(|point| matches::name(&point.evaluation, player) == name) {
        return name.into();
    }
    let key = sweep.key.rsplit('.').next().unwrap_or_default();
    name.replacen(&format!("{key}={}", first.value), &format!("{key}=…"), 1)
}
