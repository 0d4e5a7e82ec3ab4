//! The sections on runs: what each cost, how strong it grew, its losses, and what it learned.

use maud::{Markup, Render, html};

use super::figure::{Chart, Lines, MOST_SERIES, Point, Scale, Series};
use super::files::Files;
use super::folder::Folder;
use super::recipe::Recipe;
use super::table::{Cell, Table};
use super::{distinct, page, seeds};
use crate::arena::StudyRow;
use crate::train::metrics::{HeatMap, Metrics, Rating, ScoreKind};

/// What curves are drawn against.
#[derive(Clone, Copy)]
struct XAxis {
    label: &'static str,
    /// The end of its files' names.
    suffix: &'static str,
    read: fn(&Metrics) -> f64,
}

const CPU_TIME: XAxis = XAxis { label: "CPU seconds of training", suffix: "", read: |line| line.cpu_seconds };
const GAMES: XAxis = XAxis { label: "self-play games", suffix: "by games", read: |line| line.games as f64 };
const POSITIONS: XAxis =
    XAxis { label: "self-play positions", suffix: "by positions", read: |line| line.positions as f64 };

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
            ScoreKind::Share => format!("Share of {}", self.name),
        }
    }

    fn read(&self, line: &Metrics) -> Option<Point> {
        let score = line.scores.iter().find(|score| score.kind == self.kind && score.name == self.name)?;
        Some(Point::estimate(score.value, score.ci))
    }

    fn bound(&self, point: Point) -> Point {
        if self.kind == ScoreKind::Points { point } else { point.within(0.0, 1.0) }
    }

    fn curve(&self, recipe: &Recipe, x: XAxis) -> Vec<Point> {
        let points = if recipe.game() == self.game { curve(recipe, x, &|line| self.read(line)) } else { Vec::new() };
        points.into_iter().map(|point| self.bound(point)).collect()
    }

    /// The last measurement of each of the recipe's runs, averaged.
    fn last(&self, recipe: &Recipe) -> Option<Point> {
        let runs = recipe.runs.iter().filter(|run| run.game() == self.game);
        let last: Vec<Point> =
            runs.filter_map(|run| run.lines().iter().rev().find_map(|line| self.read(line))).collect();
        seeds::mean(&last).map(|point| self.bound(point))
    }
}

fn measures<'a>(recipes: &'a [Recipe]) -> Vec<Measure<'a>> {
    distinct(recipes.iter().flat_map(|recipe| &recipe.runs).flat_map(|run| {
        let scores = run.lines().iter().flat_map(|line| &line.scores);
        scores.map(|score| Measure { game: run.game(), kind: score.kind, name: &score.name })
    }))
}

