//! The only code of the arena that is compiled for each game: a board with its players, behind a
//! trait that hides the game's type.

use std::sync::Arc;

use crate::game::{
    Action, Diagram, Game, OpeningRule, Random, Score, Seat, Symmetry, Unit, parse_moves, random_opening,
};
use crate::players::{Catalog, Clock, Decision, Entrant, Player, Turn};
use crate::{Result, Spec, Stop};

/// A game, with the players that specs may name in it.
pub(crate) trait ArenaGame: Send + Sync {
    fn profile(&self) -> Profile;

    /// Checks the specs and loads what they name. The boards' players are in the same order.
    fn enter(&self, specs: &[String], clocked: bool) -> Result<Roster>;
}

pub(crate) struct Profile {
    pub spec: String,
    pub players: usize,
    pub has_solver: bool,
    pub opening_rule: OpeningRule,
    pub symmetries: Vec<Symmetry>,
    /// What the values of the `handcrafted` evaluation mean, if there is one.
    pub handcrafted_unit: Option<Unit>,
}

/// Checked players, and a function that makes each thread's own copies of them.
pub(crate) struct Roster {
    pub entries: Vec<Entry>,
    pub new_board: Box<dyn Fn() -> Box<dyn MatchBoard> + Send + Sync>,
}

pub(crate) struct Entry {
    pub spec: String,
    pub name: String,
    pub deterministic: bool,
    /// Whether its spec says that it has chance of its own, which the referee cannot see.
    pub own_chance: bool,
}

/// One thread's game in progress, and its players.
pub(crate) trait MatchBoard: Send {
    /// Begins a game from a start that the rules draw.
    fn start(&mut self, random: &mut Random);
    /// Begins a game from a position.
    fn start_at(&mut self, position: &str) -> Result<()>;
    /// Plays a random opening in a game that has just begun.
    fn play_opening(&mut self, plies: usize, random: &mut Random);
    fn play_list(&mut self, moves: &str) -> Result<()>;
    /// Plays a move if it is legal, and says whether it was.
    fn try_play(&mut self, action: Action) -> bool;

    fn history(&self) -> &[Action];
    fn to_move(&self) -> Option<Seat>;
    fn legal(&mut self) -> &[Action];
    fn remaining(&self) -> Option<usize>;
    fn score(&self) -> Score;
    fn forfeit_points(&self) -> i32;
    fn position(&self) -> String;
    fn diagram(&self) -> Option<Diagram>;
    fn key(&self) -> u64;
    fn observation(&self) -> Vec<f32>;
    /// A move's name, or its number if the game has no such move.
    fn move_name(&self, action: Action) -> String;

    fn new_game(&mut self, player: usize) -> Result<()>;
    fn choose(&mut self, player: usize, clock: Option<Clock>, random: &mut Random, stop: &Stop) -> Result<Decision>;
}

impl<G: Game> ArenaGame for Catalog<G> {
    fn profile(&self) -> Profile {
        let game = self.game();
        Profile {
            spec: game.spec(),
            players: game.players(),
            has_solver: game.solver().is_some(),
            opening_rule: game.opening_rule(),
            symmetries: game.symmetries(),
            handcrafted_unit: game.heuristic("handcrafted").map(|evaluator| evaluator.unit()),
        }
    }

    fn enter(&self, specs: &[String], clocked: bool) -> Result<Roster> {
        let mut catalog = self.clone();
        if clocked {
            catalog.expect_clock();
        }
        let (mut entrants, mut entries) = (Vec::new(), Vec::new());
        for spec in specs {
            let entrant = catalog.entrant(spec)?;
            let (spec, name) = (entrant.spec().into(), entrant.name().into());
            let own_chance = Spec::parse("player", entrant.spec())?.switch("deterministic")? == Some(false);
            entries.push(Entry { spec, name, deterministic: entrant.is_deterministic(), own_chance });
            entrants.push(entrant);
        }
        let (game, entrants) = (self.game().clone(), Arc::new(entrants));
        Ok(Roster { entries, new_board: Box::new(move || Box::new(TypedBoard::new(game.clone(), entrants.clone()))) })
    }
}

struct TypedBoard<G: Game> {
    game: G,
    entrants: Arc<Vec<Entrant<G>>>,
    /// Made on first use, since a player may hold a large table or a process.
    players: Vec<Option<Box<dyn Player<G>>>>,
    start: G::State,
    state: G::State,
    history: Vec<Action>,
    legal: Vec<Action>,
}

impl<G: Game> TypedBoard<G> {
    fn new(game: G, entrants: Arc<Vec<Entrant<G>>>) -> Self {
        let start = game.start(&mut Random::new(0));
        let players = entrants.iter().map(|_| None).collect();
        Self { game, entrants, players, state: start.clone(), start, history: Vec::new(), legal: Vec::new() }
    }

    fn begin(&mut self, start: G::State) {
        self.state = start.clone();
        self.start = start;
        self.history.clear();
    }
}

impl<G: Game> MatchBoard for TypedBoard<G> {
    fn start(&mut self, random: &mut Random) {
        self.begin(self.game.start(random));
    }

    fn start_at(&mut self, position: &str) -> Result<()> {
        self.begin(self.game.parse_position(position)?);
        Ok(())
    }

    fn play_opening(&mut self, plies: usize, random: &mut Random) {
        (self.state, self.history) = random_opening(&self.game, &self.start, plies, random);
    }

    fn play_list(&mut self, moves: &str) -> Result<()> {
        self.history.extend(parse_moves(&self.game, &mut self.state, moves)?);
        Ok(())
    }

    fn try_play(&mut self, action: Action) -> bool {
        let legal = self.legal().contains(&action);
        if legal {
            self.game.play(&mut self.state, action);
            self.history.push(action);
        }
        legal
    }

    fn history(&self) -> &[Action] {
        &self.history
    }

    fn to_move(&self) -> Option<Seat> {
        self.game.to_move(&self.state)
    }

    fn legal(&mut self) -> &[Action] {
        self.game.moves(&self.state, &mut self.legal);
        &self.legal
    }

    fn remaining(&self) -> Option<usize> {
        self.game.remaining(&self.state)
    }

    fn score(&self) -> Score {
        self.game.score(&self.state)
    }

    fn forfeit_points(&self) -> i32 {
        self.game.forfeit_points(&self.state)
    }

    fn position(&self) -> String {
        self.game.position(&self.state)
    }

    fn diagram(&self) -> Option<Diagram> {
        self.game.diagram(&self.state)
    }

    fn key(&self) -> u64 {
        self.game.key(&self.state)
    }

    fn observation(&self) -> Vec<f32> {
        let mut observation = vec![0.0; self.game.observation_shape().iter().product()];
        self.game.observe(&self.state, &mut observation);
        observation
    }

    fn move_name(&self, action: Action) -> String {
        if usize::from(action) < self.game.actions() { self.game.move_name(action) } else { action.to_string() }
    }

    fn new_game(&mut self, player: usize) -> Result<()> {
        self.players[player].get_or_insert_with(|| self.entrants[player].player()).new_game()
    }

    fn choose(&mut self, player: usize, clock: Option<Clock>, random: &mut Random, stop: &Stop) -> Result<Decision> {
        let turn = Turn { start: &self.start, history: &self.history, clock, ..Turn::new(&self.state, stop) };
        self.players[player].get_or_insert_with(|| self.entrants[player].player()).choose(&turn, random)
    }
}
