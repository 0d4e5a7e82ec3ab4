//! A player against the truth, on positions that `perfect` solves.

use std::collections::HashSet;
use std::ops::ControlFlow;

use serde::Serialize;

use super::board::{Board, Roster};
use super::openings::{Book, Opening, Scratch};
use super::stats::score_interval;
use super::workers::{self, Sink, Worker};
use crate::dynamic::DynGame;
use crate::game::{Random, Stream, Unit};
use crate::{Error, Result, Stop};

/// Drawing ends after this many games in a row that brought no new position.
const MOST_MISSES: usize = 2000;
const PLAYER: usize = 0;
const SOLVER: usize = 1;

/// How near a player comes to perfect play: the JSON of `plyground accuracy`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The game's spec, with its defaults filled in.
    pub game: String,
    /// The player's spec, with its defaults filled in.
    pub player: String,
    /// The positions measured.
    pub positions: u64,
    /// The share of them in which its move keeps the best final margin.
    pub right_move: f64,
    /// The 95% interval of `right_move`.
    pub right_move_ci: [f64; 2],
    /// The mean margin, or points, that its move gives away.
    pub mean_loss: f64,
    /// The share in which its value has the true sign; for a draw, that is exactly zero. `None` for
    /// a player with no value, and in a one-player game.
    pub right_sign: Option<f64>,
    /// The mean distance of its value from the truth, where the value is a margin or points.
    pub mean_error: Option<f64>,
    /// What a reader of the numbers should know, in sentences.
    pub notes: Vec<String>,
}

fn refuse_chance(arena: &dyn DynGame) -> Result<()> {
    let problem = "accuracy counts proved results, and a game with chance has none; compare players with `eval`";
    if arena.facts().chance { Err(Error::input(problem)) } else { Ok(()) }
}

/// Distinct positions to measure on.
pub(crate) struct TestPositions {
    positions: Vec<Opening>,
    notes: Vec<String>,
}

impl TestPositions {
    /// Those of a book that was read from a file.
    pub fn listed(book: &Book, stop: &Stop) -> Result<Self> {
        let all = (0..book.listed().unwrap_or(0)).map(|index| book.get(index, true, &mut Scratch::new(), stop));
        let mut all = all.collect::<Result<Vec<_>>>()?;
        all.retain(|(_, repeat)| !repeat);
        Ok(Self { positions: all.into_iter().map(|(opening, _)| opening).collect(), notes: book.notes.clone() })
    }

    /// Up to `count` positions with a choice of moves, each the first of a random game in which at
    /// most `remaining` plies are left.
    pub fn drawn(arena: &dyn DynGame, count: usize, remaining: usize, mut random: Random, stop: &Stop) -> Result<Self> {
        refuse_chance(arena)?;
        let mut board = Roster::new(arena, &[], false)?.board();
        let (mut positions, mut seen, mut misses) = (Vec::new(), HashSet::new(), 0);
        while positions.len() < count && misses < MOST_MISSES {
            stop.check()?;
            board.reset_to_first_draw(&mut random);
            let start = board.position();
            let unknown = || Error::input("this game does not say how many plies remain; give --positions a file");
            while board.remaining().ok_or_else(unknown)? > remaining && board.to_move().is_some() {
                let action = random.pick(&board.moves());
                board.try_play(action);
            }
            misses += 1;
            if board.moves().len() > 1 && seen.insert(board.key()) {
                positions.push(Opening::at(start, board.history().to_vec()));
                misses = 0;
            }
        }
        if positions.is_empty() {
            return Err(Error::input(format!(
                "random games reach no choice of moves with {remaining} plies left; change --remaining, use a smaller \
                 board, or give --positions a file"
            )));
        }
        let fewer =
            (positions.len() < count).then(|| format!("Only {} distinct positions were found.", positions.len()));
        Ok(Self { positions, notes: fewer.into_iter().collect() })
    }

