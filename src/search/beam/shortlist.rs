//! The best positions of one stage of a beam.

use crate::game::Action;

/// A move from a kept position. Those are numbered in order, from 0 for the start.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub parent: u32,
    pub action: Action,
}

pub(super) struct Candidate<S> {
    pub state: S,
    pub key: u64,
    /// The points so far plus the value to go.
    pub estimate: f32,
    pub link: Link,
}

/// Its memory is proportional to the width.
pub(super) struct Shortlist<S> {
    candidates: Vec<Candidate<S>>,
    /// No candidate below this can make the list any more.
    pub floor: f32,
}

impl<S> Default for Shortlist<S> {
    fn default() -> Self {
        Self { candidates: Vec::new(), floor: f32::NEG_INFINITY }
    }
}

impl<S> Shortlist<S> {
    pub fn bytes(&self) -> usize {
        self.candidates.capacity() * size_of::<Candidate<S>>()
    }

    #[inline]
    pub fn push(&mut self, candidate: Candidate<S>, width: usize) {
        let (held, most) = (self.candidates.len(), 2 * width + 8);
        if held == self.candidates.capacity() {
            self.candidates.reserve_exact(held.max(16).min(most.saturating_sub(held)));
        }
        self.candidates.push(candidate);
        if held + 1 >= most {
            self.cut(width);
        }
    }

    /// Keeps the best distinct positions that there is room for.
    fn cut(&mut self, width: usize) {
        // Sorting numbers, and not positions, moves far less memory.
        let mut order: Vec<(u64, f32, usize)> =
            self.candidates.iter().enumerate().map(|(at, candidate)| (candidate.key, candidate.estimate, at)).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        order.dedup_by_key(|entry| entry.0);
        if order.len() > width {
            self.floor = order.select_nth_unstable_by(width - 1, |a, b| b.1.total_cmp(&a.1)).1.1;
            order.truncate(width);
        }
        let mut kept = vec![false; self.candidates.len()];
        order.iter().for_each(|entry| kept[entry.2] = true);
        let mut kept = kept.into_iter();
        self.candidates.retain(|_| kept.next() == Some(true));
    }

    /// Cuts the list, and frees the memory that it no longer needs.
    pub fn narrow(&mut self, width: usize) {
        self.cut(width);
        self.candidates.shrink_to_fit();
    }

    /// Cuts the list and sorts it. Expanding the best first fills later stages with good positions early, so that
    /// their floors turn more of the others away.
    pub fn finish(&mut self, width: usize) -> &[Candidate<S>] {
        self.cut(width);
        self.candidates.sort_unstable_by(|a, b| b.estimate.total_cmp(&a.estimate).then(a.key.cmp(&b.key)));
        &self.candidates
    }
}
