//! `plyground figure`

use std::path::PathBuf;

use super::Context;
use super::setup::SetupArgs;
use crate::{Result, jobs};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// The file to write, ending in .svg or .pdf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    jobs::write_figure(&context.games, &args.setup.into(), &args.out, args.force)?;
    let path = args.out.display().to_string();
    context.show(&serde_json::json!({ "figure": path }), |_| path.clone())
}
