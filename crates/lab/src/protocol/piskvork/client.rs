//! Driving a Piskvork engine.

use std::time::{Duration, Instant};

use super::{UNLIMITED_MILLIS, parse_pair, parse_point, point};
use crate::Result;
use crate::game::{Action, Grid, Seat};
use crate::protocol::client::{Answer, Client, not_a_move, refused};
use crate::protocol::process::{Process, TurnLimits};
use crate::protocol::{LaunchSettings, Request, split_position, split_word};

/// Rapfi drops a command that follows its move at once, since it still counts itself as thinking.
const PAUSE_AFTER_MOVE: Duration = Duration::from_millis(3);

pub(in crate::protocol) struct PiskvorkClient {
    process: Process,
    grid: Grid,
    exact: bool,
    init: Vec<String>,
    /// When the engine last gave a move.
    answered: Option<Instant>,
}

fn start_command(Grid { rows, cols }: Grid) -> String {
    if rows == cols { format!("START {cols}") } else { format!("RECTSTART {cols},{rows}") }
}

fn keyword(line: &str) -> String {
    split_word(line).0.to_ascii_uppercase()
}

fn millis(time: Duration) -> u64 {
    (time.as_millis() as u64).clamp(1, UNLIMITED_MILLIS)
}

impl PiskvorkClient {
    pub(in crate::protocol) fn connect(mut process: Process, settings: &LaunchSettings, wait: Duration) -> Self {
        process.send(&start_command(settings.grid));
        process.peek_for(wait, |line| ["OK", "ERROR", "UNKNOWN"].contains(&keyword(line).as_str()));
        Self {
            process,
            grid: settings.grid,
            exact: crate::protocol::is_exact(&settings.game),
            init: settings.init.clone(),
            answered: None,
        }
    }

    /// The next line that `wanted` accepts. Others, such as `MESSAGE` and `DEBUG`, are skipped.
    fn expect(&mut self, command: &str, wanted: fn(&str) -> bool, limits: &mut TurnLimits) -> Result<String> {
        loop {
            let line = self.process.receive(limits)?;
            if wanted(&line) {
                return Ok(line);
            } else if ["ERROR", "UNKNOWN"].contains(&keyword(&line).as_str()) {
                return Err(refused(command, &line));
            }
        }
    }

    fn set_up(&mut self, request: &Request, limits: &mut TurnLimits) -> Result<()> {
        self.expect(&start_command(self.grid), |line| keyword(line) == "OK", limits)?;
        self.process.send(&format!("INFO rule {}", u8::from(self.exact)));
        self.process.send(&format!("INFO timeout_match {}", request.time.remaining.map_or(0, millis)));
        // Rapfi takes no limit for endless time, so the default is one that ends well before we stop waiting.
        let limit = request.time.move_limit.or(request.time.remaining).unwrap_or(limits.timeout() / 2);
        self.process.send(&format!("INFO timeout_turn {}", millis(limit)));
        self.init.iter().for_each(|command| self.process.send(command));
        Ok(())
    }

    /// Lists the stones in an order of play, since engines tell the side to move from it.
    fn send_board(&self, request: &Request) {
        let cells = split_position(&request.start).0;
        let stones = |symbol| cells.match_indices(symbol).map(|(cell, _)| cell as Action);
        let mut white = stones('O').map(|cell| (Seat::Second, cell));
        let start = stones('X').flat_map(|cell| [Some((Seat::First, cell)), white.next()]).flatten();
        self.process.send("BOARD");
        for (seat, cell) in start.chain(request.plies.iter().copied()) {
            self.process.send(&format!("{},{}", point(self.grid, cell), if seat == request.mover { 1 } else { 2 }));
        }
        self.process.send("DONE");
    }
}

impl Client for PiskvorkClient {
    fn ask(&mut self, request: &Request, known: Option<usize>, limits: &mut TurnLimits) -> Result<Answer> {
        std::thread::sleep(self.answered.map_or(Duration::ZERO, |at| PAUSE_AFTER_MOVE.saturating_sub(at.elapsed())));
        let new_plies = known.map(|known| &request.plies[known..]);
        match new_plies {
            None => self.set_up(request, limits)?,
            Some([_]) => {}
            Some(_) => {
                self.process.send("RESTART");
                self.expect("RESTART", |line| keyword(line) == "OK", limits)?;
            }
        }
        self.process.send(&format!("INFO time_left {}", request.time.remaining.map_or(UNLIMITED_MILLIS, millis)));
        let command = match new_plies {
            Some(&[(_, cell)]) => format!("TURN {}", point(self.grid, cell)),
            _ if !split_position(&request.position).0.contains(['X', 'O']) => "BEGIN".into(),
            _ => "BOARD".into(),
        };
        if command == "BOARD" {
            self.send_board(request);
        } else {
            self.process.send(&command);
        }
        let is_move = |line: &str| parse_pair(line).is_some();
        let mut line =
            self.expect(&command, |line| parse_pair(line).is_some() || keyword(line) == "SUGGEST", limits)?;
        if !is_move(&line) {
            let command = format!("PLAY {}", split_word(&line).1);
            self.process.send(&command);
            line = self.expect(&command, is_move, limits)?;
        }
        self.answered = Some(Instant::now());
        Ok(Answer { action: parse_point(self.grid, &line).ok_or_else(|| not_a_move(&line))?, ..Answer::default() })
    }

    fn quit(self: Box<Self>) {
        self.process.quit("END");
    }
}
