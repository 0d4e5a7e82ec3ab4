//! The sections on runs: what each cost, how strong it grew, its losses, and what it learned.

use super::figure::{Chart, Figures, Lines, Point, Scale, Series};
use super::folder::Folder;
use super::recipe::Recipe;
use super::text::{compact, count, duration};
use super::{distinct, html, seeds};
use crate::train::metrics::{Metrics, ScoreKind};

const CPU_TIME: &str = "CPU seconds of training";

/// One thing that runs measure, such as the score against a certain opponent.
#[derive(Clone, Copy, PartialEq)]
struct Measure<'a> {
    game: &'a str,
    kind: ScoreKind,
    name: &'a str,
}

impl Measure<'_> {
    fn title(&self) -> String {
        match self.kind {
            ScoreKind::Score => format!("Score against {}", self.name),
            ScoreKind::Points => format!("Points: {}", self.name),
            ScoreKind::Share => format!("Share: {}", self.name),
        }
    }

    fn read(&self, line: &Metrics) -> Option<Point> {
        let score = line.scores.iter().find(|score| score.kind == self.kind && score.name == self.name)?;
        Some(Point { x: line.cpu_seconds, y: score.value, interval: score.ci })
    }

    fn bound(&self, point: Point) -> Point {
        if self.kind == ScoreKind::Points { point } else { point.within_unit() }
    }

    fn curve(&self, recipe: &Recipe) -> Vec<Point> {
        let points = if recipe.game() == self.game { curve(recipe, &|line| self.read(line)) } else { Vec::new() };
        points.into_iter().map(|point| self.bound(point)).collect()
    }

    /// The last measurement of each of the recipe's runs, averaged.
    fn last(&self, recipe: &Recipe) -> Option<Point> {
        let runs = recipe.runs.iter().filter(|run| run.game() == self.game);
        let last: Vec<Point> =
            runs.filter_map(|run| run.lines().iter().rev().find_map(|line| self.read(line))).collect();
        seeds::mean(&last).map(|point| self.bound(point))
    }

    fn decimals(&self) -> usize {
        if self.kind == ScoreKind::Points { 0 } else { 3 }
    }
}

fn measures<'a>(recipes: &'a [Recipe]) -> Vec<Measure<'a>> {
    distinct(recipes.iter().flat_map(|recipe| &recipe.runs).flat_map(|run| {
        let scores = run.lines().iter().flat_map(|line| &line.scores);
        scores.map(|score| Measure { game: run.game(), kind: score.kind, name: &score.name })
    }))
}

fn curve(recipe: &Recipe, read: &dyn Fn(&Metrics) -> Option<Point>) -> Vec<Point> {
    let of_run = |run: &&Folder| {
        let mut points: Vec<Point> = run.lines().iter().filter_map(read).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    };
    seeds::mean_curve(recipe.runs.iter().map(of_run).collect())
}

/// A total at the end of training, as the mean over the recipe's runs.
fn total(recipe: &Recipe, read: fn(&Metrics) -> f64) -> f64 {
    recipe.runs.iter().map(|run| run.lines().last().map_or(0.0, read)).sum::<f64>() / recipe.runs.len() as f64
}

/// The headline figures: tiles for one recipe, and a table for several.
pub(super) fn summary(recipes: &[Recipe]) -> String {
    let measures = measures(recipes);
    let costs = |recipe: &Recipe| {
        [
            ("CPU time", duration(total(recipe, |line| line.cpu_seconds))),
            ("Self-play games", count(total(recipe, |line| line.games as f64) as u64)),
            ("Positions", compact(total(recipe, |line| line.positions as f64))),
        ]
    };
    match recipes {
        [] => String::new(),
        [recipe] => {
            let mut tiles = String::new();
            for measure in &measures {
                let value = measure.last(recipe).map(|point| html::estimate(&point, measure.decimals()));
                tiles += &html::card(&measure.title(), "", &value.unwrap_or_default());
            }
            tiles.extend(costs(recipe).map(|(name, value)| html::card(name, "", &format!("<b>{value}</b>"))));
            let seeds = recipe.runs.len();
            let note =
                if seeds > 1 { format!("<p class=\"note\">Means across {seeds} seeds.</p>") } else { String::new() };
            format!("<div class=\"tiles\">{tiles}</div>{note}\n")
        }
        [first, ..] => {
            let titles: Vec<String> = measures.iter().map(Measure::title).collect();
            let mut headings = vec!["Run"];
            headings.extend(titles.iter().map(String::as_str).chain(costs(first).map(|(name, _)| name)));
            let row = |recipe: &Recipe| {
                let score = |measure: &Measure| match measure.last(recipe) {
                    Some(point) => html::estimate_cell(&point, measure.decimals(), None, ""),
                    None => html::cell(""),
                };
                let detail = if recipe.label.starts_with(&recipe.differences) { "" } else { &recipe.differences };
                let cells = measures.iter().map(score).chain(costs(recipe).map(|(_, value)| html::cell(&value)));
                html::name_cell(&recipe.label, detail) + &cells.collect::<String>()
            };
            html::card("At the end of training", "", &html::table(&headings, recipes.iter().map(row)))
        }
    }
}

