//! What a match shows, in words: who is stronger, by how much, and at what budget and cost.

use std::cmp::Ordering;

use super::labels::{HANDCRAFTED, LEARNED, shared_labels};
use super::stats::{Estimate, elo_estimate, expected_score};
use super::{Evaluation, Lead, PlayerResult, SprtResult, Sweep, Verdict};
use crate::Spec;
use crate::numbers::{count, duration, fixed};

/// Where less than this lead was seen, the advice is for the games that would show this much.
const SMALLEST_ELO: f64 = 20.0;
/// Twice the games at which the interval would just leave out an even result give a power of 80%.
const POWER_FACTOR: f64 = 2.0;
const MOST_LISTED: usize = 6;

impl Evaluation {
    /// Writes [`Evaluation::verdict`], and that of each point of a sweep.
    pub(crate) fn conclude(&mut self) {
        let comparisons = self.comparisons();
        for point in self.sweep.iter_mut().flat_map(|sweep| &mut sweep.points) {
            point.evaluation.verdict = point.evaluation.judge(comparisons);
        }
        self.verdict = self.judge(comparisons);
    }

    /// Every claim of strength allows for so many `comparisons`.
    fn judge(&self, comparisons: usize) -> String {
        let sentences = match (&self.sweep, self.main_pair()) {
            (Some(sweep), _) if !sweep.points.is_empty() => judge_sweep(sweep, comparisons),
            (_, Some(pair)) => self.judge_pair(pair, comparisons),
            (_, None) => self.judge_alone().into_iter().collect(),
        };
        if sentences.is_empty() { "No game was finished.".into() } else { sentences.join(" ") }
    }

    /// The two players that the match is about: the learned one, the first of a gauntlet or the
    /// best of a round robin, and its hardest opponent: among the hand-written evaluations, if
    /// `handcrafted` plays.
    pub(crate) fn main_pair(&self) -> Option<[usize; 2]> {
        let (labels, players) = (self.labels(), 0..self.players.len());
        let called = |name: &str| labels.iter().position(|label| label == name);
        let strength = |&player: &usize| {
            let PlayerResult { rating, points, .. } = &self.players[player];
            rating.or(points.as_ref().map(|points| points.mean_score)).unwrap_or(0.0)
        };
        let best = || players.clone().rev().max_by(|a, b| strength(a).total_cmp(&strength(b)));
        let player = match self.gauntlet || self.sprt.is_some() {
            true => 0,
            false => called(LEARNED).or_else(|| if players.len() == 2 { Some(0) } else { best() })?,
        };
        let met = players.clone().filter_map(|opponent| Some((opponent, self.lead(player, opponent)?.estimate.value)));
        let baseline = called(HANDCRAFTED).filter(|&other| self.lead(player, other).is_some());
        let rivals =
            met.filter(|&(opponent, _)| baseline.is_none_or(|baseline| self.is_hand_written_like(opponent, baseline)));
        Some([player, rivals.min_by(|a, b| a.1.total_cmp(&b.1))?.0])
    }

    fn judge_pair(&self, [player, opponent]: [usize; 2], comparisons: usize) -> Vec<String> {
        if let Some(result) = self.solved_result() {
            return vec![format!("With perfect play from the start, {} is {result}.", self.game)];
        }
        let lead_over = |other: usize| Some(self.lead(player, other)?.among(comparisons));
        let (labels, Some(lead)) = (self.labels(), lead_over(opponent)) else { return Vec::new() };
        let (a, b, games) = (&labels[player], &labels[opponent], count(lead.games()));
        let [won, drawn, lost] = lead.counts.map(count);
        let plural = if lead.counts[2] == 1 { "" } else { "s" };
        let (record, unit) = match lead.is_score() {
            true => (format!("won {won}, drew {drawn} and lost {lost} game{plural}"), "games"),
            false => (format!("did better on {won}, the same on {drawn} and worse on {lost} board{plural}"), "boards"),
        };
        let record = record + &self.budget_and_cost(&[player, opponent]);
        let mut sentences = vec![match (self.sprt.as_ref().and_then(|test| test_result(test, a, b)), lead.side()) {
            (Some(result), _) => format!("{result}: {a} {record}."),
            (_, Ordering::Greater) => format!("{a} is stronger than {b} by {}: it {record}.", size(lead, comparisons)),
            (_, Ordering::Less) => {
                format!("{a} is weaker than {b} by {}: it {record}.", size(lead.reversed(), comparisons))
            }
            (_, Ordering::Equal) => {
                let advice = games_needed(lead, unit);
                format!("These {games} {unit} cannot tell whether {a} or {b} is stronger: {a} {record}.{advice}")
            }
        }];
        let others = (0..labels.len()).filter(|&other| other != opponent);
        let others = others.filter_map(|other| Some((labels[other].clone(), lead_over(other)?.side())));
        let clauses = by_side(others.collect(), ["is stronger than", "is weaker than", "cannot be told from"]);
        sentences.extend(clauses.map(|clauses| format!("Of the others, {a} {clauses}.")));
        if self.has_equal_players() && lead.side().is_ne() {
            sentences.push("The players are the same, so that lead is luck.".into());
        }
        if self.has_equal_players() || labels.len() == 2 && self.sprt.is_none() && lead.side().is_eq() {
            sentences.extend(self.fairness(comparisons / self.pairings.len()));
        }
        sentences.extend(forfeits(&[self], &labels));
        if self.distinct_games_exact && self.distinct_games < self.games / 2 {
            sentences.push(format!("Only {} of the {} games differ.", count(self.distinct_games), count(self.games)));
        }
        sentences
    }

