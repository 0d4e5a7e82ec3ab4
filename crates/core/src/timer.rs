//! Whose time a player's budget and clock count.

use std::cell::Cell;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use serde::{Deserialize, Serialize};

/// Reading the CPU time is a system call, so a reading serves for this long.
const READING_LIFE: Duration = Duration::from_micros(20);

/// What `time=` and clocks count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timer {
    /// The time that passes.
    #[default]
    Wall,
    /// The CPU time of the player's thread, which other programs do not take from.
    Cpu,
}

#[derive(Clone, Copy)]
struct CpuClock {
    /// When the measurement began, by both clocks.
    start: (Instant, ThreadTime),
    /// When it was last read, and the CPU time that had been used by then.
    reading: (Instant, Duration),
}

thread_local!(static CPU_CLOCK: Cell<Option<CpuClock>> = const { Cell::new(None) });

impl Timer {
    /// Does `work` with this thread's [`now`] counting by this timer, and returns how long it took.
    pub fn measure<T>(self, work: impl FnOnce() -> T) -> (T, Duration) {
        let began = Instant::now();
        let cpu = (self == Self::Cpu).then(ThreadTime::now);
        let outer =
            CPU_CLOCK.replace(cpu.map(|cpu| CpuClock { start: (began, cpu), reading: (began, Duration::ZERO) }));
        let result = work();
        CPU_CLOCK.set(outer);
        (result, cpu.map_or_else(|| began.elapsed(), |cpu| cpu.elapsed()))
    }

    /// Whether this is the default.
    pub fn is_wall(&self) -> bool {
        *self == Self::Wall
    }
}

impl std::str::FromStr for Timer {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "wall" => Ok(Self::Wall),
            "cpu" => Ok(Self::Cpu),
            _ => Err(crate::input::unknown("timer", text, &["wall", "cpu"])),
        }
    }
}

/// The time by the timer that is measuring this thread, or else by the wall.
pub fn now() -> Instant {
    let wall = Instant::now();
    let Some(mut clock) = CPU_CLOCK.get() else { return wall };
    if wall - clock.reading.0 >= READING_LIFE {
        clock.reading = (wall, clock.start.1.elapsed());
        CPU_CLOCK.set(Some(clock));
    }
    clock.start.0 + clock.reading.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpu_time_passes_in_work_and_not_in_sleep() {
        let (nap, work) = (Duration::from_millis(300), Duration::from_millis(20));
        let sleep_and_work = || {
            let began = now();
            std::thread::sleep(nap);
            while now() - began < work {}
            now() - began
        };
        let (seen, measured) = Timer::Cpu.measure(sleep_and_work);
        assert!(work <= seen && seen <= measured && measured < nap, "{seen:?} {measured:?}");
        let (seen, measured) = Timer::Wall.measure(sleep_and_work);
        assert!(nap <= seen && seen <= measured);
    }
}
