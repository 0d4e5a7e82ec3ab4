//! Replaying the games and positions of a file, and writing games.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::{Games, Replay, Setup, play, replay};
use crate::arena::OpeningSource;
use crate::dynamic::DynGame;
use crate::game::Seat;
use crate::records::{Context, Format, Record, RecordFile, Transcript};
use crate::{Error, Result, Spec};

/// The game of a file that names none, when the user does not either. Most such files are of Othello.
const LIKELIEST_GAME: &str = "othello";

/// A game or a position from a file, checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The game, its start and its moves.
    pub setup: Setup,
    /// Where the moves lead.
    pub replay: Replay,
    /// The name of the opening or the event; empty if the file gives none.
    pub name: String,
    /// The names of the first and the second player, likewise.
    pub players: [String; 2],
    /// The first player's margin as the file states it, if it does.
    pub recorded_margin: Option<i32>,
}

impl GameRecord {
    /// The game of `setup`, with no names.
    ///
    /// # Errors
    /// A bad game spec, an impossible position or an illegal move.
    pub fn new(games: &Games, setup: Setup) -> Result<Self> {
        let replay = replay(games, &setup)?;
        Ok(Self { setup, replay, name: String::new(), players: Default::default(), recorded_margin: None })
    }

    /// The game as PGN or SGF.
    pub fn written(&self, games: &Games, format: Format) -> Result<String> {
        let start = |setup: Setup| replay(games, &setup).map(|start| start.position);
        let drawn = |seed| start(Setup { seed, ..Setup::new(&self.replay.game) });
        let own = start(Setup { moves: String::new(), ..self.setup.clone() })?;
        let movers = play::scene(games, &self.setup)?.movers.into_iter().map(|seat| Seat::BOTH[seat]);
        format.write(&Transcript {
            game: Spec::parse("game", &self.replay.game)?,
            is_regular: own == drawn(0)? && own == drawn(1)?,
            start: own,
            plies: movers.zip(self.replay.moves.iter().map(String::as_str)).collect(),
            event: &self.name,
            players: &self.players,
            margin: self.replay.margin.or(self.recorded_margin),
            is_solo: self.replay.returns.len() == 1,
            is_over: self.replay.over,
        })
    }
}

/// Replays each game or position of `file` and hands it to `each`, in order. Returns notes on how
/// the file was read.
///
/// A record that states its game, board or rule adds those to the spec `game`. With `None`, a
/// record that states no game is one of Othello. `seed` draws a start that the record leaves open.
///
/// # Errors
/// A bad spec; a malformed record, an illegal move or a record that disagrees with `game`, each
/// named by its place; or what `each` returns.
pub fn read_records(
    games: &Games,
    file: &RecordFile,
    game: Option<&str>,
    seed: u64,
    each: &mut dyn FnMut(GameRecord) -> Result<()>,
) -> Result<Vec<String>> {
    read_records_on(games, file, game, None, seed, each)
}

/// As [`read_records`], but with no `game`, a record that states none is played on `board`.
pub(super) fn read_records_on(
    games: &Games,
    file: &RecordFile,
    game: Option<&str>,
    board: Option<&str>,
    seed: u64,
    each: &mut dyn FnMut(GameRecord) -> Result<()>,
) -> Result<Vec<String>> {
    let known = |name: &&str| games.about().iter().any(|about| about.name == *name);
    let likeliest = Some(LIKELIEST_GAME).filter(known).or(games.about().first().map(|about| about.name));
    let typed = game.or(board).or(likeliest).unwrap_or(LIKELIEST_GAME);
    let (chosen, full) = (Spec::parse("game", typed)?, Spec::parse("game", &games.open(typed)?.spec())?);
    let is_position = |text: &str| replay(games, &Setup { position: Some(text.into()), ..Setup::new(typed) }).is_ok();
    let (mut count, mut differing, mut first_differing) = (0, 0, None);
    let mut notes = file.read(&Context { game: &full, is_position: &is_position }, &mut |record| {
        let spec = match &record.game {
            Some(stated) if game.is_none() => record.game_under(&Spec::new("game", stated.name()), stated.name())?,
            _ => record.game_under(&chosen, full.name())?,
        };
        let is_guessed = game.or(board).is_none() && (record.game.is_none() || record.game_is_assumed);
        let found = check(games, record, spec.to_string(), seed).map_err(|error| match error {
            Error::Input(problem) if is_guessed => {
                Error::input(format!("{problem}. The file does not name its game; if it is not {typed}, add --game"))
            }
            other => other,
        })?;
        count += 1;
        if let (Some(played), Some(recorded)) = (found.replay.margin, found.recorded_margin)
            && played != recorded
        {
            differing += 1;
            first_differing.get_or_insert(format!("game {count}, at {played:+} and not {recorded:+}"));
        }
        each(found)
    })?;
    notes.extend(first_differing.map(|first| {
        format!("Games that end with another margin than the file states: {differing}. The first is {first}.")
    }));
    Ok(notes)
}