    fn judge_alone(&self) -> Option<String> {
        let (player, labels) = (self.players.first()?, self.labels());
        let (points, cost) = (player.points.as_ref()?, self.budget_and_cost(&[0]));
        let mean = format!("{} points a board{}", fixed(points.mean_score, 1), interval(points.mean_score_ci, 1, 1));
        let sentence = format!("{} scored {mean} on {} boards{cost}.", labels[0], count(player.games));
        Some([sentence].into_iter().chain(forfeits(&[self], &labels)).collect::<Vec<_>>().join(" "))
    }

    /// Like " at depth 4, taking 2 ms a move against 3 ms".
    pub(crate) fn budget_and_cost(&self, players: &[usize]) -> String {
        let players: Vec<&PlayerResult> = players.iter().map(|&player| &self.players[player]).collect();
        let mut budgets: Vec<Option<String>> = players.iter().map(|player| budget(&player.spec)).collect();
        budgets.dedup();
        let budget = match &budgets[..] {
            [Some(both)] => format!(" at {both}"),
            [Some(own), Some(other)] => format!(" at {own} against {other}"),
            [Some(own), None] => format!(" with its search at {own}"),
            [None, Some(other)] => format!(" against a search at {other}"),
            _ => String::new(),
        };
        let clock = self.clock.as_ref().map_or_else(String::new, |clock| format!(" on a clock of {clock}"));
        let against = players.get(1).map(|other| format!(" against {}", duration(other.seconds_per_move)));
        format!(
            "{budget}{clock}, taking {} a move{}",
            duration(players[0].seconds_per_move),
            against.unwrap_or_default()
        )
    }
}

fn judge_sweep(sweep: &Sweep, comparisons: usize) -> Vec<String> {
    let evaluations: Vec<&Evaluation> = sweep.points.iter().map(|point| &point.evaluation).collect();
    let labels = shared_labels(&evaluations);
    let pair = evaluations.iter().rev().find_map(|evaluation| evaluation.main_pair());
    let Some([player, opponent]) = pair.filter(|pair| pair.iter().all(|&player| player < labels.len())) else {
        let each = sweep.points.iter().map(|point| format!("At {}, {}", sweep.label(point), point.evaluation.verdict));
        return each.take(MOST_LISTED).collect();
    };
    let points = sweep.points.iter().filter_map(|point| {
        let lead = point.evaluation.lead(player, opponent)?.among(comparisons);
        let value = lead.estimate.value;
        let size = if lead.is_score() { format!("score {value:.2}") } else { format!("{value:+.1} points") };
        // Stopping early biases the estimate, so only the test may judge.
        Some(match point.evaluation.sprt.as_ref().map(|test| test.verdict) {
            Some(Verdict::H1) => (sweep.label(point), Ordering::Greater),
            Some(Verdict::H0) => (sweep.label(point), Ordering::Less),
            Some(Verdict::Undecided) => (sweep.label(point), Ordering::Equal),
            None => (format!("{} ({size})", sweep.label(point)), lead.side()),
        })
    });
    let words = match evaluations[0].sprt {
        Some(_) => ["passes the sequential test at", "fails the sequential test at", "is undecided at"],
        None => ["is stronger at", "is weaker at", "is not clearly stronger or weaker at"],
    };
    let clauses = by_side(points.collect(), words);
    let sentence = clauses.map(|clauses| format!("Against {}, {} {clauses}.", labels[opponent], labels[player]));
    let last = sweep.points.last().and_then(|point| {
        let verdict = point.evaluation.judge_pair([player, opponent], comparisons).into_iter().next()?;
        Some(format!("At {}: {verdict}", sweep.label(point)))
    });
    sentence.into_iter().chain(last).chain(sweep.fairness()).chain(forfeits(&evaluations, &labels)).collect()
}

