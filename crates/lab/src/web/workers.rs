//! Running jobs off the connections' thread, a bounded number at once and for a bounded time.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use super::error::ApiError;
use crate::{Result, Stop};

/// Well above the longest thinking time, so it ends only a job that overruns.
const DEADLINE: Duration = Duration::from_secs(10);

pub(super) struct WorkerPool {
    what: &'static str,
    count: usize,
    free: Arc<Semaphore>,
}

/// A request's future is dropped when its client leaves. The search then ends too.
struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl WorkerPool {
    pub fn new(what: &'static str, count: usize) -> Self {
        Self { what, count, free: Arc::new(Semaphore::new(count)) }
    }

    /// Runs `job`, or refuses at once if every worker is busy.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
    ) -> std::result::Result<T, ApiError> {
        self.run_within(DEADLINE, job).await
    }

    pub async fn run_within<T: Send + 'static>(
        &self,
        deadline: Duration,
        job: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
    ) -> std::result::Result<T, ApiError> {
        let permit = self.free.clone().try_acquire_owned().map_err(|_| {
            let reason = format!("the server is at its limit of {} {} at once; try again", self.count, self.what);
            ApiError(StatusCode::TOO_MANY_REQUESTS, reason)
        })?;
        let stop = Stop::new();
        let _waiting = StopOnDrop(stop.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            job(&stop)
        });
        match tokio::time::timeout(deadline, work).await {
            Ok(Ok(result)) => Ok(result?),
            Ok(Err(_)) => {
                Err(ApiError(StatusCode::INTERNAL_SERVER_ERROR, "the job failed; see the server's log".into()))
            }
            Err(_) => Err(ApiError(
                StatusCode::UNPROCESSABLE_ENTITY,
                format!("no answer within {} s; choose a faster player or a smaller board", deadline.as_secs()),
            )),
        }
    }
}
