//! Caches of evaluations and of priors. A selective search meets its inner nodes again at every depth.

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
