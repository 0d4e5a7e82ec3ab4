//! The command line, for the built-in games or for your own.

use std::ffi::OsString;

use plyground_lab::cli::run_with;

use crate::jobs::Games;

/// Runs the `plyground` command with these arguments, the program's name first, and returns its
/// exit status: 0 done, 2 bad input, 1 any other failure, 130 interrupted.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_with((*Games::built_in()).clone(), "plyground", arguments.into_iter().collect())
}

/// The whole of a program that has every `plyground` command, for these games and their guests.
/// `docs/extending.md` shows its use.
pub fn main(games: Games) -> std::process::ExitCode {
    let program = std::env::args_os().next().unwrap_or_default();
    run_with((*games).clone(), &program.to_string_lossy(), std::env::args_os().collect()).into()
}
