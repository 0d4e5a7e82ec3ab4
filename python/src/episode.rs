//! One environment's episodes, as the Python interfaces define them.

use std::sync::Mutex;

use numpy::{PyArray1, PyReadonlyArray1};
use plyground::dynamic::{DynEntrant, DynPlayer, DynState};
use plyground::game::{Action, Random, Seat, Stream};
use plyground::{Error, Result};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::guests::{Callables, Guests};
use crate::watch::{Habit, Watch, lock};

/// How often a reset draws a start before it gives up on one in which the agent gets to move.
const DRAWS: usize = 100;

/// What the environments of a batch share. It never changes.
#[pyclass(frozen, module = "plyground._native")]
pub struct Rules {
    pub pattern: Box<dyn DynState>,
    #[pyo3(get)]
    pub players: usize,
    #[pyo3(get)]
    pub actions: usize,
    #[pyo3(get)]
    pub shape: [usize; 3],
    watch: Watch,
    /// Only a built-in opponent has one. Python's own functions notice Ctrl-C, and expect the caller's thread.
    habit: Option<Habit>,
    margin: bool,
    /// For a game written in Python, its `plyground._sides.Sides`.
    sides: Option<Py<PyAny>>,
    opponent: Option<DynEntrant>,
    /// A player may hold a large table or a process, so there are only as many as threads need.
    idle: Mutex<Vec<Box<dyn DynPlayer>>>,
    /// The agent's seat against an opponent; `None` draws it for each episode.
    seat: Option<Seat>,
    /// Whether an illegal action ends the episode, rather than being an error.
    forfeits: bool,
    step_limit: u64,
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (game, reward, *, opponent=None, seat=None, forfeits=false, step_limit=None, players=Callables::new(), evaluators=Callables::new(), networks=Callables::new(), rules=None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        game: &str,
        reward: &str,
        opponent: Option<&str>,
        seat: Option<usize>,
        forfeits: bool,
        step_limit: Option<u64>,
        players: Callables,
        evaluators: Callables,
        networks: Callables,
        rules: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let (watch, reward) = (Watch::default(), reward.parse().map_err(exception)?);
        let sides =
            rules.as_ref().map(|game| py.import("plyground._sides")?.call_method1("Sides", (game,))).transpose()?;
        let guests = Guests { rules, players, evaluators, networks, may_repeat: true };
        let habit = (opponent.is_some() && guests.is_empty()).then(Habit::default);
        let pattern = watch.finish(guests.games(py, &watch)?.open(game).map(|game| game.env(reward)))?;
        if pattern.to_move().is_none() {
            return Err(exception(Error::input(format!("every start of {game} is already over; use a larger board"))));
        }
        if opponent.is_some() && pattern.game().facts().seats == 1 {
            return Err(exception(Error::input(format!("{game} has one player; leave out `opponent`"))));
        }
        Ok(Self {
            players: pattern.game().facts().seats,
            actions: pattern.game().facts().actions,
            shape: pattern.game().facts().observation_shape,
            margin: reward == plyground::env::Reward::Margin,
            opponent: watch.finish(opponent.map(|spec| pattern.game().entrant(spec, false)).transpose())?,
            idle: Mutex::default(),
            seat: seat.map(|seat| Seat::BOTH[seat % 2]),
            step_limit: step_limit.unwrap_or(u64::MAX),
            forfeits,
            sides: sides.map(Bound::unbind),
            watch,
            habit,
            pattern,
        })
    }

    #[getter]
    fn spec(&self) -> String {
        self.pattern.game().spec()
    }
}

impl Rules {
    /// Does work in which the opponent may think, without the GIL.
    pub fn detached<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        match &self.habit {
            Some(habit) => self.watch.by_habit(py, habit, work),
            None => self.watch.here(py, work),
        }
    }

    /// The result of a call to the game, unless its rules are Python's and raised an exception on the way.
    #[inline]
    pub fn checked<T>(&self, result: Result<T>) -> PyResult<T> {
        if self.sides.is_none() { result.map_err(exception) } else { self.watch.finish(result) }
    }

    pub fn has_opponent(&self) -> bool {
        self.opponent.is_some()
    }

    pub fn observation_size(&self) -> usize {
        self.shape.iter().product()
    }

    /// A forfeit never pays better than playing on.
    fn forfeit_reward(&self, env: &dyn DynState) -> f32 {
        match (self.players, self.margin) {
            (1, _) => env.forfeit_points() as f32,
            (_, true) => -(env.game().facts().largest_margin as f32).max((self.shape[1] * self.shape[2]) as f32),
            (_, false) => -1.0,
        }
    }
}

