//! A ProbCut fit: how well an evaluation's shallow searches predict its deep ones (Buro, 1997).

use serde::{Deserialize, Serialize};

/// `truth ≈ slope × estimate + intercept`, with a standard deviation, in that order. Values count
/// in the evaluation's scale, where 1 is an expected result of about tanh(1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression(pub f32, pub f32, pub f32);

/// A stored format, which `docs/players.md` specifies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProbCut {
    /// For each equal stage of the game, the last first, and for each depth from 1: that search's value
    /// from the evaluation alone, and from a search of [`shallow_depth`](Self::shallow_depth).
    pub stages: Vec<Vec<[Regression; 2]>>,
    /// The final margin from the evaluation, [`ENDING`](Self::ENDING) plies before the end.
    pub ending: Option<Regression>,
}

impl ProbCut {
    pub const ENDING: usize = 12;
    /// For each ply past the deepest that was fitted, deviations grow by this share.
    const GROWTH: f32 = 0.03;

    /// About two fifths of `depth`, with the same side to move at the leaves.
    #[inline]
    pub fn shallow_depth(depth: i32) -> i32 {
        (depth + 1 - depth % 2 * 2) / 5 * 2 + depth % 2
    }

    /// The two regressions for a search of this depth, with `share` of the game's plies left.
    #[inline]
    pub fn at(&self, share: f32, depth: i32) -> Option<[Regression; 2]> {
        let stage = ((share * self.stages.len() as f32) as usize).min(self.stages.len().checked_sub(1)?);
        let (depths, depth) = (&self.stages[stage], depth as usize);
        let beyond = depth.saturating_sub(depths.len()).next_multiple_of(2);
        let wider = |Regression(slope, intercept, deviation)| {
            Regression(slope, intercept, deviation * (1.0 + Self::GROWTH * beyond as f32))
        };
        Some(depths.get(depth.checked_sub(beyond + 1)?)?.map(wider))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers and lists are JSON")
    }

    /// Whether every number is one that a search can use.
    pub fn is_sound(&self) -> bool {
        let mut all = self.stages.iter().flatten().flatten().chain(&self.ending);
        all.all(|&Regression(slope, intercept, deviation)| {
            (0.01..=100.0).contains(&slope) && intercept.abs() <= 100.0 && (0.0..=100.0).contains(&deviation)
        })
    }
}
