//! The [`Game`] trait.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::chance::{draw_outcome, has_chance, list_outcomes, moves_or_outcomes, play_and_roll, roll_dice};
use super::hash::WordHasher;
use super::{
    ActionSet, Diagram, Evaluator, Grid, Guide, Hints, OpeningRule, Patterns, Plan, Random, Score, Seat, Solver,
    Starts, Symmetry,
};
use crate::input::excerpt;
use crate::{Error, Result};

/// A move's id, below [`Game::actions`]. The ids of the outcomes of chance come after those.
pub type Action = u16;

/// The rules of a game of perfect information for one or two players, with its settings.
///
/// Chance may enter only through [`start`](Self::start) and [`chance_outcomes`](Self::chance_outcomes). Every game
/// must end. Turns need not alternate, and the last mover may lose. Listing and making moves allocate nothing once
/// the caller's buffers have grown.
pub trait Game: Clone + Send + Sync + 'static {
    /// A position. Searches copy it for every move, so keep it small and off the heap.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// [`players`](Self::players), if the settings cannot change it. Searches that need another number
    /// are then not compiled for the game.
    const PLAYERS: Option<usize> = None;

    /// Likewise, `true` if the game has [`outcomes`](Self::outcomes) under all settings.
    const ALWAYS_HAS_CHANCE: bool = false;

    /// The spec that names this game and its settings, like `othello:rows=8,cols=8`.
    fn spec(&self) -> String;

    /// Tells apart rules that have the same [`spec`](Self::spec), as before and after an edit. Models, runs, matches and
    /// data keep it, and refuse a game with another.
    fn rules_checksum(&self) -> Option<String> {
        None
    }

    /// 1 or 2.
    fn players(&self) -> usize {
        Self::PLAYERS.unwrap_or(2)
    }

    /// The number of action ids.
    fn actions(&self) -> usize;

    /// A starting position, which is no chance node. It may already be over, as a SameGame board with no group is.
    fn start(&self, random: &mut Random) -> Self::State;

    /// The player to move, or `None` when the game is over. At a chance node it is the player whose side
    /// the observation and values are from.
    fn to_move(&self, state: &Self::State) -> Option<Seat>;

    /// Replaces the contents of `moves` with the legal moves in rising order; none when over.
    /// It is not asked at a chance node.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Action>);

    /// Makes a move or applies an outcome, always with the same result. It must be legal: this is the hot path,
    /// and does not check.
    fn play(&self, state: &mut Self::State, action: Action);

    /// With two players, the final margin of a finished game. With one, the points so far.
    fn score(&self, state: &Self::State) -> Score;

    /// `[planes, rows, cols]`.
    fn observation_shape(&self) -> [usize; 3];

    /// Fills `out`, flat `[planes, rows, cols]`, with zeros and ones seen from the mover's side.
    /// In a finished game that is the side that would have moved next.
    fn observe(&self, state: &Self::State, out: &mut [f32]);

    /// The name of a move or an outcome: letters, then any digits. Names that end in digits can run together in a
    /// list. A move from one place to another may name both, as `a2a3` and `11-15` do; an nnue's prior then has
    /// weights for each place.
    fn move_name(&self, action: Action) -> String;

    /// The legal move or outcome that `name` stands for, in any letter case.
    ///
    /// # Errors
    /// If there is none.
    fn parse_move(&self, state: &Self::State, name: &str) -> Result<Action> {
        let mut moves = Vec::new();
        moves_or_outcomes(self, state, &mut moves);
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

    // Chance. A game with dice implements the first two, and may speed up the others.

    /// The number of outcome ids, which begin at [`actions`](Self::actions); 0 in a game with no chance nodes.
    #[inline(always)]
    fn outcomes(&self) -> usize {
        0
    }

    /// Replaces the contents of `outcomes` with what chance may do in this position, each with its probability.
    /// There are none unless it is a chance node. [`play`](Self::play) applies one.
    fn chance_outcomes(&self, _state: &Self::State, outcomes: &mut Vec<(Action, f64)>) {
        outcomes.clear();
    }

    /// Whether chance moves next.
    #[inline(always)]
    fn is_chance(&self, state: &Self::State) -> bool {
        has_chance(self) && !list_outcomes(self, state).is_empty()
    }

    /// Draws one outcome of a chance node, with one number from `dice`.
    fn roll(&self, state: &Self::State, dice: &mut Random) -> Action {
        draw_outcome(&list_outcomes(self, state), dice)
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

    /// Plays uniform moves to the end, rolling any dice, and returns how many. `scratch` is any buffer.
    fn playout(&self, state: &mut Self::State, random: &mut Random, scratch: &mut Vec<Action>) -> u32 {
        let mut plies = 0;
        roll_dice(self, state, random, drop);
        while self.to_move(state).is_some() {
            self.moves(state, scratch);
            play_and_roll(self, state, random.pick(scratch), random);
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
    #[inline]
    fn nearby_moves(&self, state: &Self::State, _radius: usize, moves: &mut Vec<Action>) {
        self.moves(state, moves);
    }

    /// What makes searches faster or stronger. A game that implements [`Hints`] returns itself.
    #[inline(always)]
    fn hints(&self) -> &impl Hints<Self> {
        &()
    }

    /// An exact rule or solver that beats the general search.
    fn solver(&self) -> Option<Box<dyn Solver<Self>>> {
        None
    }

    // Hand-written baselines.

    /// The names of the hand-written evaluations. The default is called `handcrafted`.
    fn heuristics(&self) -> &'static [&'static str] {
        &[]
    }

    /// The hand-written evaluation of that name. It is asked at chance nodes too.
    fn heuristic(&self, _name: &str) -> Option<Box<dyn Evaluator<Self>>> {
        None
    }

    /// The hand-written prior; see [`prior_guide`](super::prior_guide).
    fn handcrafted_prior(&self) -> Option<Box<dyn Guide<Self>>> {
        None
    }

    // Openings and learning.

    /// Where matches and self-play games start. By default a match for two opens with four random plies,
    /// unless dice vary its games.
    fn starts(&self) -> &dyn Starts<Self> {
        match self.players() == 1 || has_chance(self) {
            true => &const { OpeningRule::random(0) },
            false => &const { OpeningRule::random(4) },
        }
    }

    /// The features of a pattern model with this plan, for use in this game. By default they are
    /// what the observation shows in the plan's tuples of cells, or in lines and blocks if it has none.
    ///
    /// # Errors
    /// If such a model cannot play this game, or the plan is impossible.
    fn patterns(&self, plan: &Plan) -> Result<Box<dyn Patterns<Self>>> {
        super::tuple_patterns(self, plan, self.observation_shape()[0])
    }

    /// A faster way to an nnue's inputs than the observation and the list of moves.
    fn bitboards(&self) -> Option<super::Bitboards<Self>> {
        None
    }
}

/// Whether a game of type `G` can have this many players. In `if const`, it keeps code from being compiled.
pub const fn may_have_players<G: Game>(players: usize) -> bool {
    !matches!(G::PLAYERS, Some(known) if known != players)
}

/// The error for a move that cannot be played, with some that can.
pub fn illegal_move<G: Game>(game: &G, state: &G::State, name: &str) -> Error {
    const SHOWN: usize = 20;
    let mut moves = Vec::new();
    moves_or_outcomes(game, state, &mut moves);
    let names: Vec<String> = moves.iter().take(SHOWN).map(|&action| game.move_name(action)).collect();
    let listed = if game.is_chance(state) { "chance moves next, and its outcomes" } else { "the legal moves" };
    let fix = match moves.len() {
        0 => "the game is over".into(),
        1..=SHOWN => format!("{listed} are {}", names.join(" ")),
        more => format!("{listed} are {} and {} more", names.join(" "), more - SHOWN),
    };
    Error::input(format!("`{}` is not a legal move; {fix}", excerpt(name)))
}
