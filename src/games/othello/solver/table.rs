//! The solver's memory: both bounds on a position's margin, and its best move.

/// 2²¹ buckets are 64 MB.
const MOST_BITS: u32 = 21;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    key: u64,
    generation: u32,
    pub lower: i8,
    pub upper: i8,
    pub best: u8,
    empties: u8,
}

/// The first entry is kept for the position with more empty cells.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket([Entry; 2]);

#[derive(Default)]
pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// How many buckets are in use: 0, or a power of two.
    used: usize,
    generation: u32,
}

impl Table {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Makes room to solve a position with this many empty cells.
    pub fn reserve(&mut self, empties: u32) {
        if self.used == 0 {
            self.generation = self.generation % u32::MAX + 1;
            if self.generation == 1 {
                self.buckets.clear();
            }
        }
        self.used = self.used.max(1 << (empties * 5 / 4).saturating_sub(7).min(MOST_BITS));
        if self.buckets.len() < self.used {
            self.buckets.resize(self.used, Bucket::default());
        }
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let bucket = &self.buckets[key as usize & (self.used - 1)].0;
        bucket.iter().find(|entry| entry.key == key && entry.generation == self.generation).copied()
    }

    /// Notes that the margin is at least `margin` by the move `best`, or at most that with no move.
    #[inline(always)]
    pub fn put(&mut self, key: u64, empties: u32, margin: i32, best: Option<u8>) {
        let (generation, empties) = (self.generation, empties as u8);
        let bucket = &mut self.buckets[key as usize & (self.used - 1)].0;
        let known = bucket.iter().position(|entry| entry.key == key && entry.generation == generation);
        let slot = known.unwrap_or_else(|| {
            let keep_first = bucket[0].generation == generation && bucket[0].empties > empties;
            if !keep_first {
                bucket[1] = bucket[0];
            }
            let fresh = Entry { key, generation, lower: i8::MIN, upper: i8::MAX, best: u8::MAX, empties };
            bucket[usize::from(keep_first)] = fresh;
            usize::from(keep_first)
        });
        match best {
            Some(best) => (bucket[slot].lower, bucket[slot].best) = (margin as i8, best),
            None => bucket[slot].upper = margin as i8,
        }
    }
}
