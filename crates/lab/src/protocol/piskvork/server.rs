//! Being a Piskvork engine.

use std::time::{Duration, Instant};

use super::{UNLIMITED_MILLIS, parse_pair, parse_point, point};
use crate::game::{Action, Grid};
use crate::input::excerpt;
use crate::protocol::server::{Reply, Server, one_line};
use crate::protocol::{Engine, GameHistory, NAME, Time, VERSION, pass, split_word};
use crate::{Error, Result, Stop};

#[derive(Default)]
pub(in crate::protocol) struct PiskvorkServer {
    stones: Stones,
    /// The stones of a `BOARD` command so far, or its first fault, until `DONE`.
    incoming: Option<Result<Stones>>,
    /// The value of `INFO rule`.
    rule: Option<String>,
    move_limit: Option<Duration>,
    /// `timeout_match`, where zero is no limit.
    match_limit: Option<Duration>,
    time_left: Option<Duration>,
    /// `max_memory` in bytes, unless that is zero, which is no limit.
    memory: Option<usize>,
}

/// The protocol says only whose each stone is, and not its colour.
#[derive(Clone, Default)]
struct Stones {
    own: Vec<Action>,
    opponent: Vec<Action>,
}

impl Stones {
    fn free_cell(&self, grid: Grid, text: &str) -> Result<Action> {
        match parse_point(grid, text) {
            Some(cell) if !self.own.contains(&cell) && !self.opponent.contains(&cell) => Ok(cell),
            Some(_) => Err(Error::input(format!("{text} is occupied"))),
            None => Err(Error::input(format!("`{}` is not X,Y on a {}x{} board", excerpt(text), grid.cols, grid.rows))),
        }
    }

    /// Adds a line of a `BOARD` command.
    fn with_line(mut self, grid: Grid, line: &str) -> Result<Self> {
        match line.rsplit_once(',').map(|(text, field)| (text, field.trim())) {
            Some((text, "1")) => self.own.push(self.free_cell(grid, text)?),
            Some((text, "2")) => self.opponent.push(self.free_cell(grid, text)?),
            _ => return Err(Error::input(format!("`{}` is not X,Y,1 or X,Y,2", excerpt(line)))),
        }
        Ok(self)
    }

    /// A game that leads here with us to move. In a composed position, the side with too few stones passes.
    fn record(&self, grid: Grid) -> GameHistory {
        let we_began = self.own.len() >= self.opponent.len();
        let (first, second) = if we_began { (&self.own, &self.opponent) } else { (&self.opponent, &self.own) };
        if self.opponent.len().wrapping_sub(self.own.len()) <= 1 {
            // Played in the order that they came, the stones of an overline could first make a five.
            let mut cells = vec!['-'; grid.cells()];
            for (stones, symbol) in [(first, 'X'), (second, 'O')] {
                stones.iter().for_each(|&cell| cells[usize::from(cell)] = symbol);
            }
            cells.extend([' ', if we_began { 'X' } else { 'O' }]);
            return GameHistory { start: Some(String::from_iter(cells)), moves: Vec::new() };
        }
        let plies = 2 * first.len() - usize::from(!we_began);
        let stone = |ply: usize| [first, second][ply % 2].get(ply / 2).copied().unwrap_or(pass(grid));
        GameHistory { start: None, moves: (0..plies).map(stone).collect() }
    }
}

impl Server for PiskvorkServer {
    fn answer(&mut self, engine: &mut dyn Engine, line: &str, stop: &Stop) -> Reply {
        let (command, rest) = split_word(line);
        let command = command.to_ascii_uppercase();
        if command == "END" {
            return Reply::Quit(String::new());
        }
        let said = match self.incoming.take() {
            Some(stones) if command == "DONE" => stones.and_then(|stones| self.choose(engine, stones, stop)),
            Some(stones) => {
                self.incoming = Some(stones.and_then(|stones| stones.with_line(engine.grid(), line)));
                Ok(String::new())
            }
            None => self.run(engine, &command, rest, stop),
        };
        Reply::Say(match said {
            Ok(text) if !text.is_empty() => text + "\n",
            Ok(_) | Err(Error::Interrupted) => String::new(),
            Err(error) => format!("ERROR {}\n", one_line(&error)),
        })
    }
}

