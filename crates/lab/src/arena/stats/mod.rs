//! Statistics on results. Nothing here knows of games or players.

#[cfg(test)]
mod calibration;
mod covariance;
mod distributions;
#[cfg(test)]
mod error_rates;
mod estimate;
mod intervals;
mod ratings;
mod sprt;

pub(super) use covariance::Covariance;
pub(crate) use estimate::Estimate;
pub(super) use intervals::{elo_estimate, expected_score, mean_interval, pair_interval, score_interval};
pub(super) use ratings::{PairScore, joint_ratings};
pub use sprt::Sprt;
