//! What several runs show together: each setting's results across its seeds, and a verdict.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::labels::HANDCRAFTED;
use super::stats::Estimate;
use super::verdict::{by_side, forfeits, interval};
use super::{Evaluation, Score, ScoreKind};
use crate::numbers::{duration, fixed};

/// The runs that differ only in their seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Whether the verdict calls it stronger than the opponent of that result, or weaker; `None` if neither.
    pub stronger: Option<bool>,
}

/// The runs of one setting, to be pooled.
pub(crate) struct SeedGroup<'a> {
    pub setting: String,
    pub runs: Vec<RunResults<'a>>,
    pub diverged: usize,
}

/// What was measured of one run's model.
pub(crate) struct RunResults<'a> {
    outcomes: Vec<Outcome>,
    /// The match and the model's place in it, unless these are the results of a progress match.
    played: Option<(&'a Evaluation, usize)>,
    /// The CPU time of its training, if that is known.
    pub cpu_seconds: Option<f64>,
}

/// One result of a run, or its mean across seeds.
#[derive(Clone)]
struct Outcome {
    kind: ScoreKind,
    heading: String,
    estimate: Estimate,
    /// For a result of head-to-head games: the opponent's name and its place in the match.
    opponent: Option<(String, usize)>,
}

impl Outcome {
    fn against(name: &str, place: usize, kind: ScoreKind, estimate: Estimate) -> Self {
        let what = if kind == ScoreKind::Score { "score against" } else { "points more than" };
        Self { kind, heading: format!("{what} {name}"), estimate, opponent: Some((name.into(), place)) }
    }

    fn alone(name: &str, kind: ScoreKind, estimate: Estimate) -> Self {
        let what = if kind == ScoreKind::Points { "points" } else { "share" };
        Self { kind, heading: format!("{what} of {name}"), estimate, opponent: None }
    }

    fn opponent(&self) -> Option<&str> {
        Some(&self.opponent.as_ref()?.0)
    }

    fn side(&self, comparisons: usize) -> Ordering {
        self.estimate.among(comparisons).side(if self.kind == ScoreKind::Score { 0.5 } else { 0.0 })
    }

    /// Student's interval does not know that a score lies from 0 to 1.
    fn interval(&self, comparisons: usize) -> Option<[f64; 2]> {
        let bounded = |end: f64| if self.kind == ScoreKind::Points { end } else { end.clamp(0.0, 1.0) };
        Some(self.estimate.among(comparisons).interval?.map(bounded))
    }

    fn measure(&self) -> &str {
        match (self.kind, &self.opponent) {
            (ScoreKind::Points, Some(_)) => "lead in points",
            (ScoreKind::Points, None) => "total",
            _ => "score",
        }
    }
}

impl<'a> RunResults<'a> {
    /// How `player` did against each opponent, or its points if it had none.
    pub fn of_match(evaluation: &'a Evaluation, player: usize, labels: &[String]) -> Self {
        let against = |(place, name): (usize, &String)| {
            let lead = evaluation.lead(player, place)?;
            let kind = if lead.is_score() { ScoreKind::Score } else { ScoreKind::Points };
            Some(Outcome::against(name, place, kind, lead.estimate))
        };
        let mut outcomes: Vec<Outcome> = labels.iter().enumerate().filter_map(against).collect();
        if let ([only], [name]) = (&evaluation.players[..], labels)
            && let Some(points) = &only.points
        {
            let estimate = Estimate::mean(points.mean_score, points.mean_score_ci, only.games);
            outcomes.push(Outcome::alone(name, ScoreKind::Points, estimate));
        }
        Self { outcomes, played: Some((evaluation, player)), cpu_seconds: None }
    }

    /// The scores of a progress match of so many games.
    pub fn of_progress(scores: &[Score], games: u64) -> Self {
        let outcome = |&Score { ref name, kind, value, ci }: &Score| match kind {
            ScoreKind::Score => Outcome::against(name, 0, kind, Estimate::score(value, ci)),
            ScoreKind::Points => Outcome::alone(name, kind, Estimate::mean(value, ci, games)),
            ScoreKind::Share => Outcome::alone(name, kind, Estimate::score(value, ci)),
        };
        Self { outcomes: scores.iter().map(outcome).collect(), played: None, cpu_seconds: None }
    }
}

/// A setting's results across its seeds, the one that matters most first.
struct Pooled<'a> {
    group: &'a SeedGroup<'a>,
    outcomes: Vec<Outcome>,
    worst: Option<f64>,
}

