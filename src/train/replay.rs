//! The replay buffer: the examples of the last few rounds.

use std::collections::VecDeque;

use super::examples::Examples;
use crate::game::Random;

pub(crate) struct Replay {
    /// Newest first. A round is in the parts that its tasks made.
    rounds: VecDeque<Vec<Examples>>,
    capacity: usize,
    /// For each part, the number of value examples up to its end, with its round and its place there.
    ends: Vec<usize>,
    places: Vec<(usize, usize)>,
}

impl Replay {
    pub fn new(rounds: usize) -> Self {
        Self { rounds: VecDeque::new(), capacity: rounds, ends: Vec::new(), places: Vec::new() }
    }

    /// Adds a round, and drops the oldest if the buffer is full.
    pub fn add(&mut self, round: Vec<Examples>) {
        self.rounds.truncate(self.capacity - 1);
        self.rounds.push_front(round);
        (self.ends, self.places) = Default::default();
        for (age, round) in self.rounds.iter().enumerate() {
            for (place, part) in round.iter().enumerate() {
                self.ends.push(self.len() + part.values.len());
                self.places.push((age, place));
            }
        }
    }

    /// The number of value examples.
    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Newest first.
    pub fn rounds(&self) -> impl ExactSizeIterator<Item = &[Examples]> {
        self.rounds.iter().map(Vec::as_slice)
    }

    pub fn newest(&self) -> &[Examples] {
        self.rounds().next().unwrap_or_default()
    }

    /// A uniform value example, as its part and its index there. The buffer must have one.
    #[inline]
    pub fn draw(&self, random: &mut Random) -> (&Examples, usize) {
        let drawn = random.below(self.len());
        let at = self.ends.partition_point(|&end| end <= drawn);
        let part = &self.rounds[self.places[at].0][self.places[at].1];
        (part, drawn + part.values.len() - self.ends[at])
    }
}
