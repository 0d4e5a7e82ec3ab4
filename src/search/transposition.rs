//! The transposition table.

use crate::game::Action;
use crate::lockless::HashTable;

const AGES: u8 = 32;
const NODES_PER_BUCKET: u64 = 4;

const AT_LEAST: u8 = 1;
const AT_MOST: u8 = 2;
const COMPLETE: u8 = 4;
const AGE_SHIFT: u32 = 3;

/// What a search learned about a position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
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
        Self { score, action, depth, flags }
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

    #[inline(always)]
    fn packed(self) -> u64 {
        let Self { score, action, depth, flags } = self;
        u64::from(score as u32) | u64::from(action) << 32 | u64::from(depth) << 48 | u64::from(flags) << 56
    }

    #[inline(always)]
    fn unpacked(data: u64) -> Self {
        Self {
            score: data as i32,
            action: (data >> 32) as Action,
            depth: (data >> 48) as u8,
            flags: (data >> 56) as u8,
        }
    }
}

/// A lossy map from keys to entries. On one thread, what it answers depends only on the calls since
/// `clear`. A clone shares the entries.
#[derive(Clone, Default)]
pub(super) struct TranspositionTable {
    table: HashTable,
    age: u8,
}

impl TranspositionTable {
    /// Forgets everything, in constant time.
    pub fn clear(&mut self) {
        self.table.clear();
        self.age = 0;
    }

    /// Makes room for a search of about `nodes` nodes. Growing loses the entries.
    pub fn reserve(&mut self, nodes: u64, most_bytes: usize) {
        self.table.reserve(nodes / NODES_PER_BUCKET, most_bytes);
    }

    /// Lets the next search replace the entries so far, however deep.
    pub fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        self.table.get(key).map(Entry::unpacked)
    }

    /// The first slot is kept for the deepest recent search, and the second takes the rest.
    #[inline]
    pub fn put(&self, key: u64, entry: Entry) {
        let (tag, [deep, recent]) = self.table.slots(key);
        let (new, old) = ((tag, Entry { flags: entry.flags | self.age << AGE_SHIFT, ..entry }.packed()), deep.load());
        let held = Entry::unpacked(old.1);
        let stale = !self.table.is_current(old.0) || held.flags >> AGE_SHIFT != self.age;
        if old.0 == tag {
            deep.store(new);
        } else if stale || entry.depth >= held.depth {
            recent.store(old);
            deep.store(new);
        } else {
            recent.store(new);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_settles_only_the_windows_beyond_it() {
        let (low, exact, high) = [-5, 0, 5].map(|score| Entry::new(score, (-1, 1), 0, 1, false)).into();
        assert!(low.settles(-5, 9) && !low.settles(-6, 9) && !low.settles(-9, -7));
        assert!(high.settles(-9, 5) && !high.settles(-9, 6) && !high.settles(7, 9));
        assert!(exact.settles(-9, 9) && exact.settles(3, 4) && exact.settles(-4, -3));
    }
}
