//! `plyground replay`

use std::io::Write;
use std::path::PathBuf;

use super::Context;
use super::output::{log, print, table_row};
use super::records::{FormArgs, as_read, save};
use super::setup::SetupArgs;
use crate::jobs::{self, GameRecord, RecordFile, Setup};
use crate::records::{Format, label};
use crate::store::{OutFile, cannot_write};
use crate::{Error, Result};

const HEADINGS: [&str; 6] = ["game", "plies", "margin", "recorded", "name", "as read"];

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
    /// Replace the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let setup = Setup::from(args.setup);
    let [read, written] = [&args.records, &args.out].map(|path| path.as_ref()?.canonicalize().ok());
    if read.is_some() && read == written {
        return Err(Error::input("--out would replace the file that is read, and lose its comments; name another"));
    }
    let out = args.out.map(|out| OutFile::claim(&out, args.force)).transpose()?;
    if let Some(path) = &args.records {
        return replay_file(&args.form.open(path)?, &setup, out, context);
    }
    let record = GameRecord::new(&context.games, setup)?;
    if let Some(out) = out {
        save(context, std::slice::from_ref(&record), out)?;
    }
    context.show(&record.replay, |replay| {
        let legal = if replay.over { "none".into() } else { replay.legal.join(" ") };
        format!("{}position: {}\nlegal moves: {legal}", replay.board, replay.position)
    })
}

/// No game is kept, so the file is replayed twice: once to check it, measure the table and write `out`, and then to
/// print it. A bad file therefore prints nothing.
fn replay_file(file: &RecordFile, setup: &Setup, out: Option<OutFile>, context: &Context) -> Result<()> {
    let for_each = |each: &mut dyn FnMut(usize, GameRecord) -> Result<()>| {
        let mut count = 0;
        jobs::read_records(&context.games, file, Some(&setup.game), setup.seed, &mut |record| {
            count += 1;
            each(count, record)
        })
    };
    let mut widths = HEADINGS.map(str::len);
    let mut check = |write: &mut dyn FnMut(&GameRecord) -> Result<()>| -> Result<()> {
        let notes = for_each(&mut |number, record| {
            for (width, cell) in widths.iter_mut().zip(cells(number, &record, String::new())) {
                *width = cell.chars().count().max(*width);
            }
            write(&record)
        })?;
        notes.iter().for_each(|note| log(note));
        Ok(())
    };
    match out {
        None => check(&mut |_| Ok(()))?,
        Some(out) => {
            let (format, path) = (Format::of(out.path())?, &out.path().to_owned());
            out.stream(|file| {
                check(&mut |record| {
                    let text = record.written(&context.games, format)?;
                    file.write_all(text.as_bytes()).map_err(|cause| cannot_write(path, &cause))
                })
            })?;
        }
    }

    let row = |cells: &[String]| table_row(cells, &widths, &[4, 5]);
    print(&if context.json { "[".into() } else { row(&HEADINGS.map(String::from)) })?;
    for_each(&mut |number, record| {
        print(&if context.json {
            let json = serde_json::to_string(&record.replay).map_err(|error| Error::failed(error.to_string()))?;
            if number == 1 { json } else { format!(",{json}") }
        } else {
            row(&cells(number, &record, as_read(context, &record.setup)))
        })
    })?;
    if context.json { print("]") } else { Ok(()) }
}

fn cells(number: usize, record: &GameRecord, as_read: String) -> [String; HEADINGS.len()] {
    let GameRecord { replay, name, players, recorded_margin, .. } = record;
    let signed = |margin: Option<i32>, none: &str| margin.map_or(none.into(), |margin| format!("{margin:+}"));
    let (margin, recorded) = (signed(replay.margin, "not over"), signed(*recorded_margin, ""));
    [number.to_string(), replay.moves.len().to_string(), margin, recorded, label(name, players), as_read]
}
