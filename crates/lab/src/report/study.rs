//! What several runs show together: each setting's results across its seeds, and a verdict.

use std::cmp::Ordering;

use serde::Serialize;

use super::figure::Point;
use super::files::Files;
use super::folder::Folder;
use super::recipe::Recipe;
use super::table::{Cell, Table};
use super::{distinct, seeds};
use crate::arena::{Evaluation, by_side, forfeits};
use crate::numbers::{duration, fixed};
use crate::train::metrics::{Score, ScoreKind};

/// The runs that differ only in their seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StudyRow {
    /// What sets them apart from the other rows, like `learner.step=2.0`.
    pub setting: String,
    /// The runs that the results are from.
    pub runs: usize,
    /// The further runs whose training diverged.
    pub diverged: usize,
    /// The mean of each result, with its interval across the seeds; one run keeps the interval of
    /// its games. They are from the final evaluation, or without one from the last progress match.
    pub results: Vec<Score>,
    /// The first of `results` for the worst seed.
    pub worst: Option<f64>,
}

/// One result of a run, or its mean across seeds.
struct Outcome {
    kind: ScoreKind,
    heading: String,
    point: Point,
    /// The opponent and the value of an even result, for a result of head-to-head games.
    against: Option<(String, f64)>,
}

pub(super) struct Setting<'a> {
    pub row: StudyRow,
    outcomes: Vec<Outcome>,
    runs: Vec<&'a Folder>,
}

fn final_match(run: &Folder) -> Option<&Evaluation> {
    run.evaluation.as_ref().filter(|evaluation| !evaluation.interrupted && !evaluation.pairings.is_empty())
}

/// The result that matters most comes first.
fn outcomes(run: &Folder) -> Vec<Outcome> {
    let versus = |opponent: &str, level: f64, point| {
        let (kind, heading) = match level > 0.0 {
            true => (ScoreKind::Score, format!("score against {opponent}")),
            false => (ScoreKind::Points, format!("points more than {opponent}")),
        };
        Outcome { kind, heading, point, against: Some((opponent.into(), level)) }
    };
    if let Some((evaluation, [player, main])) = final_match(run).and_then(|last| Some((last, last.main_pair()?))) {
        let labels = evaluation.labels();
        let opponents = distinct([main].into_iter().chain(0..labels.len())).into_iter();
        let leads = opponents.filter_map(|opponent| Some((opponent, evaluation.lead(player, opponent)?)));
        return leads.map(|(opponent, lead)| versus(&labels[opponent], lead.level, Point::of(lead))).collect();
    }
    let outcome = |&Score { ref name, kind, value, ci }: &Score| match kind {
        ScoreKind::Score => versus(name, 0.5, Point::estimate(value, ci)),
        ScoreKind::Points => {
            Outcome { kind, heading: format!("points of {name}"), point: Point::estimate(value, ci), against: None }
        }
        ScoreKind::Share => {
            Outcome { kind, heading: format!("share of {name}"), point: Point::estimate(value, ci), against: None }
        }
    };
    let mut outcomes: Vec<Outcome> =
        run.lines().last().into_iter().flat_map(|line| &line.scores).map(outcome).collect();
    outcomes.sort_by_key(|outcome| outcome.against.is_none());
    outcomes
}

impl<'a> Setting<'a> {
    pub fn of(recipe: &Recipe<'a>) -> Self {
        let mut runs: Vec<&Folder> = recipe.runs.iter().copied().filter(|run| !run.diverged).collect();
        // A final match and a progress match have different budgets, so they are never averaged.
        if runs.iter().any(|run| final_match(run).is_some()) {
            runs.retain(|run| final_match(run).is_some());
        }
        let all: Vec<Outcome> = runs.iter().flat_map(|run| outcomes(run)).collect();
        let samples = |heading: &str| -> Vec<Point> {
            all.iter().filter(|outcome| outcome.heading == heading).map(|outcome| outcome.point).collect()
        };
        let mut outcomes = runs.first().map(|run| outcomes(run)).unwrap_or_default();
        for outcome in &mut outcomes {
            let mean = seeds::mean(&samples(&outcome.heading)).unwrap_or(outcome.point);
            outcome.point = if outcome.kind == ScoreKind::Points { mean } else { mean.within(0.0, 1.0) };
        }
        let score = |outcome: &Outcome| Score {
            name: outcome.heading.clone(),
            kind: outcome.kind,
            value: outcome.point.y,
            ci: outcome.point.interval,
        };
        let row = StudyRow {
            setting: if recipe.differences.is_empty() { &recipe.label } else { &recipe.differences }.clone(),
            runs: runs.len(),
            diverged: recipe.diverged,
            results: outcomes.iter().map(score).collect(),
            worst: outcomes
                .first()
                .and_then(|main| samples(&main.heading).iter().map(|point| point.y).reduce(f64::min)),
        };
        Self { row, outcomes, runs }
    }

    /// The opponent of the main result, the side that its interval is on, and that result.
    fn main(&self) -> Option<(&str, Ordering, &Outcome)> {
        let outcome = self.outcomes.first()?;
        outcome.against.as_ref().map(|(opponent, level)| (opponent.as_str(), outcome.point.side(*level), outcome))
    }

