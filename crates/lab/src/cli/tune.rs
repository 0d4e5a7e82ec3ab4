//! `plyground tune`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Context;
use super::output::{log, quote, table};
use super::progress::Progress;
use crate::input::{Setting, SettingKind};
use crate::jobs::{self, TuneProgress, TuneSettings, Tuning};
use crate::timer::Timer;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game, like othello or gomoku:size=10
    #[arg(long, required_unless_present = "resume", requires = "player")]
    game: Option<String>,
    /// The player, with its budget and any starting values, like mcts:sims=200
    #[arg(long)]
    player: Option<String>,
    /// Show the player's tunable settings, and play nothing
    #[arg(long, conflicts_with_all = ["vary", "out"])]
    list: bool,
    /// A setting to tune; repeat it for each. A bare KEY takes its own range, and `all` every setting
    #[arg(long, value_name = "KEY[=LOW..HIGH]", num_args = 1..)]
    vary: Vec<String>,
    /// The games to tune by [default: 2000]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The fresh games against the starting values at the end [default: half of --games]
    #[arg(long, value_name = "N")]
    test_games: Option<u64>,
    /// The seed of the openings and of all chance [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Games played at once [default: as many as leave each player's threads a core each]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Where games start. The fresh games never use a FILE [default: the game's own rule]
    #[arg(long, value_name = "none|FILE|random:PLIES|balanced:PLIES")]
    openings: Option<String>,
    /// Each player's time for a game, and what a move adds
    #[arg(long, value_name = "60s+1s")]
    clock: Option<String>,
    /// Whose time `time=` and --clock count: the wall's, or each player's own CPU time [default: wall]
    #[arg(long, value_name = "wall|cpu")]
    timer: Option<Timer>,
    /// A folder for each value's path, the final match and the report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the tuning in --out; --games is the total, so a higher one extends it
    #[arg(long, requires = "out")]
    resume: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let (list, settings) = (args.list, args.settings()?);
    if list {
        let listed = jobs::tunable_settings(&context.games, &settings)?;
        return context
            .show(&json!({ "settings": listed.iter().map(as_json).collect::<Value>() }), |_| describe_list(&listed));
    }
    context.catch_interrupts();
    let mut progress = Progress::new();
    let tell = &mut |now: &TuneProgress| {
        let values: Vec<String> = now.values.iter().map(|(key, value)| format!("{key}={}", text(value))).collect();
        let stage = if now.testing { "testing".into() } else { format!("{} games,", now.games) };
        progress.update(now.done, &format!("{stage} {}", crate::input::excerpt(&values.join(","))));
    };
    let tuning = jobs::tune(&context.games, &settings, tell, &context.stop);
    drop(progress);
    if let (Err(Error::Interrupted), Some(out)) = (&tuning, &settings.out) {
        log(&format!("To go on: {} tune --resume --out {}", context.program, quote(&out.to_string_lossy())));
    }
    context.show(&tuning?, describe)
}

fn text(value: &Value) -> String {
    value.as_bool().map_or_else(|| value.to_string(), |on| if on { "on" } else { "off" }.into())
}

fn describe(tuning: &Tuning) -> String {
    let mut rows = vec![["setting", "start", "found"].map(String::from).to_vec()];
    rows.extend(tuning.start.iter().map(|(key, start)| vec![key.clone(), text(start), text(&tuning.found[key])]));
    let notes: String = tuning.evaluation.notes.iter().map(|note| format!("note: {note}\n")).collect();
    let report = tuning.report.as_ref().map(|page| format!("report: {}", page.display())).unwrap_or_default();
    format!("{}\n\n{}\n{notes}player: {}\n{report}", tuning.verdict, table(&rows, &[0]), tuning.player)
}

fn as_json(Setting { key, help, kind, range, default, value }: &Setting) -> Value {
    let kind = format!("{kind:?}").to_lowercase();
    json!({ "key": key, "kind": kind, "default": default, "value": value, "range": [range.start(), range.end()], "help": help })
}

fn describe_list(settings: &[Setting]) -> String {
    let row = |setting: &Setting| {
        let [default, value, low, high] =
            [setting.default, setting.value, *setting.range.start(), *setting.range.end()]
                .map(|number| setting.text(number));
        let range = if setting.kind == SettingKind::Switch { "on, off".into() } else { format!("{low}..{high}") };
        vec![setting.key.into(), default, value, range, setting.help.into()]
    };
    let heading = ["setting", "default", "now", "range", "meaning"].map(String::from).to_vec();
    let rows: Vec<_> = [heading].into_iter().chain(settings.iter().map(row)).collect();
    let listed =
        if settings.is_empty() { "This player lists no settings here.\n".into() } else { table(&rows, &[0, 3, 4]) };
    listed
        + "\n--vary also takes epsilon and, with a range, any number in the spec, or {KEY=START} within an engine's cmd or init."
}

impl Args {
    fn settings(self) -> Result<TuneSettings> {
        let stored = match self.out.as_deref().filter(|_| self.resume) {
            // A script may always pass --resume, the first time too.
            Some(out) if self.game.is_none() || out.join(crate::report::TUNING_FILE).exists() => {
                TuneSettings::resuming(out)?
            }
            _ => TuneSettings::default(),
        };
        let vary = if self.vary.is_empty() { stored.vary } else { self.vary };
        let mut settings =
            TuneSettings::new(&self.game.unwrap_or(stored.game), &self.player.unwrap_or(stored.player), &vary);
        (settings.games, settings.test_games) = (self.games.or(stored.games), self.test_games.or(stored.test_games));
        (settings.seed, settings.threads) = (self.seed.or(stored.seed), self.threads.or(stored.threads));
        (settings.openings, settings.clock) = (self.openings.or(stored.openings), self.clock.or(stored.clock));
        (settings.timer, settings.out, settings.resume) = (self.timer.unwrap_or(stored.timer), self.out, self.resume);
        Ok(settings)
    }
}
