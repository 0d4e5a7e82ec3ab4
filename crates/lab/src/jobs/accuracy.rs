//! The accuracy job: how often a player finds a best move, and how far its value is from the truth.

use std::path::PathBuf;

use super::Games;
use super::eval::thread_count;
use crate::arena::{Accuracy, Book, OpeningSource, TestPositions};
use crate::game::{Random, Stream};
use crate::{Error, Result, Stop};

const MOST_DRAWN: usize = 1_000_000;

/// The settings of [`accuracy`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AccuracySettings {
    /// The game's spec.
    pub game: String,
    /// The player's spec.
    pub player: String,
    /// A file of positions. Without one, they are drawn from random games.
    pub positions: Option<PathBuf>,
    /// How to read that file, where its contents leave a doubt; see [`RecordFile::open`](super::RecordFile::open).
    pub form: Option<String>,
    /// How many to draw.
    pub random: usize,
    /// The plies left in each that is drawn, such as the empty cells.
    pub remaining: usize,
    /// The seed of the positions and of the player's choices.
    pub seed: u64,
    /// The positions measured at once. The default, like 0, is one for each core.
    pub threads: Option<usize>,
}

impl AccuracySettings {
    /// 200 drawn positions with 12 plies left.
    pub fn new(game: &str, player: &str) -> Self {
        Self {
            game: game.into(),
            player: player.into(),
            positions: None,
            form: None,
            random: 200,
            remaining: 12,
            seed: 1,
            threads: None,
        }
    }
}

/// Solves each position, and compares the player's move and value with the solution. `progress` is
/// given the share that is done.
///
/// # Errors
/// Bad settings, a failure of the player, or an interruption.
pub fn accuracy(
    games: &Games,
    settings: &AccuracySettings,
    progress: &mut dyn FnMut(f64),
    stop: &Stop,
) -> Result<Accuracy> {
    let &AccuracySettings { random: count, remaining, seed, .. } = settings;
    let source = settings.positions.clone().map(|path| OpeningSource::File(path, settings.form.clone()));
    let (game, threads) = (
        super::records::open_for(games, &settings.game, source.as_ref().unwrap_or(&OpeningSource::Default))?,
        thread_count(settings.threads)?,
    );
    let arena = game.as_ref();
    let positions = match &source {
        Some(source) => TestPositions::listed(&Book::new(arena, source, seed, Stream::Openings, stop)?, stop)?,
        None if (1..=MOST_DRAWN).contains(&count) => {
            TestPositions::drawn(arena, count, remaining, Random::derived(seed, Stream::Openings, 0), stop)?
        }
        None => {
            return Err(Error::input(format!("bad value `{count}` for `random`; use a number from 1 to {MOST_DRAWN}")));
        }
    };
    positions.measure(arena, &settings.player, seed, threads, progress, stop)
}
