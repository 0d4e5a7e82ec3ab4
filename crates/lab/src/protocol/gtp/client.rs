//! Driving a GTP engine.

use std::time::Duration;

use super::{COLUMNS, SET_UP, colour, parse_vertex, vertex};
use crate::game::Grid;
use crate::protocol::client::{Answer, Client, not_a_move, refused};
use crate::protocol::process::{Process, TurnLimits};
use crate::protocol::{LaunchSettings, Request, pass, split_position};
use crate::{Error, Result};

pub(in crate::protocol) struct GtpClient {
    process: Process,
    grid: Grid,
    init: Vec<String>,
    /// The command sent but not yet answered.
    pending: Option<(String, Need)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    MustSucceed,
    MayFail,
}

fn starts_response(line: &str) -> bool {
    line.starts_with(['=', '?'])
}

impl GtpClient {
    pub(in crate::protocol) fn connect(process: Process, settings: &LaunchSettings, wait: Duration) -> Self {
        let mut this = Self { process, grid: settings.grid, init: settings.init.clone(), pending: None };
        this.queue(format!("boardsize {}", settings.grid.cols), Need::MustSucceed);
        this.process.peek_for(wait, starts_response);
        this
    }

    fn queue(&mut self, command: String, need: Need) {
        self.process.send(&command);
        self.pending = Some((command, need));
    }

    /// Sends a command and returns the first line of its response. One command is under way at a
    /// time, since some engines stop thinking when they see more input.
    fn call(&mut self, command: String, need: Need, limits: &mut TurnLimits) -> Result<String> {
        self.collect(limits)?;
        self.queue(command, need);
        self.collect(limits)
    }

    fn collect(&mut self, limits: &mut TurnLimits) -> Result<String> {
        let Some((command, need)) = self.pending.take() else { return Ok(String::new()) };
        let mut first = String::new();
        while !starts_response(&first) {
            first = self.process.receive(limits)?;
        }
        while !self.process.receive(limits)?.is_empty() {}
        if first.starts_with('?') && need == Need::MustSucceed {
            return Err(refused(&command, &first));
        }
        Ok(first[1..].trim().into())
    }

    fn set_up(&mut self, request: &Request, limits: &mut TurnLimits) -> Result<()> {
        self.call("clear_board".into(), Need::MustSucceed, limits)?;
        let (cells, side) = split_position(&request.start);
        if cells != regular_start(self.grid) || side != "X" {
            self.call(format!("{SET_UP} {cells} {side}"), Need::MustSucceed, limits)?;
        }
        match (request.time.move_limit, request.time.remaining) {
            (Some(limit), _) => self.call(format!("time_settings 0 {} 1", seconds(limit)), Need::MayFail, limits)?,
            (None, Some(all)) => self.call(format!("time_settings {} 0 0", seconds(all)), Need::MayFail, limits)?,
            (None, None) => String::new(),
        };
        // An engine gives no response to a comment.
        for command in std::mem::take(&mut self.init).into_iter().filter(|command| !command.starts_with('#')) {
            self.call(command, Need::MustSucceed, limits)?;
        }
        Ok(())
    }
}

impl Client for GtpClient {
    fn ask(&mut self, request: &Request, known: Option<usize>, limits: &mut TurnLimits) -> Result<Answer> {
        if known.is_none() {
            self.set_up(request, limits)?;
        }
        for &(seat, action) in &request.plies[known.unwrap_or(0)..] {
            // Some engines must be told of a pass. Others, like Rhino, pass unasked and reject it.
            let need = if action == pass(self.grid) { Need::MayFail } else { Need::MustSucceed };
            self.call(format!("play {} {}", colour(seat), vertex(self.grid, COLUMNS, action)), need, limits)?;
        }
        let mover = colour(request.mover);
        let left = match (request.time.move_limit, request.time.remaining) {
            (Some(limit), remaining) => Some((limit.min(remaining.unwrap_or(limit)), 1)),
            (None, remaining) => remaining.map(|remaining| (remaining, 0)),
        };
        if let Some((time, stones)) = left {
            self.call(format!("time_left {mover} {} {stones}", seconds(time)), Need::MayFail, limits)?;
        }
        let text = self.call(format!("genmove {mover}"), Need::MustSucceed, limits)?;
        if text.eq_ignore_ascii_case("resign") {
            return Err(Error::failed("the engine resigned"));
        }
        Ok(Answer {
            action: parse_vertex(self.grid, COLUMNS, &text).ok_or_else(|| not_a_move(&text))?,
            ..Answer::default()
        })
    }

    fn quit(self: Box<Self>) {
        self.process.quit("quit");
    }
}

/// GTP counts whole seconds, and many engines take 0 for no limit.
fn seconds(time: Duration) -> u64 {
    time.as_secs().max(1)
}

/// The cells that `clear_board` leaves.
fn regular_start(grid: Grid) -> String {
    let corner = (grid.rows / 2 - 1) * grid.cols + grid.cols / 2 - 1;
    let mut cells = "-".repeat(grid.cells());
    cells.replace_range(corner..corner + 2, "OX");
    cells.replace_range(corner + grid.cols..corner + grid.cols + 2, "XO");
    cells
}
