//! `plyground engine`.

use std::ffi::OsString;
use std::path::Path;

use super::Context;
use crate::jobs::{EngineSettings, engine};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// gtp or nboard for Othello, piskvork for Gomoku
    #[arg(long)]
    protocol: String,
    /// The player, like alphabeta:eval=learned. With no budget of its own it plays by the clock
    #[arg(long)]
    player: String,
    /// The game until the other side sets a board size [default: the protocol's own]
    #[arg(long)]
    game: Option<String>,
    /// The seed of the player's random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The threads for each move, as the player's `threads=`
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::threads())]
    threads: usize,
}

pub(super) fn run(Args { protocol, player, game, seed, threads }: Args, context: &Context) -> Result<()> {
    if context.json {
        return Err(Error::input("`engine` speaks its protocol on stdout; leave out --json"));
    }
    let settings = EngineSettings { protocol, player: crate::players::with_threads(&player, threads)?, game, seed };
    engine(&context.games, &settings, Box::new(std::io::stdin()), &mut std::io::stdout())
}

/// Piskvork starts a program named `pbrain-…` with no arguments, so such a copy of ours is the engine.
pub(super) fn implied_by_name(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let [program] = &arguments[..]
        && Path::new(program)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("pbrain-"))
    {
        arguments
            .extend(["engine", "--protocol", "piskvork", "--player", "alphabeta:model=learned"].map(OsString::from));
    }
    arguments
}
