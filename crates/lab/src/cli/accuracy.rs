//! `plyground accuracy`

use std::path::PathBuf;

use super::Context;
use super::progress::Progress;
use crate::Result;
use crate::arena::Accuracy;
use crate::jobs::{AccuracySettings, accuracy};

#[derive(clap::Args)]
#[command(mut_arg("form", |form| form.requires("positions")))]
pub(super) struct Args {
    /// The game, like othello or gomoku:size=5,connect=4
    #[arg(long)]
    game: String,
    /// The player to measure, like alphabeta:depth=1,eval=learned
    #[arg(long)]
    player: String,
    /// A file of positions, which are solved here
    #[arg(long, value_name = "FILE", conflicts_with_all = ["random", "remaining"])]
    positions: Option<PathBuf>,
    #[command(flatten)]
    form: super::records::FormArgs,
    /// Draw this many positions from random games [default: 200]
    #[arg(long, value_name = "N")]
    random: Option<usize>,
    /// The plies left in each, such as the empty cells [default: 12]
    #[arg(long, value_name = "N")]
    remaining: Option<usize>,
    /// The seed of the positions and of the player's choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Positions measured at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let defaults = AccuracySettings::new(&args.game, &args.player);
    let settings = AccuracySettings {
        positions: args.positions,
        form: args.form.form,
        random: args.random.unwrap_or(defaults.random),
        remaining: args.remaining.unwrap_or(defaults.remaining),
        seed: args.seed,
        threads: args.threads,
        ..defaults
    };
    context.catch_interrupts();
    let mut bar = Progress::new();
    let result = accuracy(&context.games, &settings, &mut |done| bar.update(done, "solving"), &context.stop)?;
    drop(bar);
    context.show(&result, describe)
}

fn describe(result: &Accuracy) -> String {
    // Rounded down, so that 100% means all.
    let percent = |share: f64| format!("{:.1}%", (share * 1e3 + 1e-6).floor() / 10.0);
    let ([low, high], share) = (result.right_move_ci.map(percent), percent(result.right_move));
    let lines = [
        Some(format!(
            "It found a best move in {share} of {} positions (95% interval {low} to {high}).",
            result.positions
        )),
        Some(format!("Its move gave away {:.2} of the final score, on average.", result.mean_loss)),
        result.right_sign.map(|share| format!("Its value had the right sign in {}.", percent(share))),
        result.mean_error.map(|error| format!("Its value was {error:.2} from the truth, on average.")),
        Some(format!("\ngame:   {}\nplayer: {}", result.game, result.player)),
    ];
    lines.into_iter().flatten().chain(result.notes.iter().cloned()).map(|line| line + "\n").collect()
}
