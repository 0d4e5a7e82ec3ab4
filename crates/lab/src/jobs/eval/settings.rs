//! What to evaluate: the flags of `plyground eval`, and the keys of its config files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder;
use crate::arena::{MatchSettings, OpeningSource, Sprt, TimeControl};
use crate::input::ConfigText;
use crate::timer::Timer;
use crate::{Error, Result, configs};

const FORMAT: u32 = 1;
const DEFAULT_GAMES: u64 = 200;
/// A test needs room to end by itself.
const DEFAULT_SPRT_GAMES: u64 = 100_000;
const MOST_GAMES: u64 = 1_000_000_000;
const MOST_THREADS: usize = 1024;

/// The settings of an evaluation. Texts are written as on the command line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EvalSettings {
    format: u32,
    /// The game's spec.
    #[serde(deserialize_with = "crate::input::game_spec")]
    pub game: String,
    /// The players' specs. One whose model is `RUN@*` stands for a player for each snapshot,
    /// and one whose model is a study's folder plays a match for each of its runs.
    pub players: Vec<String>,
    /// The games for each pairing, or for each player of a one-player game. The default is 200;
    /// with a file, each of its openings; with `sprt`, 100,000.
    pub games: Option<u64>,
    /// The seed of the openings and of the players' choices.
    pub seed: u64,
    /// The games played at once. The default, like 0, is one for each core, or fewer if timed players need more.
    pub threads: Option<usize>,
    /// `none`, `random:PLIES`, `balanced:PLIES` or a file's path. The default is the game's own rule,
    /// or `none` if the game's spec has `start=`.
    pub openings: Option<String>,
    /// A file of positions to start from, in place of `openings`.
    pub positions: Option<PathBuf>,
    /// How to read that file, where its contents leave a doubt; see [`RecordFile::open`](crate::jobs::RecordFile::open).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// Whether only the first player meets the others.
    pub gauntlet: bool,
    /// Each player's clock, like `60s+1s`.
    pub clock: Option<String>,
    /// What `time=` and the clock count.
    #[serde(skip_serializing_if = "Timer::is_wall")]
    pub timer: Timer,
    /// `ELO0,ELO1`: stop once the first player's lead is known to be nearer one than the other.
    pub sprt: Option<String>,
    /// `key=v1,v2,…`: repeat the evaluation for each value.
    pub sweep: Option<String>,
    /// More sweeps. Together with `sweep` they make a grid of every combination.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<String>,
    /// The folder for the games, the results and the report. Not a key of config files.
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// Whether to go on from the games in `out`. Not a key of config files.
    #[serde(skip)]
    pub resume: bool,
    /// What the caller's own functions answer in some fixed positions, each under a name like ``network `net` ``.
    /// A match does not resume with one that answers otherwise. Not a key of config files.
    #[serde(skip)]
    pub answers: BTreeMap<String, Vec<f64>>,
    /// Where relative model paths start from, if `out` does not say; empty for the working folder.
    #[serde(skip)]
    pub(in crate::jobs) base: PathBuf,
}

impl Default for EvalSettings {
    fn default() -> Self {
        Self::new("", &[] as &[&str])
    }
}

impl EvalSettings {
    /// A round robin with all else at its default.
    pub fn new(game: &str, players: &[impl AsRef<str>]) -> Self {
        Self {
            format: FORMAT,
            game: game.into(),
            players: players.iter().map(|player| player.as_ref().into()).collect(),
            games: None,
            seed: 1,
            threads: None,
            openings: None,
            positions: None,
            form: None,
            gauntlet: false,
            clock: None,
            timer: Timer::Wall,
            sprt: None,
            sweep: None,
            sweeps: Vec::new(),
            out: None,
            resume: false,
            answers: BTreeMap::new(),
            base: PathBuf::new(),
        }
    }

    /// Reads a TOML file, or the built-in config of that name. A file of openings or positions is
    /// looked for beside the config first.
    ///
    /// # Errors
    /// A missing or malformed file, an unknown key or a bad value.
    pub fn load(config: &str) -> Result<Self> {
        Self::parse(&ConfigText::find(config, &configs::built_in("eval"))?, Path::new(config))
    }

