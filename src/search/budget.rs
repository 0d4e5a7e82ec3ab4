//! How much a search may spend, and the meter that counts it.

use std::time::{Duration, Instant};

use super::clock::{self, Deadline};
use crate::Stop;

/// The most nodes between two looks at the clock and the stop flag.
const LONGEST_STRIDE: u64 = 1024;
/// The stride doubles while looks at the clock come closer than this, so that a slow evaluation
/// does not overrun its time and a fast one does not pay for the clock.
const LOOK_INTERVAL: Duration = Duration::from_micros(20);
/// How long past its time a search may go on to finish its first depth.
pub(crate) const GRACE: Duration = Duration::from_millis(3);

/// The limits of one search. It ends at the first that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    /// Plies, passes aside.
    pub depth: Option<u32>,
    /// Positions reached by making a move.
    pub nodes: Option<u64>,
    /// Simulations of a Monte-Carlo search.
    pub sims: Option<u64>,
    /// Time, by [`clock::now`].
    pub time: Option<Duration>,
    /// On a clock, the time for a usual move. A search that can tell a hard move may give it up to `time`.
    pub usual_time: Option<Duration>,
    /// Whether a clock is too short to allow the [`GRACE`].
    pub strict: bool,
}

impl Budget {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Whether the search may have to end in the middle of a depth.
    pub fn is_metered(&self) -> bool {
        self.nodes.is_some() || self.time.is_some()
    }

    /// One of `parts` equal shares of the nodes and the time.
    pub fn share(&self, parts: u32) -> Self {
        let nodes = self.nodes.map(|nodes| nodes / u64::from(parts));
        Self { nodes, time: self.time.map(|time| time / parts), ..*self }
    }

    /// This budget, with the time that is left until `deadline`.
    pub fn until(&self, deadline: Deadline) -> Self {
        Self { time: deadline.time_left(), ..*self }
    }

    /// What each of `threads` threads gets: a share of the nodes, and all of the time.
    pub fn for_each_of(&self, threads: usize) -> Self {
        Self { nodes: self.nodes.map(|nodes| nodes.div_ceil(threads as u64)), ..*self }
    }
}

/// Counts the nodes of one search against its budget and the stop flag.
pub(crate) struct Meter<'a> {
    nodes: u64,
    next_look: u64,
    spent: bool,
    most_nodes: u64,
    stride: u64,
    /// When the search began, and its time.
    timer: Option<(Instant, Duration)>,
    last_look: Duration,
    /// Whether only the stop flag, or the end of the [`GRACE`], can end the search for now.
    lenient: bool,
    grace: Duration,
    stop: &'a Stop,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn new(budget: &Budget, stop: &'a Stop) -> Self {
        let most_nodes = budget.nodes.unwrap_or(u64::MAX);
        let stride = if budget.time.is_some() { 1 } else { LONGEST_STRIDE };
        Self {
            nodes: 0,
            next_look: stride.min(most_nodes),
            spent: false,
            most_nodes,
            stride,
            timer: budget.time.map(|time| (clock::now(), time)),
            last_look: Duration::ZERO,
            lenient: false,
            grace: if budget.strict { Duration::ZERO } else { GRACE },
            stop,
        }
    }

    /// Counts a node that is about to be made, unless the budget is spent.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        if self.nodes >= self.next_look && !self.look() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// Counts nodes that have been made, and says whether the search may go on.
    #[inline]
    pub fn spend(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        self.nodes < self.next_look || self.look()
    }

    /// Whether the meter has refused a node. Values found since then mean nothing.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began, as of the last look at the clock.
    pub fn elapsed(&self) -> Duration {
        self.last_look
    }

    /// Relaxes the limits, or restores them. A search needs its first depth to have a move at all.
    #[inline]
    pub fn set_lenient(&mut self, lenient: bool) {
        self.lenient = lenient;
        self.next_look = self.next_look.min(self.most_nodes);
    }

    /// Checks the limits now, and says whether the search may go on.
    #[cold]
    pub fn look(&mut self) -> bool {
        let mut over = self.nodes >= self.most_nodes && !self.lenient;
        if let Some((started, time)) = self.timer {
            let now = clock::now() - started;
            over |= now >= if self.lenient { time.saturating_add(self.grace) } else { time };
            let often = now - self.last_look < LOOK_INTERVAL;
            self.stride = (if often { self.stride * 2 } else { self.stride / 2 }).clamp(1, LONGEST_STRIDE);
            self.last_look = now;
        }
        self.spent |= self.stop.is_raised() || over;
        self.next_look = if self.spent { 0 } else { (self.nodes + self.stride).min(self.most_nodes) };
        !self.spent
    }
}
