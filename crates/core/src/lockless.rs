//! What the threads of one search share without locks: a hash table, and the positions in progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A tag's low bits hold the generation in place of the key's, which the index has already used.
const GENERATION: u64 = 0xffff;
const MOST_BYTES: usize = 64 << 20;
const FEWEST_BUCKETS: usize = 1 << 8;

/// A tag and a word of data. The tag is stored XORed with the data, so a slot that two threads write
/// at once matches no key (Hyatt and Mann, 2002).
#[derive(Default)]
pub struct Slot([AtomicU64; 2]);

impl Slot {
    /// The tag and the data.
    #[inline(always)]
    pub fn load(&self) -> (u64, u64) {
        let data = self.0[1].load(Relaxed);
        (self.0[0].load(Relaxed) ^ data, data)
    }

    #[inline(always)]
    pub fn store(&self, (tag, data): (u64, u64)) {
        self.0[0].store(tag ^ data, Relaxed);
        self.0[1].store(data, Relaxed);
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

/// A lossy hash table with two slots for each key. A clone shares the slots, until either grows.
#[derive(Clone, Default)]
pub struct HashTable {
    buckets: Arc<[Bucket]>,
    /// How many buckets are in use: 0, or a power of two.
    used: usize,
    generation: u64,
}

impl HashTable {
    /// Forgets everything, in constant time.
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Makes room for about `buckets` buckets, within `most_bytes` and 64 MB. A change of size loses entries.
    pub fn reserve(&mut self, buckets: u64, most_bytes: usize) {
        let most = 1 << (most_bytes.min(MOST_BYTES) / size_of::<Bucket>()).max(FEWEST_BUCKETS).ilog2();
        let wanted = (buckets.clamp(FEWEST_BUCKETS as u64, most as u64) as usize).next_power_of_two();
        let is_new = self.used == 0;
        self.generation = if is_new { self.generation % GENERATION + 1 } else { self.generation };
        self.used = self.used.max(wanted).min(most);
        if !(self.used..=most).contains(&self.buckets.len()) || (is_new && self.generation == 1) {
            // The old slots go first, so that the two are never held together.
            self.buckets = Arc::default();
            self.buckets = (0..self.used).map(|_| Bucket::default()).collect();
        }
    }

    /// The tag of a key, and the slots where it may be.
    #[inline(always)]
    pub fn slots(&self, key: u64) -> (u64, &[Slot; 2]) {
        (key & !GENERATION | self.generation, &self.buckets[key as usize & (self.used - 1)].0)
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<u64> {
        let (tag, slots) = self.slots(key);
        slots.iter().map(Slot::load).find(|slot| slot.0 == tag).map(|slot| slot.1)
    }

    /// Whether a tag was stored since the last `clear`.
    #[inline(always)]
    pub fn is_current(&self, tag: u64) -> bool {
        tag & GENERATION == self.generation
    }
}

/// The keys of the positions that some thread is searching. The others put those off and take later
/// moves, which divides a tree among them (Weill's ABDADA, 1996). A lost key only repeats some work.
#[derive(Clone)]
pub struct InProgress(Arc<[AtomicU64]>);

impl Default for InProgress {
    fn default() -> Self {
        Self((0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl InProgress {
    const SLOTS: usize = 1 << 12;

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % Self::SLOTS]
    }

    pub fn contains(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    pub fn enter(&self, key: u64) {
        self.slot(key).store(key, Relaxed);
    }

    pub fn leave(&self, key: u64) {
        self.slot(key).store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mix;

    fn put(table: &HashTable, key: u64, data: u64) {
        let (tag, slots) = table.slots(key);
        slots[0].store((tag, data));
    }

    #[test]
    fn nothing_survives_clearing_even_when_generations_wrap() {
        let mut table = HashTable::default();
        table.reserve(0, usize::MAX);
        put(&table, 7, 3);
        assert_eq!(table.get(7), Some(3));
        for _ in 0..2 * GENERATION + 2 {
            table.clear();
            table.reserve(0, usize::MAX);
            assert!(table.get(7).is_none());
        }
    }

    #[test]
    fn a_table_shrinks_to_its_limit() {
        let mut table = HashTable::default();
        for (limit, bytes) in [(3 << 20, 2 << 20), (1 << 20, 1 << 20), (0, 8192)] {
            table.reserve(u64::MAX, limit);
            assert_eq!(size_of_val(&*table.buckets), bytes);
        }
    }

    #[test]
    fn threads_that_share_a_slot_never_read_another_keys_data() {
        let mut table = HashTable::default();
        table.reserve(0, usize::MAX);
        std::thread::scope(|scope| {
            for key in [1 << 40, 2 << 40, 3 << 40] {
                let table = table.clone();
                scope.spawn(move || {
                    for _ in 0..200_000 {
                        put(&table, key, mix(key));
                        assert!(table.get(key).is_none_or(|data| data == mix(key)));
                    }
                });
            }
        });
    }
}
