//! `plyground selfplay`

use std::path::PathBuf;

use super::Context;
use super::model::ModelArgs;
use super::output::compact;
use super::progress::Progress;
use crate::Result;
use crate::jobs::{self, SelfPlayData, SelfPlaySettings};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// A new or empty folder for the shards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = defaults().games)]
    games: u64,
    /// Simulations of Gumbel search for each move
    #[arg(long, value_name = "N", default_value_t = defaults().sims)]
    sims: u32,
    /// Start each game with up to this many random moves
    #[arg(long, value_name = "N", default_value_t = defaults().random_plies)]
    random_plies: usize,
    /// The value target, from the search's value alone (0) to the outcome alone (1)
    #[arg(long, value_name = "X", default_value_t = defaults().lambda)]
    lambda: f64,
    /// The same seed gives the same shards
    #[arg(long, value_name = "N", default_value_t = defaults().seed)]
    seed: u64,
    /// 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = defaults().threads)]
    threads: usize,
}

fn defaults() -> SelfPlaySettings {
    SelfPlaySettings::new("")
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let model = args.model.open(context)?;
    let Args { model: ModelArgs { game, .. }, out, games, sims, random_plies, lambda, seed, threads } = args;
    let settings = SelfPlaySettings { out, game, games, sims, random_plies, lambda, seed, threads };
    context.catch_interrupts();
    let counts = |data: &SelfPlayData| {
        format!("{} games, {} positions", compact(data.games as f64), compact(data.positions as f64))
    };
    let data = {
        let mut progress = Progress::new();
        let tell = &mut |data: &SelfPlayData| progress.update(data.games as f64 / games as f64, &counts(data));
        jobs::self_play(&context.games, &model, &settings, tell, &context.stop)?
    };
    context.show(&data, |data| format!("wrote {} of {} to {}", counts(data), data.game, settings.out.display()))
}