    /// The settings that the match in `folder` was started with, ready to resume it.
    ///
    /// # Errors
    /// If there is no match in `folder`.
    pub fn resuming(folder: &Path) -> Result<Self> {
        let path = folder.join(folder::SETTINGS);
        if !path.exists() {
            return Err(Error::input(format!(
                "{} has no match to resume; start one without --resume",
                folder.display()
            )));
        }
        Ok(Self { out: Some(folder.into()), resume: true, ..Self::parse(&ConfigText::read(&path)?, &path)? })
    }

    pub(crate) fn built_in_names() -> Vec<&'static str> {
        configs::built_in("eval").iter().map(|&(name, _)| name).collect()
    }

    fn parse(config: &ConfigText, path: &Path) -> Result<Self> {
        let mut settings: Self = config.parse_versioned("format", FORMAT)?;
        settings.terms(None).and_then(|_| settings.opening_source()).map_err(|error| error.at(&config.origin))?;
        let beside = |file: &Path| Some(path.parent()?.join(file)).filter(|beside| beside.exists());
        settings.move_file(beside);
        Ok(settings)
    }

    /// The settings as a config that works from any folder, as far as its openings go.
    pub(super) fn to_toml(&self) -> Result<String> {
        let mut settings = self.clone();
        settings.move_file(|file| std::path::absolute(file).ok());
        toml::to_string_pretty(&settings).map_err(|cause| Error::input(format!("cannot store the settings: {cause}")))
    }

    fn move_file(&mut self, new_path: impl Fn(&Path) -> Option<PathBuf>) {
        let Ok(OpeningSource::File(file, _)) = self.opening_source() else { return };
        match new_path(&file) {
            Some(path) if self.positions.is_some() => self.positions = Some(path),
            Some(path) => self.openings = Some(path.display().to_string()),
            None => {}
        }
    }

    pub(super) fn all_sweeps(&self) -> impl Iterator<Item = &String> {
        self.sweep.iter().chain(&self.sweeps)
    }

    pub(super) fn opening_source(&self) -> Result<OpeningSource> {
        let source = match (&self.openings, &self.positions) {
            (Some(_), Some(_)) => Err(Error::input("both `openings` and `positions` are given; keep one")),
            (Some(openings), None) => OpeningSource::parse(openings),
            (None, Some(path)) => Ok(OpeningSource::File(path.clone(), None)),
            (None, None) => Ok(OpeningSource::Default),
        };
        match (source?, &self.form) {
            (OpeningSource::File(path, _), form) => Ok(OpeningSource::File(path, form.clone())),
            (_, Some(_)) => Err(Error::input("`form` says how to read a file of openings; give one, or leave it out")),
            (source, None) => Ok(source),
        }
    }

    /// `listed_games` is what it takes to play each opening of a file.
    pub(in crate::jobs) fn terms(&self, listed_games: Option<u64>) -> Result<MatchSettings> {
        let sprt = self.sprt.as_deref().map(Sprt::parse).transpose()?;
        let games = self.games.or(sprt.map(|_| DEFAULT_SPRT_GAMES)).or(listed_games).unwrap_or(DEFAULT_GAMES);
        if !(1..=MOST_GAMES).contains(&games) {
            return Err(Error::input(format!("bad value `{games}` for `games`; use a number from 1 to {MOST_GAMES}")));
        }
        let threads = thread_count(self.threads).map(|_| self.threads.unwrap_or(0))?;
        let clock = self.clock.as_deref().map(TimeControl::parse).transpose()?;
        Ok(MatchSettings {
            gauntlet: self.gauntlet,
            clock,
            timer: self.timer,
            sprt,
            ..MatchSettings::new(games, self.seed, threads)
        })
    }
}

/// None, like 0, is one for each core.
pub(in crate::jobs) fn thread_count(threads: Option<usize>) -> Result<usize> {
    match threads {
        None | Some(0) => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
        Some(threads @ ..=MOST_THREADS) => Ok(threads),
        Some(threads) => Err(Error::input(format!("bad value `{threads}` for `threads`; use at most {MOST_THREADS}"))),
    }
}
