//! `plyground probcut`

use std::path::PathBuf;

use super::Context;
use super::output::table;
use crate::Result;
use crate::jobs::probcut::{NODES, probcut};
use crate::model::ProbCut;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A model file or a run folder; with --game, also `learned` or a hand-written evaluation
    model: String,
    /// The game to fit it in [default: the one that the model was trained on]
    #[arg(long)]
    game: Option<String>,
    /// The nodes to search; more of them fit deeper searches
    #[arg(long, value_name = "N", default_value_t = NODES)]
    nodes: u64,
    /// Write the model with its fit to this file, and leave the original as it is
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(Args { model, game, nodes, out, force }: Args, context: &Context) -> Result<()> {
    context.catch_interrupts();
    let fit = probcut(&context.games, (&model, game.as_deref()), nodes, out.as_deref(), force, &context.stop)?;
    // Through text, the numbers keep their few digits.
    let json: serde_json::Value = serde_json::from_str(&fit.to_json()).unwrap_or_default();
    context.show(&json, |_| describe(&fit))
}

fn describe(fit: &ProbCut) -> String {
    let mut rows = vec![["stage", "depth", "from depth", "slope", "intercept", "deviation"].map(String::from).to_vec()];
    for (stage, depths) in (1..).zip(fit.stages.iter().rev()) {
        for (depth, [_, line]) in (1..).zip(depths) {
            let counts = [stage, depth, ProbCut::shallow_depth(depth) % depth].map(|count| count.to_string());
            rows.push([counts, [line.0, line.1, line.2].map(|number| format!("{number:.3}"))].concat());
        }
    }
    table(&rows, &[])
}
