//! The section on a sweep: strength, time and nodes against its first key, with a curve for each
//! value of the other keys.

use maud::{Markup, html};

use super::figure::{Chart, Lines, MOST_SERIES, Point, Scale, Series};
use super::files::Files;
use super::table::{Cell, Table};
use super::{distinct, matches, page};
use crate::arena::{Evaluation, PlayerResult, Sweep, SweepPoint, shared_labels};

/// A curve's name, and its value at a point of the sweep.
type Curve = (String, Box<dyn Fn(&Evaluation) -> Option<Point>>);

pub(super) fn plots(sweep: &Sweep, files: &mut Files) -> Markup {
    let Some(first) = sweep.points.first().map(|point| &point.evaluation) else { return html! {} };
    let labels = shared_labels(&sweep.points.iter().map(|point| &point.evaluation).collect::<Vec<_>>());
    let each = |read: fn(&PlayerResult) -> Option<Point>| -> Vec<Curve> {
        let curve = |(player, label): (usize, &String)| -> Curve {
            (label.clone(), Box::new(move |evaluation| read(evaluation.players.get(player)?)))
        };
        labels.iter().enumerate().map(curve).collect()
    };
    let strength = if matches::has_points(first) {
        lines(sweep, "mean points", Scale::Linear, each(matches::points))
    } else if labels.len() > 2 && !first.gauntlet {
        lines(sweep, "rating in Elo", Scale::Linear, each(matches::rating))
    } else {
        let against = |opponent: usize| -> Curve {
            let name = format!("{} against {}", labels[0], labels[opponent]);
            (name, Box::new(move |evaluation| evaluation.lead(0, opponent).map(Point::of)))
        };
        Lines { level: Some(0.5), ..lines(sweep, "score", Scale::Unit, (1..labels.len()).map(against).collect()) }
    };
    let nodes =
        |player: &PlayerResult| (player.nodes_per_move > 0.0).then(|| Point::estimate(player.nodes_per_move, None));
    let plots = [
        ("sweep-strength", "Strength", strength),
        ("sweep-time", "Time for a move", lines(sweep, "seconds", Scale::Seconds, each(matches::time))),
        ("sweep-nodes", "Nodes for a move", lines(sweep, "nodes", Scale::Wide, each(nodes))),
    ];
    let cards = plots.map(|(name, title, mut lines)| {
        let note =
            if lines.series.len() > MOST_SERIES { "Only the first curves are drawn; the tables have all." } else { "" };
        lines.series.truncate(MOST_SERIES);
        files.figure(name, &format!("{title} by {}", x_key(sweep)), note, Chart::Lines(lines))
    });
    page::grid(cards, false)
}

pub(super) fn tables(sweep: &Sweep, comparisons: usize, files: &mut Files) -> Markup {
    let Some(first) = sweep.points.first().map(|point| &point.evaluation) else { return html! {} };
    let remarks = sweep.points.iter().flat_map(|point| {
        matches::remarks(&point.evaluation).into_iter().map(|remark| format!("{}: {remark}", sweep.label(point)))
    });
    let terms = format!("At the first point: {}", matches::terms(first));
    html! {
        (files.table("Head to head", "", stacked(sweep, |point| matches::head_to_head(point, comparisons))))
        (files.table("Players", &terms, stacked(sweep, matches::players)))
        (page::remarks(&remarks.collect::<Vec<_>>()))
    }
}

/// The points' tables as one.
fn stacked(sweep: &Sweep, table: impl Fn(&Evaluation) -> Table) -> Table {
    let headings = [vec!["Point".into()], table(&sweep.points[0].evaluation).headings].concat();
    let rows = sweep.points.iter().flat_map(|point| {
        table(&point.evaluation).rows.into_iter().map(|row| [vec![Cell::text(sweep.label(point))], row].concat())
    });
    Table { rows: rows.filter(|row| row.len() == headings.len()).collect(), headings }
}

/// The first key without `all.` or `game.`, which a reader does not need. A player's number stays.
fn x_key(sweep: &Sweep) -> &str {
    sweep.key.split(',').next().unwrap_or_default().trim_start_matches("all.").trim_start_matches("game.")
}

fn x_value(point: &SweepPoint) -> &str {
    point.value.split(',').next().unwrap_or_default()
}

fn lines(sweep: &Sweep, y_label: &str, y_scale: Scale, curves: Vec<Curve>) -> Lines {
    let numeric = sweep.points.iter().all(|point| point.number.is_some());
    let names = distinct(sweep.points.iter().map(x_value));
    let x = |point: &SweepPoint| match point.number {
        Some(number) if numeric => number,
        _ => names.iter().position(|&name| name == x_value(point)).unwrap_or(0) as f64,
    };
    let other_keys = |point: &SweepPoint| -> String {
        sweep
            .key
            .split(',')
            .zip(point.value.split(','))
            .skip(1)
            .map(|(key, value)| format!(", {key}={value}"))
            .collect()
    };
    let mut series = Vec::new();
    for others in distinct(sweep.points.iter().map(other_keys)) {
        for (name, read) in &curves {
            let points = sweep.points.iter().filter(|point| other_keys(point) == others);
            let points = points.filter_map(|point| Some(Point { x: x(point), ..read(&point.evaluation)? })).collect();
            series.push(Series { name: format!("{name}{others}"), colour: series.len(), points });
        }
    }
    let durations = numeric && names.iter().any(|name| name.ends_with(char::is_alphabetic));
    Lines {
        x_label: if durations { format!("{} in seconds", x_key(sweep)) } else { x_key(sweep).into() },
        y_label: y_label.into(),
        x_scale: if numeric { Scale::Wide } else { Scale::Names(names.iter().map(|&name| name.into()).collect()) },
        y_scale,
        level: None,
        series,
    }
}
