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

/// Runs of one recipe have the same players in the same order, though a name may hold its run's path.
fn row(recipe: &Recipe, evaluations: &[&Evaluation], pairing: &Pairing) -> Option<String> {
    let same = |other: &&Pairing| (other.player, other.opponent) == (pairing.player, pairing.opponent);
    let outcomes = evaluations.iter().filter_map(|evaluation| Outcome::of(evaluation.pairings.iter().find(same)?));
    let points: Vec<_> = outcomes.map(|outcome| outcome.point).collect();
    let (kind, mean) = (Outcome::of(pairing)?, seeds::mean(&points)?);
    let mean = if kind.is_score() { mean.within_unit() } else { mean };
    let players =
        format!("{} against {}", name(evaluations[0], pairing.player), name(evaluations[0], pairing.opponent));
    let result = html::estimate_cell(&mean, kind.decimals(), Some(kind.level), "");
    Some(html::name_cell(&recipe.label, &players) + &result + &html::cell(&points.len().to_string()))
}
