//! How a game is listed.

use serde::Serialize;

/// A game's entry in `plyground games`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct About {
    /// The name in a spec.
    pub name: &'static str,
    /// The name in a sentence.
    #[serde(skip)]
    pub title: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// The rules in a sentence.
    pub summary: &'static str,
    /// Each key with its default, and what it may be.
    pub keys: &'static [(&'static str, &'static str)],
    /// The red, green and blue of its board in pictures.
    #[serde(skip)]
    pub board_colour: [u8; 3],
}

impl About {
    /// A game with no aliases and no keys.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, title: name, aliases: &[], summary, keys: &[], board_colour: [60, 60, 60] }
    }
}
