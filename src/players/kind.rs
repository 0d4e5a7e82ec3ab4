//! The list of players. Each one's file has an `ABOUT`, a `Config` of plain data, a `read` that makes
//! one from a spec, and `Config::build`, which alone knows the game's type.

use super::Player;
use super::reader::SpecReader;
use crate::Result;
use crate::game::{Game, may_have_players};

/// A kind of player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AboutPlayer {
    pub name: &'static str,
    /// Its keys, besides `name` and `epsilon`.
    pub keys: &'static [&'static str],
    /// The keys of its further settings, which only `plyground tune` lists.
    pub settings: &'static [&'static [&'static str]],
    /// The numbers of players in the games that it suits.
    pub seats: &'static [usize],
}

/// Checks a spec's keys, filling in their defaults, and loads what they name.
type Read = fn(&mut SpecReader<'_>) -> Result<Config>;

/// Whether a kind of player can play a game with chance.
#[derive(Clone, Copy)]
pub(super) enum Dice {
    Handled,
    Refused,
}

const fn suits<G: Game>(seats: &[usize], dice: Dice) -> bool {
    (seats.len() > 1 || may_have_players::<G>(seats[0])) && (matches!(dice, Dice::Handled) || !G::ALWAYS_HAS_CHANCE)
}

macro_rules! kinds {
    ($($variant:ident: $file:ident, $dice:ident;)*) => {
        pub(super) const KINDS: &[(AboutPlayer, Dice, Read)] =
            &[$((super::$file::ABOUT, Dice::$dice, |reader| super::$file::read(reader).map(Config::$variant)),)*];

        /// A spec that has been read. Each thread builds a player of its own from it.
        #[allow(clippy::large_enum_variant, reason = "there is one for each spec")]
        pub(super) enum Config {
            $($variant(super::$file::Config),)*
            Guest(super::guest::GuestPlayer),
        }

        impl Config {
            /// A kind that cannot suit the game's type is not compiled for it.
            pub fn build<G: Game>(&self, game: &G) -> Box<dyn Player<G>> {
                match self {
                    $(Self::$variant(config) => if const { suits::<G>(super::$file::ABOUT.seats, Dice::$dice) } {
                        Box::new(config.build(game))
                    } else {
                        unreachable!("the spec was read for this game")
                    },)*
                    Self::Guest(guest) => guest.build(game),
                }
            }
        }
    };
}

kinds! {
    Random: random, Handled;
    Greedy: greedy, Handled;
    MonteCarlo: montecarlo, Handled;
    Minimax: minimax, Refused;
    AlphaBeta: alphabeta, Refused;
    Expectimax: expectimax, Handled;
    Mcts: mcts, Handled;
    Policy: policy, Handled;
    Beam: beam, Refused;
    Nrpa: nrpa, Refused;
    Perfect: perfect, Refused;
    Human: human, Handled;
    External: external, Handled;
}
