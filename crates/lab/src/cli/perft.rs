//! `plyground perft`

use super::Context;
use super::output::table;
use super::setup::SetupArgs;
use crate::{Result, jobs};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// The depth in plies; a pass is a ply
    #[arg(long)]
    depth: usize,
    /// Also print the count below each first move
    #[arg(long)]
    divide: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    context.catch_interrupts();
    context.show(&jobs::perft(&context.games, &args.setup.into(), args.depth, &context.stop)?, |perft| {
        let branches = perft.moves.iter().filter(|_| args.divide);
        let rows: Vec<_> = branches.map(|branch| vec![branch.name.clone(), branch.nodes.to_string()]).collect();
        format!("{}{} nodes at depth {} in {:.3} s", table(&rows, &[0]), perft.nodes, perft.depth, perft.seconds)
    })
}
