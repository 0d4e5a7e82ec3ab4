//! A computer opponent. It is built from typed settings, not a spec, so that a request cannot start a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Scene;
use crate::dynamic::DynGame;
use crate::input::format_duration;
use crate::jobs::{Games, Question, Setup, analyze_with};
use crate::model::Model;
use crate::players::with_threads;
use crate::{Result, Spec, Stop};

/// Bounds the cost of a fixed-depth search. A `time` would too, but it switches on the endgame solver
/// and selective pruning, which an easy level should not have.
const FIXED_DEPTH_NODE_LIMIT: u64 = 2_000_000;

/// The players that need nothing outside the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Random,
    Greedy,
    MonteCarlo,
    Minimax,
    AlphaBeta,
    Expectimax,
    Mcts,
    Policy,
    Beam,
    Nrpa,
    Perfect,
}

/// Each kind of player ignores the settings that it has no use for.
#[derive(Clone, Debug)]
pub(crate) struct Opponent {
    pub kind: Kind,
    /// `learned` or a path; `None` for the hand-written player.
    pub model: Option<String>,
    pub time: Duration,
    /// Replaces `time` in `minimax`, `alphabeta` and `expectimax`.
    pub depth: Option<u32>,
    pub width: Option<u32>,
    /// The share of random moves.
    pub epsilon: f32,
    /// For one move against time.
    pub threads: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Reply {
    #[serde(rename = "move")]
    pub name: String,
    /// The position's value for the mover, in the player's own unit.
    pub value: Option<f32>,
    /// From a player that plans the whole game, its moves to the end; from any other, none.
    pub plan: Vec<String>,
    /// Why the hand-written player moved in place of the model, if it did.
    pub stand_in: Option<String>,
}

impl Opponent {
    /// The strongest player for the game of a scene.
    pub fn strongest(scene: &Scene, time: Duration) -> Self {
        let kind = match scene.replay.returns.len() {
            _ if scene.chance => Kind::Expectimax,
            1 => Kind::Beam,
            _ => Kind::AlphaBeta,
        };
        Self { kind, model: Some("learned".into()), time, depth: None, width: None, epsilon: 0.0, threads: 1 }
    }

    /// The player's spec in the game of `setup`, and why it has no model if its own does not fit.
    pub fn spec(&self, games: &Games, setup: &Setup) -> Result<(String, Option<String>)> {
        use Kind::{AlphaBeta, Beam, Expectimax, Greedy, Mcts, Minimax, Perfect, Policy, Random};
        let mut spec = Spec::new("player", &format!("{:?}", self.kind));
        match (self.kind, self.depth) {
            (Random | Policy, _) => {}
            (Greedy, _) => spec.set("by", "gain"),
            (Minimax | AlphaBeta | Expectimax, Some(depth)) => {
                spec.set("depth", depth);
                spec.set("nodes", FIXED_DEPTH_NODE_LIMIT);
            }
            _ => spec.set("time", format_duration(self.time)),
        }
        if self.threads > 1 && spec.text("time").is_some() && matches!(self.kind, AlphaBeta | Mcts | Beam | Perfect) {
            spec.set("threads", self.threads);
        }
        if let (Beam, Some(width)) = (self.kind, self.width) {
            spec.set("width", width);
        }
        if self.epsilon != 0.0 {
            spec.set("epsilon", self.epsilon);
        }
        let mut stand_in = None;
        if let Some(model) = self.model.as_ref().filter(|_| !matches!(self.kind, Random | Greedy | Perfect)) {
            match fitting_model(&*setup.open(games)?, model) {
                Ok(_) => spec.set("model", model),
                Err(reason) => stand_in = Some(reason),
            }
        }
        let needs_evaluation =
            matches!(self.kind, Minimax | AlphaBeta | Expectimax | Beam) && spec.text("model").is_none();
        if needs_evaluation && setup.open(games)?.facts().heuristics.is_empty() {
            // Playouts need nothing but the rules.
            return Ok((with_threads(&format!("mcts:time={}", format_duration(self.time)), self.threads)?, None));
        }
        Ok((spec.to_string(), stand_in))
    }
}

/// The model, or the reason why it cannot play here.
pub(super) fn fitting_model(game: &dyn DynGame, reference: &str) -> std::result::Result<Model, String> {
    game.open_model(reference).map_err(|error| {
        // A message ends with its fix, which is for the command line.
        let message = error.to_string();
        message.rsplit_once("; ").map_or(message.clone(), |(cause, _)| cause.into())
    })
}

/// Why `model` cannot play the game of `setup`, or `None` if it can.
///
/// # Errors
/// A bad setup.
pub(crate) fn stand_in(games: &Games, setup: &Setup, model: &str) -> Result<Option<String>> {
    Ok(fitting_model(&*setup.open(games)?, model).err())
}

/// The opponent's move.
///
/// # Errors
/// A bad setup, a finished game, a player that does not suit the game, or an interruption.
pub(crate) fn reply(games: &Games, setup: &Setup, opponent: &Opponent, stop: &Stop) -> Result<Reply> {
    let (spec, stand_in) = opponent.spec(games, setup)?;
    let plans = matches!(opponent.kind, Kind::Beam | Kind::Nrpa) && opponent.epsilon == 0.0;
    let question = Question { player: &spec, threads: 1, explain: plans };
    let analysis = analyze_with(games, std::slice::from_ref(setup), question, &mut |_| {}, stop)?.remove(0);
    Ok(Reply {
        name: analysis.best,
        value: analysis.value,
        plan: if plans { analysis.pv } else { Vec::new() },
        stand_in,
    })
}
