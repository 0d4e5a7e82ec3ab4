//! Being an NBoard engine.

use std::time::Instant;

use super::{ggf, move_name, parse_move};
use crate::game::{Action, Seat};
use crate::input::excerpt;
use crate::protocol::server::{Reply, Server, one_line};
use crate::protocol::{Engine, GameHistory, NAME, Time, pass, split_word};
use crate::{Error, Result, Stop};

#[derive(Default)]
pub(in crate::protocol) struct NBoardServer {
    record: GameHistory,
    clocks: [Time; 2],
    /// Why we do not know the position. The protocol has no errors, so the GUI will carry on.
    position_error: Option<Error>,
}

impl Server for NBoardServer {
    fn answer(&mut self, engine: &mut dyn Engine, line: &str, stop: &Stop) -> Reply {
        let said = match split_word(line) {
            ("quit", _) => return Reply::Quit(String::new()),
            ("nboard", _) => Ok(format!("set myname {NAME}\n")),
            ("ping", number) => Ok(format!("pong {number}\n")),
            ("learn", _) => Ok("learned\n".into()),
            ("go", _) => self.go(engine, stop),
            ("hint", count) => self.hint(engine, count.parse().unwrap_or(1), stop),
            ("move", text) => {
                let played = self.check_position().and_then(|()| self.play(engine, None, text));
                self.follow(played)
            }
            ("set", setting) => match split_word(setting) {
                ("game", text) => {
                    let set = self.set_game(engine, text);
                    self.follow(set)
                }
                ("depth", depth) => {
                    depth.parse().map_or(Ok(()), |depth| engine.set_depth(depth)).map(|()| String::new())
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

impl NBoardServer {
    fn check_position(&self) -> Result<()> {
        self.position_error.clone().map_or(Ok(()), Err)
    }

    /// Notes whether a change of position worked.
    fn follow(&mut self, change: Result<()>) -> Result<String> {
        self.position_error = change.err();
        self.check_position().map(|()| String::new())
    }

    fn set_game(&mut self, engine: &mut dyn Engine, text: &str) -> Result<()> {
        let game = ggf::parse(text)?;
        // GUIs resend the game that is under way, and the player should keep what it knows of it.
        if game.grid != engine.grid() || game.moves.len() < self.record.moves.len() {
            engine.new_game(game.grid)?;
        }
        self.record = GameHistory { start: Some(game.start), moves: Vec::new() };
        self.clocks = game.clocks;
        engine.view(&self.record)?;
        game.moves.into_iter().try_for_each(|(seat, text)| self.play(engine, Some(seat), text))
    }

    /// Plays `MOVE/eval/time`, after a forced pass if that was left out.
    fn play(&mut self, engine: &dyn Engine, seat: Option<Seat>, text: &str) -> Result<()> {
        let mut fields = text.split('/');
        let action = fields.next().and_then(|name| parse_move(engine.grid(), name));
        let action = action.ok_or_else(|| Error::input(format!("`{}` is not a move", excerpt(text))))?;
        let (view, passes) = (engine.view(&self.record)?, action == pass(engine.grid()));
        let Some(mover) = view.to_move else {
            return if passes { Ok(()) } else { Err(Error::input("the game is over")) };
        };
        let seat = seat.unwrap_or(if view.must_pass && !passes { mover.other() } else { mover });
        self.record = self.record.with_turn(engine, seat)?.after(engine, action)?;
        let clock = &mut self.clocks[seat.index()];
        let spent = fields.nth(1).and_then(ggf::parse_time).unwrap_or_default();
        clock.remaining = clock.remaining.map(|left| left.saturating_sub(spent) + clock.increment);
        Ok(())
    }

    /// The move is not played: the GUI sends it back if it wants it.
    fn go(&self, engine: &mut dyn Engine, stop: &Stop) -> Result<String> {
        self.check_position()?;
        let Some(mover) = engine.view(&self.record)?.to_move else { return Ok("=== PA\n".into()) };
        let since = Instant::now();
        let found = engine.search(&self.record, self.clocks[mover.index()], false, stop)?;
        let (name, seconds) = (move_name(engine.grid(), found.action), since.elapsed().as_secs_f64());
        let value = found.value.map_or_else(String::new, |value| format!("{value:.2}"));
        Ok(format!("nodestats {} {seconds:.3}\n=== {name}/{value}/{seconds:.3}\n", found.nodes))
    }

    fn hint(&self, engine: &mut dyn Engine, count: usize, stop: &Stop) -> Result<String> {
        self.check_position()?;
        let since = Instant::now();
        let found = engine.search(&self.record, Time::default(), true, stop)?;
        let depth = if found.exact { "100%".into() } else { found.depth.to_string() };
        let search = |line: &[Action], value: f32| {
            let names: Vec<String> = line.iter().map(|&action| move_name(engine.grid(), action)).collect();
            format!("search {} {value:.2} 0 {depth}\n", names.join("-"))
        };
        let best = if found.pv.is_empty() { &[found.action] } else { &found.pv[..] };
        let mut text = search(best, found.value.unwrap_or(0.0));
        text.extend(found.others.iter().take(count.saturating_sub(1)).map(|&(action, value)| search(&[action], value)));
        Ok(format!("{text}nodestats {} {:.3}\nstatus\n", found.nodes, since.elapsed().as_secs_f64()))
    }
}
