//! What each player's file supplies: a description, and a function that reads its spec.

use std::sync::Arc;

use serde::Serialize;

use super::Player;

/// A kind of player, as `plyground games` lists it.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct AboutPlayer {
    pub name: &'static str,
    /// Its keys, besides `name` and `epsilon`.
    pub keys: &'static [&'static str],
    pub summary: &'static str,
    /// The numbers of players in the games that it suits.
    #[serde(skip)]
    pub seats: &'static [usize],
}

/// How to make the player that a spec names. Each thread makes its own.
pub(super) struct Recipe<G> {
    /// Whether the player always plays the same game from the same opening, given no clock.
    pub deterministic: bool,
    pub make: Arc<dyn Fn() -> Box<dyn Player<G>> + Send + Sync>,
}

impl<G: crate::game::Game> Recipe<G> {
    pub fn new<P: Player<G> + 'static>(deterministic: bool, make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self { deterministic, make: Arc::new(move || Box::new(make())) }
    }
}
