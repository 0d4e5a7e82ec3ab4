//! Caches of evaluations and of priors. A selective search meets its inner nodes again at every depth.

/// A prior's ranks of a position's moves, in the game's order, as steps below zero. With its tag it fills two cache lines.
#[derive(Clone, Copy)]
pub(super) struct Ranks([u8; Ranks::MOST]);

impl Ranks {
    pub const MOST: usize = 124;
    const STEP: i32 = 8;

    /// Overwrites as many as there are `ranks`, which are at most zero.
    #[inline]
    pub fn write(&mut self, ranks: &[i32]) {
        for (steps, rank) in self.0.iter_mut().zip(ranks) {
            *steps = ((Self::STEP / 2 - rank) / Self::STEP).min(u8::MAX.into()) as u8;
        }
    }

    #[inline]
    pub fn read(&self, count: usize, ranks: &mut Vec<i32>) {
        ranks.clear();
        ranks.extend(self.0[..count].iter().map(|&steps| -i32::from(steps) * Self::STEP));
    }
}

impl Default for Ranks {
    fn default() -> Self {
        Self([0; Self::MOST])
    }
}

/// A lossy map from keys to values, with one place for each key.
#[derive(Default)]
pub(super) struct Cache<T>(Vec<(u32, T)>);

impl<T: Copy + Default> Cache<T> {
    /// Gives it 2^`bits` places, or none for 0.
    pub fn reserve(&mut self, bits: i32) {
        self.0.resize(if bits > 0 { 1 << bits } else { 0 }, Default::default());
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The place of `key`, and whether it holds the key's value. If not, the caller must fill it in.
    #[inline(always)]
    pub fn place(&mut self, key: impl FnOnce() -> u64) -> Option<(&mut T, bool)> {
        let (mask, key) = (self.0.len().checked_sub(1)?, key());
        // No tag is 0, which marks an empty place.
        let ((held, value), tag) = (&mut self.0[key as usize & mask], (key >> 32) as u32 | 1);
        Some((value, std::mem::replace(held, tag) == tag))
    }

    /// The value under `key`, from `find` if it is not known.
    #[inline(always)]
    pub fn get(&mut self, key: impl FnOnce() -> u64, find: impl FnOnce() -> T) -> T {
        match self.place(key) {
            Some((value, true)) => *value,
            Some((value, false)) => {
                *value = find();
                *value
            }
            None => find(),
        }
    }
}
