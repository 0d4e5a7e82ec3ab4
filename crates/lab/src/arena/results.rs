//! What an evaluation found: the JSON of `plyground eval`, and the file `eval.json`.
//!
//! Every interval is a 95% one, as `[low, high]`. Players are referred to by their index in
//! [`Evaluation::players`].

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::StudyRow;
use crate::input::read_text;
use crate::store::{check_version, write_atomically};
use crate::timer::Timer;
use crate::{Error, Result};

const LARGEST_FILE: u64 = 512 << 20;

/// The result of a match, a tournament or a sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The version of this format.
    pub format: u32,
    /// Who is stronger, by how much and at what budget and cost, in words; or that these games cannot tell.
    #[serde(default)]
    pub verdict: String,
    /// The game's spec, with its defaults filled in.
    pub game: String,
    /// The seed of the openings and of the players' choices.
    pub seed: u64,
    /// Wall-clock time. After a resume, that since the resume.
    pub seconds: f64,
    /// The threads that played.
    pub threads: usize,
    /// Where the openings came from: `none`, `random:PLIES`, `balanced:PLIES` or a file's path.
    pub openings: String,
    /// Each player's clock, like `1m+1s`.
    pub clock: Option<String>,
    /// What the players' times count.
    #[serde(default)]
    pub timer: Timer,
    /// Whether only the first player met the others.
    pub gauntlet: bool,
    /// The games that count, of all players together.
    pub games: u64,
    /// Further games, which repeated earlier ones move for move with no player known to use chance.
    #[serde(default)]
    pub repeats: u64,
    /// The games that differ in their start or their moves.
    pub distinct_games: u64,
    /// False if there were more than 100,000, where the count stops.
    pub distinct_games_exact: bool,
    /// Whether the evaluation was stopped before its end.
    pub interrupted: bool,
    /// The players, in the order given.
    pub players: Vec<PlayerResult>,
    /// Each two players that were compared, once, the earlier one first.
    pub pairings: Vec<Pairing>,
    /// With two players: how the side that moves first did, whoever played it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_mover: Option<FirstMover>,
    /// The sequential test, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtResult>,
    /// The first hundred forfeits.
    pub forfeits: Vec<Forfeit>,
    /// What a reader of the numbers should know, in sentences.
    pub notes: Vec<String>,
    /// The first few games.
    pub samples: Vec<SampleGame>,
    /// The points of a sweep. The other fields then repeat its last point, but for `seconds`,
    /// which covers them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    /// If a player's model is a study: each setting's results across its seeds. The sweep has each run's match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub study: Vec<StudyRow>,
}

/// One player's strength and cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerResult {
    /// The spec, with its defaults filled in.
    pub spec: String,
    /// A label that no other player has: `name=`, or the spec as it was typed.
    pub name: String,
    /// The games that it played.
    pub games: u64,
    /// With two players: its results against all its opponents together. To compare two players,
    /// read their pairing, since they may have met different opponents.
    #[serde(flatten)]
    pub standing: Option<Standing>,
    /// With one player: its points.
    #[serde(flatten)]
    pub points: Option<Points>,
    /// In a tournament: its Elo rating, fitted to all games at once. The ratings average zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// The interval of `rating`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_ci: Option<[f64; 2]>,
    /// The games that it forfeited.
    pub forfeits: u64,
    /// The moves that it chose.
    pub moves: u64,
    /// Its mean time for a move, by [`Evaluation::timer`].
    pub seconds_per_move: f64,
    /// The positions that it reached by making a move, for each move that it chose.
    pub nodes_per_move: f64,
    /// The same, for each second of its own time.
    pub nodes_per_second: f64,
    /// The mean depth of the moves for which it gave one.
    pub mean_depth: f64,
}

/// Counts of games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost, forfeits included.
    pub losses: u64,
}

impl Counts {
    /// Counts a game that ended with this margin.
    pub(super) fn add(&mut self, margin: i32) {
        match margin {
            1.. => self.wins += 1,
            0 => self.draws += 1,
            _ => self.losses += 1,
        }
    }

    pub(super) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(super) fn score(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64
    }
}

/// The results of the side that is to move at the game's own start. After openings, they speak of
/// those openings and not of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FirstMover {
    /// Its games.
    #[serde(flatten)]
    pub counts: Counts,
    /// From 0 to 1; a draw is a half.
    pub score: f64,
    /// The interval of `score`, with each opening as one sample.
    pub score_ci: [f64; 2],
    /// Whether the game has one start, and every game began there with no opening.
    pub own_start: bool,
}

/// A player's results in a two-player game, against one opponent or several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost, forfeits included.
    pub losses: u64,
    /// The counts as player 0: black, `X`.
    pub as_first: Counts,
    /// The counts as player 1: white, `O`.
    pub as_second: Counts,
    /// From 0 to 1; a draw is a half.
    pub score: f64,
    /// The interval of `score`, with each opening as one sample.
    pub score_ci: [f64; 2],
    /// `score` as an Elo difference to the opponents. Always finite: a score of 0 or 1 is taken
    /// to be a quarter of a game short of that.
    pub elo: f64,
    /// The interval of `elo`. After a score of 0 or 1, only the end nearer to zero is a bound.
    pub elo_ci: [f64; 2],
    /// The mean final margin of the games that were not forfeited.
    pub mean_margin: f64,
}