/// Lists the items that are ahead, behind and undecided, each list after its own words.
pub(super) fn by_side(items: Vec<(String, Ordering)>, words: [&str; 3]) -> Option<String> {
    let clause = |(side, words): (Ordering, &str)| {
        let mut names: Vec<String> = items.iter().filter(|item| item.1 == side).map(|item| item.0.clone()).collect();
        if names.len() > MOST_LISTED {
            let more = names.drain(MOST_LISTED - 1..).count();
            names.push(format!("{more} more"));
        }
        let last = names.pop()?;
        Some(if names.is_empty() {
            format!("{words} {last}")
        } else {
            format!("{words} {} and {last}", names.join(", "))
        })
    };
    let sides = [Ordering::Greater, Ordering::Less, Ordering::Equal];
    sides.into_iter().zip(words).filter_map(clause).reduce(|clauses, clause| format!("{clauses}; it {clause}"))
}

/// A sentence for each player that forfeited games.
pub(super) fn forfeits(evaluations: &[&Evaluation], labels: &[String]) -> Vec<String> {
    let sentence = |(player, label): (usize, &String)| {
        let results = || evaluations.iter().filter_map(|evaluation| evaluation.players.get(player));
        let total = |read: fn(&PlayerResult) -> u64| results().map(read).fold(0, u64::saturating_add);
        let (forfeits, games) = (total(|player| player.forfeits), total(|player| player.games));
        (forfeits > 0)
            .then(|| format!("{} of the {} games of {label} were its forfeits.", count(forfeits), count(games)))
    };
    labels.iter().enumerate().filter_map(sentence).collect()
}

/// A test that stopped early biases the estimate, so only its own conclusion is given.
fn test_result(test: &SprtResult, a: &str, b: &str) -> Option<String> {
    let SprtResult { elo0, elo1, .. } = *test;
    match test.verdict {
        Verdict::H1 if elo0 >= 0.0 => Some(format!("{a} is stronger than {b} by more than {elo0} Elo")),
        Verdict::H1 => Some(format!("{a} is less than {} Elo weaker than {b}, and may be stronger", -elo0)),
        Verdict::H0 if elo1 <= 0.0 => Some(format!("{a} is weaker than {b} by more than {} Elo", elo1.abs())),
        Verdict::H0 => Some(format!("{a} is not {elo1} Elo stronger than {b}, and may be weaker")),
        Verdict::Undecided => None,
    }
    .map(|result| result + ", by the sequential test")
}

/// The size of a lead that is above level.
fn size(lead: Lead, comparisons: usize) -> String {
    let Estimate { value, interval: ends, .. } = lead.estimate;
    if !lead.is_score() {
        return format!("{} points a board{}", fixed(value, 1), interval(ends, 1, comparisons));
    }
    let (elo, ends) = elo_estimate(value, ends.unwrap_or([0.0, 1.0]), lead.games());
    match value {
        1.0.. => format!("more than {} Elo", fixed(ends[0], 0)),
        _ => format!("{} Elo{}", fixed(elo, 0), interval(Some(ends), 0, comparisons)),
    }
}

/// Like " (95% interval 0.51 to 0.62)", for an interval that has been widened for so many `comparisons`.
pub(super) fn interval(ends: Option<[f64; 2]>, decimals: usize, comparisons: usize) -> String {
    let Some([low, high]) = ends.map(|ends| ends.map(|end| fixed(end, decimals))) else { return String::new() };
    let widened = (comparisons > 1).then(|| format!(", allowing for {} comparisons", count(comparisons as u64)));
    format!(" (95% interval {low} to {high}{})", widened.unwrap_or_default())
}

