//! `alphabeta`: alpha-beta search, with a switch for each technique.

use std::time::Duration;

use super::guides::{self, EVAL, PRIORS, Source, Sources};
use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::Result;
use crate::game::{Game, Random, Unit};
use crate::search::{AlphaBeta, Budget, Deadline, SearchResult, Switches};

pub(super) const ABOUT: AboutPlayer = AboutPlayer {
    name: "alphabeta",
    keys: &[
        "depth",
        "nodes",
        "time",
        "eval",
        "model",
        "tt",
        "ordering",
        "quiescence",
        "nullmove",
        "selective",
        "probcut",
        "threats",
        "solve",
        "radius",
        "threads",
    ],
    summary: "alpha-beta search with iterative deepening, a transposition table and move ordering",
    seats: &[2],
};

/// Against time, the least depth at which a prior saves more than it costs: where positions have a few
/// moves, and where they have so many that a radius limits them.
const TIMED_PRIORS_FROM: [i32; 2] = [4, 2];
/// To explain a move, one part in this many of the time goes to its line and to the other moves.
const EXPLAINING_PARTS: u32 = 3;
const MOST_SOLVED: usize = 10_000;
/// `solve=auto` solves this many plies in a millisecond, and one more for each `SOLVE_GROWTH` times that.
const SOLVED_IN_A_MILLISECOND: f64 = 11.5;
const SOLVE_GROWTH: f64 = 2.5;

/// How the player searches: either against time, or to a depth or a number of nodes.
#[derive(Clone, Copy)]
struct Tuning {
    switches: Switches,
    /// Whether `switches.solve` follows the time of each move.
    auto_solve: bool,
    /// The least depth at which priors order the moves.
    priors_from: i32,
}

/// What the defaults depend on.
#[derive(Clone, Copy)]
struct Defaults {
    against_time: Switches,
    has_solver: bool,
    has_radius: bool,
    learned: bool,
    radius: usize,
}

impl Tuning {
    fn read(settings: &Settings, defaults: Defaults, timed: bool) -> Result<Self> {
        let spec = &settings.typed;
        let switch = |key: &str, default: bool| spec.switch(key).map(|on| on.unwrap_or(default));
        let auto_solve =
            spec.text("solve").map_or(timed && defaults.has_solver, |text| text.eq_ignore_ascii_case("auto"));
        let switches = Switches {
            tt: switch("tt", true)?,
            ordering: switch("ordering", true)?,
            quiescence: switch("quiescence", false)?,
            nullmove: switch("nullmove", timed)? && defaults.against_time.nullmove,
            selective: switch("selective", timed)?,
            probcut: switch("probcut", timed)?,
            threats: switch("threats", timed)? && defaults.against_time.threats,
            solve: if auto_solve { 0 } else { spec.number("solve", 0..=MOST_SOLVED)?.unwrap_or(0) },
            radius: defaults.radius,
        };
        let priors_from = match (defaults.learned, timed, spec.text("model")) {
            (true, true, _) => TIMED_PRIORS_FROM[usize::from(defaults.has_radius)],
            (true, false, Some(_)) => 1,
            _ => i32::MAX,
        };
        Ok(Self { switches, auto_solve, priors_from })
    }

    fn show(&self, settings: &mut Settings) {
        let Switches { tt, ordering, quiescence, nullmove, selective, probcut, threats, solve, .. } = self.switches;
        let names = ["tt", "ordering", "quiescence", "nullmove", "selective"];
        for (name, on) in names.into_iter().zip([tt, ordering, quiescence, nullmove, selective]) {
            settings.show_switch(name, on);
        }
        settings.show("solve", if self.auto_solve { "auto".into() } else { solve.to_string() });
        // These two are left out while they are off by default, so that stored specs stay as they were.
        for (name, on) in [("probcut", probcut), ("threats", threats)] {
            if on || settings.typed.text(name).is_some() {
                settings.show_switch(name, on);
            }
        }
    }

    fn switches_for(&self, time: Option<Duration>) -> Switches {
        let solve = time.filter(|_| self.auto_solve).map_or(self.switches.solve, |time| {
            (SOLVED_IN_A_MILLISECOND + (time.as_secs_f64() * 1e3).log(SOLVE_GROWTH)) as usize
        });
        Switches { solve, ..self.switches }
    }
}

