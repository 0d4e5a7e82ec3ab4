//! Progress on stderr: a bar on a terminal, and an occasional plain line anywhere else.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;

const STEPS: u64 = 10_000;
const LINE_INTERVAL: Duration = Duration::from_secs(10);
const TEMPLATE: &str = "{bar:20} {percent:>3}% {prefix} {wide_msg}";

/// The progress of one piece of work. Dropping it clears the bar.
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    /// When the first update came, and the share that was done by then, as after a resume.
    first: Option<(Instant, f64)>,
    last_line: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let drawable = std::io::stderr().is_terminal() && std::env::var("TERM").ok().is_none_or(|term| term != "dumb");
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = drawable.then(|| ProgressBar::new(STEPS).with_style(style));
        Self { bar, first: None, last_line: Instant::now() }
    }

    /// Shows that the share `done`, from 0 to 1, is done. The time left is worked out here.
    pub fn update(&mut self, done: f64, message: &str) {
        let done = done.clamp(0.0, 1.0);
        let (start, done_before) = *self.first.get_or_insert((Instant::now(), done));
        let left = if done > done_before {
            format!("{} left", clock_time(start.elapsed().as_secs_f64() * (1.0 - done) / (done - done_before)))
        } else {
            "starting".into()
        };
        if let Some(bar) = &self.bar {
            bar.set_prefix(left + ",");
            bar.set_message(message.to_owned());
            bar.set_position((done * STEPS as f64) as u64);
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            output::log(&format!("{:>3.0}% {left}, {message}", done * 100.0));
        }
    }

    /// Prints a line that stays, above the bar.
    pub fn log(&self, line: &str) {
        self.above(|| output::log(line));
    }

    /// Takes the bar away while `print` runs.
    pub fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn clock_time(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}
