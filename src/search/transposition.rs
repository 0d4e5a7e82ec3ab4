//! The transposition table.

use crate::game::Action;

/// A tag's low bits hold the generation in place of the key's, which the index has already used.
const GENERATION: u64 = 0xffff;
const AGES: u8 = 32;
/// 2²¹ buckets are 64 MB.
const MOST_BUCKETS: u64 = 1 << 21;
const FEWEST_BUCKETS: u64 = 1 << 8;

const AT_LEAST: u8 = 1;
const AT_MOST: u8 = 2;
const COMPLETE: u8 = 4;
const AGE_SHIFT: u32 = 3;

/// What a search learned about a position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    tag: u64,
    pub score: i32,
    pub action: Action,
    pub depth: u8,
    flags: u8,
}

impl Entry {
    /// The result of a search in the window from `alpha` to `beta`.
    #[inline]
    pub fn new(score: i32, (alpha, beta): (i32, i32), action: Action, depth: u8, complete: bool) -> Self {
        let flag = |set: bool, flag: u8| if set { flag } else { 0 };
        let flags = flag(score > alpha, AT_LEAST) | flag(score < beta, AT_MOST) | flag(complete, COMPLETE);
        Self { tag: 0, score, action, depth, flags }
    }

    /// Whether `score` answers a search in this window.
    #[inline]
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        (self.flags & AT_LEAST != 0 || self.score <= alpha) && (self.flags & AT_MOST != 0 || self.score >= beta)
    }

    /// Whether the search met only finished games.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.flags & COMPLETE != 0
    }
}

/// The first entry is kept for the deepest recent search, and the second takes the rest.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket([Entry; 2]);

/// A lossy map from keys to entries. What it answers depends only on the calls since `clear`.
#[derive(Default)]
pub(super) struct TranspositionTable {
    buckets: Vec<Bucket>,
    /// How many buckets are in use: 0, or a power of two.
    used: usize,
    generation: u64,
    age: u8,
}

impl TranspositionTable {
    /// Forgets everything, in constant time.
    pub fn clear(&mut self) {
        (self.used, self.age) = (0, 0);
    }

    /// Makes room for a search of about `nodes` nodes. Growing loses most entries.
    pub fn reserve(&mut self, nodes: u64) {
        let wanted = (nodes / 4).clamp(FEWEST_BUCKETS, MOST_BUCKETS).next_power_of_two() as usize;
        if self.used == 0 {
            self.generation = self.generation % GENERATION + 1;
            if self.generation == 1 {
                self.buckets.clear();
            }
        }
        self.used = self.used.max(wanted);
        if self.buckets.len() < self.used {
            self.buckets.resize(self.used, Bucket::default());
        }
    }

    /// Lets the next search replace the entries so far, however deep.
    pub fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let tag = key & !GENERATION | self.generation;
        self.buckets[key as usize & (self.used - 1)].0.into_iter().find(|entry| entry.tag == tag)
    }

    #[inline]
    pub fn put(&mut self, key: u64, entry: Entry) {
        let tag = key & !GENERATION | self.generation;
        let entry = Entry { tag, flags: entry.flags | self.age << AGE_SHIFT, ..entry };
        let [deep, recent] = &mut self.buckets[key as usize & (self.used - 1)].0;
        let stale = deep.tag & GENERATION != self.generation || deep.flags >> AGE_SHIFT != self.age;
        if deep.tag == tag {
            *deep = entry;
        } else if stale || entry.depth >= deep.depth {
            *recent = std::mem::replace(deep, entry);
        } else {
            *recent = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_survives_clearing_even_when_generations_wrap() {
        let mut table = TranspositionTable::default();
        table.reserve(0);
        table.put(7, Entry::new(1, (0, 2), 3, 4, false));
        assert_eq!(table.get(7).map(|entry| entry.action), Some(3));
        for _ in 0..2 * GENERATION + 2 {
            table.clear();
            table.reserve(0);
            assert!(table.get(7).is_none());
        }
    }

    #[test]
    fn a_bound_settles_only_the_windows_beyond_it() {
        let (low, exact, high) = [-5, 0, 5].map(|score| Entry::new(score, (-1, 1), 0, 1, false)).into();
        assert!(low.settles(-5, 9) && !low.settles(-6, 9) && !low.settles(-9, -7));
        assert!(high.settles(-9, 5) && !high.settles(-9, 6) && !high.settles(7, 9));
        assert!(exact.settles(-9, 9) && exact.settles(3, 4) && exact.settles(-4, -3));
    }
}
