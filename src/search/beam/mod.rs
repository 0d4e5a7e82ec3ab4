//! Beam search for one-player games. This file is the plain search. `lazy` is a faster and varied one, which `restarts`
//! runs many times against time, and from which `backup` makes targets for learning.

mod backup;
mod lazy;
mod race;
mod restarts;
mod shortlist;

use std::collections::VecDeque;

pub(crate) use self::backup::{Backup, Visit};
use self::lazy::Scratch;
pub(crate) use self::restarts::RestartSettings;
use self::shortlist::{Candidate, Link, Shortlist};
use super::{Deadline, Guidance};
use crate::game::{Action, Game, Random, Seat};
use crate::{Result, Stop};

/// The widest beam.
pub(crate) const WIDEST: usize = 200_000;
/// A beam narrows so that its positions and their history stay within this.
const MOST_BYTES: usize = 1500 << 20;
/// Slots in the record of positions met, for each place in the beam.
const SEEN_PER_PLACE: usize = 64;
/// A run looks at the clock and at its memory after this many positions.
const NODES_PER_LOOK: u64 = 32;

/// A beam searcher with its scratch.
pub(crate) struct Beam<G: Game> {
    game: G,
    guidance: Guidance<G>,
    pub settings: RestartSettings,
    /// The searchers of the other threads.
    pub helpers: Vec<Self>,
    /// The most bytes for a run.
    memory: usize,
    /// A lossy record of the positions that a run has met: the top of a key, and the most points.
    seen: Vec<(u32, i32)>,
    scratch: Scratch<G::State>,
    /// The positions that all its runs have reached.
    pub nodes: u64,
}

/// A line to the end of the game, or none.
#[derive(Clone)]
struct Line {
    points: i32,
    actions: Vec<Action>,
}

impl Line {
    const NONE: Self = Self { points: i32::MIN, actions: Vec::new() };

    /// The mean points of a move, by which settings serve games of any scale.
    fn per_move(&self) -> f32 {
        if self.actions.is_empty() { 1.0 } else { (self.points as f32).abs().max(1.0) / self.actions.len() as f32 }
    }
}

impl<G: Game> Beam<G> {
    pub fn new(game: G, guidance: Guidance<G>) -> Self {
        Self {
            game,
            guidance,
            settings: RestartSettings::default(),
            helpers: Vec::new(),
            memory: MOST_BYTES,
            seen: Vec::new(),
            scratch: Scratch::default(),
            nodes: 0,
        }
    }

    /// The best line to the end of the game that is found by keeping, at each stage, the `width`
    /// distinct positions with the most points so far plus value to go. Once the stop flag is raised
    /// it returns the best finished line so far, which may be none.
    pub fn plan(&mut self, state: &G::State, width: usize, stop: &Stop) -> Result<Vec<Action>> {
        Ok(self.run(state, width, usize::MAX, (Deadline::default(), stop))?.0.actions)
    }

