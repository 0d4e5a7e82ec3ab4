//! The Piskvork protocol of the Gomocup, for freestyle and exact Gomoku.

mod client;
mod server;

pub(super) use client::PiskvorkClient;
pub(super) use server::PiskvorkServer;

use crate::game::{Action, Grid};

/// The `time_left` that stands for no limit.
const UNLIMITED_MILLIS: u64 = i32::MAX as u64;

/// `X,Y`: the column and the row, from 0.
fn point(grid: Grid, action: Action) -> String {
    format!("{},{}", usize::from(action) % grid.cols, usize::from(action) / grid.cols)
}

fn parse_pair(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text.split_once(',')?;
    Some((x.trim().parse().ok()?, y.trim().parse().ok()?))
}

fn parse_point(grid: Grid, text: &str) -> Option<Action> {
    let (x, y) = parse_pair(text)?;
    let (col, row) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
    (col < grid.cols && row < grid.rows).then(|| (row * grid.cols + col) as Action)
}
