//! Long work without the GIL, which Ctrl-C or an exception in a callback ends.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use plyground::{Error, Stop, threads};
use pyo3::prelude::*;

use crate::errors::exception;

const POLL: Duration = Duration::from_millis(50);
/// Searches recurse with a position in each frame.
pub const STACK_BYTES: usize = 64 << 20;

/// Work that was short this many times running is taken to stay short.
const SHORT_STREAK: u32 = 64;

/// How many times running some recurring work has taken less than [`POLL`].
#[derive(Default)]
pub struct Habit(AtomicU32);

/// A stop flag, with the Python exception that raised it. Clones share both.
#[derive(Clone, Default)]
pub struct Watch(Arc<Mutex<(Stop, Option<PyErr>)>>);

impl Watch {
    /// The flag of the work in progress.
    pub fn stop(&self) -> Stop {
        lock(&self.0).0.clone()
    }

    /// Calls Python, unless the work has been stopped. An exception stops it.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> plyground::Result<T> {
        self.stop().check()?;
        Python::attach(call).map_err(|cause| {
            let (stop, first) = &mut *lock(&self.0);
            stop.raise();
            first.get_or_insert(cause);
            Error::Interrupted
        })
    }

    /// Does short work on this thread.
    pub fn here<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> plyground::Result<T> + Send) -> PyResult<T> {
        self.finish(py.detach(work))
    }

    /// Does work on another thread, while this one runs Python's signal handlers.
    pub fn aside<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> plyground::Result<T> + Send) -> PyResult<T> {
        self.here(py, || {
            std::thread::scope(|scope| {
                let (alive, ended) = channel::<()>();
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _alive = alive;
                    threads::hosted(work)
                });
                let thread = thread.map_err(|cause| Error::failed(format!("cannot start a thread: {cause}")))?;
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    self.call(|py| py.check_signals()).ok();
                }
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    /// Works [`aside`](Self::aside) until the work has proved short, since a thread costs more than a quick move.
    pub fn by_habit<T: Send>(
        &self,
        py: Python<'_>,
        Habit(streak): &Habit,
        work: impl FnOnce() -> plyground::Result<T> + Send,
    ) -> PyResult<T> {
        let (before, started) = (streak.load(Ordering::Relaxed), Instant::now());
        let result = if before < SHORT_STREAK { self.aside(py, work) } else { self.here(py, work) };
        streak.store(if started.elapsed() < POLL { before.saturating_add(1) } else { 0 }, Ordering::Relaxed);
        result
    }

    /// The outcome for Python. The watch is then ready for more work.
    pub fn finish<T>(&self, result: plyground::Result<T>) -> PyResult<T> {
        let mut state = lock(&self.0);
        let cause = if state.1.is_some() { std::mem::take(&mut *state).1 } else { None };
        drop(state);
        cause.map_or_else(|| result.map_err(exception), Err)
    }
}

/// Lets each thread that plays games keep its Python thread state. Otherwise every call into Python makes a new one, and
/// maps and unmaps memory for its frames, which takes longer than most calls do.
pub fn keep_thread_states() {
    threads::host_threads(|work| {
        // A thread may begin while Python is shutting down.
        if Python::try_attach(|py| py.detach(&mut *work)).is_none() {
            work();
        }
    });
}

/// A panic reaches Python as an exception anyway, so poisoning has nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