fn curve(recipe: &Recipe, x: XAxis, read: &dyn Fn(&Metrics) -> Option<Point>) -> Vec<Point> {
    let of_run = |run: &&Folder| {
        let mut points: Vec<Point> =
            run.lines().iter().filter_map(|line| Some(Point { x: (x.read)(line), ..read(line)? })).collect();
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
pub(super) fn summary(recipes: &[Recipe], rows: &[StudyRow], files: &mut Files) -> Markup {
    let mut measures = measures(recipes);
    // Under the verdict of a final match stand that match's scores, and not those of a progress match.
    let is_final = matches!(recipes, [recipe] if recipe.has_final_match());
    measures.retain(|measure| !is_final || measure.kind == ScoreKind::Share);
    let costs = ["CPU time", "Self-play games", "Positions"].map(String::from);
    let headings: Vec<String> = measures.iter().map(Measure::title).chain(costs).collect();
    let cells = |recipe: &Recipe| -> Vec<Cell> {
        let score =
            |measure: &Measure| measure.last(recipe).map(|point| Cell::estimate(point, measure.kind.decimals(), None));
        let costs = [
            Cell::seconds(total(recipe, CPU_TIME.read)),
            Cell::count(total(recipe, GAMES.read) as u64),
            Cell::measured(total(recipe, POSITIONS.read)),
        ];
        measures.iter().map(|measure| score(measure).unwrap_or_default()).chain(costs).collect()
    };
    if let [recipe] = recipes {
        let last = rows[0].results.iter().filter(|_| is_final).map(|result| {
            let cell = Cell::estimate(Point::estimate(result.value, result.ci), result.kind.decimals(), None);
            (format!("Final {}", result.name), cell)
        });
        let tiles = last.chain(headings.into_iter().zip(cells(recipe)));
        return html! {
            .tiles { @for (heading, cell) in tiles { (page::card(&heading, "", cell.render())) } }
            p.note {
                @if is_final { "Results of the final match, on which the verdict rests. " "The curves below are of progress matches, which have their own games and players." }
                @else { "Results of the last progress match." }
                @if recipe.runs.len() > 1 { " Means across " (recipe.runs.len()) " seeds." }
            }
        };
    }
    let row = |recipe: &Recipe| {
        let detail = if recipe.label.starts_with(&recipe.differences) { "" } else { &recipe.differences };
        [vec![Cell::text(&recipe.label).with_detail(detail)], cells(recipe)].concat()
    };
    let headings = [vec!["Run".into()], headings].concat();
    files.table(
        "End of training",
        "The last progress match of each. It has other games than the final match, on which a verdict rests if there is one.",
        Table { headings, rows: recipes.iter().map(row).collect() },
    )
}

/// The curves against CPU time, and folded below them those against games and positions.
pub(super) fn curves(recipes: &[Recipe], files: &mut Files) -> Markup {
    let (drawn, left_out) = recipes.split_at(recipes.len().min(MOST_SERIES));
    let mut cards = |x| page::grid([strength, ratings, training].map(|cards| cards(drawn, x, files)), false);
    let has_lines = drawn.iter().flat_map(|recipe| &recipe.runs).any(|run| !run.lines().is_empty());
    html! {
        @if !left_out.is_empty() {
            p.note { "Only the first " (MOST_SERIES) " of " (recipes.len()) " settings are drawn; name fewer folders to see others." }
        }
        @if has_lines {
            (cards(CPU_TIME))
            @for x in [GAMES, POSITIONS] { details { summary { "Against " (x.label) } (cards(x)) } }
        }
    }
}

/// Strength: for one recipe its measures together, and for several a plot for each measure.
fn strength(recipes: &[Recipe], x: XAxis, files: &mut Files) -> Markup {
    let measures = measures(recipes);
    let note = match recipes.iter().filter(|recipe| recipe.runs.len() > 1).count() {
        0 => "Bands are 95% intervals, where a value is an estimate.",
        all if all == recipes.len() => "The mean across seeds, with its 95% t interval.",
        _ => "Bands are 95% intervals: across seeds for a mean, and across games for a single run.",
    };
    let mut plots: Vec<(ScoreKind, String, Vec<Series>)> = Vec::new();
    if let [recipe] = recipes {
        for kind in distinct(measures.iter().map(|measure| measure.kind)) {
            let series = measures.iter().filter(|measure| measure.kind == kind).enumerate();
            let series = series.map(|(colour, m)| Series { name: m.name.into(), colour, points: m.curve(recipe, x) });
            let title = match kind {
                ScoreKind::Score => "Score against each opponent",
                ScoreKind::Points => "Points in a game",
                ScoreKind::Share => "Accuracy on solved positions",
            };
            plots.push((kind, title.into(), series.collect()));
        }
    } else {
        for measure in measures.iter().take(MOST_SERIES) {
            let one_game = measures.iter().all(|other| other.game == measure.game);
            let title = if one_game { measure.title() } else { format!("{} in {}", measure.title(), measure.game) };
            plots.push((measure.kind, title, overlay(recipes, &|recipe| measure.curve(recipe, x))));
        }
    }
    let kinds: Vec<bool> = plots.iter().map(|plot| plot.0 == ScoreKind::Share).collect();
    let card = |(kind, title, series): (ScoreKind, String, Vec<Series>)| {
        let (name, y_label, y_scale, level) = match kind {
            ScoreKind::Score => ("strength", "score", Scale::Unit, Some(0.5)),
            ScoreKind::Points => ("strength", "mean points", Scale::Linear, None),
            ScoreKind::Share => ("accuracy", "share", Scale::Unit, None),
        };
        let is_alone = kinds.iter().filter(|&&share| share == (kind == ScoreKind::Share)).count() == 1;
        let name = format!("{} {}", if is_alone { name } else { &title }, x.suffix);
        files.figure(&name, &title, note, Chart::Lines(Lines { y_scale, level, ..lines(x, y_label, series) }))
    };
    html! { @for card in plots.into_iter().map(card) { (card) } }
}

/// Snapshots rated against each other. Unlike a score against a fixed opponent, this does not flatten near 1.
fn ratings(recipes: &[Recipe], x: XAxis, files: &mut Files) -> Markup {
    let point = |line: &Metrics| {
        line.rating.map(|Rating { elo, margin, .. }| Point::estimate(elo, Some([elo - margin, elo + margin])))
    };
    let series = overlay(recipes, &|recipe| curve(recipe, x, &point));
    if series.iter().all(|series| series.points.len() < 2) {
        return html! {};
    }
    let note = "Each snapshot met the one before it, so the intervals add up along the chain.";
    let chart = Chart::Lines(lines(x, "Elo", series));
    files.figure(&format!("elo {}", x.suffix), "Elo above the first snapshot", note, chart)
}

fn lines(x: XAxis, y_label: &str, series: Vec<Series>) -> Lines {
    Lines { x_label: x.label.into(), y_label: y_label.into(), x_scale: Scale::Wide, series, ..Lines::default() }
}

fn overlay(recipes: &[Recipe], points: &dyn Fn(&Recipe) -> Vec<Point>) -> Vec<Series> {
    let series =
        |(colour, recipe): (usize, &Recipe)| Series { name: recipe.label.clone(), colour, points: points(recipe) };
    recipes.iter().enumerate().map(series).collect()
}

/// Losses and games played, none of which can be below zero.
fn training(recipes: &[Recipe], x: XAxis, files: &mut Files) -> Markup {
    let mut plot = |name: &str, title: &str, y_label: &str, read: fn(&Metrics) -> Option<f64>| {
        let point = |line: &Metrics| read(line).map(|y| Point::estimate(y, None));
        let points =
            |recipe: &Recipe| curve(recipe, x, &point).into_iter().map(|point| point.within(0.0, f64::MAX)).collect();
        files.figure(
            &format!("{name} {}", x.suffix),
            title,
            "",
            Chart::Lines(lines(x, y_label, overlay(recipes, &points))),
        )
    };
    html! {
        (plot("value-loss", "Value loss", "loss", |line| line.value_loss))
        (plot("prior-loss", "Prior loss", "loss", |line| line.prior_loss))
        @if x.suffix.is_empty() { (plot("games", "Self-play games", "games", |line| Some(line.games as f64))) }
    }
}

pub(super) fn heat_maps(folder: &Folder, files: &mut Files) -> Markup {
    let card =
        |map: &HeatMap| files.figure(&format!("map of {}", map.title), &map.title, &map.note, Chart::Heat(map.clone()));
    page::grid(folder.heat_maps.iter().map(card), true)
}
