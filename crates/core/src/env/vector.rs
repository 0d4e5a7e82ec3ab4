//! Many games stepped together.

use ndarray::{Array1, Array2, Array4};

use super::{ActionSpace, Env, ObservationSpace, Step};
use crate::game::{Action, Game, Random, Seat, Stream};
use crate::{Error, Result};

const MOST_ENVS: usize = 1 << 20;
/// The elements in one batch of observations: a gibibyte.
const MOST_ELEMENTS: usize = 1 << 28;

/// A batch of games that never waits: a finished one restarts in the same step.
///
/// Each member's episodes depend only on the seed, its index and its own actions.
#[derive(Clone, Debug)]
pub struct VecEnv<G: Game> {
    envs: Vec<Env<G>>,
    steps: Vec<Step>,
    /// Where the episodes that the last step ended stood, by rising index.
    finished: Vec<(usize, G::State)>,
}

impl<G: Game> VecEnv<G> {
    /// `count` copies of `env`, with its reward and step limit, as after `reset(seed)`.
    ///
    /// # Errors
    /// A count of 0, above 1,048,576, or with more than a gibibyte of observations; or a game in
    /// which no start has a move.
    pub fn new(mut env: Env<G>, count: usize, seed: u64) -> Result<Self> {
        let most = MOST_ENVS.min(MOST_ELEMENTS / env.observation_space().size().max(1));
        let spec = env.game().spec();
        if !(1..=most).contains(&count) {
            return Err(Error::input(format!("{count} environments of {spec} is out of range; use 1 to {most}")));
        }
        env.reset(seed);
        if env.to_move().is_none() {
            return Err(Error::input(format!("every start of {spec} is already over; use a larger board")));
        }
        let mut batch = Self { envs: vec![env; count], steps: Vec::new(), finished: Vec::new() };
        batch.reset(seed);
        Ok(batch)
    }

    /// Seeds every member with a stream of its own, and starts its first episode.
    pub fn reset(&mut self, seed: u64) {
        self.finished.clear();
        for (index, env) in self.envs.iter_mut().enumerate() {
            env.reseed(Random::derived(seed, Stream::Environments, index as u64));
        }
    }

    /// Makes one move in each game, and restarts those that end. Observations and masks are then
    /// the new episodes'; [`final_observations`](Self::final_observations) has the old ones.
    ///
    /// # Errors
    /// The wrong number of actions, or an illegal one, named by its index. No game has moved.
    pub fn step(&mut self, actions: &[Action]) -> Result<&[Step]> {
        let count = self.envs.len();
        if actions.len() != count {
            return Err(Error::input(format!("{} actions for {count} environments; give one each", actions.len())));
        }
        for (index, (env, &action)) in self.envs.iter().zip(actions).enumerate() {
            env.check(action).map_err(|error| error.at(format_args!("environment {index}")))?;
        }
        self.steps.clear();
        self.finished.clear();
        for (index, (env, &action)) in self.envs.iter_mut().zip(actions).enumerate() {
            let step = env.advance(action);
            if step.done() {
                self.finished.push((index, env.state().clone()));
                env.reset_next();
            }
            self.steps.push(step);
        }
        Ok(&self.steps)
    }

    /// The members, each in an unfinished game.
    pub fn envs(&self) -> &[Env<G>] {
        &self.envs
    }

    /// The player to move in each game, `[envs]`.
    pub fn to_move(&self) -> Array1<Seat> {
        self.envs.iter().map(|env| env.to_move().unwrap_or(Seat::First)).collect()
    }

    /// Each position from its mover's side, `[envs, planes, rows, cols]`.
    pub fn observations(&self) -> Array4<f32> {
        self.batch(|out| self.observe_into(out))
    }

    /// Writes the [`observations`](Self::observations) to `out`, flat.
    ///
    /// # Panics
    /// If `out` is not the size of one observation for each member.
    pub fn observe_into(&self, out: &mut [f32]) {
        let size = self.observation_space().size();
        assert_eq!(out.len(), self.envs.len() * size, "the slice must hold one observation for each environment");
        self.envs.iter().zip(out.chunks_exact_mut(size)).for_each(|(env, out)| env.observe_into(out));
    }

    /// The last positions of the episodes that the last step ended, `[envs, planes, rows, cols]`,
    /// from the side that would have moved next. The other members' entries are zero.
    pub fn final_observations(&self) -> Array4<f32> {
        let (game, size) = (self.envs[0].game(), self.observation_space().size());
        self.batch(|out| {
            self.finished.iter().for_each(|(at, state)| game.observe(state, &mut out[at * size..][..size]))
        })
    }

    /// The index and last position of each episode that the last step ended.
    pub fn final_states(&self) -> &[(usize, G::State)] {
        &self.finished
    }

    /// The legal actions, `[envs, actions]`.
    pub fn masks(&self) -> Array2<bool> {
        let mut masks = Array2::from_elem([self.envs.len(), self.action_space().n], false);
        self.masks_into(masks.as_slice_mut().expect("a new array is contiguous"));
        masks
    }

    /// Writes the [`masks`](Self::masks) to `out`, flat.
    ///
    /// # Panics
    /// If `out` is not the size of one mask for each member.
    pub fn masks_into(&self, out: &mut [bool]) {
        let size = self.action_space().n;
        assert_eq!(out.len(), self.envs.len() * size, "the slice must hold one mask for each environment");
        self.envs.iter().zip(out.chunks_exact_mut(size)).for_each(|(env, out)| env.mask_into(out));
    }

    /// The shape and range of one member's observations.
    pub fn observation_space(&self) -> ObservationSpace {
        self.envs[0].observation_space()
    }

    /// The range of one member's action ids.
    pub fn action_space(&self) -> ActionSpace {
        self.envs[0].action_space()
    }

    fn batch(&self, fill: impl FnOnce(&mut [f32])) -> Array4<f32> {
        let [planes, rows, cols] = self.observation_space().shape;
        let mut batch = Array4::zeros([self.envs.len(), planes, rows, cols]);
        fill(batch.as_slice_mut().expect("a new array is contiguous"));
        batch
    }
}
