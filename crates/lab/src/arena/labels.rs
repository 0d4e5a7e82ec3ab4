//! Short names for players in sentences and tables, where their specs stand below.

use std::collections::HashSet;

use super::Evaluation;
use crate::Spec;
use crate::players::MODEL_KEYS;

pub(crate) const LEARNED: &str = "learned";
pub(super) const HANDCRAFTED: &str = "handcrafted";
const EXTERNAL: &str = "external";

/// What guides a player: [`LEARNED`] for a model's path, or the name of an evaluation or prior.
fn guide(spec: &Spec) -> Option<&str> {
    let mut guides =
        MODEL_KEYS.iter().filter_map(|key| spec.text(key)).filter(|name| !["playout", "uniform"].contains(name));
    let is_model = |name: &str| name.eq_ignore_ascii_case(LEARNED) || name.contains(['/', '\\', '.', '@']);
    if spec.text("model").is_some() || guides.clone().any(is_model) { Some(LEARNED) } else { guides.next() }
}

impl Evaluation {
    /// Whether a player is `baseline`, or the same kind of search with another hand-written guide.
    pub(super) fn is_hand_written_like(&self, player: usize, baseline: usize) -> bool {
        let specs = [player, baseline].map(|player| Spec::parse("player", &self.players[player].spec));
        let [Ok(own), Ok(other)] = specs else { return player == baseline };
        // A model in memory goes by any name, and in a run's matches by `MODEL`.
        let is_other_guide = |name: &str| name != LEARNED && name != "MODEL" && Some(name) != guide(&other);
        player == baseline || own.name() == other.name() && guide(&own).is_some_and(is_other_guide)
    }

    /// A label for each player. Where evaluations are being compared, a player without `name=` is
    /// called after its own: `learned`, `handcrafted`, `swh`. The only outside engine is
    /// `external`. Any other keeps its name.
    pub(crate) fn labels(&self) -> Vec<String> {
        let names = || self.players.iter().map(|player| player.name.clone());
        let specs = self.players.iter().map(|player| Spec::parse("player", &player.spec).ok());
        let Some(specs) = specs.collect::<Option<Vec<Spec>>>() else { return names().collect() };
        let users = |name: &str| specs.iter().filter(|spec| guide(spec) == Some(name)).count();
        let compared =
            users(LEARNED) == 1 || specs.len() > 1 && specs.iter().all(|spec| spec.name() == specs[0].name());
        let engines = specs.iter().filter(|spec| spec.name() == EXTERNAL).count();
        let label = |(spec, name): (&Spec, String)| match guide(spec) {
            _ if spec.text("name").is_some() => name,
            Some(guide) if compared && users(guide) == 1 => guide.into(),
            _ if spec.name() == EXTERNAL && engines == 1 => EXTERNAL.into(),
            _ => name,
        };
        let labels: Vec<String> = specs.iter().zip(names()).map(label).collect();
        if labels.iter().collect::<HashSet<_>>().len() == labels.len() { labels } else { names().collect() }
    }
}

/// The labels of the players of several matches, with `…` for each setting that differs among them.
pub(crate) fn shared_labels(evaluations: &[&Evaluation]) -> Vec<String> {
    let all: Vec<Vec<String>> = evaluations.iter().map(|evaluation| evaluation.labels()).collect();
    let shared = |(player, label): (usize, &String)| {
        let part = |part: &str| {
            let has_it = |labels: &Vec<String>| labels.get(player).is_some_and(|own| own.split(',').any(|p| p == part));
            if all.iter().all(has_it) {
                part.into()
            } else {
                format!("{}…", part.find('=').map_or("", |at| &part[..=at]))
            }
        };
        let label = label.split(',').map(part).collect::<Vec<String>>().join(",");
        if label == "…" { format!("player {}", player + 1) } else { label }
    };
    all.first().into_iter().flatten().enumerate().map(shared).collect()
}
