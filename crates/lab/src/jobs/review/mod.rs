//! Going through games: the move played, the best move, the loss, and where the result changed hands.

mod reviewer;

use std::path::PathBuf;
use std::sync::Arc;

use reviewer::Reviewer;

use super::play::move_values::values_of_moves;

use super::play::MoveValues;
use super::{GameRecord, Games, RecordFile, Setup, read_records, replay};
use crate::dynamic::DynGame;
use crate::model::Model;
use crate::records::{GameReview, Opinion};
use crate::report::ReviewPages;
use crate::{Error, Result, Stop};

/// In Othello this reaches about 20 empty cells.
pub(crate) const SOLVE_NODES: u64 = 5_000_000;
/// Budgets in nodes, so that a review is the same on every machine.
const SEARCH_NODES: u64 = 30_000;
const SIMULATIONS: u64 = 2000;
const BEAM_WIDTH: u64 = 20;

pub(crate) struct ReviewSettings {
    /// By default, what the file states.
    pub game: Option<String>,
    /// By default, a short search with the shipped model.
    pub player: Option<String>,
    /// The solver's nodes for each position.
    pub solve: u64,
    pub seed: u64,
    /// The folder of the report.
    pub out: Option<PathBuf>,
}

/// Checks the whole of `file`, and returns the number of its games and notes on how it was read.
///
/// # Errors
/// Those of [`read_records`], a player that does not suit a game, or a file with no moves.
pub(crate) fn check_review(
    games: &Games,
    file: &RecordFile,
    settings: &ReviewSettings,
) -> Result<(usize, Vec<String>)> {
    let (mut count, mut has_moves, mut checked) = (0, false, String::new());
    let notes = read_records(games, file, settings.game.as_deref(), settings.seed, &mut |record| {
        (count, has_moves) = (count + 1, has_moves || !record.replay.moves.is_empty());
        if checked != record.replay.game {
            Session::open(games, &record, settings.player.as_deref())?;
            checked = record.replay.game;
        }
        Ok(())
    })?;
    if !has_moves {
        return Err(Error::input("the file has positions but no moves to review; use `analyze --positions` for those"));
    }
    Ok((count, notes))
}

/// Reviews each of the `count` games that [`check_review`] found, and hands it to `each`. No game is
/// kept, so memory does not grow with their number. Returns the report's first page, if there is one.
///
/// # Errors
/// A failure of the player or of writing, an interruption, or what `each` returns.
pub(crate) fn review(
    games: &Games,
    file: &RecordFile,
    settings: &ReviewSettings,
    count: usize,
    each: &mut dyn FnMut(&GameReview) -> Result<()>,
    stop: &Stop,
) -> Result<Option<PathBuf>> {
    let mut pages = settings.out.as_deref().map(|out| ReviewPages::new(out, count)).transpose()?;
    let (mut last, mut number) = (None::<Session>, 0);
    read_records(games, file, settings.game.as_deref(), settings.seed, &mut |record| {
        let session = match last.take().filter(|session| session.game.spec() == record.replay.game) {
            Some(session) => last.insert(session),
            None => last.insert(Session::open(games, &record, settings.player.as_deref())?),
        };
        number += 1;
        let reviewed = session.review(&record, settings.solve, pages.is_some(), stop)?;
        let reviewed = GameReview { number, name: record.name, players: record.players, ..reviewed };
        if let Some(pages) = &mut pages {
            pages.add(&reviewed, session.game.as_ref())?;
        }
        each(&reviewed)
    })?;
    Ok(pages.map(|pages| pages.first()))
}

/// One game as [`review`] judges it by default, with both evaluations' opinions.
///
/// # Errors
/// A bad setup, or an interruption.
pub(crate) fn review_one(games: &Games, setup: Setup, stop: &Stop) -> Result<GameReview> {
    // The seed may draw the start, but the player's chance is that of the default seed.
    let start = replay(games, &Setup { moves: String::new(), ..setup.clone() })?;
    let setup = Setup {
        position: Some(start.position),
        moves: replay(games, &setup)?.moves.join(" "),
        ..Setup::new(start.game)
    };
    let record = GameRecord::new(games, setup)?;
    Ok(GameReview { number: 1, ..Session::open(games, &record, None)?.review(&record, SOLVE_NODES, true, stop)? })
}

/// What is loaded once for all the records of one game.
struct Session {
    game: Arc<dyn DynGame>,
    learned: Option<Model>,
    reviewer: Reviewer,
}

impl Session {
    fn open(games: &Games, record: &GameRecord, player: Option<&str>) -> Result<Self> {
        let game = games.open(&record.replay.game)?;
        let learned = game.open_model("learned").ok();
        let model = if learned.is_some() { ",model=learned" } else { "" };
        let default = if learned.is_none() && game.facts().heuristics.is_empty() {
            format!("mcts:sims={SIMULATIONS}")
        } else if game.facts().chance {
            format!("expectimax:depth=2{model}")
        } else if record.replay.returns.len() == 1 {
            format!("beam:width={BEAM_WIDTH}{model}")
        } else {
            format!("alphabeta:nodes={SEARCH_NODES},quiescence=on{model}")
        };
        Ok(Self { reviewer: Reviewer::new(game.clone(), player.unwrap_or(&default))?, game, learned })
    }

    fn review(&mut self, record: &GameRecord, solve: u64, with_opinions: bool, stop: &Stop) -> Result<GameReview> {
        let mut reviewed = self.reviewer.review(&record.setup, solve, stop)?;
        let mut state = record.setup.start_in(&*self.game)?;
        for (played, turn) in reviewed.moves.iter_mut().zip(&record.replay.moves).filter(|_| with_opinions) {
            let rows = values_of_moves(&*state, self.learned.as_ref(), stop)?;
            state.play_list(turn, None)?;
            let opinion = |value: fn(&MoveValues) -> Option<f32>| {
                let all = rows.iter().filter_map(|row| Some(Opinion { best: row.name.clone(), value: value(row)? }));
                all.min_by(|a, b| b.value.total_cmp(&a.value))
            };
            (played.learned, played.handcrafted) = (opinion(|row| row.learned), opinion(|row| row.handcrafted));
        }
        Ok(reviewed)
    }
}
