//! A game in progress, behind [`DynState`].

use std::any::Any;

use plyground_lab::dynamic::{DynGame, DynState};

use super::dyn_game::TypedGame;
use crate::env::{Env, Reward, Step};
use crate::game::chance::{list_outcomes, moves_or_outcomes, roll_dice};
use crate::game::{
    Action, ActionSet, Diagram, Game, Hints, Random, Score, Seat, has_chance, parse_moves_rolling, random_opening,
};
use crate::{Result, Stop};

#[derive(Clone)]
pub(super) struct TypedState<G: Game> {
    game: TypedGame<G>,
    env: Env<G>,
    pub start: G::State,
    history: Vec<Action>,
}

impl<G: Game> TypedState<G> {
    pub fn new(game: TypedGame<G>, reward: Reward) -> Self {
        let env = Env::new(game.rules().clone()).with_reward(reward);
        Self { game, start: env.state().clone(), env, history: Vec::new() }
    }

    pub fn of(state: &dyn DynState) -> &Self {
        (state as &dyn Any).downcast_ref().expect("the position is of this game")
    }

    pub fn state(&self) -> &G::State {
        self.env.state()
    }

    fn rules(&self) -> &G {
        self.env.game()
    }

    fn begin(&mut self, start: G::State) {
        self.start = start.clone();
        self.env.reset_unrolled(start);
        self.history.clear();
    }
}

impl<G: Game> DynState for TypedState<G> {
    fn game(&self) -> &dyn DynGame {
        &self.game
    }

    fn fork(&self) -> Box<dyn DynState> {
        Box::new(self.clone())
    }

    fn reset_with(&mut self, random: &mut Random) {
        self.begin(crate::env::playable_start(self.rules(), random));
    }

    fn reset_to_first_draw(&mut self, random: &mut Random) {
        self.begin(self.rules().start(random));
    }

    fn reset_to(&mut self, position: &str) -> Result<()> {
        self.rules().parse_position(position).map(|start| self.begin(start))
    }

    fn check(&self, action: Action) -> Result<()> {
        self.env.check(action)
    }

    fn step(&mut self, action: Action) -> Result<Step> {
        self.env.step_with(action, None).inspect(|_| self.history.push(action))
    }

    fn step_and_roll(&mut self, action: Action, dice: &mut Random) -> Result<Step> {
        let step = self.env.step_with(action, Some(dice))?;
        self.history.push(action);
        if has_chance(self.env.game()) {
            self.history.extend(self.env.rolls());
        }
        Ok(step)
    }

    fn roll(&mut self, dice: &mut Random) {
        if self.rules().is_chance(self.state()) {
            let mut state = self.state().clone();
            roll_dice(self.env.game(), &mut state, dice, |outcome| self.history.push(outcome));
            self.env.reset_unrolled(state);
        }
    }

    fn play_list(&mut self, moves: &str, seed: Option<u64>) -> Result<()> {
        let mut state = self.state().clone();
        self.history.extend(parse_moves_rolling(self.env.game(), &mut state, moves, seed)?);
        self.env.reset_unrolled(state);
        Ok(())
    }

    fn play_opening(&mut self, plies: usize, random: &mut Random) {
        let state;
        (state, self.history) = random_opening(self.rules(), &self.start, plies, random);
        self.env.reset_unrolled(state);
    }

    fn try_null_move(&mut self) -> bool {
        let allowed = self.rules().hints().null_move_is_sound();
        if allowed {
            let mut state = self.state().clone();
            self.rules().hints().play_null_move(&mut state);
            self.begin(state);
        }
        allowed
    }

    fn start(&self) -> String {
        self.rules().position(&self.start)
    }

    fn history(&self) -> &[Action] {
        &self.history
    }

    fn to_move(&self) -> Option<Seat> {
        self.env.to_move()
    }

    fn chance_outcomes(&self) -> Vec<(Action, f64)> {
        list_outcomes(self.rules(), self.state())
    }

    fn legal(&self) -> &ActionSet {
        self.env.legal()
    }

    fn nearby_moves(&self, radius: usize) -> Vec<Action> {
        let mut moves = Vec::new();
        if !self.rules().is_chance(self.state()) {
            self.rules().nearby_moves(self.state(), radius, &mut moves);
        }
        moves
    }

    fn parse_move(&self, name: &str) -> Result<Action> {
        self.rules().parse_move(self.state(), name)
    }

    fn gain(&self, action: Action) -> i32 {
        self.rules().gain(self.state(), action)
    }

    fn remaining(&self) -> Option<usize> {
        self.rules().remaining(self.state())
    }

    fn score(&self) -> Score {
        self.rules().score(self.state())
    }

    fn forfeit_points(&self) -> i32 {
        self.rules().forfeit_points(self.state())
    }

    fn key(&self) -> u64 {
        self.rules().key(self.state())
    }

    fn position(&self) -> String {
        self.rules().position(self.state())
    }

    fn render(&self) -> String {
        self.env.render()
    }

    fn diagram(&self) -> Option<Diagram> {
        self.rules().diagram(self.state())
    }

    fn observe_into(&self, out: &mut [f32]) {
        self.env.observe_into(out);
    }

    fn leaves(&self, action: Action, depth: usize, stop: &Stop) -> u64 {
        leaves(self.rules(), self.state(), action, &mut vec![Vec::new(); depth], stop)
    }
}

/// The leaves after `action`, one ply deeper for each of `buffers`.
fn leaves<G: Game>(game: &G, parent: &G::State, action: Action, buffers: &mut [Vec<Action>], stop: &Stop) -> u64 {
    let Some((moves, deeper)) = buffers.split_first_mut() else { return 1 };
    let mut state = parent.clone();
    game.play(&mut state, action);
    moves_or_outcomes(game, &state, moves);
    // The last ply's moves are counted and not made.
    if deeper.is_empty() || moves.is_empty() || stop.is_raised() {
        return moves.len().max(1) as u64;
    }
    moves.iter().map(|&action| leaves(game, &state, action, deeper, stop)).sum()
}
