//! `plyground export`

use std::path::PathBuf;

use super::Context;
use super::model::ModelArgs;
use super::output::compact;
use crate::Result;
use crate::jobs::{self, ExportSettings};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// safetensors, npz, onnx or c [default: the extension of --out]
    #[arg(long)]
    format: Option<String>,
    /// The file to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let format = args.format.as_deref().map(str::parse).transpose()?;
    let model = args.model.open(context)?;
    // The write is short. Finishing it leaves no temporary file behind.
    context.catch_interrupts();
    let settings = ExportSettings { out: args.out, format, force: args.force, game: args.model.game };
    context.show(&jobs::export(&context.games, &model, &settings)?, |export| {
        format!("wrote {} ({}, {} bytes)", export.path, export.format, compact(export.bytes as f64))
    })
}
