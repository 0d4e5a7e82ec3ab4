//! Beam search for one-player games.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Guidance;
use crate::game::{Action, Game, Random, Seat};
use crate::{Result, Stop};

/// The widest beam.
pub(crate) const WIDEST: usize = 200_000;
/// Against time, trial runs widen by this factor until the time left buys less.
const WIDENING: f64 = 16.0;
/// The share of the time left that the last run aims at.
const AIM: f64 = 0.85;
/// The share of the time for widening, if no width is given. A wider beam mostly adds positions
/// that the value overrates, so the rest goes to revisions: narrow, noisy searches from points of the best line.
const WIDENING_SHARE: f64 = 0.4;
/// A revision starts within this share of the best line.
const REVISED: f32 = 0.85;
/// A revision's width is this times the root of the widest run's.
const REVISION_WIDTH: f64 = 7.0;
/// In a revision, each move shifts the value by up to this share of it, either way.
const NOISE: f32 = 0.035;
/// The share of that shift that is passed down a line, so that related positions rise or fall together.
const NOISE_DECAY: f32 = 0.9;

/// Slots in the record of positions met, for each place in the beam.
const SEEN_PER_PLACE: usize = 64;

/// A beam searcher with its scratch.
pub(crate) struct Beam<G: Game> {
    game: G,
    guidance: Guidance<G>,
    /// A lossy record of the positions that a run has met: the top of a key, and the most points.
    seen: Vec<(u32, i32)>,
    /// The positions that all its runs have reached.
    pub nodes: u64,
}

/// A move from a kept position. Those are numbered in order, from 0 for the start.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    action: Action,
}

struct Candidate<S> {
    state: S,
    key: u64,
    /// The points so far plus the value to go.
    estimate: f32,
    /// The share by which a revision shifted that value.
    noise_level: f32,
    link: Link,
}

impl<G: Game> Beam<G> {
    pub fn new(game: G, guidance: Guidance<G>) -> Self {
        Self { game, guidance, seen: Vec::new(), nodes: 0 }
    }

    /// The best line to the end of the game that is found by keeping, at each stage, the `width`
    /// distinct positions with the most points so far plus value to go. Once the stop flag is raised
    /// it returns the best finished line so far, which may be none.
    pub fn plan(&mut self, state: &G::State, width: usize, stop: &Stop) -> Result<Vec<Action>> {
        Ok(self.run(state, width, None, None, stop)?.1)
    }

    /// As [`plan`](Self::plan), as wide as `time` allows, up to `widest`. Without that limit, it
    /// spends most of the time revising the best line.
    pub fn plan_within(
        &mut self,
        state: &G::State,
        widest: Option<usize>,
        time: Duration,
        stop: &Stop,
        random: &mut Random,
    ) -> Result<Vec<Action>> {
        let (begun, deadline) = (Instant::now(), Instant::now().checked_add(time));
        let widening = time.as_secs_f64() * if widest.is_some() { 1.0 } else { WIDENING_SHARE };
        let (mut width, mut best) = (1, (i32::MIN, Vec::new()));
        loop {
            let started = Instant::now();
            best = best.max(self.run(state, width, deadline, None, stop)?);
            if width >= widest.unwrap_or(WIDEST) || stop.is_raised() {
                return Ok(best.1);
            }
            let factor = AIM * (widening - begun.elapsed().as_secs_f64()) / started.elapsed().as_secs_f64().max(1e-9);
            if factor < 1.2 {
                break;
            }
            let factor = if factor > WIDENING * 4.0 { (factor / WIDENING).min(WIDENING) } else { factor };
            width = ((width as f64 * factor).ceil() as usize).min(widest.unwrap_or(WIDEST));
        }
        let width = width.min((REVISION_WIDTH * (width as f64).sqrt()) as usize);
        while widest.is_none() && begun.elapsed() < time && !stop.is_raised() {
            self.revise(state, &mut best, width, deadline, stop, random)?;
        }
        Ok(best.1)
    }

    /// Searches again from a random point of `best`, with a noisy value, and keeps what is no worse.
    fn revise(
        &mut self,
        start: &G::State,
        best: &mut (i32, Vec<Action>),
        width: usize,
        deadline: Option<Instant>,
        stop: &Stop,
        random: &mut Random,
    ) -> Result<()> {
        let (kept, mut state) = ((random.unit() * REVISED * best.1.len() as f32) as usize, start.clone());
        best.1[..kept].iter().for_each(|&action| self.game.play(&mut state, action));
        let (points, rest) = self.run(&state, width, deadline, Some(random), stop)?;
        if points >= best.0 {
            best.0 = points;
            best.1.splice(kept.., rest);
        }
        Ok(())
    }

