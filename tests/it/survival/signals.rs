//! Ctrl-C, SIGTERM, a closed terminal, and a second process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Desk, TINY, has_litter, words};
use crate::command::plyground;

const ENDLESS: &str = "--resume --time 1h --set checkpoint.every=1h";

/// A run that has begun to learn.
struct Running(Child);

impl Running {
    fn start(desk: &Desk) -> Self {
        let mut command = plyground(&words(&desk.arguments("run", ENDLESS)));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("Learning")));
        Self(child)
    }

    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    fn status(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn ctrl_c_and_sigterm_save_a_checkpoint() {
    let desk = Desk::new(TINY);
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let run = Running::start(&desk);
        let before = desk.checkpoints("run").pop();
        run.send(signal);
        assert_eq!(run.status(), Some(130));
        assert!(desk.checkpoints("run").pop() > before);
    }
}

#[test]
fn a_second_ctrl_c_damages_nothing() {
    let desk = Desk::new(TINY);
    for gap in [50, 200, 500, 1000, 2000, 4000] {
        let run = Running::start(&desk);
        run.send(Signal::SIGINT);
        std::thread::sleep(Duration::from_micros(gap));
        run.send(Signal::SIGINT);
        assert_eq!(run.status(), Some(130));
        desk.measured("run");
    }
    let output = plyground(&words(&desk.arguments("run", "--resume --set budget.games=1"))).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !log.contains("damaged") && !has_litter(&desk.path("run")), "{log}");
}

#[test]
fn a_run_under_nohup_outlives_its_terminal_and_keeps_others_out() {
    let desk = Desk::new(TINY);
    let mut run = Running::start(&desk);
    run.send(Signal::SIGHUP);
    desk.refused("run", ENDLESS, &["another process"]);
    desk.refused("run", "", &["holds a run"]);
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(run.0.try_wait().unwrap(), None);
}
