//! `plyground replay`

use std::path::PathBuf;

use super::Context;
use super::output::{log, table};
use super::records::{FormArgs, as_read, save};
use super::setup::SetupArgs;
use crate::jobs::{self, GameRecord, Setup};
use crate::records::label;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(mut_arg("form", |form| form.requires("records")))]
pub(super) struct Args {
    #[command(flatten)]
    setup: SetupArgs,
    /// Replay every game in this file (WTHOR, PGN, GGF, SGF, psq, rec, CSV or a list) or match folder
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    records: Option<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// Also write the games to this .pgn or .sgf file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let (setup, mut records) = (Setup::from(args.setup), Vec::new());
    if let Some(path) = &args.records {
        if args
            .out
            .as_ref()
            .and_then(|out| out.canonicalize().ok())
            .is_some_and(|out| path.canonicalize().is_ok_and(|path| path == out))
        {
            return Err(Error::input("--out would replace the file that is read, and lose its comments; name another"));
        }
        let notes =
            jobs::read_records(&context.games, &args.form.open(path)?, Some(&setup.game), setup.seed, &mut |record| {
                records.push(record);
                Ok(())
            })?;
        notes.iter().for_each(|note| log(note));
    } else {
        records.push(GameRecord::new(&context.games, setup)?);
    }
    if let Some(out) = &args.out {
        save(context, &records, out)?;
    }
    if args.records.is_some() {
        let replays: Vec<_> = records.iter().map(|record| &record.replay).collect();
        return context.show(&replays, |_| summarise(context, &records));
    }
    context.show(&records[0].replay, |replay| {
        let legal = if replay.over { "none".into() } else { replay.legal.join(" ") };
        format!("{}position: {}\nlegal moves: {legal}", replay.board, replay.position)
    })
}

fn summarise(context: &Context, records: &[GameRecord]) -> String {
    let mut rows = vec![["game", "plies", "margin", "recorded", "name", "as read"].map(String::from).to_vec()];
    for (index, GameRecord { setup, replay, name, players, recorded_margin }) in records.iter().enumerate() {
        let signed = |margin: Option<i32>, none: &str| margin.map_or(none.into(), |margin| format!("{margin:+}"));
        let (margin, recorded) = (signed(replay.margin, "not over"), signed(*recorded_margin, ""));
        let (number, plies) = ((index + 1).to_string(), replay.moves.len().to_string());
        rows.push(vec![number, plies, margin, recorded, label(name, players), as_read(context, setup)]);
    }
    table(&rows, &[4, 5])
}
