//! Statistics on results. Nothing here knows of games or players.

#[cfg(test)]
mod calibration;
mod covariance;
mod distributions;
mod intervals;
mod ratings;
mod sprt;

pub(super) use covariance::Covariance;
pub(crate) use intervals::mean_interval;
pub(super) use intervals::{elo_estimate, expected_score, pair_interval, score_interval};
pub(super) use ratings::{PairScore, joint_ratings};
pub use sprt::Sprt;
