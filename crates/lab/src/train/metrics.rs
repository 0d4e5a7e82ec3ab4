//! What a run records about itself: `metrics.jsonl` and `heatmaps.json`.

use serde::{Deserialize, Serialize};

pub use crate::arena::{Score, ScoreKind};
use crate::model::Cost;

/// The format version of both files.
pub(crate) const VERSION: u32 = 1;

/// One line of `metrics.jsonl`. Counts and times are totals since the run began.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metrics {
    pub version: u32,
    pub games: u64,
    pub positions: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub value_loss: Option<f64>,
    pub prior_loss: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_out: Option<HeldOut>,
    #[serde(default)]
    pub scores: Vec<Score>,
    /// At a snapshot and at the end, in a two-player game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
}

/// The model's Elo above the run's first snapshot, from a chain of matches between snapshots.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rating {
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
    /// The CPU seconds that name this model's snapshot, if it is one.
    pub snapshot: Option<u64>,
    /// The last link: the snapshot that the model met, and its Elo above that with the interval.
    pub against: Option<(u64, f64, [f64; 2])>,
}

impl Metrics {
    pub fn cost(&self) -> Cost {
        Cost { games: self.games, positions: self.positions, seconds: self.seconds, cpu_seconds: self.cpu_seconds }
    }
}

/// A model's losses on the part of its data that it did not learn from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// The size of that part.
    pub positions: u64,
    /// The mean squared error of the margin or the points where those are the model's unit, and else of the result.
    pub value_loss: f64,
    /// The prior's cross-entropy where there is a choice of moves; `None` if the data has no policies.
    pub prior_loss: Option<f64>,
}

/// The whole of `heatmaps.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeatMaps {
    pub version: u32,
    pub maps: Vec<HeatMap>,
}

/// A number for each cell of a board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeatMap {
    pub title: String,
    pub note: String,
    pub rows: usize,
    pub cols: usize,
    /// Whether zero is the neutral middle of the scale.
    pub signed: bool,
    /// `rows * cols` values in reading order.
    pub values: Vec<Option<f64>>,
}
