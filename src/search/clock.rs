//! The clock that searches read. A match's timer decides what it counts, and tests simulate it.

use std::time::{Duration, Instant};

#[inline]
pub(crate) fn now() -> Instant {
    #[cfg(test)]
    if let Some(now) = simulated::now() {
        return now;
    }
    crate::timer::now()
}

/// When a search must end, if it must.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| now().checked_add(time)))
    }

    #[inline]
    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| now() >= deadline)
    }

    pub fn time_left(self) -> Option<Duration> {
        self.0.map(|deadline| deadline.saturating_duration_since(now()))
    }
}

/// A clock for this thread that moves only when it is told to, and a little each time that it is read.
#[cfg(test)]
pub(crate) mod simulated {
    use std::cell::Cell;
    use std::time::{Duration, Instant};

    const READING: Duration = Duration::from_micros(2);

    thread_local!(static NOW: Cell<Option<Instant>> = const { Cell::new(None) });

    pub fn start() {
        NOW.set(Some(Instant::now()));
    }

    pub fn advance(time: Duration) {
        NOW.set(NOW.get().map(|now| now + time));
    }

    pub(super) fn now() -> Option<Instant> {
        advance(READING);
        NOW.get()
    }
}
