//! `plyground bench`

use super::Context;
use super::output::{compact, log, table};
use crate::Result;
use crate::input::parse_duration;
use crate::jobs::{self, Bench, BenchSettings, Rate};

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
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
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
    context.catch_interrupts();
    let bench = jobs::bench(&context.games, &settings, &mut progress, &context.stop)?;
    bench.skipped.iter().for_each(|reason| log(&format!("skipped {reason}")));
    context.show(&bench, describe)
}

fn describe(bench: &Bench) -> String {
    let mut rows = vec![["game", "measurement", "threads", "per second", "player"].map(String::from).to_vec()];
    rows.extend(bench.results.iter().map(|rate| {
        let player = rate.player.clone().unwrap_or_default();
        vec![rate.game.clone(), rate.name.into(), rate.threads.to_string(), compact(rate.per_second), player]
    }));
    table(&rows, &[0, 1, 4])
}
