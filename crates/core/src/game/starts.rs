//! Where a game's matches and self-play games start.

use super::chance::roll_dice;
use super::{Action, Game, Random};

/// How a game's matches start when the user does not say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpeningRule {
    /// The number of random plies.
    pub plies: usize,
    /// Whether to keep only balanced openings.
    pub balanced: bool,
    /// The depth of the `handcrafted` search that judges balance.
    pub depth: u32,
    /// An opening is balanced if the expected result is within ± this, by that search and by one two
    /// plies shallower.
    pub band: f32,
}

impl OpeningRule {
    /// So many random plies, balanced or not.
    pub const fn random(plies: usize) -> Self {
        Self { plies, balanced: false, depth: 4, band: 0.3 }
    }
}

/// What a game says about its starts, through [`Game::starts`]. An [`OpeningRule`] alone will do.
pub trait Starts<G: Game> {
    /// The default openings of matches.
    fn opening_rule(&self) -> OpeningRule;

    /// Drops the legal `moves` that a random opening should not draw, but never all of them.
    fn narrow_opening(&self, _state: &G::State, _moves: &mut Vec<Action>) {}

    /// The keys of the spec that say only where games start. A model plays the game whatever they are.
    fn start_keys(&self) -> &'static [&'static str] {
        &["start", "plies"]
    }

    /// For a position that these settings cannot hold, a key of the spec and a value that can.
    /// Jobs use it when the user's spec leaves that key out.
    fn setting_for(&self, _position: &str) -> Option<(&'static str, String)> {
        None
    }

    /// A position for a self-play game to start from, in place of [`Game::start`]. A game whose positions
    /// are not all easy to reach by random moves can spread its starts over them.
    fn exploring_start(&self, _random: &mut Random) -> Option<G::State> {
        None
    }

    /// Every unfinished position that can arise, if there are few enough to list. With a
    /// [`solver`](Game::solver), training then reports how many of them a model plays perfectly.
    fn all_positions(&self) -> Option<Vec<G::State>> {
        None
    }
}

impl<G: Game> Starts<G> for OpeningRule {
    fn opening_rule(&self) -> OpeningRule {
        *self
    }
}

/// Plays `plies` random opening moves from `start`, drawing again while they end the game, and
/// returns the position and the moves with their rolls. Where that many plies always seem to end it, plays fewer.
pub fn random_opening<G: Game>(
    game: &G,
    start: &G::State,
    mut plies: usize,
    random: &mut Random,
) -> (G::State, Vec<Action>) {
    const TRIES: usize = 32;
    let (mut played, mut moves) = (Vec::new(), Vec::new());
    loop {
        let mut longest = 0;
        for _ in 0..TRIES {
            let mut state = start.clone();
            played.clear();
            let mut made = 0;
            roll_dice(game, &mut state, random, |outcome| played.push(outcome));
            while made < plies && game.to_move(&state).is_some() {
                game.moves(&state, &mut moves);
                game.starts().narrow_opening(&state, &mut moves);
                let action = random.pick(&moves);
                game.play(&mut state, action);
                played.push(action);
                made += 1;
                roll_dice(game, &mut state, random, |outcome| played.push(outcome));
            }
            if plies == 0 || game.to_move(&state).is_some() {
                return (state, played);
            }
            longest = longest.max(made);
        }
        plies = longest.saturating_sub(1);
    }
}
