//! `perfect`: exact play, by the game's own rule or solver if it has one.

use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::{Decision, MoveReport, Player, Turn};
use crate::game::{Action, Game, Random, Solver, Unit, Value};
use crate::model::Model;
use crate::search::{Budget, Deadline, Meter, best_solver, solve_move, with_helpers};
use crate::{Error, Result, Stop};

pub(super) const ABOUT: AboutPlayer =
    AboutPlayer { name: "perfect", keys: &["nodes", "time", "threads"], settings: &[], seats: &[1, 2] };

/// Explaining may take this many nodes, and one part in `EXPLAINING_PARTS` of the solve's besides.
/// Solving every move exactly can cost many times what the best one did.
const EXPLAINING_NODES: u64 = 8_000_000;
const EXPLAINING_PARTS: u64 = 16;
/// Setting up a table takes time, so the solver gets at most this many bytes for each microsecond.
const BYTES_PER_MICROSECOND: u128 = 64;

pub(super) struct Config {
    cap: Budget,
    model: Option<Model>,
    threads: usize,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let cap = reader.pace(Budget::default())?.budget;
    // It only orders the moves, so where no shipped model fits, the result is the same.
    let model = reader.game.has_solver.then(|| reader.game.game.open_model("learned").ok()).flatten();
    let threads = reader.threads()?;
    reader.deterministic = threads == 1;
    Ok(Config { cap, model, threads })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let mut solver = best_solver(game);
        let mut helpers: Vec<_> = (1..self.threads).filter_map(|_| solver.fork()).collect();
        for solver in helpers.iter_mut().chain([&mut solver]) {
            if let Some(guide) = self.model.as_ref().and_then(|model| model.guide(game).ok()) {
                solver.order_by(guide);
            }
        }
        Perfect { game: game.clone(), solver, helpers, cap: self.cap }
    }
}

struct Perfect<G: Game> {
    game: G,
    solver: Box<dyn Solver<G>>,
    /// The solvers of the other threads, which fill this one's table.
    helpers: Vec<Box<dyn Solver<G>>>,
    cap: Budget,
}

impl<G: Game> Perfect<G> {
    /// Adds as much of the line, and as many of the other moves' values, as `EXPLAINING_NODES` allows.
    fn explain(&mut self, turn: &Turn<'_, G>, deadline: Deadline, decision: &mut Decision) {
        let nodes = (EXPLAINING_NODES + decision.nodes / EXPLAINING_PARTS)
            .min(self.cap.nodes.map_or(u64::MAX, |cap| cap.saturating_sub(decision.nodes)));
        let mut meter = Meter::new(&Budget::nodes(nodes).until(deadline), turn.stop);
        let (mut state, mut next) = (turn.state.clone(), Some(decision.action));
        while let Some(action) = next {
            decision.pv.push(action);
            self.game.play(&mut state, action);
            let solution =
                self.game.to_move(&state).and_then(|_| self.solver.solve(&state, &mut |nodes| meter.spend(nodes)));
            next = solution.map(|solution| solution.best);
        }
        let mut moves = Vec::new();
        self.game.moves(turn.state, &mut moves);
        let mut value = |action: Action| {
            let margin =
                meter.look().then(|| solve_move(&self.game, self.solver.as_mut(), turn.state, action, &mut meter));
            margin.flatten().map(|margin| Value(margin as f32))
        };
        for action in moves {
            let value = if action == decision.action { decision.value } else { value(action) };
            decision.moves.push(MoveReport { action, value, exact: value.is_some(), ..MoveReport::default() });
        }
        decision.moves.sort_by(MoveReport::by_value);
        decision.moves.sort_by_key(|report| report.action != decision.action);
    }
}

impl<G: Game> Player<G> for Perfect<G> {
    fn new_game(&mut self) -> Result<()> {
        self.helpers.iter_mut().chain([&mut self.solver]).for_each(|solver| solver.forget());
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let on_clock = turn.clock.map(|clock| clock.remaining.min(clock.move_limit.unwrap_or(clock.remaining)));
        let cap = Budget { time: self.cap.time.into_iter().chain(on_clock).min(), ..self.cap };
        let (deadline, cap) = (Deadline::after(cap.time), cap.for_each_of(self.helpers.len() + 1));
        let affordable = cap.time.and_then(|time| (time.as_micros() * BYTES_PER_MICROSECOND).try_into().ok());
        self.solver.limit_memory(turn.memory.into_iter().chain(affordable).min().unwrap_or(usize::MAX));
        let solve = |solver: &mut Box<dyn Solver<G>>, stop: &Stop| {
            let mut meter = Meter::new(&cap, stop);
            (solver.solve(turn.state, &mut |nodes| meter.spend(nodes)), meter.nodes())
        };
        let ((solution, nodes), helped) =
            with_helpers(&mut self.helpers, &solve, || solve(&mut self.solver, turn.stop));
        let nodes = nodes + helped.iter().map(|(_, nodes)| nodes).sum::<u64>();
        turn.stop.check()?;
        let solution = solution.ok_or_else(|| too_large(nodes))?;
        let depth = self.game.remaining(turn.state).unwrap_or(0) as u32;
        let value = Some(Value(solution.margin as f32));
        let mut decision = Decision { value, exact: true, depth, nodes, ..Decision::new(solution.best) };
        decision.unit = Some(Unit::Margin { scale: 1.0 });
        if turn.explain {
            self.explain(turn, deadline, &mut decision);
        }
        turn.stop.check()?;
        Ok(decision)
    }
}

fn too_large(nodes: u64) -> Error {
    Error::input(format!(
        "`perfect` reached its limit after {nodes} nodes without solving the position; allow it more `time=` or \
         `nodes=`, use a smaller board or a later position, or use a player that estimates, such as `mcts`"
    ))
}
