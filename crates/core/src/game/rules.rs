//! The [`Game`] trait.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::hash::WordHasher;
use super::{ActionSet, Diagram, Evaluator, Grid, Patterns, Plan, Policy, Random, Score, Seat, Solver, Symmetry};
use crate::input::excerpt;
use crate::{Error, Result};

/// A move's id, below [`Game::actions`].
pub type Action = u16;

/// What the moves listed by [`Game::forcing`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forcing {
    /// The mover may make one of these threats, or leave the position as it is evaluated.
    Optional,
    /// No other move is better than the best of these: they win at once, or stop a loss.
    Obligatory,
}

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
    pub fn random(plies: usize) -> Self {
        Self { plies, balanced: false, depth: 4, band: 0.3 }
    }
}

/// The rules of a game of perfect information for one or two players, with its settings.
///
/// Chance may enter only through [`start`](Self::start). Every game must end. Turns need not
/// alternate, and the last mover may lose. Listing and making moves allocate nothing once the
/// caller's buffers have grown.
pub trait Game: Clone + Send + Sync + 'static {
    /// A position. Searches copy it for every move, so keep it small and off the heap.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// The spec that names this game and its settings, like `othello:rows=8,cols=8`.
    fn spec(&self) -> String;

    /// 1 or 2.
    fn players(&self) -> usize {
        2
    }

    /// The number of action ids.
    fn actions(&self) -> usize;

    /// A starting position. It may already be over, as a SameGame board with no group is.
    fn start(&self, random: &mut Random) -> Self::State;

    /// The player to move, or `None` when the game is over.
    fn to_move(&self, state: &Self::State) -> Option<Seat>;

    /// Replaces the contents of `moves` with the legal moves in rising order; none when over.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Action>);

    /// Makes a move, which must be legal: this is the hot path, and does not check.
    fn play(&self, state: &mut Self::State, action: Action);

    /// With two players, the final margin of a finished game. With one, the points so far.
    fn score(&self, state: &Self::State) -> Score;

    /// `[planes, rows, cols]`.
    fn observation_shape(&self) -> [usize; 3];

    /// Fills `out`, flat `[planes, rows, cols]`, with zeros and ones seen from the mover's side.
    /// In a finished game that is the side that would have moved next.
    fn observe(&self, state: &Self::State, out: &mut [f32]);

    /// A move's name: letters, then digits, so that a list can run together. A move from one place to
    /// another may name both, as `a2a3` and `11-15` do; an nnue's prior then has weights for each place.
    fn move_name(&self, action: Action) -> String;

    /// The legal move that `name` stands for, in any letter case.
    ///
    /// # Errors
    /// If there is none.
    fn parse_move(&self, state: &Self::State, name: &str) -> Result<Action> {
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        let found = moves.into_iter().find(|&action| self.move_name(action).eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| illegal_move(self, state, name))
    }

    /// The position on one line. It leaves out the points scored so far.
    fn position(&self, state: &Self::State) -> String;

    /// Reads what [`position`](Self::position) writes.
    ///
    /// # Errors
    /// If the text is malformed, or shows a position that the rules do not allow.
    fn parse_position(&self, text: &str) -> Result<Self::State>;

    /// For a position that these settings cannot hold, a key of the spec and a value that can.
    /// Jobs use it when the user's spec leaves that key out.
    fn setting_for(&self, _position: &str) -> Option<(&'static str, String)> {
        None
    }

    /// The keys of the spec that say only where games start. A model plays the game whatever they are.
    fn start_keys(&self) -> &'static [&'static str] {
        &["start", "plies"]
    }

    /// The position drawn in plain text, ending in a newline.
    fn render(&self, state: &Self::State) -> String {
        self.position(state) + "\n"
    }

    /// The position for a picture; with `None`, reports show it as text. The default suits a game
    /// with a [`grid`](Self::grid) whose [`position`](Self::position) starts with a character for each
    /// cell: `X`, `O` or `-`, or with one player a digit or `-`.
    fn diagram(&self, state: &Self::State) -> Option<Diagram> {
        Diagram::from_cells(self.grid()?, self.players(), &self.position(state))
    }

    // Optional facts.

    /// The board, if action ids below its number of cells are those cells.
    fn grid(&self) -> Option<Grid> {
        None
    }

    /// If an observation shows all that the rules depend on: a [`position`](Self::position) that has this
    /// one, given flat. Training data then needs no positions beside its observations.
    fn observed_position(&self, _observation: &[bool]) -> Option<String> {
        None
    }

    /// The id of the pass, if there is one. It is legal only when nothing else is, and uses no depth.
    fn pass(&self) -> Option<Action> {
        None
    }

    /// All symmetries, the identity first.
    fn symmetries(&self) -> Vec<Symmetry> {
        vec![Symmetry::identity(self.observation_shape(), self.actions())]
    }

    /// A bound on the plies left, passes aside, such as the empty cells; `None` if unknown.
    fn remaining(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// No final margin is larger than this, so a search that proves it can stop.
    fn largest_margin(&self) -> i32 {
        i32::MAX
    }

    /// With one player, the points for giving up in an unfinished position, as by an illegal move. No
    /// way of playing on may earn less, so a game that can lose points must override this.
    fn forfeit_points(&self, _state: &Self::State) -> i32 {
        0
    }

    /// What a legal move gains at once: discs, points or matches.
    fn gain(&self, state: &Self::State, action: Action) -> i32 {
        let Some(mover) = self.to_move(state) else { return 0 };
        let mut next = state.clone();
        self.play(&mut next, action);
        if self.players() == 1 || self.to_move(&next).is_none() {
            let before = if self.players() == 1 { self.score(state).margin(mover) } else { 0 };
            self.score(&next).margin(mover) - before
        } else {
            0
        }
    }

    // Faster ways to what the methods above already say.

    /// The legal moves as a set. `scratch` is any buffer.
    fn legal_set(&self, state: &Self::State, set: &mut ActionSet, scratch: &mut Vec<Action>) {
        self.moves(state, scratch);
        set.clear();
        scratch.iter().for_each(|&action| set.insert(action));
    }

    /// A hash of the position, the player to move included. It should leave out the points so
    /// far, so that searches find transpositions.
    fn key(&self, state: &Self::State) -> u64 {
        let mut hasher = WordHasher::default();
        state.hash(&mut hasher);
        hasher.finish()
    }

    /// Plays uniform moves to the end, and returns how many. `scratch` is any buffer.
    fn playout(&self, state: &mut Self::State, random: &mut Random, scratch: &mut Vec<Action>) -> u32 {
        let mut plies = 0;
        while self.to_move(state).is_some() {
            self.moves(state, scratch);
            self.play(state, random.pick(scratch));
            plies += 1;
        }
        plies
    }

    // Knowledge for searches.

    /// Whether [`nearby_moves`](Self::nearby_moves) depends on its radius.
    fn has_radius(&self) -> bool {
        false
    }

    /// As [`moves`](Self::moves), but only those within `radius` of the play so far; 0 means all.
    /// There is at least one in an unfinished game.
    fn nearby_moves(&self, state: &Self::State, _radius: usize, moves: &mut Vec<Action>) {
        self.moves(state, moves);
    }

    /// Replaces the contents of `ranks` with a cheap guess for each of `moves`: alpha-beta tries
    /// higher ranks first, whatever its evaluation. Ranks stay within ±10,000.
    fn rank_moves(&self, _state: &Self::State, moves: &[Action], ranks: &mut Vec<i32>) {
        ranks.clear();
        ranks.resize(moves.len(), 0);
    }

    /// Replaces the contents of `moves` with those that a quiescence search should follow in an
    /// unfinished position.
    fn forcing(&self, _state: &Self::State, moves: &mut Vec<Action>) -> Forcing {
        moves.clear();
        Forcing::Optional
    }

    /// Where [`forcing`](Self::forcing) finds nothing obligatory, but a threat leaves few moves that
    /// do not lose by force: replaces the contents of `moves` with at least one move, among which is
    /// a best one, and returns `true`. Otherwise `moves` is left in any state.
    fn answers(&self, _state: &Self::State, _moves: &mut Vec<Action>) -> bool {
        false
    }

    /// Whether having the move never hurts, so that null-move pruning is sound.
    fn null_move_is_sound(&self) -> bool {
        false
    }

    /// Hands the turn to the opponent. Called only if [`null_move_is_sound`](Self::null_move_is_sound).
    fn play_null_move(&self, _state: &mut Self::State) {}

    /// A code that a legal move shares with the same move in other positions, for searches that
    /// learn which moves are good.
    fn move_code(&self, _state: &Self::State, action: Action) -> u64 {
        action.into()
    }

    /// An exact rule or solver that beats the general search.
    fn solver(&self) -> Option<Box<dyn Solver<Self>>> {
        None
    }

    /// A search for wins by threats alone.
    #[doc(hidden)]
    fn threat_search(&self) -> Option<&dyn super::ThreatSearch<Self>> {
        None
    }

    /// Ways to vary the plans of a one-player game.
    #[doc(hidden)]
    fn puzzle(&self) -> Option<&dyn super::Puzzle<Self>> {
        None
    }

    // Hand-written baselines.

    /// The names of the hand-written evaluations. The default is called `handcrafted`.
    fn heuristics(&self) -> &'static [&'static str] {
        &[]
    }

    /// The hand-written evaluation of that name.
    fn heuristic(&self, _name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        None
    }

    /// The hand-written prior.
    fn handcrafted_prior(&self) -> Option<Box<dyn Policy<Self>>> {
        None
    }

    // Openings and learning.

    /// The default openings of matches.
    fn opening_rule(&self) -> OpeningRule {
        OpeningRule::random(if self.players() == 1 { 0 } else { 4 })
    }

    /// As [`moves`](Self::moves), but only those from which a random opening draws.
    fn opening_moves(&self, state: &Self::State, moves: &mut Vec<Action>) {
        self.moves(state, moves);
    }

    /// A position for a self-play game to start from. A game whose positions are not all easy to
    /// reach by random moves can spread its starts over them.
    fn exploring_start(&self, random: &mut Random) -> Self::State {
        self.start(random)
    }

    /// Every unfinished position that can arise, if there are few enough to list. With a
    /// [`solver`](Self::solver), training then reports how many of them a model plays perfectly.
    fn all_positions(&self) -> Option<Vec<Self::State>> {
        None
    }

    /// The features of a pattern model with this plan, for use in this game. By default they are
    /// what the observation shows in the plan's tuples of cells, or in lines and blocks if it has none.
    ///
    /// # Errors
    /// If such a model cannot play this game, or the plan is impossible.
    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        super::tuple_patterns(self, plan, self.observation_shape()[0])
    }

    /// A faster way to an nnue's inputs than the observation and the list of moves. Only this crate can say.
    #[doc(hidden)]
    fn bitboards(&self) -> Option<super::Bitboards<Self>> {
        None
    }
}

/// The error for a move that cannot be played, with some that can.
pub fn illegal_move<G: Game>(game: &G, state: &G::State, name: &str) -> Error {
    const SHOWN: usize = 20;
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    let names: Vec<String> = moves.iter().take(SHOWN).map(|&action| game.move_name(action)).collect();
    let fix = match moves.len() {
        0 => "the game is over".into(),
        1..=SHOWN => format!("the legal moves are {}", names.join(" ")),
        more => format!("the legal moves are {} and {} more", names.join(" "), more - SHOWN),
    };
    Error::input(format!("`{}` is not a legal move; {fix}", excerpt(name)))
}

/// Plays `plies` random opening moves from `start`, drawing again while they end the game, and
/// returns the position and the moves. Where that many plies always seem to end it, plays fewer.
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
            while played.len() < plies && game.to_move(&state).is_some() {
                game.opening_moves(&state, &mut moves);
                let action = random.pick(&moves);
                game.play(&mut state, action);
                played.push(action);
            }
            if plies == 0 || game.to_move(&state).is_some() {
                return (state, played);
            }
            longest = longest.max(played.len());
        }
        plies = longest.saturating_sub(1);
    }
}
