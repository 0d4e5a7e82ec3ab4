//! Beam search for one-player games.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasherDefault, Hasher};
use std::time::{Duration, Instant};

use crate::Stop;
use crate::game::{Action, Evaluator, Game, Seat};

/// The widest beam.
pub(crate) const WIDEST: usize = 200_000;
/// Against time, trial runs widen by this factor until the time left buys less.
const WIDENING: f64 = 16.0;
/// The share of the time left that the last run aims at.
const AIM: f64 = 0.85;

/// A beam searcher with its scratch.
pub(crate) struct Beam<G: Game> {
    game: G,
    evaluator: Box<dyn Evaluator<G>>,
    shortlist: Shortlist,
    /// The positions that all its runs have reached.
    pub nodes: u64,
}

/// A move from a position of the last ply.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    action: Action,
}

#[derive(Clone, Copy)]
struct Candidate {
    key: u64,
    points: i32,
    to_go: f32,
    link: Link,
}

impl<G: Game> Beam<G> {
    pub fn new(game: G, evaluator: Box<dyn Evaluator<G>>) -> Self {
        Self { game, evaluator, shortlist: Shortlist::default(), nodes: 0 }
    }

    /// The best line to the end of the game that is found by keeping, at each ply, the `width`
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

    /// Past the deadline, the beam narrows to one position so as to finish its line.
    fn run(&mut self, state: &G::State, width: usize, deadline: Option<Instant>, stop: &Stop) -> (i32, Vec<Action>) {
        let (mut beam, mut next_beam, mut moves) = (vec![state.clone()], Vec::new(), Vec::new());
        let mut plies: Vec<Vec<Link>> = Vec::new();
        let mut best: Option<(i32, usize, Link)> = None;
        while !beam.is_empty() {
            self.shortlist.begin(width);
            for (parent, state) in beam.iter().enumerate() {
                if stop.is_raised() || (parent > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline)) {
                    self.shortlist.width = 1;
                    break;
                }
                self.game.moves(state, &mut moves);
                self.nodes += moves.len() as u64;
                for &action in &moves {
                    let mut next = state.clone();
                    self.game.play(&mut next, action);
                    let (points, link) =
                        (self.game.score(&next).margin(Seat::First), Link { parent: parent as u32, action });
                    if self.game.to_move(&next).is_some() {
                        self.shortlist.offer(self.game.key(&next), points, link, || self.evaluator.value(&next).0);
                    } else if best.is_none_or(|(most, ..)| points > most) {
                        best = Some((points, plies.len(), link));
                    }
                }
            }
            let links = self.shortlist.finish();
            next_beam.clear();
            next_beam.extend(links.iter().map(|link| {
                let mut next = beam[link.parent as usize].clone();
                self.game.play(&mut next, link.action);
                next
            }));
            plies.push(links);
            std::mem::swap(&mut beam, &mut next_beam);
        }
        best.map_or((i32::MIN, Vec::new()), |(points, ply, link)| (points, trace(&plies[..ply], link)))
    }
}

fn trace(plies: &[Vec<Link>], mut link: Link) -> Vec<Action> {
    let mut line = vec![link.action];
    for links in plies.iter().rev() {
        link = links[link.parent as usize];
        line.push(link.action);
    }
    line.reverse();
    line
}

/// The best distinct positions of a ply, in memory proportional to the width.
#[derive(Default)]
struct Shortlist {
    width: usize,
    candidates: Vec<Candidate>,
    places: HashMap<u64, usize, BuildHasherDefault<KeyHasher>>,
    /// No candidate at or below this can make the list any more.
    floor: f32,
}

impl Candidate {
    fn promise(&self) -> f32 {
        self.points as f32 + self.to_go
    }
}

impl Shortlist {
    fn begin(&mut self, width: usize) {
        (self.width, self.floor) = (width.max(1), f32::NEG_INFINITY);
        self.candidates.clear();
        self.places.clear();
    }

    #[inline]
    fn offer(&mut self, key: u64, points: i32, link: Link, to_go: impl FnOnce() -> f32) {
        match self.places.entry(key) {
            Entry::Occupied(place) => {
                let known = &mut self.candidates[*place.get()];
                if points > known.points {
                    (known.points, known.link) = (points, link);
                }
            }
            Entry::Vacant(place) => {
                let candidate = Candidate { key, points, to_go: to_go().max(f32::MIN), link };
                if candidate.promise() > self.floor {
                    place.insert(self.candidates.len());
                    self.candidates.push(candidate);
                    if self.candidates.len() >= 4 * self.width + 64 {
                        self.cut();
                        self.places.clear();
                        self.places.extend(self.candidates.iter().enumerate().map(|(at, kept)| (kept.key, at)));
                    }
                }
            }
        }
    }

    fn cut(&mut self) {
        if self.candidates.len() > self.width {
            let (_, last, _) = self.candidates.select_nth_unstable_by(self.width - 1, best_first);
            self.floor = last.promise();
            self.candidates.truncate(self.width);
        }
    }

    /// Best first, which raises the next ply's floor early.
    fn finish(&mut self) -> Vec<Link> {
        self.cut();
        self.candidates.sort_unstable_by(best_first);
        self.candidates.iter().map(|candidate| candidate.link).collect()
    }
}

fn best_first(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.promise().total_cmp(&a.promise()).then(a.key.cmp(&b.key))
}

/// Keys are hashes already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |key, &byte| key.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
