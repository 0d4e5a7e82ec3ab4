//! Being a GTP engine.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::{COLUMNS, QUARRY_COLUMNS, SET_UP, parse_colour, parse_vertex, vertex};
use crate::game::{Action, Grid, Seat};
use crate::protocol::server::{Reply, Server, one_line};
use crate::protocol::{Engine, GameHistory, NAME, Time, VERSION, pass, split_word};
use crate::{Error, Result, Stop};

const COMMANDS: [&str; 20] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
    "set_game",
    "list_games",
    SET_UP,
];

#[derive(Default)]
pub(in crate::protocol) struct GtpServer {
    record: GameHistory,
    /// The length of the record before each command that added to it; one may add a pass and a move.
    undo: Vec<usize>,
    /// The clock at the start of a game.
    settings: Option<Clock>,
    clocks: [Option<Clock>; 2],
    /// Whether the controller has sent `set_game`.
    is_quarry: bool,
}

impl Server for GtpServer {
    fn answer(&mut self, engine: &mut dyn Engine, line: &str, stop: &Stop) -> Reply {
        let line = line.split('#').next().unwrap_or("").trim();
        if line.is_empty() {
            return Reply::Say(String::new());
        }
        let (first, rest) = split_word(line);
        let (id, line) = if first.bytes().all(|byte| byte.is_ascii_digit()) { (first, rest) } else { ("", line) };
        let (command, arguments) = split_word(line);
        let response = match self.run(engine, command, &arguments.split_whitespace().collect::<Vec<_>>(), stop) {
            Ok(result) => format!("={id} {result}"),
            Err(error) => format!("?{id} {}", one_line(&error)),
        };
        let response = format!("{}\n\n", response.trim_end_matches('\n'));
        if command == "quit" { Reply::Quit(response) } else { Reply::Say(response) }
    }
}

impl GtpServer {
    fn run(&mut self, engine: &mut dyn Engine, command: &str, arguments: &[&str], stop: &Stop) -> Result<String> {
        Ok(match (command, arguments) {
            ("protocol_version", _) => "2".into(),
            ("name", _) => NAME.into(),
            ("version", _) => VERSION.into(),
            ("known_command", _) => arguments.first().is_some_and(|name| COMMANDS.contains(name)).to_string(),
            ("list_commands", _) => COMMANDS.join("\n"),
            ("list_games", _) => "Othello".into(),
            ("showboard", _) => format!("\n{}", engine.view(&self.record)?.picture),
            ("final_score", _) => final_score(engine, &self.record)?,
            ("genmove" | "reg_genmove", [colour]) => {
                let seat = parse_colour(colour).ok_or_else(syntax_error)?;
                let action = self.choose(engine, seat, command == "genmove", stop)?;
                vertex(engine.grid(), self.columns(), action)
            }
            _ => self.change(engine, command, arguments).map(|()| String::new())?,
        })
    }

    /// The commands that have no output.
    fn change(&mut self, engine: &mut dyn Engine, command: &str, arguments: &[&str]) -> Result<()> {
        let number = |text: &str| text.parse::<u32>().map_err(|_| syntax_error());
        match (command, arguments) {
            ("quit", _) => {}
            ("komi", [komi]) if komi.parse::<f32>().is_ok() => {}
            ("set_game", [game]) if ["othello", "reversi"].contains(&game.to_lowercase().as_str()) => {
                self.is_quarry = true
            }
            ("set_game", [_, ..]) => return Err(Error::input("unsupported game")),
            ("boardsize", [size]) => {
                let size = number(size)? as usize;
                engine.new_game(Grid { rows: size, cols: size }).map_err(|_| Error::input("unacceptable size"))?;
                self.restart(GameHistory::default());
            }
            ("clear_board", _) => {
                engine.new_game(engine.grid())?;
                self.restart(GameHistory::default());
            }
            (SET_UP, [cells, side]) => {
                let side = parse_colour(side).map_or(*side, |seat| ["X", "O"][seat.index()]);
                let record = GameHistory { start: Some(format!("{cells} {side}")), moves: Vec::new() };
                engine.view(&record)?;
                self.restart(record);
            }
            ("play", [colour, cell]) => {
                let seat = parse_colour(colour).ok_or_else(syntax_error)?;
                let action =
                    parse_vertex(engine.grid(), self.columns(), cell).ok_or_else(|| Error::input("illegal move"))?;
                self.play(engine, seat, action).map_err(|_| Error::input("illegal move"))?;
            }
            ("undo", _) => self.record.moves.truncate(self.undo.pop().ok_or_else(|| Error::input("cannot undo"))?),
            ("time_settings", [main, period, moves]) => {
                self.settings = Clock::new(seconds(main)?, seconds(period)?, number(moves)?);
                self.clocks = [self.settings; 2];
            }
            ("time_left", [colour, time, moves]) => {
                let seat = parse_colour(colour).ok_or_else(syntax_error)?;
                let (time, moves) = (seconds(time)?, number(moves)?);
                self.clocks[seat.index()].get_or_insert_default().set(time, moves);
            }
            _ if COMMANDS.contains(&command) => return Err(syntax_error()),
            _ => return Err(Error::input("unknown command")),
        }
        Ok(())
    }

    fn restart(&mut self, record: GameHistory) {
        (self.record, self.undo, self.clocks) = (record, Vec::new(), [self.settings; 2]);
    }

    fn columns(&self) -> &'static [u8] {
        if self.is_quarry { QUARRY_COLUMNS } else { COLUMNS }
    }

    fn play(&mut self, engine: &dyn Engine, seat: Seat, action: Action) -> Result<()> {
        let before = self.record.moves.len();
        // Controllers made for Go end a game with two passes.
        if action != pass(engine.grid()) || engine.view(&self.record)?.to_move.is_some() {
            self.record = self.record.with_turn(engine, seat)?.after(engine, action)?;
        }
        self.undo.push(before);
        Ok(())
    }

    fn choose(&mut self, engine: &mut dyn Engine, seat: Seat, play: bool, stop: &Stop) -> Result<Action> {
        let since = Instant::now();
        let action = if engine.view(&self.record)?.to_move.is_none() {
            pass(engine.grid())
        } else {
            let time = self.clocks[seat.index()].as_ref().map_or_else(Time::default, Clock::time);
            engine.search(&self.record.with_turn(engine, seat)?, time, false, stop)?.action
        };
        if play {
            self.play(engine, seat, action)?;
            self.clocks[seat.index()].iter_mut().for_each(|clock| clock.spend(since.elapsed()));
        }
        Ok(action)
    }
}

fn final_score(engine: &dyn Engine, record: &GameHistory) -> Result<String> {
    let view = engine.view(record)?;
    match (view.to_move, view.margin) {
        (Some(_), _) => Err(Error::input("cannot score")),
        (None, 0) => Ok("0".into()),
        (None, margin) => Ok(format!("{}+{}", if margin > 0 { 'B' } else { 'W' }, margin.abs())),
    }
}

/// The standard asks for whole seconds, but some controllers send fractions.
fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=f64::from(i32::MAX)).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(syntax_error)
}

fn syntax_error() -> Error {
    Error::input("syntax error")
}
