//! How the players of a match are timed, and how many games leave each of them a core.

use super::TimeControl;
use crate::dynamic::DynEntrant;
use crate::timer::Timer;
use crate::{Error, Result, Spec};

pub(super) struct Timing {
    pub clock: Option<TimeControl>,
    /// For each player.
    pub timers: Vec<Timer>,
    /// The most games at once in which every thread of every player has a core; `None` if no player is timed.
    pub fair_games: Option<usize>,
}

impl Timing {
    /// # Errors
    /// A timed player whose CPU time cannot be counted.
    pub fn new(players: &[DynEntrant], clock: Option<TimeControl>, timer: Timer) -> Result<Self> {
        let (mut timers, mut most_threads, mut any_timed) = (Vec::new(), 1, false);
        for player in players {
            let spec = Spec::parse("player", &player.spec)?;
            let threads = spec.number("threads", 1..=usize::MAX)?.unwrap_or(1);
            let is_timed = clock.is_some() || spec.text("time").is_some();
            let is_countable = threads == 1 && spec.name() != "external";
            if timer == Timer::Cpu && is_timed && !is_countable {
                let what = if threads > 1 { "several threads" } else { "an outside engine, which keeps its own time" };
                return Err(Error::input(format!(
                    "the timer `cpu` cannot time {what}, as in \"{}\"; use the timer `wall`, or give that player a \
                     budget other than time",
                    player.name
                )));
            }
            timers.push(if is_countable { timer } else { Timer::Wall });
            (most_threads, any_timed) = (most_threads.max(threads), any_timed || is_timed);
        }
        // Two hardware threads of one core slow each other down.
        let cores = || num_cpus::get_physical().min(hardware_threads());
        Ok(Self { clock, timers, fair_games: any_timed.then(|| cores() / most_threads) })
    }

    /// The games to play at once, unless the user says.
    pub fn default_games(&self) -> usize {
        self.fair_games.map_or_else(hardware_threads, |games| games.max(1))
    }

    /// What a reader of the times should know.
    pub fn note(&self, games_at_once: usize) -> Option<String> {
        if self.timers.contains(&Timer::Cpu) {
            let but = ", but wall-clock time for outside engines and players with several threads";
            let but = if self.timers.contains(&Timer::Wall) { but } else { "" };
            return Some(format!("Times are each player's own CPU time{but}."));
        }
        let advice = "The timed players had less than a core for each thread. Use fewer threads, or the timer `cpu`.";
        self.fair_games.is_some_and(|fair| games_at_once > fair).then(|| advice.into())
    }
}

fn hardware_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