/// What a step gave the player who took it.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub reward: f32,
    pub terminated: bool,
    pub truncated: bool,
    pub illegal: bool,
}

/// All that it takes to rebuild an episode: its seed, start, moves, steps and whether it has ended.
pub type Saved = (u64, Option<String>, Vec<Action>, u64, bool);

pub struct Episode {
    pub env: Box<dyn DynState>,
    /// With an opponent, the agent's seat.
    agent: Option<Seat>,
    /// The side that the environment's own observation is from.
    side: Seat,
    /// Decides the start, the agent's seat, the dice, the opponent's chance and the next episode's seed.
    seed: u64,
    next_seed: u64,
    dice: Random,
    position: Option<String>,
    steps: u64,
    pub ended: bool,
}

impl Episode {
    /// An episode that has ended, so that the first step needs a reset.
    pub fn new(rules: &Rules) -> Self {
        let env = rules.pattern.fork();
        Self {
            env,
            agent: None,
            side: Seat::First,
            seed: 0,
            next_seed: 0,
            dice: Random::new(0),
            position: None,
            steps: 0,
            ended: true,
        }
    }

    /// Starts an episode, and lets the opponent move if it is first. Without `seed`, the last one's
    /// sequence goes on. A bad position changes nothing.
    pub fn reset(&mut self, rules: &Rules, seed: Option<u64>, position: Option<&str>) -> Result<()> {
        if let Some(position) = position {
            let mut trial = rules.pattern.fork();
            trial.reset_to(position)?;
            trial.to_move().ok_or_else(|| Error::input("the game is over in that position; give an unfinished one"))?;
        }
        self.next_seed = seed.unwrap_or(self.next_seed);
        self.ended = true;
        for _ in 0..DRAWS {
            self.begin(rules, self.next_seed, position)?;
            self.reply(rules)?;
            if self.env.to_move().is_some() {
                self.ended = false;
                return Ok(());
            }
        }
        Err(Error::input("the opponent ends the game before the agent can move; change `colour` or the start"))
    }

    fn begin(&mut self, rules: &Rules, seed: u64, position: Option<&str>) -> Result<()> {
        let mut random = Random::new(seed);
        match position {
            Some(position) => self.env.reset_to(position)?,
            None => self.env.reset_with(&mut random),
        }
        (self.seed, self.next_seed, self.position, self.steps) = (seed, random.bits(), position.map(Into::into), 0);
        self.dice = Random::derived(seed, Stream::Dice, 0);
        self.env.roll(&mut self.dice);
        self.side = self.env.to_move().unwrap_or(Seat::First);
        self.agent = rules.has_opponent().then(|| rules.seat.unwrap_or_else(|| random.pick(&Seat::BOTH)));
        Ok(())
    }

    /// Whether [`step`](Self::step) accepts `action`.
    pub fn check(&self, rules: &Rules, action: Action) -> Result<()> {
        if self.ended {
            Err(Error::input("the episode has ended or has not begun; call reset() before the next step"))
        } else if rules.forfeits {
            Ok(())
        } else {
            self.env.check(action)
        }
    }

    /// Takes a checked action, and the opponent's reply. If the opponent fails, the episode ends.
    #[inline]
    pub fn step(&mut self, rules: &Rules, action: Action) -> Result<Outcome> {
        self.ended = true;
        self.steps += 1;
        let truncated = self.steps >= rules.step_limit;
        if rules.forfeits && !self.env.legal().contains(action) {
            return Ok(Outcome {
                reward: rules.forfeit_reward(&*self.env),
                terminated: true,
                truncated,
                illegal: true,
            });
        }
        let (reward, mut terminated) = self.play(rules, action)?;
        let mut lost = 0.0;
        if self.agent.is_some() {
            lost = self.reply(rules)?;
            terminated = self.env.to_move().is_none();
        }
        self.ended = terminated || truncated;
        Ok(Outcome { reward: reward - lost, terminated, truncated, illegal: false })
    }

