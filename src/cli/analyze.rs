//! `plyground analyze`

use super::Context;
use super::output::{compact, table};
use super::setup::SetupArgs;
use crate::Result;
use crate::jobs::{self, Analysis, MoveAnalysis};

/// The moves that the text shows. JSON has them all.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// The player to ask, like alphabeta:depth=8,eval=learned or perfect
    #[arg(long)]
    player: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    context.catch_interrupts();
    context.show(&jobs::analyze(&context.games, &args.setup.into(), &args.player, &context.stop)?, describe)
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
        Some(value) => format!("{value:+.3}"),
        None => "none".into(),
    }
}

/// The moves, with only the columns that the player filled in.
fn move_table(moves: &[MoveAnalysis]) -> String {
    type Column = (&'static str, fn(&MoveAnalysis) -> Option<String>);
    let columns: [Column; 4] = [
        ("move", |found| Some(found.name.clone())),
        ("value", |found| found.value.map(|value| format!("{value:+.3}"))),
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
