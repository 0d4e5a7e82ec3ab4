//! A match's games played by workers in other processes: sending a game, and playing it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Models;
use super::board::{Board, Roster};
use super::openings::Opening;
use super::referee::{self, PlayedGame, TimeControl};
use super::timing::Timing;
use crate::game::{Action, Random, Stream};
use crate::jobs::Games;
use crate::model::Model;
use crate::remote::{Brief, Workers, decode, encode, garbled};
use crate::timer::Timer;
use crate::{Result, Stop};

/// What is the same in every game of a match.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchBrief {
    game: String,
    players: Vec<String>,
    seed: u64,
    clock: Option<String>,
    timer: Timer,
    /// Each model's name in the specs, and its file.
    models: Vec<(String, ByteBuf)>,
}

#[derive(Serialize, Deserialize)]
struct Task {
    number: u64,
    players: Vec<usize>,
    start: String,
    opening: Vec<Action>,
    dice: u64,
}

impl MatchBrief {
    pub(super) fn encode(
        game: &str,
        players: &[String],
        known: &Models,
        seed: u64,
        (clock, timer): (Option<TimeControl>, Timer),
    ) -> Result<Vec<u8>> {
        let file = |(name, model): &(String, Model)| Ok((name.clone(), model.to_bytes()?.into()));
        let (models, clock) = (known.iter().map(file).collect::<Result<_>>()?, clock.map(|clock| clock.to_string()));
        Ok(encode(&Brief::Match(Self { game: game.into(), players: players.to_vec(), seed, clock, timer, models })))
    }
}

/// Has a worker play game `number` of the match. `board` only sets up the start.
pub(super) fn play(
    workers: &dyn Workers,
    board: &mut Board,
    opening: &Opening,
    players: &[usize],
    number: u64,
    stop: &Stop,
) -> Result<PlayedGame> {
    let (dice, opening) = (opening.dice, opening.begin(board)?.to_vec());
    let task = Task { number, players: players.to_vec(), start: board.position(), opening, dice };
    decode(&mut &workers.run(&encode(&task), stop)?[..])
}

/// Plays the games that a match sends to this process.
pub(crate) struct MatchWorker {
    board: Board,
    players: usize,
    seed: u64,
    timing: Timing,
}

impl MatchWorker {
    pub fn new(games: &Games, brief: MatchBrief) -> Result<Self> {
        let models = brief.models.into_iter().map(|(name, file)| Ok((name, Model::from_bytes(&file)?)));
        let game = games.open(&brief.game)?.with_models(models.collect::<Result<_>>()?);
        let clock = brief.clock.as_deref().map(TimeControl::parse).transpose()?;
        let roster = Roster::new(&*game, &brief.players, clock.is_some())?;
        let timing = Timing::new(&roster.entries, clock, brief.timer)?;
        Ok(Self { board: roster.board(), players: brief.players.len(), seed: brief.seed, timing })
    }

    pub fn run(&mut self, mut task: &[u8], stop: &Stop) -> Result<Vec<u8>> {
        let Task { number, players, start, opening, dice } = decode(&mut task)?;
        if players.iter().any(|&player| player >= self.players) {
            return Err(garbled("it is from another match"));
        }
        let (mut opening, mut random) =
            (Opening::at(start, opening), Random::derived(self.seed, Stream::Players, number));
        opening.dice = dice;
        Ok(encode(&referee::play(&mut self.board, &opening, &players, &self.timing, &mut random, stop)?))
    }
}
