//! An evaluation in words and tables.

use crate::arena::{Counts, Evaluation, Pairing, PlayerResult, Score, SprtResult, Standing, StudyRow, Sweep, Verdict};
use crate::cli::output::{compact, table};

const SHOWN_FORFEITS: usize = 5;

/// A cell of a table, under its heading.
type Cell = (&'static str, String);

/// The whole result as plain text, ending in a newline.
pub(super) fn describe(evaluation: &Evaluation) -> String {
    format!("{}\n\n{}", plain(&evaluation.verdict), details(evaluation))
}

/// All but the verdict.
pub(in crate::cli) fn details(evaluation: &Evaluation) -> String {
    let mut parts = match &evaluation.sweep {
        Some(sweep) => describe_sweep(evaluation, sweep),
        None if evaluation.games == 0 => Vec::new(),
        None => describe_match(evaluation),
    };
    if !evaluation.study.is_empty() {
        parts.insert(0, study(&evaluation.study));
    }
    if evaluation.interrupted {
        parts.push("The evaluation was stopped before its end.\n".into());
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn describe_match(evaluation: &Evaluation) -> Vec<String> {
    let Evaluation { game, games, distinct_games, players, pairings, .. } = evaluation;
    let distinct = if evaluation.distinct_games_exact { "" } else { "over " };
    let heading = format!("{game}: {games} games ({distinct}{distinct_games} distinct), {}\n", conditions(evaluation));
    let sides = match pairings.as_slice() {
        [Pairing { standing: Some(standing), .. }] => by_side(standing),
        _ => String::new(),
    };
    let first_mover = evaluation.first_mover.as_ref().map(|first| {
        let ([low, high], openings) = (first.score_ci, plain(&evaluation.openings));
        format!("The first mover scored {:.3} [{low:.3}, {high:.3}], with openings {openings}.\n", first.score)
    });
    let sides = sides + &first_mover.unwrap_or_default();
    let [pairings, rows] = [pairing_rows(evaluation), player_rows(evaluation)].map(titled);
    vec![heading, pairings, rows, sides, specs(players), lines(remarks(evaluation))]
}

fn describe_sweep(evaluation: &Evaluation, sweep: &Sweep) -> Vec<String> {
    let (mut tables, mut all_remarks) = ([Vec::new(), Vec::new()], Vec::new());
    for point in &sweep.points {
        let label = plain(&sweep.label(point));
        for (table, rows) in tables.iter_mut().zip([pairing_rows(&point.evaluation), player_rows(&point.evaluation)]) {
            for (index, row) in rows.into_iter().enumerate() {
                table.push([vec![("point", if index == 0 { label.clone() } else { String::new() })], row].concat());
            }
        }
        let shared = |remark: &String| sweep.points.iter().all(|other| other.evaluation.notes.contains(remark));
        for remark in remarks(&point.evaluation) {
            let remark = if shared(&remark) { remark } else { format!("{label}: {remark}") };
            all_remarks.extend((!all_remarks.contains(&remark)).then_some(remark));
        }
    }
    let games: u64 = sweep.points.iter().map(|point| point.evaluation.games).sum();
    let heading = format!("{}: {games} games, {}\n", evaluation.game, conditions(evaluation));
    let last = "The game, the openings and these specs are those of the last point:\n".to_owned();
    let [pairings, rows] = tables.map(titled);
    vec![heading, pairings, rows, last + &specs(&evaluation.players), lines(all_remarks)]
}

/// A row for each setting, with each result's mean and interval across the seeds.
pub(in crate::cli) fn study(rows: &[StudyRow]) -> String {
    let mut names: Vec<&str> = Vec::new();
    for score in rows.iter().flat_map(|row| &row.results) {
        names.extend((!names.contains(&score.name.as_str())).then_some(score.name.as_str()));
    }
    let number = |value: f64, score: &Score| format!("{value:.*}", score.kind.decimals());
    let cells = |row: &StudyRow| {
        let result = |name: &&str| {
            let score = row.results.iter().find(|score| score.name == *name)?;
            let interval = score.ci.map(|[low, high]| format!(" [{}, {}]", number(low, score), number(high, score)));
            Some(number(score.value, score) + &interval.unwrap_or_default())
        };
        let worst = row.worst.zip(row.results.first()).map(|(worst, score)| number(worst, score));
        let results = names.iter().map(result).chain([worst]).map(|cell| cell.unwrap_or("-".into()));
        [plain(&row.setting), row.runs.to_string(), row.diverged.to_string()].into_iter().chain(results).collect()
    };
    let headings = ["setting", "runs", "diverged"].map(String::from).into_iter();
    let headings =
        headings.chain(names.iter().map(|name| format!("{} [95%]", plain(name)))).chain(["worst seed".into()]);
    table(&[headings.collect()].into_iter().chain(rows.iter().map(cells)).collect::<Vec<_>>(), &[0])
}

fn player_rows(evaluation: &Evaluation) -> Vec<Vec<Cell>> {
    let (labels, is_match) = (evaluation.labels(), evaluation.players.len() == 2);
    evaluation
        .players
        .iter()
        .enumerate()
        .map(|(index, player)| player_row(index, player, &labels[index], is_match))
        .collect()
}

/// The players' rows already say all of a match between two.
fn pairing_rows(evaluation: &Evaluation) -> Vec<Vec<Cell>> {
    let labels = evaluation.labels();
    let shown = evaluation.pairings.iter().filter(|pairing| labels.len() > 2 || pairing.standing.is_none());
    shown.map(|pairing| pairing_row(pairing, &labels)).collect()
}

fn conditions(evaluation: &Evaluation) -> String {
    let clock = evaluation.clock.as_ref().map_or_else(String::new, |clock| format!(", clock {clock}"));
    format!("openings {}{clock}, seed {}, {}", plain(&evaluation.openings), evaluation.seed, time(evaluation.seconds))
}

/// Scores stand here only in a match of two, since those pooled over different opponents mislead.
fn player_row(index: usize, player: &PlayerResult, label: &str, is_match: bool) -> Vec<Cell> {
    let mut row = vec![("#", (index + 1).to_string()), ("player", plain(label)), ("games", player.games.to_string())];
    if let Some(standing) = player.standing.as_ref().filter(|_| is_match) {
        row.extend(standing_cells(standing));
    }
    if let (Some(rating), Some([low, high])) = (player.rating, player.rating_ci) {
        row.push(("rating [95%]", format!("{} [{}, {}]", signed(rating), signed(low), signed(high))));
    }
    if let Some(points) = &player.points {
        row.push(("mean [95%]", mean(points.mean_score, points.mean_score_ci)));
        row.push(("total", points.total_score.to_string()));
    }
    let known = |number: f64, text: String| if number > 0.0 { text } else { "-".into() };
    row.extend([
        ("time/move", time(player.seconds_per_move)),
        ("nodes/move", known(player.nodes_per_move, compact(player.nodes_per_move))),
        ("nodes/s", known(player.nodes_per_second, compact(player.nodes_per_second))),
        ("depth", known(player.mean_depth, format!("{:.1}", player.mean_depth))),
    ]);
    row
}

fn pairing_row(pairing: &Pairing, labels: &[String]) -> Vec<Cell> {
    let name = |index: usize| labels.get(index).map_or_else(String::new, |label| plain(label));
    let mut row = vec![("player", name(pairing.player)), ("against", name(pairing.opponent))];
    if let Some(standing) = &pairing.standing {
        row.extend(standing_cells(standing));
    }
    if let Some(difference) = &pairing.difference {
        row.push(("lead on the same board [95%]", mean(difference.mean_difference, difference.mean_difference_ci)));
        row.push(("better-equal-worse", format!("{}-{}-{}", difference.better, difference.equal, difference.worse)));
    }
    row
}

fn standing_cells(standing: &Standing) -> [Cell; 3] {
    let Standing { wins, draws, losses, score, score_ci, elo, elo_ci, .. } = *standing;
    let elo = match score {
        1.0.. => format!("above {}", signed(elo_ci[0])),
        ..=0.0 => format!("below {}", signed(elo_ci[1])),
        _ => format!("{} [{}, {}]", signed(elo), signed(elo_ci[0]), signed(elo_ci[1])),
    };
    let score = format!("{score:.3} [{:.3}, {:.3}]", score_ci[0], score_ci[1]);
    [("W-D-L", format!("{wins}-{draws}-{losses}")), ("score [95%]", score), ("Elo [95%]", elo)]
}

fn by_side(standing: &Standing) -> String {
    let counts = |Counts { wins, draws, losses }: Counts| format!("{wins}-{draws}-{losses}");
    let (first, second, margin) = (counts(standing.as_first), counts(standing.as_second), standing.mean_margin);
    format!("Player 1 went {first} as the first side and {second} as the second, with a mean margin of {margin:+.2}.\n")
}

fn specs(players: &[PlayerResult]) -> String {
    lines(
        players.iter().enumerate().map(|(index, player)| format!("{} = {}", index + 1, plain(&player.spec))).collect(),
    )
}

fn remarks(evaluation: &Evaluation) -> Vec<String> {
    let mut remarks: Vec<String> = evaluation.sprt.iter().map(test_result).collect();
    for (index, player) in evaluation.players.iter().enumerate().filter(|(_, player)| player.forfeits > 0) {
        remarks.push(format!("{} forfeited {} of {} games.", player.name, player.forfeits, player.games));
        let own = evaluation.forfeits.iter().filter(|forfeit| forfeit.player == index).take(SHOWN_FORFEITS);
        remarks.extend(own.map(|forfeit| format!("  game {}: {}", forfeit.game + 1, forfeit.reason)));
    }
    remarks.iter().chain(&evaluation.notes).map(|remark| plain(remark)).collect()
}

fn test_result(sprt: &SprtResult) -> String {
    let SprtResult { elo0, elo1, llr, bounds: [low, high], .. } = *sprt;
    let verdict = match sprt.verdict {
        Verdict::H1 => {
            format!("H1 accepted: player 1 leads by more than {elo0} Elo. Stopping early flatters the estimate")
        }
        Verdict::H0 => {
            format!("H0 accepted: player 1 leads by less than {elo1} Elo. Stopping early biases the estimate")
        }
        Verdict::Undecided => "undecided; it needs more games".into(),
    };
    format!("SPRT of {elo0} against {elo1} Elo, LLR {llr:+.2} [{low:.2}, {high:+.2}]: {verdict}.")
}

/// A table with the headings of its first row.
fn titled(rows: Vec<Vec<Cell>>) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let headings: Vec<String> = first.iter().map(|(heading, _)| (*heading).into()).collect();
    let left: Vec<usize> =
        (0..first.len()).filter(|&at| matches!(first[at].0, "point" | "player" | "against")).collect();
    let cells = rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect());
    table(&std::iter::once(headings).chain(cells).collect::<Vec<_>>(), &left)
}

fn lines(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

fn mean(mean: f64, interval: Option<[f64; 2]>) -> String {
    interval.map_or_else(|| format!("{mean:.1}"), |[low, high]| format!("{mean:.1} [{low:.1}, {high:.1}]"))
}

fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64)
}

fn time(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.1}us", seconds * 1e6),
        ..1.0 => format!("{:.1}ms", seconds * 1e3),
        _ => format!("{seconds:.1}s"),
    }
}

/// Text from a user or an engine, with nothing in it that a terminal would obey.
pub(in crate::cli) fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
