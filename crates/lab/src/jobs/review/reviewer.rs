//! Judging the moves of one game.
//!
//! Each position gets one value: from the solver, which works back from the end until it runs out
//! of nodes, or else from the player. A move's loss is the fall in value across it. Where dice follow a
//! move, it is how far the player rates the move below its best, so that bad luck is no mistake.

use std::sync::Arc;

use crate::dynamic::{DynGame, DynPlayer, DynSolver, DynState, TurnOptions};
use crate::game::{Action, Random, Seat, Stream, Symmetry, Unit, Value};
use crate::jobs::Setup;
use crate::records::{GameReview, LossUnit, MoveReview, Outcome};
use crate::{Error, Result, Stop};

/// The general solver gets this much less of the budget, since it is about so much slower than a game's own.
const GENERAL_SOLVER_SHARE: u64 = 100;
/// An estimate this near 0 counts as even. A swing must be twice as large, so that noise makes none.
const EVEN: f32 = 0.2;

/// A player and a solver for one game.
pub(super) struct Reviewer {
    game: Arc<dyn DynGame>,
    spec: String,
    player: Box<dyn DynPlayer>,
    solver: Box<dyn DynSolver>,
    symmetries: Vec<Symmetry>,
}

/// What is known of a position. With one player, the value counts the points so far too.
#[derive(Clone, Copy)]
struct Verdict {
    best: Option<Action>,
    /// The first player's.
    value: f32,
    /// What `value` is an estimate of, or `None` if it is the margin at the end of a line.
    unit: Option<Unit>,
    exact: bool,
}

impl Reviewer {
    pub fn new(game: Arc<dyn DynGame>, player: &str) -> Result<Self> {
        let entrant = game.entrant(player, false)?;
        Ok(Self {
            player: (entrant.player)(),
            spec: entrant.spec,
            solver: game.solver(),
            symmetries: game.symmetries(),
            game,
        })
    }

    /// The game has no number and no names yet. `solve` is the solver's nodes for each position.
    pub fn review(&mut self, setup: &Setup, solve: u64, stop: &Stop) -> Result<GameReview> {
        let (end, mut states) = (setup.play_in(&*self.game)?, vec![setup.start_in(&*self.game)?]);
        let turns: Vec<&[Action]> = self.game.turns(end.history()).collect();
        for (ply, turn) in turns.iter().enumerate() {
            states.push(states[ply].fork());
            states[ply + 1].follow(turn)?;
        }
        let has_chance = self.game.facts().chance;
        let solved = self.solve_backwards(&states, if has_chance { 0 } else { solve }, stop)?;
        let (mut verdicts, rated) = self.estimate(&states[..states.len() - solved.len()], &turns, setup.seed, stop)?;
        verdicts.extend(solved.into_iter().rev());

        for (ply, turn) in turns.iter().enumerate().rev() {
            // A forced move leads to a position whose search saw one ply further.
            if states[ply].moves().len() == 1 && !verdicts[ply].exact && !has_chance {
                verdicts[ply] = Verdict { best: Some(turn[0]), ..verdicts[ply + 1] };
            }
        }
        let judge = |(ply, turn): (usize, &&[Action])| {
            self.judge(&*states[ply], turn[0], [verdicts[ply], rated.get(ply).copied().unwrap_or(verdicts[ply + 1])])
        };
        let (game, moves) = (&self.game, turns.iter().enumerate().map(judge));
        Ok(GameReview {
            number: 0,
            game: game.spec(),
            player: self.spec.clone(),
            name: String::new(),
            players: Default::default(),
            margin: end.to_move().is_none().then(|| end.score().margin(Seat::First)),
            solo: game.facts().seats == 1,
            positions: states.iter().map(|state| state.position()).collect(),
            graph: verdicts.iter().map(|&verdict| self.expected(verdict) + 0.0).collect(),
            moves: moves.collect(),
        })
    }

    /// The verdicts on the last positions, the very last first.
    fn solve_backwards(&mut self, states: &[Box<dyn DynState>], nodes: u64, stop: &Stop) -> Result<Vec<Verdict>> {
        let nodes = if self.game.has_solver() { nodes } else { nodes / GENERAL_SOLVER_SHARE };
        let mut verdicts = Vec::new();
        self.solver.forget();
        for state in states.iter().rev().map(Box::as_ref) {
            let Some(mover) = state.to_move() else {
                verdicts.push(Verdict {
                    best: None,
                    value: state.score().margin(Seat::First) as f32,
                    unit: None,
                    exact: true,
                });
                continue;
            };
            let solution = (nodes > 0).then(|| self.solver.solve(state, nodes, stop)).flatten();
            let Some(solution) = solution else { break };
            verdicts.push(self.verdict(state, mover, solution.best, Value(solution.margin as f32), None, true));
        }
        stop.check().map(|()| verdicts)
    }

