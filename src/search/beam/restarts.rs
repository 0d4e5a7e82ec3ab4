//! Many narrow, varied runs. A wide beam mostly adds positions that the value overrates, so these find more.
//!
//! The runs do not depend on the time that there is: it only ends the series. So on one thread and from
//! one seed, more time never gives a worse line.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::lazy::{Bonus, Run};
use super::race::Race;
use super::{Beam, Line, MOST_BYTES};
use crate::game::{Action, Game, Goal, Hints, Random};
use crate::search::{Deadline, with_helpers};
use crate::{Result, Stop};

/// The first runs are this many times as thorough as the one before.
const WIDENING: usize = 4;
/// The first few new lines come from narrow beams, and all later ones from wider ones.
const NARROW_RUNS: usize = 8;
const AIMED_WIDTHS: [usize; 2] = [4, 16];

plyground_core::settings! {
    /// Which lines are revised, and how. Points count in the line's mean for a move.
    pub(crate) struct RestartSettings {
        /// One new line in this many is revised
        first_rivals: i32 = 12, 1..=100;
        /// One line in this many goes up from each later rung
        rivals: i32 = 3, 1..=10;
        /// The revisions of a line on its first rung
        revisions: f32 = 16.0, 1.0..=1000.0;
        /// Each rung has this many times the revisions of the one below
        growth: f32 = 4.0, 1.0..=10.0;
        /// Each rung's revisions are this many times as wide as those below
        widening: f32 = 1.25, 1.0..=3.0;
        /// The width of the first revisions
        revision_width: f32 = 20.0, 1.0..=200.0;
        /// A revision starts within this share of the line
        revised_share: f32 = 0.7, 0.0..=0.95;
        /// The share of revisions that change their goal
        new_goals: f32 = 0.3, 0.0..=1.0;
        /// One family of positions fills at most one part in this many of a varied beam
        families: i32 = 10, 1..=50;
        /// A revision multiplies the value by 1 and up to this much more
        optimism: f32 = 0.3, 0.0..=1.0;
        /// The most noise in a revision's values, in mean points of a move
        noise: f32 = 0.2, 0.0..=2.0;
        /// The largest bonus for repeating a move of the line, in mean points of a move
        bonus: f32 = 2.5, 0.0..=5.0;
        /// The loss that annealing accepts with probability 1/e, in mean points of a move
        temperature: f32 = 2.0, 0.0..=10.0;
    }
}

/// A run from the start.
enum Opening {
    Plain { width: usize, most_moves: usize },
    Aimed(Run, Goal),
}

/// A run from a point of a line.
pub(super) struct Revision<'a, S> {
    /// The moves up to that point, and the position there.
    pub kept: &'a [Action],
    state: S,
    aim: Goal,
    pub run: Run,
}

/// What the threads share.
struct Series {
    /// The runs from the start so far.
    runs: usize,
    is_over: bool,
    best: Line,
    race: Race,
    random: Random,
}

/// A line, and what the run that found it aimed at.
#[derive(Clone)]
pub(super) struct Found {
    pub line: Line,
    pub aim: Goal,
}