/// The curves against CPU time.
pub(super) fn curves(recipes: &[Recipe], figures: &mut Figures) -> String {
    html::grid(&(strength(recipes, figures) + &training(recipes, figures)), false)
}

/// Strength: for one recipe its measures together, and for several a plot for each measure.
fn strength(recipes: &[Recipe], figures: &mut Figures) -> String {
    let measures = measures(recipes);
    let note = match recipes.iter().filter(|recipe| recipe.runs.len() > 1).count() {
        0 => "Bands are 95% intervals, where a value is an estimate.",
        all if all == recipes.len() => "The mean across seeds, with its 95% t interval.",
        _ => "Bands are 95% intervals: across seeds for a mean, and across games for a single run.",
    };
    let mut cards = String::new();
    if let [recipe] = recipes {
        for kind in distinct(measures.iter().map(|measure| measure.kind)) {
            let series = measures.iter().filter(|measure| measure.kind == kind).enumerate();
            let series = series.map(|(colour, m)| Series { name: m.name.into(), colour, points: m.curve(recipe) });
            let title = match kind {
                ScoreKind::Score => "Score against each opponent",
                ScoreKind::Points => "Points in a game",
                ScoreKind::Share => "Winning moves found in winnable positions",
            };
            cards += &figures.add("strength", title, note, strength_chart(kind, series.collect()));
        }
    } else {
        for measure in &measures {
            let chart = strength_chart(measure.kind, overlay(recipes, &|recipe| measure.curve(recipe)));
            let one_game = measures.iter().all(|other| other.game == measure.game);
            let title = if one_game { measure.title() } else { format!("{} in {}", measure.title(), measure.game) };
            cards += &figures.add("strength", &title, note, chart);
        }
    }
    cards
}

fn strength_chart(kind: ScoreKind, series: Vec<Series>) -> Chart {
    let (y_label, y_scale, level) = match kind {
        ScoreKind::Score => ("score", Scale::Unit, Some(0.5)),
        ScoreKind::Points => ("mean points", Scale::Linear, None),
        ScoreKind::Share => ("share", Scale::Unit, None),
    };
    Chart::Lines(Lines {
        x_label: CPU_TIME.into(),
        y_label: y_label.into(),
        x_scale: Scale::Wide,
        y_scale,
        level,
        series,
    })
}

fn overlay(recipes: &[Recipe], points: &dyn Fn(&Recipe) -> Vec<Point>) -> Vec<Series> {
    let series =
        |(colour, recipe): (usize, &Recipe)| Series { name: recipe.label.clone(), colour, points: points(recipe) };
    recipes.iter().enumerate().map(series).collect()
}

/// Losses and games played.
fn training(recipes: &[Recipe], figures: &mut Figures) -> String {
    let mut plot = |stem: &'static str, title: &str, y_label: &str, read: fn(&Metrics) -> Option<f64>| {
        let point = |line: &Metrics| read(line).map(|y| Point { x: line.cpu_seconds, y, interval: None });
        let series = overlay(recipes, &|recipe| curve(recipe, &point));
        let lines = Lines {
            x_label: CPU_TIME.into(),
            y_label: y_label.into(),
            x_scale: Scale::Wide,
            series,
            ..Lines::default()
        };
        figures.add(stem, title, "", Chart::Lines(lines))
    };
    let cards = [
        plot("value-loss", "Value loss", "loss", |line| line.value_loss),
        plot("prior-loss", "Prior loss", "loss", |line| line.prior_loss),
        plot("games", "Self-play games", "games", |line| Some(line.games as f64)),
    ];
    cards.concat()
}

pub(super) fn heat_maps(folder: &Folder, figures: &mut Figures) -> String {
    let cards =
        folder.heat_maps.iter().map(|map| figures.add("heat-map", &map.title, &map.note, Chart::Heat(map.clone())));
    html::grid(&cards.collect::<String>(), true)
}
