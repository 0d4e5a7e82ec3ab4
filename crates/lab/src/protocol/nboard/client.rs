//! Driving an NBoard engine.

use std::time::Duration;

use super::{ggf, parse_move};
use crate::Result;
use crate::game::Grid;
use crate::protocol::client::{Answer, Client, not_a_move};
use crate::protocol::process::{Process, TurnLimits};
use crate::protocol::{LaunchSettings, Request, split_position, split_word};

pub(in crate::protocol) struct NBoardClient {
    process: Process,
    grid: Grid,
    pings: u32,
}

impl NBoardClient {
    pub(in crate::protocol) fn connect(mut process: Process, settings: &LaunchSettings, wait: Duration) -> Self {
        process.send("nboard 2");
        process.send(&format!("set depth {}", settings.depth));
        settings.init.iter().for_each(|command| process.send(command));
        process.send("ping 1");
        process.peek_for(wait, |line| line.starts_with("pong"));
        Self { process, grid: settings.grid, pings: 1 }
    }
}

impl Client for NBoardClient {
    /// Sends the whole game each time, since only that can carry the clock.
    fn ask(&mut self, request: &Request, _: Option<usize>, limits: &mut TurnLimits) -> Result<Answer> {
        // The protocol has no limit on a move, so that becomes a clock with as much for each move left.
        let moves_left = split_position(&request.position).0.matches('-').count().div_ceil(2) as u32;
        let by_moves = request.time.move_limit.map(|limit| limit * moves_left);
        let clock = by_moves.into_iter().chain(request.time.remaining).min();
        self.process.send(&format!("set game {}", ggf::write(self.grid, request, clock)));

        // Whatever comes before the pong is about an earlier position.
        self.pings += 1;
        let ping = self.pings.to_string();
        self.process.send(&format!("ping {ping}"));
        while split_word(&self.process.receive(limits)?) != ("pong", &ping) {}

        self.process.send("go");
        let mut nodes = 0;
        loop {
            let line = self.process.receive(limits)?;
            if let ("nodestats", counts) = split_word(&line) {
                nodes = split_word(counts).0.parse().unwrap_or(0);
            } else if let Some(answer) = line.strip_prefix("===") {
                // The protocol parts the fields by slashes, and Edax by spaces.
                let mut fields = answer.trim().split(['/', ' ']);
                let name = fields.next().unwrap_or("");
                let action = parse_move(self.grid, name).ok_or_else(|| not_a_move(name))?;
                let value = fields.next().and_then(|value| value.parse().ok()).filter(|value: &f32| value.is_finite());
                return Ok(Answer { action, value, nodes });
            }
        }
    }

    fn quit(self: Box<Self>) {
        self.process.quit("quit");
    }
}
