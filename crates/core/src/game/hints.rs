//! What some games know that makes a search faster or stronger.

use super::{Action, Evaluator, Game, Random};

/// What the moves listed by [`Hints::forcing`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forcing {
    /// The mover may make one of these threats, or leave the position as it is evaluated.
    Optional,
    /// No other move is better than the best of these: they win at once, or stop a loss.
    Obligatory,
}

/// A game's advice to searches, through [`Game::hints`]. Every method is optional, and none is a virtual
/// call. Positions are unfinished.
pub trait Hints<G: Game> {
    /// Replaces the contents of `ranks` with a cheap guess for each of `moves`: alpha-beta tries
    /// higher ranks first, whatever its evaluation. Ranks stay within ±10,000.
    fn rank_moves(&self, _state: &G::State, moves: &[Action], ranks: &mut Vec<i32>) {
        ranks.clear();
        ranks.resize(moves.len(), 0);
    }

    /// Replaces the contents of `moves` with those that a quiescence search should follow.
    fn forcing(&self, _state: &G::State, moves: &mut Vec<Action>) -> Forcing {
        moves.clear();
        Forcing::Optional
    }

    /// Where [`forcing`](Self::forcing) finds nothing obligatory, but a threat leaves few moves that
    /// do not lose by force: replaces the contents of `moves` with at least one move, among which is
    /// a best one, and returns `true`. Otherwise `moves` is left in any state.
    fn answers(&self, _state: &G::State, _moves: &mut Vec<Action>) -> bool {
        false
    }

    /// Whether having the move never hurts, so that null-move pruning is sound.
    fn null_move_is_sound(&self) -> bool {
        false
    }

    /// Hands the turn to the opponent. Called only if [`null_move_is_sound`](Self::null_move_is_sound).
    fn play_null_move(&self, _state: &mut G::State) {}

    /// Whether [`forced_win`](Self::forced_win) may be called.
    fn has_threat_search(&self) -> bool {
        false
    }

    /// A search for wins in which every move of the winner's is a threat. It returns the most plies that the
    /// mover needs, if it finds a win. `quiet` threats may leave the opponent a choice of answers; all the others
    /// leave one. `nodes` counts down, and it gives up at 0. The opponent is not one move from winning.
    fn forced_win(&self, _state: &G::State, _quiet: u32, _nodes: &mut u32) -> Option<u32> {
        None
    }

    /// The game's own defaults for `alphabeta` against time, as `key=value,…`. A model brings a prior, and a hand-written
    /// evaluation none, so their best values differ. The default suits a model of default tuples.
    fn timed_settings(&self, has_prior: bool) -> &'static str {
        if has_prior { "cache_bits=15,futility_per_ply=0.1" } else { "" }
    }

    /// A code that a legal move shares with the same move in other positions, by which NRPA learns.
    fn move_code(&self, _state: &G::State, action: Action) -> u64 {
        action.into()
    }

    /// In a game with chance, the true value of each unfinished position, by which `perfect` plays.
    fn exact_values(&self) -> Option<Box<dyn Evaluator<G>>> {
        None
    }

    /// Ways for beam search to vary the plans of a one-player game.
    fn puzzle(&self) -> Option<&dyn Puzzle<G>> {
        None
    }
}

/// No hints.
impl<G: Game> Hints<G> for () {}

/// What a plan works towards, such as a colour to gather. Only its [`Puzzle`] knows what the numbers mean.
pub type Goal = [usize; 2];

/// A legal move in a one-player game, with what is known of it before it is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The move.
    pub action: Action,
    /// How far it lowers [`Game::remaining`].
    pub progress: u16,
    /// What it scores, without any bonus or penalty for ending the game.
    pub points: i32,
    /// A key of the move and its surroundings. Moves with one key should change a position's value by about as much.
    pub context: u64,
}

/// What lets a search vary its plans for a one-player game in which each action is a place, and takes the piece there.
pub trait Puzzle<G: Game> {
    /// The goal of this rank, from 0 for the most promising. They may repeat.
    fn goal(&self, rank: usize) -> Goal;

    /// A random goal that is like this one.
    fn similar_goal(&self, goal: Goal, random: &mut Random) -> Goal;

    /// Tells evaluations of this position, and of those after it, to work towards a goal. The rules take no notice.
    fn aim(&self, state: &mut G::State, goal: Goal);

    /// A key that positions share if they differ only in where their pieces are.
    fn family(&self, state: &G::State) -> u64;

    /// A random part of the board, whose pieces a revised plan is free to take otherwise: whether each place is in it.
    fn random_region(&self, random: &mut Random) -> Vec<bool>;

    /// `labels` has one for each place. Moves them as `action` moves the pieces.
    fn move_labels(&self, state: &G::State, action: Action, labels: &mut [Action]);

    /// Appends every legal move, in any order, if the game can describe them. A search then need not play a move
    /// whose context it has met.
    fn choices(&self, _state: &G::State, _choices: &mut Vec<Choice>) {}
}
