//! What a selective search leaves out, or searches less deeply.

use super::node::Window;
use super::ranks::RANKS_PER_LOGIT;
use super::settings::SelectiveSettings;
use super::{AlphaBeta, score};
use crate::game::{Game, Hints, Seat, Unit, Value};
use crate::search::Meter;
use crate::search::score::WIN;

/// The score of a lead whose expected result is tanh(1), if the unit has one.
pub(super) fn logit_score(unit: Unit) -> Option<f32> {
    match unit {
        Unit::Margin { scale } => Some(score::evaluated(Value(scale)) as f32),
        Unit::Logit => Some(score::evaluated(Value(1.0)) as f32),
        _ => None,
    }
}

impl SelectiveSettings {
    #[inline(always)]
    pub(super) fn is_wide(&self, moves: usize) -> bool {
        moves as i32 > self.wide_moves
    }

    /// Late move pruning: whether to drop one of a position's `moves`, and all after it.
    #[inline(always)]
    pub(super) fn drops(&self, moves: usize, tried: usize, depth: i32, reduction: i32, is_null_window: bool) -> bool {
        let is_late = || {
            tried as i32 >= self.wide_tried + self.wide_tried_per_ply * depth || reduction >= depth + self.wide_slack
        };
        (self.is_wide(moves) && is_late()) || (self.drop_reduced && is_null_window && reduction >= depth)
    }

    /// Whether to skip a root's move at this depth. It is more careful, since the move is lost to the player.
    pub(super) fn skips_at_root(&self, moves: usize, depth: i32, reduction: i32) -> bool {
        self.is_wide(moves) && reduction > depth + self.wide_slack
    }
}

impl<G: Game> AlphaBeta<G> {
    /// The bound to return from a null-window node with no move searched, if there is one: by reverse
    /// futility pruning, where the evaluation is far above beta; by razoring, where it is far below; by ProbCut;
    /// or by null-move pruning, where even a pass stays above beta.
    #[inline]
    pub(super) fn pruned(
        &mut self,
        state: &G::State,
        mover: Seat,
        depth: i32,
        ply: usize,
        (alpha, beta): Window,
        meter: &mut Meter,
    ) -> Option<i32> {
        let SelectiveSettings { futility_margin, futility_per_ply, razor_depth, razor_margin, .. } =
            self.settings.selective;
        let null_reduction = self.settings.nullmove.null_reduction;
        let logit = self.logit_score.filter(|_| self.switches.selective);
        let may_pass = self.switches.nullmove && self.game.hints().null_move_is_sound() && depth > null_reduction;
        if !(logit.is_some() || may_pass || self.switches.probcut) || alpha + 1 != beta || beta.abs() >= WIN {
            return None;
        }
        let futile = logit.map(|logit| (logit * (futility_margin + futility_per_ply * depth as f32)).ceil() as i32);
        let evaluation = self.evaluate(state);
        let lead = evaluation - beta;
        if futile.is_some_and(|futile| lead >= futile) {
            return Some(beta);
        }
        if depth <= razor_depth && logit.is_some_and(|logit| -lead as f32 > logit * razor_margin * depth as f32) {
            return Some(alpha);
        }
        if self.switches.probcut
            && let Some(bound) = self.probcut(state, mover, (depth, ply), evaluation, (alpha, beta), meter)
        {
            return Some(bound);
        }
        if !may_pass || lead < 0 || !meter.step() {
            return None;
        }
        let mut next = state.clone();
        self.game.hints().play_null_move(&mut next);
        (self.child(&next, mover, depth - 1 - null_reduction, ply + 1, (alpha, beta), meter) >= beta).then_some(beta)
    }

    /// Futility pruning just above the leaves: the bound to return from a null-window node whose
    /// evaluation is so far outside the window that one move will hardly bring it back.
    #[inline(always)]
    pub(super) fn frontier_cut(&mut self, state: &G::State, (alpha, beta): Window) -> Option<i32> {
        let SelectiveSettings { frontier_cuts, frontier_high, frontier_low, .. } = self.settings.selective;
        if !(frontier_cuts && self.switches.selective) || alpha + 1 != beta || beta.abs() >= WIN {
            return None;
        }
        let logit = self.logit_score?;
        let (low, high) = (alpha - (frontier_low * logit) as i32, beta + (frontier_high * logit) as i32);
        let evaluation = self.evaluate(state);
        if evaluation >= high { Some(beta) } else { (evaluation <= low).then_some(alpha) }
    }

    /// The score of a win by threats alone, if the game's own search finds one. It looks the harder,
    /// the more depth is left.
    #[inline]
    pub(super) fn forced_win(&mut self, state: &G::State, depth: i32, meter: &mut Meter) -> Option<i32> {
        if !(self.game.hints().has_threat_search() && self.switches.threats) {
            return None;
        }
        let quiet = ((depth - self.settings.threats.quiet_threats_after) / 2).max(0) as u32;
        let allowed = (self.settings.threats.threat_nodes as u32) << quiet.min(4);
        let mut left = allowed;
        let plies = self.game.hints().forced_win(state, quiet, &mut left);
        meter.spend((allowed - left).into());
        plies.map(|plies| score::decided(1, self.game.remaining(state).unwrap_or(0).saturating_sub(plies as usize)))
    }

    /// Late move reductions: the plies to take off a move that follows `tried` others, in a search of
    /// this depth. Under priors, its `priority` is the logarithm of its probability.
    #[inline]
    pub(super) fn reduction(&self, depth: i32, tried: usize, priority: i32) -> i32 {
        if self.guidance.has_prior && depth >= self.priors_from {
            (-priority as f32 / RANKS_PER_LOGIT * self.settings.selective.reduction).max(0.0) as i32
        } else if tried < 2 {
            0
        } else {
            1 + i32::from(tried >= 4) + i32::from(tried >= 8 && depth > 6)
        }
    }
}
