//! `plyground completions`

use clap_complete::Shell;

use super::Context;
use crate::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "plyground", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.show(&serde_json::json!({ "script": script }), |_| script.to_string())
}
