//! `plyground eval`.

mod text;

use std::path::PathBuf;

use text::describe;
pub(super) use text::{details, plain, study};

use super::progress::Progress;
use super::records::FormArgs;
use super::{Context, output};
use crate::jobs::{EvalProgress, EvalSettings, evaluate_until_stopped};
use crate::timer::Timer;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = format!(
        "A TOML file, which flags override, or a built-in config: {}",
        EvalSettings::built_in_names().join(", ")
    ))]
    config: Option<String>,
    /// The game, like othello or gomoku:size=10
    #[arg(long)]
    game: Option<String>,
    /// A player, like alphabeta:depth=4; repeat it for each. With eval=RUN@*, one for each snapshot of a run;
    /// with eval=STUDY, a match for each of its runs, pooled by setting
    #[arg(long = "player", value_name = "PLAYER", num_args = 1..)]
    players: Vec<String>,
    /// Games for each pairing, two for each opening; in a one-player game, boards [default: 200, or all of a file]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The seed of the openings and of the players' choices [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Games played at once [default: as many as leave each player's threads a core each]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Where games start [default: the game's own rule, or none if the game has start=]
    #[arg(long, value_name = "none|FILE|random:PLIES|balanced:PLIES")]
    openings: Option<String>,
    /// A file of positions or games, to start games from
    #[arg(long, value_name = "FILE", conflicts_with = "openings")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    form: FormArgs,
    /// Only the first player meets the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    /// Each player's time for a game, and what a move adds
    #[arg(long, value_name = "60s+1s")]
    clock: Option<String>,
    /// Whose time `time=` and --clock count: the wall's, or each player's own CPU time [default: wall]
    #[arg(long, value_name = "wall|cpu")]
    timer: Option<Timer>,
    /// Stop once a test tells which of two Elo leads the first player has
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// Repeat for each value of a key of the game, or of the first player that takes it;
    /// 2.key is the second player's, and all.key every player's. Repeat it for a grid
    #[arg(long, value_name = "key=v1,v2,…")]
    sweep: Vec<String>,
    /// A folder for every game, the results and the report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the match in --out; --games is the total, so a higher one extends it
    #[arg(long, requires = "out")]
    resume: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let settings = args.settings()?;
    context.catch_interrupts();
    let (mut progress, mut played) = (Progress::new(), false);
    let tell = &mut |now: &EvalProgress| {
        played = true;
        show(&mut progress, now);
    };
    let evaluation = evaluate_until_stopped(&context.games, &settings, tell, &context.stop)?;
    drop(progress);
    if settings.resume && !played && !evaluation.interrupted {
        output::log("The match was already over, so nothing was played. --games is the total: raise it to play more.");
    }
    context.show(&evaluation, describe)?;
    if let Some(out) = &settings.out {
        output::log(&format!("The games, the results and report.html are in {}", out.display()));
        if evaluation.interrupted {
            output::log(&format!(
                "To go on: {} eval --resume --out {}",
                context.program,
                output::quote(&out.to_string_lossy())
            ));
        }
    }
    if evaluation.interrupted { Err(Error::Interrupted) } else { Ok(()) }
}

/// Puts an evaluation's progress on the display.
pub(super) fn show(progress: &mut Progress, now: &EvalProgress) {
    let current = now.current;
    let parts = [
        now.point.as_deref().map(crate::input::excerpt),
        Some(format!("{} of {} games", current.games, current.planned)),
        current.score.map(|score| {
            format!("{} {score:.*}", crate::input::excerpt(&now.player), if score.abs() <= 1.0 { 3 } else { 1 })
        }),
        current.llr.map(|llr| format!("LLR {llr:+.2}")),
    ];
    progress.update(now.done, &parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
}

impl Args {
    fn settings(self) -> Result<EvalSettings> {
        let mut settings = match (&self.config, &self.out) {
            (Some(config), _) => EvalSettings::load(config)?,
            (None, Some(out)) if self.resume => match EvalSettings::resuming(out) {
                // A script may always pass --resume, the first time too.
                Err(_) if self.game.is_some() => EvalSettings::default(),
                stored => stored?,
            },
            (None, _) => EvalSettings::default(),
        };
        if !self.players.is_empty() {
            settings.players = self.players;
        }
        if self.openings.is_some() || self.positions.is_some() {
            (settings.openings, settings.positions) = (self.openings, self.positions);
        }
        settings.form = self.form.form.or(settings.form);
        settings.game = self.game.unwrap_or(settings.game);
        settings.games = self.games.or(settings.games);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.threads = self.threads.or(settings.threads);
        settings.gauntlet |= self.gauntlet;
        settings.clock = self.clock.or(settings.clock);
        settings.timer = self.timer.unwrap_or(settings.timer);
        settings.sprt = self.sprt.or(settings.sprt);
        if let [first, more @ ..] = &self.sweep[..] {
            (settings.sweep, settings.sweeps) = (Some(first.clone()), more.into());
        }
        (settings.out, settings.resume) = (self.out, self.resume);
        Ok(settings)
    }
}