fn check(games: &Games, record: Record, game: String, seed: u64) -> Result<GameRecord> {
    let Record { position, moves, name, players, margin, must_be_over, .. } = record;
    let setup = Setup { game, position, moves, seed };
    let found = GameRecord::new(games, setup.clone()).or_else(|error| {
        // Programs made for Go end a game with passes.
        let moves = setup.moves.trim_end_matches("pass ").into();
        GameRecord::new(games, Setup { moves, ..setup }).ok().filter(|found| found.replay.over).ok_or(error)
    })?;
    if found.replay.moves.iter().any(|turn| turn.contains(' ')) {
        // Rolls from the seed would make it another game than the one that was played.
        let mut state = found.setup.start_in(&*found.setup.open(games)?)?;
        state.play_list(&found.setup.moves, None)?;
        if !state.chance_outcomes().is_empty() {
            return Err(Error::input("the record ends where chance moves next; add the last roll"));
        }
    }
    if must_be_over && !found.replay.over {
        return Err(Error::input(
            "the file ends before the game does, so it may be cut off; if play stopped there, end the file with a \
             line that has the result",
        ));
    }
    Ok(GameRecord { name, players, recorded_margin: margin, ..found })
}

/// Each position of a file, or where each of its games ends, and notes on how the file was read.
///
/// # Errors
/// Those of [`RecordFile::open`] and [`read_records`].
pub fn read_setups(games: &Games, game: &str, path: &Path, seed: u64) -> Result<(Vec<Setup>, Vec<String>)> {
    games.open(game)?;
    setups_in(games, &RecordFile::open(path, None)?, game, seed)
}

pub(crate) fn setups_in(games: &Games, file: &RecordFile, game: &str, seed: u64) -> Result<(Vec<Setup>, Vec<String>)> {
    let mut setups = Vec::new();
    let notes = read_records(games, file, Some(game), seed, &mut |record| {
        setups.push(record.setup);
        Ok(())
    })?;
    Ok((setups, notes))
}

/// Opens `game` for the openings in `source`, with the board and the rule that a file's first record states.
pub(super) fn open_for(games: &Games, game: &str, source: &OpeningSource) -> Result<Arc<dyn DynGame>> {
    let mut spec = game.to_owned();
    // A pipe can be read only once.
    if let OpeningSource::File(path, form) = source
        && (path.is_file() || path.is_dir())
    {
        games.open(game)?;
        let first = read_records(games, &RecordFile::open(path, form.as_deref())?, Some(game), 0, &mut |record| {
            spec = record.setup.game;
            Err(Error::Interrupted)
        });
        if let Err(error @ Error::Input(_)) = first {
            return Err(error);
        }
    }
    games.open(&spec)
}

/// A row in the results for a file.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Row<T> {
    Open(T),
    /// A finished game has no move to choose and no value to estimate.
    Over {
        position: String,
        over: bool,
        margin: i32,
    },
}

/// A row for each of `setups`, in order. `job` is given the unfinished ones, if there are any.
pub(crate) fn with_finished<T>(
    games: &Games,
    setups: &[Setup],
    job: impl FnOnce(Vec<Setup>) -> Result<Vec<T>>,
) -> Result<Vec<Row<T>>> {
    let (mut open, mut rows) = (Vec::new(), Vec::new());
    for setup in setups {
        let Replay { position, margin, .. } = replay(games, setup)?;
        open.extend(margin.is_none().then(|| setup.clone()));
        rows.push(margin.map(|margin| Row::Over { position, over: true, margin }));
    }
    let mut results = if open.is_empty() { Vec::new() } else { job(open)? }.into_iter().map(Row::Open);
    Ok(rows.into_iter().filter_map(|row| row.or_else(|| results.next())).collect())
}
