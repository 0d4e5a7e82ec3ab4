//! Being an NBoard engine.

use std::time::Instant;

use super::{ggf, move_name, parse_move};
use crate::game::{Action, Seat};
use crate::input::excerpt;
use crate::protocol::server::{Reply, Server, one_line};
use crate::protocol::{Brain, NAME, Record, Time, pass, split_word};
use crate::{Error, Result, Stop};

#[derive(Default)]
pub(in crate::protocol) struct Engine {
    record: Record,
    clocks: [Time; 2],
    /// Why we do not know the position. The protocol has no errors, so the GUI will carry on.
    lost: Option<Error>,
}

impl Server for Engine {
    fn answer(&mut self, brain: &mut dyn Brain, line: &str, stop: &Stop) -> Reply {
        let said = match split_word(line) {
            ("quit", _) => return Reply::Quit(String::new()),
            ("nboard", _) => Ok(format!("set myname {NAME}\n")),
            ("ping", number) => Ok(format!("pong {number}\n")),
            ("learn", _) => Ok("learned\n".into()),
            ("go", _) => self.go(brain, stop),
            ("hint", count) => self.hint(brain, count.parse().unwrap_or(1), stop),
            ("move", text) => {
                let played = self.known().and_then(|()| self.play(brain, None, text));
                self.follow(played)
            }
            ("set", setting) => match split_word(setting) {
                ("game", text) => {
                    let set = self.set_game(brain, text);
                    self.follow(set)
                }
                ("depth", depth) => {
                    depth.parse().map_or(Ok(()), |depth| brain.set_depth(depth)).map(|()| String::new())
                }
                _ => Ok(String::new()),
            },
            _ => Ok(String::new()),
        };
        Reply::Say(said.unwrap_or_else(|error| match error {
            Error::Interrupted => String::new(),
            error => format!("status error: {}\n", one_line(&error)),
        }))
    }
}

impl Engine {
    fn known(&self) -> Result<()> {
        self.lost.clone().map_or(Ok(()), Err)
    }

    /// Notes whether a change of position worked.
    fn follow(&mut self, change: Result<()>) -> Result<String> {
        self.lost = change.err();
        self.known().map(|()| String::new())
    }

    fn set_game(&mut self, brain: &mut dyn Brain, text: &str) -> Result<()> {
        let game = ggf::parse(text)?;
        // GUIs resend the game that is under way, and the player should keep what it knows of it.
        if game.grid != brain.grid() || game.moves.len() < self.record.moves.len() {
            brain.new_game(game.grid)?;
        }
        self.record = Record { start: Some(game.start), moves: Vec::new() };
        self.clocks = game.clocks;
        brain.view(&self.record)?;
        game.moves.into_iter().try_for_each(|(seat, text)| self.play(brain, Some(seat), text))
    }

    /// Plays `MOVE/eval/time`, after a forced pass if that was left out.
    fn play(&mut self, brain: &dyn Brain, seat: Option<Seat>, text: &str) -> Result<()> {
        let mut fields = text.split('/');
        let action = fields.next().and_then(|name| parse_move(brain.grid(), name));
        let action = action.ok_or_else(|| Error::input(format!("`{}` is not a move", excerpt(text))))?;
        let (view, passes) = (brain.view(&self.record)?, action == pass(brain.grid()));
        let Some(mover) = view.to_move else {
            return if passes { Ok(()) } else { Err(Error::input("the game is over")) };
        };
        let seat = seat.unwrap_or(if view.must_pass && !passes { mover.other() } else { mover });
        self.record = self.record.turned_to(brain, seat)?.then(brain, action)?;
        let clock = &mut self.clocks[seat.index()];
        let spent = fields.nth(1).and_then(ggf::parse_time).unwrap_or_default();
        clock.remaining = clock.remaining.map(|left| left.saturating_sub(spent) + clock.increment);
        Ok(())
    }

    /// The move is not played: the GUI sends it back if it wants it.
    fn go(&self, brain: &mut dyn Brain, stop: &Stop) -> Result<String> {
        self.known()?;
        let Some(mover) = brain.view(&self.record)?.to_move else { return Ok("=== PA\n".into()) };
        let since = Instant::now();
        let thought = brain.think(&self.record, self.clocks[mover.index()], false, stop)?;
        let (name, seconds) = (move_name(brain.grid(), thought.action), since.elapsed().as_secs_f64());
        let value = thought.value.map_or_else(String::new, |value| format!("{value:.2}"));
        Ok(format!("nodestats {} {seconds:.3}\n=== {name}/{value}/{seconds:.3}\n", thought.nodes))
    }

    fn hint(&self, brain: &mut dyn Brain, count: usize, stop: &Stop) -> Result<String> {
        self.known()?;
        let since = Instant::now();
        let thought = brain.think(&self.record, Time::default(), true, stop)?;
        let depth = if thought.exact { "100%".into() } else { thought.depth.to_string() };
        let search = |line: &[Action], value: f32| {
            let names: Vec<String> = line.iter().map(|&action| move_name(brain.grid(), action)).collect();
            format!("search {} {value:.2} 0 {depth}\n", names.join("-"))
        };
        let best = if thought.pv.is_empty() { &[thought.action] } else { &thought.pv[..] };
        let mut text = search(best, thought.value.unwrap_or(0.0));
        text.extend(
            thought.others.iter().take(count.saturating_sub(1)).map(|&(action, value)| search(&[action], value)),
        );
        Ok(format!("{text}nodestats {} {:.3}\nstatus\n", thought.nodes, since.elapsed().as_secs_f64()))
    }
}
