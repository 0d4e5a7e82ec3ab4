//! The games of a tuning, in which each opening is played by two new players.

use super::board::Roster;
use super::openings::{Book, Scratch};
use super::referee::{self, PlayedGame};
use super::timing::Timing;
use super::workers::{self, Worker};
use super::{Contest, MatchSettings};
use crate::dynamic::DynGame;
use crate::game::{Random, Seat, Stream};
use crate::{Error, Result, Stop};

impl Contest {
    /// On this contest's terms, has each two `players` play one opening, numbered from `first`. Returns by how
    /// much the first of each two led.
    pub fn duels(
        &self,
        arena: &dyn DynGame,
        book: &Book,
        first: u64,
        players: &[[String; 2]],
        stop: &Stop,
    ) -> Result<Vec<f64>> {
        let worker = || -> Worker<'_, f64> {
            let mut scratch = Scratch::new();
            Box::new(move |number, stop| {
                duel(arena, &players[(number - first) as usize], &self.terms, book, number, &mut scratch, stop)
            })
        };
        let (numbers, threads, mut leads) =
            (first..first + players.len() as u64, self.terms.threads.min(players.len()), Vec::new());
        workers::run(numbers, threads, &worker, &mut leads, &mut |_| Ok(()), stop)?;
        Ok(leads)
    }
}

fn duel(
    arena: &dyn DynGame,
    players: &[String; 2],
    terms: &MatchSettings,
    book: &Book,
    number: u64,
    scratch: &mut Scratch,
    stop: &Stop,
) -> Result<f64> {
    let roster = Roster::new(arena, players, terms.clock.is_some())?;
    let timing = Timing::new(&roster.entries, terms.clock, terms.timer)?;
    let (mut board, (opening, _)) = (roster.board(), book.get(number, false, scratch, stop)?);
    // Both games draw the same random numbers, which takes some of the luck out of their difference.
    let mut play = |seats: &[usize]| {
        let mut random = Random::derived(terms.seed, Stream::TuningPlayers, number);
        let game = referee::play(&mut board, &opening, seats, &timing, &mut random, stop)?;
        first_seats_result(&game, players, arena.facts().largest_margin)
    };
    Ok(if arena.facts().seats == 2 { play(&[0, 1])? - play(&[1, 0])? } else { play(&[0])? - play(&[1])? })
}

/// The points, or with two players the signed root of the margin. A margin is less noisy than a result, and its
/// root keeps winning worth more than winning big.
fn first_seats_result(game: &PlayedGame, players: &[String; 2], largest_margin: i32) -> Result<f64> {
    if let Some((seat, reason)) = game.forfeit.as_ref().filter(|(seat, _)| game.efforts[seat.index()].moves == 0) {
        let message = format!("{} failed before its first move: {reason}", players[game.players[seat.index()]]);
        return Err(Error::failed(message.replace(char::is_control, " ")));
    }
    let margin = f64::from(game.score.margin(Seat::First));
    // A forfeit is recorded as the narrowest loss, which would make losing on time look better than losing.
    let size = if game.forfeit.is_some() { largest_margin.into() } else { margin.abs() };
    Ok(if game.players.len() == 2 { size.sqrt().copysign(margin) } else { margin })
}