impl PiskvorkServer {
    fn run(&mut self, engine: &mut dyn Engine, command: &str, rest: &str, stop: &Stop) -> Result<String> {
        let grid = engine.grid();
        match command {
            "ABOUT" => Ok(format!("name=\"{NAME}\", version=\"{VERSION}\"")),
            "START" => self.start(engine, rest.parse().ok().map(|size| Grid { rows: size, cols: size })),
            "RECTSTART" => {
                let grid = |(x, y): (i64, i64)| Some(Grid { rows: y.try_into().ok()?, cols: x.try_into().ok()? });
                self.start(engine, parse_pair(rest).and_then(grid))
            }
            "RESTART" => self.start(engine, Some(grid)),
            "INFO" => {
                self.note(rest);
                Ok(String::new())
            }
            "BEGIN" => self.choose(engine, Stones::default(), stop),
            "TURN" => {
                let mut stones = self.stones.clone();
                stones.opponent.push(stones.free_cell(grid, rest)?);
                self.choose(engine, stones, stop)
            }
            "BOARD" => {
                self.incoming = Some(Ok(Stones::default()));
                Ok(String::new())
            }
            "SWAP2BOARD" => {
                self.incoming = Some(Err(Error::input("the swap2 opening is not supported")));
                Ok(String::new())
            }
            "TAKEBACK" => {
                let cell = parse_point(grid, rest);
                for stones in [&mut self.stones.own, &mut self.stones.opponent] {
                    if let Some(index) = stones.iter().position(|&stone| Some(stone) == cell) {
                        stones.remove(index);
                        return Ok("OK".into());
                    }
                }
                Err(Error::input(format!("there is no stone at `{}`", excerpt(rest))))
            }
            _ => Ok(format!("UNKNOWN command {}", excerpt(command))),
        }
    }

    fn start(&mut self, engine: &mut dyn Engine, grid: Option<Grid>) -> Result<String> {
        engine.new_game(grid.ok_or_else(|| Error::input("expected START SIZE or RECTSTART WIDTH,HEIGHT"))?)?;
        self.stones = Stones::default();
        self.time_left = self.match_limit.or(self.time_left);
        Ok("OK".into())
    }

    /// `INFO` gets no answer, so a rule that we cannot play is refused at the next move.
    fn note(&mut self, info: &str) {
        let (key, value) = split_word(info);
        // Time left may be negative.
        let millis = value.parse::<i64>().ok().map(|millis| (millis.max(0) as u64).min(UNLIMITED_MILLIS));
        match (key.to_ascii_lowercase().as_str(), millis.map(Duration::from_millis)) {
            ("rule", _) => self.rule = Some(excerpt(value)),
            ("max_memory", _) => self.memory = value.parse().ok().filter(|&bytes| bytes > 0),
            ("timeout_turn", Some(time)) => self.move_limit = Some(time),
            ("timeout_match", Some(time)) => (self.match_limit, self.time_left) = (Some(time), Some(time)),
            ("time_left", Some(time)) => self.time_left = Some(time),
            _ => {}
        }
    }

    /// Moves among `stones`, which become the board only if that works.
    fn choose(&mut self, engine: &mut dyn Engine, mut stones: Stones, stop: &Stop) -> Result<String> {
        let since = Instant::now();
        if let Some(rule) = &self.rule {
            let Ok(number @ (0 | 1)) = rule.parse::<u32>() else {
                return Err(Error::input(format!(
                    "rule {rule} is not supported; use 0 (freestyle) or 1 (exactly five)"
                )));
            };
            engine.set_exact(number == 1)?;
        }
        let unlimited = self.match_limit == Some(Duration::ZERO);
        let remaining = self.time_left.filter(|&left| !unlimited && left < Duration::from_millis(UNLIMITED_MILLIS));
        engine.set_memory(self.memory);
        // A new rule's tables have taken some of the time.
        let left = |time: Duration| time.saturating_sub(since.elapsed());
        let time = Time { remaining: remaining.map(left), move_limit: self.move_limit.map(left), ..Time::default() };
        let action = engine.search(&stones.record(engine.grid()), time, false, stop)?.action;
        stones.own.push(action);
        self.stones = stones;
        self.time_left = remaining.map(|left| left.saturating_sub(since.elapsed()));
        Ok(point(engine.grid(), action))
    }
}
