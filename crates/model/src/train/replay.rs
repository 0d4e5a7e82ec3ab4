//! The replay buffer: the examples of the last few rounds.

use std::collections::VecDeque;

use super::examples::Examples;
use crate::game::Random;

#[derive(Default)]
pub struct ReplayBuffer {
    /// Newest first. A round is in the parts that its tasks made.
    rounds: VecDeque<Vec<Examples>>,

    /// For each part, the number of value examples up to its end, with its round and its place there.
    ends: Vec<usize>,
    places: Vec<(usize, usize)>,
}

impl ReplayBuffer {
    /// Adds a round, and keeps at most `rounds` of them.
    pub fn add(&mut self, mut round: Vec<Examples>, rounds: usize) {
        round.iter_mut().for_each(Examples::shrink_to_fit);
        self.rounds.truncate(rounds - 1);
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

    pub fn is_empty(&self) -> bool {
        self.len() == 0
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::examples::{Span, ValueExample};

    /// Targets of draws from examples numbered from 0, in parts of these sizes.
    fn draws(sizes: &[usize]) -> Vec<usize> {
        let mut numbers = (0..).map(|number| ValueExample { features: Span(0, 0), stage: 0, target: number as f32 });
        let (mut replay, mut random) = (ReplayBuffer::default(), Random::new(1));
        replay.add(
            sizes
                .iter()
                .map(|&size| Examples { values: numbers.by_ref().take(size).collect(), ..Examples::default() })
                .collect(),
            1,
        );
        (0..10_000).map(|_| replay.draw(&mut random)).map(|(part, index)| part.values[index].target as usize).collect()
    }

    #[test]
    fn every_example_is_as_likely_however_the_round_is_split() {
        let drawn = draws(&[1, 0, 9]);
        assert!((0..10).all(|number| (880..1120).contains(&drawn.iter().filter(|&&one| one == number).count())));
        assert_eq!(drawn, draws(&[4, 3, 3]));
    }
}
