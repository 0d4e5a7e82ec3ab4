//! The file of a match's games: a header line, then a line of JSON for each game, in order.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::board::{Board, Roster};
use super::referee::{PlayedGame, SearchCost};
use super::schedule::{Round, Schedule};
use crate::game::{Action, Score, Seat, check_same_checksum};
use crate::input::excerpt;
use crate::store::{cannot_write, check_version, write_atomically};
use crate::timer::Timer;
use crate::{Error, Result};

const LONGEST_LINE: u64 = 4 << 20;
/// A power cut loses at most this much of a match.
const SYNC_INTERVAL: Duration = Duration::from_secs(30);

/// The first line: all that decides which games are played, but for their number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub game: String,
    pub players: Vec<String>,
    pub seed: u64,
    pub openings: String,
    pub clock: Option<String>,
    #[serde(default)]
    pub timer: Timer,
    pub gauntlet: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<String>,
    #[serde(flatten)]
    pub guests: GuestMarks,
}

/// How to know again a game and functions that the calling program supplies. What either side lacks is not compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GuestMarks {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_checksum: Option<String>,
    /// As in [`EvalSettings::answers`](crate::jobs::EvalSettings::answers).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, Vec<f64>>,
}

impl GuestMarks {
    fn check(&self, stored: &Self) -> Result<()> {
        check_same_checksum(stored.rules_checksum.as_deref(), || self.rules_checksum.clone())?;
        // The same network rounds differently on another processor.
        let differ = |(old, new): (&f64, &f64)| (old - new).abs() > 1e-4 * old.abs().max(1.0);
        let has_changed = |name: &&String| {
            stored.answers.get(*name).is_some_and(|old| old.iter().zip(&self.answers[*name]).any(differ))
        };
        self.answers.keys().find(has_changed).map_or(Ok(()), |name| {
            Err(Error::input(format!("the {name} has changed since these games; put it back, or use another folder")))
        })
    }
}

impl Header {
    pub const FORMAT: u32 = 1;

    /// The header of the records at `path`, if they have one of a known format.
    pub fn read(path: &Path) -> Option<Self> {
        let mut line = Vec::new();
        read_line(&mut BufReader::new(File::open(path).ok()?), &mut line).ok()?;
        serde_json::from_slice(&line).ok()
    }

