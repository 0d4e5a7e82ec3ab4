//! One game as an environment.

use std::num::NonZeroU32;

use ndarray::{Array1, Array3};

use super::{ActionSpace, ObservationSpace, Reward, Step};
use crate::game::chance::{list_outcomes, roll_dice};
use crate::game::{Action, ActionSet, Game, Random, Seat, has_chance, illegal_move};
use crate::{Error, Result};

/// How often a reset draws a start before it accepts one that is already over. Two tiles of nine
/// colours match once in nine draws, so this fails only where no start has a move.
const DRAWS: usize = 512;

/// One game, stepped a move at a time. A step allocates nothing and builds no observation.
///
/// It rolls any dice itself, so a player is always to move.
#[derive(Clone, Debug)]
pub struct Env<G: Game> {
    game: G,
    state: G::State,
    legal: ActionSet,
    scratch: Vec<Action>,
    /// Draws the starts and rolls the dice.
    random: Random,
    rolls: Vec<Action>,
    reward: Reward,
    steps: u32,
    step_limit: u32,
}

impl<G: Game> Env<G> {
    /// An environment with [`Reward::Result`] and no step limit, as after `reset(0)`.
    pub fn new(game: G) -> Self {
        let mut random = Random::new(0);
        let mut env = Self {
            state: playable_start(&game, &mut random),
            legal: ActionSet::new(game.actions()),
            scratch: Vec::new(),
            random,
            rolls: Vec::new(),
            reward: Reward::default(),
            steps: 0,
            step_limit: u32::MAX,
            game,
        };
        env.list_legal();
        env
    }

    /// Chooses what the end of a two-player game earns.
    #[must_use]
    pub fn with_reward(self, reward: Reward) -> Self {
        Self { reward, ..self }
    }

    /// Truncates each episode after this many steps, passes included.
    #[must_use]
    pub fn with_step_limit(self, limit: Option<NonZeroU32>) -> Self {
        Self { step_limit: limit.map_or(u32::MAX, NonZeroU32::get), ..self }
    }

    /// Seeds the environment's generator and starts an episode. A start that is already over is
    /// drawn again; [`to_move`](Self::to_move) is `None` only if every start is, as in 1×1 SameGame.
    pub fn reset(&mut self, seed: u64) {
        self.reseed(Random::new(seed));
    }

    /// Starts the next episode that the last seed gives, as Gymnasium's `reset()` without a seed does.
    #[inline]
    pub fn reset_next(&mut self) {
        let start = playable_start(&self.game, &mut self.random);
        self.reset_to(start);
    }

    /// Starts an episode that is drawn from the caller's generator.
    #[inline]
    pub fn reset_with(&mut self, random: &mut Random) {
        if has_chance(&self.game) {
            self.random = Random::new(random.clone().bits());
        }
        self.reset_to(playable_start(&self.game, random));
    }

    /// Starts an episode from a position of this game, which may be over.
    #[inline]
    pub fn reset_to(&mut self, mut state: G::State) {
        roll_dice(&self.game, &mut state, &mut self.random, drop);
        self.reset_unrolled(state);
    }

    /// As [`reset_to`](Self::reset_to), but a chance node stays one.
    #[doc(hidden)]
    #[inline]
    pub fn reset_unrolled(&mut self, state: G::State) {
        self.state = state;
        self.steps = 0;
        self.list_legal();
    }

    pub(super) fn reseed(&mut self, random: Random) {
        self.random = random;
        self.reset_next();
    }

    /// Makes a move for the player to move. A forced pass is a step like any other.
    ///
    /// # Errors
    /// An illegal action, or a step after the episode has ended. Nothing changes.
    #[inline]
    pub fn step(&mut self, action: Action) -> Result<Step> {
        self.check(action)?;
        Ok(self.advance(action))
    }

    /// As [`step`](Self::step) with the caller's dice. With none it stops at a chance node, where `action` is an outcome.
    #[doc(hidden)]
    #[inline]
    pub fn step_with(&mut self, action: Action, dice: Option<&mut Random>) -> Result<Step> {
        self.check(action)?;
        Ok(self.advance_with(action, |game, state, _, rolls| {
            dice.into_iter().for_each(|dice| roll_dice(game, state, dice, |outcome| rolls.push(outcome)));
        }))
    }

    /// Whether [`step`](Self::step) would accept `action`.
    ///
    /// # Errors
    /// The error that it would give.
    #[inline]
    pub fn check(&self, action: Action) -> Result<()> {
        let is_outcome = || list_outcomes(&self.game, &self.state).iter().any(|&(outcome, _)| outcome == action);
        let is_legal = self.legal.contains(action) || self.game.is_chance(&self.state) && is_outcome();
        if is_legal && self.steps < self.step_limit { Ok(()) } else { Err(self.refusal(action)) }
    }

