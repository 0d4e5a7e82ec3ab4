//! One game, played under the rules and the clock.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::openings::Opening;
use super::timing::Timing;
use crate::game::chance::{MOST_PLIES, endless};
use crate::game::{Action, Random, Score, Seat};
use crate::input::{excerpt, format_duration, parse_duration};
use crate::players::Clock;
use crate::{Error, Result, Stop};

const LONGEST_REASON: usize = 500;

/// Each player's time for a game, and what a move adds to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    base: Duration,
    increment: Duration,
}

impl TimeControl {
    /// Reads `60s` or `60s+1s`.
    pub fn parse(text: &str) -> Result<Self> {
        let place = |error: Error| error.at(format_args!("bad clock `{}` (an example is 60s+1s)", excerpt(text)));
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let base = parse_duration(base).map_err(place)?;
        let increment =
            if increment.trim() == "0" { Duration::ZERO } else { parse_duration(increment).map_err(place)? };
        if base.is_zero() {
            return Err(place(Error::input("the time for the game must be above zero")));
        }
        Ok(Self { base, increment })
    }
}

impl Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", format_duration(self.base), format_duration(self.increment))
    }
}

/// What a player spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SearchCost {
    pub moves: u64,
    pub seconds: f64,
    pub nodes: u64,
    /// The moves that came with a depth, and the sum of those depths.
    pub searches: u64,
    pub depths: u64,
}

impl SearchCost {
    pub fn add(&mut self, other: &Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.seconds += other.seconds;
        // Outside engines report what they like.
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.searches = self.searches.saturating_add(other.searches);
        self.depths = self.depths.saturating_add(other.depths);
    }
}

/// A finished game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlayedGame {
    /// The player in each seat.
    pub players: Vec<usize>,
    pub start: String,
    /// The opening and the outcomes of chance included.
    pub moves: Vec<Action>,
    pub opening_plies: usize,
    /// With two players, a forfeit loses by 1. With one, it scores no more than playing on could.
    pub score: Score,
    pub forfeit: Option<(Seat, String)>,
    /// For each seat.
    pub efforts: Vec<SearchCost>,
    /// Whether a player is known to have used chance, or the game has it.
    pub by_chance: bool,
}

/// Plays a game between `players`, by seat. One that fails, moves illegally or runs out of time
/// forfeits.
///
/// # Errors
/// An interruption, or a player that cannot start until the user corrects its spec.
pub(super) fn play(
    board: &mut Board,
    opening: &Opening,
    players: &[usize],
    timing: &Timing,
    random: &mut Random,
    stop: &Stop,
) -> Result<PlayedGame> {
    let (mut dice, opening) = (Random::new(opening.dice), opening.begin(board)?);
    let start = board.position();
    for &action in opening {
        board.try_play(action);
    }
    board.roll(&mut dice);
    let opening_plies = board.history().len();
    let mut efforts = vec![SearchCost::default(); players.len()];
    // A generator each, so that one player's use of chance does not shift the other's.
    let unused = Seat::BOTH.map(|_| Random::new(random.bits()));
    let mut randoms = unused.clone();
    let forfeit = play_out(board, players, timing, &mut efforts, (&mut randoms, &mut dice), stop)?;
    let score = match forfeit {
        Some((seat, _)) if players.len() == 2 => Score::favouring(seat.other(), 1),
        Some((seat, _)) => Score::favouring(seat, board.score().margin(seat) + board.forfeit_points()),
        None => board.score(),
    };
    let (players, moves) = (players.to_vec(), board.history().to_vec());
    Ok(PlayedGame {
        players,
        start,
        moves,
        opening_plies,
        score,
        forfeit,
        efforts,
        by_chance: randoms != unused || board.game().facts().chance,
    })
}

/// Returns who forfeited and why, if anyone did.
fn play_out(
    board: &mut Board,
    players: &[usize],
    timing: &Timing,
    efforts: &mut [SearchCost],
    (randoms, dice): (&mut [Random; 2], &mut Random),
    stop: &Stop,
) -> Result<Option<(Seat, String)>> {
    let failure = |seat, error: Error| Ok(Some((seat, error.to_string().chars().take(LONGEST_REASON).collect())));
    for (&player, seat) in players.iter().zip(Seat::BOTH) {
        match board.new_game(player) {
            Ok(()) => {}
            Err(error @ Error::Failed(_)) => return failure(seat, error),
            Err(error) => return Err(error),
        }
    }
    let clock = timing.clock.map(|TimeControl { base, increment }| Clock::new(base, increment));
    let mut clocks = [clock; 2];
    while let Some(seat) = board.to_move() {
        stop.check()?;
        if board.history().len() > MOST_PLIES {
            return Err(endless(&board.position()));
        }
        let at = seat.index();
        let (decision, spent) =
            timing.timers[players[at]].measure(|| board.choose(players[at], clocks[at], &mut randoms[at], stop));
        let decision = match decision {
            Ok(decision) => decision,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => return failure(seat, error),
        };
        let (depths, nodes) = (u64::from(decision.depth), decision.nodes);
        efforts[at].add(&SearchCost { moves: 1, seconds: spent.as_secs_f64(), nodes, searches: depths.min(1), depths });
        if let Some(clock) = &mut clocks[at] {
            let Some(left) = clock.remaining.checked_sub(spent) else {
                return Ok(Some((seat, format!("ran out of time by {:.1?}", spent - clock.remaining))));
            };
            clock.remaining = left + clock.increment;
        }
        if board.step_and_roll(decision.action, dice).is_err() {
            return Ok(Some((seat, format!("played the illegal move {}", board.move_name(decision.action)))));
        }
    }
    Ok(None)
}
