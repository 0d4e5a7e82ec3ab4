//! `external`: another program, over our line protocol, GTP, NBoard or Piskvork.

use std::time::Duration;

use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Clock, Decision, Player, Turn};
use crate::game::{Game, Random, Value};
use crate::input::format_duration;
use crate::protocol::{ExternalEngine, LaunchSettings, Program, Protocol, Request, Time};
use crate::{Error, Result};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "external",
    keys: &["protocol", "cmd", "time", "timeout", "init", "depth", "deterministic"],
    settings: &[],
    seats: &[1, 2],
};

/// Without `timeout=` or a clock, an engine has this long for a move, on top of twice its `time=`.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// How long after its clock has run out an engine is given up on. The referee judges the time.
const OVERTIME: Duration = Duration::from_secs(1);
const NBOARD_DEPTH: u32 = 12;

pub(super) struct Config {
    launch: LaunchSettings,
    limits: Limits,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let (spec, game) = (reader.typed.clone(), reader.game.spec.as_str());
    let missing = |key: &str, fix: &str| spec.error(format!("`{key}` is missing"), fix);
    let protocol =
        spec.text("protocol").ok_or_else(|| missing("protocol", "add protocol=line, gtp, nboard or piskvork"))?;
    let protocol = Protocol::parse(protocol)?;
    reader.show("protocol", protocol.name());
    let grid = protocol.board(game)?;
    let command = reader.text("cmd").ok_or_else(|| missing("cmd", "add cmd=\"PROGRAM ARGUMENTS\""))?;
    let program = Program::find(&command).map_err(|error| spec.bad_value("cmd", error))?;

    let depth = match (protocol, spec.text("depth")) {
        (Protocol::NBoard, _) => reader.number("depth", 1..=100, NBOARD_DEPTH)?,
        (_, None) => 0,
        (_, Some(_)) => {
            return Err(spec.error("only nboard has `depth`", "use the engine's own options in cmd or init"));
        }
    };
    // GTP counts whole seconds, and results should show the time that the engine really had.
    let whole = |time: Duration| Duration::from_secs(time.as_secs_f64().ceil() as u64);
    let time = spec.duration("time")?.map(|time| if protocol == Protocol::Gtp { whole(time) } else { time });
    let timeout = spec.duration("timeout")?;
    for (key, duration) in [("time", time), ("timeout", timeout)] {
        duration.inspect(|&duration| reader.show(key, format_duration(duration)));
    }
    let init = reader.text("init").unwrap_or_default();
    let init = init.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    reader.read_deterministic()?;
    let launch = LaunchSettings { protocol, program, game: game.into(), grid, depth, init };
    Ok(Config { launch, limits: Limits { time, timeout } })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        External { game: game.clone(), engine: ExternalEngine::new(self.launch.clone()), limits: self.limits }
    }
}

#[derive(Clone, Copy)]
struct Limits {
    time: Option<Duration>,
    timeout: Option<Duration>,
}

impl Limits {
    /// What the engine is told, and how long we wait for it.
    fn for_turn(self, clock: Option<Clock>) -> (Time, Duration) {
        let Some(clock) = clock else {
            let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT + 2 * self.time.unwrap_or_default());
            return (Time { move_limit: self.time, ..Time::default() }, timeout);
        };
        let move_limit = self.time.into_iter().chain(clock.move_limit).min();
        let flag_fall = Duration::from_secs(clock.remaining.saturating_add(OVERTIME).as_secs_f64().ceil() as u64);
        let time = Time { remaining: Some(clock.remaining), increment: clock.increment, move_limit };
        (time, self.timeout.map_or(flag_fall, |timeout| timeout.min(flag_fall)))
    }
}

struct External<G> {
    game: G,
    engine: ExternalEngine,
    limits: Limits,
}

impl<G: Game> Player<G> for External<G> {
    fn new_game(&mut self) -> Result<()> {
        self.engine.new_game()
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        turn.stop.check()?;
        let (game, mut legal) = (&self.game, Vec::new());
        let mover = |state| game.to_move(state).ok_or_else(|| Error::input("the game is over"));
        game.moves(turn.state, &mut legal);
        // Engines differ on whether they may be asked to pass, so they are only told of it later.
        if let Some(pass) = game.pass().filter(|&pass| legal == [pass]) {
            return Ok(Decision::unexplained(pass, turn.explain));
        }
        let (mut state, mut plies) = (turn.start.clone(), Vec::new());
        for &action in turn.history {
            plies.extend(game.to_move(&state).map(|seat| (seat, action)));
            game.play(&mut state, action);
        }
        let (time, timeout) = self.limits.for_turn(turn.clock);
        let (start, position) = (game.position(turn.start), game.position(turn.state));
        let named = legal.iter().map(|&action| (action, game.move_name(action))).collect();
        let request = Request { start, plies, position, mover: mover(turn.state)?, legal: named, time };
        let answer = self.engine.ask(request, timeout, turn.stop)?;
        if !legal.contains(&answer.action) {
            return Err(Error::failed(format!("the engine played the illegal move {}", game.move_name(answer.action))));
        }
        let decision = Decision::unexplained(answer.action, turn.explain);
        Ok(Decision { value: answer.value.map(Value), nodes: answer.nodes, ..decision })
    }
}
