//! The best positions of one stage of a beam.

use std::rc::Rc;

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
    /// See [`Puzzle::family`](crate::game::Puzzle::family).
    pub family: u16,
    /// The points so far plus the value to go, with any bonus and noise.
    pub estimate: f32,
    /// What its moves have earned for following a line.
    pub bonus: f32,
    pub link: Link,
    /// While it follows a line, the parent's position and labels.
    pub parent: Option<Rc<(S, Vec<Action>)>>,
}

/// How many positions a stage keeps.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub width: usize,
    /// The most of one family, if that is limited.
    pub family: Option<u16>,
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
    pub fn push(&mut self, candidate: Candidate<S>, room: Room) {
        let (held, most) = (self.candidates.len(), 2 * room.width + 8);
        if held == self.candidates.capacity() {
            self.candidates.reserve_exact(held.max(16).min(most.saturating_sub(held)));
        }
        self.candidates.push(candidate);
        if held + 1 >= most {
            self.cut(room);
        }
    }

    /// Keeps the best distinct positions that there is room for.
    fn cut(&mut self, Room { width, family }: Room) {
        // Sorting numbers, and not positions, moves far less memory.
        let mut order: Vec<(u64, f32, usize)> =
            self.candidates.iter().enumerate().map(|(at, candidate)| (candidate.key, candidate.estimate, at)).collect();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        order.dedup_by_key(|entry| entry.0);
        if let Some(most) = family {
            let mut members = [0u16; 1024];
            order.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
            order.retain(|entry| {
                let members = &mut members[usize::from(self.candidates[entry.2].family) % 1024];
                *members = members.saturating_add(1);
                *members <= most
            });
        }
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
    pub fn narrow(&mut self, room: Room) {
        self.cut(room);
        self.candidates.shrink_to_fit();
    }

    /// Cuts the list and sorts it. Expanding the best first fills later stages with good positions early, so that
    /// their floors turn more of the others away.
    pub fn finish(&mut self, room: Room) -> &[Candidate<S>] {
        self.cut(room);
        self.candidates.sort_unstable_by(|a, b| b.estimate.total_cmp(&a.estimate).then(a.key.cmp(&b.key)));
        &self.candidates
    }
}