/// A player's results in a one-player game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Points {
    /// The points on each board, for the first 100,000 boards.
    pub scores: Vec<i32>,
    /// The mean over all boards. If the player used no chance, a repeated board counts once.
    pub mean_score: f64,
    /// The interval of `mean_score`. One board gives none.
    pub mean_score_ci: Option<[f64; 2]>,
    /// The sum over all boards.
    pub total_score: i64,
}

/// Two players compared, from the side of `player`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The one whose results these are.
    pub player: usize,
    /// The other one.
    pub opponent: usize,
    /// The games between them, or the boards that both played.
    pub games: u64,
    /// With two players: the results.
    #[serde(flatten)]
    pub standing: Option<Standing>,
    /// With two players: the openings whose two games brought 0, ½, 1, 1½ and 2 points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pentanomial: Option<[u64; 5]>,
    /// With one player: the comparison board by board.
    #[serde(flatten)]
    pub difference: Option<Difference>,
}

/// One player's points less another's, on the same boards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The mean over the boards.
    pub mean_difference: f64,
    /// The interval of `mean_difference`. One board gives none.
    pub mean_difference_ci: Option<[f64; 2]>,
    /// The boards that the mean is over, if it leaves out repeated ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted_boards: Option<u64>,
    /// Boards with more points.
    pub better: u64,
    /// Boards with as many.
    pub equal: u64,
    /// Boards with fewer.
    pub worse: u64,
}

/// A sequential test of the first player's Elo difference to the second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SprtResult {
    /// The difference under H0.
    pub elo0: f64,
    /// The difference under H1.
    pub elo1: f64,
    /// The bound on the chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The bound on the chance of accepting H0 when H1 holds.
    pub beta: f64,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The ratios at which the test accepts H0 and H1.
    pub bounds: [f64; 2],
    /// What was accepted.
    pub verdict: Verdict,
}

/// How a sequential test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The difference is not as high as `elo1`.
    H0,
    /// The difference is not as low as `elo0`.
    H1,
    /// The games ran out first.
    #[serde(rename = "undecided")]
    Undecided,
}

/// A game that ended because a player failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The game's place among the records, from 0.
    pub game: u64,
    /// The player who failed.
    pub player: usize,
    /// What went wrong.
    pub reason: String,
}

/// A game with all that is needed to show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SampleGame {
    /// The player in each seat.
    pub players: Vec<usize>,
    /// The position before the first move.
    pub start: String,
    /// The moves' names, passes and the opening included.
    pub moves: Vec<String>,
    /// How many of `moves` are the opening.
    pub opening_plies: usize,
    /// `start`, then the position after each move.
    pub positions: Vec<String>,
    /// The final margin of the first seat (±1 after a forfeit), or the points in a one-player game.
    pub score: i32,
    /// Why the game was forfeited, if it was.
    pub forfeit: Option<String>,
}

/// The same evaluation for several values of one key, or for a grid of several keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The key, as it was given. A grid's keys are joined by commas.
    pub key: String,
    /// A point for each value, in the order given. Players keep their indices from point to point.
    pub points: Vec<SweepPoint>,
}

/// One value of a sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The value, as it was given. A grid's values are joined by commas.
    pub value: String,
    /// The first key's value as a number, if it is one; a duration in seconds.
    pub number: Option<f64>,
    /// The evaluation at that value.
    pub evaluation: Evaluation,
}

impl Sweep {
    /// A point's settings, like `depth=2 size=6`.
    pub(crate) fn label(&self, point: &SweepPoint) -> String {
        let settings = self.key.split(',').zip(point.value.split(',')).map(|(key, value)| format!("{key}={value}"));
        settings.collect::<Vec<_>>().join(" ")
    }
}

impl Evaluation {
    /// The format that this release writes.
    pub(crate) const FORMAT: u32 = 1;
    /// Its name in a run's or a match's folder.
    pub(crate) const FILE: &str = "eval.json";

    /// Reads an `eval.json`.
    ///
    /// # Errors
    /// A missing or damaged file, or one from a later release.
    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let text = read_text(path, LARGEST_FILE)?;
        let damaged = |cause| Error::reading(path, format!("it is not a whole evaluation ({cause})"));
        let Versioned { format } = serde_json::from_str(&text).map_err(damaged)?;
        check_version(&path.display().to_string(), format.into(), Self::FORMAT)?;
        let mut evaluation: Self = serde_json::from_str(&text).map_err(damaged)?;
        if evaluation.verdict.is_empty() {
            evaluation.conclude();
        }
        Ok(evaluation)
    }

    /// Writes what [`load`](Self::load) reads, replacing `path` in one step.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(|cause| Error::writing(path, cause))?;
        write_atomically(path, (text + "\n").as_bytes())
    }
}
