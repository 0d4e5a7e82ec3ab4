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
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    jobs::figure(&context.games, &args.setup.into(), &args.out)?;
    let path = args.out.display().to_string();
    context.show(&serde_json::json!({ "figure": path }), |_| path.clone())
}
