//! Many narrow, varied runs. A wide beam mostly adds positions that the value overrates, so these find more.
//!
//! The runs do not depend on the time that there is: it only ends the series. So on one thread and from
//! one seed, more time never gives a worse line.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Beam, Line, MOST_BYTES, Run};
use crate::game::{Action, Game, Goal, Hints, Random};
use crate::search::{Deadline, with_helpers};
use crate::{Result, Stop};

/// The first runs are this many times as thorough as the one before.
const WIDENING: usize = 4;
/// This many of the puzzle's goals get a first run, at each of these widths.
const GOALS: usize = 8;
const AIMED_WIDTHS: [usize; 2] = [4, 16];
/// The width of revisions doubles whenever their number has grown fourfold past this.
const STEADY: f32 = 200.0;
/// The temperature falls to 0 over this many revisions, and then again over twice as many, and so on.
const FIRST_COOLING: usize = 32;

plyground_core::settings! {
    /// How the best line is revised. Points count in the line's mean for a move.
    pub(crate) struct RestartSettings {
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
        bonus: f32 = 1.0, 0.0..=5.0;
        /// The loss that annealing accepts with probability 1/e, in mean points of a move
        temperature: f32 = 2.0, 0.0..=10.0;
    }
}

/// A run from the start, and what it aims at.
type Opening = (Run, Option<Goal>);

/// What the threads share.
struct Series {
    /// The runs started so far.
    runs: usize,
    is_over: bool,
    best: Found,
    /// The line that is being revised.
    current: Found,
}

