//! A cache of evaluations. A selective search evaluates its inner nodes again at every depth.

/// A lossy map from keys to scores, with one place for each key.
#[derive(Default)]
pub(super) struct EvaluationCache(Vec<(u32, i32)>);

impl EvaluationCache {
    /// Gives it 2^`bits` places, or none for 0.
    pub fn reserve(&mut self, bits: i32) {
        self.0.resize(if bits > 0 { 1 << bits } else { 0 }, (0, 0));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The score under `key`, from `evaluate` if it is not known.
    #[inline(always)]
    pub fn get(&mut self, key: impl FnOnce() -> u64, evaluate: impl FnOnce() -> i32) -> i32 {
        let Some(mask) = self.0.len().checked_sub(1) else { return evaluate() };
        let key = key();
        // No tag is 0, which marks an empty place.
        let (place, tag) = (&mut self.0[key as usize & mask], (key >> 32) as u32 | 1);
        if place.0 != tag {
            *place = (tag, evaluate());
        }
        place.1
    }
}
