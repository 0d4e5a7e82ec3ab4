//! Numbered tasks on many threads, with their results taken in order.
//!
//! The order makes statistics, early stopping and records the same on any number of threads.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::lock;
use crate::players::STACK_BYTES;
use crate::{Error, Result, Stop};

/// How far the threads may run ahead of the oldest unfinished task. It bounds memory.
const WINDOW: u64 = 4096;
const TICK: Duration = Duration::from_millis(100);

/// Takes the results.
pub(crate) trait Sink<T>: Send {
    fn take(&mut self, result: T) -> Result<ControlFlow<()>>;
}

/// One thread's way to do a task. The flag is raised once no more results are wanted.
pub(crate) type Worker<'a, T> = Box<dyn FnMut(u64, &Stop) -> Result<T> + 'a>;

struct Queue<'a, T, S> {
    /// The tasks that have not been handed out.
    tasks: Range<u64>,
    /// The task whose result the sink takes next.
    oldest: u64,
    early: BTreeMap<u64, T>,
    sink: &'a mut S,
    error: Option<Error>,
    working: usize,
}

struct Pool<'a, T, S> {
    queue: Mutex<Queue<'a, T, S>>,
    advanced: Condvar,
    left: Condvar,
    halt: Stop,
}

/// Does `tasks` until they end, one fails, the sink breaks off or `stop` is raised. The calling
/// thread calls `tick` about ten times a second.
pub(crate) fn run<'w, T: Send, S: Sink<T>>(
    tasks: Range<u64>,
    threads: usize,
    worker: &(dyn Fn() -> Worker<'w, T> + Sync),
    sink: &mut S,
    tick: &mut dyn FnMut(&mut S) -> Result<()>,
    stop: &Stop,
) -> Result<()> {
    let queue = Queue { oldest: tasks.start, tasks, early: BTreeMap::new(), sink, error: None, working: 0 };
    let pool = Pool { queue: Mutex::new(queue), advanced: Condvar::new(), left: Condvar::new(), halt: Stop::new() };
    std::thread::scope(|scope| {
        let mut queue = lock(&pool.queue);
        for _ in 0..threads {
            let work = || crate::threads::hosted(|| pool.work(worker, stop));
            match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
                Ok(_) => queue.working += 1,
                Err(cause) => pool.end(&mut queue, Some(Error::failed(format!("cannot start a thread: {cause}")))),
            }
        }
        while queue.working > 0 {
            if let Err(error) = stop.check().and_then(|()| tick(queue.sink)) {
                pool.end(&mut queue, Some(error));
            }
            queue = pool.left.wait_timeout(queue, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        queue.error.take().map_or(Ok(()), Err)
    })
}

impl<T, S: Sink<T>> Pool<'_, T, S> {
    fn work<'w>(&self, worker: &dyn Fn() -> Worker<'w, T>, stop: &Stop) {
        let _guard = ExitGuard(self);
        let mut worker = worker();
        while let Some(task) = self.claim() {
            let result = worker(task, &self.halt);
            // Ctrl-C also kills outside engines, and that is no forfeit.
            self.deliver(task, stop.check().and(result));
        }
    }

    fn claim(&self) -> Option<u64> {
        let must_wait = |queue: &mut Queue<T, S>| queue.tasks.start - queue.oldest >= WINDOW && !self.halt.is_raised();
        let mut queue = self.advanced.wait_while(lock(&self.queue), must_wait).unwrap_or_else(PoisonError::into_inner);
        if self.halt.is_raised() { None } else { queue.tasks.next() }
    }

    fn deliver(&self, task: u64, result: Result<T>) {
        let queue = &mut *lock(&self.queue);
        let was_full = queue.tasks.start - queue.oldest >= WINDOW;
        match result {
            Ok(result) => queue.early.insert(task, result),
            Err(error) => return self.end(queue, Some(error)),
        };
        while !self.halt.is_raised()
            && let Some(result) = queue.early.remove(&queue.oldest)
        {
            queue.oldest += 1;
            match queue.sink.take(result) {
                Ok(ControlFlow::Continue(())) => {}
                ended => self.end(queue, ended.err()),
            }
        }
        if was_full {
            self.advanced.notify_all();
        }
    }

    /// Keeps only the first reason to end, since later errors are caused by it.
    fn end(&self, queue: &mut Queue<T, S>, error: Option<Error>) {
        if !self.halt.is_raised() {
            queue.error = error;
            self.halt.raise();
            self.advanced.notify_all();
        }
    }
}

/// Counts a thread as finished even if a player panics, so that the others do not wait for it for ever.
struct ExitGuard<'p, 'a, T, S: Sink<T>>(&'p Pool<'a, T, S>);

impl<T, S: Sink<T>> Drop for ExitGuard<'_, '_, T, S> {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.queue);
        if std::thread::panicking() {
            self.0.end(&mut queue, None);
        }
        queue.working -= 1;
        self.0.left.notify_all();
    }
}