    /// Checks that the records at `path`, if there are any, are of this match.
    pub fn check(&self, path: &Path) -> Result<()> {
        if !path.exists() {
            return Ok(());
        }
        let mut line = Vec::new();
        let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
        read_line(&mut BufReader::new(file), &mut line).map_err(|cause| Error::reading(path, cause))?;
        let mut stored: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
        match stored["format"].as_u64() {
            None => return Err(Error::reading(path, "its first line is not the header of game records")),
            Some(format) => check_version(&path.display().to_string(), format, Self::FORMAT)?,
        }
        if stored["timer"].is_null() {
            stored["timer"] = "wall".into();
        }
        let mut wanted =
            serde_json::to_value(Self { guests: GuestMarks::default(), ..self.clone() }).unwrap_or_default();
        for (index, spec) in self.players.iter().enumerate() {
            // These two defaults against time differ between releases, and a stored spec has those of its own.
            let was = stored["players"][index].as_str().unwrap_or_default();
            let plain = |spec: &str| spec.replace(",probcut=on", "").replace(",threats=on", "");
            if (self.clock.is_some() || spec.contains("time=")) && plain(was) == plain(spec) {
                wanted["players"][index] = was.into();
            }
        }
        match wanted.as_object().into_iter().flatten().find(|(key, value)| stored[key.as_str()] != **value) {
            None => self
                .guests
                .check(&GuestMarks::deserialize(&stored).unwrap_or_default())
                .map_err(|error| error.at(path.display())),
            Some((key, _)) if key == "models" => Err(Error::input(format!(
                "a player's model has changed since the games in {}; put it back, or use another folder",
                path.display()
            ))),
            Some((key, value)) => Err(Error::input(format!(
                "{} is from a match with {key} {}, not {value}; resume with the same settings, or use another folder",
                path.display(),
                stored[key.as_str()]
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The opening's number, from 0.
    round: u64,
    /// Whether an earlier round had this opening.
    repeat: bool,
    players: Vec<usize>,
    start: String,
    moves: String,
    opening_plies: usize,
    score: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit: Option<RecordedForfeit>,
    efforts: Vec<SearchCost>,
    /// Records that lack it were all counted when they were made, and still are.
    by_chance: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct RecordedForfeit {
    seat: usize,
    reason: String,
}

pub(super) struct Records {
    path: PathBuf,
    file: BufWriter<File>,
    synced: Instant,
    /// The name of each move that has been written.
    names: HashMap<Action, String>,
    board: Board,
}

impl Records {
    /// Creates the file, or hands `count` each whole round that it has. What follows those, as a
    /// crash may leave it, is cut off.
    pub fn open(
        path: &Path,
        header: &Header,
        schedule: &Schedule,
        roster: &Roster,
        count: &mut dyn FnMut(Round),
    ) -> Result<Self> {
        let failed = |cause| cannot_write(path, &cause);
        header.check(path)?;
        if !path.exists() {
            let line = serde_json::to_string(header).map_err(|cause| Error::writing(path, cause))?;
            write_atomically(path, (line + "\n").as_bytes())?;
        }
        let mut file = File::options().read(true).write(true).open(path).map_err(failed)?;
        let mut board = roster.board();
        let length = read_rounds(&mut BufReader::new(&file), schedule, &mut board, count)
            .map_err(|error| error.at(path.display()))?;
        file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        Ok(Self { path: path.into(), file: BufWriter::new(file), synced: Instant::now(), names: HashMap::new(), board })
    }

    pub fn write(&mut self, number: u64, round: &Round) -> Result<()> {
        for game in &round.games {
            let mut moves = String::new();
            for &action in &game.moves {
                moves.push_str(self.names.entry(action).or_insert_with(|| self.board.game().move_name(action)));
                moves.push(' ');
            }
            moves.pop();
            let record = Record {
                round: number,
                repeat: round.repeat,
                players: game.players.clone(),
                start: game.start.clone(),
                moves,
                opening_plies: game.opening_plies,
                score: game.score.margin(Seat::First),
                forfeit: game.forfeit.clone().map(|(seat, reason)| RecordedForfeit { seat: seat.index(), reason }),
                efforts: game.efforts.clone(),
                by_chance: Some(game.by_chance),
            };
            let written = serde_json::to_writer(&mut self.file, &record).map_err(std::io::Error::from);
            written.and_then(|()| self.file.write_all(b"\n")).map_err(|cause| cannot_write(&self.path, &cause))?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.synced.elapsed() >= SYNC_INTERVAL {
            return self.sync();
        }
        self.file.flush().map_err(|cause| cannot_write(&self.path, &cause))
    }

    pub fn close(mut self) -> Result<()> {
        self.sync()
    }

    fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file
            .flush()
            .and_then(|()| self.file.get_ref().sync_all())
            .map_err(|cause| cannot_write(&self.path, &cause))
    }
}

fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> std::io::Result<u64> {
    line.clear();
    reader.take(LONGEST_LINE).read_until(b'\n', line).map(|length| length as u64)
}

/// Returns the length of the header and the whole rounds.
fn read_rounds(
    reader: &mut impl BufRead,
    schedule: &Schedule,
    board: &mut Board,
    count: &mut dyn FnMut(Round),
) -> Result<u64> {
    let mut line = Vec::new();
    let mut next_line = |line: &mut Vec<u8>| read_line(reader, line).map_err(|cause| Error::input(cause.to_string()));
    let mut read = next_line(&mut line)?;
    let (mut whole, mut rounds, mut games) = (read, 0, Vec::new());
    for number in 2_u64.. {
        let length = next_line(&mut line)?;
        // After a power cut, what never reached the disk may read as zeros.
        if !line.ends_with(b"\n") && length < LONGEST_LINE || line.contains(&0) {
            break;
        }
        read += length;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let damaged = |problem: String| {
            Error::input(format!("line {number} is damaged ({problem}); delete it and all after it to resume there"))
        };
        let record: Record = serde_json::from_slice(&line).map_err(|cause| damaged(excerpt(&cause.to_string())))?;
        let repeat = record.repeat;
        let expected = schedule.round(repeat).nth(games.len());
        if record.round != rounds || expected.is_none_or(|slot| slot.players != record.players) {
            return Err(damaged("the game is out of order".into()));
        }
        games.push(replay(record, board).map_err(|error| damaged(error.to_string()))?);
        if games.len() == schedule.round(repeat).count() {
            count(Round { repeat, games: std::mem::take(&mut games) });
            (whole, rounds) = (read, rounds + 1);
        }
    }
    Ok(whole)
}

/// Checks a record against the rules.
fn replay(record: Record, board: &mut Board) -> Result<PlayedGame> {
    let Record { players, start, moves, opening_plies, score, forfeit, efforts, by_chance, .. } = record;
    board.reset_to(&start)?;
    board.play_list(&moves, None)?;
    let score = Score::favouring(Seat::First, score);
    let fits = match &forfeit {
        Some(forfeit) => forfeit.seat < players.len(),
        None => board.to_move().is_none() && board.score() == score,
    };
    if !fits || efforts.len() != players.len() {
        return Err(Error::input("the result does not follow from the moves"));
    }
    let forfeit = forfeit.map(|forfeit| (Seat::BOTH[forfeit.seat], forfeit.reason));
    let (moves, by_chance) = (board.history().to_vec(), by_chance.unwrap_or(true));
    Ok(PlayedGame { players, start, moves, opening_plies, score, forfeit, efforts, by_chance })
}
