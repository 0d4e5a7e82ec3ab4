//! Games that only repeat earlier ones, and so are no new sample.
//!
//! An outside engine, a function or a search against time may be deterministic without our knowing.
//! Counting its repeats would let one lucky opening pass any test.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::referee::PlayedGame;

/// Bounds memory. Only a far smaller set of openings is ever played twice.
const MOST_REMEMBERED: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Repeats(HashSet<u64>);

impl Repeats {
    /// Whether the `games` of one sample count: a player used chance in them, their opening is
    /// new, or they differ from every earlier sample.
    pub fn is_new(&mut self, games: &[PlayedGame], repeated_opening: bool) -> bool {
        if games.iter().any(|game| game.by_chance) {
            return true;
        }
        let mut hasher = DefaultHasher::new();
        games.iter().for_each(|game| (&game.players, &game.start, &game.moves).hash(&mut hasher));
        let hash = hasher.finish();
        let unseen = if self.0.len() < MOST_REMEMBERED { self.0.insert(hash) } else { !self.0.contains(&hash) };
        unseen || !repeated_opening
    }
}
