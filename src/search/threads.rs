//! Several threads for one move.

use std::panic::resume_unwind;

use crate::Stop;

use plyground_core::players::STACK_BYTES;

struct RaiseOnDrop<'a>(&'a Stop);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Runs `lead` on this thread, and `help` on a new thread for each of `helpers`, and waits for them all.
/// The helpers' flag is raised when `lead` ends. One whose thread cannot start is left out.
pub(crate) fn with_helpers<H: Send, R: Send, T>(
    helpers: &mut [H],
    help: &(dyn Fn(&mut H, &Stop) -> R + Sync),
    lead: impl FnOnce() -> T,
) -> (T, Vec<R>) {
    if helpers.is_empty() {
        return (lead(), Vec::new());
    }
    let done = &Stop::new();
    std::thread::scope(|scope| {
        let start = |helper| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || help(helper, done)).ok()
        };
        let threads: Vec<_> = helpers.iter_mut().filter_map(start).collect();
        let led = {
            let _end = RaiseOnDrop(done);
            lead()
        };
        (led, threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect())
    })
}
