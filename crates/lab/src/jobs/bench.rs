//! How fast the environments, searches and self-play run on this machine.

use std::time::Duration;

use serde::Serialize;

use super::{GameFacts, Games};
use crate::input::{format_duration, unknown};
use crate::{Error, Result, Spec, Stop};

/// What to measure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BenchSettings {
    /// Game specs; none means every game under its default keys.
    pub games: Vec<String>,
    /// The names of the measurements; none means all.
    pub only: Vec<String>,
    /// How long each measurement runs; self-play runs four times as long.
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

const NAMES: [&str; 8] = [
    "env_steps",
    "vec_env_steps",
    "playouts",
    "alphabeta_nodes",
    "beam_nodes",
    "expectimax_nodes",
    "mcts_sims",
    "selfplay_games",
];
/// Training goes in rounds, so it needs longer for a steady rate.
const SELF_PLAY_TIMES: u32 = 4;

/// Makes the measurements one after another, and hands each to `progress`.
///
/// # Errors
/// A bad game spec, name or time, nothing that can be measured, or an interruption.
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
        let (facts, wanted) =
            (game.facts(), |name| settings.only.is_empty() || settings.only.iter().any(|n| n == name));
        for (name, measurement) in measurements(facts).into_iter().filter(|&(name, _)| wanted(name)) {
            let (tally, player, threads) = match &measurement {
                Measurement::Loop(workload) => (game.measure(workload, settings.time, stop), workload.player(), 1),
                &Measurement::SelfPlay { threads } => {
                    (self_play(games, &facts.spec, threads, settings.time, stop), None, threads)
                }
            };
            match tally {
                Ok((count, time)) => {
                    let (player, seconds) = (player.map(String::from), time.as_secs_f64());
                    let per_second = count as f64 / seconds;
                    let rate = Rate { game: spec.clone(), name, player, threads, count, seconds, per_second };
                    progress(&rate);
                    bench.results.push(rate);
                }
                Err(Error::Input(why)) => bench.skipped.push(format!("{spec} {name}: {why}")),
                Err(error) => return Err(error),
            }
        }
    }
    match bench.skipped.first() {
        Some(why) if bench.results.is_empty() => Err(Error::input(format!("nothing could be measured; {why}"))),
        _ => Ok(bench),
    }
}

/// A loop to time on one thread.
pub enum Workload {
    /// Random play through `Env`: the legal moves, a choice, the step, and resets.
    EnvSteps,
    /// The same through `VecEnv`, with every observation and mask written out.
    VecEnvSteps,
    /// Random games from the start.
    Playouts,
    /// A player's nodes in middle-game positions.
    Nodes(String),
    /// A player's simulations from the start.
    Simulations(String),
}

impl Workload {
    fn player(&self) -> Option<&str> {
        match self {
            Self::Nodes(spec) | Self::Simulations(spec) => Some(spec),
            _ => None,
        }
    }
}

/// What was counted, and the CPU time that it took.
pub type Tally = (u64, Duration);

enum Measurement {
    Loop(Workload),
    SelfPlay { threads: usize },
}

fn measurements(facts: &GameFacts) -> Vec<(&'static str, Measurement)> {
    let mut loops = vec![
        ("env_steps", Workload::EnvSteps),
        ("vec_env_steps", Workload::VecEnvSteps),
        ("playouts", Workload::Playouts),
    ];
    let (name, search) = match facts.seats {
        _ if facts.chance => ("expectimax_nodes", "expectimax:nodes=200000"),
        1 => ("beam_nodes", "beam:width=20"),
        _ => ("alphabeta_nodes", "alphabeta:nodes=200000"),
    };
    for eval in std::iter::once("learned").chain(facts.heuristics.iter().map(String::as_str)) {
        loops.push((name, Workload::Nodes(format!("{search},eval={eval}"))));
    }
    for player in ["mcts:sims=1000", "mcts:sims=1000,model=learned"] {
        loops.push(("mcts_sims", Workload::Simulations(player.into())));
    }
    let self_play = [1, 2].map(|threads| ("selfplay_games", Measurement::SelfPlay { threads }));
    loops.into_iter().map(|(name, workload)| (name, Measurement::Loop(workload))).chain(self_play).collect()
}

/// Trains from nothing under the game's default config, which has the game's name.
fn self_play(games: &Games, spec: &str, threads: usize, time: Duration, stop: &Stop) -> Result<Tally> {
    let set = vec![
        format!("game={spec}"),
        format!("threads={threads}"),
        format!("budget.time={}", format_duration(time.saturating_mul(SELF_PLAY_TIMES))),
    ];
    let cost = super::train::learn_only(games, Spec::parse("game", spec)?.name(), set, stop)?.cost();
    Ok((cost.games, Duration::from_secs_f64(cost.seconds)))
}