    /// The player's verdicts on the first positions of a game, in order, as an outside engine needs them. In a game
    /// with chance, also those on the moves that were played.
    fn estimate(
        &mut self,
        states: &[Box<dyn DynState>],
        turns: &[&[Action]],
        seed: u64,
        stop: &Stop,
    ) -> Result<(Vec<Verdict>, Vec<Verdict>)> {
        let (mut verdicts, mut rated) = (Vec::new(), Vec::new());
        let turn = TurnOptions { explain: self.game.facts().chance, ..TurnOptions::default() };
        self.player.new_game()?;
        for (ply, state) in states.iter().map(Box::as_ref).enumerate() {
            stop.check()?;
            let mut random = Random::derived(seed, Stream::Players, ply as u64);
            let decision = self.player.choose(state, turn, &mut random, stop)?;
            let Some(value) = decision.value.or((state.moves().len() == 1).then_some(Value(0.0))) else {
                let fix = "review with a player that has them, such as alphabeta, mcts or beam";
                return Err(Error::input(format!("the player {} gives no values; {fix}", self.spec)));
            };
            let mover = state.to_move().unwrap_or(Seat::First);
            // Outside engines name no unit, and count in the game's margin.
            let unit = decision.unit.unwrap_or(Unit::Margin { scale: self.game.facts().largest_margin as f32 / 4.0 });
            let unit = Some(unit).filter(|_| !decision.exact && !decision.decided);
            verdicts.push(self.verdict(state, mover, decision.action, value, unit, decision.exact));
            if let Some(&&[played, ..]) = turns.get(ply).filter(|_| turn.explain) {
                let report = decision.moves.iter().find(|report| report.action == played);
                let value = report.and_then(|report| report.value).or((played == decision.action).then_some(value));
                let fix = "review with one that does, such as expectimax";
                let value = value.ok_or_else(|| {
                    Error::input(format!("the player {} does not value every move; {fix}", self.spec))
                })?;
                rated.push(self.verdict(state, mover, played, value, unit, false));
            }
        }
        Ok((verdicts, rated))
    }

    fn verdict(
        &self,
        state: &dyn DynState,
        mover: Seat,
        best: Action,
        value: Value,
        unit: Option<Unit>,
        exact: bool,
    ) -> Verdict {
        Verdict {
            best: Some(best),
            value: value.seen_by(mover, Seat::First).0 + self.points_so_far(state),
            unit,
            exact,
        }
    }

    fn points_so_far(&self, state: &dyn DynState) -> f32 {
        if self.game.facts().seats == 1 { state.score().margin(Seat::First) as f32 } else { 0.0 }
    }

    fn expected(&self, verdict: Verdict) -> f32 {
        match verdict {
            Verdict { value, .. } if self.game.facts().seats == 1 || value == 0.0 => value,
            Verdict { value, unit: None, .. } => value.signum(),
            Verdict { value, unit: Some(unit), .. } => unit.expected_result(Value(value)),
        }
    }

    /// Whether a symmetry of the position turns one move into the other, as with Othello's first four.
    fn are_mirrored(&self, state: &dyn DynState, one: Action, other: Action) -> bool {
        let seen = state.observation();
        let mut image = seen.clone();
        self.symmetries.iter().filter(|symmetry| symmetry.actions[usize::from(one)] == other).any(|symmetry| {
            symmetry.apply(&seen, &mut image);
            image == seen
        })
    }

    fn judge(&self, state: &dyn DynState, action: Action, verdicts: [Verdict; 2]) -> MoveReview {
        let (game, mover) = (&self.game, state.to_move().unwrap_or(Seat::First));
        let for_mover = |value: f32| Value(value).seen_by(Seat::First, mover).0;
        let exact = verdicts.iter().all(|verdict| verdict.exact);
        let expected = verdicts.map(|verdict| for_mover(self.expected(verdict)));
        let is_margin = |verdict: &Verdict| verdict.unit.is_none_or(|unit| matches!(unit, Unit::Margin { .. }));
        let in_margins = game.facts().largest_margin > 1 && verdicts.iter().all(is_margin);
        let [before, after] = if in_margins { verdicts.map(|verdict| for_mover(verdict.value)) } else { expected };
        let best = verdicts[0]
            .best
            .filter(|&best| after < before && !self.are_mirrored(state, best, action))
            .unwrap_or(action);
        let loss = if best == action { 0.0 } else { before - after };

        let even = if exact { 0.0 } else { EVEN };
        let outcomes = expected.map(|result| match result {
            _ if result > even => Outcome::Win,
            _ if result < -even => Outcome::Loss,
            _ => Outcome::Draw,
        });
        let swings = game.facts().seats == 2
            && loss > 0.0
            && outcomes[0] != outcomes[1]
            && expected[0] - expected[1] > 2.0 * even;
        MoveReview {
            name: game.move_name(action),
            mover: mover.index(),
            best: game.move_name(best),
            // Adding zero turns −0 into 0.
            value: before - self.points_so_far(state) + 0.0,
            loss,
            unit: if in_margins || game.facts().seats == 1 {
                LossUnit::of_margin(&game.spec())
            } else {
                LossUnit::Result
            },
            exact,
            swing: swings.then_some(outcomes),
            learned: None,
            handcrafted: None,
        }
    }
}
