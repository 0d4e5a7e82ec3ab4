//! The final evaluations of several runs side by side, averaged across seeds.

use super::cross_table::Outcome;
use super::matches::name;
use super::recipe::Recipe;
use super::{html, seeds};
use crate::arena::{Evaluation, Pairing};

pub(super) fn card(recipes: &[Recipe]) -> String {
    if recipes.iter().map(|recipe| evaluations(recipe).len()).sum::<usize>() < 2 {
        return String::new();
    }
    let rows = recipes.iter().flat_map(|recipe| {
        let evaluations = evaluations(recipe);
        let pairings = evaluations.first().map_or(&[][..], |first| &first.pairings);
        pairings.iter().filter_map(move |pairing| row(recipe, &evaluations, pairing))
    });
    let note = "The score, or the lead in points. With several runs, the interval is across their seeds.";
    html::card("Final evaluations", note, &html::table(&["Run", "Result", "Runs"], rows))
}

fn evaluations<'a>(recipe: &Recipe<'a>) -> Vec<&'a Evaluation> {
    recipe.runs.iter().filter_map(|run| run.evaluation.as_ref()).filter(|evaluation| !evaluation.interrupted).collect()
}

/// Runs of one recipe have the same players in the same order.
fn row(recipe: &Recipe, evaluations: &[&Evaluation], pairing: &Pairing) -> Option<String> {
    let same = |other: &&Pairing| (other.player, other.opponent) == (pairing.player, pairing.opponent);
    let outcomes = evaluations.iter().filter_map(|evaluation| Outcome::of(evaluation.pairings.iter().find(same)?));
    let points: Vec<_> = outcomes.map(|outcome| outcome.point).collect();
    let (kind, mean) = (Outcome::of(pairing)?, seeds::mean(&points)?);
    let mean = if kind.is_score() { mean.within_unit() } else { mean };
    let [player, opponent] = [pairing.player, pairing.opponent].map(|player| shared_name(evaluations, player));
    let players = format!("{player} against {opponent}");
    let result = html::estimate_cell(&mean, kind.decimals(), Some(kind.level), "");
    Some(html::name_cell(&recipe.label, &players) + &result + &html::cell(&points.len().to_string()))
}

/// A player's name with `…` for the settings that differ from run to run, like its model's path.
fn shared_name(evaluations: &[&Evaluation], player: usize) -> String {
    let shared =
        |part: &str| evaluations.iter().all(|evaluation| name(evaluation, player).split(',').any(|p| p == part));
    let blank = |part: &str| format!("{}…", part.find('=').map_or("", |at| &part[..=at]));
    let parts =
        name(evaluations[0], player).split(',').map(|part| if shared(part) { part.into() } else { blank(part) });
    parts.collect::<Vec<String>>().join(",")
}
