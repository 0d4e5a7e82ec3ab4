//! Talking to a program that may crash, hang or flood. Threads do the blocking reads and writes,
//! so every wait here has a deadline.

use std::collections::VecDeque;
use std::io::Write;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::Program;
use super::lines::{Line, Lines};
use super::process_group::ProcessGroup;
use crate::input::{excerpt, format_duration};
use crate::{Error, Result, Stop};

/// Output past either limit in one turn is a flood.
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 16 << 20;
/// The lines read ahead, after which the program blocks.
const BACKLOG: usize = 256;
/// How often a wait looks at the stop flag and at the program's health.
const TICK: Duration = Duration::from_millis(20);
/// How long a program has to exit once it is asked to, or has closed its output.
const EXIT_TIME: Duration = Duration::from_millis(500);

pub(super) struct Process {
    group: ProcessGroup,
    input: Option<Sender<String>>,
    output: Receiver<Line>,
    peeked: VecDeque<Line>,
    newline: &'static str,
    /// The last line on its stderr, which often says why it crashed.
    last_stderr: Arc<Mutex<String>>,
}

/// What one turn may cost, over all the lines that it reads.
pub(super) struct TurnLimits<'a> {
    timeout: Duration,
    since: Instant,
    stop: &'a Stop,
    lines: usize,
    bytes: usize,
    last_line: String,
}

impl<'a> TurnLimits<'a> {
    pub(super) fn new(timeout: Duration, stop: &'a Stop) -> Self {
        Self { timeout, since: Instant::now(), stop, lines: 0, bytes: 0, last_line: String::new() }
    }

    pub(super) fn timeout(&self) -> Duration {
        self.timeout
    }

    fn check(&self) -> Result<()> {
        self.stop.check()?;
        let problem = if self.lines > MOST_LINES || self.bytes > MOST_BYTES {
            format!("flooded its output with {} lines and {} bytes in one turn", self.lines, self.bytes)
        } else if self.since.elapsed() > self.timeout {
            format!("timed out: no answer in {}", format_duration(self.timeout))
        } else {
            return Ok(());
        };
        Err(failure(&problem, &self.last_line))
    }
}

fn failure(problem: &str, last_line: &str) -> Error {
    let last = if last_line.is_empty() { String::new() } else { format!("; it last said `{}`", excerpt(last_line)) };
    Error::failed(format!("the engine {problem}{last}"))
}

impl Process {
    pub(super) fn start(program: &Program, newline: &'static str) -> Result<Self> {
        let cannot = |cause: std::io::Error| Error::failed(format!("the engine cannot start: {cause}"));
        let mut command = program.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command).map_err(cannot)?;
        let child = &mut group.child;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped");
        };

        let (input, to_write) = mpsc::channel::<String>();
        let write = move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes()));
        let (read_lines, output) = mpsc::sync_channel(BACKLOG);
        let read = move || Lines::new(stdout).try_for_each(|line| read_lines.send(line));
        let last_stderr = Arc::new(Mutex::new(String::new()));
        let last = Arc::downgrade(&last_stderr);
        let listen = move || {
            Lines::new(stderr).filter(|line| !line.text.is_empty()).try_for_each(|line| {
                *last.upgrade()?.lock().ok()? = line.text;
                Some(())
            })
        };
        thread::Builder::new().spawn(write).map_err(cannot)?;
        thread::Builder::new().spawn(read).map_err(cannot)?;
        thread::Builder::new().spawn(listen).map_err(cannot)?;
        Ok(Self { group, input: Some(input), output, peeked: VecDeque::new(), newline, last_stderr })
    }

    /// Never blocks. That the program has gone shows at the next [`receive`](Self::receive).
    pub(super) fn send(&self, line: &str) {
        if let Some(input) = &self.input {
            input.send(format!("{line}{}", self.newline)).ok();
        }
    }

    /// Waits at most `longest` for a line that `wanted` accepts, and leaves all lines to be received.
    pub(super) fn peek_for(&mut self, longest: Duration, wanted: fn(&str) -> bool) {
        let since = Instant::now();
        while since.elapsed() < longest && self.peeked.len() < BACKLOG {
            let Ok(line) = self.poll() else { return };
            let found = line.as_ref().is_some_and(|line| wanted(&line.text));
            self.peeked.extend(line);
            if found {
                return;
            }
        }
    }

    /// The next line, which may be empty.
    pub(super) fn receive(&mut self, limits: &mut TurnLimits) -> Result<String> {
        loop {
            limits.check()?;
            match self.peeked.pop_front().map_or_else(|| self.poll(), |line| Ok(Some(line))) {
                Ok(Some(line)) => {
                    limits.lines += 1;
                    limits.bytes += line.size;
                    if !line.text.is_empty() {
                        limits.last_line.clone_from(&line.text);
                    }
                    return Ok(line.text);
                }
                Ok(None) => {}
                Err(OutputClosed) => return Err(self.exit_error(&limits.last_line)),
            }
        }
    }

    fn poll(&mut self) -> std::result::Result<Option<Line>, OutputClosed> {
        match self.output.recv_timeout(TICK) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => Err(OutputClosed),
            Err(RecvTimeoutError::Timeout) => {
                // A descendant may hold the pipe open after the program itself has died.
                if matches!(self.group.child.try_wait(), Ok(Some(_))) {
                    self.group.kill_descendants();
                }
                Ok(None)
            }
        }
    }

    fn exit_error(&mut self, last_line: &str) -> Error {
        let problem = match self.await_exit() {
            Some(status) => format!("crashed or quit ({status})"),
            None => "closed its output".into(),
        };
        // Let the thread on its stderr catch up.
        let since = Instant::now();
        while Arc::weak_count(&self.last_stderr) > 0 && since.elapsed() < EXIT_TIME {
            self.group.kill_descendants();
            thread::sleep(Duration::from_millis(1));
        }
        let last_stderr = self.last_stderr.lock().map(|line| line.clone()).unwrap_or_default();
        failure(&problem, if last_stderr.is_empty() { last_line } else { &last_stderr })
    }

    fn await_exit(&mut self) -> Option<std::process::ExitStatus> {
        let since = Instant::now();
        loop {
            match self.group.child.try_wait() {
                Ok(None) if since.elapsed() < EXIT_TIME => thread::sleep(Duration::from_micros(500)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Lets the program tidy up before it is killed, which dropping alone does not.
    pub(super) fn quit(mut self, command: &str) {
        self.send(command);
        self.input = None;
        self.await_exit();
    }
}

/// The program's output has closed.
struct OutputClosed;
