//! A measured strength, as a run's metrics and a study's rows store it.

use serde::{Deserialize, Serialize};

/// One measure of the model's strength.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The opponent, the player, or what is measured.
    pub name: String,
    /// What `value` counts.
    pub kind: ScoreKind,
    /// The measurement.
    pub value: f64,
    /// The 95% interval, where the value is an estimate.
    pub ci: Option<[f64; 2]>,
}

/// The unit of a [`Score`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScoreKind {
    /// From 0 to 1, against the opponent named.
    Score,
    /// The mean points of a one-player game.
    Points,
    /// The share of solved positions in which the model picks a winning move, or a best one.
    Share,
}

impl ScoreKind {
    /// The decimals that sentences and tables show.
    pub(crate) fn decimals(self) -> usize {
        if self == Self::Points { 1 } else { 3 }
    }
}