    /// A position's stage is how far [`Game::remaining`] has fallen, so that it competes only with
    /// those as far along; without that, its ply. Past the deadline, the beam narrows to one
    /// position so as to finish its line.
    fn run(
        &mut self,
        start: &G::State,
        width: usize,
        deadline: Option<Instant>,
        mut noise: Option<&mut Random>,
        stop: &Stop,
    ) -> Result<(i32, Vec<Action>)> {
        let (mut width, mut moves, mut links) = (width.max(1), Vec::new(), Vec::new());
        let mut best: Option<(i32, Link)> = None;
        self.seen.clear();
        self.seen.resize((width * SEEN_PER_PLACE).next_power_of_two(), (0, i32::MIN));
        let mut stages = VecDeque::from([Shortlist::default()]);
        let link = Link { parent: 0, action: 0 };
        stages[0].offer(Candidate { state: start.clone(), key: 0, estimate: 0.0, noise_level: 0.0, link }, width);
        while let Some(stage) = stages.pop_front() {
            for (rank, Candidate { state, link, noise_level, .. }) in stage.finish(width).iter().enumerate() {
                if stop.is_raised() || (rank % 16 == 1 && deadline.is_some_and(|deadline| Instant::now() > deadline)) {
                    width = 1;
                    break;
                }
                let (parent, remaining) = (links.len() as u32, self.game.remaining(state));
                links.push(*link);
                self.game.moves(state, &mut moves);
                self.nodes += moves.len() as u64;
                for &action in &moves {
                    let mut next = state.clone();
                    self.game.play(&mut next, action);
                    let (points, link) = (self.game.score(&next).margin(Seat::First), Link { parent, action });
                    if self.game.to_move(&next).is_none() {
                        best = best.filter(|&(most, _)| most >= points).or(Some((points, link)));
                    } else if let Some(key) = self.if_new(&next, points) {
                        let ahead = remaining.zip(self.game.remaining(&next));
                        let ahead = ahead.map_or(0, |(before, after)| before.saturating_sub(after + 1));
                        stages.resize_with(stages.len().max(ahead + 1), Shortlist::default);
                        let shift = noise.as_mut().map_or(0.0, |random| NOISE * (2.0 * random.unit() - 1.0));
                        let (value, noise_level) = (self.guidance.value(&next).0, NOISE_DECAY * noise_level + shift);
                        let estimate = points as f32 + (value * (1.0 + noise_level)).max(f32::MIN);
                        stages[ahead].offer(Candidate { state: next, key, estimate, noise_level, link }, width);
                    }
                }
                self.guidance.check()?;
            }
        }
        Ok(best.map_or((i32::MIN, Vec::new()), |(points, link)| (points, trace(&links, link))))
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

/// The best positions of a stage, in memory proportional to the width.
struct Shortlist<S> {
    candidates: Vec<Candidate<S>>,
    /// No candidate below this can make the list any more.
    floor: f32,
}

impl<S> Default for Shortlist<S> {
    fn default() -> Self {
        Self { candidates: Vec::new(), floor: f32::NEG_INFINITY }
    }
}

impl<S> Shortlist<S> {
    #[inline]
    fn offer(&mut self, candidate: Candidate<S>, width: usize) {
        if candidate.estimate > self.floor {
            self.candidates.push(candidate);
            if self.candidates.len() >= 2 * width + 8 {
                self.cut(width);
            }
        }
    }

    /// Keeps the best `width` distinct positions.
    fn cut(&mut self, width: usize) {
        // Sorting numbers, and not positions, moves far less memory.
        let mut order: Vec<(u64, f32, usize)> =
            self.candidates.iter().enumerate().map(|(at, candidate)| (candidate.key, candidate.estimate, at)).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        order.dedup_by_key(|entry| entry.0);
        if order.len() > width {
            self.floor = order.select_nth_unstable_by(width - 1, |a, b| b.1.total_cmp(&a.1)).1.1;
            order.truncate(width);
        }
        let mut kept = vec![false; self.candidates.len()];
        order.iter().for_each(|entry| kept[entry.2] = true);
        let mut kept = kept.into_iter();
        self.candidates.retain(|_| kept.next() == Some(true));
    }

    /// Best first, which raises the floors of later stages early.
    fn finish(mut self, width: usize) -> Vec<Candidate<S>> {
        self.cut(width);
        self.candidates.sort_unstable_by(|a, b| b.estimate.total_cmp(&a.estimate).then(a.key.cmp(&b.key)));
        self.candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::samegame::{SameGame, Scoring};

    #[test]
    fn revisions_raise_the_points_and_keep_a_whole_line_that_scores_them() {
        let game = <SameGame>::new(10, 10, 4, Scoring::Standard).unwrap();
        let mut beam = Beam::new(
            game.clone(),
            Guidance::whole(game.heuristic("handcrafted").unwrap().with_policy(Box::new(crate::game::Uniform))),
        );
        let (mut random, stop, mut gains) = (Random::new(1), Stop::new(), 0);
        for _ in 0..10 {
            let mut state = game.start(&mut random);
            let mut best = beam.run(&state, 3, None, None, &stop).unwrap();
            let first = best.0;
            (0..30).for_each(|_| beam.revise(&state, &mut best, 3, None, &stop, &mut random).unwrap());
            best.1.iter().for_each(|&action| game.play(&mut state, action));
            assert_eq!((game.to_move(&state), game.score(&state).margin(Seat::First)), (None, best.0));
            assert!(best.0 >= first);
            gains += usize::from(best.0 > first);
        }
        assert!(gains >= 7, "{gains}");
    }
}