    /// The best line that the run finishes before the deadline, and whether it left no position out.
    ///
    /// A position's stage is how far [`Game::remaining`] has fallen, so that it competes only with
    /// those as far along; without that, its ply. A position's moves are thinned to `most_moves`.
    fn run(
        &mut self,
        start: &G::State,
        width: usize,
        most_moves: usize,
        (deadline, stop): (Deadline, &Stop),
    ) -> Result<(Line, bool)> {
        let (mut moves, mut links) = (Vec::new(), Vec::new());
        // The history of the kept positions is never freed, so it gets a third of the memory.
        let per_place = size_of::<Link>() * self.game.remaining(start).unwrap_or(0) + 16 * SEEN_PER_PLACE;
        let mut width = width.min(self.memory / 3 / per_place).max(1);
        self.seen.clear();
        self.seen.resize((width * SEEN_PER_PLACE).next_power_of_two(), (0, i32::MIN));
        let (mut best, mut is_whole, mut thinning) = (None::<(i32, Link)>, true, Random::new(0));
        let (mut stages, link) = (VecDeque::from([Shortlist::default()]), Link { parent: 0, action: 0 });
        stages[0].push(Candidate { state: start.clone(), key: 0, estimate: 0.0, link }, width);
        'run: while let Some(mut stage) = stages.pop_front() {
            let stage_bytes = stage.bytes();
            for Candidate { state, link, .. } in stage.finish(width) {
                let (parent, remaining) = (links.len() as u32, self.game.remaining(state));
                links.push(*link);
                self.game.moves(state, &mut moves);
                if moves.len() > most_moves {
                    thinning.shuffle(&mut moves);
                    moves.truncate(most_moves);
                    is_whole = false;
                }
                for &action in &moves {
                    self.nodes += 1;
                    if self.nodes.is_multiple_of(NODES_PER_LOOK) && (stop.is_raised() || deadline.has_passed()) {
                        is_whole = false;
                        break 'run;
                    }
                    let mut next = state.clone();
                    self.game.play(&mut next, action);
                    let (points, link) = (self.points(&next), Link { parent, action });
                    if self.game.to_move(&next).is_none() {
                        best = best.filter(|&(most, _)| most >= points).or(Some((points, link)));
                        continue;
                    }
                    let Some(key) = self.if_new(&next, points) else { continue };
                    let ahead = remaining.zip(self.game.remaining(&next));
                    let ahead = ahead.map_or(0, |(before, after)| before.saturating_sub(after + 1));
                    if stages.len() <= ahead {
                        stages.resize_with(ahead + 1, Shortlist::default);
                    }
                    let estimate = points as f32 + self.guidance.value(&next).0.max(f32::MIN);
                    if estimate > stages[ahead].floor {
                        stages[ahead].push(Candidate { state: next, key, estimate, link }, width);
                    }
                }
                self.guidance.check()?;
                if links.len().is_multiple_of(NODES_PER_LOOK as usize) {
                    self.keep_within_memory(&mut stages, stage_bytes, &mut width);
                }
            }
            is_whole &= stage.floor == f32::NEG_INFINITY;
        }
        Ok((best.map_or(Line::NONE, |(points, link)| Line { points, actions: trace(&links, link) }), is_whole))
    }

    #[inline(always)]
    fn points(&self, state: &G::State) -> i32 {
        self.game.score(state).margin(Seat::First)
    }

    /// Halves the width if the stages outgrow their two thirds of the memory. `held` is the current stage's.
    fn keep_within_memory(&self, stages: &mut VecDeque<Shortlist<G::State>>, held: usize, width: &mut usize) {
        let later: usize = stages.iter().map(Shortlist::bytes).sum();
        if later > (self.memory / 3 * 2).saturating_sub(held).max(self.memory / 4) {
            *width = width.div_ceil(2);
            stages.iter_mut().for_each(|stage| stage.narrow(*width));
        }
    }

    /// The position's key, unless it has been met with as many points.
    #[inline]
    fn if_new(&mut self, state: &G::State, points: i32) -> Option<u64> {
        let key = self.game.key(state);
        let (slot, tag) = (key as usize & (self.seen.len() - 1), (key >> 32) as u32);
        let (known, most) = self.seen[slot];
        (known != tag || most < points).then(|| {
            self.seen[slot] = (tag, points);
            key
        })
    }
}

fn trace(links: &[Link], mut link: Link) -> Vec<Action> {
    let mut line = vec![link.action];
    while link.parent > 0 {
        link = links[link.parent as usize];
        line.push(link.action);
    }
    line.reverse();
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::samegame::{SameGame, Scoring};

    #[test]
    fn a_beam_narrows_to_its_memory_and_still_finishes_the_game() {
        let game = <SameGame>::new(12, 12, 4, Scoring::Plain).unwrap();
        let guide = game.heuristic("gather").unwrap().into_guide();
        let (mut beam, mut state) = (Beam::new(game.clone(), Guidance::whole(guide)), game.start(&mut Random::new(1)));
        beam.memory = 200_000;
        beam.plan(&state, WIDEST, &Stop::new()).unwrap().iter().for_each(|&action| game.play(&mut state, action));
        assert_eq!(game.to_move(&state), None);
        assert!(beam.nodes < 100_000 && size_of_val(&*beam.seen) < 100_000, "{}", beam.nodes);
    }
}
