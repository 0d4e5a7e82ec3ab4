//! Ctrl-C, SIGTERM and a closed terminal.

use super::Context;
use crate::Error;

impl Context {
    /// For jobs that have something to save or clean up: the first signal raises the stop flag, and
    /// a second ends the process at once. Any other command just dies on Ctrl-C.
    pub(super) fn catch_interrupts(&self) {
        #[cfg(unix)]
        outlive_the_terminal();
        let stop = self.stop.clone();
        // This fails only if the host program has a handler already, which then decides.
        ctrlc::set_handler(move || {
            if stop.is_raised() {
                std::process::exit(Error::Interrupted.exit_status().into());
            }
            stop.raise();
        })
        .ok();
    }
}

/// The handler also takes SIGHUP, which would undo `nohup`. So a job that prints to no terminal
/// blocks that signal, and the threads that it starts later inherit the block.
#[cfg(unix)]
fn outlive_the_terminal() {
    use std::io::IsTerminal;

    use nix::sys::signal::{SigSet, Signal};

    if !std::io::stdout().is_terminal() && !std::io::stderr().is_terminal() {
        SigSet::from(Signal::SIGHUP).thread_block().ok();
    }
}