#[derive(Clone)]
struct Found {
    line: Line,
    aim: Goal,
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
        let none = Found { line: Line::NONE, aim: self.aim(0) };
        let series = Mutex::new(Series { runs: 0, is_over: false, best: none.clone(), current: none });
        let seed = if width.is_some() { 0 } else { random.bits() };
        let work = |beam: &mut Self| {
            beam.memory = MOST_BYTES / threads;
            let worked = beam.work(state, (&openings, width.is_none()), &series, (deadline, stop), seed);
            lock(&series).is_over = true;
            worked
        };
        let (led, helped) = with_helpers(&mut helpers, &|helper, _| work(helper), || work(self));
        self.nodes += helpers.iter_mut().map(|helper| std::mem::take(&mut helper.nodes)).sum::<u64>();
        self.helpers = helpers;
        helped.into_iter().fold(led, Result::and).map(|()| lock(&series).best.line.actions.clone())
    }

    /// The runs from the start, from the cheapest up.
    fn openings(&self, state: &G::State, width: Option<usize>, is_timed: bool, threads: usize) -> Vec<Opening> {
        let mut moves = Vec::new();
        self.game.moves(state, &mut moves);
        let steps =
            |below: usize| (0..).map(|step| WIDENING.pow(step)).take_while(move |&step| is_timed && step < below);
        let thinned = steps(moves.len() / WIDENING).map(|step| Run { most_moves: 2 * step, ..Run::plain(1) });
        let plain = steps(width.unwrap_or(AIMED_WIDTHS[0] * 2)).chain(width).map(Run::plain);
        let mut openings: Vec<Opening> = thinned.chain(plain).map(|run| (run, None)).collect();
        let varied: Vec<(usize, usize)> = match width {
            Some(width) => (0..threads - 1).map(|index| (index, width)).collect(),
            None => AIMED_WIDTHS.iter().flat_map(|&width| (0..GOALS).map(move |index| (index, width))).collect(),
        };
        for (index, width) in varied {
            // Noise tells apart the runs whose aims the value ignores.
            let run = Run { noise: (index as f32, index as u64), ..self.varied(width) };
            openings.push((run, Some(self.aim(index))));
        }
        openings
    }

    fn varied(&self, width: usize) -> Run {
        let mut run = Run::plain(width);
        run.room.family =
            self.game.hints().puzzle().map(|_| (width / self.settings.families as usize).clamp(2, 1000) as u16);
        run
    }

    fn aim(&self, index: usize) -> Goal {
        self.game.hints().puzzle().map_or_else(Goal::default, |puzzle| puzzle.goal(index))
    }

    fn aimed(&self, start: &G::State, aim: Option<Goal>) -> G::State {
        let mut state = start.clone();
        self.game.hints().puzzle().zip(aim).inspect(|&(puzzle, aim)| puzzle.aim(&mut state, aim));
        state
    }

    /// Takes the next run of the series until it is over.
    fn work(
        &mut self,
        start: &G::State,
        (openings, revises): (&[Opening], bool),
        series: &Mutex<Series>,
        (deadline, stop): (Deadline, &Stop),
        seed: u64,
    ) -> Result<()> {
        while !stop.is_raised() && !deadline.has_passed() {
            let (number, current) = {
                let series = &mut *lock(series);
                if series.is_over || (!revises && series.runs >= openings.len()) {
                    break;
                }
                series.runs += 1;
                let revision = (series.runs - 1).checked_sub(openings.len());
                if revision.is_some_and(|revision| (revision + FIRST_COOLING).is_power_of_two()) {
                    series.current = series.best.clone();
                }
                (series.runs - 1, series.current.clone())
            };
            let random = &mut Random::new(seed ^ number as u64);
            let (found, tolerance, is_whole) = if let Some((run, aim)) = openings.get(number) {
                let (line, is_whole) = self.run(&self.aimed(start, *aim), run, deadline, stop)?;
                (Found { line, aim: aim.unwrap_or(self.aim(0)) }, 0.0, is_whole)
            } else {
                let (found, tolerance) =
                    self.revise(start, current, number - openings.len(), (deadline, stop), random)?;
                (found, tolerance, false)
            };
            let series = &mut *lock(series);
            series.is_over |= is_whole;
            if found.line.points > series.best.line.points {
                series.best = found.clone();
            }
            if found.line.points as f32 + tolerance >= series.current.line.points as f32 {
                series.current = found;
            }
        }
        Ok(())
    }

    /// Searches again from a random point of a line. Its moves outside a random region earn a bonus,
    /// so the run keeps most of what was good. Also returns how many points worse the new line may be.
    fn revise(
        &mut self,
        start: &G::State,
        Found { line, mut aim }: Found,
        revision: usize,
        (deadline, stop): (Deadline, &Stop),
        random: &mut Random,
    ) -> Result<(Found, f32)> {
        let RestartSettings { revision_width, revised_share, new_goals, optimism, noise, bonus, temperature, .. } =
            self.settings;
        let per_move =
            if line.actions.is_empty() { 1.0 } else { (line.points as f32).abs().max(1.0) / line.actions.len() as f32 };
        if let Some(puzzle) = self.game.hints().puzzle().filter(|_| random.unit() < new_goals) {
            aim = puzzle.similar_goal(aim, random);
        }
        let kept = (random.unit() * revised_share * line.actions.len() as f32) as usize;
        let mut state = self.aimed(start, Some(aim));
        line.actions[..kept].iter().for_each(|&action| self.game.play(&mut state, action));
        let run = Run {
            optimism: 1.0 + optimism * random.unit(),
            noise: (noise * per_move, random.bits()),
            following: self.bonuses(&state, &line.actions[kept..], bonus * per_move * random.unit(), random),
            ..self.varied((revision_width * (revision as f32 / STEADY).sqrt().clamp(1.0, 16.0)) as usize)
        };
        let rest = self.run(&state, &run, deadline, stop)?.0;
        let actions =
            if rest.actions.is_empty() { Vec::new() } else { [&line.actions[..kept], &rest.actions].concat() };
        let age = revision + FIRST_COOLING;
        let heat = 2.0 - age as f32 / (1usize << age.ilog2()) as f32;
        Ok((Found { line: Line { actions, ..rest }, aim }, -temperature * per_move * heat * random.unit().ln()))
    }

    /// See [`Run::following`].
    fn bonuses(
        &self,
        start: &G::State,
        line: &[Action],
        bonus: f32,
        random: &mut Random,
    ) -> Option<(Vec<Action>, Vec<super::Bonus>)> {
        let puzzle = self.game.hints().puzzle()?;
        let is_free = puzzle.random_region(random);
        let first: Vec<Action> = (0..is_free.len() as Action).collect();
        let (mut state, mut labels, mut bonuses) = (start.clone(), first.clone(), vec![(0, 0.0); is_free.len()]);
        // Half the time, the end of the line is free too.
        let followed = if random.unit() < 0.5 { line.len() } else { random.below(line.len()) };
        for &action in &line[..followed] {
            let (label, before) = (usize::from(labels[usize::from(action)]), self.points(&state));
            puzzle.move_labels(&state, action, &mut labels);
            self.game.play(&mut state, action);
            if !is_free[label] {
                bonuses[label] = (self.points(&state) - before, bonus);
            }
        }
        Some((first, bonuses))
    }
}
