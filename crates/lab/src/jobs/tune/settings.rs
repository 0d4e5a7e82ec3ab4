//! What to tune: the flags of `plyground tune`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::arena::OpeningSource;
use crate::input::ConfigText;
use crate::jobs::EvalSettings;
use crate::report::TUNING_FILE;
use crate::timer::Timer;
use crate::{Error, Result};

const FORMAT: u32 = 1;
const DEFAULT_GAMES: u64 = 2000;
/// The whole path is kept in memory.
const MOST_GAMES: u64 = 10_000_000;

/// The settings of a tuning. Texts are written as on the command line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TuneSettings {
    format: u32,
    /// The game's spec.
    pub game: String,
    /// The player's spec, which has the starting values.
    pub player: String,
    /// Each `KEY`, `KEY=LOW..HIGH` or `all`.
    pub vary: Vec<String>,
    /// The games to tune by, in all. The default is 2,000.
    pub games: Option<u64>,
    /// The games of the final match. The default is half of `games`.
    pub test_games: Option<u64>,
    /// The seed of the openings and of all chance. The default is 1.
    pub seed: Option<u64>,
    /// As [`EvalSettings::threads`].
    pub threads: Option<usize>,
    /// As [`EvalSettings::openings`]. The final match never uses a file that the tuning used.
    pub openings: Option<String>,
    /// As [`EvalSettings::clock`].
    pub clock: Option<String>,
    /// As [`EvalSettings::timer`].
    pub timer: Timer,
    /// The folder for the path, the final match and the report.
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// Whether to go on from the path in `out`.
    #[serde(skip)]
    pub resume: bool,
    /// As [`EvalSettings::answers`].
    #[doc(hidden)]
    #[serde(skip)]
    pub answers: BTreeMap<String, Vec<f64>>,
}

impl TuneSettings {
    /// All else is at its default.
    pub fn new(game: &str, player: &str, vary: &[impl AsRef<str>]) -> Self {
        let vary = vary.iter().map(|text| text.as_ref().into()).collect();
        Self { game: game.into(), player: player.into(), vary, ..Self::default() }
    }

    /// The settings that the tuning in `folder` was started with, ready to resume it.
    ///
    /// # Errors
    /// If there is no tuning in `folder`.
    pub fn resuming(folder: &Path) -> Result<Self> {
        let path = folder.join(TUNING_FILE);
        if !path.exists() {
            return Err(Error::input(format!("{} has no tuning to resume; start one with --game", folder.display())));
        }
        Ok(Self {
            out: Some(folder.into()),
            resume: true,
            ..ConfigText::read(&path)?.parse_versioned("format", FORMAT)?
        })
    }

    /// With a path of openings that works from any folder.
    pub(super) fn to_toml(&self) -> Result<String> {
        let file = self.openings_file().and_then(|file| std::path::absolute(file).ok());
        let openings = file.map(|file| file.display().to_string()).or(self.openings.clone());
        toml::to_string_pretty(&Self { format: FORMAT, openings, ..self.clone() })
            .map_err(|cause| Error::input(format!("cannot store the settings: {cause}")))
    }

    pub(super) fn openings_file(&self) -> Option<&str> {
        self.openings.as_deref().filter(|text| matches!(OpeningSource::parse(text), Ok(OpeningSource::File(..))))
    }

    /// The games to tune by and those of the final match.
    pub(super) fn game_counts(&self) -> Result<[u64; 2]> {
        let games = self.games.unwrap_or(DEFAULT_GAMES);
        let counts = [games, self.test_games.unwrap_or(games.div_ceil(4).saturating_mul(2))];
        match ["games", "test_games"].into_iter().zip(counts).find(|(_, count)| !(1..=MOST_GAMES).contains(count)) {
            Some((key, count)) => {
                Err(Error::input(format!("bad value `{count}` for `{key}`; use a number from 1 to {MOST_GAMES}")))
            }
            None => Ok(counts),
        }
    }

    /// A match between `players` on the same terms.
    pub(super) fn as_match(&self, players: &[String]) -> EvalSettings {
        let mut settings = EvalSettings::new(&self.game, players);
        (settings.seed, settings.threads) = (self.seed.unwrap_or(settings.seed), self.threads);
        (settings.openings, settings.clock, settings.timer) = (self.openings.clone(), self.clock.clone(), self.timer);
        settings.answers = self.answers.clone();
        settings
    }
}
