//! One of our players as an engine for another program.

use std::io::{Read, Write};
use std::time::Duration;

use super::Games;
use crate::game::{Action, Game, Grid, Random, Seat};
use crate::players::{Catalog, Clock, Decision, Player, Turn};
use crate::protocol::{Engine, GameHistory, PositionInfo, Protocol, SearchResult, Time, is_exact, serve};
use crate::search::DEEPEST;
use crate::{Error, Result, Spec, Stop};

/// The clock of a game in which only moves are limited.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);
/// The bytes of a limit on memory that are kept for the program and its model.
const PROGRAM_BYTES: usize = 24 << 20;

pub(crate) struct EngineSettings {
    pub protocol: String,
    pub player: String,
    /// By default, the protocol's game at its usual size.
    pub game: Option<String>,
    pub seed: u64,
}

/// Answers the commands on `input` until one says to quit or it closes. The settings are checked
/// before anything is read. After that, a bad command gets the protocol's own error.
pub(crate) fn engine(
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
    let seated = game.seat(&settings.player)?;
    let (exact, random) = (is_exact(&game.spec()), Random::new(settings.seed));
    serve(
        protocol,
        &mut PlayerEngine { games, protocol, grid, exact, player, follows_depth, seated, random, memory: None },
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
    seated: Box<dyn Seated>,
    random: Random,
    /// For the player's tables or tree.
    memory: Option<usize>,
}

impl PlayerEngine<'_> {
    fn rebuild(&mut self, grid: Grid, exact: bool, player: Spec) -> Result<()> {
        let rule = if exact { ",rule=exact" } else { "" };
        let game = self.games.open(&format!("{}:rows={},cols={}{rule}", self.protocol.game(), grid.rows, grid.cols))?;
        self.protocol.board(&game.spec())?;
        self.seated = game.seat(&player.to_string())?;
        (self.grid, self.exact, self.player) = (grid, exact, player);
        Ok(())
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
        self.seated.view(record)
    }

    fn search(&mut self, record: &GameHistory, time: Time, explain: bool, stop: &Stop) -> Result<SearchResult> {
        let Time { remaining, increment, move_limit } = time;
        let clock = Clock { remaining: remaining.unwrap_or(ENDLESS), increment, move_limit };
        let clock = remaining.or(move_limit).map(|_| clock);
        let Decision { action, value, exact, depth, nodes, pv, moves, .. } =
            self.seated.choose(record, (clock, self.memory), explain, &mut self.random, stop)?;
        let others = moves.iter().filter(|other| other.action != action);
        let others = others.filter_map(|other| Some((other.action, other.value?.0))).collect();
        Ok(SearchResult { action, value: value.map(|value| value.0), exact, depth, nodes, pv, others })
    }
}

/// A player and its game, with the game's type erased.
pub(crate) trait Seated {
    fn new_game(&mut self) -> Result<()>;
    fn view(&self, record: &GameHistory) -> Result<PositionInfo>;
    fn choose(
        &mut self,
        record: &GameHistory,
        clock_and_memory: (Option<Clock>, Option<usize>),
        explain: bool,
        random: &mut Random,
        stop: &Stop,
    ) -> Result<Decision>;
}

pub(super) fn seat<G: Game>(catalog: &Catalog<G>, player: &str) -> Result<Box<dyn Seated>> {
    Ok(Box::new(GamePlayer { game: catalog.game().clone(), player: catalog.entrant(player)?.player() }))
}

struct GamePlayer<G: Game> {
    game: G,
    player: Box<dyn Player<G>>,
}

struct Replayed<'a, G: Game> {
    start: G::State,
    history: &'a [Action],
    state: G::State,
}

/// In a game that has no pass, the record's passes only hand over the turn, and so cut the history.
fn replay<'a, G: Game>(game: &G, record: &'a GameHistory) -> Result<Replayed<'a, G>> {
    let mut start = match &record.start {
        Some(position) => game.parse_position(position)?,
        None => game.start(&mut Random::new(0)),
    };
    let (mut state, mut history) = (start.clone(), &record.moves[..]);
    for (index, &action) in record.moves.iter().enumerate() {
        if usize::from(action) == game.actions() && game.null_move_is_sound() {
            game.play_null_move(&mut state);
            (start, history) = (state.clone(), &record.moves[index + 1..]);
        } else {
            let action = game.parse_move(&state, &game.move_name(action))?;
            game.play(&mut state, action);
        }
    }
    Ok(Replayed { start, history, state })
}

impl<G: Game> Seated for GamePlayer<G> {
    fn new_game(&mut self) -> Result<()> {
        self.player.new_game()
    }

    fn view(&self, record: &GameHistory) -> Result<PositionInfo> {
        let (game, mut moves) = (&self.game, Vec::new());
        let state = replay(game, record)?.state;
        game.moves(&state, &mut moves);
        Ok(PositionInfo {
            to_move: game.to_move(&state),
            must_pass: game.pass().is_some_and(|pass| moves == [pass]),
            margin: game.score(&state).margin(Seat::First),
            picture: game.render(&state),
        })
    }

    fn choose(
        &mut self,
        record: &GameHistory,
        (clock, memory): (Option<Clock>, Option<usize>),
        explain: bool,
        random: &mut Random,
        stop: &Stop,
    ) -> Result<Decision> {
        let Replayed { start, history, state } = replay(&self.game, record)?;
        if self.game.to_move(&state).is_none() {
            return Err(Error::input("the game is over"));
        }
        self.player.choose(&Turn { start: &start, history, clock, memory, explain, ..Turn::new(&state, stop) }, random)
    }
}
