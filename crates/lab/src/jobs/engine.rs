//! One of our players as an engine for another program.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use super::Games;
use crate::dynamic::{DynGame, DynPlayer, DynState, TurnOptions};
use crate::game::{Grid, Random, Seat};
use crate::players::{Clock, DEEPEST, Decision};
use crate::protocol::{Engine, GameHistory, PositionInfo, Protocol, SearchResult, Time, is_exact, serve};
use crate::{Error, Result, Spec, Stop};

/// The clock of a game in which only moves are limited.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);
/// The bytes of a limit on memory that are kept for the program and its model.
const PROGRAM_BYTES: usize = 24 << 20;

pub struct EngineSettings {
    pub protocol: String,
    pub player: String,
    /// By default, the protocol's game at its usual size.
    pub game: Option<String>,
    pub seed: u64,
}

/// Answers the commands on `input` until one says to quit or it closes. The settings are checked
/// before anything is read. After that, a bad command gets the protocol's own error.
pub fn engine(
    games: &Games,
    settings: &EngineSettings,
    input: Box<dyn Read + Send>,
    output: &mut dyn Write,
) -> Result<()> {
    let protocol = Protocol::parse(&settings.protocol)?;
    let game = games.open(settings.game.as_deref().unwrap_or(protocol.game()))?;
    let grid = protocol.board(&game.spec())?;
    let spec = Spec::parse("game", &game.spec())?;
    if spec.text("start").is_some_and(|start| start != "regular") {
        return Err(spec.bad_value("start", "leave it out, since the other side chooses the opening"));
    }
    let player = Spec::parse("player", &settings.player)?;
    if player.name() == "human" {
        return Err(Error::input("`human` cannot be an engine, whose input is the protocol; choose another player"));
    }
    let follows_depth = ["alphabeta", "minimax"].contains(&player.name())
        && ["depth", "nodes", "time"].iter().all(|key| player.text(key).is_none());
    let seated = (game.entrant(&settings.player, false)?.player)();
    let (exact, random) = (is_exact(&game.spec()), Random::new(settings.seed));
    serve(
        protocol,
        &mut PlayerEngine { games, protocol, grid, exact, player, follows_depth, game, seated, random, memory: None },
        input,
        output,
    )
}

/// A player as an engine. It is built again whenever the other side changes the board.
struct PlayerEngine<'a> {
    games: &'a Games,
    protocol: Protocol,
    grid: Grid,
    exact: bool,
    player: Spec,
    /// Whether the player searches to a depth, and its spec leaves the budget open.
    follows_depth: bool,
    game: Arc<dyn DynGame>,
    seated: Box<dyn DynPlayer>,
    random: Random,
    /// For the player's tables or tree.
    memory: Option<usize>,
}

impl PlayerEngine<'_> {
    fn rebuild(&mut self, grid: Grid, exact: bool, player: Spec) -> Result<()> {
        let rule = if exact { ",rule=exact" } else { "" };
        let game = self.games.open(&format!("{}:rows={},cols={}{rule}", self.protocol.game(), grid.rows, grid.cols))?;
        self.protocol.board(&game.spec())?;
        self.seated = (game.entrant(&player.to_string(), false)?.player)();
        (self.game, self.grid, self.exact, self.player) = (game, grid, exact, player);
        Ok(())
    }

    /// In a game that has no pass, the record's passes only hand over the turn, and so cut the history.
    fn replay(&self, record: &GameHistory) -> Result<Box<dyn DynState>> {
        let mut state = self.game.start();
        record.start.iter().try_for_each(|position| state.reset_to(position))?;
        for &action in &record.moves {
            if !(usize::from(action) == self.game.facts().actions && state.try_null_move()) {
                state.step(state.parse_move(&self.game.move_name(action))?)?;
            }
        }
        Ok(state)
    }
}

impl Engine for PlayerEngine<'_> {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn new_game(&mut self, grid: Grid) -> Result<()> {
        if grid == self.grid { self.seated.new_game() } else { self.rebuild(grid, self.exact, self.player.clone()) }
    }

    fn set_exact(&mut self, exact: bool) -> Result<()> {
        if exact == self.exact { Ok(()) } else { self.rebuild(self.grid, exact, self.player.clone()) }
    }

    fn set_depth(&mut self, depth: u32) -> Result<()> {
        let mut player = self.player.clone();
        player.set("depth", depth.clamp(1, DEEPEST));
        if self.follows_depth && player != self.player { self.rebuild(self.grid, self.exact, player) } else { Ok(()) }
    }

    fn set_memory(&mut self, bytes: Option<usize>) {
        self.memory = bytes.map(|bytes| bytes.saturating_sub(PROGRAM_BYTES));
    }

    fn view(&self, record: &GameHistory) -> Result<PositionInfo> {
        let state = self.replay(record)?;
        Ok(PositionInfo {
            to_move: state.to_move(),
            must_pass: self.game.facts().pass.is_some_and(|pass| state.moves() == [pass]),
            margin: state.score().margin(Seat::First),
            picture: state.render(),
        })
    }

    fn search(&mut self, record: &GameHistory, time: Time, explain: bool, stop: &Stop) -> Result<SearchResult> {
        let Time { remaining, increment, move_limit } = time;
        let clock = Clock { remaining: remaining.unwrap_or(ENDLESS), increment, move_limit };
        let clock = remaining.or(move_limit).map(|_| clock);
        let (state, turn) = (self.replay(record)?, TurnOptions { clock, explain, memory: self.memory });
        let Decision { action, value, exact, depth, nodes, pv, moves, .. } =
            self.seated.choose(&*state, turn, &mut self.random, stop)?;
        let others = moves.iter().filter(|other| other.action != action);
        let others = others.filter_map(|other| Some((other.action, other.value?.0))).collect();
        Ok(SearchResult { action, value: value.map(|value| value.0), exact, depth, nodes, pv, others })
    }
}
