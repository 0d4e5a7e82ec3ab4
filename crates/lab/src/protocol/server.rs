//! The loop that reads a controller's commands and writes the answers, whatever the protocol.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::lines::Lines;
use super::{Engine, Protocol, gtp, nboard, piskvork, split_word};
use crate::{Error, Result, Stop};

/// Lines closer together than this were sent as one script, whose author wants every answer.
const SCRIPT_GAP: Duration = Duration::from_millis(50);
/// How long a hint may run when the `ping` that cancels it came in the same script. A GUI also sends
/// the two together, when its user steps quickly through a game.
const HINT_GRACE: Duration = Duration::from_secs(1);
/// The commands read ahead of the one being answered.
const BACKLOG: usize = 256;
/// What is kept of a line that is too long to be a command.
const KEPT_OF_LONG_LINE: usize = 32;

/// One protocol's side of a session.
pub(super) trait Server {
    /// Handles a line that is not empty. `stop` is raised if a later line cancels it.
    fn answer(&mut self, engine: &mut dyn Engine, line: &str, stop: &Stop) -> Reply;
}

pub(super) enum Reply {
    /// Whole lines, or nothing.
    Say(String),
    /// The same, and the session ends.
    Quit(String),
}

/// Answers commands until one says to quit, or either stream closes.
pub(crate) fn serve(
    protocol: Protocol,
    engine: &mut dyn Engine,
    input: Box<dyn Read + Send>,
    output: &mut dyn Write,
) -> Result<()> {
    let (mut server, cancelling): (Box<dyn Server>, &[&str]) = match protocol {
        Protocol::Gtp => (Box::<gtp::GtpServer>::default(), &[]),
        Protocol::NBoard => (Box::<nboard::NBoardServer>::default(), &["ping", "quit"]),
        Protocol::Piskvork => (Box::<piskvork::PiskvorkServer>::default(), &["end"]),
        Protocol::Line => {
            return Err(crate::Error::input("`line` is only for external players; use gtp, nboard or piskvork"));
        }
    };
    for (line, stop) in listen(input, cancelling) {
        let reply = server.answer(engine, &line, &stop);
        let (Reply::Say(text) | Reply::Quit(text)) = &reply;
        match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            Err(error) => return Err(Error::failed(format!("cannot answer: {error}"))),
            Ok(()) if matches!(reply, Reply::Quit(_)) => break,
            Ok(()) => {}
        }
    }
    Ok(())
}

/// Reads on a thread of its own, so that one of the `cancelling` commands can stop a search.
fn listen(input: Box<dyn Read + Send>, cancelling: &'static [&str]) -> Receiver<(String, Stop)> {
    let (sender, commands) = mpsc::sync_channel(BACKLOG);
    std::thread::spawn(move || {
        let mut lines = Lines::new(input);
        // The commands that may not be answered yet: their script's number, their first word, their flag.
        let mut pending: VecDeque<(u64, String, Stop)> = VecDeque::new();
        let (mut script, mut previous) = (0, Instant::now());
        while let Some(mut line) = lines.next() {
            if !line.ended {
                lines.find(|rest| rest.ended);
                line.text = line.text.chars().take(KEPT_OF_LONG_LINE).chain(['…']).collect();
            }
            script += u64::from(previous.elapsed() > SCRIPT_GAP);
            let (word, stop) = (split_word(&line.text).0.to_lowercase(), Stop::new());
            if cancelling.contains(&word.as_str()) {
                cancel(&mut pending, script, word == "ping");
            }
            if !line.text.is_empty() {
                pending.drain(..pending.len().saturating_sub(BACKLOG + 1));
                pending.push_back((script, word, stop.clone()));
                if sender.send((line.text, stop)).is_err() {
                    return;
                }
            }
            previous = Instant::now();
        }
    });
    commands
}

/// Stops the searches of earlier scripts at once, and after a `ping` this script's hints in a while.
fn cancel(pending: &mut VecDeque<(u64, String, Stop)>, script: u64, is_ping: bool) {
    pending.iter().filter(|(earlier, ..)| *earlier < script).for_each(|(.., stop)| stop.raise());
    let hints: Vec<Stop> =
        pending.iter().filter(|(_, word, _)| word == "hint").map(|(.., stop)| stop.clone()).collect();
    if is_ping && !hints.is_empty() {
        pending.retain(|(_, word, _)| word != "hint");
        std::thread::spawn(move || {
            std::thread::sleep(HINT_GRACE);
            hints.iter().for_each(Stop::raise);
        });
    }
}

/// An error's message on one line.
pub(super) fn one_line(error: &Error) -> String {
    error.to_string().replace(['\r', '\n'], " ")
}
