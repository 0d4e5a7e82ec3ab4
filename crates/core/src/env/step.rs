//! What a step returns.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::unknown;
use crate::{Error, Result};

/// What the last move of a two-player game earns. A one-player game always gives each move's points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reward {
    /// +1 for a win, 0 for a draw and −1 for a loss.
    #[default]
    Result,
    /// The final margin, such as Othello's in discs.
    Margin,
}

impl FromStr for Reward {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "result" => Ok(Self::Result),
            "margin" => Ok(Self::Margin),
            _ => Err(unknown("reward", text, &["result", "margin"])),
        }
    }
}

/// The outcome of one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The reward of the player who made the move.
    pub reward: f32,
    /// The game is over by its rules.
    pub terminated: bool,
    /// The step limit cut off a game that was not over.
    pub truncated: bool,
}

impl Step {
    /// Whether the episode has ended, either way.
    #[inline]
    pub fn done(&self) -> bool {
        self.terminated || self.truncated
    }
}
