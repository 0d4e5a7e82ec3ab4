//! A set of action ids as bits: the legal-action mask.

use super::{Action, Random};

/// A set of action ids below a fixed bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionSet {
    words: Vec<u64>,
}

impl ActionSet {
    /// An empty set with room for the ids below `actions`.
    pub fn new(actions: usize) -> Self {
        Self { words: vec![0; actions.div_ceil(64)] }
    }

    /// The bits, for a game to fill: action `a` is bit `a % 64` of word `a / 64`.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Empties the set.
    #[inline]
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// # Panics
    /// If the set has no room for `action`.
    #[inline]
    pub fn insert(&mut self, action: Action) {
        self.words[usize::from(action) / 64] |= 1 << (action % 64);
    }

    /// Whether `action` is in the set. An id out of range is not.
    #[inline]
    pub fn contains(&self, action: Action) -> bool {
        self.words.get(usize::from(action) / 64).is_some_and(|word| word >> (action % 64) & 1 == 1)
    }

    /// The ids in rising order.
    pub fn iter(&self) -> impl Iterator<Item = Action> {
        let ids = |(index, &word): (usize, &u64)| crate::bits::ones(word).map(move |bit| (index * 64 + bit) as Action);
        self.words.iter().enumerate().flat_map(ids)
    }

    /// Sets `mask[a]` to whether `a` is in the set.
    #[inline]
    pub fn write_mask(&self, mask: &mut [bool]) {
        crate::bits::spread_flags(&self.words, mask);
    }

    /// A uniform member, or `None` if the set is empty.
    #[inline]
    pub fn sample(&self, random: &mut Random) -> Option<Action> {
        crate::bits::choose_one(&self.words, random.bits()).map(|bit| bit as Action)
    }
}
