//! `plyground review`

use std::path::PathBuf;

use super::Context;
use super::output::{log, print, table};
use super::progress::Progress;
use super::records::FormArgs;
use crate::jobs::{self, ReviewSettings};
use crate::records::GameReview;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of games (WTHOR, PGN, GGF, SGF, psq, rec, CSV or move lists), or a match's folder
    file: PathBuf,
    /// The game [default: the one that the file states, or othello]
    #[arg(long)]
    game: Option<String>,
    /// The player that judges what the solver cannot reach [default: a short search with the shipped model]
    #[arg(long)]
    player: Option<String>,
    /// The solver works back from the end until a position takes more nodes than this
    #[arg(long, value_name = "NODES", default_value_t = jobs::SOLVE_NODES)]
    solve: u64,
    #[command(flatten)]
    form: FormArgs,
    /// The seed of all chance, such as a SameGame board
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write a report into this folder, with a graph and a board for each game
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(Args { file, game, player, solve, form, seed, out }: Args, context: &Context) -> Result<()> {
    let (file, settings) = (form.open(&file)?, ReviewSettings { game, player, solve, seed, out });
    let (count, notes) = jobs::check_review(&context.games, &file, &settings)?;
    notes.iter().for_each(|note| log(note));
    context.catch_interrupts();
    let (mut bar, mut printed) = (Progress::new(), 0);
    bar.update(0.0, "");
    // Each game is printed as soon as it is done, so the JSON document is written by hand around them.
    let mut show = |game: &GameReview| {
        let text = if context.json {
            let json = serde_json::to_string(game).map_err(|error| Error::failed(error.to_string()))?;
            format!("{}{json}", if printed == 0 { "{\"games\": [\n" } else { "," })
        } else {
            describe(game, printed == 0)
        };
        printed += 1;
        bar.update(printed as f64 / count as f64, &format!("{printed} of {count} games"));
        bar.above(|| print(&text))
    };
    let report = jobs::review(&context.games, &file, &settings, count, &mut show, &context.stop);
    drop(bar);
    let path = report.as_ref().ok().and_then(Option::as_ref).map(|path| path.display().to_string());
    match path {
        _ if context.json && printed > 0 => print(&format!("], \"report\": {}}}", serde_json::json!(path)))?,
        Some(path) => print(&format!("\nreport: {path}"))?,
        None => {}
    }
    report.map(drop)
}

fn describe(game: &GameReview, is_first: bool) -> String {
    let mut rows = vec![["", "player", "move", "best", "value", "loss", "", ""].map(String::from).to_vec()];
    for (ply, played) in game.moves.iter().enumerate() {
        let decimals = played.decimals();
        rows.push(vec![
            (ply + 1).to_string(),
            ["first", "second"][played.mover].into(),
            played.name.clone(),
            played.best.clone(),
            format!("{:+.decimals$}", played.value),
            if played.loss > 0.0 { format!("{:.decimals$}", played.loss) } else { String::new() },
            if played.exact { "exact".into() } else { String::new() },
            played.swing_text(),
        ]);
    }
    let heading = if is_first { format!("player: {}\n", game.player) } else { String::new() };
    format!("{heading}\n{} ({})\n{}{}", game.title(), game.game, table(&rows, &[1, 2, 3, 6, 7]), game.summary())
}