    /// Has `player` move in each position. `progress` is given the share that is done.
    pub fn measure(
        &self,
        arena: &dyn DynGame,
        player: &str,
        seed: u64,
        threads: usize,
        progress: &mut dyn FnMut(f64),
        stop: &Stop,
    ) -> Result<Accuracy> {
        refuse_chance(arena)?;
        let (facts, roster) = (arena.facts(), Roster::new(arena, &[player.into(), "perfect".into()], false)?);
        let one_player = facts.seats == 1;
        let worker = || -> Worker<'_, Option<Answer>> {
            let mut board = roster.board();
            Box::new(move |task, stop| {
                let random = &mut Random::derived(seed, Stream::Players, task);
                ask(&mut board, &self.positions[task as usize], one_player, random, stop)
            })
        };
        let (count, mut answers) = (self.positions.len(), Vec::new());
        let tick = &mut |answers: &mut Vec<Option<Answer>>| {
            progress(answers.len() as f64 / count as f64);
            Ok(())
        };
        workers::run(0..count as u64, threads.min(count), &worker, &mut answers, tick, stop)?;
        let answers: Vec<Answer> = answers.into_iter().flatten().collect();
        let count = answers.len() as f64;
        let mean =
            |read: fn(&Answer) -> Option<f64>| answers.iter().map(read).sum::<Option<f64>>().map(|sum| sum / count);
        let right_move = mean(|answer| Some(f64::from(answer.loss == 0))).filter(|_| count > 0.0);
        let right_move =
            right_move.ok_or_else(|| Error::input("every game is already over; give earlier positions"))?;
        Ok(Accuracy {
            game: arena.spec(),
            player: roster.entries[PLAYER].spec.clone(),
            positions: answers.len() as u64,
            right_move,
            right_move_ci: score_interval(count, right_move, count * right_move * (1.0 - right_move)),
            mean_loss: mean(|answer| Some(answer.loss.into())).unwrap_or_default(),
            right_sign: mean(|answer| answer.right_sign.map(f64::from)),
            mean_error: mean(|answer| answer.error),
            notes: self.notes.clone(),
        })
    }
}

/// How a player did in one position.
struct Answer {
    loss: i32,
    right_sign: Option<bool>,
    error: Option<f64>,
}

impl<T: Send> Sink<T> for Vec<T> {
    fn take(&mut self, result: T) -> Result<ControlFlow<()>> {
        self.push(result);
        Ok(ControlFlow::Continue(()))
    }
}

/// `None` if the game is over.
fn ask(
    board: &mut Board,
    position: &Opening,
    one_player: bool,
    random: &mut Random,
    stop: &Stop,
) -> Result<Option<Answer>> {
    for &action in position.begin(board)? {
        board.try_play(action);
    }
    let Some(mover) = board.to_move() else { return Ok(None) };
    board.new_game(PLAYER)?;
    let decision = board.choose(PLAYER, None, random, stop)?;
    // The final margin for `mover` under perfect play from here, and a move that keeps it.
    let mut solve = |board: &mut Board| -> Result<(i32, Option<_>)> {
        let so_far = board.score().margin(mover);
        let Some(seat) = board.to_move() else { return Ok((so_far, None)) };
        let solution = board.choose(SOLVER, None, random, stop)?;
        let to_come = solution.value.unwrap_or_default().seen_by(seat, mover).0 as i32;
        Ok((if one_player { so_far + to_come } else { to_come }, Some(solution.action)))
    };
    let (best, best_move) = solve(board)?;
    let truth = f64::from(if one_player { best - board.score().margin(mover) } else { best });
    if !board.try_play(decision.action) {
        return Err(Error::failed(format!("the player chose the illegal move {}", board.move_name(decision.action))));
    }
    let loss = if best_move == Some(decision.action) { 0 } else { best - solve(board)?.0 };
    let value = decision.value.map(|value| f64::from(value.0));
    let is_margin = one_player || matches!(decision.unit, Some(Unit::Margin { .. }));
    Ok(Some(Answer {
        loss,
        right_sign: value.filter(|_| !one_player).map(|value| value.partial_cmp(&0.0) == truth.partial_cmp(&0.0)),
        error: value.filter(|_| is_margin).map(|value| (value - truth).abs()),
    }))
}
