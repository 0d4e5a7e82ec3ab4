//! A match's games played by workers in other processes: sending a game, and playing it.

use serde::{Deserialize, Serialize};

use super::Models;
use super::board::{ArenaGame, MatchBoard};
use super::openings::Opening;
use super::referee::{self, PlayedGame, SearchCost, TimeControl};
use crate::game::{Action, Random, Score, Seat, Stream};
use crate::model::Model;
use crate::remote::{MATCH, Workers, garbled, take};
use crate::{Result, Stop};

/// What is the same in every game of a match. The models' files follow it, so that workers need no
/// shared disk.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchBrief {
    pub game: String,
    players: Vec<String>,
    seed: u64,
    clock: Option<String>,
    /// Each model's name in the specs, and its length.
    models: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
struct Task {
    number: u64,
    players: Vec<usize>,
    start: String,
    opening: Vec<Action>,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    moves: Vec<Action>,
    margin: i32,
    forfeit: Option<(usize, String)>,
    efforts: Vec<SearchCost>,
    by_chance: bool,
}

impl MatchBrief {
    pub(super) fn encode(
        game: &str,
        players: &[String],
        known: &Models,
        seed: u64,
        clock: Option<TimeControl>,
    ) -> Result<Vec<u8>> {
        let (mut models, mut files) = (Vec::<(String, usize)>::new(), Vec::new());
        for (name, model) in known {
            let file = model.to_bytes()?;
            models.push((name.clone(), file.len()));
            files.extend(file);
        }
        let clock = clock.map(|clock| clock.to_string());
        let head = Self { game: game.into(), players: players.to_vec(), seed, clock, models };
        let head = serde_json::to_vec(&head).map_err(garbled)?;
        Ok([&[MATCH][..], &(head.len() as u64).to_le_bytes(), &head, &files].concat())
    }

    /// Reads what follows the first byte.
    pub fn decode(mut bytes: &[u8]) -> Result<(Self, Vec<(String, Model)>)> {
        let length = u64::from_le_bytes(take(&mut bytes)?) as usize;
        let mut next = |length: usize| bytes.split_off(..length).ok_or_else(|| garbled("it ends early"));
        let brief: Self = serde_json::from_slice(next(length)?).map_err(garbled)?;
        let models = brief.models.iter().map(|(name, length)| Ok((name.clone(), Model::from_bytes(next(*length)?)?)));
        let models = models.collect::<Result<_>>()?;
        Ok((brief, models))
    }
}

/// Has a worker play game `number` of the match. `board` only sets up the start.
pub(super) fn play(
    workers: &dyn Workers,
    board: &mut dyn MatchBoard,
    opening: &Opening,
    players: &[usize],
    number: u64,
    stop: &Stop,
) -> Result<PlayedGame> {
    let opening = opening.begin(board)?.to_vec();
    let task = Task { number, players: players.to_vec(), start: board.position(), opening };
    let answer = workers.run(&serde_json::to_vec(&task).map_err(garbled)?, stop)?;
    let Answer { moves, margin, forfeit, efforts, by_chance } = serde_json::from_slice(&answer).map_err(garbled)?;
    Ok(PlayedGame {
        players: task.players,
        start: task.start,
        moves,
        opening_plies: task.opening.len(),
        score: Score::favouring(Seat::First, margin),
        forfeit: forfeit.map(|(seat, reason)| (Seat::BOTH[seat % 2], reason)),
        efforts,
        by_chance,
    })
}

/// Plays the games that a match sends to this process.
pub(crate) struct MatchWorker {
    board: Box<dyn MatchBoard>,
    players: usize,
    seed: u64,
    clock: Option<TimeControl>,
}

impl MatchWorker {
    /// `arena` must know the brief's models.
    pub fn new(arena: &dyn ArenaGame, brief: &MatchBrief) -> Result<Self> {
        let clock = brief.clock.as_deref().map(TimeControl::parse).transpose()?;
        let board = (arena.enter(&brief.players, clock.is_some())?.new_board)();
        Ok(Self { board, players: brief.players.len(), seed: brief.seed, clock })
    }

    pub fn run(&mut self, task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let Task { number, players, start, opening } = serde_json::from_slice(task).map_err(garbled)?;
        if players.iter().any(|&player| player >= self.players) {
            return Err(garbled("it is from another match"));
        }
        let (opening, mut random) = (Opening::at(start, opening), Random::derived(self.seed, Stream::Players, number));
        let PlayedGame { moves, score, forfeit, efforts, by_chance, .. } =
            referee::play(self.board.as_mut(), &opening, &players, self.clock, &mut random, stop)?;
        let forfeit = forfeit.map(|(seat, reason)| (seat.index(), reason));
        serde_json::to_vec(&Answer { moves, margin: score.margin(Seat::First), forfeit, efforts, by_chance })
            .map_err(garbled)
    }
}
