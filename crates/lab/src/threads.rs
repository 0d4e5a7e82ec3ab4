//! The threads that play games, as a program that embeds Plyground sees them.

use std::sync::OnceLock;

/// Runs the whole life of a thread.
pub type ThreadHost = fn(&mut (dyn FnMut() + Send));

static HOST: OnceLock<ThreadHost> = OnceLock::new();

/// Has `host` run each thread of self-play and of matches from now on, so that it can keep its own state for them.
pub fn host_threads(host: ThreadHost) {
    HOST.get_or_init(|| host);
}

/// Does all the work of a new thread.
pub fn hosted<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let Some(host) = HOST.get() else { return work() };
    let (mut work, mut result) = (Some(work), None);
    host(&mut || result = work.take().map(|work| work()));
    result.expect("a host does the work once")
}