    fn verdict(&self) -> Option<String> {
        let ((opponent, side, outcome), runs) = (self.main()?, self.runs.len());
        let last = final_match(self.runs[0]);
        let cpu = self.runs.iter().filter_map(|run| run.lines().last()).map(|line| line.cpu_seconds).sum::<f64>();
        let training = format!("after {} of CPU time", duration(cpu / runs as f64));
        let number = |value: f64| fixed(value, outcome.decimals());
        let interval =
            outcome.point.interval.map(|[low, high]| format!(" (95% interval {} to {})", number(low), number(high)));
        let what = if outcome.kind == ScoreKind::Score { "score" } else { "lead in points" };
        let result = number(outcome.point.y) + &interval.unwrap_or_default();
        let terms = last.and_then(|last| Some(last.budget_and_cost(&last.main_pair()?))).unwrap_or_default();
        let (source, result, advice) = match (runs, self.row.worst) {
            (2.., Some(worst)) => (
                format!("Across {runs} seeds"),
                format!("its mean {what} is {result}, and {} for the worst seed,{terms}", number(worst)),
                "seeds",
            ),
            _ if last.is_some() => ("In its final match".into(), format!("its {what} is {result}{terms},"), "games"),
            _ => ("In its last progress match".into(), format!("its {what} is {result},"), "games"),
        };
        let result = result.trim_end_matches(',');
        Some(match side {
            Ordering::Greater => format!("{source}, learned is stronger than {opponent}: {result}, {training}."),
            Ordering::Less => format!("{source}, learned is weaker than {opponent}: {result}, {training}."),
            Ordering::Equal => format!(
                "{source}, learned cannot be told from {opponent}: {result}, {training}. Four times the {advice} would \
                 at least halve the interval."
            ),
        })
    }
}

impl Outcome {
    fn decimals(&self) -> usize {
        if self.kind == ScoreKind::Points { 1 } else { 3 }
    }
}

/// Who is stronger under which settings, in sentences.
pub(super) fn verdict(settings: &[Setting]) -> String {
    let matches: Vec<&Evaluation> =
        settings.iter().flat_map(|setting| &setting.runs).filter_map(|run| final_match(run)).collect();
    let mut sentences: Vec<String> = match settings {
        [only] => only.verdict().into_iter().collect(),
        _ => {
            let against = |opponent: &str| {
                let results = settings.iter().filter_map(|setting| {
                    let (_, side, outcome) = setting.main().filter(|main| main.0 == opponent)?;
                    let what = if outcome.kind == ScoreKind::Score { "score" } else { "lead" };
                    Some((
                        format!("{} ({what} {})", setting.row.setting, fixed(outcome.point.y, outcome.decimals())),
                        side,
                    ))
                });
                let clauses = by_side(
                    results.collect(),
                    ["is stronger with", "is weaker with", "is not clearly stronger or weaker with"],
                );
                clauses.map(|clauses| format!("Against {opponent}, learned {clauses}."))
            };
            distinct(settings.iter().filter_map(|setting| Some(setting.main()?.0)))
                .into_iter()
                .filter_map(against)
                .collect()
        }
    };
    let scored = settings.iter().filter_map(|setting| Some((setting, setting.main()?.2.point.y)));
    if let Some((best, _)) = scored.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| settings.len() > 1) {
        sentences.extend(best.verdict().map(|verdict| format!("The highest is with {}. {verdict}", best.row.setting)));
    }
    if sentences.is_empty() {
        sentences.push("No head-to-head games have been played, so there is no verdict.".into());
    }
    sentences.extend(matches.first().map(|first| forfeits(&matches, &first.labels())).unwrap_or_default());
    let diverged: usize = settings.iter().map(|setting| setting.row.diverged).sum();
    sentences.extend((diverged > 0).then(|| format!("Runs that diverged and are left out: {diverged}.")));
    sentences.join(" ")
}

pub(super) fn card(settings: &[Setting], files: &mut Files) -> String {
    let columns =
        distinct(settings.iter().flat_map(|setting| &setting.outcomes).map(|outcome| outcome.heading.as_str()));
    let row = |Setting { row, outcomes, .. }: &Setting| {
        let result = |heading: &&str| match outcomes.iter().find(|outcome| outcome.heading == *heading) {
            Some(outcome) => {
                Cell::estimate(outcome.point, outcome.decimals(), outcome.against.as_ref().map(|against| against.1))
            }
            None => Cell::text("–"),
        };
        let worst =
            row.worst.zip(outcomes.first()).map(|(worst, main)| Cell::number(fixed(worst, main.decimals()), worst));
        let first = [Cell::text(&row.setting), Cell::count(row.runs as u64), Cell::count(row.diverged as u64)];
        first.into_iter().chain(columns.iter().map(result)).chain([worst.unwrap_or(Cell::text("–"))]).collect()
    };
    let headings = [&["Setting", "Runs", "Diverged"], &columns[..], &["Worst seed"]].concat();
    let note = "Means across seeds, from the final evaluation where there is one. With several runs, the interval is \
                across their seeds. The worst seed is that of a row's main opponent.";
    files.table("Study", note, Table::new(&headings, settings.iter().map(row)))
}