    /// Returns the mover's reward, and whether the game is over.
    #[inline]
    fn play(&mut self, rules: &Rules, action: Action) -> Result<(f32, bool)> {
        let step = self.env.step_and_roll(action, &mut self.dice)?;
        let next = if rules.players == 2 { self.side.other() } else { self.side };
        self.side = self.env.to_move().unwrap_or(next);
        Ok((step.reward, step.terminated))
    }

    /// Plays the opponent's moves until it is the agent's turn, and returns the opponent's reward.
    fn reply(&mut self, rules: &Rules) -> Result<f32> {
        let Some(opponent) = &rules.opponent else { return Ok(0.0) };
        let mut reward = 0.0;
        while self.env.to_move().is_some_and(|seat| Some(seat) != self.agent) {
            let (idle, stop) = (lock(&rules.idle).pop(), rules.watch.stop());
            let mut player = idle.unwrap_or_else(&*opponent.player);
            let mut random = Random::new((!self.next_seed).wrapping_add(self.env.history().len() as u64));
            // It remembers nothing between moves, so that one player can serve many games.
            let decision =
                player.new_game().and_then(|()| player.choose(&*self.env, Default::default(), &mut random, &stop));
            lock(&rules.idle).push(player);
            stop.check()?;
            reward += decision
                .and_then(|decision| self.play(rules, decision.action))
                .map_err(|error| error.at("the opponent"))?
                .0;
        }
        Ok(reward)
    }

    /// The agent's seat against an opponent, and else the mover's.
    pub fn seat(&self) -> Seat {
        self.agent.unwrap_or(self.side)
    }

    /// Writes the position as `viewer` sees it. In the built-in games only stones and scores have owners, and theirs are the first
    /// two planes.
    #[inline]
    pub fn observe(&self, rules: &Rules, viewer: Seat, out: &mut [f32]) {
        self.env.observe_into(out);
        let [planes, rows, cols] = rules.shape;
        if let Some(sides) = &rules.sides {
            if rules.players == 2 && self.env.to_move() != Some(viewer) {
                self.ask_python(rules, sides, viewer, out);
            }
        } else if viewer != self.side && planes > 1 && rules.players == 2 {
            let (own, rest) = out.split_at_mut(rows * cols);
            own.swap_with_slice(&mut rest[..rows * cols]);
        }
    }

    /// Turns `out`, the game's own observation, into `viewer`'s. The watch keeps any exception.
    fn ask_python(&self, rules: &Rules, sides: &Py<PyAny>, viewer: Seat, out: &mut [f32]) {
        let position = self.env.position();
        let ask = |py: Python<'_>| {
            let shown = PyArray1::from_iter(py, out.iter().map(|&mark| mark > 0.0));
            let seen = sides.call1(py, (position, shown, self.side.index(), viewer.index()))?;
            let seen: PyReadonlyArray1<'_, bool> = seen.extract(py)?;
            out.iter_mut().zip(seen.as_array()).for_each(|(out, &mark)| *out = mark.into());
            Ok(())
        };
        rules.watch.call(ask).ok();
    }

    /// Writes the legal actions of [`seat`](Self::seat).
    #[inline]
    pub fn mask(&self, out: &mut [bool]) {
        if self.seat() == self.side { self.env.legal().write_mask(out) } else { out.fill(false) }
    }

    pub fn save(&self) -> Saved {
        (self.seed, self.position.clone(), self.env.history().to_vec(), self.steps, self.ended)
    }

    pub fn restore(rules: &Rules, (seed, position, moves, steps, ended): Saved) -> Result<Self> {
        let mut episode = Self::new(rules);
        episode.begin(rules, seed, position.as_deref())?;
        // The same moves roll the same dice again.
        let mut moves = moves.into_iter().filter(|&action| usize::from(action) < rules.actions);
        moves.try_for_each(|action| episode.play(rules, action).map(drop))?;
        Ok(Self { steps, ended, ..episode })
    }
}