fn lock(series: &Mutex<Series>) -> MutexGuard<'_, Series> {
    series.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<G: Game> Beam<G> {
    /// The best line of the runs that end before the deadline, or none. With a `width`, the runs widen to
    /// that and end, and without a deadline each thread makes one run of that width.
    pub fn plan_within(
        &mut self,
        state: &G::State,
        width: Option<usize>,
        deadline: Deadline,
        stop: &Stop,
        random: &mut Random,
    ) -> Result<Vec<Action>> {
        let (threads, mut helpers) = (self.helpers.len() + 1, std::mem::take(&mut self.helpers));
        let openings = self.openings(state, width, deadline.time_left().is_some(), threads);
        let random = Random::new(if width.is_some() { 0 } else { random.bits() });
        let series = Mutex::new(Series { runs: 0, is_over: false, best: Line::NONE, race: Race::default(), random });
        let work = |beam: &mut Self| {
            beam.scratch.forget();
            beam.memory = MOST_BYTES / threads;
            let worked = beam.work(state, (&openings, width.is_none()), &series, (deadline, stop));
            lock(&series).is_over = true;
            worked
        };
        let (led, helped) = with_helpers(&mut helpers, &|helper, _| work(helper), || work(self));
        self.nodes += helpers.iter_mut().map(|helper| std::mem::take(&mut helper.nodes)).sum::<u64>();
        self.helpers = helpers;
        helped.into_iter().fold(led, Result::and).map(|()| lock(&series).best.actions.clone())
    }

    /// The first runs from the start, from the cheapest up.
    fn openings(&self, state: &G::State, width: Option<usize>, is_timed: bool, threads: usize) -> Vec<Opening> {
        let mut moves = Vec::new();
        self.game.moves(state, &mut moves);
        let steps =
            |below: usize| (0..).map(|step| WIDENING.pow(step)).take_while(move |&step| is_timed && step < below);
        let thinned = steps(moves.len() / WIDENING).map(|step| Opening::Plain { width: 1, most_moves: 2 * step });
        let plain = steps(width.unwrap_or(AIMED_WIDTHS[0] * 2))
            .chain(width)
            .map(|width| Opening::Plain { width, most_moves: usize::MAX });
        let varied = width
            .into_iter()
            .flat_map(|width| (0..threads - 1).map(move |index| self.aimed_run(index, width, index as u64)));
        thinned.chain(plain).chain(varied).collect()
    }

    /// A run for the goal with this `index`. Noise tells apart the runs with one goal, or whose goals the value ignores.
    fn aimed_run(&self, index: usize, width: usize, seed: u64) -> Opening {
        let noise = (index.min(NARROW_RUNS) as f32, seed);
        Opening::Aimed(Run { noise, ..self.varied(width) }, self.aim(index))
    }

    fn varied(&self, width: usize) -> Run {
        let family = (width / self.settings.families as usize).clamp(2, 1000) as u16;
        Run { width, family, optimism: 1.0, noise: (0.0, 0), bonuses: Vec::new(), is_recorded: false }
    }

    pub(super) fn aim(&self, index: usize) -> Goal {
        self.game.hints().puzzle().map_or_else(Goal::default, |puzzle| puzzle.goal(index))
    }

    fn aimed(&self, start: &G::State, aim: Goal) -> G::State {
        let mut state = start.clone();
        self.game.hints().puzzle().inspect(|puzzle| puzzle.aim(&mut state, aim));
        state
    }

    /// Until the series is over, revises a line that is due to go up a rung, or else finds a new one.
    fn work(
        &mut self,
        start: &G::State,
        (openings, revises): (&[Opening], bool),
        series: &Mutex<Series>,
        (deadline, stop): (Deadline, &Stop),
    ) -> Result<()> {
        let RestartSettings { first_rivals, rivals, .. } = self.settings;
        let rivals = |rung: usize| if rung == 0 { first_rivals } else { rivals } as usize;
        while !stop.is_raised() && !deadline.has_passed() {
            let mut shared = lock(series);
            if shared.is_over || (!revises && shared.runs >= openings.len()) {
                break;
            }
            let (number, seed) = (shared.runs, shared.random.bits());
            let promoted = if revises { shared.race.promote(rivals) } else { None };
            shared.runs += usize::from(promoted.is_none());
            drop(shared);
            let (rung, (found, is_whole)) = match (promoted, openings.get(number)) {
                (Some((rung, found)), _) => (rung, (self.anneal(start, found, rung, seed, (deadline, stop))?, false)),
                (None, Some(opening)) => (0, self.open(start, opening, (deadline, stop))?),
                (None, None) => {
                    let index = number - openings.len();
                    let opening = self.aimed_run(index, AIMED_WIDTHS[usize::from(index >= NARROW_RUNS)], seed);
                    (0, self.open(start, &opening, (deadline, stop))?)
                }
            };
            let shared = &mut *lock(series);
            shared.is_over |= is_whole;
            if found.line.points > shared.best.points {
                shared.best = found.line.clone();
            }
            shared.race.finish(rung, found);
        }
        Ok(())
    }

    /// A new line, and whether its run left no position out.
    fn open(&mut self, start: &G::State, opening: &Opening, limits: (Deadline, &Stop)) -> Result<(Found, bool)> {
        let ((line, is_whole), aim) = match *opening {
            Opening::Plain { width, most_moves } => (self.run(start, width, most_moves, limits)?, self.aim(0)),
            Opening::Aimed(ref run, aim) => ((self.run_lazily(&self.aimed(start, aim), run, limits)?, false), aim),
        };
        Ok((Found { line, aim }, is_whole))
    }

    /// Revises a line as often as its rung allows, while the temperature falls to 0. Returns its best form.
    fn anneal(
        &mut self,
        start: &G::State,
        mut best: Found,
        rung: usize,
        seed: u64,
        (deadline, stop): (Deadline, &Stop),
    ) -> Result<Found> {
        let RestartSettings { revisions, growth, revision_width, widening, temperature, .. } = self.settings;
        let (revisions, mut current) = (revisions * growth.powi(rung as i32 - 1), best.clone());
        let (width, random) = ((revision_width * widening.powi(rung as i32 - 1)) as usize, &mut Random::new(seed));
        for done in (0..revisions as usize).take_while(|_| !stop.is_raised() && !deadline.has_passed()) {
            let found = self.revise(&self.revision(start, &current, width, random), (deadline, stop))?;
            let tolerance =
                -temperature * (1.0 - done as f32 / revisions) * current.line.per_move() * random.unit().ln();
            if found.line.points > best.line.points {
                best = found.clone();
            }
            if found.line.points as f32 + tolerance >= current.line.points as f32 {
                current = found;
            }
        }
        Ok(best)
    }

    /// A varied run from a random point of a line. The line's moves outside a random region earn a bonus, so the run
    /// keeps much of what was good.
    pub(super) fn revision<'a>(
        &self,
        start: &G::State,
        &Found { ref line, mut aim }: &'a Found,
        width: usize,
        random: &mut Random,
    ) -> Revision<'a, G::State> {
        let RestartSettings { revised_share, new_goals, optimism, noise, bonus, .. } = self.settings;
        if let Some(puzzle) = self.game.hints().puzzle().filter(|_| random.unit() < new_goals) {
            aim = puzzle.similar_goal(aim, random);
        }
        let (kept, rest) = line.actions.split_at((random.unit() * revised_share * line.actions.len() as f32) as usize);
        let mut state = self.aimed(start, aim);
        kept.iter().for_each(|&action| self.game.play(&mut state, action));
        let run = Run {
            optimism: 1.0 + optimism * random.unit(),
            noise: (noise * line.per_move(), random.bits()),
            bonuses: self.bonuses(&state, rest, bonus * line.per_move() * random.unit(), random),
            ..self.varied(width)
        };
        Revision { kept, state, aim, run }
    }

    /// The whole line that a revision finds, if it ends in time.
    pub(super) fn revise(&mut self, revision: &Revision<'_, G::State>, limits: (Deadline, &Stop)) -> Result<Found> {
        let mut line = self.run_lazily(&revision.state, &revision.run, limits)?;
        if !line.actions.is_empty() {
            line.actions = [revision.kept, &line.actions].concat();
        }
        Ok(Found { line, aim: revision.aim })
    }

    /// See [`Run::bonuses`].
    fn bonuses(&self, start: &G::State, line: &[Action], earned: f32, random: &mut Random) -> Vec<Bonus> {
        let Some(puzzle) = self.game.hints().puzzle().filter(|_| !line.is_empty()) else { return Vec::new() };
        let is_free = puzzle.random_region(random);
        let mut labels: Vec<Action> = (0..is_free.len() as Action).collect();
        let (mut state, mut bonuses) = (start.clone(), vec![Bonus::NONE; is_free.len()]);
        // Half the time, the end of the line is free too.
        let followed = if random.unit() < 0.5 { line.len() } else { random.below(line.len()) };
        for (ply, &action) in (0..).zip(&line[..followed]) {
            let (label, before) = (usize::from(labels[usize::from(action)]), self.points(&state));
            puzzle.move_labels(&state, action, &mut labels);
            self.game.play(&mut state, action);
            if !is_free[label] {
                bonuses[label] = Bonus { ply, points: self.points(&state) - before, earned };
            }
        }
        bonuses
    }
}
