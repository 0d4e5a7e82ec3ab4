//! How likely each move is to be the best: by a prior, by the moves' evaluations, or by the game's own ranks.

use super::AlphaBeta;
use crate::game::{Game, Hints, Seat};
use crate::search::score;
use crate::search::softmax::log_total;
use crate::simd;

/// One logit, on the scale of [`Hints::rank_moves`].
pub(super) const RANKS_PER_LOGIT: f32 = 100.0;

/// A prior's ranks of a position's moves, in the game's order, as steps below zero. With its tag it fills two cache lines.
#[derive(Clone, Copy)]
pub(super) struct Ranks([u8; Ranks::MOST]);

impl Ranks {
    const MOST: usize = 124;
    const STEP: i32 = 8;

    /// Overwrites as many as there are `ranks`, which are at most zero.
    #[inline]
    fn write(&mut self, ranks: &[i32]) {
        for (steps, rank) in self.0.iter_mut().zip(ranks) {
            *steps = ((Self::STEP / 2 - rank) / Self::STEP).min(u8::MAX.into()) as u8;
        }
    }

    #[inline]
    fn read(&self, count: usize, ranks: &mut Vec<i32>) {
        ranks.clear();
        ranks.extend(self.0[..count].iter().map(|&steps| -i32::from(steps) * Self::STEP));
    }
}

impl Default for Ranks {
    fn default() -> Self {
        Self([0; Self::MOST])
    }
}

impl<G: Game> AlphaBeta<G> {
    /// Ranks the moves from `first` to the top of the stack, for a search of this depth. With no
    /// depth, only killers and history count.
    #[inline]
    pub(super) fn rank(&mut self, state: &G::State, mover: Seat, first: usize, depth: Option<i32>, ply: usize) {
        self.ranks.clear();
        if let Some(depth) = depth {
            self.ordering.copy_moves(first, &mut self.moves);
            if self.guidance.has_prior && depth >= self.priors_from {
                self.rank_by_prior(state, mover);
            } else {
                self.game.hints().rank_moves(state, &self.moves, &mut self.ranks);
            }
            self.ordering.prefer_near(&self.moves, &mut self.ranks, ply);
        }
        self.ordering.rank(first, &self.ranks, mover, ply);
    }

    fn rank_by_prior(&mut self, state: &G::State, mover: Seat) {
        let (mut cache, count) = (std::mem::take(&mut self.prior_cache), self.moves.len());
        // The root lists more moves than a node that must answer a threat.
        let key = || self.game.key(state) ^ (count as u64) << 40;
        let place = (count <= Ranks::MOST).then(|| cache.place(key)).flatten();
        if place.as_ref().is_none_or(|&(_, is_known)| !is_known) {
            match self.logit_score.filter(|_| self.settings.ordering.value_prior > 0.0) {
                Some(logit) => self.value_logits(state, mover, self.settings.ordering.value_prior / logit),
                None => self.guidance.logits(state, &self.moves, &mut self.logits),
            }
            let total = if self.switches.selective { log_total(&self.logits) } else { 0.0 };
            let rank = |logit: &f32| ((logit - total).clamp(-99.0, 99.0) * RANKS_PER_LOGIT) as i32;
            self.ranks.extend(self.logits.iter().map(rank));
        }
        if let Some((ranks, _)) = place {
            // New ranks are rounded like known ones, so that what the cache happens to hold changes nothing.
            ranks.write(&self.ranks);
            ranks.read(count, &mut self.ranks);
        }
        self.prior_cache = cache;
    }

    /// Gives each move its evaluation times `factor` as its logit. The cache keeps them for the nodes that follow.
    fn value_logits(&mut self, state: &G::State, mover: Seat, factor: f32) {
        let Self { game, moves, logits, cache, guidance, .. } = self;
        logits.clear();
        simd::with_simd!(|_| {
            for &action in &*moves {
                let mut next = state.clone();
                game.play(&mut next, action);
                let mut evaluation = || cache.get(|| game.key(&next), || score::evaluated(guidance.value(&next)));
                let score = match game.to_move(&next) {
                    None => score::finished(game, &next, mover),
                    Some(seat) if seat == mover => evaluation(),
                    Some(_) => -evaluation(),
                };
                logits.push(score as f32 * factor);
            }
        });
    }
}