    /// Makes a move that has been checked.
    #[inline]
    pub(super) fn advance(&mut self, action: Action) -> Step {
        self.advance_with(action, |game, state, dice, rolls| {
            roll_dice(game, state, dice, |outcome| rolls.push(outcome))
        })
    }

    #[inline(always)]
    fn advance_with(
        &mut self,
        action: Action,
        roll: impl FnOnce(&G, &mut G::State, &mut Random, &mut Vec<Action>),
    ) -> Step {
        let mover = self.to_move().unwrap_or(Seat::First);
        let points_before = (self.game.players() == 1).then(|| self.game.score(&self.state).margin(mover));
        self.game.play(&mut self.state, action);
        if has_chance(&self.game) {
            self.rolls.clear();
            roll(&self.game, &mut self.state, &mut self.random, &mut self.rolls);
        }
        self.steps += 1;
        self.list_legal();
        let terminated = self.to_move().is_none();
        let reward = match (points_before, self.reward) {
            (Some(before), _) => self.game.score(&self.state).margin(mover) - before,
            (None, _) if !terminated => 0,
            (None, Reward::Result) => self.game.score(&self.state).result(mover),
            (None, Reward::Margin) => self.game.score(&self.state).margin(mover),
        };
        Step { reward: reward as f32, terminated, truncated: !terminated && self.steps >= self.step_limit }
    }

    #[inline]
    fn list_legal(&mut self) {
        if self.game.is_chance(&self.state) {
            self.legal.clear();
        } else {
            self.game.legal_set(&self.state, &mut self.legal, &mut self.scratch);
        }
    }

    #[cold]
    fn refusal(&self, action: Action) -> Error {
        let actions = self.game.actions();
        if self.is_done() {
            Error::input("the episode has ended; reset the environment before the next step")
        } else if self.game.is_chance(&self.state) {
            Error::input("chance moves next, and that is none of its outcomes")
        } else if usize::from(action) >= actions {
            Error::input(format!("action {action} is out of range; the ids are 0 to {}", actions - 1))
        } else {
            illegal_move(&self.game, &self.state, &self.game.move_name(action)).at(format_args!("action {action}"))
        }
    }

    /// The rules.
    #[inline]
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The position.
    #[inline]
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The player to move, or `None` when the game is over.
    #[inline]
    pub fn to_move(&self) -> Option<Seat> {
        self.game.to_move(&self.state)
    }

    /// The outcomes of chance that followed the move of the last step.
    #[inline]
    pub fn rolls(&self) -> &[Action] {
        &self.rolls
    }

    /// The steps since the last reset.
    #[inline]
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Whether the episode has been terminated or truncated.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.to_move().is_none() || self.steps >= self.step_limit
    }

    /// The legal actions. A truncated episode keeps its last ones, for a learner to bootstrap from.
    #[inline]
    pub fn legal(&self) -> &ActionSet {
        &self.legal
    }

    /// The legal actions as a mask, `[actions]`.
    pub fn mask(&self) -> Array1<bool> {
        let mut mask = vec![false; self.game.actions()];
        self.mask_into(&mut mask);
        mask.into()
    }

    /// Writes the [`mask`](Self::mask) to `out`.
    ///
    /// # Panics
    /// If `out` does not have one element for each action id.
    pub fn mask_into(&self, out: &mut [bool]) {
        assert_eq!(out.len(), self.game.actions(), "a mask has one element for each action id");
        self.legal.write_mask(out);
    }

    /// The position from the mover's side, `[planes, rows, cols]`.
    pub fn observation(&self) -> Array3<f32> {
        let mut observation = Array3::zeros(self.game.observation_shape());
        self.observe_into(observation.as_slice_mut().expect("a new array is contiguous"));
        observation
    }

    /// Writes the [`observation`](Self::observation) to `out`, flat.
    ///
    /// # Panics
    /// If `out` is not the size of an observation.
    pub fn observe_into(&self, out: &mut [f32]) {
        assert_eq!(out.len(), self.observation_space().size(), "the slice must be the size of an observation");
        self.game.observe(&self.state, out);
    }

    /// The shape and range of observations.
    pub fn observation_space(&self) -> ObservationSpace {
        ObservationSpace { shape: self.game.observation_shape(), low: 0.0, high: 1.0 }
    }

    /// The range of action ids.
    pub fn action_space(&self) -> ActionSpace {
        ActionSpace { n: self.game.actions() }
    }

    /// The position drawn in plain text.
    pub fn render(&self) -> String {
        self.game.render(&self.state)
    }
}

/// A start that has a move, unless no start does.
#[inline]
pub fn playable_start<G: Game>(game: &G, random: &mut Random) -> G::State {
    let mut draws = 1;
    loop {
        let start = game.start(random);
        if game.to_move(&start).is_some() || draws == DRAWS {
            return start;
        }
        draws += 1;
    }
}
