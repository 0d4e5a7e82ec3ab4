//! Who plays whom in a round. A round is all the games from one opening.

use crate::dynamic::DynEntrant;

/// One game of a round.
pub(super) struct Slot {
    /// The player in each seat.
    pub players: Vec<usize>,
    /// Whether a repeated opening would only repeat the game.
    pub deterministic: bool,
}

pub(super) struct Schedule {
    /// The players that are compared, the earlier one first.
    pub pairings: Vec<[usize; 2]>,
    /// With two players, two slots for each pairing, its first player starting as player 0.
    /// With one, a slot for each player.
    pub slots: Vec<Slot>,
    pub two_players: bool,
}

impl Schedule {
    pub fn new(entries: &[DynEntrant], two_players: bool, gauntlet: bool, clocked: bool) -> Self {
        let count = entries.len();
        let firsts = 0..if gauntlet { 1 } else { count };
        let pairings: Vec<[usize; 2]> = firsts.flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
        let is_fixed = |player: usize| entries[player].deterministic && !clocked;
        let slots = if two_players {
            let slot = |a, b| Slot { players: vec![a, b], deterministic: is_fixed(a) && is_fixed(b) };
            pairings.iter().flat_map(|&[a, b]| [slot(a, b), slot(b, a)]).collect()
        } else {
            // All play the same boards, so they go on as long as any of them needs to.
            let deterministic = (0..count).all(is_fixed);
            (0..count).map(|player| Slot { players: vec![player], deterministic }).collect()
        };
        Self { pairings, slots, two_players }
    }

    /// The slots that are played from an opening, which may `repeat` an earlier one.
    pub fn round(&self, repeat: bool) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(move |slot| !(repeat && slot.deterministic))
    }
}

/// The games from one opening, in the order of [`Schedule::round`].
pub(super) struct Round {
    pub repeat: bool,
    pub games: Vec<super::referee::PlayedGame>,
}
