//! Beam search for one-player games.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::Stop;
use crate::game::{Action, Evaluator, Game, Seat};

/// The widest beam.
pub(crate) const WIDEST: usize = 200_000;
/// Against time, trial runs widen by this factor until the time left buys less.
const WIDENING: f64 = 16.0;
/// The share of the time left that the last run aims at.
const AIM: f64 = 0.85;

/// Slots in the record of positions met, for each place in the beam.
const SEEN_PER_PLACE: usize = 64;

/// A beam searcher with its scratch.
pub(crate) struct Beam<G: Game> {
    game: G,
    evaluator: Box<dyn Evaluator<G>>,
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
    promise: f32,
    link: Link,
}

impl<G: Game> Beam<G> {
    pub fn new(game: G, evaluator: Box<dyn Evaluator<G>>) -> Self {
        Self { game, evaluator, seen: Vec::new(), nodes: 0 }
    }

    /// The best line to the end of the game that is found by keeping, at each stage, the `width`
    /// distinct positions with the most points so far plus value to go. Once the stop flag is raised
    /// it returns the best finished line so far, which may be none.
    pub fn plan(&mut self, state: &G::State, width: usize, stop: &Stop) -> Vec<Action> {
        self.run(state, width, None, stop).1
    }

    /// As [`plan`](Self::plan), as wide as `time` allows, up to `widest`.
    pub fn plan_within(&mut self, state: &G::State, widest: usize, time: Duration, stop: &Stop) -> Vec<Action> {
        let deadline = Instant::now().checked_add(time);
        let (mut width, mut best) = (1, (i32::MIN, Vec::new()));
        loop {
            let started = Instant::now();
            best = best.max(self.run(state, width, deadline, stop));
            let left = deadline.map_or(time, |deadline| deadline.saturating_duration_since(Instant::now()));
            let factor = AIM * left.as_secs_f64() / started.elapsed().as_secs_f64().max(1e-9);
            if factor < 1.2 || width >= widest || stop.is_raised() {
                return best.1;
            }
            let factor = if factor > WIDENING * 4.0 { (factor / WIDENING).min(WIDENING) } else { factor };
            width = ((width as f64 * factor).ceil() as usize).min(widest);
        }
    }

    /// A position's stage is how far [`Game::remaining`] has fallen, so that it competes only with
    /// those as far along; without that, its ply. Past the deadline, the beam narrows to one
    /// position so as to finish its line.
    fn run(&mut self, start: &G::State, width: usize, deadline: Option<Instant>, stop: &Stop) -> (i32, Vec<Action>) {
        let (mut width, mut moves, mut links) = (width.max(1), Vec::new(), Vec::new());
        let mut best: Option<(i32, Link)> = None;
        self.seen.clear();
        self.seen.resize((width * SEEN_PER_PLACE).next_power_of_two(), (0, i32::MIN));
        let mut stages = VecDeque::from([Shortlist::default()]);
        let link = Link { parent: 0, action: 0 };
        stages[0].offer(Candidate { state: start.clone(), key: 0, promise: 0.0, link }, width);
        while let Some(stage) = stages.pop_front() {
            for (rank, Candidate { state, link, .. }) in stage.finish(width).iter().enumerate() {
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
                        let promise = points as f32 + self.evaluator.value(&next).0.max(f32::MIN);
                        stages[ahead].offer(Candidate { state: next, key, promise, link }, width);
                    }
                }
            }
        }
        best.map_or((i32::MIN, Vec::new()), |(points, link)| (points, trace(&links, link)))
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
        if candidate.promise > self.floor {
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
            self.candidates.iter().enumerate().map(|(at, candidate)| (candidate.key, candidate.promise, at)).collect();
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
        self.candidates.sort_unstable_by(|a, b| b.promise.total_cmp(&a.promise).then(a.key.cmp(&b.key)));
        self.candidates
    }
}
