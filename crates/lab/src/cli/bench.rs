//! `plyground bench`

use super::Context;
use super::output::{compact, log, table};
use crate::Result;
use crate::input::parse_duration;
use crate::jobs::{self, Bench, BenchSettings, Mark, Rate};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Measure only this game; may be repeated
    #[arg(long = "game", value_name = "GAME")]
    games: Vec<String>,
    /// Make only these measurements, like env_steps,mcts_sims
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// How long each measurement runs; self-play runs four times as long
    #[arg(long, value_name = "DURATION", default_value = "500ms")]
    time: String,
    /// Print node counts and hashes of weights in place of rates: a change that keeps them has not changed play or learning
    #[arg(long, conflicts_with_all = ["only", "time"])]
    fingerprint: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    context.catch_interrupts();
    if args.fingerprint {
        let all = context.games.about().iter().map(|about| about.name.into());
        let specs = if args.games.is_empty() { all.collect() } else { args.games };
        return context.show(&jobs::fingerprint(&context.games, &specs, &context.stop)?, |marks| describe_marks(marks));
    }
    let time = parse_duration(&args.time).map_err(|error| error.at("--time"))?;
    let only = args.only.iter().map(|name| name.trim().to_lowercase()).collect();
    let settings = BenchSettings { games: args.games, only, time };
    let mut measured = String::new();
    let mut progress = |rate: &Rate| {
        if measured != rate.game {
            measured.clone_from(&rate.game);
            log(&format!("measuring {measured}"));
        }
    };
    let bench = jobs::bench(&context.games, &settings, &mut progress, &context.stop)?;
    bench.skipped.iter().for_each(|reason| log(&format!("skipped {reason}")));
    context.show(&bench, describe)
}

fn describe_marks(marks: &[Mark]) -> String {
    let row = |mark: &Mark| vec![mark.game.clone(), mark.name.into(), mark.value.to_string(), mark.of.clone()];
    table(&marks.iter().map(row).collect::<Vec<_>>(), &[0, 1, 3])
}

fn describe(bench: &Bench) -> String {
    let mut rows = vec![["game", "measurement", "threads", "per second", "player"].map(String::from).to_vec()];
    rows.extend(bench.results.iter().map(|rate| {
        let player = rate.player.clone().unwrap_or_default();
        vec![rate.game.clone(), rate.name.into(), rate.threads.to_string(), compact(rate.per_second), player]
    }));
    table(&rows, &[0, 1, 4])
}
