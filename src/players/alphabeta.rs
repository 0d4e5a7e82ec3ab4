//! `alphabeta`: alpha-beta search, with a switch for each technique.

use std::time::Duration;

use super::guides::{self, EVAL, PRIORS, Sources};
use super::kind::{AboutPlayer, Recipe};
use super::settings::Settings;
use super::timing::Pace;
use super::{Decision, MoveReport, Player, Turn};
use crate::Result;
use crate::game::{Game, Random};
use crate::search::{AlphaBeta, Budget, SearchResult, Switches};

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
        "solve",
        "radius",
    ],
    summary: "alpha-beta search with iterative deepening, a transposition table and move ordering",
    seats: &[2],
};

/// At depth 1, computing a prior costs more time than its ordering saves.
const TIMED_PRIORS_FROM: i32 = 2;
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
    null_move_is_sound: bool,
    has_solver: bool,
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
            // Against time, optional threats cost more than they tell; `selective` follows the rest.
            quiescence: switch("quiescence", false)?,
            nullmove: switch("nullmove", timed)? && defaults.null_move_is_sound,
            selective: switch("selective", timed)?,
            solve: if auto_solve { 0 } else { spec.number("solve", 0..=MOST_SOLVED)?.unwrap_or(0) },
            radius: defaults.radius,
        };
        let priors_from = match (defaults.learned, timed, spec.text("model")) {
            (true, true, _) => TIMED_PRIORS_FROM,
            (true, false, Some(_)) => 1,
            _ => i32::MAX,
        };
        Ok(Self { switches, auto_solve, priors_from })
    }

    fn show(&self, settings: &mut Settings) {
        let Switches { tt, ordering, quiescence, nullmove, selective, solve, .. } = self.switches;
        let names = ["tt", "ordering", "quiescence", "nullmove", "selective"];
        for (name, on) in names.into_iter().zip([tt, ordering, quiescence, nullmove, selective]) {
            settings.show_switch(name, on);
        }
        settings.show("solve", if self.auto_solve { "auto".into() } else { solve.to_string() });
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
        null_move_is_sound: game.null_move_is_sound(),
        has_solver: game.solver().is_some(),
        learned: priors.is_some(),
        radius: settings.radius(game.has_radius(), Switches::default().radius)?,
    };
    let tunings = [Tuning::read(settings, defaults, false)?, Tuning::read(settings, defaults, true)?];
    tunings[usize::from(settings.is_timed(&pace))].show(settings);
    let priors = priors.filter(|_| tunings[usize::from(pace.is_timed(true))].priors_from < i32::MAX);
    let (game, sources) = (game.clone(), Sources { value, priors });
    Ok(Recipe::new(pace.repeats(), move || {
        let search = AlphaBeta::new(game.clone(), sources.guidance(&game), tunings[0].switches);
        AlphaBetaPlayer { game: game.clone(), search, pace, tunings }
    }))
}

struct AlphaBetaPlayer<G: Game> {
    game: G,
    search: AlphaBeta<G>,
    pace: Pace,
    /// Untimed, and timed.
    tunings: [Tuning; 2],
}

impl<G: Game> AlphaBetaPlayer<G> {
    /// Adds the line and each move's value, by further searches that do not count as the move's.
    fn explain(
        &mut self,
        turn: &Turn<'_, G>,
        budget: Budget,
        found: &SearchResult,
        decision: &mut Decision,
    ) -> Result<()> {
        let at = |depth: u32, parts: u32| Budget { depth: Some(depth), nodes: None, ..budget.share(parts) };
        decision.pv = super::line::expected(&self.game, turn, found, &mut |state, depth| {
            Ok(self.search.search(state, &at(depth, 8 * found.depth), turn.stop)?.action)
        })?;
        self.search.move_values(turn.state, &at(found.depth, 2), turn.stop, &mut Vec::new())?;
        let others = self.search.move_results.iter().filter(|other| other.action != found.action);
        decision.moves = [found].into_iter().chain(others).map(MoveReport::from_found).collect();
        Ok(())
    }
}

impl<G: Game> Player<G> for AlphaBetaPlayer<G> {
    fn new_game(&mut self) -> Result<()> {
        self.search.forget();
        Ok(())
    }

    fn choose(&mut self, turn: &Turn<'_, G>, _: &mut Random) -> Result<Decision> {
        let budget = self.pace.for_turn(&self.game, turn);
        let tuning = self.tunings[usize::from(self.pace.is_timed(turn.clock.is_some()))];
        self.search.switches = tuning.switches_for(budget.time);
        self.search.priors_from = tuning.priors_from;
        let found = self.search.search(turn.state, &budget, turn.stop)?;
        let mut decision = Decision::from_found(&found, self.search.unit());
        if turn.explain {
            self.explain(turn, budget, &found, &mut decision)?;
        }
        turn.stop.check()?;
        Ok(decision)
    }
}