/// The verdict on the player called `subject`, and a row for each setting.
pub(crate) fn pool(subject: &str, groups: &[SeedGroup]) -> (String, Vec<StudyRow>) {
    let (headings, choices) = headings(groups);
    let settings: Vec<Pooled> = groups.iter().map(|group| Pooled::of(group, &headings)).collect();
    let judged: Vec<(&Pooled, &Outcome)> = settings.iter().filter_map(|own| Some((own, own.main()?))).collect();
    // The verdict may set any setting against its opponent, and any two with several seeds against each other.
    let replicated = judged.iter().filter(|(setting, _)| setting.has_seeds()).count();
    let against = judged.iter().filter(|(_, main)| main.opponent.is_some()).count();
    let comparisons = choices * (against + replicated * replicated.saturating_sub(1) / 2);

    let mut sentences = match judged[..] {
        [] => vec!["No head-to-head games have been played, so there is no verdict.".into()],
        [(only, main)] if settings.len() == 1 => vec![only.verdict(subject, main, comparisons)],
        _ => compare(subject, &judged, &headings, comparisons),
    };
    let matches: Vec<&Evaluation> =
        groups.iter().flat_map(|group| &group.runs).filter_map(|run| Some(run.played?.0)).collect();
    sentences.extend(matches.first().map(|first| forfeits(&matches, &first.labels())).unwrap_or_default());
    let diverged: usize = groups.iter().map(|group| group.diverged).sum();
    sentences.extend((diverged > 0).then(|| format!("Runs that diverged and are left out: {diverged}.")));
    (sentences.join(" "), settings.iter().map(|setting| setting.row(comparisons)).collect())
}

/// The results' headings: `handcrafted` first, then the other opponents from the hardest, then the rest.
/// Also returns among how many the first was picked after the fact.
fn headings<'a>(groups: &'a [SeedGroup]) -> (Vec<&'a str>, usize) {
    let all = || groups.iter().flat_map(|group| &group.runs).flat_map(|run| &run.outcomes);
    let mut kinds: Vec<(&Outcome, f64)> = Vec::new();
    for outcome in all() {
        if kinds.iter().all(|(known, _)| known.heading != outcome.heading) {
            let same: Vec<Estimate> =
                all().filter(|own| own.heading == outcome.heading).map(|own| own.estimate).collect();
            let ease = Estimate::across(&same).filter(|_| outcome.opponent.is_some()).map_or(0.0, |mean| mean.value);
            kinds.push((outcome, ease));
        }
    }
    let rank =
        |own: &Outcome| (own.opponent() != Some(HANDCRAFTED), own.opponent.is_none(), own.kind == ScoreKind::Share);
    kinds.sort_by(|a, b| rank(a.0).cmp(&rank(b.0)).then(a.1.total_cmp(&b.1)));
    let choices = match kinds.first().and_then(|(first, _)| first.opponent()) {
        Some(HANDCRAFTED) | None => 1,
        Some(_) => kinds.iter().filter(|(outcome, _)| outcome.opponent.is_some()).count(),
    };
    (kinds.iter().map(|(outcome, _)| outcome.heading.as_str()).collect(), choices)
}

/// Who is stronger under which settings, and whether the highest setting is ahead of the others.
fn compare(subject: &str, judged: &[(&Pooled, &Outcome)], headings: &[&str], comparisons: usize) -> Vec<String> {
    let mut sentences = Vec::new();
    // Only results against the same opponent can be ranked.
    for heading in headings {
        let alike = || judged.iter().filter(|(_, main)| main.heading == *heading);
        let Some((best, top)) = alike().max_by(|a, b| a.1.estimate.value.total_cmp(&b.1.estimate.value)) else {
            continue;
        };
        if let Some(opponent) = top.opponent() {
            let side = |(own, main): &(&Pooled, &Outcome)| {
                let value = fixed(main.estimate.value, main.kind.decimals());
                (format!("{} ({} {value})", own.group.setting, main.measure()), main.side(comparisons))
            };
            let words = ["is stronger with", "is weaker with", "is not clearly stronger or weaker with"];
            let clauses = by_side(alike().map(side).collect(), words).unwrap_or_default();
            sentences.push(format!("Against {opponent}, {subject} {clauses}."));
        }
        if alike().count() == 1 {
            continue;
        }
        let behind = alike().filter(|(own, _)| !std::ptr::eq(*own, *best)).map(|(own, main)| {
            let gap = (best.has_seeds() && own.has_seeds()).then(|| top.estimate.less(main.estimate));
            (own.group.setting.clone(), gap.map_or(Ordering::Equal, |gap| gap.among(comparisons).side(0.0)))
        });
        let clauses =
            by_side(behind.collect(), ["is ahead of", "is behind", "cannot be told from"]).unwrap_or_default();
        let why = match alike().all(|(own, _)| own.has_seeds()) {
            true => "",
            false => ": it takes several seeds to tell a setting from the luck of training",
        };
        sentences.push(format!("The highest is with {}, which {clauses}{why}.", best.group.setting));
        sentences.push(best.verdict(subject, top, comparisons));
    }
    sentences
}

