//! The command line: parse, call a job, show. One file a subcommand.

mod accuracy;
mod analyze;
mod bench;
mod completions;
mod engine;
mod eval;
mod examples;
mod export;
mod figure;
mod games;
mod inspect;
mod interrupts;
mod model;
mod output;
mod perft;
mod play;
mod predict;
mod probcut;
mod progress;
mod records;
mod replay;
mod report;
mod review;
mod selfplay;
mod serve;
mod setup;
mod train;
mod tune;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::jobs::Games;
use crate::{Result, Stop};

/// Learn board games by self-play on a CPU, and measure the result.
#[derive(Parser)]
#[command(name = "plyground", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document on stdout, and nothing else
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the games, their keys, their heuristics and the players that suit them
    Games,
    /// Learn a value and a prior by self-play, and compare them with the hand-written players
    Train(train::Args),
    /// Play players against each other, and measure their strength and cost
    Eval(Box<eval::Args>),
    /// Find a player's best settings by playing games, and test them against the starting ones
    Tune(Box<tune::Args>),
    /// Measure a player's moves and values against perfect play
    Accuracy(accuracy::Args),
    /// Write a model's weights in a format that other tools read
    Export(export::Args),
    /// Save a model's games against itself as .npz shards, to train on elsewhere
    Selfplay(selfplay::Args),
    /// Show a model's game, kind and size, and how it was trained
    Inspect(inspect::Args),
    /// Show a model's value and prior in some positions, and the inputs that its exports take
    Predict(predict::Args),
    /// Fit alpha-beta's ProbCut to a model that has no fit, and store it there
    Probcut(probcut::Args),
    /// Ask a player for its move in a position, and its reasons
    Analyze(analyze::Args),
    /// Play a list of moves or a file of games, and show where they lead
    Replay(replay::Args),
    /// Go through games: the best move, the loss, and where the result changed hands
    Review(review::Args),
    /// Count the lines of play of a given length, to check a move generator
    Perft(perft::Args),
    /// Play for a GUI or a tournament manager, over stdin and stdout
    Engine(engine::Args),
    /// Draw runs and matches as a web page and plots
    Report(report::Args),
    /// Draw a position as SVG or PDF
    Figure(figure::Args),
    /// Play a game yourself, in the terminal
    Play(play::Args),
    /// Play in a browser, and watch runs learn
    Serve(serve::Args),
    /// Measure the speed of the environments, the searches and self-play
    Bench(bench::Args),
    /// Print a script with which a shell completes commands and flags
    Completions(completions::Args),
}

/// What every subcommand is given.
struct Context {
    games: Games,
    /// How to call this program, for the commands that messages suggest.
    program: String,
    json: bool,
    /// Raised by the first Ctrl-C or SIGTERM, in commands that call [`Context::catch_interrupts`].
    stop: Stop,
}

/// Reads the threads for one move, or for the positions of `analyze`.
fn threads() -> clap::builder::RangedU64ValueParser<usize> {
    clap::builder::RangedU64ValueParser::new().range(1..=crate::players::MOST_THREADS as u64)
}

/// Every command and flag, with its help.
fn command() -> clap::Command {
    examples::add_to(Cli::command())
}

/// Runs a command with these arguments, the program's name first, and returns its exit status.
/// The commands that it suggests begin with `program`.
pub fn run_with(games: Games, program: &str, arguments: Vec<OsString>) -> u8 {
    let arguments = engine::implied_by_name(arguments);
    let cli = match command().try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    let context = Context { games, program: output::quote(program), json: cli.json, stop: Stop::new() };
    match execute(cli.command, &context) {
        Ok(()) => 0,
        Err(error) => {
            output::log(&format!("error: {error}"));
            error.exit_status()
        }
    }
}

fn execute(command: Command, context: &Context) -> Result<()> {
    match command {
        Command::Accuracy(args) => accuracy::run(args, context),
        Command::Analyze(args) => analyze::run(args, context),
        Command::Bench(args) => bench::run(args, context),
        Command::Completions(args) => completions::run(&args, context),
        Command::Export(args) => export::run(args, context),
        Command::Inspect(args) => inspect::run(args, context),
        Command::Predict(args) => predict::run(args, context),
        Command::Probcut(args) => probcut::run(args, context),
        Command::Train(args) => train::run(args, context),
        Command::Engine(args) => engine::run(args, context),
        Command::Figure(args) => figure::run(args, context),
        Command::Games => games::run(context),
        Command::Eval(args) => eval::run(*args, context),
        Command::Tune(args) => tune::run(*args, context),
        Command::Replay(args) => replay::run(args, context),
        Command::Review(args) => review::run(args, context),
        Command::Play(args) => play::run(args, context),
        Command::Selfplay(args) => selfplay::run(args, context),
        Command::Serve(args) => serve::run(args, context),
        Command::Perft(args) => perft::run(args, context),
        Command::Report(args) => report::run(args, context),
    }
}
