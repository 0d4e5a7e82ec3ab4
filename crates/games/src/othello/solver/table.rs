//! The solver's memory: both bounds on a position's margin, and its best move.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::lockless::HashTable;

/// The certainty of a proof. That of a selective search is lower, and grows with its margin of error.
pub(super) const PROVED: u8 = u8::MAX;
pub(super) const NO_MOVE: u8 = u8::MAX;
/// Positions with this many empty cells or more go to the table that threads share.
pub(super) const SHARED_FROM: i32 = 11;
const NEAR_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub margin: i8,
    pub certainty: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub lower: Bound,
    pub upper: Bound,
    pub best: u8,
    empties: u8,
}

impl Entry {
    const UNKNOWN: Self = Self {
        lower: Bound { margin: i8::MIN, certainty: PROVED },
        upper: Bound { margin: i8::MAX, certainty: PROVED },
        best: NO_MOVE,
        empties: 0,
    };

    /// A bound that says whether the margin is above `alpha`, with at least this certainty.
    #[inline(always)]
    pub fn settling(&self, alpha: i32, certainty: u8) -> Option<Bound> {
        let Self { lower, upper, .. } = *self;
        if i32::from(lower.margin) > alpha && lower.certainty >= certainty {
            Some(lower)
        } else {
            Some(upper).filter(|upper| i32::from(upper.margin) <= alpha && upper.certainty >= certainty)
        }
    }

    #[inline(always)]
    fn packed(self) -> u64 {
        let Self { lower, upper, best, empties } = self;
        u64::from_le_bytes([
            lower.margin as u8,
            lower.certainty,
            upper.margin as u8,
            upper.certainty,
            best,
            empties,
            0,
            0,
        ])
    }

    #[inline(always)]
    fn unpacked(data: u64) -> Self {
        let bytes = data.to_le_bytes();
        let bound = |at: usize| Bound { margin: bytes[at] as i8, certainty: bytes[at + 1] };
        Self { lower: bound(0), upper: bound(2), best: bytes[4], empties: bytes[5] }
    }
}

/// Forks share the entries far from the end, their size and its limit.
pub(super) struct Table {
    /// The table and the most bytes that it may have.
    shared: Arc<Mutex<(HashTable, usize)>>,
    /// This thread's hold on the shared table, between `open` and `close`.
    table: HashTable,
    /// Positions near the end are many and soon stale. In a small table of their own they stay in the cache.
    near: HashTable,
}

impl Table {
    pub fn new() -> Self {
        Self {
            shared: Arc::new(Mutex::new((HashTable::default(), usize::MAX))),
            table: HashTable::default(),
            near: HashTable::default(),
        }
    }

    pub fn fork(&self) -> Self {
        Self { shared: self.shared.clone(), ..Self::new() }
    }

    fn shared(&self) -> MutexGuard<'_, (HashTable, usize)> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear(&mut self) {
        self.near.clear();
        self.shared().0.clear();
    }

    pub fn limit(&self, bytes: usize) {
        self.shared().1 = bytes;
    }

    /// Makes room to solve a position with this many empty cells.
    pub fn open(&mut self, empties: u32) {
        let buckets = 1 << (empties * 5 / 4).saturating_sub(7).min(32);
        let (table, most_bytes) = {
            let (table, most_bytes) = &mut *self.shared();
            table.reserve(buckets, *most_bytes);
            (table.clone(), *most_bytes)
        };
        self.table = table;
        self.near.reserve(buckets, NEAR_BYTES.min(most_bytes));
    }

    pub fn close(&mut self) {
        self.table = HashTable::default();
    }

    #[inline(always)]
    fn part(&self, empties: i32) -> &HashTable {
        if empties < SHARED_FROM { &self.near } else { &self.table }
    }

    #[inline(always)]
    pub fn get(&self, key: u64, empties: i32) -> Option<Entry> {
        self.part(empties).get(key).map(Entry::unpacked)
    }

    /// Notes that the margin is at least `bound` by the move `best`, or at most that with no move.
    /// The first slot is kept for the position with more empty cells.
    #[inline(always)]
    pub fn put(&self, key: u64, empties: u8, bound: Bound, best: Option<u8>) {
        let table = self.part(empties.into());
        let (tag, [first, second]) = table.slots(key);
        let (held, other, fresh) = (first.load(), second.load(), Entry { empties, ..Entry::UNKNOWN });
        let (slot, mut entry) = if held.0 == tag {
            (first, Entry::unpacked(held.1))
        } else if other.0 == tag {
            (second, Entry::unpacked(other.1))
        } else if table.is_current(held.0) && Entry::unpacked(held.1).empties > empties {
            (second, fresh)
        } else {
            second.store(held);
            (first, fresh)
        };
        match best {
            Some(best) => (entry.lower, entry.best) = (bound, best),
            None => entry.upper = bound,
        }
        // A selective search can be wrong. The newer bound stands.
        if entry.lower.margin > entry.upper.margin {
            entry = if best.is_some() {
                Entry { upper: fresh.upper, ..entry }
            } else {
                Entry { lower: fresh.lower, ..entry }
            };
        }
        slot.store((tag, entry.packed()));
    }
}
