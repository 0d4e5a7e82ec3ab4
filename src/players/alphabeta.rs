//! `alphabeta`: alpha-beta search, with a switch for each technique.

use std::sync::Arc;
use std::time::Duration;

use super::guides::{self, EVAL, PRIORS, Source, Sources};
use super::kind::AboutPlayer;
use super::reader::SpecReader;
use super::timing::Pace;
use super::{Decision, Player, Turn};
use crate::game::{Game, Random, SolverSettings, Unit};
use crate::input::{Setting, Settings};
use crate::model::ProbCut;
use crate::search::alphabeta_settings::*;
use crate::search::{AlphaBeta, Budget, Deadline, SearchResult, Switches};
use crate::{Result, Spec};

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
    settings: &[
        &["priors_from"],
        OrderingSettings::KEYS,
        QuiescenceSettings::KEYS,
        NullMoveSettings::KEYS,
        SelectiveSettings::KEYS,
        ProbCutSettings::KEYS,
        ThreatSettings::KEYS,
        EndgameSettings::KEYS,
        SolverSettings::KEYS,
        ClockSettings::KEYS,
    ],
    seats: &[2],
};

/// Against time, the least depth at which a prior saves more than it costs: where positions have a few
/// moves, and where they have so many that a radius limits them.
const TIMED_PRIORS_FROM: [i32; 2] = [4, 2];
/// To explain a move, one part in this many of the time goes to its line and to the other moves.
const EXPLAINING_PARTS: u32 = 3;
/// Under a budget of nodes, the other moves get this many times as many. At the same depth they could need thousands.
const EXPLAINING_NODES: u64 = 8;
const MOST_SOLVED: usize = 10_000;
/// The switches that a filled-in spec leaves out while they are off by default.
const SHOWN_ONLY_IF_ON: [&str; 2] = ["probcut", "threats"];

/// How the player searches: either against time, or to a depth or a number of nodes.
#[derive(Clone, Copy)]
struct Tuning {
    switches: Switches,
    settings: AlphaBetaSettings,
    /// Whether `switches.solve` follows the time of each move.
    auto_solve: bool,
    /// The least depth at which priors order the moves.
    priors_from: i32,
}

/// What the defaults depend on, besides the game and the budget.
#[derive(Clone, Copy)]
struct Guides {
    has_prior: bool,
    has_fit: bool,
}

impl Tuning {
    fn read(reader: &mut SpecReader, guides: Guides, pace: Pace, timed: bool) -> Result<Self> {
        let game = reader.game;
        let own = if timed { game.timed_settings[usize::from(guides.has_prior)] } else { "" };
        let defaults = &Spec::parse("the game's defaults for", &format!("{}:{own}", ABOUT.name))?;
        let switch = |reader: &mut SpecReader, key, help, default: bool, usable: bool| -> Result<bool> {
            let setting = Setting::new(key, help, false..=true, defaults.switch(key)?.unwrap_or(default));
            // A switch that the game or the evaluation cannot use is off, whatever the spec says.
            let on = reader.setting::<bool>(setting, usable)? && usable;
            if on || !SHOWN_ONLY_IF_ON.contains(&key) || reader.typed.text(key).is_some() {
                reader.show_switch(key, on);
            }
            Ok(on)
        };
        let Switches { nullmove, threats, .. } = game.against_time;
        let solve = reader.typed.text("solve");
        let auto_solve = solve.map_or(timed && game.has_solver, |text| text.eq_ignore_ascii_case("auto"));
        let switches = Switches {
            radius: reader.radius(Switches::default().radius as i32)?,
            tt: switch(reader, "tt", "Remember positions in a transposition table", true, true)?,
            ordering: switch(reader, "ordering", "Try likely moves first", true, true)?,
            quiescence: switch(reader, "quiescence", "Follow forcing moves past the last ply", false, true)?,
            nullmove: switch(reader, "nullmove", "Cut off where passing is good enough", timed, nullmove)?,
            selective: switch(reader, "selective", "Search unlikely moves less deeply, or not at all", timed, true)?,
            solve: if auto_solve {
                reader.show("solve", "auto");
                0
            } else {
                reader.number("solve", 0..=MOST_SOLVED, 0)?
            },
            probcut: switch(
                reader,
                "probcut",
                "Cut off where a shallow search predicts the deep one",
                timed,
                guides.has_fit,
            )?,
            threats: switch(reader, "threats", "Look for wins by threats alone", timed, threats)?,
        };
        let solves = auto_solve || switches.solve > 0;
        let settings = AlphaBetaSettings {
            ordering: reader.settings(defaults, switches.ordering)?,
            quiescence: reader.settings(defaults, switches.quiescence)?,
            nullmove: reader.settings(defaults, switches.nullmove)?,
            selective: reader.settings(defaults, switches.selective)?,
            probcut: reader.settings(defaults, switches.probcut)?,
            threats: reader.settings(defaults, switches.threats)?,
            endgame: reader.settings(defaults, solves)?,
            solver: reader.settings(defaults, solves && game.has_solver && switches.probcut)?,
            clock: reader.settings(defaults, timed && !pace.given)?,
        };
        let uses_prior = guides.has_prior && (timed || reader.typed.text("model").is_some());
        let least = if timed { TIMED_PRIORS_FROM[usize::from(game.has_radius)] } else { 1 };
        let least = defaults.number("priors_from", 1..=20)?.unwrap_or(least);
        let least = Setting::new("priors_from", "The least depth at which a prior orders the moves", 1..=20, least);
        let least = reader.setting(least, uses_prior)?;
        Ok(Self { switches, settings, auto_solve, priors_from: if uses_prior { least } else { i32::MAX } })
    }

