//! `plyground analyze`

use std::path::PathBuf;

use super::Context;
use super::output::{compact, table};
use super::progress::Progress;
use super::records::{FormArgs, as_read};
use super::setup::SetupArgs;
use crate::Result;
use crate::jobs::{self, Analysis, MoveAnalysis, Question, Row, Setup};
use crate::players::with_threads;

/// The moves that the text shows. JSON has them all.
const SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("form", |form| form.requires("positions")))]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// The player to ask, like alphabeta:depth=8,eval=learned or perfect
    #[arg(long)]
    player: String,
    /// Analyse each position in this file, or where each of its games ends
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    positions: Option<PathBuf>,
    /// Analyse this many of --positions at once; for one position, the threads of its search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::threads())]
    threads: usize,
    #[command(flatten)]
    form: FormArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let Context { games, stop, .. } = context;
    let setup = Setup::from(args.setup);
    let Some(path) = args.positions else {
        context.catch_interrupts();
        let player = with_threads(&args.player, args.threads)?;
        return context.show(&jobs::analyze(games, &[setup], &player, &mut |_| {}, stop)?[0], describe);
    };
    let setups = args.form.setups(context, &setup.game, &path, setup.seed)?;
    context.catch_interrupts();
    let (mut bar, mut done) = (Progress::new(), 0);
    bar.update(0.0, "");
    let mut progress = |_: &Analysis| {
        done += 1;
        bar.update(done as f64 / setups.len() as f64, &format!("{done} of {} positions", setups.len()));
    };
    let question = Question { player: &args.player, threads: args.threads, explain: true };
    let rows =
        jobs::with_finished(games, &setups, |open| jobs::analyze_with(games, &open, question, &mut progress, stop))?;
    drop(bar);
    context.show(&rows, |rows| summarise(context, &setups, rows))
}

fn summarise(context: &Context, setups: &[Setup], found: &[Row<Analysis>]) -> String {
    let mut rows =
        vec![["position", "best", "value", "depth", "nodes", "seconds", "as read"].map(String::from).to_vec()];
    let mut heading = String::new();
    for (index, (setup, row)) in setups.iter().zip(found).enumerate() {
        let cells = match row {
            Row::Open(analysis @ Analysis { player, best, depth, nodes, seconds, .. }) => {
                heading = format!("player: {player}\n");
                [best.clone(), value(analysis), depth.to_string(), compact(*nodes as f64), format!("{seconds:.3}")]
            }
            Row::Over { margin, .. } => ["over", &format!("margin {margin:+}"), "", "", ""].map(String::from),
        };
        rows.push([(index + 1).to_string()].into_iter().chain(cells).chain([as_read(context, setup)]).collect());
    }
    heading + &table(&rows, &[1, 6])
}

fn describe(analysis: &Analysis) -> String {
    let Analysis { board, player, best, depth, seconds, .. } = analysis;
    let (value, nodes, pv) = (value(analysis), compact(analysis.nodes as f64), analysis.pv.join(" "));
    format!(
        "{board}\nplayer: {player}\nbest:   {best}\nvalue:  {value}\nsearch: depth {depth}, {nodes} nodes, {seconds:.3} s\n\
         line:   {pv}\n\n{}",
        move_table(&analysis.moves)
    )
}

fn value(analysis: &Analysis) -> String {
    match analysis.value {
        Some(value) if analysis.exact => format!("{value:+} exact"),
        Some(value) => word_value(value, false, analysis.decided),
        None => "none".into(),
    }
}

/// A proved result is a word, since as a number it could stand below a guess in another unit.
fn word_value(value: f32, exact: bool, decided: bool) -> String {
    let result = if value > 0.0 { "win" } else { "loss" };
    match (decided, exact) {
        (true, true) if value.abs() > 1.0 => format!("{result} by {}", value.abs()),
        (true, _) => result.into(),
        (false, true) => format!("{value:+} exact"),
        (false, false) => format!("{value:+.3}"),
    }
}

/// The moves, with only the columns that the player filled in.
fn move_table(moves: &[MoveAnalysis]) -> String {
    type Column = (&'static str, fn(&MoveAnalysis) -> Option<String>);
    let columns: [Column; 5] = [
        ("move", |found| Some(found.name.clone())),
        ("expected", |found| found.expected.map(|expected| format!("{expected:+.3}"))),
        ("value", |found| found.value.map(|value| word_value(value, found.exact, found.decided))),
        ("prior", |found| found.prior.map(|prior| format!("{prior:.3}"))),
        ("visits", |found| found.visits.map(|visits| visits.to_string())),
    ];
    let filled = || columns.iter().filter(|(_, cell)| moves.iter().any(|found| cell(found).is_some()));
    let mut rows = vec![filled().map(|&(title, _)| title.into()).collect()];
    rows.extend(
        moves.iter().take(SHOWN).map(|found| filled().map(|(_, cell)| cell(found).unwrap_or_default()).collect()),
    );
    let more = if moves.len() > SHOWN {
        format!("and {} more; --json lists them", moves.len() - SHOWN)
    } else {
        String::new()
    };
    table(&rows, &[0]) + &more
}
