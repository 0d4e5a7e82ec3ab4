//! Beam search for one-player games. This file is one run; `restarts` makes many of them against time.

mod restarts;
mod shortlist;

use std::collections::VecDeque;
use std::rc::Rc;

pub(crate) use self::restarts::RestartSettings;
use self::shortlist::{Candidate, Link, Room, Shortlist};
use super::{Deadline, Guidance};
use crate::game::{Action, Game, Hints, Random, Seat, mix};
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
}

/// How one run searches.
#[derive(Clone)]
struct Run {
    room: Room,
    /// A position's moves are thinned to this many.
    most_moves: usize,
    /// What the value is multiplied by.
    optimism: f32,
    /// The most points that noise adds to a position, and its seed.
    noise: (f32, u64),
    /// To follow a line: the label on each cell of the start. Then for each label, the points for which the
    /// line takes that piece, and the bonus for doing the same.
    following: Option<(Vec<Action>, Vec<Bonus>)>,
}

type Bonus = (i32, f32);

impl Run {
    fn plain(width: usize) -> Self {
        let room = Room { width: width.max(1), family: None };
        Self { room, most_moves: usize::MAX, optimism: 1.0, noise: (0.0, 0), following: None }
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
            nodes: 0,
        }
    }

    /// The best line to the end of the game that is found by keeping, at each stage, the `width`
    /// distinct positions with the most points so far plus value to go. Once the stop flag is raised
    /// it returns the best finished line so far, which may be none.
    pub fn plan(&mut self, state: &G::State, width: usize, stop: &Stop) -> Result<Vec<Action>> {
        Ok(self.run(state, &Run::plain(width), Deadline::default(), stop)?.0.actions)
    }

    /// The best line that the run finishes before the deadline, and whether it left no position out.
    ///
    /// A position's stage is how far [`Game::remaining`] has fallen, so that it competes only with
    /// those as far along; without that, its ply.
    fn run(&mut self, start: &G::State, run: &Run, deadline: Deadline, stop: &Stop) -> Result<(Line, bool)> {
        let (mut room, mut moves, mut links) = (run.room, Vec::new(), Vec::new());
        // The history of the kept positions is never freed, so it gets a third of the memory.
        let per_place = size_of::<Link>() * self.game.remaining(start).unwrap_or(0) + 16 * SEEN_PER_PLACE;
        room.width = room.width.min(self.memory / 3 / per_place).max(1);
        self.seen.clear();
        self.seen.resize((room.width * SEEN_PER_PLACE).next_power_of_two(), (0, i32::MIN));
        let (mut best, mut is_whole, mut thinning) = (None::<(i32, Link)>, run.room.family.is_none(), Random::new(0));
        let (mut stages, link) = (VecDeque::from([Shortlist::default()]), Link { parent: 0, action: 0 });
        stages[0].push(
            Candidate { state: start.clone(), key: 0, family: 0, estimate: 0.0, bonus: 0.0, link, parent: None },
            room,
        );
        'run: while let Some(mut stage) = stages.pop_front() {
            let stage_bytes = stage.bytes();
            for candidate @ Candidate { state, link, bonus, .. } in stage.finish(room) {
                let (parent, remaining, so_far) = (links.len() as u32, self.game.remaining(state), self.points(state));
                let labelled = self.labelled(candidate, run);
                links.push(*link);
                self.game.moves(state, &mut moves);
                if moves.len() > run.most_moves {
                    thinning.shuffle(&mut moves);
                    moves.truncate(run.most_moves);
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
                    let earned = labelled.as_ref().zip(run.following.as_ref()).map(|(labelled, (_, bonuses))| {
                        let (gain, bonus) = bonuses[usize::from(labelled.1[usize::from(action)])];
                        if gain == points - so_far { bonus } else { 0.0 }
                    });
                    let bonus = bonus + earned.unwrap_or(0.0);
                    let noise = run.noise.0 * (mix(key ^ run.noise.1) as u16) as f32 / 65536.0;
                    let value = (run.optimism * self.guidance.value(&next).0).max(f32::MIN);
                    let estimate = points as f32 + value + (bonus + noise);
                    if estimate > stages[ahead].floor {
                        let family =
                            room.family.and(self.game.hints().puzzle()).map_or(0, |puzzle| puzzle.family(&next) as u16);
                        let parent = labelled.clone();
                        stages[ahead].push(Candidate { state: next, key, family, estimate, bonus, link, parent }, room);
                    }
                }
                self.guidance.check()?;
                if links.len().is_multiple_of(NODES_PER_LOOK as usize) {
                    self.keep_within_memory(&mut stages, stage_bytes, &mut room);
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

    /// A candidate's position and labels, if the run follows a line.
    fn labelled(&self, candidate: &Candidate<G::State>, run: &Run) -> Option<Rc<(G::State, Vec<Action>)>> {
        let (first, puzzle) = (&run.following.as_ref()?.0, self.game.hints().puzzle()?);
        let mut labels = candidate.parent.as_ref().map_or(first, |parent| &parent.1).clone();
        if let Some(parent) = &candidate.parent {
            puzzle.move_labels(&parent.0, candidate.link.action, &mut labels);
        }
        Some(Rc::new((candidate.state.clone(), labels)))
    }

    /// Halves the width if the stages outgrow their two thirds of the memory. `held` is the current stage's.
    fn keep_within_memory(&self, stages: &mut VecDeque<Shortlist<G::State>>, held: usize, room: &mut Room) {
        let later: usize = stages.iter().map(Shortlist::bytes).sum();
        if later > (self.memory / 3 * 2).saturating_sub(held).max(self.memory / 4) {
            room.width = room.width.div_ceil(2);
            stages.iter_mut().for_each(|stage| stage.narrow(*room));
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
