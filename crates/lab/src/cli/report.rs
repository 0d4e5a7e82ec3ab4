//! `plyground report`

use std::path::PathBuf;

use super::Context;
use crate::{Result, jobs};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run or match folders, or folders with such anywhere below them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where report.html, plots/ and tables/ go [default: DIR itself, or ./report for several]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Rename a curve, a study's setting or a run's folder; repeat it for each
    #[arg(long, value_name = "OLD=NEW")]
    legend: Vec<String>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let report = jobs::report_with_legend(&context.games, &args.folders, args.out.as_deref(), &args.legend)?;
    context.show(&report, |report| report.report.display().to_string())
}
