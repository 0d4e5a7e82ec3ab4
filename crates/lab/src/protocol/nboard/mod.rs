//! The NBoard protocol, version 2, for Othello.

mod client;
mod ggf;
mod server;

pub(super) use client::NBoardClient;
pub(super) use server::NBoardServer;

use super::pass;
use crate::game::{Action, Grid};

fn move_name(grid: Grid, action: Action) -> String {
    if action == pass(grid) { "PA".into() } else { grid.cell_name(action.into()).to_uppercase() }
}

fn parse_move(grid: Grid, name: &str) -> Option<Action> {
    let name = name.trim();
    if name.eq_ignore_ascii_case("pa") || name.eq_ignore_ascii_case("pass") {
        Some(pass(grid))
    } else {
        grid.parse_cell(name).map(|cell| cell as Action)
    }
}