    fn switches_for(&self, time: Option<Duration>) -> Switches {
        let EndgameSettings { solve_plies, solve_growth, .. } = self.settings.endgame;
        let solve = time
            .filter(|_| self.auto_solve)
            .map_or(self.switches.solve, |time| (solve_plies + (time.as_secs_f32() * 1e3).log(solve_growth)) as usize);
        Switches { solve, ..self.switches }
    }
}

pub(super) struct Config {
    sources: Sources,
    pace: Pace,
    /// Untimed, and timed. A spec with no budget plays by a clock whenever a turn has one.
    tunings: [Tuning; 2],
    fit: Option<Arc<ProbCut>>,
    threads: usize,
}

pub(super) fn read(reader: &mut SpecReader) -> Result<Config> {
    let pace = reader.pace(Budget::depth(4))?;
    let Sources { value, .. } = guides::read(reader, Some(EVAL), None)?;
    // `model=` orders the moves even where `eval=` overrides its value.
    let priors = match (reader.typed.text("model"), reader.typed.text("eval")) {
        (Some(_), Some(_)) => guides::read(reader, None, Some(PRIORS))?.priors,
        _ => value.clone().filter(|value| value.has_own_prior()),
    };
    let (timed, may_be_timed, probcut) = (reader.is_timed(&pace), pace.is_timed(true), reader.typed.switch("probcut")?);
    let sources = Sources { value, priors: priors.filter(|_| may_be_timed || reader.typed.text("model").is_some()) };
    let needs_fit = probcut.unwrap_or(may_be_timed);
    let fit = if needs_fit { super::probcut::find(reader.game, &sources, probcut.is_some(), timed)? } else { None };
    let guides = Guides { has_prior: sources.priors.is_some(), has_fit: fit.is_some() || !needs_fit };
    // Only the tuning that is expected to play shows in the spec.
    let other =
        Tuning::read(&mut SpecReader::new(reader.typed.clone(), reader.game, reader.resources), guides, pace, !timed)?;
    let mut tunings = [other; 2];
    tunings[usize::from(timed)] = Tuning::read(reader, guides, pace, timed)?;
    let threads = reader.threads()?;
    reader.deterministic = pace.repeats() && threads == 1;
    Ok(Config { sources, pace, tunings, fit, threads })
}

impl Config {
    pub fn build<G: Game>(&self, game: &G) -> impl Player<G> + use<G> {
        let Self { ref sources, pace, tunings, .. } = *self;
        let mut search = AlphaBeta::new(game.clone(), sources.guidance(game), tunings[0].switches);
        (1..self.threads).for_each(|_| search.add_helper(sources.guidance(game)));
        search.fit = self.fit.clone();
        let ordering = sources.value.clone().filter(Source::never_fails);
        AlphaBetaPlayer { game: game.clone(), search, pace, tunings, ordering }
    }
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
        (deadline, nodes): (Deadline, Option<u64>),
        found: &SearchResult,
        decision: &mut Decision,
    ) -> Result<()> {
        let nodes = nodes.map(|nodes| nodes.saturating_mul(EXPLAINING_NODES));
        let at = |depth: u32, parts: u32| Budget { nodes, ..Budget::depth(depth) }.until(deadline).share(parts);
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
        let budget = self.pace.flexible(&self.game, turn, self.search.switches.radius);
        let deadline = Deadline::after(budget.time);
        let timed = self.pace.is_timed(turn.clock.is_some());
        let tuning = self.tunings[usize::from(timed)];
        self.search.switches = tuning.switches_for(budget.usual_time.or(budget.time));
        (self.search.settings, self.search.priors_from) = (tuning.settings, tuning.priors_from);
        self.search.move_suffices = !turn.explain;
        self.search.memory = turn.memory.unwrap_or(usize::MAX);
        // At a depth, the solver's choice among equal moves must not depend on the evaluation.
        let is_useful =
            (tuning.auto_solve || self.search.switches.solve > 0) && matches!(self.search.unit(), Unit::Margin { .. });
        if let Some(source) = self.ordering.take_if(|_| is_useful && (timed || tuning.switches.probcut)) {
            self.search.order_solver_by(&|| source.guide(&self.game));
        }
        let time = deadline.time_left().map(|time| if turn.explain { time - time / EXPLAINING_PARTS } else { time });
        let found = self.search.search(turn.state, &Budget { time, ..budget }, turn.stop)?;
        let mut decision = found.decision(self.search.unit());
        if turn.explain {
            self.explain(turn, (deadline, budget.nodes), &found, &mut decision)?;
        }
        turn.stop.check()?;
        Ok(decision)
    }
}