impl<'a> Pooled<'a> {
    fn of(group: &'a SeedGroup, headings: &[&str]) -> Self {
        let seeds = |heading: &str| -> Vec<&Outcome> {
            group.runs.iter().flat_map(|run| &run.outcomes).filter(|own| own.heading == heading).collect()
        };
        let mean = |seeds: Vec<&Outcome>| {
            let estimate = Estimate::across(&seeds.iter().map(|own| own.estimate).collect::<Vec<_>>())?;
            Some(Outcome { estimate, ..seeds[0].clone() })
        };
        let outcomes: Vec<Outcome> = headings.iter().filter_map(|heading| mean(seeds(heading))).collect();
        let worst = |main: &Outcome| seeds(&main.heading).iter().map(|own| own.estimate.value).reduce(f64::min);
        Self { group, worst: outcomes.first().and_then(worst), outcomes }
    }

    fn main(&self) -> Option<&Outcome> {
        self.outcomes.first().filter(|main| main.kind != ScoreKind::Share)
    }

    fn has_seeds(&self) -> bool {
        self.group.runs.len() > 1
    }

    fn row(&self, comparisons: usize) -> StudyRow {
        let score = |own: &Outcome| Score {
            name: own.heading.clone(),
            kind: own.kind,
            value: own.estimate.value,
            ci: own.interval(1),
        };
        let side = self.main().filter(|main| main.opponent.is_some()).map(|main| main.side(comparisons));
        StudyRow {
            setting: self.group.setting.clone(),
            runs: self.group.runs.len(),
            diverged: self.group.diverged,
            results: self.outcomes.iter().map(score).collect(),
            worst: self.worst,
            stronger: side.filter(|side| side.is_ne()).map(Ordering::is_gt),
        }
    }

    fn verdict(&self, subject: &str, main: &Outcome, comparisons: usize) -> String {
        let (runs, decimals, measure) = (&self.group.runs, main.kind.decimals(), main.measure());
        let value = fixed(main.estimate.value, decimals) + &interval(main.interval(comparisons), decimals, comparisons);
        let (source, mut result, more) = match (self.worst.filter(|_| self.has_seeds()), runs[0].played) {
            (Some(worst), _) => {
                let result = format!("mean {measure} is {value}, and {} for the worst seed", fixed(worst, decimals));
                (format!("Across {} seeds", runs.len()), result, "seeds")
            }
            (_, Some(_)) if runs[0].cpu_seconds.is_none() => {
                ("With one seed".into(), format!("{measure} is {value}"), "games")
            }
            (_, Some(_)) => ("In its final match".into(), format!("{measure} is {value}"), "games"),
            _ => ("In its last progress match".into(), format!("{measure} is {value}"), "games"),
        };
        if let Some((evaluation, player)) = runs[0].played {
            let players: Vec<usize> = [player].into_iter().chain(main.opponent.as_ref().map(|own| own.1)).collect();
            result += &format!(", {}", evaluation.budget_and_cost(&players).trim_start_matches([',', ' ']));
        }
        if let Some(total) = runs.iter().map(|run| run.cpu_seconds).sum::<Option<f64>>() {
            result += &format!(", after {} of CPU time", duration(total / runs.len() as f64));
        }
        match (main.opponent(), main.side(comparisons)) {
            (None, _) => format!("{source}, {subject} played alone: its {result}."),
            (Some(other), Ordering::Greater) => format!("{source}, {subject} is stronger than {other}: its {result}."),
            (Some(other), Ordering::Less) => format!("{source}, {subject} is weaker than {other}: its {result}."),
            (Some(other), Ordering::Equal) => format!(
                "{source}, {subject} cannot be told from {other}: its {result}. Four times the {more} would at least \
                 halve the interval."
            ),
        }
    }
}
