//! How fast the environments, searches and self-play run on this machine.

use std::time::Duration;

use serde::Serialize;

use super::Games;
use super::workloads::Workload;
use crate::input::unknown;
use crate::{Error, Result, Stop};

/// What to measure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BenchSettings {
    /// Game specs; none means every game under its default keys.
    pub games: Vec<String>,
    /// The names of the measurements; none means all.
    pub only: Vec<String>,
    /// How long each measurement runs.
    pub time: Duration,
}

impl Default for BenchSettings {
    fn default() -> Self {
        Self { games: Vec::new(), only: Vec::new(), time: Duration::from_millis(500) }
    }
}

/// The measured rates.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bench {
    /// One for each game and measurement.
    pub results: Vec<Rate>,
    /// The measurements that a game cannot make, each with the reason.
    pub skipped: Vec<String>,
}

/// One measurement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// The game, as it was named.
    pub game: String,
    /// What was counted, such as `env_steps`.
    pub name: &'static str,
    /// The player's spec, for a search.
    pub player: Option<String>,
    /// The threads at work.
    pub threads: usize,
    /// How many were counted.
    pub count: u64,
    /// CPU time; for `selfplay_games`, wall-clock time.
    pub seconds: f64,
    /// `count / seconds`.
    pub per_second: f64,
}

const NAMES: [&str; 5] = ["env_steps", "vec_env_steps", "playouts", "alphabeta_nodes", "mcts_sims"];

/// Makes the measurements one after another, and hands each to `progress`.
///
/// # Errors
/// A bad game spec, name or time, a game in which no start has a move, or an interruption.
pub fn bench(games: &Games, settings: &BenchSettings, progress: &mut dyn FnMut(&Rate), stop: &Stop) -> Result<Bench> {
    if let Some(name) = settings.only.iter().find(|name| !NAMES.contains(&name.as_str())) {
        return Err(unknown("measurement", name, &NAMES));
    }
    if settings.time.is_zero() {
        return Err(Error::input("a measurement needs a time above zero"));
    }
    let mut specs = settings.games.clone();
    if specs.is_empty() {
        specs.extend(games.about().iter().map(|about| about.name.to_owned()));
    }
    let opened = specs.iter().map(|spec| games.open(spec)).collect::<Result<Vec<_>>>()?;

    let mut bench = Bench::default();
    for (spec, game) in specs.iter().zip(opened) {
        let wanted = |name: &str| settings.only.is_empty() || settings.only.iter().any(|only| only == name);
        for (name, workload) in workloads(&game.facts().heuristics).into_iter().filter(|(name, _)| wanted(name)) {
            let player = workload.player().map(String::from);
            match game.measure(&workload, settings.time, stop) {
                Ok((count, time)) => {
                    let seconds = time.as_secs_f64();
                    let per_second = count as f64 / seconds;
                    let rate = Rate { game: spec.clone(), name, player, threads: 1, count, seconds, per_second };
                    progress(&rate);
                    bench.results.push(rate);
                }
                Err(Error::Input(why)) if player.is_some() => bench.skipped.push(format!("{spec} {name}: {why}")),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(bench)
}

fn workloads(heuristics: &[String]) -> Vec<(&'static str, Workload)> {
    let mut list = vec![
        ("env_steps", Workload::EnvSteps),
        ("vec_env_steps", Workload::VecEnvSteps),
        ("playouts", Workload::Playouts),
    ];
    for eval in std::iter::once("learned").chain(heuristics.iter().map(String::as_str)) {
        list.push(("alphabeta_nodes", Workload::Nodes(format!("alphabeta:nodes=200000,eval={eval}"))));
    }
    for player in ["mcts:sims=1000", "mcts:sims=1000,model=learned"] {
        list.push(("mcts_sims", Workload::Simulations(player.into())));
    }
    list
}
