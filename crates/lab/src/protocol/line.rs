//! Plyground's own line protocol, for every game and board. `docs/engines.md` specifies it.
//!
//! Each request has the whole position and its legal moves, so a program need remember nothing.

use super::client::{Answer, Client};
use super::process::{Process, TurnLimits};
use super::{LaunchSettings, Request, split_word};
use crate::input::excerpt;
use crate::{Error, Result};

pub(super) struct LineClient(Process);

impl LineClient {
    pub(super) fn connect(process: Process, settings: &LaunchSettings) -> Self {
        process.send(&format!("game {}", settings.game));
        settings.init.iter().for_each(|command| process.send(command));
        Self(process)
    }
}

impl Client for LineClient {
    fn ask(&mut self, request: &Request, _: Option<usize>, limits: &mut TurnLimits) -> Result<Answer> {
        let (process, time) = (&mut self.0, request.time);
        let names: Vec<&str> = request.legal.iter().map(|(_, name)| name.as_str()).collect();
        process.send(&format!("position {}", request.position));
        process.send(&format!("legal {}", names.join(" ")));
        if let Some(limit) = time.move_limit {
            process.send(&format!("time {}", limit.as_millis()));
        }
        if let Some(remaining) = time.remaining {
            process.send(&format!("clock {} {}", remaining.as_millis(), time.increment.as_millis()));
        }
        process.send("go");
        let line = loop {
            let line = process.receive(limits)?;
            if !line.is_empty() && !line.starts_with('#') {
                break line;
            }
        };
        let (name, rest) = split_word(&line);
        let Some(&(action, _)) = request.legal.iter().find(|(_, legal)| legal.eq_ignore_ascii_case(name)) else {
            return Err(Error::failed(format!(
                "the engine gave the illegal move `{}`; answer with one of `legal`, and start other output with #",
                excerpt(&line)
            )));
        };
        let (value, rest) = split_word(rest);
        let value = value.parse().ok().filter(|value: &f32| value.is_finite());
        Ok(Answer { action, value, nodes: split_word(rest).0.parse().unwrap_or(0) })
    }

    fn quit(self: Box<Self>) {
        self.0.quit("quit");
    }
}