pub(super) fn read<G: Game>(game: &G, settings: &mut Settings) -> Result<Recipe<G>> {
    let pace = settings.pace(Budget::depth(4))?;
    let Sources { value, .. } = guides::read(game, settings, Some(EVAL), None)?;
    // `model=` orders the moves even where `eval=` overrides its value.
    let priors = match (settings.typed.text("model"), settings.typed.text("eval")) {
        (Some(_), Some(_)) => guides::read(game, settings, None, Some(PRIORS))?.priors,
        _ => value.clone().filter(|value| value.has_own_prior()),
    };
    let defaults = Defaults {
        against_time: Switches::against_time(game),
        has_solver: game.solver().is_some(),
        has_radius: game.has_radius(),
        learned: priors.is_some(),
        radius: settings.radius(game.has_radius(), Switches::default().radius)?,
    };
    let mut tunings = [Tuning::read(settings, defaults, false)?, Tuning::read(settings, defaults, true)?];
    let (timed, may_be_timed) = (settings.is_timed(&pace), pace.is_timed(true));
    let priors = priors.filter(|_| tunings[usize::from(may_be_timed)].priors_from < i32::MAX);
    let (game, sources) = (game.clone(), Sources { value, priors });
    let needs_fit = tunings[usize::from(may_be_timed)].switches.probcut;
    let fit = if needs_fit { super::probcut::find(&game, &sources, tunings[0].switches.probcut, timed)? } else { None };
    tunings.iter_mut().for_each(|tuning| tuning.switches.probcut &= fit.is_some());
    tunings[usize::from(timed)].show(settings);
    let threads = settings.threads()?;
    Ok(Recipe::new(pace.repeats() && threads == 1, move || {
        let mut search = AlphaBeta::new(game.clone(), sources.guidance(&game), tunings[0].switches);
        (1..threads).for_each(|_| search.add_helper(sources.guidance(&game)));
        search.fit = fit.clone();
        AlphaBetaPlayer { game: game.clone(), search, pace, tunings, ordering: sources.value.clone() }
    }))
}

struct AlphaBetaPlayer<G: Game> {
    game: G,
    search: AlphaBeta<G>,
    pace: Pace,
    /// Untimed, and timed.
    tunings: [Tuning; 2],
    /// The evaluation for the solver, until it has been handed over.
    ordering: Option<Source>,
}

impl<G: Game> AlphaBetaPlayer<G> {
    /// Adds the line and each move's value, by further searches that do not count as the move's.
    fn explain(
        &mut self,
        turn: &Turn<'_, G>,
        deadline: Deadline,
        found: &SearchResult,
        decision: &mut Decision,
    ) -> Result<()> {
        let at = |depth: u32, parts: u32| Budget::depth(depth).until(deadline).share(parts);
        decision.pv = super::line::expected(&self.game, turn, found, deadline, &mut |state, depth| {
            Ok(self.search.search(state, &at(depth, 4 * found.depth), turn.stop)?.action)
        })?;
        self.search.move_values(turn.state, &at(found.depth, 1), turn.stop, &mut Vec::new())?;
        let others = self.search.move_results.iter().filter(|other| other.action != found.action);
        decision.moves = [found].into_iter().chain(others).map(SearchResult::report).collect();
        Ok(())
    }
}

impl<G: Game> Player<G> for AlphaBetaPlayer<G> {
    fn new_game(&mut self) -> Result<()> {
        self.search.forget();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let budget = self.pace.for_turn(&self.game, turn, self.search.switches.radius);
        let deadline = Deadline::after(budget.time);
        let timed = self.pace.is_timed(turn.clock.is_some());
        let tuning = self.tunings[usize::from(timed)];
        self.search.switches = tuning.switches_for(budget.time);
        self.search.priors_from = tuning.priors_from;
        self.search.move_suffices = !turn.explain;
        self.search.memory = turn.memory.unwrap_or(usize::MAX);
        // At a depth, the solver's choice among equal moves must not depend on the evaluation.
        let is_useful =
            (tuning.auto_solve || self.search.switches.solve > 0) && matches!(self.search.unit(), Unit::Margin { .. });
        if let Some(source) = self.ordering.take_if(|_| is_useful && (timed || tuning.switches.probcut)) {
            self.search.order_solver_by(&|| source.evaluator(&self.game));
        }
        let time = deadline.time_left().map(|time| if turn.explain { time - time / EXPLAINING_PARTS } else { time });
        let found = self.search.search(turn.state, &Budget { time, ..budget }, turn.stop)?;
        let mut decision = found.decision(self.search.unit());
        if turn.explain {
            self.explain(turn, deadline, &found, &mut decision)?;
        }
        turn.stop.check()?;
        Ok(decision)
    }
}