/// An interval shrinks with the square root of the games.
fn games_needed(lead: Lead, unit: &str) -> String {
    let Some([low, high]) = lead.estimate.interval else { return " It takes some dozens to tell.".into() };
    let (seen, half_width, played) =
        ((lead.estimate.value - lead.level).abs(), (high - low) / 2.0, lead.games() as f64);
    let smallest = if lead.is_score() { expected_score(SMALLEST_ELO) - 0.5 } else { half_width / 4.0 };
    let gap = seen.max(smallest);
    if gap == 0.0 {
        return String::new();
    }
    let needed = (POWER_FACTOR * played * (half_width / gap).powi(2).max(1.0)).max(20.0);
    let step = 10_f64.powf(needed.log10().floor() - 1.0);
    let what = match lead.is_score() {
        _ if seen >= smallest => "the lead seen, if it is real".into(),
        true => format!("a lead of {SMALLEST_ELO} Elo"),
        false => format!("a lead of {} points", fixed(gap, 1)),
    };
    format!(" About {} distinct {unit} would show {what}.", count(((needed / step).ceil() * step) as u64))
}

/// The limits on a move's search, from a spec with its defaults filled in.
pub(super) fn budget(spec: &str) -> Option<String> {
    const LIMITS: [(&str, &str); 6] = [
        ("depth", "depth #"),
        ("nodes", "# nodes"),
        ("sims", "# simulations"),
        ("playouts", "# playouts"),
        ("width", "width #"),
        ("time", "# a move"),
    ];
    let spec = Spec::parse("player", spec).ok()?;
    let limits = LIMITS.iter().filter_map(|(key, words)| Some(words.replace('#', spec.text(key)?)));
    // These plan a whole game in their time.
    let plans = matches!(spec.name(), "beam" | "nrpa");
    let limits = limits.map(|limit| if plans { limit.replace("a move", "a board") } else { limit });
    limits.reduce(|limits, limit| format!("{limits} and {limit}"))
}

/// A note if two searches look at different moves, since that is then compared too.
pub(super) fn radius_note(evaluation: &Evaluation) -> Option<String> {
    let radius = |player: usize| {
        let text = &evaluation.players.get(player)?.spec;
        let spec = Spec::parse("player", text).ok().filter(|spec| spec.name() != "external")?;
        let radius: Option<usize> = spec.text("radius").and_then(|radius| radius.parse().ok());
        radius.or(budget(text).map(|_| 0)).map(|radius| if radius == 0 { usize::MAX } else { radius })
    };
    evaluation.pairings.iter().find_map(|pairing| {
        let mut pair = [(radius(pairing.player)?, pairing.player), (radius(pairing.opponent)?, pairing.opponent)];
        pair.sort_unstable();
        let [(narrow, a), (wide, b)] = pair;
        let (labels, same) = (evaluation.labels(), if wide == usize::MAX { 0 } else { wide });
        (narrow < wide).then(|| {
            let (a, b) = (&labels[a], &labels[b]);
            format!(
                "{a} sees fewer moves than {b}, only those within radius={narrow} of a stone. That is part of any \
                 difference in strength or nodes; radius={same} takes it out."
            )
        })
    })
}

/// An outside engine that uses a small part of its `time` may have misread it, and is then weaker than it seems.
pub(super) fn unused_time_notes(evaluation: &Evaluation) -> Vec<String> {
    const SMALL_PART: f64 = 0.25;
    let note = |(player, label): (&PlayerResult, String)| {
        let spec = Spec::parse("player", &player.spec).ok().filter(|spec| spec.name() == "external")?;
        let time = spec.duration("time").ok()??.as_secs_f64();
        let remedy = match spec.text("protocol") {
            Some("gtp") => format!(
                "Edax takes GTP's main time for its time a move, and needs init=\"time_settings {time} {time} 1\""
            ),
            _ => "If a limit of its own stops it early, raise that in cmd= or init=".into(),
        };
        let (used, given) = (duration(player.seconds_per_move), duration(time));
        (player.moves > 0 && player.seconds_per_move < SMALL_PART * time).then(|| {
            format!("{label} used {used} of its {given} a move, so it may be stronger than this shows. {remedy}.")
        })
    };
    evaluation.players.iter().zip(evaluation.labels()).filter_map(note).collect()
}
