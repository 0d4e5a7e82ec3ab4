//! A match's players, and each thread's game between them.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::dynamic::{DynEntrant, DynGame, DynPlayer, DynState, TurnOptions};
use crate::game::{Action, Random};
use crate::players::{Clock, Decision};
use crate::{Result, Stop};

/// Checked players, in the order of their specs.
pub(crate) struct Roster {
    pub entries: Arc<[DynEntrant]>,
    pub start: Box<dyn DynState>,
}

impl Roster {
    pub fn new(game: &dyn DynGame, specs: &[String], clocked: bool) -> Result<Self> {
        let entries = specs.iter().map(|spec| game.entrant(spec, clocked)).collect::<Result<_>>()?;
        Ok(Self { entries, start: game.start() })
    }

    pub fn board(&self) -> Board {
        let players = self.entries.iter().map(|_| None).collect();
        Board { state: self.start.fork(), entries: self.entries.clone(), players }
    }
}

/// One thread's game in progress, and its own copies of the players.
pub(crate) struct Board {
    state: Box<dyn DynState>,
    entries: Arc<[DynEntrant]>,
    /// Made on first use, since a player may hold a large table or a process.
    players: Vec<Option<Box<dyn DynPlayer>>>,
}

impl Board {
    /// Plays a move if it is legal, and says whether it was.
    pub fn try_play(&mut self, action: Action) -> bool {
        self.step(action).is_ok()
    }

    /// A move's name, or its number if the game has no such move.
    pub fn move_name(&self, action: Action) -> String {
        let game = self.game();
        if usize::from(action) < game.facts().actions { game.move_name(action) } else { action.to_string() }
    }

    pub fn new_game(&mut self, player: usize) -> Result<()> {
        self.players[player].get_or_insert_with(&*self.entries[player].player).new_game()
    }

    pub fn choose(
        &mut self,
        player: usize,
        clock: Option<Clock>,
        random: &mut Random,
        stop: &Stop,
    ) -> Result<Decision> {
        let player = self.players[player].get_or_insert_with(&*self.entries[player].player);
        player.choose(&*self.state, TurnOptions { clock, ..TurnOptions::default() }, random, stop)
    }
}

impl Deref for Board {
    type Target = dyn DynState;

    fn deref(&self) -> &Self::Target {
        &*self.state
    }
}

impl DerefMut for Board {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.state
    }
}
