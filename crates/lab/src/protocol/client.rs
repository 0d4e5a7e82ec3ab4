//! Another program as a source of moves, whatever its protocol.

use std::time::Duration;

use super::process::{Process, TurnLimits};
use super::{Program, Protocol, Time, gtp, line, nboard, piskvork};
use crate::game::{Action, Grid, Seat};
use crate::input::excerpt;
use crate::{Error, Result, Stop};

/// Loading is off the clock for this long. The wait cannot be interrupted, so it is kept short,
/// and the rest of a slow start counts as time of the first move.
const UNTIMED_START: Duration = Duration::from_secs(3);

/// Which program to run, and what to tell it before each game.
#[derive(Clone, Debug)]
pub struct LaunchSettings {
    pub protocol: Protocol,
    pub program: Program,
    /// The game's full spec.
    pub game: String,
    pub grid: Grid,
    /// The search depth that NBoard requires.
    pub depth: u32,
    /// The user's own commands, sent after ours.
    pub init: Vec<String>,
}

/// A game in which the program must move, and has a move other than a pass.
pub struct Request {
    pub start: String,
    /// The moves from `start`, passes included.
    pub plies: Vec<(Seat, Action)>,
    /// Where they lead.
    pub position: String,
    pub mover: Seat,
    /// The legal moves, with their names.
    pub legal: Vec<(Action, String)>,
    pub time: Time,
}

/// One protocol's side of one game.
pub(super) trait Client: Send {
    /// Asks for a move. The program has seen the first `known` plies, or with `None` nothing yet.
    fn ask(&mut self, request: &Request, known: Option<usize>, limits: &mut TurnLimits) -> Result<Answer>;

    fn quit(self: Box<Self>);
}

/// A move on the board, which may not be legal.
#[derive(Default)]
pub struct Answer {
    pub action: Action,
    /// The value for the mover, if the program gave one.
    pub value: Option<f32>,
    pub nodes: u64,
}

/// An outside engine. Each game gets a new process, so that none depends on those before it.
pub struct ExternalEngine {
    settings: LaunchSettings,
    client: Option<Box<dyn Client>>,
    /// The start and the moves that the running program has seen, its own last one included.
    seen: Option<(String, Vec<(Seat, Action)>)>,
}

impl ExternalEngine {
    pub fn new(settings: LaunchSettings) -> Self {
        Self { settings, client: None, seen: None }
    }

    pub fn new_game(&mut self) -> Result<()> {
        self.quit();
        self.client = Some(self.start(UNTIMED_START)?);
        Ok(())
    }

    /// Any error kills the program.
    pub fn ask(&mut self, request: Request, timeout: Duration, stop: &Stop) -> Result<Answer> {
        let seen = self.seen.take();
        let known = seen.as_ref().and_then(|(start, plies)| {
            (*start == request.start && request.plies.starts_with(plies)).then_some(plies.len())
        });
        if seen.is_some() && known.is_none() {
            // A move was taken back or replaced, which not every program can follow.
            self.quit();
        }
        let mut client = self.client.take().map_or_else(|| self.start(Duration::ZERO), Ok)?;
        let answer = client.ask(&request, known, &mut TurnLimits::new(timeout, stop))?;
        let Request { start, mut plies, mover, .. } = request;
        plies.push((mover, answer.action));
        (self.client, self.seen) = (Some(client), Some((start, plies)));
        Ok(answer)
    }

    fn start(&self, wait: Duration) -> Result<Box<dyn Client>> {
        let settings = &self.settings;
        let process =
            Process::start(&settings.program, if settings.protocol == Protocol::Piskvork { "\r\n" } else { "\n" })?;
        Ok(match settings.protocol {
            Protocol::Gtp => Box::new(gtp::GtpClient::connect(process, settings, wait)),
            Protocol::NBoard => Box::new(nboard::NBoardClient::connect(process, settings, wait)),
            Protocol::Piskvork => Box::new(piskvork::PiskvorkClient::connect(process, settings, wait)),
            Protocol::Line => Box::new(line::LineClient::connect(process, settings)),
        })
    }

    fn quit(&mut self) {
        self.seen = None;
        if let Some(client) = self.client.take() {
            client.quit();
        }
    }
}

impl Drop for ExternalEngine {
    fn drop(&mut self) {
        self.quit();
    }
}

pub(super) fn not_a_move(text: &str) -> Error {
    Error::failed(format!("the engine gave the illegal move `{}`, which is no cell of the board", excerpt(text)))
}

pub(super) fn refused(command: &str, reason: &str) -> Error {
    Error::failed(format!("the engine answered `{}` to `{}`", excerpt(reason), excerpt(command)))
}
