//! Refusing a `--set` or `--sweep` of a key that no run would read. A study of such a key would train
//! the same thing several times, and rank the results.

use super::TrainSettings;
use crate::Spec;
use crate::jobs::Games;
use crate::model::{Kind, Model};
use crate::train::Config;
use crate::{Error, Result};
use plyground_model::train::config::{Optimiser, Search};

const OF_ALPHABETA: [&str; 5] = ["depth", "quiescence", "selective", "solve", "deepen"];
/// The Python package sets these for every game that is written in Python, so the user may not have.
const SET_BY_PYTHON: [&str; 2] = ["targets.prior_share=1.0", "learner.replay=16"];

/// `configs` are those of the runs that `settings` ask for. A config file may keep unused keys, since
/// one file serves many kinds of run.
pub(super) fn check(games: &Games, settings: &TrainSettings, configs: &[&Config]) -> Result<()> {
    let set = settings.set.iter().filter(|change| !SET_BY_PYTHON.contains(&change.as_str()));
    let swept = settings.sweep.iter().chain(&settings.sweeps).map(|sweep| (sweep, true));
    for (change, is_swept) in set.map(|change| (change, false)).chain(swept) {
        let key = change.split('=').next().unwrap_or_default().trim().to_lowercase();
        let (table, field) = key.split_once('.').unwrap_or((&key, ""));
        let reason = match table {
            "checkpoint" if is_swept => Some("on what is learned"),
            "evaluation" if is_swept && settings.skip_evaluation => Some("with --no-eval"),
            _ => {
                let reasons = configs.iter().map(|config| why_unused(games, config, table, field));
                reasons.collect::<Option<Vec<_>>>().and_then(|reasons| reasons.first().copied())
            }
        };
        if let Some(reason) = reason {
            return Err(Error::input(format!("`{key}` has no effect {reason}; leave it out")));
        }
    }
    Ok(())
}

/// The end of the sentence "it has no effect …", if that is so of this key.
fn why_unused(games: &Games, config: &Config, table: &str, field: &str) -> Option<&'static str> {
    let (search, is_pattern) = (config.selfplay.search, config.model.kind == Kind::Pattern);
    let no_prior = config.data.is_none() && config.prior_share() == 0.0;
    let no_table = config.model.kind == Kind::Nnue && config.model.table != Some(true);
    Some(match (table, field) {
        ("selfplay", "radius") if !has_radius(games, config)? => "in a game whose moves have no radius",
        ("selfplay", "round" | "radius") => return None,
        ("selfplay" | "targets" | "warmup", _) if config.data.is_some() => "with --data, which plays no games",
        ("budget", "games") if config.data.is_some() => "with --data, whose budget is `data.passes`",
        ("selfplay", "depth" | "deepen") if search == Search::Expectimax => return None,
        ("learner", "reuse" | "replay" | "replay_mb" | "recent") if config.targets.refresh == Some(true) => {
            "with `targets.refresh`, which learns from each game once"
        }
        ("selfplay", _) if OF_ALPHABETA.contains(&field) && search != Search::AlphaBeta => {
            "unless `selfplay.search` is alphabeta"
        }
        ("selfplay", "random_plies") if config.selfplay.positions.is_some() => "with `selfplay.positions`",
        ("selfplay", "sims") if search != Search::Gumbel => "unless `selfplay.search` is gumbel",
        ("selfplay", "width" | "beams") if search != Search::Beam => "unless `selfplay.search` is beam",
        ("selfplay", "levelling" | "lopsided") if games.open(&config.game).ok()?.facts().seats == 1 => {
            "in a game for one player"
        }
        ("targets", "deep_lambda") if config.selfplay.deepen.is_none() => "without `selfplay.deepen`",
        ("targets", "cut") if config.lambda(0) == 0.0 && config.lambda(u64::MAX) == 0.0 => {
            "while `targets.lambda` is 0"
        }
        ("targets", "temperature") if search == Search::Gumbel => "with Gumbel search, which has its own target",
        ("targets", "temperature") | ("learner", "prior_step") if no_prior => "while `targets.prior_share` is 0",
        ("learner", "step" | "optimiser" | "optimizer" | "memory") if no_table => "in an nnue with no table",
        ("learner", "memory") if !is_pattern && config.learner.optimiser == Optimiser::Sgd => "with `sgd`",
        ("learner", "replay" | "replay_mb" | "recent") if is_pattern && config.learner.reuse == 0.0 => {
            "while `learner.reuse` is 0"
        }
        ("learner", "replay_mb" | "recent") if config.learner.replay == 1 => "while `learner.replay` is 1",
        ("model", "features") if !has_named_features(games, config) || !config.model.tuples.is_empty() => {
            "unless the game has several sets of features, and the model takes one"
        }
        ("learner", "smoothing") if !is_pattern || config.learner.optimiser != Optimiser::Adaptive => {
            "unless a pattern model learns by `adaptive`"
        }
        ("learner", "siblings") if !is_pattern => "in an nnue",
        ("model", "head") if !is_pattern => "in an nnue",
        ("model", "head") if config.model.head == Some(true) && !untrained(games, config)?.info().plan.head => {
            "in a model that reads no tuples"
        }
        ("learner", "smoothing") if untrained(games, config)?.has_head() => "in a model with a dense head",
        ("learner", "head_step" | "batch" | "siblings") if is_pattern && !untrained(games, config)?.has_head() => {
            "in a model with no dense head, whose step size is `learner.step`"
        }
        _ => return None,
    })
}

/// A player's spec shows `radius` only in a game that has one.
fn has_radius(games: &Games, config: &Config) -> Option<bool> {
    let player = games.open(&config.game).ok()?.entrant("mcts", false).ok()?;
    Some(Spec::parse("player", &player.spec).ok()?.text("radius").is_some())
}

fn untrained(games: &Games, config: &Config) -> Option<Model> {
    let self_play = games.open(&config.game).ok()?.self_play(&Config { data: None, ..config.clone() }, &[]).ok()?;
    Some(Model::new(self_play.info().clone(), self_play.learner().ok()?.freeze(false).ok()?))
}

/// Only such a game refuses a set with no name.
fn has_named_features(games: &Games, config: &Config) -> bool {
    let mut unnamed = config.clone();
    unnamed.model.features = Some(String::new());
    untrained(games, &unnamed).is_none()
}
