//! `plyground replay`

use super::Context;
use super::setup::SetupArgs;
use crate::{Result, jobs};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    context.show(&jobs::replay(&context.games, &args.setup.into())?, |replay| {
        let legal = if replay.over { "none".into() } else { replay.legal.join(" ") };
        format!("{}position: {}\nlegal moves: {legal}", replay.board, replay.position)
    })
}
